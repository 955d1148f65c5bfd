//! The timeline: an episode's scenes, their shots, and the transitions between shots.
//!
//! A *scene* is some actors on one set, and a *shot* is one camera's view of it. Frames count from
//! 0 over the whole episode, and most may be written as a [`Cue`], which is a moment of a line of
//! dialogue.

use super::defaults::film_rate;
use super::included::Included;
use super::{Actor, Allowance, CameraRig, Damage, EffectEvent, Overlay, Passes, PlacedProp, Sound};
use crate::cue::{Cue, Length, Moment};
use crate::limits::{self, MAX_FRAME};
use crate::track::{Blended, Blends, Track};
use crate::value::{Fps, Xyz};
use schemars::JsonSchema;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A whip pan is quicker than the other transitions.
const DEFAULT_WHIP_FRAMES: u32 = 6;

/// An episode: a list of scenes, with its sound and titles.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// The episode's name.
    #[serde(default)]
    pub id: String,
    /// The frame rate, in frames a second.
    #[serde(default = "film_rate")]
    pub fps: Fps,
    /// The episode's length in frames, or a cue for its end. By default it ends with its last
    /// scene.
    #[schemars(with = "Option<Length>")]
    pub duration_frames: Option<Cue>,
    /// The random seed for film grain, and for any actor, camera shake or effect that has no `seed`
    /// of its own.
    #[serde(default)]
    pub seed: u32,
    /// The episode's scenes. Each lasts until the next one starts, and may be kept in a file of its
    /// own.
    #[schemars(with = "Vec<Included<Scene>>")]
    #[schemars(length(min = 1, max = limits::SCENES), extend("x-unique" = "id"))]
    pub scenes: Vec<Scene>,
    /// Music and sound effects for the whole episode.
    #[serde(default)]
    pub audio: Vec<Sound>,
    /// The ops that put titles, logos, flashes and subtitles over the picture.
    #[serde(default)]
    pub overlays: Vec<Overlay>,
}

/// A stretch of the episode on one set, with its actors and one or more shots.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    /// The scene's name, by which `--scene` picks it.
    pub id: String,
    /// The id of the set where it happens, from `documents.sets`.
    pub set: String,
    /// The frame on which the scene starts. By default it starts where the scene before it in the
    /// list ends.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// How many frames the scene lasts, or a cue for its end. By default it lasts until the next
    /// scene's `startFrame`, or the timeline's `durationFrames`. If neither is given, it ends half
    /// a second after its last line or action.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Whether the frame numbers inside the scene count from its own start, and not from the
    /// episode's.
    #[serde(default)]
    pub local_frames: bool,
    /// Tracks that move, turn or hide elements of the set, such as a door. Each key is an element's
    /// id.
    #[serde(default)]
    pub elements: BTreeMap<String, ElementTracks>,
    /// Changes from one of the set's lighting presets to another. By default the scene uses the
    /// set's first preset.
    #[serde(default)]
    pub lighting: Blends<LightingCue>,
    /// The camera's views of the scene. Each lasts until the next one starts. With `auto`, which is
    /// the default, they are chosen for you.
    #[serde(default)]
    pub shots: Shots,
    /// The actors in the scene, with all that they do and say.
    #[serde(default)]
    #[schemars(length(max = limits::ACTORS), extend("x-unique" = "id"))]
    pub actors: Vec<Actor>,
    /// The props that stand on the set, for actors to pick up.
    #[serde(default)]
    #[schemars(length(max = limits::PROPS), extend("x-unique" = "id"))]
    pub props: Vec<PlacedProp>,
    /// The effects that play in the scene, such as smoke or sparks.
    #[serde(default)]
    #[schemars(length(max = limits::EFFECT_EVENTS))]
    pub fx: Vec<EffectEvent>,
    /// Cracks, scorches, dents and stains on the set.
    #[serde(default)]
    #[schemars(length(max = limits::MARKS))]
    pub damage: Vec<Damage>,
    /// Music and sound effects. They may run on past the scene's end.
    #[serde(default)]
    pub audio: Vec<Sound>,
    /// The ops that put titles, logos, flashes and subtitles over the picture. Their layers stay on
    /// after the scene ends, unless they are erased.
    #[serde(default)]
    pub overlays: Vec<Overlay>,
    /// Extra lighting for the set: ambient occlusion, bounced light and baked light. By default
    /// there is none.
    #[serde(default)]
    pub passes: Passes,
    /// The codes of staging warnings to turn off for the whole scene, because the faults are
    /// intended.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

impl Scene {
    /// Whether it has actions or automatic shots, and so leaves the rest of its staging to be
    /// chosen.
    pub fn is_directed(&self) -> bool {
        self.actors.iter().any(|actor| !actor.actions.is_empty())
            || self.shots.list().iter().any(|shot| shot.auto)
    }
}

/// A scene's shots.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Shots {
    Chosen(Auto),
    Listed(Vec<Shot>),
}

/// The word `auto`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Auto {
    Auto,
}

impl Default for Shots {
    fn default() -> Shots {
        Shots::Chosen(Auto::Auto)
    }
}

impl Shots {
    /// `auto` is short for a list of one automatic shot.
    pub fn list(&self) -> &[Shot] {
        static AUTOMATIC: LazyLock<Shot> = LazyLock::new(|| Shot {
            id: "auto".into(),
            start_frame: None,
            auto: true,
            camera: CameraRig::default(),
            transition: None,
            out: None,
            allow: Vec::new(),
        });
        match self {
            Shots::Chosen(Auto::Auto) => std::slice::from_ref(&AUTOMATIC),
            Shots::Listed(shots) => shots,
        }
    }
}

impl JsonSchema for Shots {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Shots".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let shot = generator.subschema_for::<Shot>();
        json_schema!({"anyOf": [
            {"type": "string", "const": "auto"},
            {"type": "array", "items": shot, "minItems": 1, "x-unique": "id"},
        ]})
    }
}

/// The lighting that one of a scene's `lighting` keys changes to.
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

/// One camera's view of a scene. It lasts until the next shot starts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shot {
    /// The shot's name, by which `--shot` and a variant's `shots` pick it.
    pub id: String,
    /// The frame on which the shot starts. By default it starts with the scene.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// Whether the time until the next shot is covered by automatic shots, in place of `camera`.
    /// They are named with this shot's id and a number.
    #[serde(default)]
    pub auto: bool,
    /// Where the camera is and what it shows.
    #[serde(default)]
    pub camera: CameraRig,
    /// The transition into the shot, such as a dissolve. By default the shot begins with a cut.
    #[serde(rename = "in")]
    pub transition: Option<Transition>,
    /// A fade to black at the end of the shot. By default there is none.
    pub out: Option<FadeOut>,
    /// The codes of staging warnings to turn off for this shot, because the fault is intended.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

/// A transition into a shot. It takes up the shot's own first frames, so it changes no timing, and
/// the shot before plays on under it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Transition {
    /// The kind of transition. One that opens the episode, or follows a fade out, comes out of
    /// black.
    pub kind: TransitionKind,
    /// How many of the shot's first frames the transition takes. By default it takes 12, or 6 for a
    /// `whip`. A cut takes none.
    #[schemars(range(max = MAX_FRAME))]
    pub frames: Option<u32>,
}

impl Transition {
    /// How many frames it takes, if its shot is long enough.
    pub fn length(&self) -> u32 {
        match self.kind {
            TransitionKind::Cut | TransitionKind::SmashCut => 0,
            TransitionKind::Whip => self.frames.unwrap_or(DEFAULT_WHIP_FRAMES),
            _ => self.frames.unwrap_or(default_transition_frames()),
        }
    }
}

/// Half a second, at the default frame rate.
fn default_transition_frames() -> u32 {
    12
}

/// A fade to black over a shot's last frames.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FadeOut {
    /// The kind of ending. `fade` is the only one.
    #[serde(default)]
    pub kind: FadeKind,
    /// How many of the shot's last frames the fade takes. The last of them is black.
    #[serde(default = "default_transition_frames")]
    #[schemars(range(min = 1, max = MAX_FRAME))]
    pub frames: u32,
}

/// A way in which a shot can end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FadeKind {
    #[default]
    Fade,
}

/// A way in which one shot gives way to the next.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TransitionKind {
    /// The new shot appears at once.
    Cut,
    /// A cut that is meant to startle. It is drawn just as `cut` is.
    SmashCut,
    /// The old shot cross-fades into the new.
    Dissolve,
    /// The new shot fades in from black.
    DipToBlack,
    /// An edge crosses the picture from left to right, and uncovers the new shot.
    Wipe,
    /// The new shot appears in a circle that grows from the middle of the picture.
    Iris,
    /// A whip pan: the old shot slides off to the left in a blur, and the new one slides on.
    Whip,
}

/// Tracks that move one element of the set during a scene. Its children and its shadow go with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ElementTracks {
    /// Where the element is, in place of its own `positionM`, as `[x, y, z]` in metres. It is
    /// measured from its `parent`, if it has one.
    pub position_m: Option<Track<Xyz>>,
    /// The element's turn about its `pivotM`, in degrees, in place of its own `yawDeg`. It turns as
    /// far as the keys say, so from 0 to 720 is two whole turns.
    pub yaw_deg: Option<Track<f32>>,
    /// Whether the element and its children are shown.
    pub visible: Option<Track<bool>>,
}
