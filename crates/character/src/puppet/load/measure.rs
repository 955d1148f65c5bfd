//! Measures a puppet, so that its poses are solved for its own proportions.

use super::features;
use super::joints::chain_length_m;
use super::views::Views;
use crate::Side;
use crate::measures::Measures;
use crate::puppet::parts::LimbJoints;
use crate::puppet::role::{Limb, LimbKind};

/// What a limb that is not drawn is taken to measure, as shares of the height.
const USUAL_ARM: f32 = 0.3;
const USUAL_HAND: f32 = 0.09;
const USUAL_RADIUS: f32 = 0.025;
const USUAL_ANKLE: f32 = 0.03;
/// A drawing from the front does not show these.
const FOOT_LENGTH: f32 = 0.13;
const DEPTH_PER_WIDTH: f32 = 0.6;
/// Shoulders and hips that are drawn nearer the middle, as in a profile, are taken to be this far
/// out, as shares of half the trunk's width.
const MIN_SHOULDER_OUT: f32 = 0.7;
const MIN_HIP_OUT: f32 = 0.4;

pub fn measures(views: &Views, height_m: f32) -> Measures {
    let joints = &views.bodies[0].joints;
    let head = &views.heads[0];
    let [hips, _, neck] = joints.trunk;
    let mean = |kind: LimbKind, measure: &dyn Fn(&LimbJoints) -> f32| {
        let limbs = Side::BOTH.map(|side| joints.limb(Limb::new(kind, side)));
        let values = limbs.into_iter().flatten().map(measure);
        values.reduce(f32::midpoint)
    };
    let arm = |measure: &dyn Fn(&LimbJoints) -> f32| mean(LimbKind::Arm, measure);
    let leg = |measure: &dyn Fn(&LimbJoints) -> f32| mean(LimbKind::Leg, measure);
    let out_m = |limb: &LimbJoints| (limb.chain[0].x - hips.x).abs();
    let at_least =
        |out_m: Option<f32>, share: f32| out_m.unwrap_or_default().max(joints.half_width_m * share);
    let eyes = features::find(&head.contents.leaves, head.face).eyes;
    let eyes_y_m = eyes.iter().flatten().map(|eye| eye.bounds.centre().y);
    Measures {
        top_y_m: height_m,
        eyes_y_m: eyes_y_m
            .reduce(f32::midpoint)
            .unwrap_or(head.face.centre().y),
        chin_y_m: head.face.min.y,
        pivot_y_m: head.pivot_m.y,
        neck_y_m: neck.y,
        shoulders_y_m: arm(&|arm| arm.chain[0].y).unwrap_or(neck.y),
        hips_y_m: hips.y,
        ankles_y_m: leg(&|leg| leg.chain[2].y).unwrap_or(height_m * USUAL_ANKLE),
        shoulder_out_m: at_least(arm(&out_m), MIN_SHOULDER_OUT),
        hip_out_m: at_least(leg(&out_m), MIN_HIP_OUT),
        half_width_m: joints.half_width_m,
        half_depth_m: joints.half_width_m * DEPTH_PER_WIDTH,
        arm_m: arm(&|arm| chain_length_m(&arm.chain)).unwrap_or(height_m * USUAL_ARM),
        hand_m: arm(&|arm| 2.0 * arm.end_m.length()).unwrap_or(height_m * USUAL_HAND),
        foot_m: height_m * FOOT_LENGTH,
        arm_radius_m: arm(&|arm| arm.radius_m).unwrap_or(height_m * USUAL_RADIUS),
        leg_radius_m: leg(&|leg| leg.radius_m).unwrap_or(height_m * USUAL_RADIUS),
    }
}
