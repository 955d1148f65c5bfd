//! The pinhole camera.

use crate::Mesh;
use glam::{Affine3A, DVec3, Mat3, Vec2, Vec3};
use reelwright_util::SizePx;

/// Nothing nearer than this is drawn.
pub const NEAR_M: f32 = 0.02;
/// The margin with which to cull faces. It allows for rounding, and for snapping to the grid.
pub const CULL_MARGIN_PX: f32 = 1.0;
const FILM_WIDTH_MM: f32 = 36.0;

/// A camera and the picture that it fills. Pixels count right and down from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position_m: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The pixels covered by one metre at a distance of one metre.
    pub focal_px: f32,
    pub size: SizePx,
    /// Slides the whole picture across its frame.
    pub shift_px: Vec2,
}

impl Camera {
    /// A camera whose film fits the picture's width. A positive roll turns it clockwise, as seen from behind.
    pub fn aimed(
        position_m: Vec3,
        look_at_m: Vec3,
        roll_deg: f32,
        lens_mm: f32,
        size: SizePx,
    ) -> Camera {
        let forward = (look_at_m - position_m).normalize_or(Vec3::NEG_Z);
        // Looking straight up or down, any level direction could be right; +X lays a plan view out like a map.
        let level_right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let right = Mat3::from_axis_angle(forward, roll_deg.to_radians()) * level_right;
        let focal_px = lens_mm / FILM_WIDTH_MM * size.width as f32;
        Camera {
            position_m,
            right,
            up: right.cross(forward),
            forward,
            focal_px,
            size,
            shift_px: Vec2::ZERO,
        }
    }

    pub fn centre_px(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32) / 2.0
    }

    /// Where the line of sight meets the picture.
    fn axis_px(&self) -> Vec2 {
        self.centre_px() + self.shift_px
    }

    /// A world offset as `(x·w, y·w, w)`: pixels times `w`, the distance along the line of sight.
    pub fn project_offset(&self, offset_m: DVec3) -> DVec3 {
        let w = offset_m.dot(self.forward.as_dvec3());
        let (focal, centre) = (f64::from(self.focal_px), self.axis_px().as_dvec2());
        let x = offset_m.dot(self.right.as_dvec3()) * focal + centre.x * w;
        let y = centre.y * w - offset_m.dot(self.up.as_dvec3()) * focal;
        DVec3::new(x, y, w)
    }

    /// A world point as `(x·w, y·w, w)`.
    pub fn project(&self, point_m: Vec3) -> DVec3 {
        self.project_offset(point_m.as_dvec3() - self.position_m.as_dvec3())
    }

    /// The pixel that shows a point, if the point is in front of the camera.
    pub fn pixel_of(&self, point_m: Vec3) -> Option<Vec2> {
        let projected = self.project(point_m);
        (projected.z >= NEAR_M.into()).then(|| (projected.truncate() / projected.z).as_vec2())
    }

    /// Takes `(x, y, 1)` in pixels to the world offset that it shows at a distance `w` of one metre.
    pub fn ray_from_pixel(&self) -> Mat3 {
        let (per_x, per_y) = (self.right / self.focal_px, -self.up / self.focal_px);
        let centre = self.axis_px();
        Mat3::from_cols(
            per_x,
            per_y,
            self.forward - per_x * centre.x - per_y * centre.y,
        )
    }

    /// Whether any of a mesh could show in the picture, or within a margin of it.
    pub fn may_show(&self, mesh: &Mesh, world_from_mesh: Affine3A, margin_px: f32) -> bool {
        let (centre_m, radius_m) = mesh.bounding_ball_m();
        self.may_show_ball(
            world_from_mesh.transform_point3(centre_m),
            radius_m,
            margin_px,
        )
    }

    /// A unit normal in two numbers: where it falls when it is projected on the picture's plane from straight behind.
    pub fn packed_normal(&self, normal: Vec3) -> Vec2 {
        Vec2::new(normal.dot(self.right), normal.dot(self.up))
            / (1.0 - normal.dot(self.forward)).max(0.05)
    }

    /// Whether any of a ball could show in the picture, or within a margin of it.
    pub fn may_show_ball(&self, centre_m: Vec3, radius_m: f32, margin_px: f32) -> bool {
        self.may_show_ball_within(
            centre_m,
            radius_m,
            Vec2::splat(-margin_px),
            self.centre_px() * 2.0 + margin_px,
        )
    }

    pub fn may_show_ball_within(
        &self,
        centre_m: Vec3,
        radius_m: f32,
        min_px: Vec2,
        max_px: Vec2,
    ) -> bool {
        let offset = centre_m - self.position_m;
        let seen = Vec3::new(
            offset.dot(self.right),
            -offset.dot(self.up),
            offset.dot(self.forward),
        );
        let (low, high) = (
            (min_px - self.axis_px()) / self.focal_px,
            (max_px - self.axis_px()) / self.focal_px,
        );
        let within = |across: f32, slope: f32| {
            across - slope * seen.z >= -radius_m * (1.0 + slope * slope).sqrt()
        };
        seen.z + radius_m > 0.0
            && within(seen.x, low.x)
            && within(-seen.x, -high.x)
            && within(seen.y, low.y)
            && within(-seen.y, -high.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_returns_to_its_pixel() {
        let camera = Camera::aimed(
            Vec3::new(1.0, 2.0, 3.0),
            Vec3::ZERO,
            20.0,
            50.0,
            SizePx::new(640, 360),
        );
        let point =
            camera.position_m + camera.ray_from_pixel() * Vec3::new(100.0, 300.0, 1.0) * 4.0;
        assert!(
            camera
                .pixel_of(point)
                .unwrap()
                .abs_diff_eq(Vec2::new(100.0, 300.0), 1e-2)
        );
    }

    #[test]
    fn a_positive_roll_dips_the_right_side() {
        assert!(
            Camera::aimed(Vec3::Z, Vec3::ZERO, 10.0, 35.0, SizePx::new(16, 9))
                .right
                .y
                < 0.0
        );
    }
}
