//! How large a thing, or the shadow that it casts, can be in a camera's picture.

use crate::geometry::Aabb;
use glam::{DVec2, DVec3};
use reelwright_draw::Camera;
use reelwright_draw::camera::NEAR_M;

/// A thing counts as in the picture if it is within this fraction of the picture's longer side, and
/// this many pixels more. That covers the widest outlines, and gate weave.
const MARGIN_FRACTION: f64 = 0.1;
const MARGIN_PX: f64 = 4.0;

/// A bounding sphere in the world.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub centre_m: DVec3,
    pub radius_m: f64,
}

impl Ball {
    /// How far it can go in a direction before it has left a box.
    pub fn travel_within_m(self, direction: DVec3, bounds: Aabb) -> f64 {
        let Aabb { min_m, max_m } = bounds.grown(self.radius_m);
        let sides_m = DVec3::select(direction.cmpgt(DVec3::ZERO), max_m, min_m);
        ((sides_m - self.centre_m) / direction).abs().min_element()
    }
}

/// The space that a camera sees, with a margin.
pub(super) struct Frustum {
    eye_m: DVec3,
    forward: DVec3,
    focal_px: f64,
    /// The unit normals of planes through the eye, which all point inward.
    normals: [DVec3; 5],
}

impl Frustum {
    pub fn new(camera: &Camera) -> Frustum {
        let half_size_px = camera.centre_px().as_dvec2();
        let margin_px = 2.0 * half_size_px.max_element() * MARGIN_FRACTION + MARGIN_PX;
        let focal_px = f64::from(camera.focal_px);
        let slopes: DVec2 =
            (half_size_px + camera.shift_px.abs().as_dvec2() + margin_px) / focal_px;

        let [right, up, forward] = [camera.right, camera.up, camera.forward].map(DVec3::from);
        let normals = [
            forward,
            forward * slopes.x + right,
            forward * slopes.x - right,
            forward * slopes.y + up,
            forward * slopes.y - up,
        ];
        Frustum {
            eye_m: camera.position_m.into(),
            forward,
            focal_px,
            normals: normals.map(DVec3::normalize),
        }
    }

    /// The most pixels that a metre covers, anywhere in the space that a ball sweeps as it moves by
    /// `travel_m`. `None` if none of that space is in the picture.
    pub fn px_per_m(&self, ball: Ball, travel_m: DVec3) -> Option<f32> {
        // The path of the centre is clipped to each plane, moved outward by the radius.
        let start_m = ball.centre_m - self.eye_m;
        let mut entry_fraction = 0.0f64;
        let mut exit_fraction = 1.0f64;
        for normal in self.normals {
            let inside_m = normal.dot(start_m) + ball.radius_m;
            let rise_m = normal.dot(travel_m);
            if rise_m > 0.0 {
                entry_fraction = entry_fraction.max(-inside_m / rise_m);
            } else if rise_m < 0.0 {
                exit_fraction = exit_fraction.min(-inside_m / rise_m);
            } else if inside_m < 0.0 {
                return None;
            }
        }

        let depth_m = |fraction: f64| self.forward.dot(start_m + travel_m * fraction);
        let nearest_m = depth_m(entry_fraction).min(depth_m(exit_fraction)) - ball.radius_m;
        (entry_fraction <= exit_fraction)
            .then(|| (self.focal_px / nearest_m.max(NEAR_M.into())) as f32)
    }
}
