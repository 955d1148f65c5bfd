//! The shadows that characters cast on a *scan*: a cloud of Gaussian splats in the scene.
//!
//! A scan has no surfaces, so each pixel is taken to be a point at the mean depth of its splats.
//! That point is tested against *casters*: flat, convex polygons that block a distant light. The
//! test is made in *light space*, whose origin is at the camera and whose z axis points toward the
//! light, so that a caster shades whatever has the same x and y and a lower z.

use crate::camera::PinholeCamera;
use crate::tiles::grid::TILE_PX;
use glam::{Mat3, Vec2, Vec3};
use reelwright_util::polygon::sides;

/// A shadow fades out over this distance, because the depth of a scanned surface is not exact.
const SOFT_EDGE_M: f32 = 0.025;

/// A depth bias: for the same reason, a shadow also falls on points up to this much nearer the
/// light than its caster.
const DEPTH_TOLERANCE_M: f32 = 0.12;

/// Some polygons that stand between a scan and one distant light.
#[derive(Clone)]
pub struct Shadow {
    /// The corners of each flat, convex polygon, in world space.
    pub casters_m: Vec<Vec<Vec3>>,
    /// A unit vector.
    pub toward_light: Vec3,
    /// Multiplies the sRGB-encoded colours that are in the shadow.
    pub tint: Vec3,
}

/// All the shadows in a view, prepared for its camera.
pub(super) struct Shadows(Vec<LightSpaceShadow>);

impl Shadows {
    pub fn new(shadows: &[Shadow], camera: &PinholeCamera) -> Shadows {
        let prepared = shadows
            .iter()
            .map(|shadow| LightSpaceShadow::new(shadow, camera))
            .filter(|shadow| !shadow.casters.is_empty());
        Shadows(prepared.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The index and the tint of each shaded pixel in a tile, once for each shadow that it is in.
    /// `inverse_depths` holds one over each pixel's depth in metres, or 0 where there is no splat.
    pub fn on_tile(&self, origin_px: Vec2, inverse_depths: &[f32]) -> Vec<(usize, Vec3)> {
        let mut tints = Vec::new();
        for shadow in &self.0 {
            let points_m = inverse_depths
                .iter()
                .enumerate()
                .filter(|(_, inverse_depth)| **inverse_depth > 0.0)
                .map(|(pixel, inverse_depth)| {
                    let ray = shadow.ray_from_pixel * pixel_centre_px(origin_px, pixel).extend(1.0);
                    (pixel, ray / inverse_depth)
                });
            shadow.add_tints(points_m, &mut tints);
        }
        tints
    }
}

fn pixel_centre_px(tile_origin_px: Vec2, pixel: usize) -> Vec2 {
    tile_origin_px + Vec2::new((pixel % TILE_PX) as f32, (pixel / TILE_PX) as f32) + 0.5
}

struct LightSpaceShadow {
    /// Takes `(x, y, 1)` in pixels to the point in light space that shows there at a depth of 1 m.
    ray_from_pixel: Mat3,
    casters: Vec<Caster>,
    tint: Vec3,
}

impl LightSpaceShadow {
    fn new(shadow: &Shadow, camera: &PinholeCamera) -> LightSpaceShadow {
        let (x_axis, y_axis) = shadow.toward_light.any_orthonormal_pair();
        let light_from_world = Mat3::from_cols(x_axis, y_axis, shadow.toward_light).transpose();
        let world_ray_from_pixel = Mat3::from_cols(
            camera.camera_from_scan.row(0) / camera.focal_px.x,
            camera.camera_from_scan.row(1) / camera.focal_px.y,
            camera.ray(Vec2::ZERO),
        );

        let in_light_space = |corner_m: &Vec3| light_from_world * (corner_m - camera.position);
        let mut casters = Vec::new();
        for polygon_m in &shadow.casters_m {
            let corners_m: Vec<_> = polygon_m.iter().map(in_light_space).collect();
            casters.extend(Caster::new(&corners_m));
        }

        LightSpaceShadow {
            ray_from_pixel: light_from_world * world_ray_from_pixel,
            casters,
            tint: shadow.tint,
        }
    }

    /// Adds a tint for each pixel that is shaded, given the point in light space that each shows.
    fn add_tints(
        &self,
        points_m: impl Iterator<Item = (usize, Vec3)> + Clone,
        tints: &mut Vec<(usize, Vec3)>,
    ) {
        // Most tiles are near no caster, and the rest are near only a few.
        let mut min_m = Vec3::MAX;
        let mut max_m = Vec3::MIN;
        for (_, point_m) in points_m.clone() {
            min_m = min_m.min(point_m);
            max_m = max_m.max(point_m);
        }
        let is_nearby = |caster: &&Caster| caster.may_shade_box(min_m, max_m);
        let nearby: Vec<_> = self.casters.iter().filter(is_nearby).collect();
        if nearby.is_empty() {
            return;
        }

        for (pixel, point_m) in points_m {
            let coverages = nearby.iter().map(|caster| caster.coverage(point_m));
            let coverage = coverages.fold(0.0, f32::max);
            if coverage > 0.0 {
                tints.push((pixel, Vec3::ONE.lerp(self.tint, coverage)));
            }
        }
    }
}

/// A convex polygon in light space.
struct Caster {
    /// For each edge, the vector whose dot product with `(x, y, 1)` is the distance inside it.
    edges: Vec<Vec3>,
    /// The box that its shadow lies in. It has no lower limit in z.
    min_m: Vec2,
    max_m: Vec3,
}

impl Caster {
    /// The caster with these corners in light space, or `None` if there are no corners.
    fn new(corners_m: &[Vec3]) -> Option<Caster> {
        // The shoelace formula, whose sign says which way round the corners go.
        let twice_area: f32 = sides(corners_m)
            .map(|(from, to)| from.truncate().perp_dot(to.truncate()))
            .sum();
        let edge = |(from, to): (Vec3, Vec3)| {
            let inward = (to - from).truncate().perp().try_normalize()? * twice_area.signum();
            Some(inward.extend(-inward.dot(from.truncate())))
        };

        let min_m = corners_m.iter().copied().reduce(Vec3::min)?;
        let max_m = corners_m.iter().copied().reduce(Vec3::max)?;
        Some(Caster {
            edges: sides(corners_m).filter_map(edge).collect(),
            min_m: min_m.truncate() - SOFT_EDGE_M,
            max_m: max_m + Vec3::new(SOFT_EDGE_M, SOFT_EDGE_M, DEPTH_TOLERANCE_M),
        })
    }

    fn may_shade_box(&self, min_m: Vec3, max_m: Vec3) -> bool {
        min_m.cmplt(self.max_m).all() && max_m.truncate().cmpgt(self.min_m).all()
    }

    /// How fully a point is shaded, from 0 to 1. The fade lies wholly outside the polygon, so that
    /// casters which only touch leave no bright line between them.
    fn coverage(&self, point_m: Vec3) -> f32 {
        if !self.may_shade_box(point_m, point_m) {
            return 0.0;
        }
        let distances_m = self.edges.iter().map(|edge| edge.dot(point_m.with_z(1.0)));
        let inside_m = distances_m.fold(0.0, f32::min);
        (1.0 + inside_m / SOFT_EDGE_M).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caster_shades_what_is_beneath_it_whichever_way_it_winds() {
        for corners_m in [
            [Vec3::ZERO, Vec3::X, Vec3::Y],
            [Vec3::Y, Vec3::X, Vec3::ZERO],
        ] {
            let caster = Caster::new(&corners_m).unwrap();
            assert_eq!(caster.coverage(Vec3::new(0.2, 0.2, -3.0)), 1.0);
            assert_eq!(caster.coverage(Vec3::new(0.2, 0.2, 1.0)), 0.0);
            assert_eq!(caster.coverage(Vec3::new(0.9, 0.9, -3.0)), 0.0);

            let in_soft_edge_m = Vec3::new(0.5, -SOFT_EDGE_M / 2.0, -3.0);
            assert_eq!(caster.coverage(in_soft_edge_m), 0.5);
        }
    }
}
