//! Finds the shadows that fall on something which is not part of the set, such as an actor.
//!
//! They are cut on a *panel*: a rectangle that stands in for that thing. *Panel space* has the
//! rectangle in its plane z = 0, with +Z on the side of the light.

use super::casters::{Casters, beam_to};
use crate::geometry::Aabb;
use glam::{Affine3A, DAffine3, DVec2, DVec3, Vec2, Vec3};
use reelwright_util::polygon::{intersect_convex, signed_area};
use std::ops::ControlFlow;
use std::sync::Arc;

/// What is nearer a panel than this casts nothing on it. So a chair does not shade its own sitter.
const CLEARANCE_M: f64 = 0.3;
/// A shadow with less area than this would only be a fleck on an actor.
const MIN_AREA_M2: f64 = 2e-4;
/// Only this many of the largest shadows are kept, out of at most this many that are tried.
const MAX_SHADOWS: usize = 96;
const MAX_TRIED: usize = 2000;

/// Things that may stand between the key light and a panel.
pub struct Occluders(pub(crate) Vec<Arc<Casters>>);

impl Occluders {
    /// Flat, convex polygons in the world.
    pub fn of_polygons(polygons_m: &[Vec<Vec3>], toward_light: Vec3) -> Occluders {
        Occluders(vec![Casters::of_polygons(polygons_m, toward_light).into()])
    }

    /// The shadows on the rectangle with these lower left and upper right corners. They are convex
    /// and anticlockwise, and may overlap.
    pub fn shadows_m(&self, world_from_panel: Affine3A, bounds_m: (Vec2, Vec2)) -> Vec<Vec<Vec2>> {
        let mut shadows = Vec::new();
        for casters in &self.0 {
            let light_from_panel =
                DAffine3::from_mat3(casters.light_from_world) * world_from_panel.as_daffine3();
            add_shadows(casters, &light_from_panel, bounds_m, &mut shadows);
        }
        shadows.sort_by(|(one_m2, _), (other_m2, _)| other_m2.total_cmp(one_m2));

        // Nothing adds to a shadow that covers the whole panel.
        let whole_m2 = f64::from((bounds_m.1 - bounds_m.0).element_product());
        let is_covered = shadows
            .first()
            .is_some_and(|(area_m2, _)| *area_m2 > whole_m2 - MIN_AREA_M2);
        shadows.truncate(if is_covered { 1 } else { MAX_SHADOWS });
        shadows
            .into_iter()
            .map(|(_, outline_m)| outline_m)
            .collect()
    }
}

/// Adds each shadow on a panel, with its area there.
fn add_shadows(
    casters: &Casters,
    light_from_panel: &DAffine3,
    (min_m, max_m): (Vec2, Vec2),
    shadows: &mut Vec<(f64, Vec<Vec2>)>,
) {
    let normal = light_from_panel.matrix3.z_axis;
    if normal.z <= 0.0 {
        return;
    }
    let corners_m = [min_m, min_m.with_x(max_m.x), max_m, min_m.with_y(max_m.y)]
        .map(|corner_m| light_from_panel.transform_point3(corner_m.as_dvec2().extend(0.0)));
    let window_m = corners_m.map(DVec3::truncate);
    let bounds = Aabb::around(corners_m).unwrap_or_default();

    let origin_m = light_from_panel.translation;
    let height_m = |point_m: &DVec3| normal.dot(*point_m - origin_m) - CLEARANCE_M;
    let panel_from_light = light_from_panel.inverse();
    let on_panel_m = |point_m: &DVec2| {
        let z = origin_m.z - normal.truncate().dot(*point_m - origin_m.truncate()) / normal.z;
        panel_from_light
            .transform_point3(point_m.extend(z))
            .truncate()
            .as_vec2()
    };

    let mut tried = 0;
    let _ = casters.index.try_each_touching(beam_to(bounds), |index| {
        let outline_m = casters.casters[index].outline_above_m(height_m, bounds);
        let shadow_m = intersect_convex(&outline_m, &window_m);
        // The panel is foreshortened by the cosine between its normal and the light.
        let area_m2 = signed_area(&shadow_m) / normal.z;
        if area_m2 > MIN_AREA_M2 {
            shadows.push((area_m2, shadow_m.iter().map(on_panel_m).collect()));
        }
        tried += 1;
        if tried < MAX_TRIED {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shadow that a metre square, this far in front of a panel, casts in a light from 45° up.
    fn shadows_m(ahead_m: f32) -> Vec<Vec<Vec2>> {
        let square_m =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner_m| corner_m.extend(ahead_m));
        let occluders =
            Occluders::of_polygons(&[square_m.into()], Vec3::new(0.0, 1.0, 1.0).normalize());
        occluders.shadows_m(Affine3A::IDENTITY, (Vec2::new(-2.0, 0.0), Vec2::splat(2.0)))
    }

    #[test]
    fn a_shadow_falls_along_the_light_and_only_from_what_is_clear_in_front() {
        let top_m = shadows_m(0.4)[0]
            .iter()
            .map(|point_m| point_m.y)
            .fold(0.0, f32::max);
        assert!((top_m - 0.6).abs() < 0.005, "{top_m}");

        assert!(shadows_m(0.1).is_empty());
        assert!(shadows_m(-0.4).is_empty());
    }
}
