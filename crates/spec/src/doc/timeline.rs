//! The timeline: scenes, shots and cameras.

use super::defaults::film_rate;
use super::included::Included;
use super::{Actor, Allowance, CameraRig, Damage, EffectEvent, Overlay, Passes, PlacedProp, Sound};
use crate::cue::{Cue, Length, Moment};
use crate::limits::MAX_FRAME;
use crate::track::{Blended, Blends, Track};
use crate::value::{Fps, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An episode.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// Its name.
    #[serde(default)]
    pub id: String,
    /// Frames a second.
    #[serde(default = "film_rate")]
    pub fps: Fps,
    /// By default, to the end of the last scene.
    #[schemars(with = "Option<Length>")]
    pub duration_frames: Option<Cue>,
    /// Seeds the grain, and any actor or shake that has no seed of its own.
    #[serde(default)]
    pub seed: u32,
    /// Each lasts until the next one starts.
    #[schemars(with = "Vec<Included<Scene>>", length(min = 1, max = 2000), extend("x-unique" = "id"))]
    pub scenes: Vec<Scene>,
    /// Music and sound effects.
    #[serde(default)]
    pub audio: Vec<Sound>,
    /// Titles, flashes and subtitles.
    #[serde(default)]
    pub overlays: Vec<Overlay>,
}

/// Actors on one set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// `--scene` names it by this.
    pub id: String,
    /// The id of its set.
    pub set: String,
    /// By default where the scene before it in the list ends.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// Its length, for the next scene to follow. By default it ends half a second after its last line.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Whether the frame numbers within it count from its own start.
    #[serde(default)]
    pub local_frames: bool,
    /// By the element's id.
    #[serde(default)]
    pub elements: BTreeMap<String, ElementTracks>,
    /// Changes between the set's lighting presets.
    #[serde(default)]
    pub lighting: Blends<LightingCue>,
    /// Each lasts until the next one starts.
    #[schemars(length(min = 1), extend("x-unique" = "id"))]
    pub shots: Vec<Shot>,
    /// Who is in it.
    #[serde(default)]
    #[schemars(length(max = 500), extend("x-unique" = "id"))]
    pub actors: Vec<Actor>,
    /// The props that stand on its set.
    #[serde(default)]
    #[schemars(length(max = 1000), extend("x-unique" = "id"))]
    pub props: Vec<PlacedProp>,
    /// Effects that play.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    pub fx: Vec<EffectEvent>,
    /// Marks on the set.
    #[serde(default)]
    #[schemars(length(max = 1000))]
    pub damage: Vec<Damage>,
    /// Music and sound effects. They may run on past the scene's end.
    #[serde(default)]
    pub audio: Vec<Sound>,
    /// Titles, flashes and subtitles. Their layers stay on past the scene's end until they are erased.
    #[serde(default)]
    pub overlays: Vec<Overlay>,
    #[serde(default)]
    pub passes: Passes,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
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
pub struct Shot {
    /// `--shot` and variants name it by this.
    pub id: String,
    /// By default the start of the scene.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    #[serde(default)]
    pub camera: CameraRig,
    /// How the shot begins; by default with a cut.
    #[serde(rename = "in")]
    pub transition: Option<Transition>,
    /// How the shot ends.
    pub out: Option<FadeOut>,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transition {
    /// What sort it is. What follows a fade out, or opens the episode, comes out of black.
    pub kind: TransitionKind,
    /// How many of the shot's first frames it covers: by default 12, or 6 for a whip.
    #[schemars(range(max = MAX_FRAME))]
    pub frames: Option<u32>,
}

impl Transition {
    /// How many frames it takes, if its shot is long enough.
    pub fn length(&self) -> u32 {
        match self.kind {
            TransitionKind::Cut | TransitionKind::SmashCut => 0,
            TransitionKind::Whip => self.frames.unwrap_or(6),
            _ => self.frames.unwrap_or(half_a_second()),
        }
    }
}

fn half_a_second() -> u32 {
    12
}

/// A shot's last frames, going down to black.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FadeOut {
    /// There is one sort.
    #[serde(default)]
    pub kind: FadeKind,
    /// How many of the shot's last frames it covers. The last is black.
    #[serde(default = "half_a_second")]
    #[schemars(range(min = 1, max = MAX_FRAME))]
    pub frames: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FadeKind {
    #[default]
    Fade,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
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

/// Tracks that move one of the set's elements, in its parent's frame. Its children go with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ElementTracks {
    /// In place of the element's own.
    pub position_m: Option<Track<Xyz>>,
    /// It turns about the element's `pivotM`, as far as the keys say: 0 to 720 is two turns.
    pub yaw_deg: Option<Track<f32>>,
    /// Whether it is there.
    pub visible: Option<Track<bool>>,
}
