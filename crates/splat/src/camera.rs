//! The pinhole camera through which splats are projected.
//!
//! It is more general than a shot's [`Camera`], because it may come from another tool: its pixels
//! need not be square, and its lengths are in a scan's own units, which need not be metres.
//!
//! *Scan space* is the space that the splats' positions are in. In *camera space* x is right, y is
//! down and z is forward, so z is a point's *depth*. Pixels count right and down from the picture's
//! top left corner.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use reelwright_draw::Camera;
use reelwright_util::SizePx;

/// The default near plane. A splat whose centre is nearer than this would fill the picture.
const DEFAULT_NEAR_DEPTH: f32 = 0.1;

/// One level of an 8-bit picture.
const DEFAULT_MIN_ALPHA: f32 = 1.0 / 255.0;

/// A camera with no lens distortion, and the picture that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PinholeCamera {
    /// Where the camera is, in scan space.
    pub position: Vec3,
    /// The rotation that takes a direction from scan space to camera space.
    pub camera_from_scan: Mat3,
    /// The focal length, measured in the width of a pixel and in its height.
    pub focal_px: Vec2,
    /// Where the line of sight meets the picture.
    pub principal_point_px: Vec2,
    /// The size of the picture.
    pub size: SizePx,
    /// A splat is drawn only if its centre is deeper than this.
    pub near_depth: f32,
    /// A splat is cut off where its alpha falls below this.
    pub min_alpha: f32,
}

impl PinholeCamera {
    /// A camera whose right, down and forward directions are the columns of `scan_from_camera`.
    pub fn new(
        position: Vec3,
        scan_from_camera: Mat3,
        focal_px: Vec2,
        principal_point_px: Vec2,
        size: SizePx,
    ) -> PinholeCamera {
        PinholeCamera {
            position,
            camera_from_scan: scan_from_camera.transpose(),
            focal_px,
            principal_point_px,
            size,
            near_depth: DEFAULT_NEAR_DEPTH,
            min_alpha: DEFAULT_MIN_ALPHA,
        }
    }

    /// The same view as a shot's camera. Its scan space is the world, in metres.
    pub fn of(camera: &Camera) -> PinholeCamera {
        PinholeCamera::new(
            camera.position_m,
            Mat3::from_cols(camera.right, -camera.up, camera.forward),
            Vec2::splat(camera.focal_px),
            camera.centre_px() + camera.shift_px,
            camera.size,
        )
    }

    /// Moves a camera from the world into the space of a scan, so that it sees the same picture.
    /// `world_from_scan` may rotate, translate and scale uniformly.
    pub(crate) fn in_scan_space(&self, world_from_scan: Affine3A) -> PinholeCamera {
        let scale = world_from_scan.x_axis.length();
        let rotation = Mat3::from(world_from_scan.matrix3) / scale;
        let offset = self.position - Vec3::from(world_from_scan.translation);
        PinholeCamera {
            position: rotation.transpose() * offset / scale,
            camera_from_scan: self.camera_from_scan * rotation,
            near_depth: self.near_depth / scale,
            ..*self
        }
    }

    /// The picture's width and height.
    pub fn size_px(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32)
    }

    /// The offset in scan space from the camera to what a place in the picture shows at depth 1.
    pub fn ray(&self, place_px: Vec2) -> Vec3 {
        self.camera_from_scan.transpose() * self.slope_at(place_px).extend(1.0)
    }

    /// The place in the picture of a point in scan space, and the point's depth. It is `None` if
    /// the point is behind the camera or outside the picture.
    pub fn project(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let in_camera = self.camera_from_scan * (point - self.position);
        let place_px = self.place_of_slope(in_camera.truncate() / in_camera.z);
        (in_camera.z > 0.0 && self.contains(place_px)).then_some((place_px, in_camera.z))
    }

    /// The *slope*, or normalised image coordinates, of a place in the picture: x/z and y/z, in
    /// camera space, of the points that it shows.
    pub(crate) fn slope_at(&self, place_px: Vec2) -> Vec2 {
        (place_px - self.principal_point_px) / self.focal_px
    }

    /// The inverse of [`PinholeCamera::slope_at`].
    pub(crate) fn place_of_slope(&self, slope: Vec2) -> Vec2 {
        slope * self.focal_px + self.principal_point_px
    }

    /// Whether a place is inside the picture.
    pub(crate) fn contains(&self, place_px: Vec2) -> bool {
        place_px.cmpge(Vec2::ZERO).all() && place_px.cmplt(self.size_px()).all()
    }
}

#[cfg(test)]
impl PinholeCamera {
    /// At the origin, looking along z, with a picture 32 pixels square and a focal length of 100.
    pub(crate) fn for_tests() -> PinholeCamera {
        let size = SizePx::new(32, 32);
        let focal_px = Vec2::splat(100.0);
        PinholeCamera::new(
            Vec3::ZERO,
            Mat3::IDENTITY,
            focal_px,
            Vec2::splat(16.0),
            size,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Quat;

    #[test]
    fn a_point_is_projected_by_similar_triangles() {
        let camera = PinholeCamera::for_tests();
        let projected = camera.project(Vec3::new(0.25, -0.5, 4.0));
        assert_eq!(projected, Some((Vec2::new(22.25, 3.5), 4.0)));
        assert_eq!(camera.project(Vec3::NEG_Z), None);
        assert_eq!(camera.project(Vec3::ONE), None);
    }

    #[test]
    fn a_camera_moved_into_scan_space_sees_the_same_picture() {
        let world_from_scan = Affine3A::from_scale_rotation_translation(
            Vec3::splat(2.0),
            Quat::from_rotation_y(0.7),
            Vec3::new(0.1, 0.0, 5.0),
        );
        let point = Vec3::new(0.1, 0.2, -0.1);
        let camera = PinholeCamera::for_tests();

        let in_world = world_from_scan.transform_point3(point);
        let (expected_px, world_depth) = camera.project(in_world).unwrap();
        let moved = camera.in_scan_space(world_from_scan);
        let (place_px, scan_depth) = moved.project(point).unwrap();

        assert!(place_px.abs_diff_eq(expected_px, 1e-3));
        assert!((2.0 * scan_depth - world_depth).abs() < 1e-4);
    }
}
