//! What is painted on the skin of a face, under its features: stubble, cheeks and wrinkles.
//!
//! Points are on the flat face (the front view, in heads from the middle of the head), unless a
//! name says that they are in degrees round the skull.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::curve::first_outline;
use super::face::FaceLayout;
use super::facial_hair::beard_line;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use super::wrinkles;
use crate::pose::Side;
use glam::Vec2;
use reelwright_spec::doc::FacialHair;
use reelwright_util::{Seed, Srgba};

const BLUSH: Srgba = Srgba::rgb(0xf0566a);
/// The ellipse on the left cheek. Its height is from the nose line.
const CHEEK_CENTRE: Vec2 = Vec2::new(0.255, -0.05);
const CHEEK_RADII: Vec2 = Vec2::new(0.085, 0.05);
/// How far a full squint raises the cheek.
const SQUINT_RISE: f32 = 0.02;
/// The cheek's opacity at rest.
const CHEEK_OPACITY: f32 = 0.1;
/// What a full blush adds to that opacity, and the share that it adds to the radii.
const BLUSH_OPACITY: f32 = 0.42;
const BLUSH_GROWTH: f32 = 0.25;

/// A blush stronger than this is hatched with slanting strokes.
const HATCHED_ABOVE: f32 = 0.6;
/// How far each stroke is from the middle of the cheek, and the way from its middle to its top.
const HATCH_OFFSETS: [f32; 3] = [-0.04, 0.0, 0.04];
const HATCH_HALF_STROKE: Vec2 = Vec2::new(0.012, 0.022);
/// The share of ink in the strokes' colour.
const HATCH_INK: f32 = 0.3;

/// The opacity of the hair's colour over an unshaven jaw.
const STUBBLE_OPACITY: f32 = 0.22;
const BRISTLE_COUNT: u32 = 44;
/// Where bristles grow: this far round to each side, and between these heights.
const BRISTLE_REACH_DEG: f32 = 80.0;
const BRISTLE_HEIGHTS: Span = Span::new(-0.48, -0.2);
const BRISTLE_LENGTH: f32 = 0.016;
const BRISTLE_WIDTH: f32 = 0.005;
/// The share of ink in a bristle's colour.
const BRISTLE_INK: f32 = 0.5;

/// The stubble, if there is any, then both cheeks, and then the wrinkles.
pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let mut marks = Vec::new();
    if face.figure.head.facial_hair == FacialHair::Stubble {
        marks.extend(stubble(face, pen));
    }
    for side in Side::BOTH {
        add_cheek(face, side, pen, &mut marks);
    }
    marks.extend(wrinkles::marks(face, pen));
    marks
}

/// A tint and a scatter of bristles, clipped to where a beard would grow.
fn stubble(face: &FaceLayout, pen: &Pen) -> Option<Mark> {
    let hair = face.figure.hair;
    let tint = Mark::fill(first_outline(face.region), hair.faded(STUBBLE_OPACITY));
    let mut marks = vec![tint];

    let color = hair.mix(pen.ink(hair), BRISTLE_INK);
    for index in 0..BRISTLE_COUNT {
        let seed = Seed(index).named("stubble");
        let azimuth_deg = seed.at(0).range(-BRISTLE_REACH_DEG, BRISTLE_REACH_DEG);
        let root = Vec2::new(azimuth_deg, BRISTLE_HEIGHTS.random(seed.at(1)));
        // Bristles fan outward, by one degree at the sides of the jaw.
        let tip = root + Vec2::new(azimuth_deg / BRISTLE_REACH_DEG, -BRISTLE_LENGTH);
        for line in face.skull.polyline(&[root, tip], 0.0) {
            marks.push(Mark::line(line, face.figure.head_m * BRISTLE_WIDTH, color));
        }
    }

    let jaw = face.scalp.region_below(&beard_line(face), 0.0);
    Some(Mark::clipped(jaw.outlines().first()?.clone(), marks))
}

fn add_cheek(face: &FaceLayout, side: Side, pen: &Pen, marks: &mut Vec<Mark>) {
    let expression = &face.pose.face.expression;
    let rise = face.rig().nose_line + SQUINT_RISE * expression.squint;
    let left_centre = CHEEK_CENTRE + Vec2::Y * rise;
    let centre = left_centre * Vec2::new(side.sign(), 1.0);
    let radii = CHEEK_RADII * (1.0 + BLUSH_GROWTH * expression.blush);
    // A frown drains the cheeks.
    let resting_opacity = CHEEK_OPACITY * (1.0 + expression.brow_tilt.min(0.0));
    let opacity = (resting_opacity + BLUSH_OPACITY * expression.blush).clamp(0.0, 1.0);
    let outline = face.polygon(&face.ellipse(centre, radii));
    marks.push(Mark::fill(outline, BLUSH.faded(opacity)));

    if expression.blush > HATCHED_ABOVE {
        let color = BLUSH.mix(pen.ink(face.figure.skin), HATCH_INK);
        for offset in HATCH_OFFSETS {
            let stroke = [-1.0, 0.0, 1.0]
                .map(|along| centre + (Vec2::new(offset, 0.0) + HATCH_HALF_STROKE * along));
            marks.push(Mark::brush(face.polyline(&stroke, 0.0), pen.width_m, color));
        }
    }
}
