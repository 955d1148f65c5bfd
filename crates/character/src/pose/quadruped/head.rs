//! Places an animal's head on its neck, turns it to look, and takes its mouth to a prop.

use super::spine::Spine;
use crate::animal::Quadruped;
use crate::pose::cheat;
use crate::pose::controls::Controls;
use crate::pose::geometry::{rotation_of, yaw_rotation};
use crate::pose::input::Input;
use crate::pose::look::{PlacedHead, taken_deg};
use crate::pose::solved::MouthGrip;
use crate::state::GAITS;
use glam::{Affine3A, Vec3};
use reelwright_util::math::{elevation_deg_of, yaw_deg_of};

/// The shares of the head's turn and of its nod that the neck follows.
const NECK_FOLLOWS: Vec3 = Vec3::new(0.5, 0.35, 0.4);
/// The share of a person's bow of the trunk that lowers the neck.
const BOW_SHARE: f32 = 0.8;
/// How far the head tips toward a prop that is straight below it.
const REACH_NOD_DEG: f32 = 45.0;
/// Where the grip of a prop is from the mouth, in half widths of the prop.
const PROP_FROM_MOUTH: Vec3 = Vec3::new(0.0, -0.45, 0.3);
/// The longest that the neck gets in a reach, as a multiple of its length.
const MAX_NECK_STRETCH: f32 = 1.7;

pub fn place(
    input: &Input,
    body: &Quadruped,
    spine: &Spine,
    controls: &Controls,
) -> (PlacedHead, MouthGrip) {
    let state = input.state;
    let look = &input.motion.look;
    let at_rest_m = spine.shoulders_m + body.head_offset_m;
    let to_target_m = input.local_m(state.look_target_m) - at_rest_m;
    let look_deg = Vec3::new(
        -taken_deg(elevation_deg_of(to_target_m), look.head_nod),
        taken_deg(yaw_deg_of(to_target_m), look.head_turn),
        0.0,
    );
    let mut angles_deg = look_deg * state.look_weight * state.look_head_share + controls.head_deg;

    let reaching = state
        .holds
        .iter()
        .max_by(|one, other| one.reach.total_cmp(&other.reach));
    let (spot_m, reach) = reaching.map_or((at_rest_m, 0.0), |hold| {
        (input.local_m(hold.spot_m), hold.reach)
    });
    let to_spot_m = spot_m - spine.shoulders_m;
    let nod_deg = -elevation_deg_of(spot_m - at_rest_m) / 90.0 * REACH_NOD_DEG;
    let reach_deg = Vec3::new(
        nod_deg,
        taken_deg(yaw_deg_of(to_spot_m), look.head_turn),
        0.0,
    );
    angles_deg = angles_deg.lerp(reach_deg, reach);

    let gait_bow = |gait| input.motion.gaits[&gait].bow_deg * state.gait_weights[gait as usize];
    let lowered_deg = spine.neck_deg + GAITS.map(gait_bow).iter().sum::<f32>();
    let bow_deg = controls.spine_deg.x * BOW_SHARE * (1.0 - state.gait_share()).max(0.0);
    let neck = rotation_of(angles_deg * NECK_FOLLOWS + Vec3::X * (lowered_deg + bow_deg));

    let true_rotation = rotation_of(angles_deg);
    let cheated_deg = cheat::head_turn_deg(input, controls, true_rotation * Vec3::Z);
    let rotation = yaw_rotation(cheated_deg) * true_rotation;
    // The jaws close on the edge of a prop, so that the rest of it is clear of the muzzle.
    let past_mouth_m = PROP_FROM_MOUTH * reaching.map_or(0.0, |hold| hold.half_width_m);
    let to_mouth_m = rotation * (body.mouth * body.head_m + past_mouth_m);
    let wanted_m = (neck * body.head_offset_m).lerp(to_spot_m - to_mouth_m, reach);
    let offset_m = wanted_m.clamp_length_max(body.head_offset_m.length() * MAX_NECK_STRETCH);
    let middle_m = spine.shoulders_m + offset_m;

    let scale = Vec3::splat(body.head_m);
    let head = PlacedHead {
        character_from_head: Affine3A::from_scale_rotation_translation(scale, rotation, middle_m),
        cheated_deg,
    };
    let grip = MouthGrip {
        at_m: middle_m + to_mouth_m,
        shortfall_m: wanted_m - offset_m,
    };
    (head, grip)
}
