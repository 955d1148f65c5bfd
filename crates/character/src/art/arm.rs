//! Draws an arm and its hand, and decides which side of the trunk and the head each half is on.
//!
//! A position along the arm is 0 at the shoulder, 0.5 at the elbow and 1 at the wrist. A *depth* is
//! a distance toward the viewer, by which the parts within one [`Layer`] are sorted.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals).
//!
//! A *girth* is the unit of the body's widths.

use super::canvas::{Canvas, Layer};
use super::form::Form;
use super::hand;
use super::limb::{DrawnLimb, END_ON};
use super::subject::Subject;
use super::trunk::DrawnTrunk;
use super::trunk_shape::short_of_elbow_m;
use crate::design::limb::{Bone, Limb};
use crate::design::part::Part;
use crate::design::{sleeves, smear};
use crate::pose::Side;
use glam::Vec3;
use reelwright_draw::art::Group;

/// How one half of the arm is placed among the other parts.
struct Placing {
    /// The position whose distance from the spine and the head decides its layer.
    layer_at: f32,
    /// How far that point must be in front of the middle of the head to cover it, in heads.
    covers_head_from: f32,
    /// The position along the arm at which this half's depth is measured.
    depth_at: f32,
}

const UPPER_ARM: Placing = Placing {
    layer_at: 0.04,
    covers_head_from: 0.42,
    depth_at: 0.25,
};
const FOREARM: Placing = Placing {
    layer_at: 0.85,
    covers_head_from: 0.05,
    depth_at: 0.8,
};
/// How far behind the spine a point must be to go behind the trunk, in girths.
const BEHIND_TRUNK_FROM: f32 = 0.07;
/// An elbow this far in front of the spine brings its upper arm in front of the trunk, unless the
/// shoulder is this far behind. Both are in girths.
const ELBOW_IN_FRONT_FROM: f32 = 0.1;
const FAR_SHOULDER: f32 = 0.2;
/// A forearm hangs when the cosine between it and straight down is above this.
const HANGING_COSINE: f32 = 0.75;
/// A forearm stays in front of its upper arm until it is this far behind it, in arm lengths.
const FOREARM_BIAS: f32 = 0.1;
/// A step in depth that only settles the order of a forearm, its hand and its smear.
const TIE_BREAK_M: f32 = 1e-4;

/// The radius of the gap in the line at the shoulder, as a share of the arm's drawn radius.
const SHOULDER_GAP: f32 = 0.8;
/// A wedge is added to the arm's shape for shading, so that its shadow thins away by the shoulder.
/// The wedge starts this share of the way to the neck, and ends at this position on the arm.
const WEDGE_TOWARD_NECK: f32 = 0.6;
const WEDGE_END_AT: f32 = 0.45;
/// The wedge's radius at each end, in arm radii.
const WEDGE_START_RADIUS: f32 = 1.4;
const WEDGE_END_RADIUS: f32 = 0.6;
/// How far the trunk stands in front of a far arm, for its shadow, in arm radii.
const TRUNK_SHADOW_GAP: f32 = 3.0;

/// Paints one arm and its hand. Returns a copy of the hand, to draw over a prop, if the hand is in
/// front of the trunk and the character holds something.
pub fn draw(
    subject: &Subject,
    side: Side,
    trunk: &DrawnTrunk,
    canvas: &mut Canvas,
) -> Option<Group> {
    let Subject { figure, pose, .. } = subject;
    let projection = &subject.projection;
    let arm = DrawnLimb {
        limb: Limb::arm(figure, pose, subject.look, side),
        projection,
        pen: canvas.pen,
    };
    let limb = &arm.limb;
    let sleeves = sleeves::on_arm(figure);
    let [mut upper_arm, mut forearm] = arm.forms(&sleeves);

    canvas.is_in_shadow = subject.is_far_side(side);
    let upper_layer = upper_arm_layer(subject, limb);
    let upper_depth_m = projection.depth_m(limb.point_m(UPPER_ARM.depth_at));
    for form in &mut upper_arm {
        join_to_trunk(subject, &arm, trunk, form);
        if upper_layer == Layer::FarSide {
            let gap_m = limb.top_radius_m * TRUNK_SHADOW_GAP;
            form.cast_shadows
                .push(canvas.cast_shadow(&trunk.region, gap_m));
        }
    }
    canvas.begin(Part::UpperArm(side), upper_layer, upper_depth_m);
    canvas.paint_all(&upper_arm);

    let hangs = limb.direction(Bone::Lower).y < -HANGING_COSINE;
    // A forearm that hung in front of the trunk by itself would seem to grow out of it.
    let layer = if upper_layer < Layer::Trunk && hangs {
        upper_layer
    } else {
        layer_of(subject, limb, &FOREARM)
    };
    if upper_layer < Layer::Trunk && layer > Layer::Trunk {
        // The trunk hides the upper arm, so where the forearm crosses it there is nothing to join.
        for join in forearm.iter_mut().flat_map(|form| &mut form.joins) {
            join.neighbour = join.neighbour.difference(&trunk.region);
        }
    }
    let ahead_m = projection.depth_m(limb.point_m(FOREARM.depth_at)) - upper_depth_m;
    let depth_m = upper_depth_m + (ahead_m + figure.arm_m * FOREARM_BIAS);
    paint_smear(subject, side, layer, depth_m - 2.0 * TIE_BREAK_M, canvas);
    canvas.begin(Part::Forearm(side), layer, depth_m);
    canvas.paint_all(&forearm);

    // Bare skin runs on into the hand. A cuff overlaps it, unless the hand points at the viewer.
    let color = figure.hand_color();
    let is_bare = sleeves
        .last()
        .is_some_and(|last| last.color == color && !last.is_cuff);
    let bare_wrist = forearm.iter().find(|form| is_bare && form.color == color);
    let hand_depth_m = if !is_bare && arm.facing(Bone::Lower) < END_ON {
        depth_m - TIE_BREAK_M
    } else {
        depth_m + TIE_BREAK_M
    };
    canvas.begin(Part::Hand(side), layer, hand_depth_m);
    hand::paint(subject, side, limb.radius_m(1.0), bare_wrist, canvas);
    canvas.is_in_shadow = false;

    let may_cover_prop = layer > Layer::Trunk && !subject.state.holds.is_empty();
    may_cover_prop.then(|| canvas.copy_of_current_part())
}

/// Runs the form that covers the shoulder into a trunk of the same colour. An arm that comes out
/// of an armhole keeps its line.
fn join_to_trunk(subject: &Subject, arm: &DrawnLimb, trunk: &DrawnTrunk, form: &mut Form) {
    let DrawnLimb {
        limb,
        projection,
        pen,
    } = arm;
    let shoulder = projection.ball(limb.joints_m[0], limb.top_radius_m);
    if form.color != trunk.color || !form.region.contains(shoulder.centre) {
        return;
    }
    let gap_m = shoulder.bounding_radius() * SHOULDER_GAP;
    let elbow = projection.point(limb.joints_m[1]);
    let gap_m = short_of_elbow_m(gap_m, shoulder.centre, elbow);
    form.join(trunk.region.clone(), shoulder.centre, gap_m);

    let wedge_start_m = limb.joints_m[0].lerp(subject.pose.trunk.neck_m, WEDGE_TOWARD_NECK);
    form.shaded_with.push(pen.resolution.hull(&[
        projection.ball(wedge_start_m, limb.top_radius_m * WEDGE_START_RADIUS),
        projection.ball(
            limb.point_m(WEDGE_END_AT),
            limb.top_radius_m * WEDGE_END_RADIUS,
        ),
    ]));
}

/// Paints the streak behind the hand, if it is moving fast.
fn paint_smear(subject: &Subject, side: Side, layer: Layer, depth_m: f32, canvas: &mut Canvas) {
    let Subject {
        figure,
        state,
        pose,
        ..
    } = subject;
    let project = |point_m| subject.projection.point(point_m);
    if let Some(smear) = smear::behind_hand(figure, state, pose, side, &canvas.pen, project) {
        canvas.begin(Part::Smear(side), layer, depth_m);
        // Its speed lines lie within half a hand of the streak.
        canvas.include(&smear.region.offset(figure.hand_m / 2.0));
        canvas.paint_marks(&smear.marks);
    }
}

/// An arm whose shoulder is only just behind the trunk comes in front of it with its elbow.
fn upper_arm_layer(subject: &Subject, limb: &Limb) -> Layer {
    let [shoulder_m, elbow_m, _] = limb.joints_m;
    // A bent back carries both shoulders off the straight spine, so they are measured by each
    // other.
    let [left_m, right_m] = subject.pose.trunk.shoulders_m;
    let from_middle_m = shoulder_m - left_m.midpoint(right_m);
    let shoulder = from_middle_m.dot(toward_viewer(subject, shoulder_m)) / subject.figure.girth_m;
    let elbow = past_spine(subject, elbow_m);
    let comes_in_front = elbow > ELBOW_IN_FRONT_FROM && shoulder > -FAR_SHOULDER;
    let is_beside = shoulder.min(elbow) > -BEHIND_TRUNK_FROM;
    match layer_of(subject, limb, &UPPER_ARM) {
        Layer::FarSide if comes_in_front || is_beside => Layer::NearSide,
        layer => layer,
    }
}

/// Whether one half of the arm is behind the trunk, in front of it, or in front of the head too.
fn layer_of(subject: &Subject, limb: &Limb, placing: &Placing) -> Layer {
    let Subject { figure, pose, .. } = subject;
    let point_m = limb.point_m(placing.layer_at);
    let from_head_m = point_m - Vec3::from(pose.head.translation);
    let past_head = from_head_m.dot(toward_viewer(subject, point_m)) / figure.head_m;
    if past_spine(subject, point_m) < -BEHIND_TRUNK_FROM {
        Layer::FarSide
    } else if past_head > placing.covers_head_from {
        Layer::Foremost
    } else {
        Layer::NearSide
    }
}

/// How far a point is toward the viewer from the spine, in girths.
fn past_spine(subject: &Subject, point_m: Vec3) -> f32 {
    let trunk = &subject.pose.trunk;
    let hips_m = trunk.hips_m();
    let spine_m = trunk.neck_m - hips_m;
    let along_spine = (point_m - hips_m).dot(spine_m) / spine_m.length_squared();
    let nearest_on_spine_m = hips_m + spine_m * along_spine.clamp(0.0, 1.0);
    (point_m - nearest_on_spine_m).dot(toward_viewer(subject, point_m)) / subject.figure.girth_m
}

/// The viewer's height is ignored, or from above a raised arm would always come out in front.
fn toward_viewer(subject: &Subject, point_m: Vec3) -> Vec3 {
    let toward_viewer = subject.projection.toward_viewer(point_m);
    toward_viewer.with_y(0.0).normalize_or(Vec3::Z)
}
