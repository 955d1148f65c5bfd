//! The camera at a frame.

use crate::blend::stepped;
use crate::scene::Playing;
use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_spec::doc::{CameraRig, Fit, LensMm, Shot};
use reelwright_util::math::lerp;
use reelwright_util::{Seed, SizePx};
use serde::Serialize;

/// A shot's camera, with its shake applied.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CameraState {
    pub position_m: Vec3,
    pub look_at_m: Vec3,
    /// As fitted to the frame's width.
    pub lens_mm: f32,
    pub roll_deg: f32,
}

impl Playing<'_> {
    pub fn shot_at(&self, frame: u32) -> &Shot {
        let begun = self
            .scene
            .shots
            .partition_point(|shot| shot.start_frame.unwrap_or(self.scene.start_frame) <= frame);
        &self.scene.shots[begun.saturating_sub(1)]
    }

    pub fn camera_state(&self, frame: u32) -> CameraState {
        let shot = self.shot_at(frame);
        self.state_of_rig(
            shot,
            &shot.camera,
            frame,
            self.player.job.job().output.size(),
        )
    }

    pub fn state_of_rig(
        &self,
        shot: &Shot,
        rig: &CameraRig,
        frame: u32,
        size: SizePx,
    ) -> CameraState {
        let documents = self.player.documents();
        // A cut falls on its own frame, whatever the step.
        let frame = stepped(
            frame,
            self.scene.start_frame,
            documents.style.timing.camera_step,
        )
        .max(shot.start_frame.unwrap_or(0));
        let stray_m = rig.shake.as_ref().map_or(Vec3::ZERO, |shake| {
            let seed = shake
                .seed
                .map_or(Seed(documents.timeline.seed).named(&shot.id), Seed)
                .named("shake");
            let time = documents
                .timeline
                .fps
                .0
                .seconds_in(frame - self.scene.start_frame.min(frame))
                * f64::from(shake.frequency_hz);
            Vec3::from([0, 1, 2].map(|axis| seed.at(axis).noise(time))).clamp_length_max(1.0)
                * shake.amplitude
        });
        // An easing that overshoots could carry the lens through zero.
        let lens = rig.lens_mm.as_ref().map(|track| track.span_at(frame));
        let lens_mm = lens.map_or(CameraRig::DEFAULT_LENS_MM, |(from, to, share)| {
            lerp(from.0, to.0, share).clamp(LensMm::MIN, LensMm::MAX)
        });
        CameraState {
            position_m: rig
                .position_m
                .as_ref()
                .map_or(CameraRig::DEFAULT_POSITION_M, |track| track.point_at(frame))
                + stray_m,
            look_at_m: rig
                .look_at_m
                .as_ref()
                .map_or(CameraRig::DEFAULT_LOOK_AT_M, |track| track.point_at(frame))
                + stray_m,
            lens_mm: lens_mm * (rig.fit.px_per_mm(size) / Fit::Width.px_per_mm(size)),
            roll_deg: rig
                .roll_deg
                .as_ref()
                .map_or(0.0, |track| track.number_at(frame)),
        }
    }

    pub fn camera(&self, frame: u32) -> Camera {
        self.camera_state(frame)
            .camera(self.player.job.job().output.size())
    }
}

impl CameraState {
    pub fn camera(self, size: SizePx) -> Camera {
        Camera::aimed(
            self.position_m,
            self.look_at_m,
            self.roll_deg,
            self.lens_mm,
            size,
        )
    }
}
