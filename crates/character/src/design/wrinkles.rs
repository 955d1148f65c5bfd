//! The lines of a face: those of age, the furrows of a frown, and the creases of a grin or a shout.
//!
//! Each is a quadratic Bézier curve on the flat face (the front view of the head, in heads).
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::curve::quadratic_bezier;
use super::eyelids::sides_in_sight;
use super::face::FaceLayout;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use crate::pose::Side;
use glam::Vec2;

type Curve = [[f32; 2]; 3];

/// The two lines across the forehead, from the top of the eyes, and the `age` at which each comes.
const FOREHEAD: [(Curve, Span); 2] = [
    (
        [[-0.17, 0.135], [0.0, 0.165], [0.17, 0.135]],
        Span::new(0.35, 0.55),
    ),
    (
        [[-0.12, 0.18], [0.0, 0.205], [0.12, 0.18]],
        Span::new(0.55, 0.75),
    ),
];
/// How far a full lift of the brows raises them.
const FOREHEAD_RISE: f32 = 0.07;
/// Crow's feet, from the outer corner of the left eye.
const CROWS_FEET: [Curve; 2] = [
    [[0.018, -0.005], [0.045, 0.0], [0.07, 0.016]],
    [[0.014, -0.03], [0.04, -0.038], [0.06, -0.058]],
];
const CROWS_FEET_AGE: Span = Span::new(0.5, 0.75);
/// The left furrow between the brows, from the eye line, and the tilts of the brows that bring it.
const FURROW: Curve = [[0.03, 0.125], [0.012, 0.085], [0.024, 0.04]];
const FURROW_TILT: Span = Span::new(-0.5, -0.9);

/// The crease of the cheek starts this far from the middle of the nose line, and ends this far
/// from the corner of the mouth. Its control point is this far from straight above its end.
const CREASE_START: Vec2 = Vec2::new(0.085, 0.005);
const CREASE_END: Vec2 = Vec2::new(0.05, -0.03);
const CREASE_BOW: Vec2 = Vec2::new(-0.005, -0.04);
/// How far a full smile raises its end.
const CREASE_SMILE_RISE: f32 = 0.055;
/// It comes with age, with a grin, or as the mouth opens in a shout.
const CREASE_AGE: Span = Span::new(0.15, 0.4);
const CREASE_GRIN: Span = Span::new(0.1, 0.16);
const CREASE_SHOUT: Span = Span::new(0.23, 0.3);

/// A line is not drawn at less than this share of its width, at which it would only shimmer.
const MIN_DEPTH: f32 = 0.3;
/// The share of the skin's colour in the ink.
const PALENESS: f32 = 0.3;
const SEGMENTS: usize = 8;

pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let mut painter = Painter {
        face,
        pen,
        marks: Vec::new(),
    };
    let age = face.figure.head.age;
    let expression = &face.pose.face.expression;
    let eye = face.eye_shape();
    let eye_line = Vec2::Y * face.rig().eye_line;

    let forehead =
        eye_line + Vec2::Y * (eye.radii.y + FOREHEAD_RISE * expression.brow_lift.max(0.0));
    for (curve, ages) in FOREHEAD {
        painter.paint(placed(curve, forehead), Side::Left, ages.ramp(age));
    }
    for side in sides_in_sight(face) {
        let outer_corner = eye_line + Vec2::X * (eye.apart + eye.radii.x);
        for curve in CROWS_FEET {
            painter.paint(placed(curve, outer_corner), side, CROWS_FEET_AGE.ramp(age));
        }
        painter.paint(
            placed(FURROW, eye_line),
            side,
            FURROW_TILT.ramp(expression.brow_tilt),
        );
        painter.paint_cheek_crease(side);
    }
    painter.marks
}

fn placed(curve: Curve, origin: Vec2) -> [Vec2; 3] {
    curve.map(|point| origin + Vec2::from(point))
}

struct Painter<'a> {
    face: &'a FaceLayout<'a>,
    pen: &'a Pen,
    marks: Vec<Mark>,
}

impl Painter<'_> {
    fn paint_cheek_crease(&mut self, side: Side) {
        let head = self.face.rig();
        let channels = &self.face.pose.face;
        let mouth = &channels.mouth;
        let smile = channels.expression.smile.max(0.0);
        let depth = (CREASE_AGE.ramp(self.face.figure.head.age))
            .max(CREASE_GRIN.ramp(smile * mouth.below))
            .max(CREASE_SHOUT.ramp(mouth.below));

        let start = CREASE_START + Vec2::Y * head.nose_line;
        let corner = Vec2::new(
            mouth.half_width.max(start.x),
            head.mouth_line + smile * CREASE_SMILE_RISE,
        );
        let end = corner + CREASE_END;
        self.paint([start, end.with_y(start.y) + CREASE_BOW, end], side, depth);
    }

    /// Paints a curve that is written for the left side. `depth` scales its width.
    fn paint(&mut self, curve: [Vec2; 3], side: Side, depth: f32) {
        if depth >= MIN_DEPTH {
            let skin = self.face.figure.skin;
            let curve = curve.map(|point| point * Vec2::new(side.sign(), 1.0));
            let line = self.face.polyline(&quadratic_bezier(curve, SEGMENTS), 0.0);
            let color = self.pen.ink(skin).mix(skin, PALENESS);
            self.marks
                .push(Mark::brush(line, self.pen.width_m * depth, color));
        }
    }
}
