//! A pinhole camera in a scan's own space. Unlike a shot's, it may be another tool's.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use reelwright_draw::Camera;
use reelwright_util::SizePx;

/// A splat whose centre is nearer than this would fill the picture.
const NEAREST: f32 = 0.1;

/// Its own axes are right, down and forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    /// A rotation.
    pub eye_from_scan: Mat3,
    pub focal_px: Vec2,
    /// Where the line of sight meets the picture, from its top left corner.
    pub axis_px: Vec2,
    pub size: SizePx,
    /// No splat is drawn whose centre is less far ahead.
    pub nearest: f32,
    /// A splat stops where its alpha falls below this.
    pub faintest: f32,
}

impl Eye {
    pub fn new(
        position: Vec3,
        scan_from_eye: Mat3,
        focal_px: Vec2,
        axis_px: Vec2,
        size: SizePx,
    ) -> Eye {
        let eye_from_scan = scan_from_eye.transpose();
        Eye {
            position,
            eye_from_scan,
            focal_px,
            axis_px,
            size,
            nearest: NEAREST,
            faintest: 1.0 / 255.0,
        }
    }

    pub fn of(camera: &Camera) -> Eye {
        let axes = Mat3::from_cols(camera.right, -camera.up, camera.forward);
        let (focal_px, axis_px) = (
            Vec2::splat(camera.focal_px),
            camera.centre_px() + camera.shift_px,
        );
        Eye::new(camera.position_m, axes, focal_px, axis_px, camera.size)
    }

    /// The same view of a scan that is turned, moved and evenly scaled.
    pub fn within(&self, world_from_scan: Affine3A) -> Eye {
        let scale = world_from_scan.x_axis.length();
        let turn = Mat3::from(world_from_scan.matrix3) / scale;
        Eye {
            position: turn.transpose() * (self.position - Vec3::from(world_from_scan.translation))
                / scale,
            eye_from_scan: self.eye_from_scan * turn,
            nearest: self.nearest / scale,
            ..*self
        }
    }

    pub fn size_px(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32)
    }

    /// The offset that a place in the picture shows, one unit ahead.
    pub fn ray(&self, place_px: Vec2) -> Vec3 {
        self.eye_from_scan.transpose() * ((place_px - self.axis_px) / self.focal_px).extend(1.0)
    }

    pub fn forward(&self) -> Vec3 {
        self.eye_from_scan.row(2)
    }

    /// The place in the picture of a point that is in it, and how far ahead the point is.
    pub fn sees(&self, point: Vec3) -> Option<(Vec2, f32)> {
        let seen = self.eye_from_scan * (point - self.position);
        let place_px = seen.truncate() / seen.z * self.focal_px + self.axis_px;
        let is_within = place_px.cmpge(Vec2::ZERO).all() && place_px.cmplt(self.size_px()).all();
        (seen.z > 0.0 && is_within).then_some((place_px, seen.z))
    }
}
