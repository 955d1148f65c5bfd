//! Gestures, as data. Each is written for the right hand and mirrored for the left.

use super::Hand;
use crate::value::{Easing, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A gesture. The body eases into its first key with an anticipation and an overshoot, and out of its last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gesture {
    /// Actors' cues name it by this.
    pub id: String,
    /// Its length when a cue gives none.
    #[serde(default = "default_duration_sec")]
    #[schemars(range(min = 0.1, max = 60))]
    pub duration_sec: f32,
    /// With this the keys repeat at this period, the last leading back to the first; without it they span the cue.
    #[schemars(range(min = 0.05, max = 60))]
    pub cycle_sec: Option<f32>,
    /// Whether both hands do what `hand` says, whichever the cue names.
    #[serde(default)]
    pub symmetric: bool,
    /// In a paired gesture, whether the partners face each other as in a mirror, so that one uses the other hand.
    #[serde(default)]
    pub mirrors_partner: bool,
    /// Its poses.
    #[schemars(length(min = 1, max = 256), extend("x-unique" = "at"))]
    pub keys: Vec<GestureKey>,
}

fn default_duration_sec() -> f32 {
    1.5
}

impl Gesture {
    /// Whether it takes a partner's hand.
    pub fn is_paired(&self) -> bool {
        self.hand_keys().any(|key| key.from == Anchor::Between)
    }

    pub fn hand_keys(&self) -> impl Iterator<Item = &HandKey> {
        self.keys
            .iter()
            .flat_map(|key| key.hand.iter().chain(&key.other_hand))
    }

    /// The hands that it moves when a cue names `hand`.
    pub fn hands_for(&self, hand: Hand) -> Hand {
        if self.symmetric { Hand::Both } else { hand }
    }
}

/// One pose within a gesture. The body's values are added to the posture.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GestureKey {
    /// Its share of the way through the gesture, or through one cycle.
    #[schemars(range(min = 0, max = 1))]
    pub at: f32,
    /// How it leads to the next key; by default `inOutSine`.
    pub ease: Option<Easing>,
    /// The leading hand. A key without it keeps that of the key before.
    pub hand: Option<HandKey>,
    pub other_hand: Option<HandKey>,
    /// `[nod down, turn toward the leading hand, tilt toward it]`.
    #[serde(default)]
    pub head_deg: Xyz,
    /// `[bow, turn toward the leading hand, lean toward it]`.
    #[serde(default)]
    pub torso_deg: Xyz,
    /// Raises the shoulders.
    #[serde(default)]
    #[schemars(range(min = -1, max = 1))]
    pub shrug: f32,
    /// Raises the brows.
    #[serde(default)]
    #[schemars(range(min = -1, max = 1))]
    pub brows: f32,
    /// Shuts the eyes.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub lids: f32,
}

/// Where a hand is and how it is held. Vectors are `[out to the hand's own side, up, forward]` in the anchor's frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HandKey {
    pub from: Anchor,
    /// The middle of the palm, from the anchor: in head heights from `face`, `eye`, `chin` and `crown`, and otherwise
    /// in arm lengths.
    #[schemars(with = "[f32; 3]", inner(range(min = -4, max = 4)))]
    pub offset: Xyz,
    /// What the fingers do.
    pub shape: HandShape,
    /// The way the straight fingers would point; by default along the forearm.
    pub fingers: Option<Xyz>,
    /// The way the palm faces.
    pub palm: Xyz,
    /// The way the elbow points.
    pub elbow: Xyz,
}

impl Default for HandKey {
    fn default() -> HandKey {
        HandKey {
            from: Anchor::Shoulder,
            offset: Xyz::default(),
            shape: HandShape::Relaxed,
            fingers: None,
            palm: Xyz::new(-1.0, 0.0, 0.0),
            elbow: Xyz::new(0.5, -0.7, -0.5),
        }
    }
}

/// What a hand is placed from.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// Its own shoulder.
    Shoulder,
    /// The middle of the front of the chest.
    Chest,
    /// The side of the waist.
    Hip,
    /// Between the eyes.
    Face,
    /// The eye on its own side.
    Eye,
    Chin,
    /// High on the side of the head.
    Crown,
    /// Its own shoulder, with forward turned to the cue's target.
    Aim,
    /// The cue's target. The body leans and shifts if the arm is too short.
    Target,
    /// Halfway to the partner, at shoulder height. Lengths are the mean of the two partners' arms.
    Between,
}

impl Anchor {
    pub fn follows_target(self) -> bool {
        matches!(self, Anchor::Aim | Anchor::Target | Anchor::Between)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum HandShape {
    Relaxed,
    Open,
    /// Straight, with the fingers together.
    Flat,
    Fist,
    Point,
    Grip,
    ThumbsUp,
}
