//! The mouth: two lips that meet at corners which the expression moves, with teeth and a tongue
//! between them.
//!
//! Lengths are in heads, on the flat face (the front view of the head). In *mouth space*, `across`
//! runs from -1 at the right corner to 1 at the left, and `up` is the height above the line that
//! closed lips would make. A smile bends that line, and so everything in the mouth bends with it.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::curve::{crowded_at_ends, polygon_between, quadratic_bezier, steps};
use super::face::FaceLayout;
use super::mark::Mark;
use super::pen::Pen;
use super::span::Span;
use glam::Vec2;
use reelwright_spec::doc::rig::{Lips, MouthShape};
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp};

pub const THROAT: Srgba = Srgba::rgb(0x4d1626);
pub const TONGUE: Srgba = Srgba::rgb(0xe56a76);
pub const TEETH: Srgba = Srgba::rgb(0xfffaf0);
/// Lips are the skin's colour with a share of this tint.
const LIP_TINT: Srgba = Srgba::rgb(0xc2455a);
const LIP_TINT_SHARE: f32 = 0.4;

/// A face at rest smiles this much.
const RESTING_SMILE: f32 = 0.28;
/// A mouth with less than this half width smiles less, in proportion.
const FULL_SMILE_HALF_WIDTH: f32 = 0.11;
/// How far a full smile raises the corners above the middle.
const SMILE_RISE: f32 = 0.062;
/// What is added to that as the opening grows over this range.
const OPEN_SMILE_RISE: f32 = 0.035;
const OPEN_SMILE_OPENING: Span = Span::new(0.05, 0.2);
/// A fully squared mouth's width at its top and at its bottom, as multiples of its corners'.
const SQUARE_WIDTHS: Span = Span::new(0.8, 1.12);
/// A fully squared mouth's lips part this many times as steeply as a round one's, up to their
/// limit.
const SQUARE_STEEPNESS: f32 = 1.9;
/// The share of the way to that shape that they go, which leaves the corners rounded.
const SQUARE_SHARE: f32 = 0.8;
/// In a three-quarter view, the share by which the near half of the opening is taller than its
/// middle, and the far half shorter.
const NEAR_CORNER_GROWTH: f32 = 0.19;
/// The thickness of a full upper lip and of a full lower one, and the dip in the upper's middle.
const UPPER_LIP: f32 = 0.026;
const LOWER_LIP: f32 = 0.038;
const CUPIDS_BOW: Span = Span::new(0.3, 0.0);
const CUPIDS_BOW_DEPTH: f32 = 0.35;
/// What full lips add to the share of tint in their colour.
const FULL_LIP_TINT_SHARE: f32 = 0.3;
/// The share of that by which the middle drops.
const SMILE_SAG: f32 = 0.4;
/// A full smirk slopes the mouth by this, curves it by a share of that, and slides it sideways.
const SMIRK_RISE: f32 = 0.03;
const SMIRK_CURVE: f32 = 0.6;
const SMIRK_SLIDE: f32 = 0.025;
/// Only half of the mouth shows in profile. So it widens over this range of the sine of the turn.
const PROFILE_TURN: Span = Span::new(0.7, 1.0);
const PROFILE_WIDENING: f32 = 1.4;
/// An open mouth is cut into the profile, so it must reach back this share of its height at least.
const PROFILE_REACH: f32 = 1.05;
const MAX_PROFILE_HALF_WIDTH: f32 = 0.28;

/// A mouth that is less open than this is drawn as a line.
const MIN_OPENING: f32 = 0.004;
/// That line's width in heads, and its least width in pen widths.
const LINE_WIDTH: f32 = 0.016;
const LINE_MIN_WIDTH: f32 = 1.25;
/// Pressed lips show this far above and below a line that is this many times as wide.
const PRESSED_UPPER_LIP: f32 = 0.016;
const PRESSED_LOWER_LIP: f32 = 0.02;
const PRESSED_LINE_WIDTH: f32 = 1.3;
/// The thickness of the ring that puckered lips make.
const PUCKER_THICKNESS: f32 = 0.02;
/// The thickness of a bitten lower lip, and its gap from the opening.
const BITTEN_LIP_THICKNESS: f32 = 0.024;
const BITTEN_LIP_GAP: f32 = 0.004;

/// The tongue's `across`. It is a little off centre.
const TONGUE_ACROSS: f32 = 0.08;
/// As the tongue rises through these shares of the opening, it narrows to these of its width.
const TONGUE_HEIGHT: Span = Span::new(0.5, 0.8);
const TONGUE_WIDTH: Span = Span::new(0.75, 0.42);
/// A row of teeth runs past both corners, and this far behind its lip. The opening clips it.
const TEETH_ACROSS: Span = Span::new(-1.15, 1.15);
const TEETH_ROOT: f32 = 0.03;
/// The line along their biting edge, in pen widths.
const TEETH_LINE_WIDTH: f32 = 0.55;

/// How far the crease over the chin is below the lower lip.
const CHIN_CREASE_DROP: f32 = 0.042;
/// Its quadratic Bézier curve in mouth space, from that height.
const CHIN_CREASE: [Vec2; 3] = [
    Vec2::new(-0.3, 0.004),
    Vec2::new(0.0, -0.012),
    Vec2::new(0.3, 0.004),
];
/// Its width in pen widths, and the share of skin colour in its ink.
const CHIN_CREASE_WIDTH: f32 = 0.9;
const CHIN_CREASE_PALENESS: f32 = 0.4;

/// A dimple deepens from 0 to 1 as its corner smiles over this range.
const DIMPLE_SMILE: Span = Span::new(0.3, 0.8);
/// The depth that pressed lips give it, and the least depth that is drawn.
const DIMPLE_WHEN_PRESSED: f32 = 0.7;
const DIMPLE_MIN_DEPTH: f32 = 0.2;
/// Its quadratic Bézier curve, outward and upward from the corner, in units of `DIMPLE_SIZE`.
const DIMPLE: [Vec2; 3] = [
    Vec2::new(-0.6, 0.9),
    Vec2::new(0.5, 0.6),
    Vec2::new(0.8, -0.6),
];
const DIMPLE_SIZE: f32 = 0.024;
const CREASE_SEGMENTS: usize = 6;

/// The marks of the mouth and of the creases round it.
pub fn marks(face: &FaceLayout, pen: &Pen) -> Vec<Mark> {
    let mouth = Mouth::new(face, pen);
    let mut marks = Vec::from_iter(mouth.full_lips());
    if mouth.opening_height() < MIN_OPENING {
        mouth.paint_closed(&mut marks);
    } else {
        mouth.paint_open(&mut marks);
    }
    marks.push(mouth.chin_crease());
    for corner in [-1.0, 1.0] {
        marks.extend(mouth.dimple(corner));
    }
    marks
}

struct Mouth<'a> {
    face: &'a FaceLayout<'a>,
    pen: &'a Pen,
    shape: &'a MouthShape,
    smile: f32,
    smirk: f32,
    /// How far the opening is a trapezoid, from 0 to 1.
    square: f32,
    /// The shape's half width, widened for the view.
    half_width: f32,
    /// How many line segments a lip is cut into.
    segments: usize,
    ink: Srgba,
}

impl<'a> Mouth<'a> {
    fn new(face: &'a FaceLayout<'a>, pen: &'a Pen) -> Mouth<'a> {
        let shape = &face.pose.face.mouth;
        let expression = &face.pose.face.expression;
        let smile = expression.smile + RESTING_SMILE * (1.0 - expression.smile.abs());
        let profile = PROFILE_TURN.ramp(face.toward_viewer.x.abs());
        Mouth {
            face,
            pen,
            shape,
            smile: smile * (shape.half_width / FULL_SMILE_HALF_WIDTH).min(1.0),
            smirk: expression.smirk,
            square: expression.square.clamp(0.0, 1.0) * f32::from(shape.lips == Lips::Loose),
            half_width: lerp(shape.half_width, profile_half_width(shape), profile),
            segments: 2 * face
                .resolution
                .segments(shape.half_width * face.figure.head_m),
            ink: pen.ink(face.figure.skin),
        }
    }

    fn opening_height(&self) -> f32 {
        self.shape.above + self.shape.below
    }

    /// Takes a point of mouth space to the flat face.
    fn on_face(&self, across: f32, up: f32) -> Vec2 {
        let opening = self.opening_height();
        // A squared mouth shows its anger by its shape, and needs less of a frown.
        let rise = (SMILE_RISE + OPEN_SMILE_RISE * OPEN_SMILE_OPENING.ramp(opening))
            * (1.0 - self.square * OPEN_SMILE_OPENING.ramp(opening) / 2.0);
        let bend = rise * self.smile * (across * across - SMILE_SAG)
            + SMIRK_RISE * self.smirk * (across + SMIRK_CURVE * across * across);

        let downward = ramp(self.shape.above, -self.shape.below, up);
        let flare = lerp(
            1.0,
            SQUARE_WIDTHS.lerp(downward),
            self.square * f32::from(opening > MIN_OPENING),
        );
        // The growth is greatest at three-quarter, and none from the front or in profile.
        let view = self.face.toward_viewer;
        let nearness = 1.0 + NEAR_CORNER_GROWTH * across * 2.0 * view.x * view.z.max(0.0);
        Vec2::new(
            across * self.half_width * flare + SMIRK_SLIDE * self.smirk,
            self.face.rig().mouth_line + bend + up * nearness,
        )
    }

    /// How far the lips have parted at `across`, from 0 at the corners to 1 in the middle.
    fn parting(&self, across: f32) -> f32 {
        let squared = (lip_profile(across, 1.0) * SQUARE_STEEPNESS).min(1.0);
        lerp(
            lip_profile(across, self.shape.round),
            squared,
            self.square * SQUARE_SHARE,
        )
    }

    /// The edge of a lip whose corners are at the height `offset`, and its middle `rise` higher.
    fn lip(&self, rise: f32, offset: f32) -> Vec<Vec2> {
        self.trace(|across| rise * self.parting(across) + offset)
    }

    /// A line from corner to corner, on the flat face.
    fn trace(&self, height: impl Fn(f32) -> f32) -> Vec<Vec2> {
        steps(self.segments)
            .map(crowded_at_ends)
            .map(|across| self.on_face(across, height(across)))
            .collect()
    }

    /// The lips of a character who has any. The opening is painted over their middle.
    fn full_lips(&self) -> Option<Mark> {
        let figure = self.face.figure;
        let fullness = Some(figure.head.lips).filter(|lips| *lips > 0.0)?;
        let thickness = |across: f32| fullness * lip_profile(across, 0.5);
        let top = self.trace(|across| {
            let bow = 1.0 - CUPIDS_BOW_DEPTH * CUPIDS_BOW.smoothstep(across.abs());
            self.shape.above * self.parting(across) + UPPER_LIP * thickness(across) * bow
        });
        let bottom = self.trace(|across| {
            -self.shape.below * self.parting(across) - LOWER_LIP * thickness(across)
        });
        let color = figure
            .skin
            .mix(LIP_TINT, LIP_TINT_SHARE + FULL_LIP_TINT_SHARE * fullness);
        Some(Mark::fill(self.between(&top, &bottom), color))
    }

    fn paint_closed(&self, marks: &mut Vec<Mark>) {
        let head_m = self.face.figure.head_m;
        let mut width_m = (LINE_WIDTH * head_m).max(self.pen.width_m * LINE_MIN_WIDTH);
        if self.shape.lips == Lips::Pressed {
            let top = self.lip(PRESSED_UPPER_LIP, 0.0);
            let bottom = self.lip(-PRESSED_LOWER_LIP, 0.0);
            marks.push(self.lip_fill(self.between(&top, &bottom)));
            width_m *= PRESSED_LINE_WIDTH;
        }
        marks.push(self.stroke(&self.lip(0.0, 0.0), width_m, self.ink));
    }

    fn paint_open(&self, marks: &mut Vec<Mark>) {
        let MouthShape { above, below, .. } = *self.shape;
        if self.shape.lips == Lips::Puckered {
            let centre = self.on_face(0.0, (above - below) / 2.0);
            let opening_radii = Vec2::new(self.shape.half_width, self.opening_height() / 2.0);
            let ring = self.face.ellipse(centre, opening_radii + PUCKER_THICKNESS);
            marks.push(self.lip_fill(self.face.polygon(&ring)));
        }

        let opening = self.between(&self.lip(above, 0.0), &self.lip(-below, 0.0));
        marks.push(Mark::outlined(opening.clone(), THROAT));
        marks.push(Mark::clipped(opening, self.inside()));

        if self.shape.lips == Lips::Bitten {
            let top = self.lip(-below, -BITTEN_LIP_GAP);
            let bottom = self.lip(-below - BITTEN_LIP_THICKNESS, -BITTEN_LIP_GAP);
            marks.push(self.lip_fill(self.between(&top, &bottom)));
        }
    }

    /// The tongue, the lower teeth and the upper teeth, as far as the shape shows them.
    fn inside(&self) -> Vec<Mark> {
        let shape = self.shape;
        let mut marks = Vec::new();
        if shape.tongue > 0.0 {
            let radii = Vec2::new(
                shape.half_width * TONGUE_WIDTH.lerp(TONGUE_HEIGHT.ramp(shape.tongue)),
                self.opening_height() * shape.tongue,
            );
            let centre = self.on_face(TONGUE_ACROSS, -shape.below);
            let outline = self.face.polygon(&self.face.ellipse(centre, radii));
            marks.push(Mark::fill(outline, TONGUE));
        }

        let [upper_share, lower_share] = shape.teeth.to_array();
        if lower_share > 0.0 {
            let edge = -shape.below + lower_share * self.opening_height();
            marks.extend(self.teeth(-shape.below - TEETH_ROOT, edge));
        }
        if upper_share > 0.0 {
            let edge = shape.above - upper_share * self.opening_height();
            marks.extend(self.teeth(shape.above + TEETH_ROOT, edge));
        }
        marks
    }

    /// One row of teeth, between the heights of its root and of its biting edge.
    fn teeth(&self, root_up: f32, edge_up: f32) -> [Mark; 2] {
        let level_line = |up: f32| -> Vec<Vec2> {
            steps(self.segments)
                .map(|share| self.on_face(TEETH_ACROSS.lerp(share), up))
                .collect()
        };
        let edge = level_line(edge_up);
        let line_width_m = self.pen.width_m * TEETH_LINE_WIDTH;
        [
            Mark::fill(self.between(&level_line(root_up), &edge), TEETH),
            Mark::line(self.face.polyline(&edge, 0.0), line_width_m, THROAT),
        ]
    }

    fn chin_crease(&self) -> Mark {
        let lip = LOWER_LIP * self.face.figure.head.lips / 2.0;
        let height = -self.shape.below - lip - CHIN_CREASE_DROP;
        let curve = CHIN_CREASE.map(|point| self.on_face(point.x, height + point.y));
        self.stroke(
            &quadratic_bezier(curve, CREASE_SEGMENTS),
            self.pen.width_m * CHIN_CREASE_WIDTH,
            self.ink.mix(self.face.figure.skin, CHIN_CREASE_PALENESS),
        )
    }

    /// The dent in the cheek beside a corner (-1 or 1) that is pulled up or pressed.
    fn dimple(&self, corner: f32) -> Option<Mark> {
        let pulled = DIMPLE_SMILE.ramp(self.smile + self.smirk * corner);
        let depth = pulled.max(DIMPLE_WHEN_PRESSED * f32::from(self.shape.lips == Lips::Pressed));
        if depth <= DIMPLE_MIN_DEPTH {
            return None;
        }
        let origin = self.on_face(corner, 0.0);
        let mirror = Vec2::new(corner, 1.0);
        let curve = DIMPLE.map(|point| origin + point * mirror * DIMPLE_SIZE * depth);
        let line = quadratic_bezier(curve, CREASE_SEGMENTS);
        Some(self.stroke(&line, self.pen.width_m, self.ink))
    }

    /// The polygon between two lines of the flat face, as it is drawn.
    fn between(&self, top: &[Vec2], bottom: &[Vec2]) -> Vec<Vec2> {
        self.face.polygon(&polygon_between(top, bottom))
    }

    fn lip_fill(&self, outline: Vec<Vec2>) -> Mark {
        Mark::fill(outline, self.face.figure.skin.mix(LIP_TINT, LIP_TINT_SHARE))
    }

    fn stroke(&self, line: &[Vec2], width_m: f32, color: Srgba) -> Mark {
        Mark::brush(self.face.polyline(line, 0.0), width_m, color)
    }
}

/// The half width of a mouth that is seen from the side.
fn profile_half_width(shape: &MouthShape) -> f32 {
    let reach = (shape.above + shape.below) * PROFILE_REACH;
    (shape.half_width * PROFILE_WIDENING)
        .max(reach)
        .min(MAX_PROFILE_HALF_WIDTH)
}

/// How far a lip has parted at `across`, from 0 at the corners to 1 in the middle. `round` blends
/// from pointed corners to a semicircle.
fn lip_profile(across: f32, round: f32) -> f32 {
    /// Limits the steepness at a pointed corner, as a multiple of the parabola's.
    const MAX_STEEPNESS: f32 = 1.6;
    let parabola = (1.0 - across * across).max(0.0);
    // The parabola to the power of 3/4, which is fuller than it but less so than a semicircle.
    let pointed = parabola * parabola.sqrt().sqrt().recip().min(MAX_STEEPNESS);
    lerp(pointed, parabola.sqrt(), round)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lips_meet_at_the_corners_and_part_fully_in_the_middle() {
        for round in [0.0, 0.5, 1.0] {
            let profile = [-1.0, 0.0, 1.0].map(|across| lip_profile(across, round));
            assert_eq!(profile, [0.0, 1.0, 0.0]);
        }
    }

    #[test]
    fn a_round_lip_is_a_semicircle() {
        assert!((lip_profile(0.6, 1.0) - 0.8).abs() < 1e-6);
    }
}
