//! Places the feet, lowers the hips until the legs can reach them, and bends the knees.
//!
//! All is in character space, which has the floor at a height of 0 and the body facing +Z.

use super::controls::Controls;
use super::geometry::{BoneAxes, TwoBones, rotation_of, yaw_rotation};
use super::input::Input;
use super::joint::JointTransform;
use super::side::Side;
use crate::figure::Figure;
use glam::{Quat, Vec3, Vec3Swizzles};
use reelwright_util::math::{lerp, wrap_deg};

/// The two points on which a sole rolls, in foot lengths ahead of the ankle.
const HEEL_AHEAD_FEET: f32 = -0.2;
const BALL_AHEAD_FEET: f32 = 0.68;
/// In mid-stride the feet track under the body, at this share of the hip joints' distance apart,
/// and are turned out only a little.
const STRIDE_TRACK_SHARE: f32 = 0.75;
const STRIDE_TOE_OUT_DEG: f32 = 7.0;
/// A knee never quite locks: a standing leg reaches this share of its full length.
const STRAIGHTEST_SHARE: f32 = 0.998;
/// A foot that is further from under its hip than this share of the leg pulls the hips no lower.
const WIDEST_SHARE: f32 = 0.85;
/// The share of the foot's turn that the knee follows.
const KNEE_FOLLOW_SHARE: f32 = 0.7;
/// A leg in the T-pose: it points down, and its knee bends about -X.
const REST_AXES: BoneAxes = BoneAxes {
    along: Vec3::NEG_Y,
    across: Vec3::NEG_X,
};

/// Where a foot is wanted.
pub struct FootGoal {
    ankle_m: Vec3,
    rotation: Quat,
    yaw_deg: f32,
}

impl FootGoal {
    pub fn new(input: &Input, controls: &Controls, side: Side) -> FootGoal {
        let Input { figure, state, .. } = input;

        // The posture puts the foot beside the actor's own place on the floor.
        let mut beside_m = controls.feet_m[side as usize] + Vec3::X * figure.hip_out_m();
        let mut toe_out_deg = controls.toe_out_deg[side as usize];
        let mut on_path_m = Vec3::ZERO;
        let mut path_yaw_deg = 0.0;
        let mut roll_deg = 0.0;

        // A step puts it beside some other point of the actor's path.
        if let Some(feet) = &state.feet {
            let step = &feet[side as usize];
            let stepping = controls.standing * (1.0 - state.float_weight);
            let track_m = Vec3::X * figure.hip_out_m() * STRIDE_TRACK_SHARE;
            beside_m = beside_m.lerp(track_m, step.stride * stepping);
            toe_out_deg = lerp(toe_out_deg, STRIDE_TOE_OUT_DEG, step.stride * stepping);

            let floor_m = input.local_m(step.path_m + state.lift_m);
            on_path_m = (floor_m + Vec3::Y * step.lift_m) * stepping;
            path_yaw_deg = wrap_deg(step.yaw_deg - state.facing_deg) * stepping;
            roll_deg = step.roll_deg * stepping;
        }

        let floor_m = on_path_m + yaw_rotation(path_yaw_deg) * side.outward(beside_m);
        let yaw_deg = path_yaw_deg + toe_out_deg * side.sign();
        FootGoal {
            ankle_m: rolled_ankle_m(figure, floor_m, yaw_deg, roll_deg),
            rotation: rotation_of(Vec3::new(roll_deg - controls.toe_up_deg, yaw_deg, 0.0)),
            yaw_deg,
        }
    }
}

/// The ankle of a foot that would stand at `floor_m` if it were flat. A positive roll raises the
/// heel about the ball, and a negative one the toes about the heel, so the sole does not slide.
fn rolled_ankle_m(figure: &Figure, floor_m: Vec3, yaw_deg: f32, roll_deg: f32) -> Vec3 {
    let pivot_ahead_feet = if roll_deg > 0.0 {
        BALL_AHEAD_FEET
    } else {
        HEEL_AHEAD_FEET
    };
    let pivot_m = Vec3::Z * figure.foot_m * pivot_ahead_feet;

    let flat = yaw_rotation(yaw_deg);
    let rolled = rotation_of(Vec3::new(roll_deg, yaw_deg, 0.0));
    floor_m + flat * pivot_m + rolled * (Vec3::Y * figure.ankle_m - pivot_m)
}

/// Lowers standing hips until both legs reach their feet.
pub fn lower_hips(figure: &Figure, feet: &[FootGoal; 2], controls: &mut Controls) {
    let reach_m = 2.0 * figure.leg_bone_m() * STRAIGHTEST_SHARE;
    let [left_m, right_m] = Side::BOTH.map(|side| {
        let span_m = hip_m(figure, controls, side) - feet[side as usize].ankle_m;
        let across_m = span_m.xz().length().min(reach_m * WIDEST_SHARE);
        let highest_m = (reach_m * reach_m - across_m * across_m).sqrt();
        span_m.y - highest_m
    });

    let excess_m = left_m.max(right_m).clamp(0.0, reach_m / 2.0);
    controls.hips_m.y -= excess_m * controls.standing;
}

fn hip_m(figure: &Figure, controls: &Controls, side: Side) -> Vec3 {
    let leftward = rotation_of(controls.pelvis_deg) * Vec3::X;
    controls.hips_m + leftward * side.sign() * figure.hip_out_m()
}

/// A posed leg.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    /// The hip, the knee and the ankle.
    pub joints_m: [Vec3; 3],
    /// How the foot is turned from standing flat with its toes toward +Z.
    pub foot: Quat,
    /// The two points on which the sole rolls.
    pub heel_m: Vec3,
    pub ball_m: Vec3,
    bones: TwoBones,
}

impl Leg {
    pub(super) fn new(figure: &Figure, controls: &Controls, side: Side, goal: &FootGoal) -> Leg {
        let hip_m = hip_m(figure, controls, side);
        let leftward = rotation_of(Vec3::Y * goal.yaw_deg * KNEE_FOLLOW_SHARE) * Vec3::X;
        let knee_direction = (goal.ankle_m - hip_m).cross(leftward);
        let lengths_m = [figure.leg_bone_m(); 2];
        let bones = TwoBones::reach(hip_m, goal.ankle_m, lengths_m, knee_direction);

        let on_sole_m = |ahead_feet: f32| {
            let from_ankle_m = Vec3::new(0.0, -figure.ankle_m, ahead_feet * figure.foot_m);
            bones.end_m + goal.rotation * from_ankle_m
        };
        Leg {
            joints_m: bones.joints_m(),
            foot: goal.rotation,
            heel_m: on_sole_m(HEEL_AHEAD_FEET),
            ball_m: on_sole_m(BALL_AHEAD_FEET),
            bones,
        }
    }

    /// The joints at the hip, the knee and the ankle.
    pub(super) fn transforms(&self) -> [JointTransform; 3] {
        let [hip, knee] = self.bones.transforms(REST_AXES);
        [hip, knee, JointTransform::new(self.bones.end_m, self.foot)]
    }
}
