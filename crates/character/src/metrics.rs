//! The heights of a posed character that `reelwright inspect` reports.
//!
//! They come from the pose, so they are equal for a flat drawing and a 3D figure.
//! `docs/characters.md` has formulas for them.

use crate::pose::Pose;
use glam::Vec3;

/// Measures in character space, where heights are from the floor under the hips.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    pub hip_height_m: f32,
    /// The height of the top of the skull, under any hair or hat.
    pub top_m: f32,
    /// The point between the eyes, whose height is the eye line. Looks aim from it, and at it.
    pub eye_m: Vec3,
}

impl Metrics {
    pub fn of(pose: &Pose) -> Metrics {
        // The skull counts as a ball, so that its top does not drop as the head nods.
        let character_from_head = pose.character_from_head();
        let head_radius_m = character_from_head
            .transform_vector3(Vec3::Y * 0.5)
            .length();

        Metrics {
            hip_height_m: pose.hips_m().y,
            top_m: character_from_head.translation.y + head_radius_m,
            eye_m: pose.eye_m(),
        }
    }
}
