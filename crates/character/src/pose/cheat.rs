//! *Cheating*: turning a pose toward the camera, as actors and animators do, so that it can be
//! read.
//!
//! The eyes keep their target, and hands still land on theirs. A *view angle* is how far to the
//! left of where a part faces the camera is.

use super::controls::Controls;
use super::input::Input;
use super::side::Side;
use crate::design::span::Span;
use glam::Vec3;
use reelwright_util::math::{wrap_deg, yaw_deg_of};

/// The furthest that the chest or the head is turned.
const MAX_TURN_DEG: f32 = 50.0;
/// Someone who is seen from behind is left so. The turn fades out over these view angles.
const FADE_OUT_DEG: Span = Span::new(135.0, 102.0);
/// The share of the chest's turn that the pelvis takes, when the actor is standing.
const PELVIS_SHARE: f32 = 0.6;
/// The share that the feet take.
const FEET_SHARE: f32 = 0.55;
/// A hand in the air is swung aside until it is no more than this share of its distance from the
/// shoulder toward the camera or away. That leaves 80% of the arm's length to be seen.
const MAX_DEPTH_SHARE: f32 = 0.6;
/// The swing changes sides smoothly over about this share of that distance across the picture.
const SIDE_CHANGE_SHARE: f32 = 0.08;
/// The tangent of the angle by which a level palm is tipped.
const PALM_TIP: f32 = 0.7;

/// How much the actor is cheated. Someone who walks, lies or reaches keeps the true facing.
pub fn weight(input: &Input, controls: &Controls, contact_weight: f32) -> f32 {
    let acting = &input.state.acting;
    let freedom =
        (1.0 - input.state.gait_share()) * (1.0 - contact_weight) * controls.uprightness();
    acting.faces_partner * acting.amount * freedom.max(0.0)
}

/// How far to the left something that faces `yaw_deg` turns, to come to `wanted_deg` of the camera.
fn turn_deg(input: &Input, yaw_deg: f32, wanted_deg: f32) -> f32 {
    turn_for_view_deg(
        wrap_deg(yaw_deg_of(input.toward_camera()) - yaw_deg),
        wanted_deg,
    )
}

fn turn_for_view_deg(view_deg: f32, wanted_deg: f32) -> f32 {
    let size_deg = (view_deg.abs() - wanted_deg).clamp(0.0, MAX_TURN_DEG);
    size_deg.copysign(view_deg) * FADE_OUT_DEG.smoothstep(view_deg.abs())
}

/// How far to the left the feet of someone who stands side on are turned, so that one leg does not
/// hide the other. They would slide if they followed a camera, so they open toward +Z, from which
/// sets are seen. `facing_deg` is in the world.
pub fn feet_opening_deg(input: &Input, side: Side, facing_deg: f32) -> f32 {
    let wanted_deg = input.figure.rig.acting.cheated_body_deg;
    let turn_deg = turn_for_view_deg(wrap_deg(-facing_deg), wanted_deg);
    turn_deg * FEET_SHARE * input.state.acting.amount * input.foot_weight(side)
}

/// Turns the pelvis and the chest.
pub fn turn_trunk(input: &Input, weight: f32, controls: &mut Controls) {
    let turn_deg = turn_deg(input, 0.0, input.figure.rig.acting.cheated_body_deg) * weight;
    let pelvis_share = PELVIS_SHARE * controls.standing_weight;
    controls.pelvis_deg.y += turn_deg * pelvis_share;
    controls.spine_deg.y += turn_deg * (1.0 - pelvis_share);
    controls.cheat_weight = weight;
    controls.cheated_chest_deg = turn_deg;
}

/// How far to the left a head turns that would otherwise face along `forward`.
pub fn head_turn_deg(input: &Input, controls: &Controls, forward: Vec3) -> f32 {
    let wanted_deg = input.figure.rig.acting.cheated_head_deg;
    turn_deg(input, yaw_deg_of(forward), wanted_deg) * controls.cheat_weight
}

/// Tips an upturned palm toward the camera, which would otherwise see only the edge of the hand.
pub fn palm_in_view(input: &Input, palm_direction: Vec3, weight: f32) -> Vec3 {
    let tip = PALM_TIP * palm_direction.y.max(0.0) * weight * input.state.acting.amount;
    palm_direction + input.toward_camera() * tip
}

/// Swings the vector along an arm or a hand so that it is not seen end on. One that points straight
/// at the camera goes the way of `outward`.
pub fn swung_into_view(input: &Input, offset_m: Vec3, outward: Vec3) -> Vec3 {
    let toward_camera = input.toward_camera();
    let length_m = offset_m.length();
    let depth_m = offset_m.dot(toward_camera);
    let max_depth_m = length_m * MAX_DEPTH_SHARE;
    if depth_m.abs() <= max_depth_m {
        return offset_m;
    }

    let right = Vec3::Y.cross(toward_camera);
    let across_m = offset_m.dot(right);
    let softness_m = length_m * SIDE_CHANGE_SHARE;
    let leaning_m = across_m + outward.dot(right) * softness_m;
    let side = (leaning_m / softness_m).clamp(-1.0, 1.0);

    // The swing keeps the hand's height and its distance from the shoulder.
    let wide_m = (across_m * across_m + depth_m * depth_m - max_depth_m * max_depth_m).sqrt();
    let swung_m = right * wide_m.copysign(side)
        + toward_camera * max_depth_m.copysign(depth_m)
        + Vec3::Y * offset_m.y;
    offset_m.lerp(swung_m, side.abs() * input.state.acting.amount)
}
