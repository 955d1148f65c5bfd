//! A rig's body: proportions, builds, hand shapes and feet. The parent module defines the units.

use super::schema::{ListOf, Offset, SectionRow, Share, inherits_keys, keyed_by};
use super::shapes::Ellipsoid;
use crate::doc::{Build, HandShape};
use crate::value::Color;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The body below the chin. Widths are in girths: a girth is the geometric mean of the head's
/// height and the rest of the height. Along the trunk, 0 is the hips and 1 the base of the neck.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct RigBody {
    /// The legs' share of the height below the chin, for characters 2.5 and 6 heads tall.
    #[schemars(inner(range(min = 0.25, max = 0.7)))]
    pub leg_share: [f32; 2],
    /// The length from shoulder to wrist, as a share of the height below the chin.
    #[schemars(range(min = 0.15, max = 0.8))]
    pub arm_share: f32,
    /// The length of a hand, in girths.
    #[schemars(range(min = 0.05, max = 0.6))]
    pub hand: f32,
    /// The length of a foot, in girths.
    #[schemars(range(min = 0.1, max = 0.6))]
    pub foot: f32,
    /// Where along the trunk the waist bends.
    #[schemars(range(min = 0, max = 1))]
    pub waist_at: f32,
    /// Where along the trunk the chest bends.
    #[schemars(range(min = 0, max = 1))]
    pub chest_at: f32,
    /// Where along the trunk the shoulder joints are.
    #[schemars(range(min = 0.55, max = 0.95))]
    pub shoulders_at: f32,
    /// How far a `hunch` of 1 bows the waist.
    #[schemars(range(min = -30, max = 60))]
    pub waist_hunch_deg: f32,
    /// How far a `hunch` of 1 bows the chest.
    #[schemars(range(min = -30, max = 60))]
    pub chest_hunch_deg: f32,
    /// How far a full shrug raises the shoulders, in girths.
    #[schemars(range(min = 0, max = 0.2))]
    pub shrug: f32,
    /// The places of the trunk's cross-sections, from the crotch up to the neck.
    #[schemars(length(min = 3, max = 64))]
    pub stations: Vec<TrunkStation>,
    /// The builds that a character's `body.build` names.
    #[schemars(schema_with = "keyed_by::<Build, Physique>")]
    pub builds: BTreeMap<Build, Physique>,
    /// The hand shapes that gestures name.
    #[schemars(schema_with = "keyed_by::<HandShape, Fingers>")]
    pub hands: BTreeMap<HandShape, Fingers>,
    /// The foot, in foot lengths from the floor under the ankle. The last ellipsoid is the ankle.
    #[schemars(length(min = 2, max = 16))]
    pub shoe: Vec<Ellipsoid>,
    /// The sole of a shoe, measured as `shoe` is.
    #[schemars(length(min = 1, max = 16))]
    pub sole: Vec<Ellipsoid>,
    /// The skin colour of a character whose palette has none.
    pub skin: Color,
    /// The hair colour of a character whose palette has none.
    pub hair: Color,
    /// The eye colour of a character whose palette has none.
    pub iris: Color,
}

/// Where one cross-section of the trunk is, and which bones move it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TrunkStation {
    /// Its place along the trunk. Each must be above the one before.
    #[schemars(range(min = -0.5, max = 1.5))]
    pub at: f32,
    /// Its skinning weights on the hips, the waist and the chest. They must add up to 1.
    #[schemars(with = "[Share; 3]")]
    pub weights: [f32; 3],
}

/// The widths of one build, in girths.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Physique {
    /// The cross-section at each of the body's `stations`, as `[half width, half depth, forward]`.
    #[schemars(with = "ListOf<SectionRow, 3, 64>")]
    pub trunk: Vec<Vec3>,
    /// The radius of the neck.
    #[schemars(range(min = 0.02, max = 0.3))]
    pub neck_radius: f32,
    /// The length from the base of the neck to the chin. Tall characters have up to 1.3 times it.
    #[schemars(range(min = 0, max = 0.3))]
    pub neck_length: f32,
    /// The radius of an arm at the shoulder.
    #[schemars(range(min = 0.025, max = 0.3))]
    pub arm_radius: f32,
    /// The radius of a leg at the hip.
    #[schemars(range(min = 0.03, max = 0.3))]
    pub leg_radius: f32,
    /// How far the trunk rolls from side to side with each step.
    #[schemars(range(min = 0, max = 20))]
    pub roll_deg: f32,
}

/// The shape of a hand, which has three fingers and a thumb.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Fingers {
    /// How far each finger is curled, starting beside the thumb: 0 is straight and 1 a fist.
    #[schemars(with = "[f32; 3]", inner(range(min = -0.5, max = 1)))]
    pub curl: Vec3,
    /// The angle between neighbouring fingers.
    #[schemars(range(min = 0, max = 45))]
    pub spread_deg: f32,
    /// The direction of each of the thumb's two bones, as
    /// `[toward the thumb's side, along the fingers, out of the palm]`.
    #[schemars(with = "[Offset; 2]")]
    pub thumb: [Vec3; 2],
}
