//! The gesture document: a list of key poses of the hands, the head and the torso.
//!
//! The *leading hand* is the one that an actor's use of the gesture names. A gesture is written for
//! the right hand, and is mirrored when the left leads. Each hand is placed from an *anchor*, such
//! as the shoulder or the chin, so that one gesture fits bodies of any shape.

use super::{ExpressionCue, Hand};
use crate::value::{Easing, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A gesture, such as a wave or a shrug, as a list of key poses. Write it for the right hand: it is
/// mirrored when an actor leads with the left. The body draws back a little before the first pose,
/// overshoots it, and eases out of the last.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Gesture {
    /// The gesture's name in an actor's `gestures`.
    pub id: String,
    /// How long the gesture lasts, in seconds, if the actor gives no `frames`.
    #[serde(default = "default_duration_sec")]
    #[schemars(range(min = 0.1, max = 60))]
    pub duration_sec: f32,
    /// Makes the keys repeat, once in this many seconds, with the last leading back to the first.
    /// By default they play once, stretched over the whole gesture.
    #[schemars(range(min = 0.05, max = 60))]
    pub cycle_sec: Option<f32>,
    /// Whether both hands always take the keys' `hand` pose, whichever hand the actor names.
    #[serde(default)]
    pub symmetric: bool,
    /// In a gesture for two actors, whether they are mirror images, so that one of them uses the
    /// other hand.
    #[serde(default)]
    pub mirrors_partner: bool,
    /// In a gesture for two that an action makes, the one that the partner makes. By default it is
    /// the same.
    pub partner_gesture: Option<String>,
    /// Makes each key a pose that is held, in place of a moment that is passed through. The actor
    /// moves on to the next with each phrase that it speaks, or about once a second in silence. The
    /// keys' `at` then gives only their order.
    #[serde(default)]
    pub per_phrase: bool,
    /// Whether it is made with a prop, as drinking is. The hand that holds a prop then leads it.
    #[serde(default)]
    pub uses_prop: bool,
    /// Whether the eyes are on the leading hand, as in reading, whatever else the actor looks at.
    #[serde(default)]
    pub watches_hand: bool,
    /// The poses that the gesture passes through.
    #[schemars(length(min = 1, max = 256), extend("x-unique" = "at"))]
    pub keys: Vec<GestureKey>,
}

fn default_duration_sec() -> f32 {
    1.5
}

impl Gesture {
    /// Whether it is a gesture for two actors, whose hands meet between them.
    pub fn is_paired(&self) -> bool {
        self.hand_keys().any(|key| key.from == Anchor::Between)
    }

    /// Whether a hand must land on its target, or on a partner's hand.
    pub fn makes_contact(&self) -> bool {
        self.hand_keys().any(|key| key.from.makes_contact())
    }

    /// Whether the hand that holds a prop should lead it. One whose leading hand grips throughout,
    /// and touches nothing, can only be meant for a prop.
    pub fn suits_prop(&self) -> bool {
        let grips = |key: &GestureKey| {
            (key.pose.hand.as_ref()).is_some_and(|hand| hand.shape == HandShape::Grip)
        };
        self.uses_prop || !self.makes_contact() && self.keys.iter().all(grips)
    }

    /// Every pose of either hand, in all of its keys.
    pub fn hand_keys(&self) -> impl Iterator<Item = &HandKey> {
        self.keys
            .iter()
            .flat_map(|key| key.pose.hand.iter().chain(&key.pose.other_hand))
    }

    /// The hands that lead when an actor asks for `hand`.
    pub fn hands_for(&self, hand: Hand) -> Hand {
        if self.symmetric { Hand::Both } else { hand }
    }
}

/// One pose of a gesture, and when it is reached.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GestureKey {
    /// When the pose is reached, as a fraction of the whole gesture, or of one cycle if it has
    /// `cycleSec`.
    #[schemars(range(min = 0, max = 1))]
    pub at: f32,
    /// How the pose moves to that of the next key. By default it is `inOutSine`.
    pub ease: Option<Easing>,
    #[serde(flatten)]
    pub pose: KeyPose,
}

/// A pose of the whole body. Its angles and offsets are added to the actor's posture. The hips and
/// the feet move only when the actor stands, and are measured in leg lengths. In a gesture, short
/// legs go up to a quarter further, and long ones less far.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KeyPose {
    /// The pose of the leading hand. In a gesture, by default it is the same as in the key before.
    pub hand: Option<HandKey>,
    /// The pose of the other hand. In a gesture, by default it is the same as in the key before.
    pub other_hand: Option<HandKey>,
    /// How far the hips move, as `[toward the leading hand, up, forward]`.
    #[serde(default)]
    #[schemars(with = "[f32; 3]", inner(range(min = -1, max = 1)))]
    pub hips: Xyz,
    /// The step that the foot on the leading side takes. In a gesture, by default it is the same as
    /// in the key before.
    pub foot: Option<FootKey>,
    /// The step that the other foot takes. In a gesture, by default it is the same as in the key
    /// before.
    pub other_foot: Option<FootKey>,
    /// The head's angles in degrees: `[nod down, turn toward the leading hand, tilt toward it]`.
    #[serde(default)]
    pub head_deg: Xyz,
    /// The torso's angles in degrees:
    /// `[bow forward, turn toward the leading hand, lean toward it]`.
    #[serde(default)]
    pub torso_deg: Xyz,
    /// How far the shoulders are raised. A negative value drops them.
    #[serde(default)]
    #[schemars(range(min = -1, max = 1))]
    pub shrug: f32,
    /// How far the eyebrows are raised. A negative value lowers them.
    #[serde(default)]
    #[schemars(range(min = -1, max = 1))]
    pub brows: f32,
    /// How far the eyelids are closed. At 1 the eyes are shut.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub lids: f32,
    /// The expression that the face takes on, if the actor has none of its own.
    pub expression: Option<ExpressionCue>,
}

/// Where a foot steps to, from its place in the posture. It is lifted on the way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct FootKey {
    /// How far it moves, as `[out to its own side, up, forward]` in leg lengths.
    #[schemars(with = "[f32; 3]", inner(range(min = -1, max = 1)))]
    pub offset: Xyz,
    /// How much further its toes turn out. A negative value turns them in.
    #[schemars(range(min = -90, max = 90))]
    pub toe_out_deg: f32,
}

/// Where a hand is in a gesture, and how it is held. Positions and directions are
/// `[out to the hand's own side, up, forward]`, along the axes of the anchor that `from` names.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct HandKey {
    /// The anchor: the place from which the hand's `offset` is measured.
    pub from: Anchor,
    /// The middle of the palm, as `[out, up, forward]` from the anchor. It is in head heights from
    /// `face`, `eye`, `chin` and `crown`, and in arm lengths from the other anchors.
    #[schemars(with = "[f32; 3]", inner(range(min = -4, max = 4)))]
    pub offset: Xyz,
    /// How the fingers are held.
    pub shape: HandShape,
    /// The direction in which the fingers would point if they were straight, as
    /// `[out, up, forward]`. By default they are in line with the forearm.
    pub fingers: Option<Xyz>,
    /// The direction that the palm faces, as `[out, up, forward]`.
    pub palm: Xyz,
    /// The direction in which the elbow points, as `[out, up, forward]`.
    pub elbow: Xyz,
    /// The most that the arm lengthens, as a share of itself, so that a raised hand clears a large
    /// head. A character with a small head takes little of it.
    #[schemars(range(min = 0, max = 0.5))]
    pub stretch: f32,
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
            stretch: 0.0,
        }
    }
}

/// The place from which a gesture measures a hand's position.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// The shoulder on the hand's own side.
    Shoulder,
    /// The top of the table that the actor sits at, straight ahead of the chest. With no table, it
    /// is a point in the air at the height of the waist.
    Table,
    /// The middle of the front of the chest.
    Chest,
    /// The middle of the front of the belly.
    Belly,
    /// The small of the back.
    Back,
    /// The side of the waist.
    Hip,
    /// The point between the eyes.
    Face,
    /// The eye on the hand's own side.
    Eye,
    Chin,
    /// High on the side of the head.
    Crown,
    /// The hand's own shoulder, with "forward" turned toward the gesture's `target`. Use it for
    /// pointing.
    Aim,
    /// The gesture's `target` itself. The body leans and shifts if the arm is too short to reach.
    Target,
    /// Halfway to the partner, at shoulder height. Offsets are in the mean of the two partners' arm
    /// lengths.
    Between,
}

impl Anchor {
    /// Whether a hand that is placed from it depends on the gesture's target.
    pub fn follows_target(self) -> bool {
        matches!(self, Anchor::Aim | Anchor::Target | Anchor::Between)
    }

    /// Whether a hand that is placed from it touches something outside the actor's own body.
    pub fn makes_contact(self) -> bool {
        matches!(self, Anchor::Target | Anchor::Between)
    }

    /// Whether a hand that is placed from it is in the air, and so may fall short or overshoot.
    pub fn is_in_air(self) -> bool {
        matches!(self, Anchor::Shoulder | Anchor::Aim)
    }
}

/// How the fingers of a hand are held.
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
