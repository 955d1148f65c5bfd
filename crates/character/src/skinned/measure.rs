//! Measures a model, so that its poses are solved for its own proportions.

use super::Build;
use super::rest::{Limb, Rest, bounds};
use super::roles::Roles;
use super::tree::subtree;
use crate::animal::Quadruped;
use crate::measures::Measures;
use crate::pose::Joint;
use glam::Vec3;
use reelwright_formats::model::rigged::RiggedModel;

/// What a part with no bone is taken to measure, as shares of the height.
const USUAL_HIPS: f32 = 0.45;
const USUAL_SHOULDERS: f32 = 0.75;
const USUAL_CHIN: f32 = 0.8;
const USUAL_ANKLE: f32 = 0.04;
const USUAL_ARM: f32 = 0.3;
const USUAL_HAND: f32 = 0.09;
const USUAL_FOOT: f32 = 0.13;
const USUAL_RADIUS: f32 = 0.03;
const USUAL_OUT: f32 = 0.08;
/// The eyes of a model with no bones for them, from the chin to the top of the head.
const USUAL_EYES: f32 = 0.42;
/// Hair may hang from a head. The chin is at most this far under the head's joint, as a share of
/// the distance from that to the top.
const MAX_CHIN_DROP: f32 = 0.2;
/// The base of the neck, from the shoulders to the chin.
const NECK_BASE: f32 = 0.5;
/// The tip of a muzzle is this far down a head, as a share of its size.
const MUZZLE_DROP: f32 = 0.2;

struct Body<'a> {
    model: &'a RiggedModel,
    roles: &'a Roles,
    rest: &'a Rest,
}

pub fn build(model: &RiggedModel, roles: &Roles, rest: &Rest) -> Build {
    let body = Body { model, roles, rest };
    match rest.animal_trunk_m() {
        Some([hips_m, shoulders_m]) => Build::FourLegs(body.on_four_legs(hips_m, shoulders_m)),
        None => Build::TwoLegs(body.on_two_legs()),
    }
}

fn mean(limbs: &[Option<Limb>; 2], measure: impl Fn(&Limb) -> Option<f32>) -> Option<f32> {
    limbs
        .iter()
        .flatten()
        .filter_map(measure)
        .reduce(f32::midpoint)
}

impl Body<'_> {
    fn points_m(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Vec3> {
        let wanted = self
            .rest
            .points_m
            .iter()
            .filter(move |(it, _)| is_wanted(*it));
        wanted.map(|(_, point_m)| *point_m)
    }

    fn points_under_m(&self, node: usize) -> impl Iterator<Item = Vec3> {
        let nodes = subtree(&self.model.nodes, node);
        self.points_m(move |node| nodes.contains(&node))
    }

    fn bounds_under_m(&self, node: Option<usize>) -> Option<(Vec3, Vec3)> {
        Some(bounds(self.points_under_m(node?))).filter(|(min, _)| min.is_finite())
    }

    /// The mean distance of the upper bone's skin from it.
    fn radius_m(&self, limb: &Limb) -> Option<f32> {
        let [upper, lower] = [limb.upper, limb.lower].map(|it| subtree(&self.model.nodes, it));
        let points_m = self.points_m(|node| upper.contains(&node) && !lower.contains(&node));
        let off_bone_m = |it: Vec3| (it - limb.joints_m[0]).cross(limb.direction(0)).length();
        let distances_m = Vec::from_iter(points_m.map(off_bone_m));
        (!distances_m.is_empty())
            .then(|| distances_m.iter().sum::<f32>() / distances_m.len() as f32)
    }

    /// Half the size of what is on no limb and not on the head, between two heights.
    fn trunk_half_size_m(&self, is_within: impl Fn(Vec3) -> bool) -> Option<Vec3> {
        let limbs = self.rest.arms.iter().chain(&self.rest.legs).flatten();
        let roots = limbs
            .map(|limb| limb.upper)
            .chain(self.roles.node(Joint::Head));
        let others = Vec::from_iter(roots.map(|root| subtree(&self.model.nodes, root)));
        let points_m = self.points_m(|node| !others.iter().any(|it| it.contains(&node)));
        let (min, max) = bounds(points_m.filter(|point_m| is_within(*point_m)));
        min.is_finite().then(|| (max - min) / 2.0)
    }

    fn on_two_legs(&self) -> Measures {
        let Rest {
            arms,
            legs,
            height_m,
            ..
        } = self.rest;
        let or_usual = |measured_m: Option<f32>, share: f32| measured_m.unwrap_or(height_m * share);
        let head = self.roles.node(Joint::Head);
        let pivot_y_m = or_usual(head.map(|head| self.rest.origin_m(head).y), USUAL_CHIN);
        let lowest_chin_m = pivot_y_m - MAX_CHIN_DROP * (height_m - pivot_y_m);
        let head_bounds_m = self.bounds_under_m(head);
        let chin_y_m = head_bounds_m.map_or(pivot_y_m, |(min, _)| min.y.max(lowest_chin_m));
        let eyes_y_m = self.roles.eyes[0].map(|eye| self.rest.origin_m(eye).y);
        let hips_y_m = or_usual(self.rest.hips_m().map(|it| it.y), USUAL_HIPS);
        let shoulders_y_m = or_usual(self.rest.shoulders_m().map(|it| it.y), USUAL_SHOULDERS);
        let trunk_m = self.trunk_half_size_m(|it| (hips_y_m..shoulders_y_m).contains(&it.y));
        let out_m = |limb: &Limb| Some(limb.joints_m[0].x.abs());
        let shoulder_out_m = or_usual(mean(arms, out_m), USUAL_OUT);
        let hand_m = mean(arms, |arm| {
            let points_m = self.points_under_m(arm.end.unwrap_or(arm.lower));
            let past_wrist_m = points_m.map(|it| (it - arm.joints_m[2]).dot(arm.direction(1)));
            past_wrist_m.reduce(f32::max)
        });
        let foot_m = mean(legs, |leg| {
            self.bounds_under_m(leg.end).map(|(min, max)| max.z - min.z)
        });
        Measures {
            top_y_m: *height_m,
            eyes_y_m: eyes_y_m.unwrap_or(chin_y_m + USUAL_EYES * (height_m - chin_y_m)),
            chin_y_m,
            pivot_y_m,
            neck_y_m: shoulders_y_m + NECK_BASE * (chin_y_m - shoulders_y_m).max(0.0),
            shoulders_y_m,
            hips_y_m,
            ankles_y_m: or_usual(mean(legs, |leg| Some(leg.joints_m[2].y)), USUAL_ANKLE),
            shoulder_out_m,
            hip_out_m: or_usual(mean(legs, out_m), USUAL_OUT),
            half_width_m: trunk_m.map_or(shoulder_out_m, |half_m| half_m.x),
            half_depth_m: trunk_m.map_or(shoulder_out_m, |half_m| half_m.z.min(half_m.x)),
            arm_m: or_usual(
                mean(arms, |arm| Some(arm.lengths_m().iter().sum())),
                USUAL_ARM,
            ),
            hand_m: or_usual(hand_m, USUAL_HAND).min(2.0 * USUAL_HAND * height_m),
            foot_m: or_usual(foot_m, USUAL_FOOT),
            arm_radius_m: or_usual(mean(arms, |arm| self.radius_m(arm)), USUAL_RADIUS),
            leg_radius_m: or_usual(mean(legs, |leg| self.radius_m(leg)), USUAL_RADIUS),
        }
    }

    fn on_four_legs(&self, hips_m: Vec3, shoulders_m: Vec3) -> Quadruped {
        let height_m = self.rest.height_m;
        let (_, front_m) = self.rest.bounds_m();
        let head_bounds_m = self.bounds_under_m(self.roles.node(Joint::Head));
        let (min_m, max_m) = head_bounds_m.unwrap_or((shoulders_m.with_x(-front_m.x), front_m));
        let head_m = (max_m.y - min_m.y).max(height_m * USUAL_HAND);
        let centre_m = min_m.midpoint(max_m).with_x(0.0);
        let trunk_m = self.trunk_half_size_m(|it| (hips_m.z..shoulders_m.z).contains(&it.z));
        let radius_m = trunk_m.map_or(height_m * USUAL_OUT, |half_m| half_m.x.midpoint(half_m.y));
        Quadruped {
            head_m,
            heights_m: [hips_m.y, shoulders_m.y],
            body_m: shoulders_m.z - hips_m.z,
            head_offset_m: centre_m - shoulders_m.with_x(0.0),
            mouth: Vec3::new(0.0, -MUZZLE_DROP, (max_m.z - centre_m.z) / head_m),
            radii_m: [radius_m; 3],
            leg_radius_m: height_m * USUAL_RADIUS,
            coat: None,
        }
    }
}
