//! All that is known of an actor at one frame. It is the whole interface between the player and a character.

use glam::{Affine3A, Quat, Vec3};
use reelwright_spec::doc::{Emotion, Gait, Gesture, Hand, LookWith, MessKind, Posture, Viseme};
use reelwright_spec::value::Color;
use serde::{Serialize, Serializer};
use std::sync::Arc;

/// An actor at one frame. Points are in world space. Every field but `frame` is a function of `anim_frame`.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ActorState {
    pub frame: u32,
    /// The frame after stepping.
    pub anim_frame: u32,
    /// Seconds from the start of the scene to `anim_frame`.
    pub time_sec: f64,
    /// How long each drawing is held.
    pub step_sec: f32,
    pub seed: u32,
    pub visible: bool,
    /// The floor point under the hips.
    pub position_m: Vec3,
    pub facing_deg: f32,

    pub posture_a: Posture,
    pub posture_b: Posture,
    pub posture_t: f32,
    /// How high above the floor the seat of each posture is, if it names one.
    pub seat_a_m: Option<f32>,
    pub seat_b_m: Option<f32>,

    pub emotion_a: Emotion,
    pub intensity_a: f32,
    pub emotion_b: Emotion,
    pub intensity_b: f32,
    pub emotion_t: f32,
    pub viseme: Viseme,

    /// Where the head is turning to.
    pub look_target_m: Vec3,
    pub look_with: LookWith,
    /// 0 is straight ahead and 1 fully on the target.
    pub look_weight: f32,
    /// How much of the look the head and the body take, as `look_with` blends.
    pub look_head_share: f32,
    pub look_body_share: f32,
    /// Where the eyes are, which get there first.
    pub gaze_target_m: Vec3,
    pub gaze_weight: f32,

    pub gestures: Vec<GestureState>,
    pub holds: Vec<HoldState>,

    #[serde(serialize_with = "gait_or_empty")]
    pub gait: Option<Gait>,
    /// Cycles of two steps since the gait began, unwrapped.
    pub gait_phase: f32,
    /// How much the body is carried as each of walk, run and sneak carries it.
    pub gait_weights: [f32; 3],
    pub move_speed_mps: f32,
    /// Left and right, while the actor is stepping.
    pub feet: Option<[FootState; 2]>,
    /// How far hair and hems hang back from where they would rest.
    pub trail_m: Vec3,

    /// 0 is open and 1 closed.
    pub blink: f32,
    pub breath_phase: f32,
    pub breath_amplitude: f32,
    pub speaking: bool,
    /// Rises to 1 on a stressed syllable.
    pub speaking_intensity: f32,

    /// The body's offset from `position_m`.
    pub lift_m: Vec3,
    /// 0 on the floor and 1 at a float's full height.
    pub float_weight: f32,
    /// The share of its height that the figure loses on landing. It is negative in a fall.
    pub squash: f32,
    pub mess: Option<MessState>,
}

impl ActorState {
    /// Standing still at the origin.
    pub fn at_rest() -> ActorState {
        ActorState {
            visible: true,
            ..ActorState::default()
        }
    }

    pub fn world_from_character(&self) -> Affine3A {
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(self.facing_deg.to_radians()),
            self.position_m + self.lift_m,
        )
    }

    /// How much of the blend is `posture`.
    pub fn share_of(&self, posture: Posture) -> f32 {
        f32::from(self.posture_a == posture) * (1.0 - self.posture_t)
            + f32::from(self.posture_b == posture) * self.posture_t
    }

    /// The same state with its gestures wound back by one drawing, which is what smears are drawn from.
    pub(crate) fn a_drawing_earlier(&self) -> ActorState {
        let mut earlier = self.clone();
        for gesture in &mut earlier.gestures {
            gesture.phase = (gesture.phase - self.step_sec / gesture.duration_sec).max(0.0);
        }
        earlier
    }
}

/// A gesture in progress.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GestureState {
    #[serde(rename = "id", serialize_with = "gesture_id")]
    pub gesture: Arc<Gesture>,
    pub phase: f32,
    pub duration_sec: f32,
    pub intensity: f32,
    pub hand: Hand,
    /// In a paired gesture, the point halfway between the partners' shoulders.
    pub target_m: Vec3,
    pub has_target: bool,
    /// In a paired gesture, the mean length of the partners' arms.
    pub shared_arm_m: Option<f32>,
}

impl GestureState {
    /// A gesture at full strength and its own length, with no target.
    pub fn untargeted(gesture: Arc<Gesture>, phase: f32) -> GestureState {
        let (duration_sec, hand) = (gesture.duration_sec, Hand::Right);
        GestureState {
            gesture,
            phase,
            duration_sec,
            intensity: 1.0,
            hand,
            target_m: Vec3::ZERO,
            has_target: false,
            shared_arm_m: None,
        }
    }
}

/// A prop that is being reached for, carried or let go.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HoldState {
    pub prop: String,
    pub hand: Hand,
    /// Whether the prop is in the hand.
    pub carried: bool,
    /// The prop's grip where it is taken from or put down.
    pub spot_m: Vec3,
    /// How far the hand has gone to that spot.
    pub reach: f32,
    /// Half the prop's width, by which two hands are kept apart.
    pub half_width_m: f32,
}

/// A foot of an actor that is stepping.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FootState {
    /// The place on the actor's path that the foot stands beside, and the facing there.
    pub path_m: Vec3,
    pub yaw_deg: f32,
    /// 0 places it as the posture does, and 1 on the narrow track of a stride.
    pub stride: f32,
    pub lift_m: f32,
    /// Positive raises the heel, and negative the toe.
    pub roll_deg: f32,
    pub planted: bool,
}

/// What is on the face.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MessState {
    pub kind: MessKind,
    /// None for the kind's own.
    pub color: Option<Color>,
    pub cover: f32,
}

fn gait_or_empty<S: Serializer>(gait: &Option<Gait>, serializer: S) -> Result<S::Ok, S::Error> {
    match gait {
        Some(gait) => gait.serialize(serializer),
        None => serializer.serialize_str(""),
    }
}

fn gesture_id<S: Serializer>(gesture: &Arc<Gesture>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&gesture.id)
}
