//! Turns the body, the head and the eyes to a look. Each leaves part of the turn to the next.

use super::carriage::Carriage;
use super::{Trunk, eye_m, turned};
use crate::{ActorState, Figure};
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_util::Seed;
use reelwright_util::math::{elevation_deg_of, heading, ramp, smoothstep, yaw_deg_of};

/// The share of a turn that each part takes, and the furthest that it goes.
const BODY_TURN: (f32, f32) = (0.55, 55.0);
const HEAD_TURN: (f32, f32) = (0.65, 70.0);
const HEAD_NOD: (f32, f32) = (0.5, 26.0);
/// The shoulders follow even a look with the head, by this much of what a look with the body does.
const SHOULDER_SYMPATHY: f32 = 0.15;
/// Where the head pivots on the neck, in head space.
const PIVOT: Vec3 = Vec3::new(0.0, -0.28, -0.07);

fn taken_deg(wanted_deg: f32, (share, limit_deg): (f32, f32)) -> f32 {
    // A target straight behind could be over either shoulder, so the turn fades there rather than flipping.
    (wanted_deg * share).clamp(-limit_deg, limit_deg) * smoothstep(180.0, 165.0, wanted_deg.abs())
}

pub fn turn_body(state: &ActorState, character_from_world: &Affine3A, carriage: &mut Carriage) {
    let wanted_deg = yaw_deg_of(character_from_world.transform_point3(state.look_target_m));
    let share = state
        .look_body_share
        .max(state.look_head_share * SHOULDER_SYMPATHY)
        * (carriage.upright * Vec3::Y).y;
    let turn_deg = taken_deg(wanted_deg, BODY_TURN) * share * state.look_weight;
    carriage.pelvis_deg.y += turn_deg * 0.35 * carriage.standing;
    carriage.spine_deg.y += turn_deg * (1.0 - 0.35 * carriage.standing);
}

/// Takes head space to character space.
pub fn place_head(
    figure: &Figure,
    state: &ActorState,
    character_from_world: &Affine3A,
    carriage: &Carriage,
    trunk: &Trunk,
) -> Affine3A {
    /// People keep their heads level: the head takes only this much of the trunk's tilt.
    const FOLLOWS_TRUNK: f32 = 0.3;
    let level =
        carriage.upright * turned(Vec3::Y * (carriage.pelvis_deg.y + carriage.spine_deg.y) * 0.8);
    let rest = level.slerp(trunk.bearing, FOLLOWS_TRUNK);
    let neck_up = trunk.bones[2]
        .transform_vector3(Vec3::Y)
        .lerp(rest * Vec3::Y, 0.4)
        .normalize();
    let pivot_m = trunk.neck_m
        + neck_up * (figure.neck_m + (0.5 + PIVOT.y) * figure.head_m)
        + rest * Vec3::Z * PIVOT.z * figure.head_m / 2.0;
    let eye_level_m = pivot_m - rest * PIVOT.with_z(0.0) * figure.head_m;
    let wanted =
        rest.inverse() * (character_from_world.transform_point3(state.look_target_m) - eye_level_m);
    let look_deg = Vec3::new(
        -taken_deg(elevation_deg_of(wanted), HEAD_NOD),
        taken_deg(yaw_deg_of(wanted), HEAD_TURN),
        0.0,
    );
    let turn =
        rest * turned(look_deg * state.look_weight * state.look_head_share + carriage.head_deg);
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(figure.head_m),
        turn,
        pivot_m - turn * PIVOT * figure.head_m,
    )
}

/// The direction that both eyes look in.
pub fn gaze(
    figure: &Figure,
    state: &ActorState,
    character_from_world: &Affine3A,
    head: &Affine3A,
) -> Vec3 {
    const FURTHEST_DEG: Vec2 = Vec2::new(65.0, 45.0);
    /// Idle eyes dart this far, and hold each glance for this long.
    const GLANCE_DEG: Vec2 = Vec2::new(26.0, 10.0);
    const GLANCE_SEC: f64 = 1.3;
    let turn = Quat::from_mat3a(&(head.matrix3 * (1.0 / figure.head_m))).normalize();
    let wanted =
        turn.inverse() * (character_from_world.transform_point3(state.gaze_target_m) - eye_m(head));
    let on_target_deg =
        Vec2::new(yaw_deg_of(wanted), elevation_deg_of(wanted)).clamp(-FURTHEST_DEG, FURTHEST_DEG);
    let glance = Seed(state.seed)
        .named("glance")
        .at((state.time_sec / GLANCE_SEC) as u32);
    let restless = f32::from(glance.at(2).unit() < figure.persona.fidget)
        * ramp(1.0, 1.0, (state.time_sec / GLANCE_SEC) as f32);
    let idle_deg = Vec2::new(glance.at(0).range(-1.0, 1.0), glance.at(1).range(-1.0, 1.0))
        * GLANCE_DEG
        * restless;
    let angles_deg = idle_deg.lerp(on_target_deg, state.gaze_weight);
    turn * heading(angles_deg.x, angles_deg.y)
}
