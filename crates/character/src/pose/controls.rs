//! The *controls* of a body: the few numbers from which its trunk, head and feet are placed.
//!
//! The posture sets their starting values, and each layer of motion then adds to them. Points
//! are in character space, and a triple of angles is `[bow, turn left, lean left]`.

use super::input::Input;
use super::side::Side;
use crate::figure::Figure;
use glam::{Quat, Vec3};
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::rig::Expression;
use reelwright_util::math::{lerp, ramp, sin_turns};
use std::f32::consts::FRAC_PI_2;

/// How far someone bows for balance while sitting down or getting up. At its deepest, the bow is
/// half of this for each leg length that the hips rise or fall, up to a limit.
const RISING_BOW_DEG: f32 = 150.0;
const MAX_RISING_BOW_DEG: f32 = 35.0;
/// How far a full hunch lowers the hips, in leg lengths.
const HUNCH_SINK_LEGS: f32 = 0.03;
/// How far the hip joints are above a seat, in radii of the thigh.
const SEAT_CLEARANCE_RADII: f32 = 0.8;
/// Seated feet leave the floor once the ankles would be this many shin lengths below the hips.
const DANGLE_FROM_SHINS: f32 = 1.2;
/// How far seated feet are ahead of the hips, in thigh lengths: on the floor, and on a chair.
const FLOOR_SEAT_FEET_THIGHS: f32 = 1.75;
const CHAIR_FEET_THIGHS: f32 = 0.92;
/// How far the feet come off the floor while the body turns on a seat, in leg lengths.
const SWIVEL_LIFT_LEGS: f32 = 0.08;
/// The same for the step of each foot, as the body sits down or gets up.
const SEATING_STEP_LEGS: f32 = 0.035;

/// The controls of one body at one frame.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub hips_m: Vec3,
    pub pelvis_deg: Vec3,
    /// The bend of the whole spine, above the pelvis.
    pub spine_deg: Vec3,
    pub head_deg: Vec3,
    /// The whole trunk's lean toward something that is out of reach.
    pub reach_lean: Quat,
    /// Turns +Y to the direction that the head and the hands treat as up. It is the identity
    /// unless the body is lying down.
    pub upright: Quat,
    /// 1 raises the shoulders in a full shrug.
    pub shrug: f32,
    /// Raises the brows, on top of the expression.
    pub brows: f32,
    /// 1 shuts the eyes.
    pub lids: f32,
    /// The expression of the poses, for a face that has none of its own.
    pub expression: Expression,
    /// The chest's swell, as a share of its depth.
    pub breath: f32,
    /// Each foot, as `[out, up, forward]` from the floor under its hip joint.
    pub feet_m: [Vec3; 2],
    /// How far each foot is turned outward.
    pub toe_out_deg: [f32; 2],
    /// How far both feet are pitched, toes upward.
    pub toe_up_deg: f32,
    /// The height of what the body lies on.
    pub bed_m: f32,
    /// The blend weight of the motions that need the body on its feet, such as stepping: 1 when it
    /// stands or crouches, and 0 when it is seated or lying.
    pub standing_weight: f32,
    /// How much the pose is turned toward the camera, and how far left that has turned the chest.
    pub cheat_weight: f32,
    pub cheated_chest_deg: f32,
}

impl Controls {
    /// The controls for the state's blend of two postures.
    pub fn of_posture(input: &Input) -> Controls {
        let Input { figure, state, .. } = input;
        let from = Controls::of_one_posture(figure, state.posture_a, state.seat_a_m);
        let to = Controls::of_one_posture(figure, state.posture_b, state.seat_b_m);
        let share = state.posture_t;

        // The bow comes before the hips move, so it goes by the root of the share.
        let rise_legs = (to.hips_m.y - from.hips_m.y).abs() / figure.leg_m;
        let full_bow_deg = (RISING_BOW_DEG * rise_legs / 2.0).min(MAX_RISING_BOW_DEG);
        let bow_deg = full_bow_deg * 4.0 * share.sqrt() * (1.0 - share.sqrt());
        let swivel_lift_m = Vec3::Y * state.swivel * SWIVEL_LIFT_LEGS * figure.leg_m;
        let foot_m = |side: Side| {
            let ends_m = [&from, &to].map(|end| end.feet_m[side as usize]);
            let Some(stepped) = input.seating_share(side) else {
                return ends_m[0].lerp(ends_m[1], share);
            };
            let lift_m = sin_turns(stepped / 2.0) * SEATING_STEP_LEGS * figure.leg_m;
            ends_m[0].lerp(ends_m[1], stepped) + Vec3::Y * lift_m
        };
        let toe_out_deg = |side: Side| {
            lerp(
                from.toe_out_deg[side as usize],
                to.toe_out_deg[side as usize],
                input.seating_share(side).unwrap_or(share),
            )
        };
        Controls {
            hips_m: from.hips_m.lerp(to.hips_m, share),
            pelvis_deg: from.pelvis_deg.lerp(to.pelvis_deg, share),
            spine_deg: from.spine_deg.lerp(to.spine_deg, share) + Vec3::X * bow_deg,
            head_deg: from.head_deg.lerp(to.head_deg, share),
            upright: Quat::from_rotation_x(-state.share_of(Posture::Lie) * FRAC_PI_2),
            feet_m: Side::BOTH.map(|side| foot_m(side) + swivel_lift_m),
            toe_out_deg: Side::BOTH.map(toe_out_deg),
            toe_up_deg: lerp(from.toe_up_deg, to.toe_up_deg, share),
            bed_m: lerp(from.bed_m, to.bed_m, share),
            standing_weight: lerp(from.standing_weight, to.standing_weight, share),
            ..Controls::default()
        }
    }

    /// `seat_m` is the height of the seat or the bed, if the posture names one.
    fn of_one_posture(figure: &Figure, posture: Posture, seat_m: Option<f32>) -> Controls {
        let stance = &figure.rig.motion.postures[&posture];
        let sides = [&stance.left, &stance.right];
        let mut controls = Controls {
            hips_m: stance.hips * figure.leg_m,
            pelvis_deg: stance.pelvis_deg,
            spine_deg: stance.spine_deg,
            head_deg: stance.head_deg,
            feet_m: sides.map(|side| side.foot * figure.leg_m),
            toe_out_deg: sides.map(|side| side.toe_out_deg),
            toe_up_deg: stance.toe_up_deg,
            ..Controls::default()
        };

        if posture == Posture::Lie {
            controls.lie_on(figure, seat_m.unwrap_or(0.0));
        } else if posture == Posture::Sit || seat_m.is_some() {
            controls.sit_on(figure, seat_m);
        } else {
            controls.hips_m.y -= figure.hunch * HUNCH_SINK_LEGS * figure.leg_m;
            controls.standing_weight = 1.0;
        }
        controls
    }

    fn lie_on(&mut self, figure: &Figure, bed_m: f32) {
        let half_depth_m = figure.section_m(0.0).y;
        self.bed_m = bed_m;
        self.hips_m.y = bed_m + half_depth_m;
        for foot_m in &mut self.feet_m {
            foot_m.y += bed_m;
        }
    }

    /// The feet stretch out from a low seat, and dangle from a high one.
    fn sit_on(&mut self, figure: &Figure, seat_m: Option<f32>) {
        if let Some(seat_m) = seat_m {
            self.hips_m.y = seat_m + figure.leg_radius_m() * SEAT_CLEARANCE_RADII;
        }

        let bone_m = figure.leg_bone_m();
        let drop_m = self.hips_m.y - figure.ankle_m;
        let chair_share = ramp(0.0, bone_m, drop_m);
        for foot_m in &mut self.feet_m {
            foot_m.y = (drop_m - bone_m * DANGLE_FROM_SHINS).max(0.0);
            foot_m.z += bone_m * lerp(FLOOR_SEAT_FEET_THIGHS, CHAIR_FEET_THIGHS, chair_share);
        }
    }

    /// How far the chest is turned to the left.
    pub fn chest_yaw_deg(&self) -> f32 {
        self.pelvis_deg.y + self.spine_deg.y
    }

    /// 1 when the body is upright, and 0 when it is lying down.
    pub fn uprightness(&self) -> f32 {
        (self.upright * Vec3::Y).y
    }
}
