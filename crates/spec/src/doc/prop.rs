//! Props: things that actors can pick up. A [`Prop`] describes one, and a [`PlacedProp`] stands a
//! copy of it in a scene.

use super::Element;
use super::actor::Hand;
use crate::value::Reference;
use crate::value::Xyz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A thing that can stand on a set and that an actor can carry. Build it round the middle of its
/// base, which is its origin.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Prop {
    /// The prop's name in a scene's `props`.
    pub id: String,
    /// The shapes that the prop is built from, written like a set's elements.
    #[schemars(extend("x-unique" = "id"))]
    pub elements: Vec<Element>,
    /// The point that a hand closes on, as `[x, y, z]` in metres from the prop's origin. By default
    /// it is the prop's centre.
    pub grip_m: Option<Xyz>,
    /// How it is turned while it is carried in the right hand, in degrees from the carrier's own
    /// axes: `[tip its top forward, turn it left, lean it left]`. The left hand mirrors that. By
    /// default it stays as it was picked up.
    pub carry_deg: Option<Xyz>,
    /// The hand that takes it, if an action names none. Give `both` for something large.
    pub hand: Option<Hand>,
}

/// A prop that stands in a scene.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacedProp {
    /// Its name in this scene. An actor's `holds` use it, and targets refer to it as `prop:ID`.
    pub id: String,
    /// The id of the prop to show, from `documents.props`. By default it is the same as `id`.
    pub prop: Option<String>,
    /// Where the middle of its base stands, as `[x, y, z]` in metres.
    #[serde(default)]
    pub position_m: Xyz,
    /// Its turn about the vertical, in degrees: 0 faces +Z and 90 faces +X.
    #[serde(default)]
    pub yaw_deg: f32,
    /// What it stands on, in place of `positionM`: an element such as a table, or a mark. With
    /// `top`, it is the table or counter that is nearest to the middle of the set.
    pub on: Option<Reference>,
    /// The id of an actor who has it in hand as the scene opens, in place of `positionM`.
    pub held_by: Option<String>,
}

impl PlacedProp {
    /// The id of the [`Prop`] that it shows.
    pub fn prop_id(&self) -> &str {
        self.prop.as_ref().unwrap_or(&self.id)
    }
}
