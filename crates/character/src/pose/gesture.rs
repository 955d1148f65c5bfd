//! Samples a gesture at one moment, and adds what it does to the trunk, the head and the face.
//!
//! A gesture is a list of keys (keyframes), each a pose. The body goes into it with an
//! *anticipation*, a small move the opposite way, and an *overshoot*, in which it passes the pose
//! before it settles.

use super::controls::Controls;
use super::input::Input;
use super::side::Side;
use crate::state::GestureState;
use glam::Vec3;
use reelwright_spec::doc::rig::Gesturing;
use reelwright_spec::doc::{Gesture, GestureKey, Hand, HandKey};
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep, yaw_deg_of};

/// The way in and the way out each take at most this share of a gesture's length.
const MAX_TRANSITION_SHARE: f32 = 0.3;
/// When the anticipation and the overshoot are greatest, as shares of the way in.
const ANTICIPATION_AT: f32 = 0.24;
const OVERSHOOT_AT: f32 = 0.68;

/// How far the hips shift against each degree of the trunk's bend, as a share of their height.
const HIP_SHIFT_PER_DEG: f32 = 0.003;
/// The shares of the trunk's bow, turn and lean that the pelvis adds.
const PELVIS_SHARES: Vec3 = Vec3::new(0.15, 0.25, -0.3);
/// The trunk turns toward a gesture's target by this share of the angle to it, up to a limit.
const TARGET_TURN_SHARE: f32 = 0.3;
const MAX_TARGET_TURN_DEG: f32 = 40.0;

/// A gesture at one moment.
pub struct ActiveGesture<'a> {
    pub state: &'a GestureState,
    /// The indices of the keys before and after this moment.
    keys: [usize; 2],
    /// The eased share of the way from the one key to the other.
    pub key_share: f32,
    /// 0 is at rest, and 1 is in the gesture. Anticipation and overshoot take it past both.
    pub weight: f32,
}

impl<'a> ActiveGesture<'a> {
    /// Samples the gesture at the state's `phase`.
    pub fn new(state: &'a GestureState, timing: &Gesturing) -> ActiveGesture<'a> {
        let gesture = &state.gesture;
        let elapsed_sec = state.phase * state.duration_sec;
        let at = match gesture.cycle_sec {
            Some(cycle_sec) => (elapsed_sec / cycle_sec).fract(),
            None => state.phase,
        };

        let (keys, share) = keys_around(gesture, at);
        let key_share = match &gesture.keys[keys[0]].ease {
            Some(ease) => ease.0.apply(share),
            // This is (1 - cos(π share)) / 2, the easing `inOutSine`.
            None => 0.5 - sin_turns(share / 2.0 + 0.25) / 2.0,
        };
        ActiveGesture {
            state,
            keys,
            key_share,
            weight: envelope(timing, elapsed_sec, state.duration_sec),
        }
    }

    /// The two keys that a hand is between, if the gesture moves that hand.
    pub fn hand_keys(&self, side: Side) -> Option<[&'a HandKey; 2]> {
        let gesture = &self.state.gesture;
        let is_leading = side.is_in(gesture.hands_for(self.state.hand));

        let [from, to] = self
            .keys
            .map(|index| hand_key_in_force(&gesture.keys, index, is_leading));
        Some([from?, to?])
    }

    /// Adds the gesture's movement of the trunk, the head and the face to `controls`.
    pub fn add_to(&self, input: &Input, controls: &mut Controls) {
        let [from, to] = self.keys.map(|index| &self.state.gesture.keys[index]);
        let strength = self.weight * self.state.intensity;

        // A key's positive turn and lean are toward the leading hand, but the controls' are to the
        // left, so they are mirrored for the right hand.
        let toward_hand = match self.state.hand {
            Hand::Left => Vec3::ONE,
            Hand::Right | Hand::Both => Vec3::new(1.0, -1.0, -1.0),
        };
        let angles_deg = |from: Vec3, to| from.lerp(to, self.key_share) * toward_hand * strength;

        // The hips go against the bend to keep the balance, which curves the whole body.
        let bend_deg = angles_deg(from.torso_deg.0, to.torso_deg.0);
        let tilt_deg = Vec3::new(bend_deg.z, 0.0, bend_deg.x);
        controls.hips_m -=
            tilt_deg * HIP_SHIFT_PER_DEG * controls.hips_m.y * controls.standing_weight;
        controls.pelvis_deg += bend_deg * PELVIS_SHARES * controls.standing_weight;
        controls.spine_deg += bend_deg;

        controls.head_deg += angles_deg(from.head_deg.0, to.head_deg.0);
        controls.shrug += lerp(from.shrug, to.shrug, self.key_share) * strength;
        controls.brows += lerp(from.brows, to.brows, self.key_share) * strength;
        // Eyes shut all the way even in a half-hearted gesture.
        controls.lids += lerp(from.lids, to.lids, self.key_share) * self.weight;

        if self.follows_target() {
            let target_yaw_deg = yaw_deg_of(input.local_m(self.state.target_m));
            let turn_deg = target_yaw_deg * TARGET_TURN_SHARE;
            controls.spine_deg.y +=
                turn_deg.clamp(-MAX_TARGET_TURN_DEG, MAX_TARGET_TURN_DEG) * self.weight;
        }
    }

    fn follows_target(&self) -> bool {
        let mut hand_keys = self.state.gesture.hand_keys();
        self.state.has_target && hand_keys.any(|key| key.from.follows_target())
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

/// The gesture's blend weight over time: an attack, a sustain at 1, and a release to 0.
fn envelope(timing: &Gesturing, elapsed_sec: f32, duration_sec: f32) -> f32 {
    let longest_sec = duration_sec * MAX_TRANSITION_SHARE;
    let way_in = elapsed_sec / timing.attack_sec.min(longest_sec);

    // Three eased moves in a row: back to the anticipation, out to the overshoot, and home to 1.
    let drawn_back = -timing.anticipation;
    let attack = drawn_back * smoothstep(0.0, ANTICIPATION_AT, way_in)
        + (timing.overshoot - drawn_back) * smoothstep(ANTICIPATION_AT, OVERSHOOT_AT, way_in)
        + (1.0 - timing.overshoot) * smoothstep(OVERSHOOT_AT, 1.0, way_in);

    let release_sec = timing.release_sec.min(longest_sec);
    attack * smoothstep(0.0, release_sec, duration_sec - elapsed_sec)
}

/// A hand's pose at key `index`. A key may omit a hand, so this is the latest pose given for that
/// hand, or else the next.
fn hand_key_in_force(keys: &[GestureKey], index: usize, is_leading: bool) -> Option<&HandKey> {
    let mut nearest_first = keys[..=index].iter().rev().chain(&keys[index..]);
    if is_leading {
        nearest_first.find_map(|key| key.hand.as_ref())
    } else {
        nearest_first.find_map(|key| key.other_hand.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const TIMING: Gesturing = Gesturing {
        attack_sec: 1.0,
        release_sec: 2.0,
        anticipation: 0.25,
        overshoot: 1.5,
        arc: 0.0,
    };

    #[test]
    fn the_body_draws_back_overshoots_holds_and_lets_go() {
        let weight_at = |elapsed_sec| envelope(&TIMING, elapsed_sec, 10.0);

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
