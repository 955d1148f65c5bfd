//! Lays a set's faces out in one texture.
//!
//! Faces that look much the same way share a chart, which sees them along one direction. A texel's column and row are
//! then linear in the world, so whatever lies on those faces, a shadow or a decal, finds its light with no coordinates
//! of its own.

use crate::tracer::Tracer;
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::Chart;
use std::collections::BTreeMap;

const MOST_TEXELS: usize = 150_000;
const LONGEST_SIDE: f32 = 1024.0;
/// The fewest steps from side to side of a chart of curved faces.
const FEWEST_CURVED_STEPS: f32 = 3.0;
/// A run of curved faces ends where it has turned by the angle with this cosine, 40°.
const RUN_COSINE: f32 = 0.766;

pub(crate) struct Atlas {
    pub charts: Vec<Chart>,
    /// For each chart: its faces, and the number of its first texel. Texels are numbered chart by chart, along rows.
    pub facets: Vec<Vec<usize>>,
    pub firsts: Vec<usize>,
    pub chart_of_facet: Vec<usize>,
}

/// A chart's columns and rows.
pub(crate) fn grid_of(chart: &Chart) -> [usize; 2] {
    [chart.last.x as usize + 1, chart.last.y as usize + 1]
}

pub(crate) fn texels_in(chart: &Chart) -> usize {
    grid_of(chart).into_iter().product()
}

impl Atlas {
    /// Only what lies within `focus_m` has texels. Beyond that, those on the border carry on.
    pub fn new(tracer: &Tracer, focus_m: (Vec3, Vec3), mut texel_m: f32) -> Atlas {
        let (mut facets, mut first) = (Vec::new(), 0);
        for own in tracer.facets.chunk_by(|a, b| a.surface == b.surface) {
            facets.extend(groups(tracer, first..first + own.len()));
            first += own.len();
        }
        let frames: Vec<_> = facets.iter().map(|group| framed(tracer, group)).collect();
        let at = |texel_m: f32| {
            let is_curved = |group: &Vec<usize>| tracer.facets[group[0]].is_curved;
            frames
                .iter()
                .zip(&facets)
                .map(|(frame, group)| gridded(frame, focus_m, texel_m, is_curved(group)))
                .collect::<Vec<_>>()
        };
        let count = |charts: &[Chart]| charts.iter().map(texels_in).sum::<usize>();
        let (most, mut charts) = (MOST_TEXELS.max(2 * count(&at(f32::MAX))), at(texel_m));
        while count(&charts) > most {
            texel_m *= 1.1;
            charts = at(texel_m);
        }
        pack(&mut charts);
        let firsts = charts
            .iter()
            .scan(0, |next, chart| {
                Some(std::mem::replace(next, *next + texels_in(chart)))
            })
            .collect();
        let mut chart_of_facet = vec![0; tracer.facets.len()];
        for (chart, group) in facets.iter().enumerate() {
            group
                .iter()
                .for_each(|&facet| chart_of_facet[facet] = chart);
        }
        Atlas {
            charts,
            facets,
            firsts,
            chart_of_facet,
        }
    }

    /// The texel nearest a point of a face. None if the point is beyond the chart.
    pub fn texel_at(&self, facet: usize, point_m: Vec3) -> Option<usize> {
        let index = self.chart_of_facet[facet];
        let (chart, place) = (
            &self.charts[index],
            (self.charts[index].texel_of(point_m) + 0.5).floor(),
        );
        let is_within = place.cmpge(Vec2::ZERO).all() && place.cmple(chart.last).all();
        is_within
            .then(|| self.firsts[index] + place.y as usize * grid_of(chart)[0] + place.x as usize)
    }
}

/// Sorts one solid's faces into charts. No face of a chart hides another.
fn groups(tracer: &Tracer, facets: std::ops::Range<usize>) -> Vec<Vec<usize>> {
    let (surface, mut groups) = (
        &tracer.surfaces[tracer.facets[facets.start].surface],
        Vec::<Vec<usize>>::new(),
    );
    let mut by_key = BTreeMap::new();
    for index in facets {
        let facet = &tracer.facets[index];
        let own_normal = surface.world_from_mesh.matrix3.transpose() * facet.normal;
        let key = if !facet.is_curved {
            let height_m = tracer.corners_m(facet).next().map_or(0.0, |corner_m| {
                facet
                    .normal
                    .dot(corner_m - Vec3::from(surface.world_from_mesh.translation))
            });
            Some(
                (own_normal.extend(height_m) * 2000.0)
                    .round()
                    .as_ivec4()
                    .to_array(),
            )
        } else {
            // A convex solid is seen from the six sides of its own frame.
            let axis = own_normal.abs().max_position();
            surface
                .convex
                .then(|| [axis as i32, own_normal[axis].signum() as i32, i32::MAX, 0])
        };
        let carries_on = |run: &Vec<usize>| {
            let [first, last] = [run[0], run[run.len() - 1]].map(|other| &tracer.facets[other]);
            let touches = tracer
                .corners_m(facet)
                .any(|corner_m| tracer.corners_m(last).any(|other_m| other_m == corner_m));
            first.is_curved && first.normal.dot(facet.normal) > RUN_COSINE && touches
        };
        let place = match key {
            Some(key) => *by_key.entry(key).or_insert(groups.len()),
            None => groups.len() - usize::from(groups.last().is_some_and(carries_on)),
        };
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(index);
    }
    groups
}

/// A chart with its axes and its bounds, and as yet no texels.
fn framed(tracer: &Tracer, group: &[usize]) -> Chart {
    let (first, facets) = (
        &tracer.facets[group[0]],
        group.iter().map(|&index| &tracer.facets[index]),
    );
    let surface = &tracer.surfaces[first.surface];
    let own_axes = Vec3::AXES.map(|axis| surface.world_from_mesh.transform_vector3(axis));
    let leanings = |normal: Vec3| Vec3::from(own_axes.map(|axis| axis.dot(normal)));
    let mut normal = facets
        .clone()
        .map(|facet| facet.normal)
        .sum::<Vec3>()
        .normalize_or(first.normal);
    if first.is_curved && surface.convex {
        let axis = leanings(normal).abs().max_position();
        normal = own_axes[axis] * leanings(normal)[axis].signum();
    }
    let across = own_axes[leanings(normal).abs().min_position()]
        .reject_from_normalized(normal)
        .normalize();
    let chart = Chart {
        axes: [across, normal.cross(across), normal],
        ..Chart::default()
    };
    Chart {
        bounds_m: bounds_along(&chart, facets.flat_map(|facet| tracer.corners_m(facet))),
        ..chart
    }
}

fn bounds_along(chart: &Chart, points_m: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    let places_m = points_m.map(|point_m| chart.along_axes_m(point_m));
    places_m.fold([Vec3::MAX, Vec3::MIN], |[low_m, high_m], place_m| {
        [low_m.min(place_m), high_m.max(place_m)]
    })
}

/// The first and last texels are centred on the very edges, so that nothing is read from beyond them.
fn gridded(frame: &Chart, (low_m, high_m): (Vec3, Vec3), texel_m: f32, is_curved: bool) -> Chart {
    const LEAST_STEP_M: f32 = 1e-4;
    let corner_m = |bits: u32| {
        Vec3::select(
            glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
            high_m,
            low_m,
        )
    };
    let [first_m, last_m] = bounds_along(frame, (0..8).map(corner_m))
        .map(|end_m| end_m.clamp(frame.bounds_m[0], frame.bounds_m[1]).truncate());
    let fewest = if is_curved { FEWEST_CURVED_STEPS } else { 1.0 };
    let last = ((last_m - first_m) / texel_m)
        .ceil()
        .clamp(Vec2::splat(fewest), Vec2::splat(LONGEST_SIDE - 1.0));
    Chart {
        first_m,
        step_m: ((last_m - first_m) / last).max(Vec2::splat(LEAST_STEP_M)),
        last,
        ..*frame
    }
}

/// Puts charts on shelves, the tallest first.
fn pack(charts: &mut [Chart]) {
    let widest = charts
        .iter()
        .map(|chart| grid_of(chart)[0])
        .max()
        .unwrap_or(0);
    let width = widest.max(charts.iter().map(texels_in).sum::<usize>().isqrt());
    let mut order: Vec<_> = charts.iter_mut().collect();
    order.sort_by_key(|chart| std::cmp::Reverse(grid_of(chart)[1]));
    let (mut left, mut top, mut bottom) = (0, 0, 0);
    for chart in order {
        let [columns, rows] = grid_of(chart);
        if left + columns > width {
            (left, top) = (0, bottom);
        }
        chart.origin = Vec2::new(left as f32, top as f32);
        (left, bottom) = (left + columns, bottom.max(top + rows));
    }
}
