//! All that is asked of an actor at one frame.
//!
//! An [`ActorState`] is the whole interface between a scene's timeline and a character. It says
//! what the actor is doing, and nothing of how its body is built, so one state can pose any rig.
//! `reelwright inspect` prints it, so the names of its fields are public.

use crate::acting::Acting;
use glam::{Affine3A, Quat, Vec3};
use reelwright_spec::doc::{Emotion, Gait, Gesture, Hand, LookWith, MessKind, Posture, Viseme};
use reelwright_spec::value::Color;
use serde::{Serialize, Serializer};
use std::sync::Arc;

/// The gaits, in the order of [`ActorState::gait_weights`].
pub(crate) const GAITS: [Gait; 4] = [Gait::Walk, Gait::Run, Gait::Sneak, Gait::Trot];

/// An actor at one frame. Points are in world space.
///
/// Postures and emotions are each a blend of two: `_a` is the one being left, `_b` the one being
/// taken up, and `_t` the share of the way from the first to the second.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ActorState {
    /// The frame of the episode.
    pub frame: u32,
    /// The frame whose drawing is shown. When each drawing is held for several frames, as in
    /// animation on twos, it is the first of them. All the fields below are functions of it.
    pub anim_frame: u32,
    /// Seconds from the start of the scene to `anim_frame`.
    pub time_sec: f64,
    /// How long each drawing is held.
    pub step_sec: f32,
    /// Seeds the actor's idle movements.
    pub seed: u32,
    pub visible: bool,
    /// The point of the floor that is under the hips.
    pub position_m: Vec3,
    /// The way that the body faces: 0 is toward +Z, and 90 toward +X.
    pub facing_deg: f32,

    pub posture_a: Posture,
    pub posture_b: Posture,
    pub posture_t: f32,
    /// The height above the floor of each posture's seat or bed, if it names one.
    pub seat_a_m: Option<f32>,
    pub seat_b_m: Option<f32>,
    /// How far `position_m` moves from the one posture to the other, as it goes on to a seat or off
    /// it.
    pub seating_m: Vec3,
    /// The table that it sits at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
    /// 1 while it turns or shifts on a seat, with its feet lifted so that they do not scrape.
    pub swivel: f32,

    pub emotion_a: Emotion,
    pub intensity_a: f32,
    pub emotion_b: Emotion,
    pub intensity_b: f32,
    pub emotion_t: f32,
    /// The mouth shape of the sound that is being spoken.
    pub viseme: Viseme,

    /// The point that the head is turning to.
    pub look_target_m: Vec3,
    /// The parts of the body that the latest look is made with.
    pub look_with: LookWith,
    /// 0 is straight ahead, and 1 is fully on the target.
    pub look_weight: f32,
    /// How much the head, and the trunk, take part in the look. They blend as `look_with` changes.
    pub look_head_share: f32,
    pub look_body_share: f32,
    /// The point that the eyes are on. They reach a new target before the head does.
    pub gaze_target_m: Vec3,
    /// 0 leaves the eyes idle, and 1 is fully on their target.
    pub gaze_weight: f32,

    /// The gestures in progress. Where two move the same hand, the later one wins.
    pub gestures: Vec<GestureState>,
    /// The props that the hands are reaching for, carrying or letting go.
    pub holds: Vec<HoldState>,

    /// The gait, while the actor is moving. It is printed as an empty string otherwise.
    #[serde(serialize_with = "gait_or_empty")]
    pub gait: Option<Gait>,
    /// The number of cycles of two steps since the actor began to move.
    pub gait_phase: f32,
    /// The blend weights of walk, run, sneak and trot, each from 0 to 1. In print there are three,
    /// and a trot counts as a run.
    #[serde(serialize_with = "with_trot_as_run")]
    pub gait_weights: [f32; 4],
    /// How far it has gone since it began to move.
    pub travelled_m: f32,
    pub move_speed_mps: f32,
    /// The left and the right foot, while the actor is stepping.
    pub feet: Option<[FootState; 2]>,
    /// The same for the forepaws of an animal, whose `feet` are its hind paws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forefeet: Option<[FootState; 2]>,
    /// How far hems trail from where they would hang.
    pub trail_m: Vec3,
    /// The same for the middle and the tip of loose hair.
    pub hair_trail_m: [Vec3; 2],

    /// 0 is open, and 1 is shut.
    pub blink: f32,
    /// The place in the cycle of breathing, where 1 is a whole breath.
    pub breath_phase: f32,
    /// The depth of the breath, where 1 is normal.
    pub breath_amplitude: f32,
    pub speaking: bool,
    /// Rises to 1 on the accent of a phrase.
    pub speaking_intensity: f32,

    /// The offset of the body from `position_m`, when it floats above the floor.
    pub lift_m: Vec3,
    /// 0 on the floor, and 1 at the full height of a float.
    pub float_weight: f32,
    /// Squash and stretch: the share of its height that the body loses as it lands. It is negative
    /// in a fall.
    pub squash: f32,
    pub mess: Option<MessState>,
    pub acting: Acting,
}

impl ActorState {
    /// Standing still at the origin, facing +Z.
    pub fn at_rest() -> ActorState {
        ActorState {
            visible: true,
            ..ActorState::default()
        }
    }

    /// Takes character space, in which poses are solved, to the world.
    pub fn world_from_character(&self) -> Affine3A {
        let rotation = Quat::from_rotation_y(self.facing_deg.to_radians());
        Affine3A::from_rotation_translation(rotation, self.position_m + self.lift_m)
    }

    /// The share that `posture` has in the blend of postures.
    pub fn share_of(&self, posture: Posture) -> f32 {
        f32::from(self.posture_a == posture) * (1.0 - self.posture_t)
            + f32::from(self.posture_b == posture) * self.posture_t
    }

    /// How much all the gaits together move the body: 0 when it is still, and 1 in full stride.
    pub fn gait_share(&self) -> f32 {
        self.gait_weights.iter().sum()
    }

    /// How far any hand has gone to pick up a prop or to put it down, from 0 to 1.
    pub(crate) fn reach_for_props(&self) -> f32 {
        self.holds.iter().map(|hold| hold.reach).fold(0.0, f32::max)
    }

    /// 1 while a prop is carried. It rises and falls as a hand reaches for one and lets it go.
    pub(crate) fn carrying_weight(&self) -> f32 {
        let is_carrying = self.holds.iter().any(|hold| hold.carried);
        self.reach_for_props().max(f32::from(is_carrying))
    }

    /// The same state, with its gestures as they were one drawing earlier. A smear, the streak
    /// behind a fast hand, is drawn between the two.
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
    /// The share of its duration that has passed.
    pub phase: f32,
    pub duration_sec: f32,
    /// How broadly it is made, where 1 is as it was written.
    pub intensity: f32,
    /// The hand that leads it.
    pub hand: Hand,
    /// The point that it is aimed at, if it `has_target`. In a gesture for two, such as a
    /// handshake, this is halfway between the partners' shoulders.
    pub target_m: Vec3,
    pub has_target: bool,
    /// In a gesture for two, the mean length of the partners' arms.
    pub shared_arm_m: Option<f32>,
    /// How far to the left its target was when it began. Its steps go that way.
    pub heading_deg: f32,
    /// In a gesture that has a pose for each phrase, how many times it has moved on to the next. It
    /// has a fraction during a move.
    pub beat: f32,
}

impl GestureState {
    /// A gesture with the right hand, at full strength and its own length, with no target.
    pub fn untargeted(gesture: Arc<Gesture>, phase: f32) -> GestureState {
        GestureState {
            duration_sec: gesture.duration_sec,
            gesture,
            phase,
            intensity: 1.0,
            hand: Hand::Right,
            target_m: Vec3::ZERO,
            has_target: false,
            shared_arm_m: None,
            heading_deg: 0.0,
            beat: 0.0,
        }
    }
}

/// A prop that is being reached for, carried or let go.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HoldState {
    /// The prop's id.
    pub prop: String,
    pub hand: Hand,
    /// Whether the prop is in the hand.
    pub carried: bool,
    /// The prop's grip, at the place where it is picked up or put down.
    pub spot_m: Vec3,
    /// The share of the way to that spot that the hand has gone.
    pub reach: f32,
    /// Half the prop's width. Two hands hold it this far to either side of its grip.
    pub half_width_m: f32,
    /// How far its grip is above its base.
    pub grip_height_m: f32,
}

/// The top of a table in front of a seated actor.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub top_y_m: f32,
    /// How far ahead of the hips its near edge is.
    pub edge_ahead_m: f32,
    /// It rises from 0 to 1 as the actor sits down.
    pub weight: f32,
}

/// A foot of an actor that is stepping.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FootState {
    /// The point of the actor's path that the foot is beside, and the actor's facing there.
    pub path_m: Vec3,
    pub yaw_deg: f32,
    /// A blend weight: 0 sets the foot as far to the side as the posture does, and 1 on the narrow
    /// track of a walk.
    pub stride: f32,
    /// Its height above the floor.
    pub lift_m: f32,
    /// Positive raises the heel, and negative the toes.
    pub roll_deg: f32,
    /// Whether it is on the floor.
    pub planted: bool,
}

/// Soot, cream or the like on the face.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MessState {
    pub kind: MessKind,
    /// `None` means the rig's colour for this kind of mess.
    pub color: Option<Color>,
    /// How much of the face it has spread over, from 0 to 1.
    pub cover: f32,
}

fn gait_or_empty<S: Serializer>(gait: &Option<Gait>, serializer: S) -> Result<S::Ok, S::Error> {
    match gait {
        Some(gait) => gait.serialize(serializer),
        None => serializer.serialize_str(""),
    }
}

fn with_trot_as_run<S: Serializer>(weights: &[f32; 4], serializer: S) -> Result<S::Ok, S::Error> {
    let [walk, run, sneak, trot] = *weights;
    [walk, run + trot, sneak].serialize(serializer)
}

fn gesture_id<S: Serializer>(gesture: &Arc<Gesture>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&gesture.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_turn_points_the_character_along_world_x() {
        let state = ActorState {
            position_m: Vec3::Z,
            lift_m: Vec3::Y,
            facing_deg: 90.0,
            ..ActorState::at_rest()
        };

        let ahead_m = state.world_from_character().transform_point3(Vec3::Z);
        assert!(ahead_m.abs_diff_eq(Vec3::ONE, 1e-6));
    }

    #[test]
    fn gaits_index_their_own_weights() {
        assert_eq!(GAITS.map(|gait| gait as usize), [0, 1, 2, 3]);
    }
}
