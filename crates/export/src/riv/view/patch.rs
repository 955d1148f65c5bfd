//! What shows of one polygon of a 3D view, with the means to shade any point of it.
//!
//! A *patch* is one flat polygon on the screen, less whatever has been cut out of it. Its
//! *varyings* are four numbers that are given at its corners, such as a normal or texture
//! coordinates. `w` is the distance along the line of sight. Both `1/w` and each varying divided by
//! `w` are linear on the screen, which gives perspective-correct interpolation.

use crate::riv::geometry::convex::Polygon;
use crate::riv::geometry::outline::{clean_path, merge};
use crate::riv::tolerance::Tolerance;
use glam::{DVec2, Vec3, Vec4};
use reelwright_draw::lower::{Batch, Corner, Plane, PlaneFit};
use reelwright_draw::{Camera, Path};

/// Guards the division for a point at the horizon, or beyond it.
const MIN_INVERSE_W: f64 = 1e-7;

pub(super) struct Patch<'a> {
    /// Says how the polygon is shaded, and what its varyings mean.
    pub batch: &'a Batch,
    /// The corners of the whole polygon.
    pub corners: Vec<Corner>,
    /// The convex pieces of it that are to be painted. There is at least one.
    pub pieces: Vec<Polygon>,
    pub inverse_w: Plane,
    varyings_over_w: [Plane; 4],
}

impl<'a> Patch<'a> {
    pub fn new(batch: &'a Batch, corners: Vec<Corner>, pieces: Vec<Polygon>) -> Patch<'a> {
        let fit = PlaneFit::new(&corners);
        Patch {
            batch,
            inverse_w: fit.plane_of(|corner| corner.inverse_w),
            varyings_over_w: [0, 1, 2, 3].map(|i| fit.plane_of(|corner| corner.varying[i])),
            corners,
            pieces,
        }
    }

    /// The varyings at a point on the screen.
    pub fn varyings(&self, point_px: DVec2) -> Vec4 {
        let over_w = self.varyings_over_w.map(|plane| plane.at(point_px) as f32);
        Vec4::from(over_w) * self.w_m(point_px)
    }

    /// The point in world space that the patch shows at a point on the screen.
    pub fn position_m(&self, camera: &Camera, point_px: DVec2) -> Vec3 {
        let ray = camera.ray_from_pixel() * point_px.as_vec2().extend(1.0);
        camera.position_m + ray * self.w_m(point_px)
    }

    fn w_m(&self, point_px: DVec2) -> f32 {
        (1.0 / self.inverse_w.at(point_px).max(MIN_INVERSE_W)) as f32
    }
}

/// The outline of all that some patches cover. Faces that were cut apart have hairline cracks
/// between them, so each piece is expanded a little.
pub(super) fn silhouette(patches: &[Patch], tolerance: Tolerance) -> Path {
    expanded_silhouette(patches, tolerance.merging_px() / 2.0, tolerance)
}

/// As [`silhouette`], with each piece expanded by a given distance.
pub(super) fn expanded_silhouette(
    patches: &[Patch],
    expansion_px: f32,
    tolerance: Tolerance,
) -> Path {
    let pieces = patches.iter().flat_map(|patch| &patch.pieces);
    clean_path(&merge(pieces, expansion_px), tolerance)
}
