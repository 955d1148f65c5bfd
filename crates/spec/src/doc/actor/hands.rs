//! What an actor does with its hands: making gestures, and holding props.
//!
//! A [`Cue`] is a frame, written as a number or as a moment of a line of dialogue.

use crate::cue::{Cue, Length, Moment};
use crate::doc::Allowance;
use crate::doc::defaults::one;
use crate::value::Target;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One of the actor's own hands, or both.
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

/// One use of a gesture by an actor.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GestureCue {
    /// The id of the gesture, such as `wave`, from the library or from `documents.gestures`.
    pub id: String,
    /// The frame on which the gesture starts.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How many frames the gesture lasts, or a cue for its end. By default it lasts for the
    /// gesture's own `durationSec`.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// The hand that makes the gesture. By default it is a hand that holds no prop: the right one
    /// for a touch or a gesture for two, and otherwise the one on the side that the actor faces or
    /// points to, which is seen clear of the body.
    pub hand: Option<Hand>,
    /// How large the gesture is, from 0 for no movement to 1 for its full poses. A touch reaches
    /// its target at any intensity.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
    /// What the gesture points at or touches. In a gesture for two actors, it is the partner.
    pub target: Option<Target>,
    /// The codes of staging warnings to turn off for this gesture, because the fault is intended.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}

/// Some frames in which an actor carries a prop. The hand reaches the prop on the first frame, and
/// lets go of it on the last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    /// The id of the prop to pick up, from the scene's `props`.
    pub prop: String,
    /// The hand that carries the prop.
    #[serde(default)]
    pub hand: Hand,
    /// The frame on which the prop is picked up.
    #[schemars(with = "Moment")]
    pub start_frame: Cue,
    /// How many frames the prop is held, or a cue for the end.
    #[schemars(with = "Length")]
    pub frames: Cue,
    /// Where the prop's base is put down: on top of an element, or at a point. By default it goes
    /// back where it was taken from.
    pub release_to: Option<Target>,
    /// The codes of staging warnings to turn off for this hold, because the fault is intended.
    #[serde(default)]
    pub allow: Vec<Allowance>,
}
