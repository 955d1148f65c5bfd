//! A gesture at one moment: which keys it is between, and how far the body has gone into it.

use super::Side;
use super::carriage::Carriage;
use crate::state::GestureState;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::{GestureKey, Hand, HandKey};
use reelwright_util::math::{lerp, ramp, sin_turns, smoothstep, yaw_deg_of};

/// The longest that the way in and the way out take, and the most of the gesture that each may use.
const ATTACK_SEC: f32 = 0.5;
const RELEASE_SEC: f32 = 0.38;
const MOST_OF_GESTURE: f32 = 0.3;
/// The way in draws back by this much until the first share of its time, and is this far past its mark at the second.
const ANTICIPATION: (f32, f32) = (-0.16, 0.24);
const OVERSHOOT: (f32, f32) = (1.1, 0.68);

/// How far the hips shift for each degree that the trunk bends, as a share of their height.
const COUNTERPOISE: f32 = 0.003;

pub struct Playing<'a> {
    pub state: &'a GestureState,
    /// The keys on either side, and the eased share of the way between them.
    keys: [usize; 2],
    pub between: f32,
    /// 0 is at rest and 1 is in the pose. It goes a little beyond both.
    pub weight: f32,
}

impl Playing<'_> {
    pub fn new(state: &GestureState) -> Playing<'_> {
        let (gesture, elapsed_sec) = (&state.gesture, state.phase * state.duration_sec);
        let at = gesture
            .cycle_sec
            .map_or(state.phase, |cycle_sec| (elapsed_sec / cycle_sec).fract());
        let (count, repeats) = (gesture.keys.len(), gesture.cycle_sec.is_some());
        let (keys, shifts) = match gesture.keys.partition_point(|key| key.at <= at) {
            0 if repeats => ([count - 1, 0], [-1.0, 0.0]),
            next if next == count && repeats => ([count - 1, 0], [0.0, 1.0]),
            next => ([next.saturating_sub(1), next.min(count - 1)], [0.0, 0.0]),
        };
        let share = ramp(
            gesture.keys[keys[0]].at + shifts[0],
            gesture.keys[keys[1]].at + shifts[1],
            at,
        );
        let between = gesture.keys[keys[0]]
            .ease
            .as_ref()
            .map_or(0.5 - sin_turns(share / 2.0 + 0.25) / 2.0, |ease| {
                ease.0.apply(share)
            });

        let most_sec = state.duration_sec * MOST_OF_GESTURE;
        let going_in = elapsed_sec / ATTACK_SEC.min(most_sec);
        let attack = ANTICIPATION.0 * smoothstep(0.0, ANTICIPATION.1, going_in)
            + (OVERSHOOT.0 - ANTICIPATION.0) * smoothstep(ANTICIPATION.1, OVERSHOOT.1, going_in)
            + (1.0 - OVERSHOOT.0) * smoothstep(OVERSHOOT.1, 1.0, going_in);
        let release = smoothstep(
            0.0,
            RELEASE_SEC.min(most_sec),
            state.duration_sec - elapsed_sec,
        );
        Playing {
            state,
            keys,
            between,
            weight: attack * release,
        }
    }

    /// The two keys that a hand is between, if the gesture moves that hand.
    pub fn hand_keys(&self, side: Side) -> Option<[&HandKey; 2]> {
        let leads = side.is_in(self.state.gesture.hands_for(self.state.hand));
        fn of(key: &GestureKey, leads: bool) -> Option<&HandKey> {
            if leads {
                key.hand.as_ref()
            } else {
                key.other_hand.as_ref()
            }
        }
        let keys = &self.state.gesture.keys;
        let in_force = |index: usize| {
            keys[..=index]
                .iter()
                .rev()
                .chain(&keys[index..])
                .find_map(|key| of(key, leads))
        };
        Some([in_force(self.keys[0])?, in_force(self.keys[1])?])
    }

    pub fn move_body(&self, carriage: &mut Carriage, character_from_world: &Affine3A) {
        /// The trunk turns toward a target by this share of its bearing, up to this angle.
        const TOWARD_TARGET: (f32, f32) = (0.3, 40.0);
        let [from, to] = self.keys.map(|index| &self.state.gesture.keys[index]);
        let sign = if self.state.hand == Hand::Left {
            1.0
        } else {
            -1.0
        };
        let weight = self.weight * self.state.intensity;
        let mixed = |from: Vec3, to: Vec3| {
            from.lerp(to, self.between) * Vec3::new(1.0, sign, sign) * weight
        };
        let bend_deg = mixed(from.torso_deg.0, to.torso_deg.0);
        // The hips go the other way to keep the balance, which makes one curve of the whole body.
        carriage.hips_m -= Vec3::new(bend_deg.z, 0.0, bend_deg.x)
            * COUNTERPOISE
            * carriage.hips_m.y
            * carriage.standing;
        carriage.pelvis_deg += bend_deg * Vec3::new(0.15, 0.25, -0.3) * carriage.standing;
        carriage.spine_deg += bend_deg;
        carriage.lids += lerp(from.lids, to.lids, self.between) * self.weight;
        carriage.head_deg += mixed(from.head_deg.0, to.head_deg.0);
        carriage.shrug += lerp(from.shrug, to.shrug, self.between) * weight;
        carriage.brows += lerp(from.brows, to.brows, self.between) * weight;
        if self.state.has_target
            && self
                .state
                .gesture
                .hand_keys()
                .any(|key| key.from.follows_target())
        {
            let bearing_deg =
                yaw_deg_of(character_from_world.transform_point3(self.state.target_m));
            let turn_deg = (bearing_deg * TOWARD_TARGET.0).clamp(-TOWARD_TARGET.1, TOWARD_TARGET.1)
                * self.weight;
            carriage.spine_deg.y += turn_deg;
        }
    }
}
