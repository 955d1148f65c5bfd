//! Places the head, and turns the trunk, the head and the eyes toward what the actor looks at.
//!
//! Each part takes a share of the turn and leaves the rest to the next. *Head space* has its origin
//! in the middle of the head and the same axes as character space, and its unit is the head's
//! height.

use super::cheat;
use super::controls::Controls;
use super::geometry::{rotation_of, yaw_rotation};
use super::input::Input;
use super::trunk::Trunk;
use crate::figure::Figure;
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_spec::doc::rig::LookShare;
use reelwright_util::Seed;
use reelwright_util::math::{elevation_deg_of, heading, smoothstep, yaw_deg_of};

/// In a look with the head alone, the trunk still makes this share of its turn.
const TRUNK_SHARE_OF_HEAD_LOOK: f32 = 0.15;
/// The share of the trunk's turn that the pelvis takes, when the actor is standing.
const PELVIS_SHARE: f32 = 0.35;
/// A target that is straight behind could be over either shoulder. From this angle on, the turn
/// fades out rather than flipping from one side to the other.
const FADES_FROM_DEG: f32 = 165.0;

/// People keep their heads level. A head at rest turns with this share of the chest's turn, and
/// then goes this share of the way to the chest's whole rotation, tilt and all.
const HEAD_SHARE_OF_CHEST_YAW: f32 = 0.8;
const HEAD_SHARE_OF_CHEST_TILT: f32 = 0.3;
/// The neck points this share of the way from the chest's up to the resting head's.
const NECK_SHARE_OF_HEAD_TILT: f32 = 0.4;
/// Below this a face is hard to read. A head that hangs already leaves a downward look to the eyes.
const DEEPEST_READABLE_NOD_DEG: f32 = 20.0;
/// How far the eyes are ahead of the middle of the head, in heads.
const EYES_FORWARD_HEADS: f32 = 0.4;

/// Where a speaker's eyes go as a line starts: this far toward the leading side, and up.
const GLANCE_AWAY_DEG: Vec2 = Vec2::new(-24.0, 14.0);

/// A posed head.
pub struct PlacedHead {
    pub character_from_head: Affine3A,
    /// How far to the left it was turned for the camera's sake. The eyes turn back by as much.
    pub cheated_deg: f32,
}

/// Adds the trunk's share of the look.
pub fn turn_trunk(input: &Input, controls: &mut Controls) {
    let state = input.state;
    let wanted_deg = yaw_deg_of(input.local_m(state.look_target_m));
    let with_head = state.look_head_share * TRUNK_SHARE_OF_HEAD_LOOK;
    let share = state.look_body_share.max(with_head) * controls.uprightness();

    let turn_deg = taken_deg(wanted_deg, input.motion.look.body_turn) * share * state.look_weight;
    controls.pelvis_deg.y += turn_deg * PELVIS_SHARE * controls.standing_weight;
    controls.spine_deg.y += turn_deg * (1.0 - PELVIS_SHARE * controls.standing_weight);
}

/// Poses the neck and the head.
pub fn place_head(input: &Input, controls: &Controls, trunk: &Trunk) -> PlacedHead {
    let Input { figure, state, .. } = input;
    let pivot = figure.skull.pivot;

    // The head is posed as if the chest were not turned for the camera, and has its own turn last.
    let chest_yaw_deg = controls.chest_yaw_deg() - controls.cheated_chest_deg;
    let bearing = yaw_rotation(-controls.cheated_chest_deg) * trunk.bearing;
    let level = controls.upright * yaw_rotation(chest_yaw_deg * HEAD_SHARE_OF_CHEST_YAW);
    let at_rest = level.slerp(bearing, HEAD_SHARE_OF_CHEST_TILT);

    // The chin is at a height of -0.5 in head space, so the pivot is 0.5 + pivot.y above it.
    let chest_up = trunk.bones[Trunk::CHEST].transform_vector3(Vec3::Y);
    let neck_up = chest_up
        .lerp(at_rest * Vec3::Y, NECK_SHARE_OF_HEAD_TILT)
        .normalize();
    let pivot_m = trunk.neck_m
        + neck_up * (figure.neck_m + (0.5 + pivot.y) * figure.head_m)
        + at_rest * Vec3::Z * pivot.z * figure.head_m / 2.0;

    // The look is aimed from straight above the pivot, at the height of the middle of the head.
    let aimed_from_m = pivot_m - at_rest * pivot.with_z(0.0) * figure.head_m;
    let to_target_m = at_rest.inverse() * (input.local_m(state.look_target_m) - aimed_from_m);
    let look_deg = Vec3::new(
        -taken_deg(elevation_deg_of(to_target_m), input.motion.look.head_nod),
        taken_deg(yaw_deg_of(to_target_m), input.motion.look.head_turn),
        0.0,
    );

    let mut look_deg = look_deg * state.look_weight * state.look_head_share;
    let excess_deg = (look_deg.x + controls.head_deg.x - DEEPEST_READABLE_NOD_DEG).max(0.0);
    let hung_deg = controls.head_deg.x.max(0.0);
    look_deg.x -= excess_deg.min(hung_deg).min(look_deg.x.max(0.0));

    let angles_deg = look_deg + controls.head_deg;
    let true_rotation = at_rest * rotation_of(angles_deg);
    let cheated_deg = cheat::head_turn_deg(input, controls, true_rotation * Vec3::Z);
    let rotation = yaw_rotation(cheated_deg) * true_rotation;
    let middle_m = pivot_m - rotation * pivot * figure.head_m;
    let scale = Vec3::splat(figure.head_m);
    PlacedHead {
        character_from_head: Affine3A::from_scale_rotation_translation(scale, rotation, middle_m),
        cheated_deg,
    }
}

/// The rotation in a transform from head space.
pub fn head_rotation(figure: &Figure, character_from_head: &Affine3A) -> Quat {
    Quat::from_mat3a(&(character_from_head.matrix3 * (1.0 / figure.head_m)))
}

/// The point between the eyes.
pub fn eye_m(figure: &Figure, character_from_head: &Affine3A) -> Vec3 {
    let eyes = Vec3::new(0.0, figure.skull.eye_line, EYES_FORWARD_HEADS);
    character_from_head.transform_point3(eyes)
}

/// The direction in which both eyes look, in character space.
pub fn gaze(input: &Input, head: &PlacedHead) -> Vec3 {
    let Input { figure, state, .. } = input;
    let character_from_head = &head.character_from_head;
    let rotation = head_rotation(figure, character_from_head).normalize();
    let max_deg = input.motion.look.eyes_max_deg;

    let to_target_m = input.local_m(state.gaze_target_m) - eye_m(figure, character_from_head);
    let in_head_m = rotation.inverse() * to_target_m;
    let on_target_deg =
        Vec2::new(yaw_deg_of(in_head_m), elevation_deg_of(in_head_m)).clamp(-max_deg, max_deg);

    let idle_deg = idle_glance_deg(input) - Vec2::X * head.cheated_deg;
    let mut angles_deg = idle_deg.lerp(on_target_deg, state.gaze_weight);
    if let [_, Some(phrase)] = state.acting.phrases
        && state.acting.glances_away
    {
        angles_deg = GLANCE_AWAY_DEG * Vec2::new(phrase.lead.sign(), 1.0);
    }
    rotation * heading(angles_deg.x, angles_deg.y)
}

/// Where eyes with no target look, as a yaw and an elevation from straight ahead.
///
/// Time is cut into equal periods. In each but the first, the persona's `fidget` is the chance that
/// the eyes dart to a random place.
fn idle_glance_deg(input: &Input) -> Vec2 {
    let idle = &input.motion.idle;
    let periods = input.state.time_sec / idle.glance_sec;
    let seed = Seed(input.state.seed).named("glance").at(periods as u32);

    let darts = seed.at(2).unit() < input.figure.persona.fidget && periods as f32 >= 1.0;
    let place = Vec2::new(seed.at(0).range(-1.0, 1.0), seed.at(1).range(-1.0, 1.0));
    place * idle.glance_deg * f32::from(darts)
}

/// How much of the angle to a target one part of the body takes.
pub fn taken_deg(wanted_deg: f32, part: LookShare) -> f32 {
    // The edges descend, so `fade` falls from 1 to 0 as the target goes straight behind.
    let fade = smoothstep(180.0, FADES_FROM_DEG, wanted_deg.abs());
    (wanted_deg * part.share).clamp(-part.max_deg, part.max_deg) * fade
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_takes_its_share_up_to_its_limit_and_none_of_a_look_straight_behind() {
        let part = LookShare {
            share: 0.5,
            max_deg: 40.0,
        };

        let taken = [30.0, -120.0, 180.0].map(|wanted_deg| taken_deg(wanted_deg, part));
        assert_eq!(taken, [15.0, -40.0, 0.0]);
    }
}
