//! Works out a hand's goal, the target of the arm's inverse kinematics, from layers of motion.
//!
//! Each layer blends over the earlier layers: the posture, the attitude, the pose of a spoken
//! phrase, the swing of a gait, floating, a carried prop, gestures, and last the reach for a prop
//! that is being picked up or put down.

use super::anchors::Anchors;
use super::attitude::Attitude;
use super::controls::Controls;
use super::gesture::ActiveGesture;
use super::hand_goal::{HandGoal, full_reach_m};
use super::input::Input;
use super::layers::Layers;
use super::side::Side;
use super::speech;
use super::table::TableTop;
use crate::state::{GAITS, HoldState};
use glam::Vec3;
use reelwright_spec::doc::{Anchor, Gait, HandKey, HandShape, Posture};
use reelwright_util::math::{lerp, sin_turns};

/// How far an arm's swing lags behind its leg's, and a wrist's behind its arm's, in cycles of two
/// steps.
const SWING_LAG_CYCLES: f32 = 0.04;
const WRIST_LAG_CYCLES: f32 = 0.08;
/// How far the fingers trail a swinging arm, as a share of a full bend. This makes about 25°.
const WRIST_DRAG: f32 = 0.32;
/// Half of an arm's swing, as a share of the way between the gait's two keys, at a persona's
/// `energy` of 0 and of 1.
const HALF_SWING: [f32; 2] = [0.3, 0.6];
/// The way in which a hand's path into a pose bows, as `[out, up, forward]`: away from the body.
const ARC_DIRECTION: Vec3 = Vec3::new(0.5, -0.2, 0.8);
/// The share of the way to the shoulder that a hand is drawn in as a gesture winds up.
const WIND_UP_FOLD: f32 = 0.22;
/// Of two hands in the air in the same pose, the second is this much lower, in arm lengths.
const TWIN_DROP: f32 = 0.15;
/// A key that puts a hand this far below the shoulder, in arm lengths, is of an arm that hangs.
const HANGS_BELOW: f32 = -0.58;
/// Keeps a divisor above zero.
const MIN_DIVISOR: f32 = 1e-3;

/// The goal of the hand whose anchors these are.
pub fn hand_goal(
    input: &Input,
    controls: &Controls,
    layers: &Layers,
    anchors: &Anchors,
) -> HandGoal {
    let state = input.state;
    let table = TableTop::of(input);
    let mut at_rest = resting(input, anchors);
    if let Some(table) = &table {
        at_rest = table.rest(at_rest, input, anchors.side, anchors.shoulder_m());
    }
    let acted = with_acting(at_rest, input, layers, anchors);
    let mut goal = at_rest.toward(acted, controls.uprightness());
    goal = with_arm_swing(goal, input, controls, layers, anchors);
    let floating = anchors.hanging(&input.motion.float.hand);
    goal = goal.toward(floating, state.float_weight);

    let holds = || (state.holds.iter()).filter(|hold| anchors.side.is_in(hold.hand));
    let carried = holds().find(|hold| hold.carried);
    if let Some(hold) = carried {
        goal = anchors.carrying(hold);
    }

    // A gesture's second hand gives way to a prop, and to a gesture that the hand leads.
    let is_leading = |gesture: &&ActiveGesture| gesture.is_leading(anchors.side);
    for gesture in layers
        .gestures
        .iter()
        .filter(|gesture| !is_leading(gesture))
    {
        if carried.is_none() || gesture.state.gesture.makes_contact() {
            goal = with_gesture(goal, input, gesture, anchors);
        }
    }
    for gesture in layers.gestures.iter().filter(is_leading) {
        goal = with_gesture(goal, input, gesture, anchors);
    }
    if let Some(table) = &table {
        goal = table.clear(goal, input, carried);
    }
    for hold in holds() {
        goal = with_reach_for_prop(goal, input, hold, anchors);
    }
    goal
}

/// Blends in the attitude, and then the pose of a spoken phrase.
fn with_acting(at_rest: HandGoal, input: &Input, layers: &Layers, anchors: &Anchors) -> HandGoal {
    let posed = |under: HandGoal, key: Option<(&HandKey, f32)>| match key {
        Some((key, share)) => {
            under.toward(anchors.clear_of_trunk(key), share * room_for(input, key))
        }
        None => under,
    };
    let attitudes = &layers.attitudes;
    let carrying = input.state.carrying_weight();
    let [from, to] = attitudes.ends.each_ref().map(|end| {
        // A table takes the hands from a persona's stance, but not from a feeling.
        let on_table = input.state.table.map_or(0.0, |table| table.weight);
        let given_up = (carrying * f32::from(end.needs_both_hands()))
            .max(on_table * f32::from(!end.has_emotions_limbs()));
        posed(at_rest, end.hand(anchors.side)).toward(at_rest, given_up)
    });
    let held = along_arc(from, to, attitudes.share, input, anchors);

    let [from, to] = input.state.acting.phrases.map(|phrase| {
        let key = phrase.and_then(|phrase| speech::hand(input, phrase, anchors.side));
        let goal = posed(held, key);
        if key.is_some_and(|(key, _)| key.shape == HandShape::Point) {
            goal
        } else {
            clenched(goal, input, layers)
        }
    });
    let spoken = along_arc(from, to, speech::phrase_share(input), input, anchors);
    let kept = attitudes.share_of(Attitude::keeps_hands);
    held.toward(spoken, (1.0 - kept) * (1.0 - layers.gesturing_weight()))
}

/// The same goal with a fist and a straight wrist, in a mood that clenches them.
fn clenched(goal: HandGoal, input: &Input, layers: &Layers) -> HandGoal {
    let fist = HandGoal {
        fingers: input.figure.rig.body.hands[&HandShape::Fist],
        finger_direction: Vec3::ZERO,
        ..goal
    };
    goal.toward(fist, layers.attitudes.share_of(Attitude::clenches))
}

/// 1 if a hand can take a key that nobody asked for. An arm that hangs would pass through the lap
/// of someone who is not standing, and a hand behind the back through the chair.
fn room_for(input: &Input, key: &HandKey) -> f32 {
    let hangs = key.from == Anchor::Shoulder && key.offset.0.y < HANGS_BELOW;
    if hangs || key.from == Anchor::Back {
        input.footwork_weight()
    } else {
        1.0
    }
}

/// Hands travel in arcs: the path bows out by half a sine wave.
fn along_arc(
    from: HandGoal,
    to: HandGoal,
    share: f32,
    input: &Input,
    anchors: &Anchors,
) -> HandGoal {
    let arc_m = from.palm_m.distance(to.palm_m) * input.motion.gesture.arc;
    let bow_m = arc_m * sin_turns(share.clamp(0.0, 1.0) / 2.0);
    let mut goal = from.toward(to, share);
    goal.palm_m += anchors.level * anchors.side.outward(ARC_DIRECTION) * bow_m;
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
    layers: &Layers,
    anchors: &Anchors,
) -> HandGoal {
    let Input { state, motion, .. } = input;
    if state.gait_share() == 0.0 {
        return goal;
    }
    let is_crouched = state.share_of(Posture::Crouch) > 0.5;

    // Each arm swings against the leg on its own side.
    let mood_swing = layers.attitudes.in_walk(|walk| walk.swing);
    let half_swing = lerp(HALF_SWING[0], HALF_SWING[1], input.figure.persona.energy);
    let phase = state.gait_phase - SWING_LAG_CYCLES;
    let leg_lead = sin_turns(phase) * anchors.side.sign();
    let forward_share = 0.5 - leg_lead * half_swing * mood_swing.max(1.0);
    // The fingers trail against the arm's speed, which is a quarter of a cycle ahead of its place.
    let drag = sin_turns(phase + 0.25 - WRIST_LAG_CYCLES) * anchors.side.sign() * WRIST_DRAG;

    // A mood may keep the arms still in a walk, but not in a run or a sneak.
    let weights = GAITS.map(|gait| {
        let swing = if gait == Gait::Walk {
            mood_swing.min(1.0)
        } else {
            1.0
        };
        state.gait_weights[gait as usize] * controls.standing_weight * swing
    });
    let mut later_weight: f32 = weights.iter().sum();

    for (gait, weight) in GAITS.into_iter().zip(weights) {
        let stride = motion.stride(gait, is_crouched);
        let back = anchors.hanging(&stride.hand_back);
        let forward = anchors.hanging(&stride.hand_forward);

        // The hand dips between the two keys, as a pendulum does.
        let mut swung = back.toward(forward, forward_share);
        let arc_m = back.palm_m.distance(forward.palm_m) * motion.gesture.arc;
        swung.palm_m.y -= arc_m * 2.0 * forward_share * (1.0 - forward_share);
        swung.finger_direction += anchors.level * Vec3::Z * drag;
        let swung = clenched(swung, input, layers);

        // The gaits still to come will scale this one's share by 1 - later_weight. Dividing by that
        // now leaves each gait with its own weight in the end.
        later_weight -= weight;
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
    let side = anchors.side;
    let Some(keys) = gesture.hand_keys(side) else {
        return goal;
    };
    let [from, to] = keys.map(|key| anchors.goal(key, Some(gesture.state)));
    let mut posed = from.toward(to, gesture.key_share);
    if gesture.is_twin(side) && keys[1].from == Anchor::Shoulder {
        posed.palm_m.y -= TWIN_DROP * full_reach_m(input.figure) * input.state.acting.amount;
    }

    // A hand in the air may overshoot, or fall short in a weak gesture. One that goes to the body
    // or to a target must land on it.
    let mut share = gesture.hand_weight(side);
    if keys[1].from.is_in_air() {
        share *= gesture.state.intensity.sqrt();
    } else {
        share = share.min(1.0);
    }
    if !gesture.is_leading(side) {
        share *= room_for(input, keys[1]);
    }

    let mut goal = along_arc(goal, posed, share, input, anchors);
    goal.palm_m = (goal.palm_m).lerp(anchors.shoulder_m(), WIND_UP_FOLD * gesture.wind_up());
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
