//! Finds the points of a set's faces from which the texels of a lightmap's chart are measured.
//!
//! A texel has four *samples*, one in the middle of each of its quarters. A sample that falls on no
//! face is left out, so a texel at the edge of a face, or of a hole, covers only what is there.

use super::atlas::{columns_in, texels_in};
use crate::trace::{Facet, LIFT_M, Tracer};
use glam::{USizeVec2, Vec2, Vec3};
use reelwright_draw::indirect::Chart;
use reelwright_stage::Aabb;

pub(super) const SAMPLES_PER_TEXEL: usize = 4;

/// A quarter of a texel, as it lies on a face.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Its middle, lifted off the face so that rays can start there.
    pub point_m: Vec3,
    pub normal: Vec3,
    pub area_m2: f32,
}

/// The samples of one texel.
pub(super) type Quarters = [Option<Sample>; SAMPLES_PER_TEXEL];

/// The samples of each texel of a chart, whose facets have these indices.
pub(super) fn sample_chart(tracer: &Tracer, chart: &Chart, facets: &[usize]) -> Vec<Quarters> {
    let mut texels = vec![[None; SAMPLES_PER_TEXEL]; texels_in(chart)];
    for &index in facets {
        sample_facet(tracer, chart, &tracer.facets.all[index], &mut texels);
    }
    texels
}

/// Fills in the samples that fall on one facet.
///
/// Here x and y count quarters from the centre of the chart's first texel, two to each texel. So
/// quarter 0 is the far half of texel 0, and quarters 1 and 2 are the halves of texel 1.
fn sample_facet(tracer: &Tracer, chart: &Chart, facet: &Facet, texels: &mut [Quarters]) {
    let cosine = facet.normal.dot(chart.axes[2]);
    if cosine <= 0.0 {
        return;
    }
    // A facet that is tilted away from the chart has more area under each texel.
    let area_m2 = chart.step_m.element_product() / SAMPLES_PER_TEXEL as f32 / cosine;
    let in_plane_m = tracer.facets.first_corner_m(facet);

    let (start, end) = quarters_round(tracer, chart, facet);
    for y in start.y..end.y {
        for x in start.x..end.x {
            let in_texels = Vec2::new(x as f32, y as f32) / 2.0 + 0.25;
            let point_m = chart.point_m(in_texels, in_plane_m, facet.normal);
            if tracer.facets.contains(facet, point_m) {
                let texel = y.div_ceil(2) * columns_in(chart) + x.div_ceil(2);
                texels[texel][y % 2 * 2 + x % 2] = Some(Sample {
                    point_m: point_m + facet.normal * LIFT_M,
                    normal: tracer.facets.smooth_normal(facet, point_m),
                    area_m2,
                });
            }
        }
    }
}

/// The first quarter that may be on a facet, and the one just past the last.
fn quarters_round(tracer: &Tracer, chart: &Chart, facet: &Facet) -> (USizeVec2, USizeVec2) {
    let corners_m = tracer.facets.corners_m(facet);
    let corners = corners_m.map(|corner_m| (chart.texel_of(corner_m) * 2.0).extend(0.0));
    let (min, max) = Aabb::around(corners).unwrap_or_default().min_max_m();

    let in_chart = |at: Vec3| {
        at.truncate()
            .clamp(Vec2::ZERO, chart.last * 2.0)
            .as_usizevec2()
    };
    (in_chart(min.floor()), in_chart(max.ceil()))
}

#[cfg(test)]
mod tests {
    use super::super::atlas::Atlas;
    use super::*;
    use crate::testing::cube_at;

    #[test]
    fn the_samples_of_a_face_add_up_to_its_area_and_a_corner_texel_has_one() {
        let tracer = Tracer::new(vec![cube_at(Vec3::ZERO)]);
        let atlas = Atlas::new(&tracer, (Vec3::splat(-9.0), Vec3::splat(9.0)), 0.5);
        let texels = sample_chart(&tracer, &atlas.charts[0], &atlas.facets[0]);

        let samples = texels.iter().flatten().flatten();
        assert_eq!(samples.map(|sample| sample.area_m2).sum::<f32>(), 4.0);
        assert_eq!(texels[0].iter().flatten().count(), 1);
    }
}
