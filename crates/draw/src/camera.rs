//! The pinhole camera: projection to pixels, rays from pixels, and frustum culling.
//!
//! A projected point is in homogeneous coordinates, written `(x·w, y·w, w)`, where `x` and `y` are
//! in pixels and `w` is the distance along the line of sight. That form is linear in the world
//! position, so polygons can be clipped in it before the division by `w`.

use crate::mesh::Mesh;
use glam::{Affine3A, DVec3, Mat3, Vec2, Vec3};
use reelwright_util::{Digester, SizePx};

/// The distance of the near plane. Nothing nearer is drawn.
pub const NEAR_M: f32 = 0.02;

/// The margin with which to cull faces. It allows for rounding, and for snapping to the grid.
pub const CULL_MARGIN_PX: f32 = 1.0;

/// Focal lengths are those of a full-frame 35 mm camera, whose sensor is this wide.
const SENSOR_WIDTH_MM: f32 = 36.0;

/// Keeps [`Camera::packed_normal`] finite for a normal that points straight away from the camera.
const MIN_STEREOGRAPHIC_DIVISOR: f32 = 0.05;

/// A camera, and the picture that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position_m: Vec3,
    /// `right`, `up` and `forward` are unit vectors in world space, at right angles to each other.
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The focal length: how many pixels one metre covers at a distance of one metre.
    pub focal_px: f32,
    pub size: SizePx,
    /// Lens shift, which slides the image across the picture without changing its perspective.
    pub shift_px: Vec2,
}

impl Camera {
    /// A camera whose sensor spans the picture's width. A positive roll turns it clockwise, as seen
    /// from behind.
    pub fn looking_at(
        position_m: Vec3,
        look_at_m: Vec3,
        roll_deg: f32,
        lens_mm: f32,
        size: SizePx,
    ) -> Camera {
        let forward = (look_at_m - position_m).normalize_or(Vec3::NEG_Z);
        // Looking straight up or down, any level direction could serve as the right. Choosing +X
        // lays a plan view out like a map.
        let level_right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let right = Mat3::from_axis_angle(forward, roll_deg.to_radians()) * level_right;
        Camera {
            position_m,
            right,
            up: right.cross(forward),
            forward,
            focal_px: lens_mm / SENSOR_WIDTH_MM * size.width as f32,
            size,
            shift_px: Vec2::ZERO,
        }
    }

    /// The centre of the picture.
    pub fn centre_px(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32) / 2.0
    }

    /// Where the line of sight meets the picture.
    pub(crate) fn principal_point_px(&self) -> Vec2 {
        self.centre_px() + self.shift_px
    }

    /// Projects a world-space offset from the camera to `(x·w, y·w, w)`.
    pub fn project_offset(&self, offset_m: DVec3) -> DVec3 {
        let focal_px = f64::from(self.focal_px);
        let principal_px = self.principal_point_px().as_dvec2();

        let w = offset_m.dot(self.forward.as_dvec3());
        let x = offset_m.dot(self.right.as_dvec3()) * focal_px + principal_px.x * w;
        let y = principal_px.y * w - offset_m.dot(self.up.as_dvec3()) * focal_px;
        DVec3::new(x, y, w)
    }

    /// Projects a world-space point to `(x·w, y·w, w)`.
    pub fn project(&self, point_m: Vec3) -> DVec3 {
        self.project_offset(point_m.as_dvec3() - self.position_m.as_dvec3())
    }

    /// The pixel coordinates of a point, or `None` if it is behind the near plane.
    pub fn pixel_of(&self, point_m: Vec3) -> Option<Vec2> {
        let projected = self.project(point_m);
        let is_in_front = projected.z >= f64::from(NEAR_M);
        is_in_front.then(|| (projected.truncate() / projected.z).as_vec2())
    }

    /// The matrix that takes `(x, y, 1)` in pixels to the world-space offset from the camera that
    /// is seen there at a `w` of one metre.
    pub fn ray_from_pixel(&self) -> Mat3 {
        let per_x = self.right / self.focal_px;
        let per_y = -self.up / self.focal_px;
        let principal_px = self.principal_point_px();
        let at_origin = self.forward - per_x * principal_px.x - per_y * principal_px.y;
        Mat3::from_cols(per_x, per_y, at_origin)
    }

    /// Packs a unit normal into two numbers, by stereographic projection. A normal that faces the
    /// camera becomes (0, 0), and one at right angles to the line of sight has a length of 1.
    pub fn packed_normal(&self, normal: Vec3) -> Vec2 {
        let across = Vec2::new(normal.dot(self.right), normal.dot(self.up));
        across / (1.0 - normal.dot(self.forward)).max(MIN_STEREOGRAPHIC_DIVISOR)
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

    /// Whether any of a bounding sphere could show in the picture, or within a margin of it.
    pub fn may_show_ball(&self, centre_m: Vec3, radius_m: f32, margin_px: f32) -> bool {
        let min_px = Vec2::splat(-margin_px);
        let max_px = self.centre_px() * 2.0 + margin_px;
        self.may_show_ball_within(centre_m, radius_m, min_px, max_px)
    }

    /// Whether any of a ball could show in a rectangle of the picture. The test is conservative: it
    /// may pass a ball that just misses a corner, but never fails a ball that shows.
    pub fn may_show_ball_within(
        &self,
        centre_m: Vec3,
        radius_m: f32,
        min_px: Vec2,
        max_px: Vec2,
    ) -> bool {
        let offset_m = centre_m - self.position_m;
        let right_m = offset_m.dot(self.right);
        let down_m = -offset_m.dot(self.up);
        let ahead_m = offset_m.dot(self.forward);

        // Each side of the rectangle is a plane through the camera, `across = slope × ahead`. The
        // centre is `(across − slope × ahead) / √(1 + slope²)` inside it, and the ball is wholly
        // outside if that is less than `−radius`.
        let reaches_inside = |across_m: f32, slope: f32| {
            across_m - slope * ahead_m >= -radius_m * (1.0 + slope * slope).sqrt()
        };
        let min_slope = (min_px - self.principal_point_px()) / self.focal_px;
        let max_slope = (max_px - self.principal_point_px()) / self.focal_px;

        ahead_m + radius_m > 0.0
            && reaches_inside(right_m, min_slope.x)
            && reaches_inside(-right_m, -max_slope.x)
            && reaches_inside(down_m, min_slope.y)
            && reaches_inside(-down_m, -max_slope.y)
    }

    /// Adds every field to a digest.
    pub fn write_digest(&self, digester: &mut Digester) {
        let Camera {
            position_m,
            right,
            up,
            forward,
            focal_px,
            size,
            shift_px,
        } = *self;
        digester
            .value([position_m, right, up, forward])
            .value(focal_px)
            .value(shift_px)
            .value([size.width, size.height]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At the origin, looking along -Z, with a field of view of 90° each way.
    fn square_camera() -> Camera {
        Camera::looking_at(Vec3::ZERO, Vec3::NEG_Z, 0.0, 18.0, SizePx::new(100, 100))
    }

    #[test]
    fn a_ray_returns_to_its_pixel() {
        let position_m = Vec3::new(1.0, 2.0, 3.0);
        let camera = Camera::looking_at(position_m, Vec3::ZERO, 20.0, 50.0, SizePx::new(640, 360));
        let pixel = Vec2::new(100.0, 300.0);

        let point_m = position_m + camera.ray_from_pixel() * pixel.extend(1.0) * 4.0;
        assert!(camera.pixel_of(point_m).unwrap().abs_diff_eq(pixel, 1e-2));
    }

    #[test]
    fn a_positive_roll_dips_the_right_side() {
        let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO, 10.0, 35.0, SizePx::new(16, 9));
        assert!(camera.right.y < 0.0);
    }

    #[test]
    fn pixels_count_right_and_down() {
        let camera = square_camera();
        let top_right = camera.pixel_of(Vec3::new(2.0, 2.0, -2.0));
        assert_eq!(top_right, Some(Vec2::new(100.0, 0.0)));
        assert_eq!(camera.pixel_of(Vec3::Z), None);
    }

    #[test]
    fn a_ball_is_culled_when_it_no_longer_touches_the_frustum() {
        // This point is 2 m right of the frustum's side, which leans at 45°, and so √2 m from it.
        let centre_m = Vec3::new(12.0, 0.0, -10.0);
        let camera = square_camera();
        assert!(camera.may_show_ball(centre_m, 1.42, 0.0));
        assert!(!camera.may_show_ball(centre_m, 1.41, 0.0));
        assert!(camera.may_show_ball(centre_m, 1.41, 1.0));
    }
}
