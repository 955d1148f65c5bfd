//! A scene whose facings and cameras may still hold shorthand.
//!
//! *Shorthand* is a goal in place of keys, such as "face that actor" or "frame these two". It
//! becomes keys when the scene is solved (see `crate::solve`).

use crate::facing::Facing;
use crate::framing::Framing;
use crate::passes::Step;
use glam::Vec3;
use reelwright_motion::Scene;
use reelwright_motion::keys::Track;
use reelwright_motion::scene::{CameraKeys, Target};
use reelwright_spec::doc;
use std::collections::BTreeMap;

pub(crate) struct SceneDraft {
    /// Has placeholders where there is shorthand: 0° for a facing, and the defaults for a camera.
    pub scene: Scene,
    /// By actor index, the facing tracks that contain shorthand.
    pub facings: BTreeMap<usize, Track<Facing>>,
    /// One for each shot.
    pub cameras: Vec<ShotCameras>,
    pub passes: Vec<Step>,
}

pub(crate) struct ShotCameras {
    /// The camera that is rendered: the chosen variant's, or else the shot's own.
    pub shown: CameraDraft,
    /// The shot's own camera, if a variant shows another.
    pub main: Option<CameraDraft>,
    /// The shot as it was written, or as a document would have it. Only a scene that has automatic
    /// shots keeps this, for them to be printed.
    pub written: Option<Box<doc::Shot>>,
}

pub(crate) struct CameraDraft {
    /// The keys that were written, with defaults for the rest.
    pub keys: CameraKeys,
    /// Whether `lensMm` was written, so that solving must keep it.
    pub has_own_lens: bool,
    /// Whether `lookAtM` was written, so that `follow` must keep it.
    pub has_own_aim: bool,
    pub look_at: Option<Target>,
    pub follow: Option<Follow>,
    pub framing: Option<Framing>,
}

impl CameraDraft {
    /// Whether it has no shorthand, so that its keys are final.
    pub fn is_plain(&self) -> bool {
        self.look_at.is_none() && self.follow.is_none() && self.framing.is_none()
    }
}

pub(crate) struct Follow {
    pub target: Target,
    /// From the target to the camera.
    pub offset_m: Vec3,
    pub smooth_frames: u32,
}
