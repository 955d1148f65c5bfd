//! An actor: a character's part in a scene.

use super::Allowance;
use super::defaults::{film_rate, one};

use crate::cue::{Cue, Length, Moment};
use crate::track::{Blended, Blends, Track};
use crate::value::{Color, Facing, Fps, Target, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A character's part in a scene. Blinks, breath and fidgets come from the seed, unasked.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    /// Targets name it by this.
    pub id: String,
    /// The id of its character; by default the actor's own id.
    pub character: Option<String>,
    /// By default made from the timeline's seed and the actor's id.
    pub seed: Option<u32>,
    /// Whether it is drawn.
    #[serde(default = "always_visible")]
    pub visible: Track<bool>,
    /// The point on the floor under the hips.
    #[serde(default = "at_origin")]
    pub position_m: Track<Xyz>,
    /// 0 faces +Z and 90 faces +X. A key may hold a target instead, which it turns to from that frame and keeps
    /// facing, or `travel`, the default: the way it goes, held when it stops.
    pub facing_deg: Option<Track<Facing>>,
    /// How the body is carried; by default standing.
    #[serde(default)]
    pub posture: Blends<PostureCue>,
    /// What the face feels; by default nothing.
    #[serde(default)]
    pub expression: Blends<ExpressionCue>,
    /// What it looks at.
    #[serde(default)]
    pub look: Blends<LookCue>,
    /// What it does with its hands and head.
    #[serde(default)]
    pub gestures: Vec<GestureCue>,
    /// Without one, an actor that moves walks or runs by its speed.
    #[serde(default)]
    pub gaits: Vec<GaitCue>,
    /// Its lines.
    #[serde(default)]
    pub speech: Vec<Speech>,
    /// Mouth shapes given directly, already stepped. They take the place of any from `speech`.
    #[serde(default)]
    #[schemars(extend("x-unique" = "frame"))]
    pub visemes: Vec<VisemeKey>,
    /// Its spells off the floor.
    #[serde(default)]
    pub floats: Vec<Float>,
    /// The props that it picks up.
    #[serde(default)]
    pub holds: Vec<Hold>,
    /// What is on the face. It is clean before the first key, which blends in like the others.
    #[serde(default)]
    pub mess: Blends<MessCue>,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

impl Actor {
    pub fn character_id(&self) -> &str {
        self.character.as_ref().unwrap_or(&self.id)
    }
}

fn always_visible() -> Track<bool> {
    Track::Bare(true)
}

fn at_origin() -> Track<Xyz> {
    Track::Bare(Xyz::default())
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Posture {
    #[default]
    Stand,
    Sit,
    Crouch,
    Lean,
    Lie,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PostureCue {
    pub value: Posture,
    /// A seat or a bed, on whose top the hips rest.
    pub on: Option<Target>,
}

impl Blended for PostureCue {
    type Bare = Posture;
}

impl From<Posture> for PostureCue {
    fn from(value: Posture) -> PostureCue {
        PostureCue { value, on: None }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Emotion {
    #[default]
    Neutral,
    Happy,
    Sad,
    Angry,
    Surprised,
    Afraid,
    Disgusted,
    Smug,
    Worried,
    Tired,
    Laughing,
    Embarrassed,
    Skeptical,
    Determined,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExpressionCue {
    pub value: Emotion,
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
}

impl Blended for ExpressionCue {
    type Bare = Emotion;
}

impl From<Emotion> for ExpressionCue {
    fn from(value: Emotion) -> ExpressionCue {
        ExpressionCue {
            value,
            intensity: 1.0,
        }
    }
}

/// How much of the body turns to a look. Each includes the ones before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum LookWith {
    Eyes,
    #[default]
    Head,
    Body,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookCue {
    /// `null` looks straight ahead.
    pub target: Option<Target>,
    #[serde(default)]
    pub with: LookWith,
}

impl Blended for LookCue {
    type Bare = Option<Target>;
}

impl From<Option<Target>> for LookCue {
    fn from(target: Option<Target>) -> LookCue {
        LookCue {
            target,
            with: LookWith::default(),
        }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Left,
    #[default]
    Right,
    Both,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GestureCue {
    /// A gesture from the library or from `documents.gestures`.
    pub id: String,
    /// When it begins.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// By default the gesture's own length.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// The hand that leads.
    #[serde(default)]
    pub hand: Hand,
    /// How far toward its poses the body goes.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
    /// What it points at or touches. In a paired gesture, the partner.
    pub target: Option<Target>,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Gait {
    Walk,
    Run,
    Sneak,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GaitCue {
    /// The way of going.
    pub id: Gait,
    /// When it begins.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How long it lasts.
    #[schemars(with = "Length")]
    pub frames: Cue,
}

/// A line of dialogue.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Speech {
    /// Cues name the line by this.
    pub id: Option<String>,
    /// When it begins.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// By default the length of the audio, else of the cues, else the time that the text takes to say.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// A WAV, FLAC, Ogg or MP3 file, which gives the line its length and is mixed into the movie.
    pub audio: Option<String>,
    /// Makes the audio louder or, below 0, quieter.
    #[serde(default)]
    #[schemars(range(min = -120, max = 60))]
    pub gain_db: f32,
    /// The movie's subtitle. Without `lipSync`, the mouth follows it.
    #[serde(default)]
    pub text: String,
    /// A Rhubarb (TSV, JSON, XML, DAT) or Papagayo (DAT) file whose time 0 is `startFrame`.
    pub lip_sync: Option<String>,
    /// The rate that a DAT file's frames count at, which the file does not say.
    #[serde(default = "film_rate")]
    pub lip_sync_fps: Fps,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

/// One of Rhubarb Lip Sync's nine mouth shapes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Viseme {
    /// Closed: M, B, P.
    A,
    /// Slightly open, teeth together: most consonants, EE.
    B,
    /// Open: EH.
    C,
    /// Wide open: AA.
    D,
    /// Slightly rounded: AO, ER.
    E,
    /// Puckered: OO, W.
    F,
    /// Upper teeth on the lower lip: F, V.
    G,
    /// Tongue raised: L.
    H,
    /// At rest.
    #[default]
    X,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VisemeKey {
    /// The shape holds from this frame to the next key.
    #[schemars(with = "Moment")]
    pub frame: Cue,
    pub value: Viseme,
}

/// A spell off the floor. The actor rises, hangs, and drops to land on the frame after the last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Float {
    /// When it leaves the floor.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How long it is in the air.
    #[schemars(with = "Length")]
    pub frames: Cue,
    /// How high it hangs.
    #[serde(default = "default_float_height_m")]
    #[schemars(range(min = 0, max = 1000))]
    pub height_m: f32,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum MessKind {
    Soot,
    Dust,
    Sand,
    Mud,
    Paint,
    Snow,
    Cream,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessCue {
    /// By default that of the key before. A key with `cover` 0 is a wipe, and keeps the kind and colour as it fades.
    pub kind: Option<MessKind>,
    /// By default the kind's own.
    pub color: Option<Color>,
    /// How much of the face it covers.
    #[serde(default = "default_cover")]
    #[schemars(range(min = 0, max = 1))]
    pub cover: f32,
}

impl Blended for MessCue {
    type Bare = MessKind;
}

impl From<MessKind> for MessCue {
    fn from(kind: MessKind) -> MessCue {
        MessCue {
            kind: Some(kind),
            color: None,
            cover: default_cover(),
        }
    }
}

fn default_cover() -> f32 {
    0.6
}

fn default_float_height_m() -> f32 {
    0.5
}

/// A spell of carrying a prop. The hand reaches it on the first frame and leaves it on the last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    /// The id of one of the scene's props.
    pub prop: String,
    /// The hand that carries it.
    #[serde(default)]
    pub hand: Hand,
    /// When it is picked up.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How long it is held.
    #[schemars(with = "Length")]
    pub frames: Cue,
    /// Where its base is put down: an element's top or a point. By default where it was taken from.
    pub release_to: Option<Target>,
    /// Staging warnings not to give, because what they would point out is meant.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}
