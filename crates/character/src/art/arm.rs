//! An arm, and which side of the body and the head each half of it is on.

use super::canvas::{Canvas, Join, Sheet};
use super::trunk::DrawnTrunk;
use super::{Part, Sitter, hand};
use crate::Side;
use crate::design::limb::{Limb, arm_sleeves};
use crate::design::smear::smear;
use glam::Vec3;
use reelwright_draw::art::Group;

/// Returns a copy of the hand if it is on the viewer's side of the body.
pub fn draw(sitter: &Sitter, side: Side, trunk: &DrawnTrunk, canvas: &mut Canvas) -> Option<Group> {
    let (figure, lens, arm) = (
        sitter.figure,
        &sitter.lens,
        &sitter.pose.arms[side as usize],
    );
    let (limb, sleeves) = (
        Limb::arm(figure, sitter.pose, sitter.look, side),
        arm_sleeves(figure),
    );
    let hand_color = figure.hand_color();
    let [mut upper, lower] = limb.forms(&sleeves, lens, canvas);
    let shoulder = lens.point(arm.joints_m[0]);
    for form in upper
        .iter_mut()
        .filter(|form| form.region.contains(shoulder))
    {
        // An arm that comes out of an armhole keeps its line.
        if form.color == trunk.color {
            let radius_m = lens.ball(arm.joints_m[0], limb.radius_m).reach() * 0.8;
            // On the side next to the trunk, the arm's shadow thins to nothing by the shoulder.
            let inward_m = arm.joints_m[0].lerp(sitter.pose.trunk.neck_m, 0.6);
            form.kin.push(canvas.pen.fine.hull(&[
                lens.ball(inward_m, limb.radius_m * 1.4),
                lens.ball(limb.point_m(0.45), limb.radius_m * 0.6),
            ]));
            form.joins.push(Join {
                into: trunk.region.clone(),
                centre: shoulder,
                radius_m,
            });
        }
    }
    let sheets = [
        sheet_of(sitter, limb.point_m(0.04), true),
        sheet_of(sitter, limb.point_m(0.85), false),
    ];
    if sheets[0] == Sheet::FarSide {
        upper.iter_mut().for_each(|form| {
            form.casts
                .push(canvas.cast(&trunk.region, limb.radius_m * 3.0))
        });
    }
    let upper_m = lens.depth_m(limb.point_m(0.25));
    // A forearm stays in front of its own upper arm unless it clearly points away.
    let lower_m = upper_m + (lens.depth_m(limb.point_m(0.8)) - upper_m + figure.arm_m * 0.1);
    canvas.begin(Part::UpperArm(side), sheets[0], upper_m);
    upper.iter().for_each(|form| canvas.paint(form));

    if let Some((streak, marks)) = smear(
        figure,
        sitter.state,
        sitter.pose,
        side,
        &canvas.pen,
        |point_m| lens.point(point_m),
    ) {
        canvas.begin(Part::Smear(side), sheets[1], lower_m - 2e-4);
        canvas.include(&streak.grown(figure.hand_m / 2.0));
        canvas.mark(&marks);
    }
    // Bare skin runs on into the hand; a cuff overlaps it, unless the hand is coming at the viewer.
    let bare = sleeves
        .last()
        .is_some_and(|sleeve| sleeve.color == hand_color && !sleeve.is_cuff);
    let wrist = lower
        .iter()
        .find(|form| bare && form.color == hand_color)
        .map(|form| form.region.clone());
    let hand_first = !bare && limb.facing(1, lens) < 0.45;
    let hand_m = lower_m + if hand_first { -1e-4 } else { 1e-4 };
    canvas.begin(Part::Forearm(side), sheets[1], lower_m);
    lower.iter().for_each(|form| canvas.paint(form));
    canvas.begin(Part::Hand(side), sheets[1], hand_m);
    hand::draw(
        sitter,
        arm,
        limb.radius_m(1.0),
        wrist.as_ref(),
        hand_color,
        canvas,
    );
    (sheets[1] > Sheet::Trunk && !sitter.state.holds.is_empty()).then(|| canvas.last_part())
}

/// Whether a point of the arm is behind the trunk, in front of it, or in front of the head too.
fn sheet_of(sitter: &Sitter, point_m: Vec3, is_upper: bool) -> Sheet {
    let (pose, figure) = (sitter.pose, sitter.figure);
    let (hips_m, spine_m) = (pose.trunk.hips_m(), pose.trunk.neck_m - pose.trunk.hips_m());
    let beside_m = hips_m
        + spine_m * ((point_m - hips_m).dot(spine_m) / spine_m.length_squared()).clamp(0.0, 1.0);
    let toward = sitter
        .lens
        .toward(point_m)
        .with_y(0.0)
        .normalize_or(Vec3::Z);
    let past_head = (point_m - Vec3::from(pose.head.translation)).dot(toward) / figure.head_m;
    match (point_m - beside_m).dot(toward) / figure.girth_m {
        ..-0.07 => Sheet::FarSide,
        _ if past_head > if is_upper { 0.42 } else { 0.05 } => Sheet::Foremost,
        _ => Sheet::NearSide,
    }
}
