//! Damage: cracks, scorches, dents and stains that a scene puts on the elements of its set.

use super::Face;
use crate::cue::{Cue, Moment};
use crate::value::{Color, Easing};
use reelwright_util::ease::{Curve, Ease};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A mark of damage on an element of the set. It is lit, shadowed, moved and hidden with the
/// element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Damage {
    /// Whether the mark is a crack, a scorch, a dent or a stain.
    pub kind: DamageKind,
    /// The id of the element that the mark is on.
    pub element: String,
    /// The random seed for the mark's shape. Another seed gives another shape.
    #[serde(default)]
    pub seed: u32,
    /// The mark's width, in metres. With keys it grows: it is drawn at its largest size, and is
    /// revealed outward from `spotM`. A key's `ease` is `outCubic` by default.
    #[serde(default)]
    pub size_m: Growth,
    /// The middle of the mark, in metres. `[right, up]` is measured from the middle of its face,
    /// and `[x, y, z]` is a point in the world, before any element has moved.
    #[schemars(with = "Option<Vec<f32>>", length(min = 2, max = 3))]
    pub spot_m: Option<Spot>,
    /// The side of the element that the mark is on. By default it is the top of a flat element, and
    /// otherwise the side that faces the middle of the set.
    pub face: Option<Face>,
    /// The colour of a stain, a scorch or a crack. By default it suits the `kind`.
    pub color: Option<Color>,
}

/// A kind of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DamageKind {
    /// Cracks that spread from the spot. Glass and see-through elements crack as a pane does.
    Crack,
    /// A burn mark.
    Scorch,
    /// A hollow left by a blow.
    Dent,
    /// A mark left by a liquid.
    Stain,
}

/// The middle of a mark, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Spot {
    /// A point in the world, before any element has moved.
    InWorld(glam::Vec3),
    /// `[right, up]` from the middle of the mark's face.
    OnFace(glam::Vec2),
}

/// A mark's width in metres. It is written like a track, but its keys ease out by default, because
/// damage spreads quickly and then slows.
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

/// A mark's width at one frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct GrowthKey {
    /// The frame on which the mark has this width.
    #[schemars(with = "Moment")]
    pub frame: Cue,
    /// The mark's width, in metres.
    #[schemars(range(min = 0, max = 1000))]
    pub value: f32,
    /// How the width changes on the way to the next key.
    #[serde(default = "quick_then_slowing")]
    pub ease: Easing,
}

fn quick_then_slowing() -> Easing {
    Easing(Ease::Out(Curve::Cubic))
}
