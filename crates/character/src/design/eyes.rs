//! Paints the eyes: bags, lids, whites, irises and lashes.
//!
//! An [`Eye`] gives each edge as a polyline on the flat face (the front view, in heads). *Eye
//! space* is measured in the eye's own radii from its middle, with x toward the temple and y up.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::curve::{closed_loop, polygon_between, quadratic_bezier};
use super::eyelids::{Eye, sides_in_sight};
use super::face::FaceLayout;
use super::iris::{self, PUPIL_COLOR};
use super::mark::Mark;
use super::pen::Pen;
use glam::Vec2;
use reelwright_util::Srgba;
use std::ops::RangeInclusive;

const WHITE: Srgba = Srgba::rgb(0xfffdf6);
/// The shadow of the upper lid on the white, and its height in eye space.
const WHITE_IN_SHADE: Srgba = Srgba::rgb(0xd5d2e6);
const LID_SHADOW_HEIGHT: f32 = 0.24;
/// The line round the white, in pen widths. The white covers its inner half.
const RIM_WIDTH: f32 = 1.5;
/// The share of the pupil's colour in an eye's ink, which is darker than the rest of the face's.
const INK_DARKNESS: f32 = 0.5;

/// The upper lid is the skin's colour with a share of this tint.
const LID_TINT: Srgba = Srgba::rgb(0x8a4a5a);
const LID_TINT_SHARE: f32 = 0.2;
/// Its crease is drawn when the lid is further down than this, and neither it nor the brow
/// has come down in a frown.
const CREASE_MIN_CLOSURE: f32 = 0.22;
const CREASE_MIN_TILT: f32 = -0.4;
/// The crease's width in pen widths, and the share of skin colour in its ink.
const CREASE_WIDTH: f32 = 0.8;
const CREASE_PALENESS: f32 = 0.25;

/// The lash line along the upper lid: its width in heads, and its least width in pen widths.
const LASH_WIDTH: f32 = 0.021;
const LASH_MIN_WIDTH: f32 = 1.3;
/// How far above the lid's edge it runs, as a share of its width.
const LASH_RISE: f32 = 0.3;
/// The slope of the flick at its outer end.
const FLICK_SLOPE: f32 = 0.35;
/// The width of a shut eye's line, as a multiple of the lash line's.
const SHUT_LINE_WIDTH: f32 = 1.15;

/// How far a dot eye moves for a sidelong look, in heads.
const DOT_TRAVEL: f32 = 0.02;

/// A bag under the eye is drawn when the expression's `bags` is above this.
const BAG_THRESHOLD: f32 = 0.2;
/// Its quadratic Bézier curve in eye space, and the share of skin colour in its ink.
const BAG_CURVE: [Vec2; 3] = [
    Vec2::new(-0.6, -1.15),
    Vec2::new(0.2, -1.65),
    Vec2::new(0.95, -1.0),
];
const BAG_PALENESS: f32 = 0.35;

/// The marks of each eye that is in sight.
pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let mut marks = Vec::new();
    for side in sides_in_sight(face) {
        let eye = Eye::new(face, side);
        let painter = EyePainter {
            face,
            pen,
            segments: 2 * face.resolution.segments(eye.radii.y * face.figure.head_m),
            ink: pen.ink(face.figure.skin).mix(PUPIL_COLOR, INK_DARKNESS),
            lash_width_m: (LASH_WIDTH * face.figure.head_m).max(pen.width_m * LASH_MIN_WIDTH),
            eye,
        };
        painter.paint(&mut marks);
    }
    marks
}

struct EyePainter<'a> {
    face: &'a FaceLayout<'a>,
    pen: &'a Pen,
    eye: Eye<'a>,
    /// How many line segments each edge is cut into.
    segments: usize,
    ink: Srgba,
    lash_width_m: f32,
}

impl<'a> EyePainter<'a> {
    fn paint(&self, marks: &mut Vec<Mark>) {
        if self.eye.expression.bags > BAG_THRESHOLD {
            marks.push(self.bag());
        }
        if self.eye.is_shut() {
            let line = self.trace(Eye::shut_line);
            marks.push(self.stroke(&line, self.lash_width_m * SHUT_LINE_WIDTH, self.ink));
            return;
        }

        let upper = self.trace(Eye::upper_lid);
        let lower = self.trace(Eye::lower_lid);
        let open = parted_range(&upper, &lower);
        if self.eye.shape.dot {
            return self.paint_dot(&upper[open.clone()], &lower[open], marks);
        }
        self.paint_lid(&upper, marks);

        let white = self.between(&upper[open.clone()], &lower[open.clone()]);
        let shadow_edge = self.trace(|eye, across| eye.upper_lid(across) - LID_SHADOW_HEIGHT);
        let lid_shadow = self.between(&upper, &shadow_edge);
        let mut on_white = vec![Mark::fill(lid_shadow, WHITE_IN_SHADE)];
        on_white.extend(iris::marks(self.face, &self.eye));

        marks.extend([
            Mark::line(closed_loop(&white), self.pen.width_m * RIM_WIDTH, self.ink),
            Mark::fill(white.clone(), WHITE),
            Mark::clipped(white, on_white),
            self.lash(&upper[open]),
        ]);
    }

    /// A dot is all pupil. It is cut by the lids as a white would be, and moves whole with the
    /// gaze.
    fn paint_dot(&self, upper: &[Vec2], lower: &[Vec2], marks: &mut Vec<Mark>) {
        let outline = self.between(upper, lower);
        let [.., highlight] = iris::marks(self.face, &self.eye);
        let shift_m = self.face.gaze.clamp_length_max(1.0) * DOT_TRAVEL * self.face.figure.head_m;
        for mut mark in [
            Mark::fill(outline.clone(), PUPIL_COLOR),
            Mark::clipped(outline, vec![highlight]),
        ] {
            mark.translate(shift_m);
            marks.push(mark);
        }
    }

    fn bag(&self) -> Mark {
        let curve = BAG_CURVE.map(|point| self.eye.on_face(point));
        self.stroke(
            &quadratic_bezier(curve, self.segments),
            self.pen.width_m * self.eye.expression.bags.min(1.0),
            self.ink.mix(self.face.figure.skin, BAG_PALENESS),
        )
    }

    /// Paints the skin of the upper lid, from its crease down to its `edge`.
    fn paint_lid(&self, edge: &[Vec2], marks: &mut Vec<Mark>) {
        let skin = self.face.figure.skin;
        let crease = self.trace(Eye::crease);
        let lid = self.between(&crease, edge);
        marks.push(Mark::fill(lid, skin.mix(LID_TINT, LID_TINT_SHARE)));

        let expression = self.eye.expression;
        let brow_lift = expression.brow_lift + expression.brow_skew * self.eye.side.sign();
        let is_frowning = expression.lid_tilt.min(brow_lift) <= CREASE_MIN_TILT;
        if self.eye.closure > CREASE_MIN_CLOSURE && !is_frowning {
            let middle_two_thirds = &crease[self.segments / 6..=self.segments * 5 / 6];
            let color = self.ink.mix(skin, CREASE_PALENESS);
            marks.push(self.stroke(middle_two_thirds, self.pen.width_m * CREASE_WIDTH, color));
        }
    }

    fn lash(&self, lid_edge: &[Vec2]) -> Mark {
        let rise = Vec2::Y * LASH_WIDTH * LASH_RISE;
        let mut line: Vec<_> = lid_edge.iter().map(|point| point + rise).collect();
        if self.eye.shape.lash > 0.0 {
            // The flick takes the place of the last sixth, where the lid curves down.
            line.truncate(line.len().saturating_sub(self.segments / 6).max(2));
            let flick = Vec2::new(self.eye.side.sign(), FLICK_SLOPE) * self.eye.shape.lash;
            line.extend(line.last().map(|corner| corner + flick));
        }
        self.stroke(&line, self.lash_width_m, self.ink)
    }

    /// The polygon between two edges, as it is drawn.
    fn between(&self, top: &[Vec2], bottom: &[Vec2]) -> Vec<Vec2> {
        self.face.polygon(&polygon_between(top, bottom))
    }

    fn stroke(&self, line: &[Vec2], width_m: f32, color: Srgba) -> Mark {
        Mark::brush(self.face.polyline(line, 0.0), width_m, color)
    }

    /// One of the eye's edges, on the flat face.
    fn trace(&self, edge: impl Fn(&Eye<'a>, f32) -> f32) -> Vec<Vec2> {
        self.eye
            .trace(self.segments, |across| edge(&self.eye, across))
    }
}

/// The indices at which two lids are apart, and one more at each end. Where the lids meet short of
/// a corner, the white ends there.
fn parted_range(upper: &[Vec2], lower: &[Vec2]) -> RangeInclusive<usize> {
    /// In heads.
    const MIN_GAP: f32 = 1e-4;
    let is_parted = |index: &usize| upper[*index].y - lower[*index].y > MIN_GAP;
    let first = (0..upper.len()).find(is_parted).unwrap_or(0);
    let last = (0..upper.len()).rfind(is_parted).unwrap_or(0);
    first.saturating_sub(1)..=(last + 1).min(upper.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_white_ends_where_the_lids_meet() {
        let upper = [0.0, 0.0, 1.0, 1.0, 0.0, 0.0].map(|height| Vec2::Y * height);
        assert_eq!(parted_range(&upper, &[Vec2::ZERO; 6]), 1..=4);
    }
}
