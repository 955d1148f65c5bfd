//! Lets one drawing of an actor serve every frame of its step, even while the camera moves.
//!
//! A *step* is the run of frames for which a pose is held, usually two. As on a rostrum, the camera
//! may move a little over a held drawing. If it moves enough to see another side of the actor, or
//! more detail, the actor is drawn again.

use crate::shade::Shade;
use glam::{Vec2, Vec3};
use reelwright_draw::{Camera, Lights};
use reelwright_util::math::cos_deg;
use reelwright_util::{Cache, Digest, Digester, HeapBytes, Keep};
use std::sync::Arc;

/// How far the line of sight may turn, and by what fraction the actor's size on screen may change.
const MAX_TURN_DEG: f32 = 1.0;
const MAX_SCALE_CHANGE: f32 = 0.02;

/// The cameras that see an actor on one frame.
#[derive(Clone, Copy)]
pub struct Cameras<'a> {
    pub now: &'a Camera,
    /// The same camera on the first frame of the step.
    pub at_step: &'a Camera,
}

impl<'a> Cameras<'a> {
    /// The one to make the drawing for, of an actor whose head and feet are at these points.
    pub(crate) fn for_drawing(self, ends_m: [Vec3; 2]) -> &'a Camera {
        let Cameras { now, at_step } = self;
        let is_parallel = |one: Vec3, other: Vec3| one.dot(other) >= cos_deg(MAX_TURN_DEG);
        let looks_alike = |point_m: Vec3| {
            let (sight_now, now_m) = (point_m - now.position_m).normalize_and_length();
            let (sight_then, then_m) = (point_m - at_step.position_m).normalize_and_length();
            let scale = (now.focal_px / now_m) / (at_step.focal_px / then_m);
            is_parallel(sight_now, sight_then) && (scale - 1.0).abs() <= MAX_SCALE_CHANGE
        };
        let is_held = is_parallel(now.forward, at_step.forward)
            && is_parallel(now.up, at_step.up)
            && ends_m.into_iter().all(looks_alike);
        if is_held { at_step } else { now }
    }
}

/// Where what is made from one pose of one actor is kept.
#[derive(Clone, Copy)]
pub struct PoseCache<'a> {
    pub cache: &'a Cache,
    /// Names the actor, whose every drawing replaces the one before.
    pub actor: Digest,
    /// Covers the actor, its pose and the style.
    pub pose: Digest,
}

impl PoseCache<'_> {
    /// The pose as it is drawn for a camera, in some lights and shadows.
    pub(crate) fn drawing<T>(
        self,
        camera: &Camera,
        lights: &Lights,
        shade: &Shade,
        draw: impl FnOnce() -> T,
    ) -> Arc<T>
    where
        T: HeapBytes + Send + Sync + 'static,
    {
        let mut key = Digester::default();
        // Gate weave only slides the finished drawing.
        let unshifted = Camera {
            shift_px: Vec2::ZERO,
            ..*camera
        };
        unshifted.write_digest(&mut key);
        lights.write_digest(&mut key);
        shade.write_digest(&mut key);
        self.get_or_make(key, draw)
    }

    /// What is made from the pose and from the further inputs that `key` covers.
    pub(crate) fn get_or_make<T>(self, mut key: Digester, make: impl FnOnce() -> T) -> Arc<T>
    where
        T: HeapBytes + Send + Sync + 'static,
    {
        key.value(self.pose.0);
        (self.cache).get_or_make(key.finish(), Keep::UntilReplaced(self.actor), make)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::SizePx;

    /// Whether a drawing made from 5 m in front of an actor still serves from another place.
    fn is_held(position_m: Vec3, lens_mm: f32) -> bool {
        let camera = |position_m: Vec3, lens_mm| {
            let ahead_m = position_m + Vec3::NEG_Z;
            Camera::looking_at(position_m, ahead_m, 0.0, lens_mm, SizePx::new(640, 360))
        };
        let cameras = Cameras {
            now: &camera(position_m, lens_mm),
            at_step: &camera(Vec3::new(0.0, 1.0, 5.0), 35.0),
        };
        std::ptr::eq(
            cameras.for_drawing([Vec3::Y * 1.6, Vec3::ZERO]),
            cameras.at_step,
        )
    }

    #[test]
    fn a_drawing_is_held_through_a_small_move_but_not_a_turn_or_a_zoom() {
        assert!(is_held(Vec3::new(0.03, 1.0, 4.97), 35.0));
        assert!(!is_held(Vec3::new(0.2, 1.0, 5.0), 35.0));
        assert!(!is_held(Vec3::new(0.0, 1.0, 4.8), 35.0));
        assert!(!is_held(Vec3::new(0.0, 1.0, 5.0), 37.0));
    }
}
