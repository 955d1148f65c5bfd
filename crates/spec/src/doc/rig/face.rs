//! A rig's face: the channels of each expression, and the shape of the mouth for each viseme.

use super::schema::{Share, inherits_keys, keyed_by};
use crate::doc::{Emotion, Viseme};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What the face can do.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct RigFace {
    /// The expression of each emotion, at an intensity of 1.
    #[schemars(schema_with = "keyed_by::<Emotion, Expression>")]
    pub expressions: BTreeMap<Emotion, Expression>,
    /// The mouth for each viseme, the shape that a group of speech sounds shares. `X` is at rest.
    /// Outside speech it keeps only its `halfWidth` and `lips`, and the expression opens it.
    #[schemars(schema_with = "keyed_by::<Viseme, MouthShape>")]
    pub mouths: BTreeMap<Viseme, MouthShape>,
}

/// How far each part of the face, and of the body, is from neutral.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Expression {
    /// Raises both brows.
    #[schemars(range(min = -2, max = 2))]
    pub brow_lift: f32,
    /// Raises the inner ends of the brows.
    #[schemars(range(min = -2, max = 2))]
    pub brow_tilt: f32,
    /// Raises one brow and lowers the other.
    #[schemars(range(min = -2, max = 2))]
    pub brow_skew: f32,
    /// Lowers the upper lids. Below 0 it widens the eyes.
    #[schemars(range(min = -1, max = 1))]
    pub lid: f32,
    /// Raises the inner ends of the lids.
    #[schemars(range(min = -1, max = 1))]
    pub lid_tilt: f32,
    /// Raises the cheeks and the lower lids.
    #[schemars(range(min = 0, max = 1))]
    pub squint: f32,
    /// Shrinks the irises.
    #[schemars(range(min = 0, max = 1))]
    pub stare: f32,
    /// Draws bags under the eyes.
    #[schemars(range(min = 0, max = 1))]
    pub bags: f32,
    /// Raises the corners of the mouth. Below 0 it lowers them.
    #[schemars(range(min = -1, max = 1))]
    pub smile: f32,
    /// Raises one corner of the mouth.
    #[schemars(range(min = -1, max = 1))]
    pub smirk: f32,
    /// Widens the mouth.
    #[schemars(range(min = -1, max = 1))]
    pub stretch: f32,
    /// Opens a resting mouth.
    #[schemars(range(min = 0, max = 1))]
    pub gape: f32,
    /// Bares the teeth of a resting mouth.
    #[schemars(range(min = 0, max = 1))]
    pub grit: f32,
    /// Enlarges a wide open mouth into a shout.
    #[schemars(range(min = 0, max = 1))]
    pub shout: f32,
    /// Squares an open mouth, wider below than above, and bares both rows of teeth.
    #[schemars(range(min = 0, max = 1))]
    pub square: f32,
    /// Reddens the cheeks.
    #[schemars(range(min = 0, max = 1))]
    pub blush: f32,
    /// Nods the head down.
    #[schemars(range(min = -45, max = 45))]
    pub nod_deg: f32,
    /// Tilts the head to its left.
    #[schemars(range(min = -45, max = 45))]
    pub tilt_deg: f32,
    /// Bows the spine.
    #[schemars(range(min = -45, max = 45))]
    pub bow_deg: f32,
    /// Raises the shoulders.
    #[schemars(range(min = -1, max = 1))]
    pub shrug: f32,
}

impl Expression {
    /// This expression with `weight` of another added to each channel.
    pub fn plus(self, other: &Expression, weight: f32) -> Expression {
        Expression {
            brow_lift: self.brow_lift + other.brow_lift * weight,
            brow_tilt: self.brow_tilt + other.brow_tilt * weight,
            brow_skew: self.brow_skew + other.brow_skew * weight,
            lid: self.lid + other.lid * weight,
            lid_tilt: self.lid_tilt + other.lid_tilt * weight,
            squint: self.squint + other.squint * weight,
            stare: self.stare + other.stare * weight,
            bags: self.bags + other.bags * weight,
            smile: self.smile + other.smile * weight,
            smirk: self.smirk + other.smirk * weight,
            stretch: self.stretch + other.stretch * weight,
            gape: self.gape + other.gape * weight,
            grit: self.grit + other.grit * weight,
            shout: self.shout + other.shout * weight,
            square: self.square + other.square * weight,
            blush: self.blush + other.blush * weight,
            nod_deg: self.nod_deg + other.nod_deg * weight,
            tilt_deg: self.tilt_deg + other.tilt_deg * weight,
            bow_deg: self.bow_deg + other.bow_deg * weight,
            shrug: self.shrug + other.shrug * weight,
        }
    }
}

/// The shape of the mouth. Lengths are in heads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct MouthShape {
    /// Half its width.
    #[schemars(range(min = 0.01, max = 0.3))]
    pub half_width: f32,
    /// How far the upper lip rises.
    #[schemars(range(min = 0, max = 0.15))]
    pub above: f32,
    /// How far the lower lip falls.
    #[schemars(range(min = 0, max = 0.3))]
    pub below: f32,
    /// 0 has pointed corners, and 1 is an ellipse.
    #[schemars(range(min = 0, max = 1))]
    pub round: f32,
    /// The shares of the opening that the upper and the lower teeth fill.
    #[schemars(with = "[Share; 2]")]
    pub teeth: Vec2,
    /// The share of the opening that the tongue fills.
    #[schemars(range(min = 0, max = 1))]
    pub tongue: f32,
    /// How far the chin drops.
    #[schemars(range(min = -0.03, max = 0.2))]
    pub jaw: f32,
    /// What the lips do besides opening.
    pub lips: Lips,
}

/// What the lips do besides opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lips {
    Loose,
    Pressed,
    Puckered,
    Bitten,
}
