//! Props: things that can be picked up.

use super::Element;
use crate::value::Xyz;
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
