//! A shot: the part of a scene that one camera shows.

use super::origin::Origin;
use crate::keys::Track;
use glam::Vec3;
use reelwright_spec::doc::{Fit, TransitionKind};
use reelwright_util::Seed;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Shot {
    pub id: String,
    pub origin: Origin,
    /// It is empty if the scene ends before the shot would start.
    pub frames: Range<u32>,
    pub camera: CameraKeys,
    /// How it takes over from the picture before.
    pub transition: Option<Transition>,
    /// How many of its last frames go down to black.
    pub fade_out_frames: Option<u32>,
    /// Set only in a variant (an alternative output): the pixels that a line 1 px wide at 1080p
    /// should cover, so that outlines keep their proportion to the characters.
    pub px_per_px1080: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub kind: TransitionKind,
    pub length_frames: u32,
}

impl Shot {
    /// The frames at its start that its transition covers.
    pub fn opening_frames(&self) -> Range<u32> {
        let length_frames = self.transition.map_or(0, |way_in| way_in.length_frames);
        self.frames.start..self.frames.end.min(self.frames.start + length_frames)
    }
}

/// A camera's movement, with every default filled in.
#[derive(Clone, Debug)]
pub struct CameraKeys {
    pub position_m: Track<Vec3>,
    pub look_at_m: Track<Vec3>,
    /// The focal length, on a film back 36 mm by 24.
    pub lens_mm: Track<f32>,
    /// Which side of the film back is fitted to the frame.
    pub fit: Fit,
    /// Clockwise, as seen from behind the camera.
    pub roll_deg: Track<f32>,
    pub shake: Option<Shake>,
}

/// A hand-held wobble.
#[derive(Clone, Copy, Debug)]
pub struct Shake {
    /// The furthest that the camera strays.
    pub amplitude_m: f32,
    pub frequency_hz: f32,
    pub seed: Seed,
}
