//! The eyebrows. Each is a tapering ribbon along a quadratic Bézier curve.
//!
//! Lengths are in heads, on the flat face (the front view of the head).
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::curve::{quadratic_bezier, ribbon};
use super::eyelids::sides_in_sight;
use super::face::FaceLayout;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use crate::pose::Side;
use glam::Vec2;
use reelwright_util::color::luminance;

/// The gap between the top of the eye and the brow.
const GAP: f32 = 0.042;
/// The share of an eye's resting droop that its brow follows.
const FOLLOWS_LID: f32 = 0.4;
/// How far a full `browLift` raises a brow.
const LIFT_RISE: f32 = 0.05;
/// How far a brow stands off the skin.
const STANDS_OFF: f32 = 0.004;

/// Half its length is this share of half the eye's width, and this much more.
const HALF_LENGTH_SHARE: f32 = 0.7;
const HALF_LENGTH_EXTRA: f32 = 0.035;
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
const TILT_RISE: f32 = 0.05;
/// The shares of that rise by which the control point goes up, and the outer end goes down.
const PEAK_FOLLOWS_TILT: f32 = 0.2;
const TAIL_OPPOSES_TILT: f32 = 0.55;

const SEGMENTS: usize = 12;
const MAX_WIDTH: f32 = 0.042;
/// The share of that width at the first few points, which round off the inner end.
const INNER_END_WIDTHS: [f32; 3] = [0.55, 0.9, 1.0];
/// The points between which it tapers, and its share of the width at each.
const TAPER_POINTS: Span = Span::new(4.0, SEGMENTS as f32);
const TAPER_WIDTHS: Span = Span::new(1.0, 0.15);

/// A brow is the hair's colour mixed with ink. Paler hair takes more, so as to show on the skin.
const HAIR_LUMINANCE: Span = Span::new(0.1, 0.6);
const INK_SHARE: Span = Span::new(0.4, 0.68);

/// Each brow that is in sight.
pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let hair = face.figure.hair;
    let paleness = HAIR_LUMINANCE.ramp(luminance(hair.linear()));
    let color = hair.mix(pen.ink(hair), INK_SHARE.lerp(paleness));

    sides_in_sight(face)
        .map(|side| ribbon(&centre_line(face, side), width_at))
        .map(|outline| Mark::fill(face.raised_polygon(&outline, STANDS_OFF), color))
        .collect()
}

/// The middle of a brow, from the nose to the temple.
fn centre_line(face: &FaceLayout, side: Side) -> Vec<Vec2> {
    let eye = face.eye_shape();
    let expression = &face.pose.face.expression;
    let lift = expression.brow_lift + expression.brow_skew * side.sign();
    let tilt = expression.brow_tilt * TILT_RISE;
    let arch = ARCH + ARCH_PER_LIFT * lift - ARCH_PER_TILT * expression.brow_tilt.abs();

    let eye_top = face.rig().eye_line + eye.radii.y * (1.0 - FOLLOWS_LID * eye.lid);
    let height = eye_top + GAP + LIFT_RISE * lift;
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
    quadratic_bezier(curve, SEGMENTS)
}

/// The width at one point of the centre line.
fn width_at(index: usize) -> f32 {
    let tapered = TAPER_WIDTHS.lerp(TAPER_POINTS.ramp(index as f32));
    MAX_WIDTH * INNER_END_WIDTHS.get(index).copied().unwrap_or(tapered)
}
