//! A rig's motion: postures, gaits, and how the body idles, looks, reaches and gestures.
//!
//! Lengths are in legs unless a name says otherwise. Triples of angles are
//! `[bow, turn left, lean left]`.

use super::schema::{Angles, Offset, inherits_keys, keyed_by};
use crate::doc::{Gait, HandKey, Posture};
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How the body moves. Lengths are in legs: a leg is the height of the hips over straight legs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct RigMotion {
    /// The postures that an actor's `posture` names.
    #[schemars(schema_with = "keyed_by::<Posture, Stance>")]
    pub postures: BTreeMap<Posture, Stance>,
    /// The gaits that an actor moves in.
    #[schemars(schema_with = "keyed_by::<Gait, GaitStyle>")]
    pub gaits: BTreeMap<Gait, GaitStyle>,
    /// The steps and the arm swing that replace those of any gait in a crouch.
    pub shuffle: Stride,
    /// What all gaits share.
    pub locomotion: Locomotion,
    /// The small movements of someone who is waiting.
    pub idle: Idling,
    /// How a look is shared among the trunk, the head and the eyes.
    pub look: Looking,
    /// How far the body goes to bring a hand to something out of reach.
    pub reach: Reaching,
    /// How a gesture begins and ends.
    pub gesture: Gesturing,
    /// What the accent of a phrase does to the body.
    pub stress: SpeechStress,
    /// How the limbs hang in a float.
    pub float: Floating,
    /// The hand that carries a prop.
    pub carrying_hand: HandKey,
}

impl RigMotion {
    /// The steps and the arm swing of a gait, upright or in a crouch.
    pub fn stride(&self, gait: Gait, is_crouched: bool) -> &Stride {
        if is_crouched {
            &self.shuffle
        } else {
            &self.gaits[&gait].stride
        }
    }
}

/// A posture.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Stance {
    /// Where the hips are, as `[left, up, forward]` from the actor's place on the floor. A seat or
    /// a bed replaces the height, as does the floor for `lie`.
    #[schemars(with = "Offset")]
    pub hips: Vec3,
    /// The pelvis, as `[bow, turn left, lean left]`.
    #[schemars(with = "Angles")]
    pub pelvis_deg: Vec3,
    /// The bend of the spine above the pelvis, as `[bow, turn left, lean left]`.
    #[schemars(with = "Angles")]
    pub spine_deg: Vec3,
    /// The head, as `[nod down, turn left, tilt left]`.
    #[schemars(with = "Angles")]
    pub head_deg: Vec3,
    /// How far the toes of both feet are raised.
    #[schemars(range(min = -90, max = 90))]
    pub toe_up_deg: f32,
    /// The left foot and hand.
    pub left: StanceSide,
    /// The right foot and hand.
    pub right: StanceSide,
}

/// One foot and one hand in a posture.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct StanceSide {
    /// Where the foot is, as `[out, up, forward]` from the floor under its hip joint. For someone
    /// seated it is measured from under the knee, and the seat decides the height.
    #[schemars(with = "Offset")]
    pub foot: Vec3,
    /// How far the foot is turned out.
    #[schemars(range(min = -90, max = 90))]
    pub toe_out_deg: f32,
    /// Where the hand rests.
    pub hand: HandKey,
}

/// A gait: its steps, and how it carries the body.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct GaitStyle {
    #[serde(flatten)]
    pub stride: Stride,
    /// How far the hips are lowered.
    #[schemars(range(min = 0, max = 0.5))]
    pub sink: f32,
    /// How far the hips rise and fall. It is enlarged for a character with short legs.
    #[schemars(range(min = 0, max = 0.3))]
    pub bounce: f32,
    /// When the hips are highest, as a share of a step after they pass over the planted foot.
    #[schemars(range(min = 0, max = 1))]
    pub highest_at: f32,
    /// How far the trunk leans forward.
    #[schemars(range(min = -45, max = 90))]
    pub bow_deg: f32,
}

/// The steps and the arm swing of a gait.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Stride {
    /// The cadence, for as long as the steps that it needs are within `step`.
    #[schemars(range(min = 0.2, max = 10))]
    pub steps_per_sec: f32,
    /// The shortest and the longest step. In a walk, short legs take steps up to a quarter longer.
    #[schemars(inner(range(min = 0.05, max = 3)))]
    pub step: [f32; 2],
    /// The share of a cycle of two steps for which a foot is on the floor.
    #[schemars(range(min = 0.1, max = 0.9))]
    pub duty: f32,
    /// How high a foot is lifted in the longest step.
    #[schemars(range(min = 0, max = 1))]
    pub foot_lift: f32,
    /// How far the toes are raised as a foot lands. Below 0 it lands on tiptoe.
    #[schemars(range(min = -90, max = 90))]
    pub heel_strike_deg: f32,
    /// How far the heel is raised as a foot leaves the floor.
    #[schemars(range(min = 0, max = 90))]
    pub toe_off_deg: f32,
    /// The hand at the back of its swing.
    pub hand_back: HandKey,
    /// The hand at the front of its swing.
    pub hand_forward: HandKey,
}

/// What all gaits share.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Locomotion {
    /// How far the hips turn with each step.
    #[schemars(range(min = 0, max = 45))]
    pub hip_twist_deg: f32,
    /// How far the hips tilt with each step.
    #[schemars(range(min = 0, max = 30))]
    pub hip_roll_deg: f32,
    /// How far the hips sway over the planted foot.
    #[schemars(range(min = 0, max = 0.3))]
    pub hip_sway: f32,
    /// How far the head nods with each step.
    #[schemars(range(min = 0, max = 20))]
    pub nod_deg: f32,
    /// How far the trunk rocks back past upright as the actor stops.
    #[schemars(range(min = 0, max = 20))]
    pub stop_deg: f32,
    /// How far the steps swing hair and hems.
    #[schemars(range(min = 0, max = 0.2))]
    pub cloth_sway: f32,
    /// The speed above which an actor with no gait of its own runs.
    #[schemars(range(min = 0.1, max = 100))]
    pub run_legs_per_sec: f32,
    /// The furthest that the body turns in one step.
    #[schemars(range(min = 10, max = 180))]
    pub turn_per_step_deg: f32,
}

/// The small movements of someone who is waiting. A character's `persona.fidget` scales most.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Idling {
    /// How far the hips move over the leg that takes the weight.
    #[schemars(range(min = 0, max = 0.3))]
    pub weight_shift: f32,
    /// How far the hips tilt as they do.
    #[schemars(range(min = 0, max = 30))]
    pub hip_tilt_deg: f32,
    /// How far the head wanders, as `[nod, turn, tilt]`.
    #[schemars(with = "Angles")]
    pub head_drift_deg: Vec3,
    /// How much a breath swells the chest, as a share of its depth.
    #[schemars(range(min = 0, max = 0.3))]
    pub breath_swell: f32,
    /// How far the eyes dart, as `[sideways, up or down]`.
    #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 60)))]
    pub glance_deg: Vec2,
    /// How long each glance is held.
    #[schemars(range(min = 0.1, max = 60))]
    pub glance_sec: f64,
}

/// How a look is shared. The trunk turns first, then the head, and the eyes do the rest.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Looking {
    /// The trunk's turn, in a look with the body.
    pub body_turn: LookShare,
    /// The head's turn.
    pub head_turn: LookShare,
    /// The head's nod.
    pub head_nod: LookShare,
    /// The furthest that the eyes turn, as `[sideways, up or down]`.
    #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 85)))]
    pub eyes_max_deg: Vec2,
}

/// How much of a look one part of the body takes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct LookShare {
    /// Its share of the angle that is left to the target.
    #[schemars(range(min = 0, max = 1))]
    pub share: f32,
    /// The furthest that it goes.
    #[schemars(range(min = 0, max = 180))]
    pub max_deg: f32,
}

/// How far the body goes to bring a hand to something out of reach.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Reaching {
    /// The furthest that the trunk leans for a gesture.
    #[schemars(range(min = 0, max = 90))]
    pub max_lean_deg: f32,
    /// The furthest that the trunk leans for a prop.
    #[schemars(range(min = 0, max = 90))]
    pub max_stoop_deg: f32,
    /// The furthest that the hips move sideways or forward.
    #[schemars(range(min = 0, max = 1))]
    pub max_shift_m: f32,
    /// The lowest that the hips come as the knees bend for a prop.
    #[schemars(range(min = 0.1, max = 1))]
    pub lowest_hips: f32,
}

/// How a gesture begins and ends.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Gesturing {
    /// The longest that the body takes to go into a gesture.
    #[schemars(range(min = 0.01, max = 5))]
    pub attack_sec: f32,
    /// The longest that it takes to come out.
    #[schemars(range(min = 0.01, max = 5))]
    pub release_sec: f32,
    /// How far it first draws back, as a share of the way into the pose.
    #[schemars(range(min = 0, max = 0.5))]
    pub anticipation: f32,
    /// How far the hips drop as it draws back, as a share of the character's height.
    #[schemars(range(min = 0, max = 0.1))]
    pub crouch: f32,
    /// How far it goes before it settles. 1 stops at the pose.
    #[schemars(range(min = 1, max = 1.5))]
    pub overshoot: f32,
    /// How far a hand's path bows out, as a share of its length. It also shapes the arm swing.
    #[schemars(range(min = 0, max = 1))]
    pub arc: f32,
}

/// What the accent of a phrase does to the body, which first moves the other way. A character's
/// `persona.energy` scales it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct SpeechStress {
    /// The head, as `[nod down, turn left, tilt left]`.
    #[schemars(with = "Angles")]
    pub head_deg: Vec3,
    /// How far the spine bows.
    #[schemars(range(min = -30, max = 30))]
    pub bow_deg: f32,
    /// How far the brows rise.
    #[schemars(range(min = -1, max = 1))]
    pub brows: f32,
}

/// How the limbs hang in a float.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Floating {
    /// How far the left foot moves from where it stood, as `[out, up, forward]`.
    #[schemars(with = "Offset")]
    pub left_foot: Vec3,
    /// How far the right foot moves from where it stood, as `[out, up, forward]`.
    #[schemars(with = "Offset")]
    pub right_foot: Vec3,
    /// How far the toes point down.
    #[schemars(range(min = -90, max = 90))]
    pub toe_down_deg: f32,
    /// Where each hand is.
    pub hand: HandKey,
}
