//! The camera on a frame.

use super::sampler::Sampler;
use crate::keys::stepped;
use crate::scene::{CameraKeys, Shake, Shot};
use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_spec::doc::{Fit, LensMm};
use reelwright_util::SizePx;
use serde::Serialize;

/// A camera on one frame, with its shake applied.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CameraState {
    pub position_m: Vec3,
    pub look_at_m: Vec3,
    /// The focal length on a film back whose 36 mm side spans the frame's width.
    pub lens_mm: f32,
    pub roll_deg: f32,
}

impl CameraState {
    /// The projection onto a picture of this size.
    pub fn camera(self, size: SizePx) -> Camera {
        Camera::looking_at(
            self.position_m,
            self.look_at_m,
            self.roll_deg,
            self.lens_mm,
            size,
        )
    }
}

impl Sampler<'_> {
    /// The projection of the shot that is showing.
    pub fn camera(&self, frame: u32) -> Camera {
        self.camera_state(frame).camera(self.scene.settings.size)
    }

    /// The camera of the shot that is showing.
    pub fn camera_state(&self, frame: u32) -> CameraState {
        let shot = self.scene.shot_at(frame);
        self.camera_state_from(shot, &shot.camera, frame, self.scene.settings.size)
    }

    /// The camera for a shot with these keys and a picture of this size.
    pub fn camera_state_from(
        &self,
        shot: &Shot,
        keys: &CameraKeys,
        frame: u32,
        size: SizePx,
    ) -> CameraState {
        let scene = self.scene;
        let held_frame = stepped(frame, scene.frames.start, scene.settings.steps.camera_step);
        // A cut falls on its own frame, even in the middle of a step.
        let frame = held_frame.max(shot.frames.start);

        let shake_m = match &keys.shake {
            Some(shake) => shake_offset_m(shake, scene.time_sec(frame)),
            None => Vec3::ZERO,
        };
        // An ease that overshoots could carry the focal length through zero.
        let lens_mm = keys.lens_mm.at(frame).clamp(LensMm::MIN, LensMm::MAX);
        CameraState {
            position_m: keys.position_m.at(frame) + shake_m,
            look_at_m: keys.look_at_m.at(frame) + shake_m,
            lens_mm: lens_mm * (keys.fit.px_per_mm(size) / Fit::Width.px_per_mm(size)),
            roll_deg: keys.roll_deg.at(frame),
        }
    }
}

fn shake_offset_m(shake: &Shake, time_sec: f64) -> Vec3 {
    let cycles = time_sec * f64::from(shake.frequency_hz);
    let noise = [0, 1, 2].map(|axis| shake.seed.at(axis).noise(cycles));
    Vec3::from(noise).clamp_length_max(1.0) * shake.amplitude_m
}
