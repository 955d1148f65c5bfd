//! The eyebrows. Each is a tapering ribbon along a quadratic Bézier curve.
//!
//! Lengths are in heads, on the flat face (the front view of the head).
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::curve::{quadratic_bezier, ribbon, steps};
use super::eyelids::sides_in_sight;
use super::face::FaceLayout;
use super::hair::DARK_HAIR_LUMINANCE;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use crate::pose::Side;
use glam::Vec2;
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::{BrowShape, SplinePoint};
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use reelwright_util::math::{lerp, sin_turns};

/// The gap between the top of the eye and the brow.
const GAP: f32 = 0.022;
/// The middle of a brow keeps this far below a hat or a fringe, if that leaves these gaps.
const EDGE_CLEARANCE: f32 = 0.045;
const LEAST_GAP_UNDER_HAT: f32 = -0.008;
const LEAST_GAP_UNDER_FRINGE: f32 = 0.045;
/// The part of such an edge that is above the brows reaches this far round to each side.
const FOREHEAD_DEG: f32 = 50.0;
/// The share of an eye's resting droop that its brow follows.
const FOLLOWS_LID: f32 = 0.4;
/// How far a full `browLift` raises a brow.
const LIFT_RISE: f32 = 0.09;
/// A brow that is lowered goes by this share of that, since the eye is in the way.
const LOWERING_SHARE: f32 = 0.45;
/// How far a brow stands off the skin.
const STANDS_OFF: f32 = 0.004;

/// Half its length is this share of half the eye's width, and this much more.
const HALF_LENGTH_SHARE: f32 = 0.7;
const HALF_LENGTH_EXTRA: f32 = 0.038;
/// Where its control point and its outer end are, in half lengths out from the middle of the eye.
const PEAK_ACROSS: f32 = 0.1;
const TAIL_ACROSS: f32 = 1.15;
/// The height of its outer end at rest.
const TAIL_HEIGHT: f32 = -0.016;

/// The height of the control point at rest, what a full lift adds, and what a full tilt takes off.
const ARCH: f32 = 0.03;
const ARCH_PER_LIFT: f32 = 0.022;
const ARCH_PER_TILT: f32 = 0.035;
/// How far a full `browTilt` raises the inner end.
const TILT_RISE: f32 = 0.075;
/// How far a brow whose inner end is fully raised is bent into an S.
const WORRY_BEND: f32 = 0.014;
/// The shares of that rise by which the control point goes up, and the outer end goes down.
const PEAK_FOLLOWS_TILT: f32 = 0.2;
const TAIL_OPPOSES_TILT: f32 = 0.45;

const SEGMENTS: usize = 12;

/// The share of its width at the first few points, which round off the inner end.
const INNER_END_WIDTHS: [f32; 3] = [0.55, 0.9, 1.0];
/// The points between which it tapers.
const TAPER_POINTS: Span = Span::new(4.0, SEGMENTS as f32);
/// The share of its width that a fully ragged brow loses at every second point.
const NOTCH_DEPTH: f32 = 0.35;
/// Over hair, a brow has this margin of skin round it.
const MARGIN: f32 = 0.013;

/// A brow is the hair's colour mixed with ink. Paler hair takes more, so as to show on the skin.
const HAIR_LUMINANCE: Span = Span::new(0.1, 0.6);
const INK_SHARE: Span = Span::new(0.4, 0.68);

/// Each brow that is in sight.
pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let hair = face.figure.hair;
    let paleness = HAIR_LUMINANCE.ramp(luminance(hair.linear()));
    let color = hair.mix(pen.ink(hair), INK_SHARE.lerp(paleness));

    filled(face, 0.0, color)
}

/// Each brow with a margin of skin, if the hair is so dark that a brow would be lost over it.
pub fn margins(face: &FaceLayout) -> Vec<Mark> {
    if luminance(face.figure.hair.linear()) < DARK_HAIR_LUMINANCE {
        filled(face, MARGIN, face.figure.skin)
    } else {
        Vec::new()
    }
}

fn filled(face: &FaceLayout, margin: f32, color: Srgba) -> Vec<Mark> {
    let shape = &face.rig().brows[&face.figure.head.brows];
    let width = |index| width_at(shape, index) + 2.0 * margin;
    sides_in_sight(face)
        .map(|side| ribbon(&centre_line(face, side, shape), width))
        .map(|outline| Mark::fill(face.raised_polygon(&outline, STANDS_OFF), color))
        .collect()
}

/// The middle of a brow, from the nose to the temple.
fn centre_line(face: &FaceLayout, side: Side, shape: &BrowShape) -> Vec<Vec2> {
    let eye = face.eye_shape();
    let expression = &face.pose.face.expression;
    let lift = expression.brow_lift + expression.brow_skew * side.sign();
    let tilt = expression.brow_tilt * TILT_RISE;
    let arch = ARCH + ARCH_PER_LIFT * lift - ARCH_PER_TILT * expression.brow_tilt.abs();

    let eye_height = eye.radii.y * face.pose.face.eye_scale * (1.0 - FOLLOWS_LID * eye.lid);
    let rise = LIFT_RISE * lift.max(lift * LOWERING_SHARE);
    let on_eye = face.rig().eye_line + eye_height + shape.width / 2.0;
    // A brow rises no further than the edge of a hat, and only a little way into a fringe.
    let room_under = |edge: f32| edge - EDGE_CLEARANCE - tilt.max(0.0) / 2.0 - on_eye;
    let hat = face.figure.outfit.outermost(GarmentKind::is_hat);
    let hat_edge = hat.and_then(|worn| front_height(&worn.design.edge));
    let hairline = front_height(&face.figure.rig.hair[&face.figure.head.hair].hairline);
    let limits = [
        hat_edge.map(|edge| room_under(edge + face.pose.hat_lift).max(LEAST_GAP_UNDER_HAT)),
        hairline.map(|edge| room_under(edge).max(LEAST_GAP_UNDER_FRINGE)),
    ];
    let height = on_eye + limits.into_iter().flatten().fold(GAP + rise, f32::min);
    let half_length = eye.radii.x * HALF_LENGTH_SHARE + HALF_LENGTH_EXTRA;
    let point = |across: f32, up: f32| {
        Vec2::new(
            (eye.apart + across * half_length) * side.sign(),
            height + up,
        )
    };

    let curve = [
        point(-1.0, tilt),
        point(PEAK_ACROSS, arch + tilt * PEAK_FOLLOWS_TILT),
        point(TAIL_ACROSS, TAIL_HEIGHT - tilt * TAIL_OPPOSES_TILT),
    ];
    let mut line = quadratic_bezier(curve, SEGMENTS);
    let worry = expression.brow_tilt.max(0.0) * WORRY_BEND;
    for (point, share) in line.iter_mut().zip(steps(SEGMENTS)) {
        point.y -= worry * sin_turns(share);
    }
    line
}

/// The mean height over the forehead of a line round the head.
fn front_height(edge: &[SplinePoint]) -> Option<f32> {
    let in_front = edge
        .iter()
        .filter(|point| point.position.x.abs() <= FOREHEAD_DEG);
    let count = in_front.clone().count();
    (count > 0).then(|| in_front.map(|point| point.position.y).sum::<f32>() / count as f32)
}

/// The width at one point of the centre line.
fn width_at(shape: &BrowShape, index: usize) -> f32 {
    let tapered = lerp(1.0, shape.tail, TAPER_POINTS.ramp(index as f32));
    let notch = NOTCH_DEPTH * shape.ragged * (index % 2) as f32;
    shape.width * INNER_END_WIDTHS.get(index).copied().unwrap_or(tapered) * (1.0 - notch)
}
