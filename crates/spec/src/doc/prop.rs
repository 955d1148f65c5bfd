//! Props: things that can be picked up.

use super::{Allowance, Element, Hand};
use crate::cue::{Cue, Length, Moment};
use crate::value::{Target, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A thing built from primitives that stands on a set and can be carried. Its origin is the middle of its base.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prop {
    /// Scenes name it by this.
    pub id: String,
    /// The pieces that it is built from, as a set's are.
    #[schemars(extend("x-unique" = "id"))]
    pub elements: Vec<Element>,
    /// The point that a hand closes round; by default its centre.
    pub grip_m: Option<Xyz>,
}

/// A prop in a scene.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacedProp {
    /// Holds and targets name it by this.
    pub id: String,
    /// The id of a prop in `documents.props`; by default this one's own id.
    pub prop: Option<String>,
    #[serde(default)]
    pub position_m: Xyz,
    /// 0 faces +Z and 90 faces +X.
    #[serde(default)]
    pub yaw_deg: f32,
}

impl PlacedProp {
    pub fn prop_id(&self) -> &str {
        self.prop.as_ref().unwrap_or(&self.id)
    }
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
