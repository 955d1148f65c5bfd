//! An arm: its sleeves, which side of the body and the head each half is on, and the smear behind a fast hand.

use super::canvas::{Canvas, Join, Mark, Sheet};
use super::limb::{Limb, Sleeve, showing};
use super::shape::{arc, inside, ribbon};
use super::trunk::DrawnTrunk;
use super::{Part, Sitter, hand};
use crate::{Pose, Side};
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_draw::art::Group;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::math::ramp;
use reelwright_util::{Seed, Srgba};

/// The length of a cuff and of a rolled one, as shares of the arm.
const CUFF: f32 = 0.065;
const ROLL: f32 = 0.1;
const GLOVE_FROM: f32 = 0.9;

/// Returns a copy of the hand if it is on the viewer's side of the body.
pub fn draw(sitter: &Sitter, side: Side, trunk: &DrawnTrunk, canvas: &mut Canvas) -> Option<Group> {
    let (figure, lens, arm) = (sitter.figure, &sitter.lens, &sitter.pose.arms[side as usize]);
    let limb = Limb {
        joints_m: arm.joints_m,
        radius_m: figure.arm_radius_m(),
        taper: sitter.look.limb_taper * 0.8,
        front: sitter.pose.trunk.bearing * side.outward(Vec3::new(1.0, 0.3, 0.3)),
        lens: *lens,
        seed: Seed(side as u32).named(&figure.name),
    };
    let sleeves = sleeves(sitter);
    let hand_color =
        figure.outfit.outermost(|kind| kind == GarmentKind::Gloves).map_or(figure.skin, |gloves| gloves.color);
    let [mut upper, lower] = limb.forms(&sleeves, canvas);
    let shoulder = lens.point(arm.joints_m[0]);
    for form in upper.iter_mut().filter(|form| form.region.contains(shoulder)) {
        // An arm that comes out of an armhole keeps its line.
        if form.color == trunk.color {
            let radius_m = lens.ball(arm.joints_m[0], limb.radius_m).reach() * 0.8;
            // On the side next to the trunk, the arm's shadow thins to nothing by the shoulder.
            let inward_m = arm.joints_m[0].lerp(sitter.pose.trunk.neck_m, 0.6);
            form.kin.push(
                canvas.fine.hull(&[
                    lens.ball(inward_m, limb.radius_m * 1.4),
                    lens.ball(limb.point_m(0.45), limb.radius_m * 0.6),
                ]),
            );
            form.joins.push(Join { into: trunk.region.clone(), centre: shoulder, radius_m });
        }
    }
    let sheets = [sheet_of(sitter, limb.point_m(0.04), true), sheet_of(sitter, limb.point_m(0.85), false)];
    if sheets[0] == Sheet::FarSide {
        upper.iter_mut().for_each(|form| form.casts.push(canvas.cast(&trunk.region, limb.radius_m * 3.0)));
    }
    let upper_m = lens.depth_m(limb.point_m(0.25));
    // A forearm stays in front of its own upper arm unless it clearly points away.
    let lower_m = upper_m + (lens.depth_m(limb.point_m(0.8)) - upper_m + figure.arm_m * 0.1);
    canvas.begin(Part::UpperArm(side), sheets[0], upper_m);
    upper.iter().for_each(|form| canvas.paint(form));

    smear(sitter, side, sheets[1], lower_m, hand_color, canvas);
    // Bare skin runs on into the hand; a cuff overlaps it, unless the hand is coming at the viewer.
    let bare = sleeves.last().is_some_and(|sleeve| sleeve.color == hand_color && !sleeve.is_cuff);
    let wrist = lower.iter().find(|form| bare && form.color == hand_color).map(|form| form.region.clone());
    let hand_first = !bare && limb.facing(1) < 0.45;
    let hand_m = lower_m + if hand_first { -1e-4 } else { 1e-4 };
    canvas.begin(Part::Forearm(side), sheets[1], lower_m);
    lower.iter().for_each(|form| canvas.paint(form));
    canvas.begin(Part::Hand(side), sheets[1], hand_m);
    hand::draw(sitter, arm, limb.radius_m(1.0), wrist.as_ref(), hand_color, canvas);
    (sheets[1] > Sheet::Trunk && !sitter.state.holds.is_empty()).then(|| canvas.last_part())
}

fn sleeves<'a>(sitter: &Sitter<'a>) -> Vec<Sleeve<'a>> {
    let (figure, mut pad_m) = (sitter.figure, 0.0);
    let mut layers = vec![Sleeve::plain([0.0, 1.0], figure.skin, 0.0)];
    for worn in figure.outfit.0.iter().filter(|worn| worn.sleeve > 0.0) {
        let thickness_m = worn.cut.thickness * figure.girth_m;
        pad_m = thickness_m.max(pad_m + thickness_m / 4.0).min(figure.arm_radius_m() * 0.4);
        let loose_m = pad_m + figure.arm_radius_m() * 0.14;
        let cloth = Sleeve {
            span: [0.0, worn.sleeve],
            color: worn.color,
            pad_m: [pad_m * 0.6, loose_m],
            worn: Some(worn),
            is_cuff: false,
        };
        let (length, puff_m) =
            if worn.rolled { (ROLL, figure.arm_radius_m() * 0.2) } else { (CUFF, figure.arm_radius_m() * 0.03) };
        let cuff =
            Sleeve { span: [worn.sleeve - length, worn.sleeve], color: worn.trim, worn: None, is_cuff: true, ..cloth };
        layers.extend([cloth, Sleeve { pad_m: cuff.pad_m.map(|pad_m| pad_m + puff_m), ..cuff }]);
    }
    if let Some(gloves) = figure.outfit.outermost(|kind| kind == GarmentKind::Gloves) {
        layers.push(Sleeve {
            is_cuff: true,
            ..Sleeve::plain([GLOVE_FROM, 1.0], gloves.trim, pad_m + figure.arm_radius_m() * 0.26)
        });
    }
    showing(&layers)
}

/// Whether a point of the arm is behind the trunk, in front of it, or in front of the head too.
fn sheet_of(sitter: &Sitter, point_m: Vec3, is_upper: bool) -> Sheet {
    let (pose, figure) = (sitter.pose, sitter.figure);
    let (hips_m, spine_m) = (pose.trunk.hips_m(), pose.trunk.neck_m - pose.trunk.hips_m());
    let beside_m = hips_m + spine_m * ((point_m - hips_m).dot(spine_m) / spine_m.length_squared()).clamp(0.0, 1.0);
    let toward = sitter.lens.toward(point_m).with_y(0.0).normalize_or(Vec3::Z);
    let past_head = (point_m - Vec3::from(pose.head.translation)).dot(toward) / figure.head_m;
    match (point_m - beside_m).dot(toward) / figure.girth_m {
        ..-0.07 => Sheet::FarSide,
        _ if past_head > if is_upper { 0.42 } else { 0.05 } => Sheet::Foremost,
        _ => Sheet::NearSide,
    }
}

/// Draws where a hand has been since the last drawing, if it has gone far.
fn smear(sitter: &Sitter, side: Side, sheet: Sheet, depth_m: f32, color: Srgba, canvas: &mut Canvas) {
    /// A hand smears from this many arm lengths in a drawing, and fully from the second.
    const FAST: [f32; 2] = [0.42, 0.9];
    /// It frays as a dry brush does. Each strand has its place across, in hands, and the share of the way that it skips.
    const BRISTLES: [(f32, f32); 4] = [(0.27, 0.35), (0.09, 0.0), (-0.09, 0.2), (-0.27, 0.5)];
    let (figure, lens) = (sitter.figure, &sitter.lens);
    if sitter.state.gestures.is_empty() || sitter.look.squash == 0.0 {
        return;
    }
    let arm = &sitter.pose.arms[side as usize];
    let before = lens.point(Pose::solve(figure, &sitter.state.a_drawing_earlier()).arms[side as usize].palm_m);
    let (now, shoulder) = (lens.point(arm.palm_m), lens.point(arm.joints_m[0]));
    let speed = now.distance(before) / figure.arm_m;
    if speed < FAST[0] {
        return;
    }
    let tail = now.lerp(before, ((0.5 + 0.5 * ramp(FAST[0], FAST[1], speed)) * 2.0 * sitter.look.squash).min(1.0));
    let outward = (now.midpoint(tail) - shoulder).normalize_or_zero();
    let path = |aside_m: f32, from: f32| {
        let shift = outward * aside_m;
        arc(
            tail.lerp(now, from) + shift,
            now.midpoint(tail) + outward * now.distance(tail) * 0.22 + shift,
            now + shift,
            12,
        )
    };
    let stroke =
        |(aside, from)| ribbon(&path(figure.hand_m * aside, from), |index| figure.hand_m * 0.3 * index as f32 / 12.0);
    let streak = Region::union_of(BRISTLES.map(stroke).map(inside));
    let lines = [(0.46, 0.1), (-0.46, 0.3)]
        .map(|(aside, from)| Mark::Fold(path(figure.hand_m * aside, from), canvas.pen_m * 1.2, canvas.ink(color)));
    canvas.begin(Part::Smear(side), sheet, depth_m - 2e-4);
    canvas.include(&streak.grown(figure.hand_m / 2.0));
    canvas.mark(
        &streak.outlines().iter().map(|outline| Mark::Patch(outline.clone(), color.faded(0.5))).collect::<Vec<_>>(),
    );
    canvas.mark(&lines);
}
