//! The camera at a frame.

use crate::blend::{point_at, stepped};
use crate::scene::Playing;
use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_spec::doc::{LensMm, Shot};
use reelwright_util::Seed;
use reelwright_util::math::lerp;
use serde::Serialize;

/// A shot's camera, with its shake applied.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CameraState {
    pub position_m: Vec3,
    pub look_at_m: Vec3,
    pub lens_mm: f32,
    pub roll_deg: f32,
}

impl Playing<'_> {
    pub fn shot_at(&self, frame: u32) -> &Shot {
        let begun =
            self.scene.shots.partition_point(|shot| shot.start_frame.unwrap_or(self.scene.start_frame) <= frame);
        &self.scene.shots[begun.saturating_sub(1)]
    }

    pub fn camera_state(&self, frame: u32) -> CameraState {
        let (documents, shot) = (self.player.documents(), self.shot_at(frame));
        // A cut falls on its own frame, whatever the step.
        let frame = stepped(frame, self.scene.start_frame, documents.style.timing.camera_step)
            .max(shot.start_frame.unwrap_or(0));
        let rig = &shot.camera;
        let (lens, roll) = (rig.lens_mm.span_at(frame), rig.roll_deg.span_at(frame));
        let stray_m = rig.shake.as_ref().map_or(Vec3::ZERO, |shake| {
            let seed = shake.seed.map_or(Seed(documents.timeline.seed).named(&shot.id), Seed).named("shake");
            let time = documents.timeline.fps.0.seconds_in(frame) * f64::from(shake.frequency_hz);
            Vec3::from([0, 1, 2].map(|axis| seed.at(axis).noise(time))).clamp_length_max(1.0) * shake.amplitude
        });
        CameraState {
            position_m: point_at(&rig.position_m, frame) + stray_m,
            look_at_m: point_at(&rig.look_at_m, frame) + stray_m,
            // An easing that overshoots could carry the lens through zero.
            lens_mm: lerp(lens.0.0, lens.1.0, lens.2).clamp(LensMm::MIN, LensMm::MAX),
            roll_deg: lerp(*roll.0, *roll.1, roll.2),
        }
    }

    pub fn camera(&self, frame: u32) -> Camera {
        let CameraState { position_m, look_at_m, lens_mm, roll_deg } = self.camera_state(frame);
        Camera::aimed(position_m, look_at_m, roll_deg, lens_mm, self.player.job.job().output.size())
    }
}
