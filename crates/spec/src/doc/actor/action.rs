//! Actions: what an actor does, said with verbs. They are worked out into keys when the job loads.

use super::face::Emotion;
use super::hands::Hand;
use super::movement::Gait;
use super::speech::Words;
use crate::cue::{Cue, Length, Moment};
use crate::doc::defaults::one;
use crate::value::Reference;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// One thing that an actor does. It includes whatever it needs, such as standing up, walking round
/// the furniture and turning. The fields from `audio` on are for `say`, apart from `allow`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    /// The action's name in cues. An action called `arrive` gives `arrive.start` and `arrive.end`.
    pub id: Option<String>,
    /// What the actor does.
    #[serde(rename = "do")]
    pub verb: Verb,
    /// The frame on which it starts. By default it follows the action before it in the list. One
    /// that moves the body waits, if need be, until the actor has finished any other that does.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// How many frames it lasts, or a cue for its end. By default it takes its natural time.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Where to `go`, `enter` or `exit` to, what to `turn` to, whom to `give` or `say` to, or what
    /// to `throw` to.
    pub to: Option<Reference>,
    /// The door or the mark to `enter` or `exit` by. By default it is the nearest way in.
    pub by: Option<Reference>,
    /// What to `sit`, `lie`, `lean` or `ride` on, or to `put` a prop on. By default it is the
    /// nearest free seat, bed or top.
    pub on: Option<Reference>,
    /// The id of the prop to `take`, `put`, `drop`, `give` or `throw`, or to make a `gesture` with.
    /// It is taken first if it is not in hand. By default it is the one that the actor holds.
    pub prop: Option<String>,
    /// The hand to take the prop or to make the gesture with. By default it is one that is free.
    pub hand: Option<Hand>,
    /// The id of the element to `open` or `close`.
    pub element: Option<String>,
    /// How the actor goes wherever the action takes it. By default it walks.
    pub gait: Option<Gait>,
    /// The id of the gesture to make, for `gesture`, or along with `say`.
    pub gesture: Option<String>,
    /// What the gesture points at or touches, or the partner in a gesture for two.
    pub target: Option<Reference>,
    /// What the actor feels from the start of the action.
    pub expression: Option<Emotion>,
    /// How strong the gesture and the expression are.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
    #[serde(flatten)]
    pub line: Words,
}

/// What an action does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Does nothing, for a second by default.
    Wait,
    /// Walks to a mark or a point, up to an element or a prop, or to talking distance of an actor.
    Go,
    /// Comes in by a door, and shuts it, or by a mark. The actor is not seen until then.
    Enter,
    /// Leaves by a door or a mark, and is no longer seen.
    Exit,
    /// Sits on a seat, or on the floor at a mark.
    Sit,
    /// Gets up.
    Stand,
    /// Lies on a bed, a sofa or the floor.
    Lie,
    /// Leans its back on something.
    Lean,
    /// Sits on an element that moves, and turns as that does.
    Ride,
    /// Turns to face something.
    Turn,
    /// Picks up a prop.
    Take,
    /// Puts a prop down.
    Put,
    /// Lets a prop fall.
    Drop,
    /// Hands a prop to another actor, who takes it.
    Give,
    /// Throws a prop to a place, or to another actor, who catches it.
    Throw,
    /// Opens a door, or anything else that has `opens` or a hinge.
    Open,
    /// Shuts it again.
    Close,
    /// Speaks a line.
    Say,
    /// Makes a gesture. In a gesture for two, the partner joins in.
    Gesture,
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
