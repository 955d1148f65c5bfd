//! The timeline: scenes, shots and cameras.

use super::job::Included;
use super::{Actor, CameraRig, Damage, EffectEvent, Overlay, Passes, PlacedProp, Sound};
use crate::Code;
use crate::cue::{Length, Moment};
use crate::track::{Blended, Blends, Track};
use crate::value::{Fps, MAX_FRAME, Xyz};
use reelwright_util::FrameRate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;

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
    pub duration_frames: u32,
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

impl Timeline {
    /// Whether this only stands in for a timeline that the job does not have.
    pub fn is_absent(&self) -> bool {
        self.scenes.is_empty()
    }

    /// All that is heard, speech too, each with its `start_frame` given.
    pub fn sounds(&self) -> Vec<Sound> {
        let from = |sound: &Sound, start: u32| Sound {
            start_frame: sound.start_frame.or(Some(start)),
            ..sound.clone()
        };
        let mut sounds: Vec<_> = self.audio.iter().map(|sound| from(sound, 0)).collect();
        for scene in &self.scenes {
            sounds.extend(
                scene
                    .audio
                    .iter()
                    .map(|sound| from(sound, scene.start_frame)),
            );
            sounds.extend(
                scene
                    .actors
                    .iter()
                    .flat_map(|actor| &actor.speech)
                    .filter_map(|line| {
                        Some(Sound {
                            file: line.audio.clone()?,
                            start_frame: Some(line.start_frame),
                            frames: Some(line.frames),
                            gain_db: line.gain_db,
                            found_at: line.audio_found_at.clone()?,
                        })
                    }),
            );
        }
        sounds
    }

    /// Every overlay op in the order in which it is applied. On one frame, scenes' own come first.
    pub fn overlay_ops(&self) -> Vec<&Overlay> {
        let mut ops: Vec<_> = self
            .scenes
            .iter()
            .flat_map(|scene| &scene.overlays)
            .chain(&self.overlays)
            .collect();
        ops.sort_by_key(|op| op.frame);
        ops
    }

    /// The frames that show a scene.
    pub fn frames_of(&self, scene: &Scene) -> Range<u32> {
        let later = self
            .scenes
            .iter()
            .map(|other| other.start_frame)
            .filter(|&start| start > scene.start_frame);
        scene.start_frame..later.fold(self.duration_frames, u32::min)
    }

    /// The frames that show one of a scene's shots.
    pub fn frames_of_shot(&self, scene: &Scene, shot: &Shot) -> Range<u32> {
        let start_of = |shot: &Shot| shot.start_frame.unwrap_or(scene.start_frame);
        let later = scene
            .shots
            .iter()
            .map(start_of)
            .filter(|&start| start > start_of(shot));
        start_of(shot)..later.fold(self.frames_of(scene).end, u32::min)
    }
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline {
            id: String::new(),
            fps: film_rate(),
            duration_frames: 1,
            seed: 0,
            scenes: Vec::new(),
            audio: Vec::new(),
            overlays: Vec::new(),
        }
    }
}

pub(crate) fn film_rate() -> Fps {
    Fps(FrameRate {
        frames: 24,
        seconds: 1,
    })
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
    pub start_frame: u32,
    /// Its length, for the next scene to follow. By default it ends half a second after its last line.
    #[serde(default, skip_serializing)]
    #[schemars(with = "Option<Length>")]
    pub frames: Option<u32>,
    /// Whether the frame numbers within it count from its own start.
    #[serde(default, skip_serializing)]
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
    pub start_frame: Option<u32>,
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
    /// The camera that a variant has taken the place of.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    pub main_cut_camera: Option<Box<CameraRig>>,
    /// In a variant, the size in pixels that a length of 1 in `Px1080` has in this shot.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    pub px_per_px1080: Option<f32>,
    /// Where it was written, for messages.
    #[serde(skip)]
    pub path: String,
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

/// The code of a staging warning.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Allowance {
    #[serde(rename = "staging.speaker_off_screen")]
    SpeakerOffScreen,
    #[serde(rename = "staging.speaker_hidden")]
    SpeakerHidden,
    #[serde(rename = "staging.through_element")]
    ThroughElement,
    #[serde(rename = "staging.camera_inside")]
    CameraInside,
    #[serde(rename = "staging.crossed_line")]
    CrossedLine,
    #[serde(rename = "gesture.out_of_reach")]
    OutOfReach,
}

impl From<Allowance> for Code {
    fn from(allowance: Allowance) -> Code {
        match allowance {
            Allowance::SpeakerOffScreen => Code::SpeakerOffScreen,
            Allowance::SpeakerHidden => Code::SpeakerHidden,
            Allowance::ThroughElement => Code::ThroughElement,
            Allowance::CameraInside => Code::CameraInside,
            Allowance::CrossedLine => Code::CrossedLine,
            Allowance::OutOfReach => Code::OutOfReach,
        }
    }
}
