//! A rig's acting: the poses that an actor takes without being asked.
//!
//! Each is written as a gesture's key is, for a *leading side*. That is the side that the actor
//! faces on screen, whose arm is seen clear of the body.

use super::schema::{Angles, inherits_keys, keyed_by};
use crate::doc::{Emotion, KeyPose};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The poses that an actor takes without being asked. An actor's `acting` scales them all.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct RigActing {
    /// The ways of standing at ease. A character takes the last that its `persona.energy` reaches.
    #[schemars(length(max = 16))]
    pub stances: Vec<PersonaStance>,
    /// What each emotion does to the body, on top of the angles of its facial expression.
    #[schemars(schema_with = "keyed_by::<Emotion, EmotionPose>")]
    pub emotions: BTreeMap<Emotion, EmotionPose>,
    /// The poses that a speaker chooses from for each phrase. Their feet do not move.
    #[schemars(length(min = 2, max = 32))]
    pub phrases: Vec<KeyPose>,
    /// How a speaker leans with each phrase, one way and then the other, as
    /// `[bow, turn toward the leading side, lean toward it]`.
    #[schemars(with = "Angles")]
    pub phrase_lean_deg: Vec3,
    /// What is added for a phrase that ends in `?`. Its hands and feet do not move.
    pub question: KeyPose,
    /// What is added for a phrase that ends in `!`. Its hands and feet do not move.
    pub exclamation: KeyPose,
    /// How far a listener nods or tilts its head.
    #[schemars(range(min = 0, max = 30))]
    pub listening_deg: f32,
    /// The take: the start that a sudden fright or surprise gives.
    pub take: Take,
    /// How far from the camera the chest is turned, in an actor who faces another in profile.
    #[schemars(range(min = 0, max = 90))]
    pub cheated_body_deg: f32,
    /// The same for the head.
    #[schemars(range(min = 0, max = 90))]
    pub cheated_head_deg: f32,
}

/// A way of standing at ease.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PersonaStance {
    /// The least `persona.energy` of a character who stands this way.
    #[schemars(range(min = 0, max = 1))]
    pub from_energy: f32,
    #[serde(flatten)]
    pub pose: KeyPose,
}

/// What an emotion does to the body. Its hands and feet join in from an intensity of 0.5. One that
/// moves no hand leaves the character's stance in place.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct EmotionPose {
    #[serde(flatten)]
    pub pose: KeyPose,
    /// Whether the hands keep this pose in speech, and do not gesture with each phrase.
    pub keeps_hands: bool,
    /// Whether the pose makes sense only with both hands, and so is left while one carries a prop.
    pub needs_both_hands: bool,
    /// Whether the hands stay in fists as they swing in a walk, and as they gesture in speech.
    pub clenches: bool,
    /// Whether its arrival gives a take, from an intensity of 0.6.
    pub startles: bool,
    /// How far the body bounces four times a second, in leg lengths.
    #[schemars(range(min = 0, max = 0.2))]
    pub bounce: f32,
    /// How it changes a walk.
    pub walk: MoodWalk,
}

/// What an emotion multiplies the parts of a walk by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct MoodWalk {
    /// The length of a step.
    #[schemars(range(min = 0.3, max = 1.2))]
    pub step: f32,
    /// The height to which a foot is lifted.
    #[schemars(range(min = 0.1, max = 3))]
    pub lift: f32,
    /// The rise and fall of the hips.
    #[schemars(range(min = 0, max = 2))]
    pub bounce: f32,
    /// The swing of the arms. At 0 they keep the emotion's pose.
    #[schemars(range(min = 0, max = 1.5))]
    pub swing: f32,
}

impl Default for MoodWalk {
    fn default() -> MoodWalk {
        MoodWalk {
            step: 1.0,
            lift: 1.0,
            bounce: 1.0,
            swing: 1.0,
        }
    }
}

/// A take. The body crouches, springs up past its new pose, and settles.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Take {
    /// How far the hips drop first, as a share of the character's height.
    #[schemars(range(min = 0, max = 0.2))]
    pub crouch: f32,
    /// How far the body then stretches, as a share of its height.
    #[schemars(range(min = 0, max = 0.3))]
    pub stretch: f32,
    /// How much taller the head grows, as a share of itself.
    #[schemars(range(min = 0, max = 0.5))]
    pub head_stretch: f32,
    /// How much larger the eyes grow, as a share of themselves.
    #[schemars(range(min = 0, max = 0.6))]
    pub eye_growth: f32,
    /// How far a hat or hair lifts, in heads.
    #[schemars(range(min = 0, max = 1))]
    pub hat_lift: f32,
}
