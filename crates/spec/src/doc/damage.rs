//! Marks of damage on the set.

use super::Face;
use crate::cue::{Cue, Moment};
use crate::value::{Color, Easing};
use reelwright_util::ease::{Curve, Ease};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A mark on an element. It is lit, shadowed, moved and hidden with the element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Damage {
    /// What sort of mark it is.
    pub kind: DamageKind,
    /// The id of the element that it is on.
    pub element: String,
    /// Shapes it.
    #[serde(default)]
    pub seed: u32,
    /// How far across it is. It is drawn at its largest, and shows as far from its spot as this has grown.
    #[serde(default)]
    pub size_m: Growth,
    /// Its middle: `[x, y, z]` in the world as the set is built, or `[right, up]` from the middle of its face.
    #[schemars(with = "Option<Vec<f32>>", length(min = 2, max = 3))]
    pub spot_m: Option<Spot>,
    /// By default the top of a flat thing, and otherwise the side that faces the middle of the stage.
    pub face: Option<Face>,
    /// The colour of a stain, a scorch or a crack.
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DamageKind {
    Crack,
    Scorch,
    Dent,
    Stain,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Spot {
    InWorld(glam::Vec3),
    OnFace(glam::Vec2),
}

// A track, but its keys ease out unless they say otherwise: damage spreads quickly and then slows.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Growth {
    Bare(#[schemars(range(min = 0, max = 1000))] f32),
    Keys(#[schemars(length(min = 1), extend("x-unique" = "frame"))] Vec<GrowthKey>),
}

impl Default for Growth {
    fn default() -> Growth {
        Growth::Bare(0.5)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct GrowthKey {
    #[schemars(with = "Moment")]
    pub frame: Cue,
    #[schemars(range(min = 0, max = 1000))]
    pub value: f32,
    /// How it grows to the next key.
    #[serde(default = "quick_then_slowing")]
    pub ease: Easing,
}

fn quick_then_slowing() -> Easing {
    Easing(Ease::Out(Curve::Cubic))
}
