//! Works out a hand's goal, the target of the arm's inverse kinematics, from layers of motion.
//!
//! Each layer blends over the earlier layers: the posture, the swing of a gait, floating, a carried
//! prop, gestures, and last the reach for a prop that is being picked up or put down.

use super::anchors::Anchors;
use super::controls::Controls;
use super::gesture::ActiveGesture;
use super::hand_goal::HandGoal;
use super::input::Input;
use super::side::Side;
use crate::state::{GAITS, HoldState};
use glam::Vec3;
use reelwright_spec::doc::{Anchor, Posture};
use reelwright_util::math::{lerp, sin_turns};

/// How far an arm's swing lags behind its leg's, in cycles of two steps.
const SWING_LAG_CYCLES: f32 = 0.04;
/// Half of an arm's swing, as a share of the way between the gait's two keys, at a persona's
/// `energy` of 0 and of 1.
const HALF_SWING: [f32; 2] = [0.3, 0.6];
/// The way in which a hand's path into a gesture bows, as `[out, up, forward]`: away from the body.
const ARC_DIRECTION: Vec3 = Vec3::new(0.5, -0.2, 0.8);
/// Keeps a divisor above zero.
const MIN_DIVISOR: f32 = 1e-3;

/// The goal of the hand whose anchors these are.
pub fn hand_goal(
    input: &Input,
    controls: &Controls,
    gestures: &[ActiveGesture],
    anchors: &Anchors,
) -> HandGoal {
    let state = input.state;
    let mut goal = resting(input, anchors);
    goal = with_arm_swing(goal, input, controls, anchors);
    let floating = anchors.hanging(&input.motion.float.hand);
    goal = goal.toward(floating, state.float_weight);

    let holds = || (state.holds.iter()).filter(|hold| anchors.side.is_in(hold.hand));
    if let Some(hold) = holds().find(|hold| hold.carried) {
        goal = anchors.carrying(hold);
    }
    for gesture in gestures {
        goal = with_gesture(goal, input, gesture, anchors);
    }
    for hold in holds() {
        goal = with_reach_for_prop(goal, input, hold, anchors);
    }
    goal
}

/// Where the state's blend of two postures rests the hand.
fn resting(input: &Input, anchors: &Anchors) -> HandGoal {
    let state = input.state;
    let in_posture = |posture: Posture| {
        let stance = &input.motion.postures[&posture];
        match anchors.side {
            Side::Left => anchors.hanging(&stance.left.hand),
            Side::Right => anchors.hanging(&stance.right.hand),
        }
    };
    in_posture(state.posture_a).toward(in_posture(state.posture_b), state.posture_t)
}

/// Blends in each gait's swing of the arm, between the gait's back and forward hand keys.
fn with_arm_swing(
    mut goal: HandGoal,
    input: &Input,
    controls: &Controls,
    anchors: &Anchors,
) -> HandGoal {
    let Input { state, motion, .. } = input;
    let is_crouched = state.share_of(Posture::Crouch) > 0.5;

    // Each arm swings against the leg on its own side.
    let half_swing = lerp(HALF_SWING[0], HALF_SWING[1], input.figure.persona.energy);
    let leg_lead = sin_turns(state.gait_phase - SWING_LAG_CYCLES) * anchors.side.sign();
    let forward_share = 0.5 - leg_lead * half_swing;

    let total_weight = state.gait_share() * controls.standing_weight;
    let mut blended_weight = 0.0;
    for gait in GAITS {
        let stride = motion.stride(gait, is_crouched);
        let back = anchors.hanging(&stride.hand_back);
        let forward = anchors.hanging(&stride.hand_forward);

        // The hand dips between the two keys, as a pendulum does.
        let mut swung = back.toward(forward, forward_share);
        let arc_m = back.palm_m.distance(forward.palm_m) * motion.gesture.arc;
        swung.palm_m.y -= arc_m * 2.0 * forward_share * (1.0 - forward_share);

        // The gaits still to come will scale this one's share by 1 - later_weight. Dividing by that
        // now leaves each gait with its own weight in the end.
        let weight = state.gait_weights[gait as usize] * controls.standing_weight;
        blended_weight += weight;
        let later_weight = total_weight - blended_weight;
        goal = goal.toward(swung, weight / (1.0 - later_weight).max(MIN_DIVISOR));
    }
    goal
}

/// Blends toward the gesture's pose for this hand, if the gesture moves this hand.
fn with_gesture(
    goal: HandGoal,
    input: &Input,
    gesture: &ActiveGesture,
    anchors: &Anchors,
) -> HandGoal {
    let Some(keys) = gesture.hand_keys(anchors.side) else {
        return goal;
    };
    let [from, to] = keys.map(|key| anchors.goal(key, Some(gesture.state)));
    let posed = from.toward(to, gesture.key_share);

    // A hand in the air may overshoot, or fall short in a weak gesture. One that goes to the body
    // or to a target must land on it.
    let share = match keys[1].from {
        Anchor::Shoulder | Anchor::Aim => gesture.weight * gesture.state.intensity.sqrt(),
        _ => gesture.weight.min(1.0),
    };

    // Hands travel in arcs: the path bows out by half a sine wave.
    let arc_m = goal.palm_m.distance(posed.palm_m) * input.motion.gesture.arc;
    let bow_m = arc_m * sin_turns(share.clamp(0.0, 1.0) / 2.0);
    let mut goal = goal.toward(posed, share);
    goal.palm_m += anchors.level * anchors.side.outward(ARC_DIRECTION) * bow_m;
    goal
}

/// Takes the hand toward the spot where a prop is picked up or put down.
fn with_reach_for_prop(
    goal: HandGoal,
    input: &Input,
    hold: &HoldState,
    anchors: &Anchors,
) -> HandGoal {
    let carrying = anchors.carrying(hold);
    let at_spot = HandGoal {
        palm_m: input.local_m(hold.spot_m) + anchors.beside_grip_m(hold),
        contact_weight: 1.0,
        stoop_weight: 1.0,
        ..carrying
    };

    let mut goal = goal.toward(at_spot, hold.reach);
    // No gesture may open the fingers that hold a prop.
    if hold.carried {
        goal.fingers = carrying.fingers;
    }
    goal
}
