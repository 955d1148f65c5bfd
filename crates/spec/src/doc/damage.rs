//! Marks of damage on the set.

use super::Face;
use crate::cue::Moment;
use crate::track::{Key, Track};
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
    #[schemars(with = "Growth")]
    pub size_m: Grown,
    /// Its middle: `[x, y, z]` in the world as the set is built, or `[right, up]` from the middle of its face.
    #[schemars(with = "Option<Vec<f32>>", length(min = 2, max = 3))]
    pub spot_m: Option<Spot>,
    /// By default the top of a flat thing, and otherwise the side that faces the middle of the stage.
    pub face: Option<Face>,
    /// The colour of a stain, a scorch or a crack.
    pub color: Option<Color>,
    /// Where it was written, for messages.
    #[serde(skip)]
    pub path: String,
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

/// A track whose keys ease out unless they say otherwise, as damage spreads quickly and then slows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Growth")]
pub struct Grown(pub Track<f32>);

impl Default for Grown {
    fn default() -> Grown {
        Grown(Track::constant(0.5))
    }
}

impl Grown {
    pub fn largest_m(&self) -> f32 {
        self.0
            .keys()
            .iter()
            .map(|key| key.value)
            .fold(0.0, f32::max)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Growth {
    Bare(#[schemars(range(min = 0, max = 1000))] f32),
    Keys(#[schemars(length(min = 1), extend("x-unique" = "frame"))] Vec<GrowthKey>),
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
struct GrowthKey {
    #[schemars(with = "Moment")]
    frame: u32,
    #[schemars(range(min = 0, max = 1000))]
    value: f32,
    /// How it grows to the next key.
    #[serde(default = "quick_then_slowing")]
    ease: Easing,
}

fn quick_then_slowing() -> Easing {
    Easing(Ease::Out(Curve::Cubic))
}

impl From<Growth> for Grown {
    fn from(growth: Growth) -> Grown {
        Grown(match growth {
            Growth::Bare(size_m) => Track::constant(size_m),
            Growth::Keys(keys) => Track::of_keys(
                keys.into_iter()
                    .map(|GrowthKey { frame, value, ease }| Key { frame, value, ease })
                    .collect(),
            ),
        })
    }
}
