//! Samples a gesture at one moment, and adds what it does to the trunk, the head and the face.
//!
//! A gesture is a list of keys (keyframes), each a pose. The body goes into it with an
//! *anticipation*, a small move the opposite way, and an *overshoot*, in which it passes the pose
//! before it settles. The hips get there first, then the chest, then the leading hand.

use super::controls::Controls;
use super::geometry::yaw_rotation;
use super::input::Input;
use super::key_pose::{LedPose, Weights, snapped};
use super::side::Side;
use super::steps::FootPlace;
use crate::state::{ActorState, GestureState};
use glam::Vec3;
use reelwright_spec::doc::rig::Gesturing;
use reelwright_spec::doc::{Gesture, GestureKey, HandKey, KeyPose};
use reelwright_util::math::{eased_through, ramp, sin_turns, smoothstep, yaw_deg_of};

/// The way in and the way out each take at most this share of a gesture's length.
const MAX_TRANSITION_SHARE: f32 = 0.3;
/// When the anticipation and the overshoot are greatest, as shares of the way in.
const ANTICIPATION_AT: f32 = 0.33;
const OVERSHOOT_AT: f32 = 0.67;
/// When a hand is smeared: just before it is halfway from the one to the other.
const SMEAR_AT: f32 = 0.46;
/// The keys of the crouch that goes with the anticipation, as `[share of the way in, depth]`.
const CROUCH: [[f32; 2]; 3] = [[0.0, 0.0], [0.28, 1.0], [0.55, 0.0]];
/// The shares of the way in between which a foot steps.
const STEP_SHARES: [f32; 2] = [0.2, 0.6];

/// The time that each part takes to go in, as a share of the leading hand's.
const HIPS_PACE: f32 = 0.72;
const TRUNK_PACE: f32 = 0.86;
const OTHER_HAND_PACE: f32 = 1.17;
/// The trunk draws back this many times as far as the hand does.
const TRUNK_ANTICIPATION: f32 = 2.0;

/// The furthest to one side that a gesture's steps follow its target.
const MAX_HEADING_DEG: f32 = 60.0;
/// The trunk turns toward a gesture's target by this share of the angle to it, up to a limit.
const TARGET_TURN_SHARE: f32 = 0.3;
const MAX_TARGET_TURN_DEG: f32 = 40.0;

/// A gesture at one moment.
pub struct ActiveGesture<'a> {
    pub state: &'a GestureState,
    timing: &'a Gesturing,
    /// The indices of the keys before and after this moment.
    keys: [usize; 2],
    /// The eased share of the way from the one key to the other.
    pub key_share: f32,
    elapsed_sec: f32,
}

impl<'a> ActiveGesture<'a> {
    /// Samples the gesture at the state's `phase`.
    pub fn new(state: &'a GestureState, timing: &'a Gesturing) -> ActiveGesture<'a> {
        let elapsed_sec = state.phase * state.duration_sec;
        let (keys, key_share) = keys_in_force(state, elapsed_sec);
        ActiveGesture {
            state,
            timing,
            keys,
            key_share,
            elapsed_sec,
        }
    }

    fn lead(&self) -> Side {
        Side::leading(self.state.hand)
    }

    /// Whether this hand takes the keys' `hand` pose.
    pub fn is_leading(&self, side: Side) -> bool {
        side.is_in(self.state.gesture.hands_for(self.state.hand))
    }

    /// Whether this hand only mirrors the other. It is then set a little apart from it.
    pub fn is_twin(&self, side: Side) -> bool {
        self.is_leading(side) && side != self.lead()
    }

    /// The weight of a part with this pace: 0 at rest and 1 in the gesture. Anticipation and
    /// overshoot take it past both.
    fn weight_at(&self, pace: f32) -> f32 {
        envelope(self.timing, pace, self.elapsed_sec, self.state.duration_sec)
    }

    /// How far the gesture has taken the body over, from 0 to 1.
    pub fn weight(&self) -> f32 {
        self.weight_at(1.0).clamp(0.0, 1.0)
    }

    /// Hands that must meet something all keep the same time.
    fn hand_pace(&self, side: Side) -> f32 {
        if side == self.lead() || self.state.gesture.makes_contact() {
            1.0
        } else {
            OTHER_HAND_PACE
        }
    }

    pub fn hand_weight(&self, side: Side) -> f32 {
        self.weight_at(self.hand_pace(side))
    }

    fn way_in(&self) -> f32 {
        self.elapsed_sec / attack_sec(self.timing, self.state.duration_sec)
    }

    pub fn moves_hands(&self) -> bool {
        self.state.gesture.hand_keys().next().is_some()
    }

    pub fn moves_hips(&self) -> bool {
        let mut keys = self.state.gesture.keys.iter();
        keys.any(|key| key.pose.hips.0 != Vec3::ZERO)
    }

    /// How far the body has crouched, and the elbows folded, ahead of the move. It is from 0 to 1.
    pub fn wind_up(&self) -> f32 {
        eased_through(&CROUCH, self.way_in()) * self.state.intensity * f32::from(self.moves_hands())
    }

    /// The two keys that a hand is between, if the gesture moves that hand.
    pub fn hand_keys(&self, side: Side) -> Option<[&'a HandKey; 2]> {
        if self.is_leading(side) {
            self.in_force(|pose| pose.hand.as_ref())
        } else {
            self.in_force(|pose| pose.other_hand.as_ref())
        }
    }

    /// One part of the keys before and after this moment. A key may omit a part, so this is the
    /// latest that was given, or else the next.
    fn in_force<T>(&self, part: fn(&KeyPose) -> Option<&T>) -> Option<[&'a T; 2]> {
        let keys: &'a [GestureKey] = &self.state.gesture.keys;
        let [from, to] = self.keys.map(|index| {
            let mut nearest_first = keys[..=index].iter().rev().chain(&keys[index..]);
            nearest_first.find_map(|key| part(&key.pose))
        });
        Some([from?, to?])
    }

    fn heading_deg(&self) -> f32 {
        self.state
            .heading_deg
            .clamp(-MAX_HEADING_DEG, MAX_HEADING_DEG)
    }

    /// Where a foot is that would otherwise be at `place`.
    pub fn foot(&self, input: &Input, side: Side, place: FootPlace) -> FootPlace {
        let keys = if side == self.lead() {
            self.in_force(|pose| pose.foot.as_ref())
        } else {
            self.in_force(|pose| pose.other_foot.as_ref())
        };
        let Some(keys) = keys else {
            return place;
        };
        let scale = self.state.intensity * input.state.acting.amount * input.figure.step_scale();
        let [from, to] = keys.map(|key| FootPlace::of(key, scale));
        let mut posed = from.stepping_to(to, self.key_share);
        // An offset's x is outward, so the heading is mirrored for the right foot.
        posed.offset = yaw_rotation(self.heading_deg() * side.sign()) * posed.offset;

        let left_sec = self.state.duration_sec - self.elapsed_sec;
        let way_out = left_sec / release_sec(self.timing, self.state.duration_sec);
        let [starts, ends] = STEP_SHARES;
        place.stepping_to(posed, ramp(starts, ends, self.way_in().min(way_out)))
    }

    /// Adds the gesture's movement of the hips, the trunk, the head and the face to `controls`.
    pub fn add_to(&self, input: &Input, controls: &mut Controls) {
        let intensity = self.state.intensity;
        let amount = input.state.acting.amount;
        let trunk = self.weight_at(TRUNK_PACE);
        let weights = Weights {
            hips: self.weight_at(HIPS_PACE) * intensity * amount * input.figure.step_scale(),
            trunk: trunk.min(trunk * TRUNK_ANTICIPATION) * intensity,
            // Eyes shut all the way even in a half-hearted gesture.
            face: self.weight(),
        };

        let heading = yaw_rotation(self.heading_deg());
        for (index, share) in self
            .keys
            .into_iter()
            .zip([1.0 - self.key_share, self.key_share])
        {
            let key = LedPose {
                pose: &self.state.gesture.keys[index].pose,
                lead: self.lead(),
            };
            key.add_to(input, weights.scaled(share), heading, controls);
        }

        let crouch_m = self.timing.crouch * input.figure.height_m * self.wind_up() * amount;
        controls.hips_m.y -= crouch_m * controls.standing_weight;

        if self.follows_target() {
            let target_yaw_deg = yaw_deg_of(input.local_m(self.state.target_m));
            let turn_deg = target_yaw_deg * TARGET_TURN_SHARE;
            controls.spine_deg.y +=
                turn_deg.clamp(-MAX_TARGET_TURN_DEG, MAX_TARGET_TURN_DEG) * trunk;
        }
    }

    fn follows_target(&self) -> bool {
        let mut hand_keys = self.state.gesture.hand_keys();
        self.state.has_target && hand_keys.any(|key| key.from.follows_target())
    }
}

/// Whether this is the one drawing in which a leading hand is fastest on its way into a gesture.
pub fn is_smeared(state: &ActorState, timing: &Gesturing, side: Side) -> bool {
    state.gestures.iter().any(|gesture| {
        let active = ActiveGesture::new(gesture, timing);
        let smear_sec =
            SMEAR_AT * active.hand_pace(side) * attack_sec(timing, gesture.duration_sec);
        active.is_leading(side) && (0.0..state.step_sec).contains(&(active.elapsed_sec - smear_sec))
    })
}

/// The indices of the keys that a gesture is between, and the eased share of the way.
fn keys_in_force(state: &GestureState, elapsed_sec: f32) -> ([usize; 2], f32) {
    let gesture = &state.gesture;
    if gesture.per_phrase {
        let keys = [0, 1].map(|ahead| (state.beat as usize + ahead) % gesture.keys.len());
        return (keys, snapped(state.beat.fract()));
    }

    let at = match gesture.cycle_sec {
        Some(cycle_sec) => (elapsed_sec / cycle_sec).fract(),
        None => state.phase,
    };
    let (keys, share) = keys_around(gesture, at);
    match &gesture.keys[keys[0]].ease {
        Some(ease) => (keys, ease.0.apply(share)),
        // This is (1 - cos(π share)) / 2, the easing `inOutSine`.
        None => (keys, 0.5 - sin_turns(share / 2.0 + 0.25) / 2.0),
    }
}

/// The indices of the keys on either side of `at`, and the share of the way between them.
fn keys_around(gesture: &Gesture, at: f32) -> ([usize; 2], f32) {
    let keys = &gesture.keys;
    let last = keys.len() - 1;
    let next = keys.partition_point(|key| key.at <= at);

    // In a gesture that repeats, the last key of one cycle leads to the first key of the next.
    let repeats = gesture.cycle_sec.is_some();
    if repeats && next == 0 {
        return ([last, 0], ramp(keys[last].at - 1.0, keys[0].at, at));
    }
    if repeats && next > last {
        return ([last, 0], ramp(keys[last].at, keys[0].at + 1.0, at));
    }

    let from = next.saturating_sub(1);
    let to = next.min(last);
    ([from, to], ramp(keys[from].at, keys[to].at, at))
}

fn attack_sec(timing: &Gesturing, duration_sec: f32) -> f32 {
    timing.attack_sec.min(duration_sec * MAX_TRANSITION_SHARE)
}

fn release_sec(timing: &Gesturing, duration_sec: f32) -> f32 {
    timing.release_sec.min(duration_sec * MAX_TRANSITION_SHARE)
}

/// A blend weight over time: an attack that `pace` lengthens, a sustain at 1, and a release to 0.
fn envelope(timing: &Gesturing, pace: f32, elapsed_sec: f32, duration_sec: f32) -> f32 {
    let attack = [
        [0.0, 0.0],
        [ANTICIPATION_AT, -timing.anticipation],
        [OVERSHOOT_AT, timing.overshoot],
        [1.0, 1.0],
    ];
    let way_in = elapsed_sec / (attack_sec(timing, duration_sec) * pace);
    let left_sec = duration_sec - elapsed_sec;
    eased_through(&attack, way_in) * smoothstep(0.0, release_sec(timing, duration_sec), left_sec)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const TIMING: Gesturing = Gesturing {
        attack_sec: 1.0,
        release_sec: 2.0,
        anticipation: 0.25,
        crouch: 0.0,
        overshoot: 1.5,
        arc: 0.0,
    };

    #[test]
    fn the_body_draws_back_overshoots_holds_and_lets_go() {
        let weight_at = |elapsed_sec| envelope(&TIMING, 1.0, elapsed_sec, 10.0);

        let moments_sec = [0.0, ANTICIPATION_AT, OVERSHOOT_AT, 5.0, 9.0, 10.0];
        assert_eq!(moments_sec.map(weight_at), [0.0, -0.25, 1.5, 1.0, 0.5, 0.0]);
    }

    #[test]
    fn only_a_gesture_that_repeats_wraps_from_its_last_key_to_its_first() {
        let keys = json!([{"at": 0.25}, {"at": 0.75}]);
        let mut gesture: Gesture =
            serde_json::from_value(json!({"id": "x", "keys": keys})).unwrap();
        assert_eq!(keys_around(&gesture, 0.5), ([0, 1], 0.5));
        assert_eq!(keys_around(&gesture, 0.875).0, [1, 1]);

        gesture.cycle_sec = Some(1.0);
        assert_eq!(keys_around(&gesture, 0.875), ([1, 0], 0.25));
        assert_eq!(keys_around(&gesture, 0.125), ([1, 0], 0.75));
    }
}
