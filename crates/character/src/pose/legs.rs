//! Places the feet, lowers the hips until the legs can reach them, and bends the knees.
//!
//! Each leg is solved by two-bone inverse kinematics from the hip to the ankle, with a pole vector
//! that aims the knee. Points are in character space, which has the floor at a height of 0 and the
//! body facing +Z.

use super::cheat;
use super::controls::Controls;
use super::geometry::{BoneAxes, TwoBones, rotation_of, yaw_rotation};
use super::input::Input;
use super::joint::JointTransform;
use super::side::Side;
use crate::figure::Figure;
use glam::{Quat, Vec3, Vec3Swizzles};
use reelwright_spec::doc::Posture;
use reelwright_util::math::{lerp, wrap_deg};

/// The two points on which a sole rolls, in foot lengths ahead of the ankle.
const HEEL_Z_FOOT_LENGTHS: f32 = -0.2;
const BALL_Z_FOOT_LENGTHS: f32 = 0.68;
/// In mid-stride the feet track under the body, at this share of the hip joints' distance apart,
/// and are turned out only a little.
const STRIDE_TRACK_SHARE: f32 = 0.75;
const STRIDE_TOE_OUT_DEG: f32 = 7.0;
/// As the feet open toward the audience, the far one moves forward and the near one back.
const STAGGER_LEGS_PER_DEG: f32 = 0.0012;
/// A knee never quite locks: a standing leg reaches this share of its full length.
const MAX_EXTENSION_SHARE: f32 = 0.998;
/// When the hips are lowered, the horizontal distance from hip to ankle is capped at this share of
/// the leg's reach.
const MAX_SPREAD_SHARE: f32 = 0.85;
/// The hips are lowered by at most this share of the leg's reach.
const MAX_HIP_DROP_SHARE: f32 = 0.5;
/// The share of the foot's turn that the knee follows.
const KNEE_FOLLOW_SHARE: f32 = 0.7;
/// A leg in the T-pose: it points down, and its knee bends about -X.
const REST_AXES: BoneAxes = BoneAxes {
    along: Vec3::NEG_Y,
    across: Vec3::NEG_X,
};

/// The inverse kinematics target of one leg: where the ankle should be, and how the foot is turned.
pub struct FootGoal {
    ankle_m: Vec3,
    rotation: Quat,
    yaw_deg: f32,
}

impl FootGoal {
    /// The goal for one foot: the posture's placement, blended with the current step if any.
    pub fn new(input: &Input, controls: &Controls, side: Side) -> FootGoal {
        let Input { figure, state, .. } = input;

        // The foot is at an offset, `[out, up, forward]`, from a point of the actor's path. When
        // the actor is not stepping, that point is the origin and the posture gives the offset.
        let mut offset_from_path_m = controls.feet_m[side as usize] + Vec3::X * figure.hip_out_m;
        let mut toe_out_deg = controls.toe_out_deg[side as usize];
        let mut on_path_m = Vec3::ZERO;
        let mut path_yaw_deg = 0.0;
        let mut roll_deg = 0.0;
        let mut track_weight = 0.0;

        let seating = SeatingStep::new(input, side);

        // A step moves the point along the path, and in mid-stride draws the foot inward.
        if let Some(feet) = &state.feet {
            let step = &feet[side as usize];
            let step_weight = match seating {
                Some(_) => input.foot_weight(side),
                None => controls.standing_weight * (1.0 - state.float_weight),
            };
            track_weight = step.stride * step_weight;
            let track_m = Vec3::X * figure.hip_out_m * STRIDE_TRACK_SHARE;
            offset_from_path_m = offset_from_path_m.lerp(track_m, track_weight);
            toe_out_deg = lerp(toe_out_deg, STRIDE_TOE_OUT_DEG, track_weight);

            let standing_m = seating.map_or(Vec3::ZERO, |seating| seating.standing_m);
            let floor_m = input.local_m(step.path_m + state.lift_m) - standing_m;
            on_path_m = (floor_m + Vec3::Y * step.lift_m) * step_weight;
            path_yaw_deg = wrap_deg(step.yaw_deg - state.facing_deg) * step_weight;
            roll_deg = step.roll_deg * step_weight;
        }

        on_path_m += seating.map_or(Vec3::ZERO, |seating| seating.foot_m);

        // This goes by the foot's own facing, which cannot change while the foot is planted.
        let opening_deg = cheat::feet_opening_deg(input, side, state.facing_deg + path_yaw_deg)
            * (1.0 - track_weight);
        let stagger_m =
            Vec3::NEG_Z * opening_deg * side.sign() * STAGGER_LEGS_PER_DEG * figure.leg_m;
        let offset_m = yaw_rotation(opening_deg) * side.outward(offset_from_path_m) + stagger_m;

        let floor_m = on_path_m + yaw_rotation(path_yaw_deg) * offset_m;
        let yaw_deg = path_yaw_deg + opening_deg + toe_out_deg * side.sign();
        FootGoal {
            ankle_m: rolled_ankle_m(figure, floor_m, yaw_deg, roll_deg),
            rotation: rotation_of(Vec3::new(roll_deg - controls.toe_up_deg, yaw_deg, 0.0)),
            yaw_deg,
        }
    }
}

/// One foot's step on to a seat or off it. Until it steps, it stays behind as the body moves.
#[derive(Clone, Copy)]
struct SeatingStep {
    /// The point of the body's way that the foot has come to.
    foot_m: Vec3,
    /// The end of that way at which the body stands.
    standing_m: Vec3,
}

impl SeatingStep {
    fn new(input: &Input, side: Side) -> Option<SeatingStep> {
        let state = input.state;
        let stepped_share = input.seating_share(side)?;
        let way_m = input
            .character_from_world
            .transform_vector3(state.seating_m);
        let standing_share = f32::from(state.posture_b == Posture::Stand);
        Some(SeatingStep {
            foot_m: way_m * (stepped_share - state.posture_t),
            standing_m: way_m * (standing_share - state.posture_t),
        })
    }
}

/// The ankle of a foot that would stand at `floor_m` if it were flat. A positive roll raises the
/// heel about the ball, and a negative one the toes about the heel, so the sole does not slide.
fn rolled_ankle_m(figure: &Figure, floor_m: Vec3, yaw_deg: f32, roll_deg: f32) -> Vec3 {
    let pivot_z_foot_lengths = if roll_deg > 0.0 {
        BALL_Z_FOOT_LENGTHS
    } else {
        HEEL_Z_FOOT_LENGTHS
    };
    let pivot_m = Vec3::Z * figure.foot_m * pivot_z_foot_lengths;

    let flat = yaw_rotation(yaw_deg);
    let rolled = rotation_of(Vec3::new(roll_deg, yaw_deg, 0.0));
    floor_m + flat * pivot_m + rolled * (Vec3::Y * figure.ankle_m - pivot_m)
}

/// Lowers standing hips until both legs reach their feet.
pub fn lower_hips(input: &Input, feet: &[FootGoal; 2], controls: &mut Controls) {
    let figure = input.figure;
    let reach_m = 2.0 * figure.leg_bone_m() * MAX_EXTENSION_SHARE;
    // How far each hip is above the greatest height from which its leg reaches the ankle.
    let [left_m, right_m] = Side::BOTH.map(|side| {
        let span_m = hip_m(figure, controls, side) - feet[side as usize].ankle_m;
        let across_m = span_m.xz().length().min(reach_m * MAX_SPREAD_SHARE);
        let highest_m = (reach_m * reach_m - across_m * across_m).sqrt();
        span_m.y - highest_m
    });

    let excess_m = left_m.max(right_m).clamp(0.0, reach_m * MAX_HIP_DROP_SHARE);
    let is_on_its_feet = input.seating_share(Side::Left).is_some();
    controls.hips_m.y -= excess_m * controls.standing_weight.max(f32::from(is_on_its_feet));
}

/// The position of one hip joint.
fn hip_m(figure: &Figure, controls: &Controls, side: Side) -> Vec3 {
    let leftward = rotation_of(controls.pelvis_deg) * Vec3::X;
    controls.hips_m + leftward * side.sign() * figure.hip_out_m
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
    pub(crate) bones: TwoBones,
}

impl Leg {
    /// Bends the leg to reach `goal`, with the knee pointing roughly the way that the toes do.
    pub(super) fn new(figure: &Figure, controls: &Controls, side: Side, goal: &FootGoal) -> Leg {
        let hip_m = hip_m(figure, controls, side);
        let leftward = rotation_of(Vec3::Y * goal.yaw_deg * KNEE_FOLLOW_SHARE) * Vec3::X;
        let pole_vector = (goal.ankle_m - hip_m).cross(leftward);
        let lengths_m = [figure.leg_bone_m(); 2];
        let bones = TwoBones::reach(hip_m, goal.ankle_m, lengths_m, pole_vector);

        let on_sole_m = |z_foot_lengths: f32| {
            let from_ankle_m = Vec3::new(0.0, -figure.ankle_m, z_foot_lengths * figure.foot_m);
            bones.end_m + goal.rotation * from_ankle_m
        };
        Leg {
            joints_m: bones.joints_m(),
            foot: goal.rotation,
            heel_m: on_sole_m(HEEL_Z_FOOT_LENGTHS),
            ball_m: on_sole_m(BALL_Z_FOOT_LENGTHS),
            bones,
        }
    }

    /// The joints at the hip, the knee and the ankle.
    pub(super) fn transforms(&self) -> [JointTransform; 3] {
        let [hip, knee] = self.bones.transforms(REST_AXES);
        [hip, knee, JointTransform::new(self.bones.end_m, self.foot)]
    }
}
