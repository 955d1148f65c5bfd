//! Places an animal's paws, and bends each leg to reach its own.
//!
//! A leg has one joint that shows: the hock of a hind leg points back, and the wrist of a foreleg
//! points forward.

use super::spine::Spine;
use crate::animal::Quadruped;
use crate::pose::geometry::{TwoBones, rotation_of, yaw_rotation};
use crate::pose::gesture::ActiveGesture;
use crate::pose::input::Input;
use crate::pose::layers::Layers;
use crate::pose::{Arm, Leg, Side};
use crate::state::FootState;
use glam::{Affine3A, Mat3, Quat, Vec3};
use reelwright_spec::doc::{Anchor, HandKey, HandShape};
use reelwright_util::math::ramp;
use reelwright_util::math::{lerp, wrap_deg};

/// The length of a hind leg and of a foreleg, as multiples of the way from the joint to the paw.
const HIND_SLACK: f32 = 1.07;
const FORE_SLACK: f32 = 1.005;
/// The share of a leg that is above its joint.
const UPPER_SHARE: f32 = 0.58;
/// A hind leg that is folded under the body shows this share of its length.
const FOLDED_SHARE: f32 = 0.62;
/// At rest each pair stands with the left paw this far ahead of the right, in legs. Hind paws and
/// forepaws go opposite ways.
const STAGGER: f32 = 0.1;
/// Folded hind legs move out by this share of their distance from the spine.
const FOLDED_SPREAD: f32 = 0.6;
/// How far a paw hangs at the top of its step, for each leg that it is lifted.
const HANG_DEG_PER_LEG: f32 = 260.0;
const MAX_HANG_DEG: f32 = 70.0;
/// Where a raised paw goes for a hand at the shoulder, and the shares of the hand's offset that it
/// adds. Both are `[out, up, forward]`, in legs.
const RAISED_PAW: Vec3 = Vec3::new(-0.05, -0.3, 0.62);
const RAISED_SHARES: Vec3 = Vec3::new(0.7, 0.6, 0.15);
/// A foreleg that bears weight is drawn nearly straight, with this share of its fold. It has the
/// whole fold once its paw is this far up, in legs.
const PLANTED_FOLD: f32 = 0.08;
const FOLDS_BY_LIFT: f32 = 0.1;
/// A hand that is lower than this is only hanging, and lifts no paw.
const HANGS_BELOW: f32 = -0.58;
/// Where a paw goes for a hand on the face, in head space.
const PAW_ON_FACE: Vec3 = Vec3::new(0.3, -0.35, 0.45);

/// One end of the body.
#[derive(Clone, Copy)]
enum End {
    Hind,
    Fore,
}

struct Paw {
    ankle_m: Vec3,
    rotation: Quat,
}

fn paw(input: &Input, body: &Quadruped, spine: &Spine, end: End, side: Side) -> Paw {
    let Input { figure, state, .. } = input;
    let (sign, steps) = match end {
        End::Hind => (-1.0, state.feet),
        End::Fore => (1.0, state.forefeet),
    };
    let step: Option<FootState> = steps.map(|pair| pair[side as usize]);
    let at_rest = 1.0 - step.map_or(0.0, |step| step.stride);
    let lowered = spine.lowered[end as usize];
    let stagger_m = sign * side.sign() * STAGGER / 2.0 * figure.leg_m * at_rest * (1.0 - lowered);
    let offset_m = Vec3::new(
        side.sign() * figure.hip_out_m * (1.0 + FOLDED_SPREAD * lowered * f32::from(sign < 0.0)),
        figure.ankle_m + spine.floor_m,
        sign * body.body_m / 2.0 + spine.paws_ahead_m[end as usize] + stagger_m,
    );
    let Some(step) = step else {
        return Paw {
            ankle_m: offset_m,
            rotation: Quat::IDENTITY,
        };
    };

    let weight = 1.0 - state.float_weight;
    let yaw_deg = wrap_deg(step.yaw_deg - state.facing_deg) * weight;
    let on_path_m = input.local_m(step.path_m + state.lift_m) + Vec3::Y * step.lift_m;
    let hang_deg = (step.lift_m / figure.leg_m * HANG_DEG_PER_LEG).min(MAX_HANG_DEG);
    Paw {
        ankle_m: on_path_m * weight + yaw_rotation(yaw_deg) * offset_m,
        rotation: rotation_of(Vec3::new(hang_deg, yaw_deg, 0.0)),
    }
}

/// A leg stretches rather than let its paw slide.
fn bend(root_m: Vec3, ankle_m: Vec3, length_m: f32, pole: Vec3) -> TwoBones {
    let length_m = length_m.max(root_m.distance(ankle_m));
    let lengths_m = [length_m * UPPER_SHARE, length_m * (1.0 - UPPER_SHARE)];
    TwoBones::reach(root_m, ankle_m, lengths_m, pole)
}

pub fn hind(input: &Input, body: &Quadruped, spine: &Spine, side: Side) -> Leg {
    let figure = input.figure;
    let Paw { ankle_m, rotation } = paw(input, body, spine, End::Hind, side);
    let hip_m = spine.hips_m + Vec3::X * side.sign() * figure.hip_out_m;
    let length_m =
        (body.heights_m[0] - figure.ankle_m) * lerp(HIND_SLACK, FOLDED_SHARE, spine.lowered.x);
    let mut bones = bend(hip_m, ankle_m, length_m, (hip_m - ankle_m).cross(Vec3::X));
    bones.middle_m.y = bones.middle_m.y.max(spine.floor_m + figure.ankle_m);
    let sole_m = bones.end_m - Vec3::Y * figure.ankle_m;
    Leg {
        joints_m: bones.joints_m(),
        foot: rotation,
        heel_m: sole_m,
        ball_m: sole_m + rotation * Vec3::Z * figure.foot_m / 2.0,
        bones,
    }
}

pub fn fore(
    input: &Input,
    body: &Quadruped,
    spine: &Spine,
    layers: &Layers,
    character_from_head: &Affine3A,
    side: Side,
) -> Arm {
    let figure = input.figure;
    let Paw {
        mut ankle_m,
        mut rotation,
    } = paw(input, body, spine, End::Fore, side);
    let shoulder_m = spine.shoulders_m + Vec3::X * side.sign() * figure.shoulder_out_m;
    let length_m = (body.heights_m[1] - figure.ankle_m) * FORE_SLACK;

    // One forepaw stays on the floor, unless the animal is sitting.
    let mut raised = 0.0_f32;
    for gesture in &layers.gestures {
        let is_free = if side == Side::leading(gesture.state.hand) {
            1.0
        } else {
            spine.lowered.x
        };
        if let Some(goal_m) = raised_paw_m(input, gesture, shoulder_m, character_from_head, side) {
            let weight = gesture.weight() * is_free * (1.0 - input.state.gait_share()).max(0.0);
            ankle_m = ankle_m.lerp(
                shoulder_m + (goal_m - shoulder_m).clamp_length_max(length_m),
                weight,
            );
            raised = raised.max(weight);
        }
    }

    // An elbow that rests on the floor, or that holds a paw up, points down and back.
    let forward = (ankle_m - shoulder_m).cross(Vec3::X);
    let elbow_share = raised.max(spine.lowered.y);
    let fold = 1.0 - 2.0 * elbow_share;
    let straight_m = shoulder_m.distance(ankle_m);
    let lift_m = ankle_m.y - spine.floor_m - figure.ankle_m;
    let lifted = ramp(0.0, FOLDS_BY_LIFT * length_m, lift_m);
    let folding = lifted.max(elbow_share).max(PLANTED_FOLD);
    let mut bones = bend(
        shoulder_m,
        ankle_m,
        lerp(straight_m, length_m, fold.abs() * folding),
        forward * fold,
    );
    bones.middle_m.y = bones.middle_m.y.max(spine.floor_m + figure.ankle_m);
    let along_leg = (bones.end_m - bones.middle_m).normalize_or(Vec3::Z);
    rotation = rotation.slerp(Quat::from_rotation_arc(Vec3::Z, along_leg), raised);
    Arm {
        joints_m: bones.joints_m(),
        hand: Mat3::from_cols(
            rotation * Vec3::X,
            rotation * Vec3::Z,
            rotation * Vec3::NEG_Y,
        ),
        fingers: figure.rig.body.hands[&HandShape::Relaxed],
        palm_m: bones.end_m,
        shortfall_m: Vec3::ZERO,
        contact_weight: 0.0,
        bones,
    }
}

/// Where a gesture takes a forepaw, if it lifts it.
fn raised_paw_m(
    input: &Input,
    gesture: &ActiveGesture,
    shoulder_m: Vec3,
    character_from_head: &Affine3A,
    side: Side,
) -> Option<Vec3> {
    let goal_m = |key: &HandKey| match key.from {
        Anchor::Shoulder if key.offset.0.y < HANGS_BELOW => None,
        Anchor::Hip | Anchor::Back | Anchor::Belly => None,
        Anchor::Face | Anchor::Eye | Anchor::Chin | Anchor::Crown => {
            Some(character_from_head.transform_point3(side.outward(PAW_ON_FACE + key.offset.0)))
        }
        Anchor::Aim | Anchor::Target | Anchor::Between if gesture.state.has_target => {
            Some(input.local_m(gesture.state.target_m))
        }
        _ => {
            let offset = side.outward(RAISED_PAW + key.offset.0 * RAISED_SHARES);
            Some(shoulder_m + offset * input.figure.leg_m)
        }
    };
    let [from_m, to_m] = gesture.hand_keys(side)?.map(goal_m);
    Some(from_m.or(to_m)?.lerp(to_m.or(from_m)?, gesture.key_share))
}
