//! The timeline: scenes, shots and cameras.

use super::job::Included;
use super::{Actor, PlacedProp};
use crate::track::{Blended, Blends, Track};
use crate::value::{Fps, MAX_FRAME, Xyz};
use reelwright_util::FrameRate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An episode.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-planned" = ["overlays", "audio"]))]
pub struct Timeline {
    #[serde(default)]
    pub id: String,
    #[serde(default = "film_rate")]
    pub fps: Fps,
    #[schemars(range(min = 1, max = MAX_FRAME))]
    pub duration_frames: u32,
    /// Seeds the grain, and any actor or shake that has no seed of its own.
    #[serde(default)]
    pub seed: u32,
    /// Each lasts until the next one starts.
    #[schemars(with = "Vec<Included<Scene>>", length(min = 1), extend("x-unique" = "id"))]
    pub scenes: Vec<Scene>,
}

impl Timeline {
    /// Whether this only stands in for a timeline that the job does not have.
    pub fn is_absent(&self) -> bool {
        self.scenes.is_empty()
    }
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline { id: String::new(), fps: film_rate(), duration_frames: 1, seed: 0, scenes: Vec::new() }
    }
}

pub(super) fn film_rate() -> Fps {
    Fps(FrameRate { frames: 24, seconds: 1 })
}

/// Actors on one set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-planned" = ["frames", "localFrames", "elements", "fx", "damage", "passes", "overlays", "audio"]))]
pub struct Scene {
    pub id: String,
    /// The id of its set.
    pub set: String,
    #[serde(default)]
    #[schemars(range(max = MAX_FRAME))]
    pub start_frame: u32,
    /// Changes between the set's lighting presets.
    #[serde(default)]
    pub lighting: Blends<LightingCue>,
    /// Each lasts until the next one starts.
    #[schemars(length(min = 1), extend("x-unique" = "id"))]
    pub shots: Vec<Shot>,
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub actors: Vec<Actor>,
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub props: Vec<PlacedProp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LightingCue {
    /// The id of one of the set's lighting presets.
    pub preset: String,
}

impl Blended for LightingCue {
    type Bare = String;
}

impl From<String> for LightingCue {
    fn from(preset: String) -> LightingCue {
        LightingCue { preset }
    }
}

/// One camera's part of a scene.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-planned" = ["out"]))]
pub struct Shot {
    pub id: String,
    /// By default the start of the scene.
    #[schemars(range(max = MAX_FRAME))]
    pub start_frame: Option<u32>,
    #[serde(default)]
    pub camera: CameraRig,
    /// How the shot begins; by default with a cut.
    #[serde(rename = "in")]
    pub transition: Option<Transition>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transition {
    pub kind: TransitionKind,
    /// How many of the shot's first frames it covers.
    #[serde(default)]
    #[schemars(range(max = MAX_FRAME))]
    pub frames: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TransitionKind {
    Cut,
    SmashCut,
    Dissolve,
    DipToBlack,
    Wipe,
    Iris,
    Whip,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-planned" = ["lookAt", "follow", "frame", "fit"]))]
pub struct CameraRig {
    pub position_m: Track<Xyz>,
    pub look_at_m: Track<Xyz>,
    /// The focal length, on a film back 36 mm wide that is fitted to the frame's width.
    pub lens_mm: Track<LensMm>,
    /// Positive turns the camera clockwise, as seen from behind it.
    pub roll_deg: Track<f32>,
    pub shake: Option<Shake>,
}

impl Default for CameraRig {
    fn default() -> CameraRig {
        CameraRig {
            position_m: Track::constant(Xyz::new(0.0, 1.5, 5.0)),
            look_at_m: Track::constant(Xyz::new(0.0, 1.0, 0.0)),
            lens_mm: Track::constant(LensMm(35.0)),
            roll_deg: Track::constant(0.0),
            shake: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct LensMm(#[schemars(range(min = LensMm::MIN, max = LensMm::MAX))] pub f32);

impl LensMm {
    pub const MIN: f32 = 4.0;
    pub const MAX: f32 = 2000.0;
}

/// A hand-held wobble, or a jolt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shake {
    /// The furthest that the camera strays, in metres.
    #[schemars(range(min = 0, max = 10))]
    pub amplitude: f32,
    #[schemars(range(min = 0, max = 1000))]
    pub frequency_hz: f32,
    pub seed: Option<u32>,
}

impl Default for Shake {
    fn default() -> Shake {
        Shake { amplitude: 0.02, frequency_hz: 8.0, seed: None }
    }
}
