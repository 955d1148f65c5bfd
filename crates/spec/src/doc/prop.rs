//! Props: things that can be picked up.

use super::{Element, Hand};
use crate::value::{MAX_FRAME, Target, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A thing built from primitives that stands on a set and can be carried. Its origin is the middle of its base.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prop {
    pub id: String,
    #[schemars(extend("x-unique" = "id"))]
    pub elements: Vec<Element>,
    /// The point that a hand closes round; by default its centre.
    pub grip_m: Option<Xyz>,
}

/// A prop in a scene.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacedProp {
    pub id: String,
    /// The id of a prop in `documents.props`; by default this one's own id.
    pub prop: Option<String>,
    #[serde(default)]
    pub position_m: Xyz,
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
    #[serde(default)]
    pub hand: Hand,
    #[schemars(range(max = MAX_FRAME))]
    pub start_frame: u32,
    #[schemars(range(min = 1, max = MAX_FRAME))]
    pub frames: u32,
    /// Where its base is put down: an element's top or a point. By default where it was taken from.
    pub release_to: Option<Target>,
}

impl Hold {
    pub fn last_frame(&self) -> u32 {
        self.start_frame + self.frames - 1
    }
}
