//! The measures of a posed character, which are the same for a card and a figure. `docs/characters.md` has the formulas.

use crate::Pose;
use glam::Vec3;

/// In character space, so heights are from the floor under the hips.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    pub hip_height_m: f32,
    /// The height of the top of the skull.
    pub top_m: f32,
    /// The point between the eyes, whose height is the eye line. Looks aim from it, and at it.
    pub eye_m: Vec3,
}

impl Metrics {
    pub fn of(pose: &Pose) -> Metrics {
        let half_head_m = pose.head.transform_vector3(Vec3::Y * 0.5).length();
        Metrics {
            hip_height_m: pose.trunk.hips_m().y,
            top_m: pose.head.translation.y + half_head_m,
            eye_m: pose.eye_m(),
        }
    }
}
