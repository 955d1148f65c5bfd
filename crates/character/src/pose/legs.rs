//! Places the feet, lowers the hips until the legs reach them, and bends the knees.

use super::carriage::Carriage;
use super::{Leg, Side, turned, two_bone};
use crate::{ActorState, Figure};
use glam::{Quat, Vec3, Vec3Swizzles};
use reelwright_util::math::{lerp, wrap_deg};

/// Where the sole rolls, in foot lengths ahead of the ankle.
const HEEL: f32 = -0.2;
const BALL: f32 = 0.68;
/// In a stride the feet come this far in under the body, as a share of the hips' width, and turn out this little.
const STRIDE_TRACK: f32 = 0.75;
const STRIDE_TOE_OUT_DEG: f32 = 7.0;

pub struct Foot {
    ankle_m: Vec3,
    turn: Quat,
    yaw_deg: f32,
}

pub fn place_feet(figure: &Figure, state: &ActorState, carriage: &Carriage) -> [Foot; 2] {
    let character_from_world = state.world_from_character().inverse();
    Side::BOTH.map(|side| {
        let mut beside_m = carriage.feet_m[side as usize] + Vec3::X * figure.hip_out_m();
        let mut toe_out_deg = carriage.toe_out_deg[side as usize];
        let (mut path_m, mut yaw_deg, mut roll_deg) = (Vec3::ZERO, 0.0, 0.0);
        if let Some(foot) = state.feet.map(|feet| feet[side as usize]) {
            let stepping = carriage.standing * (1.0 - state.float_weight);
            beside_m = beside_m.lerp(
                Vec3::X * figure.hip_out_m() * STRIDE_TRACK,
                foot.stride * stepping,
            );
            toe_out_deg = lerp(toe_out_deg, STRIDE_TOE_OUT_DEG, foot.stride * stepping);
            path_m = (character_from_world.transform_point3(foot.path_m + state.lift_m)
                + Vec3::Y * foot.lift_m)
                * stepping;
            yaw_deg = wrap_deg(foot.yaw_deg - state.facing_deg) * stepping;
            roll_deg = foot.roll_deg * stepping;
        }
        let floor_m = path_m + turned(Vec3::Y * yaw_deg) * side.outward(beside_m);
        let yaw_deg = yaw_deg + toe_out_deg * side.sign();
        let (flat, rolled) = (
            turned(Vec3::Y * yaw_deg),
            turned(Vec3::new(roll_deg, yaw_deg, 0.0)),
        );
        let pivot_m = Vec3::Z * figure.foot_m * if roll_deg > 0.0 { BALL } else { HEEL };
        let ankle_m = floor_m + flat * pivot_m + rolled * (Vec3::Y * figure.ankle_m - pivot_m);
        Foot {
            ankle_m,
            turn: turned(Vec3::new(roll_deg - carriage.toe_up_deg, yaw_deg, 0.0)),
            yaw_deg,
        }
    })
}

fn hip_m(figure: &Figure, side: Side, carriage: &Carriage) -> Vec3 {
    carriage.hips_m + turned(carriage.pelvis_deg) * Vec3::X * side.sign() * figure.hip_out_m()
}

pub fn lower_hips(figure: &Figure, feet: &[Foot; 2], carriage: &mut Carriage) {
    /// A knee never quite locks, and a foot flung further than this share of the leg pulls the hips no lower.
    const STRAIGHTEST: f32 = 0.998;
    const WIDEST: f32 = 0.85;
    let reach_m = 2.0 * figure.leg_bone_m() * STRAIGHTEST;
    let excess_m = Side::BOTH.map(|side| {
        let span_m = hip_m(figure, side, carriage) - feet[side as usize].ankle_m;
        let across_m = span_m.xz().length().min(reach_m * WIDEST);
        span_m.y - (reach_m * reach_m - across_m * across_m).sqrt()
    });
    carriage.hips_m.y -= excess_m[0].max(excess_m[1]).clamp(0.0, reach_m / 2.0) * carriage.standing;
}

pub fn leg(figure: &Figure, side: Side, foot: &Foot, carriage: &Carriage) -> Leg {
    /// How much of the foot's turn the knee follows.
    const KNEE_FOLLOW: f32 = 0.7;
    let hip_m = hip_m(figure, side, carriage);
    let across = turned(Vec3::Y * foot.yaw_deg * KNEE_FOLLOW) * Vec3::X;
    let pole = (foot.ankle_m - hip_m).cross(across);
    let [knee_m, ankle_m] = two_bone(hip_m, foot.ankle_m, [figure.leg_bone_m(); 2], pole);
    let sole_m =
        |ahead: f32| ankle_m + foot.turn * Vec3::new(0.0, -figure.ankle_m, ahead * figure.foot_m);
    Leg {
        joints_m: [hip_m, knee_m, ankle_m],
        foot: foot.turn,
        heel_m: sole_m(HEEL),
        ball_m: sole_m(BALL),
    }
}
