//! Bends an arm and its wrist to bring the hand to its goal, by two-bone inverse kinematics.
//!
//! The goal's `elbow_direction` is the pole vector. Points are in character space.

use super::cheat;
use super::geometry::{BoneAxes, TwoBones};
use super::hand_goal::{HandGoal, WRIST_TO_PALM_HANDS, full_reach_m};
use super::input::Input;
use super::joint::JointTransform;
use super::side::Side;
use crate::figure::Figure;
use glam::{Mat3, Vec3};
use reelwright_spec::doc::rig::Fingers;
use reelwright_util::math::smoothstep;

/// A carried prop sits in the crook of the fingers. The crook is this many hand lengths along the
/// fingers from the middle of the palm.
const CROOK_ALONG_HANDS: f32 = 0.42;
/// The crook's distance out of the palm, as a share of its distance along the fingers.
const CROOK_OUT_SHARE: f32 = 0.6;

/// A posed arm.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// The shoulder, the elbow and the wrist.
    pub joints_m: [Vec3; 3],
    /// The hand's axes: toward the thumb (x), along the fingers (y), and out of the palm (z).
    pub hand: Mat3,
    pub fingers: Fingers,
    /// The middle of the palm.
    pub palm_m: Vec3,
    /// The offset from the palm to its goal, which is zero unless the goal is out of reach.
    pub shortfall_m: Vec3,
    /// How much the hand is meant to touch something, from 0 to 1.
    pub contact_weight: f32,
    pub(crate) bones: TwoBones,
}

impl Arm {
    /// Solves the arm so that the middle of the palm is at the goal, or as near as it can reach.
    pub(super) fn new(input: &Input, side: Side, shoulder_m: Vec3, goal: &HandGoal) -> Arm {
        let figure = input.figure;
        let along = finger_direction(figure, shoulder_m, goal);
        let in_view = cheat::swung_into_view(input, along, side.outward(Vec3::X));
        let along = along.lerp(in_view, goal.cheat_weight).normalize_or(along);
        let to_palm_m = along * (figure.hand_m * WRIST_TO_PALM_HANDS);
        let lengths_m = [bone_m(figure, goal); 2];
        let wanted_wrist_m = goal.palm_m - to_palm_m;
        let bones = TwoBones::reach(shoulder_m, wanted_wrist_m, lengths_m, goal.elbow_direction);

        let out_of_palm =
            cheat::palm_in_view(input, goal.palm_direction, 1.0 - goal.contact_weight)
                .reject_from_normalized(along)
                .normalize_or(along.any_orthonormal_vector());
        let toward_thumb = along.cross(out_of_palm) * -side.sign();
        Arm {
            joints_m: bones.joints_m(),
            hand: Mat3::from_cols(toward_thumb, along, out_of_palm),
            fingers: goal.fingers,
            palm_m: bones.end_m + to_palm_m,
            shortfall_m: goal.palm_m - bones.end_m - to_palm_m,
            contact_weight: goal.contact_weight,
            bones,
        }
    }

    /// Where this hand holds the grip of a prop. As `reach` goes from 0 to 1, the grip moves from
    /// the fingers to the hand's goal, so that a prop that lies out of reach does not jump.
    pub(super) fn grip_m(&self, figure: &Figure, reach: f32) -> Vec3 {
        let toward_crook = self.hand.y_axis + self.hand.z_axis * CROOK_OUT_SHARE;
        let crook_m = toward_crook * figure.hand_m * CROOK_ALONG_HANDS;
        self.palm_m + crook_m.lerp(self.shortfall_m, reach)
    }

    /// The joints at the shoulder, the elbow and the wrist.
    pub(super) fn transforms(&self, side: Side) -> [JointTransform; 3] {
        // In the T-pose the arm points straight out, with its elbow to the back and its palm down.
        let outward = side.outward(Vec3::X);
        let [shoulder, elbow] = self.bones.transforms(BoneAxes {
            along: outward,
            across: outward.cross(Vec3::NEG_Z),
        });

        let hand = BoneAxes {
            along: self.hand.y_axis,
            across: self.hand.z_axis,
        };
        let hand_rotation = hand.rotation_from(BoneAxes {
            along: outward,
            across: Vec3::NEG_Y,
        });
        let wrist = JointTransform::new(self.bones.end_m, hand_rotation);
        [shoulder, elbow, wrist]
    }
}

/// The length of the upper arm, which is also that of the forearm.
fn bone_m(figure: &Figure, goal: &HandGoal) -> f32 {
    figure.arm_m / 2.0 * (1.0 + goal.stretch)
}

/// The unit vector from the wrist along the hand.
fn finger_direction(figure: &Figure, shoulder_m: Vec3, goal: &HandGoal) -> Vec3 {
    // With a straight wrist, the forearm and the palm are one bone.
    let bone_m = bone_m(figure, goal);
    let to_palm_m = figure.hand_m * WRIST_TO_PALM_HANDS;
    let lengths_m = [bone_m, bone_m + to_palm_m];
    let straight = TwoBones::reach(shoulder_m, goal.palm_m, lengths_m, goal.elbow_direction);
    let forearm = (straight.end_m - straight.middle_m).normalize();

    // The wrist straightens when the arm needs all of its length to make contact.
    let distance_m = shoulder_m.distance(goal.palm_m);
    let stretch = smoothstep(figure.arm_m - to_palm_m, full_reach_m(figure), distance_m);
    let bent = goal.finger_direction.clamp_length_max(1.0) * (1.0 - stretch * goal.contact_weight);
    (bent + forearm * (1.0 - bent.length())).normalize_or(forearm)
}
