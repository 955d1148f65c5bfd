//! Gives each chart of a lightmap its texels, and packs the charts into one texture, the *atlas*.
//!
//! A chart is a rectangle of texels that is projected on to some faces of one solid, which are its
//! *facets*. Texels are numbered chart by chart, and within a chart along its rows.

use super::charts::{bounds_along_m, group_facets, orient_chart};
use crate::trace::Tracer;
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::Chart;
use reelwright_stage::Aabb;
use std::cmp::Reverse;

/// Texels are made larger, by this factor at a time, until there are no more than this many.
const TEXEL_GROWTH: f32 = 1.1;
const MAX_TEXELS: usize = 150_000;

/// The most texels along one side of a chart.
const MAX_CHART_SIDE: f32 = 1024.0;
/// The fewest steps between texels from one side of a chart to the other. Light varies over a
/// curved surface, however small that is.
const MIN_FLAT_STEPS: f32 = 1.0;
const MIN_CURVED_STEPS: f32 = 3.0;
/// Keeps a division finite for a chart that has no width.
const MIN_STEP_M: f32 = 1e-4;

/// Where every face of a set is in its lightmap.
pub(super) struct Atlas {
    pub charts: Vec<Chart>,
    /// For each chart, the indices of its facets.
    pub facets: Vec<Vec<usize>>,
    /// For each chart, the index of its first texel.
    pub first_texels: Vec<usize>,
    chart_of_facet: Vec<usize>,
}

/// How many texels a chart has in each row.
pub(super) fn columns_in(chart: &Chart) -> usize {
    chart.last.x as usize + 1
}

pub(super) fn rows_in(chart: &Chart) -> usize {
    chart.last.y as usize + 1
}

pub(super) fn texels_in(chart: &Chart) -> usize {
    columns_in(chart) * rows_in(chart)
}

fn texels_in_all(charts: &[Chart]) -> usize {
    charts.iter().map(texels_in).sum()
}

impl Atlas {
    /// Lays out and packs the charts of a set, with texels about `texel_m` across. Only what is
    /// within the box `reach_m` has texels. Points beyond the box use the texels on its border.
    pub fn new(tracer: &Tracer, reach_m: (Vec3, Vec3), texel_m: f32) -> Atlas {
        let facets = group_facets(tracer);
        let extents: Vec<_> = facets
            .iter()
            .map(|group| Extent::new(tracer, group, reach_m))
            .collect();
        let mut charts = within_budget(&extents, texel_m);
        pack(&mut charts);

        let mut first_texels = Vec::new();
        let mut texel_count = 0;
        let mut chart_of_facet = vec![0; tracer.facets.all.len()];
        for (index, (chart, group)) in charts.iter().zip(&facets).enumerate() {
            first_texels.push(texel_count);
            texel_count += texels_in(chart);
            for &facet in group {
                chart_of_facet[facet] = index;
            }
        }
        Atlas {
            charts,
            facets,
            first_texels,
            chart_of_facet,
        }
    }

    /// The index of the texel nearest a point of a facet, unless the point is beyond the chart.
    pub fn texel_at(&self, facet: usize, point_m: Vec3) -> Option<usize> {
        let index = self.chart_of_facet[facet];
        let chart = &self.charts[index];
        let nearest = (chart.texel_of(point_m) + 0.5).floor();

        let is_within = nearest.cmpge(Vec2::ZERO).all() && nearest.cmple(chart.last).all();
        is_within.then(|| {
            self.first_texels[index] + nearest.y as usize * columns_in(chart) + nearest.x as usize
        })
    }
}

/// A chart whose texels' size is yet to be chosen.
struct Extent {
    chart: Chart,
    /// Along the chart's first two axes: where its texels start, and how far they run.
    start_m: Vec2,
    size_m: Vec2,
    min_steps: f32,
}

impl Extent {
    fn new(tracer: &Tracer, group: &[usize], reach_m: (Vec3, Vec3)) -> Extent {
        let chart = orient_chart(tracer, group);
        let reach_corners_m = Aabb::from_min_max(reach_m)
            .corners_m()
            .map(|each| each.as_vec3());
        let [start_m, end_m] = bounds_along_m(&chart, reach_corners_m).map(|limit_m| {
            limit_m
                .clamp(chart.bounds_m[0], chart.bounds_m[1])
                .truncate()
        });

        let is_curved = tracer.facets.all[group[0]].is_curved;
        let min_steps = if is_curved {
            MIN_CURVED_STEPS
        } else {
            MIN_FLAT_STEPS
        };
        Extent {
            chart,
            start_m,
            size_m: end_m - start_m,
            min_steps,
        }
    }

    /// The chart with texels of about this size. The first and the last are centred on its very
    /// edges, so that filtering never reads from a neighbour in the atlas.
    fn with_texels(&self, texel_m: f32) -> Chart {
        let steps = (self.size_m / texel_m).ceil().clamp(
            Vec2::splat(self.min_steps),
            Vec2::splat(MAX_CHART_SIDE - 1.0),
        );
        Chart {
            first_m: self.start_m,
            step_m: (self.size_m / steps).max(Vec2::splat(MIN_STEP_M)),
            last: steps,
            ..self.chart
        }
    }
}

/// The charts with texels of the size asked for, or as much larger as keeps their number in bounds.
fn within_budget(extents: &[Extent], mut texel_m: f32) -> Vec<Chart> {
    let charts_at = |texel_m: f32| -> Vec<Chart> {
        extents
            .iter()
            .map(|extent| extent.with_texels(texel_m))
            .collect()
    };
    // Every chart needs a few texels, so a set with very many charts gets a larger budget.
    let budget = MAX_TEXELS.max(2 * texels_in_all(&charts_at(f32::MAX)));
    loop {
        let charts = charts_at(texel_m);
        if texels_in_all(&charts) <= budget {
            return charts;
        }
        texel_m *= TEXEL_GROWTH;
    }
}

/// Gives each chart its origin in a roughly square atlas, by shelf packing: the charts go in rows
/// from left to right, the tallest first.
fn pack(charts: &mut [Chart]) {
    let widest = charts.iter().map(columns_in).max().unwrap_or(0);
    let atlas_width = widest.max(texels_in_all(charts).isqrt());
    let mut tallest_first: Vec<_> = charts.iter_mut().collect();
    tallest_first.sort_by_key(|chart| Reverse(rows_in(chart)));

    let mut left = 0;
    let mut shelf_top = 0;
    let mut shelf_bottom = 0;
    for chart in tallest_first {
        if left + columns_in(chart) > atlas_width {
            left = 0;
            shelf_top = shelf_bottom;
        }
        chart.origin = Vec2::new(left as f32, shelf_top as f32);
        left += columns_in(chart);
        shelf_bottom = shelf_bottom.max(shelf_top + rows_in(chart));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::cube_at;

    fn atlas_of_cube(texel_m: f32) -> Atlas {
        let reach_m = (Vec3::splat(-9.0), Vec3::splat(9.0));
        Atlas::new(&Tracer::new(vec![cube_at(Vec3::ZERO)]), reach_m, texel_m)
    }

    #[test]
    fn a_cube_has_six_charts_that_do_not_overlap() {
        let atlas = atlas_of_cube(0.5);
        assert_eq!(atlas.first_texels, [0, 25, 50, 75, 100, 125]);
        for (index, chart) in atlas.charts.iter().enumerate() {
            for other in &atlas.charts[..index] {
                assert!((chart.origin - other.origin).abs().max_element() >= 5.0);
            }
        }
    }

    #[test]
    fn the_middle_of_a_face_is_the_middle_texel_of_its_chart() {
        assert_eq!(atlas_of_cube(0.5).texel_at(1, Vec3::X), Some(25 + 12));
    }

    #[test]
    fn texels_grow_to_keep_within_the_budget() {
        let count = texels_in_all(&atlas_of_cube(0.001).charts);
        assert!((MAX_TEXELS * 3 / 4..=MAX_TEXELS).contains(&count));
    }
}
