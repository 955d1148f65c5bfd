//! How an actor holds and moves its whole body: postures, gaits, and floating off the floor.
//!
//! A [`Cue`] is a frame, written as a number or as a moment of a line of dialogue. A type that is
//! [`Blended`] is the content of a key, which starts a change from whatever came before.

use crate::cue::{Cue, Length, Moment};
use crate::track::Blended;
use crate::value::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How an actor's whole body is held.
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

/// The posture that one of an actor's `posture` keys changes to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PostureCue {
    /// The posture to take.
    pub value: Posture,
    /// The element to sit or lie on, as `element:ID`. The hips move to the nearest part of its top.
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

/// A way of moving on foot. On two legs, a `trot` is a jog.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Gait {
    Walk,
    Run,
    Sneak,
    Trot,
}

/// Some frames in which an actor uses one gait, whatever its speed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GaitCue {
    /// The gait to use.
    pub id: Gait,
    /// The frame on which the actor starts to use the gait.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How many frames it keeps the gait, or a cue for the end.
    #[schemars(with = "Length")]
    pub frames: Cue,
}

/// Some frames in which an actor floats above the floor. It rises, hangs in the air, and lands on
/// the frame after the last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Float {
    /// The frame on which the actor leaves the floor.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How many frames it is in the air, or a cue for its landing.
    #[schemars(with = "Length")]
    pub frames: Cue,
    /// How high above the floor it hangs, in metres.
    #[serde(default = "default_float_height_m")]
    #[schemars(range(min = 0, max = 1000))]
    pub height_m: f32,
}

fn default_float_height_m() -> f32 {
    0.5
}
