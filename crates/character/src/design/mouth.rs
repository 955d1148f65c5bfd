//! The mouth: two lips that meet at corners which the expression moves, with teeth and tongue inside them.

use super::pen::{Mark, Pen};
use super::shape::{arc, shares};
use super::visage::Visage;
use crate::rig::{HEAD, Lips};
use glam::Vec2;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, ramp, sin_deg};

const THROAT: Srgba = Srgba::rgb(0x4d1626);
const TONGUE: Srgba = Srgba::rgb(0xe56a76);
const TEETH: Srgba = Srgba::rgb(0xfffaf0);
const LIP_TINT: Srgba = Srgba::rgb(0xc2455a);
/// In heads: how far a full smile and a full smirk raise a corner, and the width of closed lips' line.
const SMILE_RISE: f32 = 0.062;
const SMIRK_RISE: f32 = 0.03;
const LINE_WIDTH: f32 = 0.016;
/// A face at rest smiles this much.
const RESTING_SMILE: f32 = 0.28;

pub fn mouth(head: &Visage, pen: &Pen) -> Vec<Mark> {
    let (figure, face) = (head.figure, &head.pose.face);
    let (shape, expression) = (&face.mouth, &face.expression);
    let smile = (expression.smile + RESTING_SMILE * (1.0 - expression.smile.abs()))
        * (shape.half_width / 0.11).min(1.0);
    let (ink, pieces) = (
        pen.ink(figure.skin),
        2 * head.fine.pieces(shape.half_width * head.size_m),
    );
    // Only half of it shows in profile, so it is drawn wider there.
    let half_width = shape.half_width * lerp(1.0, 1.4, ramp(0.7, 1.0, head.toward.x.abs()));
    // `across` runs from -1 to 1.
    let on_face = |across: f32, up: f32| {
        let corners = SMILE_RISE * smile * (across * across - 0.4)
            + SMIRK_RISE * expression.smirk * (across + 0.6 * across * across);
        Vec2::new(
            across * half_width + 0.025 * expression.smirk,
            HEAD.mouth_line + corners + up,
        )
    };
    let fullness = |across: f32| {
        let left = (1.0 - across * across).max(0.0);
        lerp(
            left * left.sqrt().sqrt().recip().min(1.6),
            left.sqrt(),
            shape.round,
        )
    };
    let lip = |rise: f32, offset: f32| -> Vec<Vec2> {
        shares(pieces)
            .map(|share| sin_deg(lerp(-90.0, 90.0, share)))
            .map(|across| on_face(across, rise * fullness(across) + offset))
            .collect()
    };
    let between = |top: Vec<Vec2>, bottom: Vec<Vec2>| {
        head.patch(
            &top.into_iter()
                .chain(bottom.into_iter().rev())
                .collect::<Vec<_>>(),
        )
    };
    let fold = |line: Vec<Vec2>, width_m: f32, color: Srgba| {
        Mark::Fold(head.line(&line, 0.0), width_m, color)
    };
    let line_m = (LINE_WIDTH * head.size_m).max(pen.width_m * 1.25);
    let (above, below, lip_color) = (shape.above, shape.below, figure.skin.mix(LIP_TINT, 0.4));
    let height = above + below;

    let mut marks = Vec::new();
    if height < 0.004 {
        if shape.lips == Lips::Pressed {
            marks.push(Mark::Patch(
                between(lip(0.016, 0.0), lip(-0.02, 0.0)),
                lip_color,
            ));
        }
        marks.push(fold(
            lip(0.0, 0.0),
            line_m
                * if shape.lips == Lips::Pressed {
                    1.3
                } else {
                    1.0
                },
            ink,
        ));
    } else {
        if shape.lips == Lips::Puckered {
            let radii = Vec2::new(shape.half_width, height / 2.0) + 0.02;
            marks.push(Mark::Patch(
                head.patch(&head.ellipse(on_face(0.0, (above - below) / 2.0), radii)),
                lip_color,
            ));
        }
        let opening = between(lip(above, 0.0), lip(-below, 0.0));
        let mut within = Vec::new();
        if shape.tongue > 0.0 {
            let radii = Vec2::new(
                shape.half_width * lerp(0.75, 0.42, ramp(0.5, 0.8, shape.tongue)),
                height * shape.tongue,
            );
            within.push(Mark::Patch(
                head.patch(&head.ellipse(on_face(0.08, -below), radii)),
                TONGUE,
            ));
        }
        let level = |up: f32| -> Vec<Vec2> {
            shares(pieces)
                .map(|share| on_face(lerp(-1.1, 1.1, share), up))
                .collect()
        };
        for (share, edge, way) in [(shape.teeth.y, -below, 1.0), (shape.teeth.x, above, -1.0)]
            .into_iter()
            .filter(|teeth| teeth.0 > 0.0)
        {
            let bite = level(edge + way * share * height);
            within.push(Mark::Patch(
                between(level(edge - way * 0.03), bite.clone()),
                TEETH,
            ));
            within.push(Mark::Seam(
                head.line(&bite, 0.0),
                pen.width_m * 0.55,
                THROAT,
            ));
        }
        marks.extend([
            Mark::Inked(opening.clone(), THROAT),
            Mark::Within(opening, within),
        ]);
        if shape.lips == Lips::Bitten {
            marks.push(Mark::Patch(
                between(lip(-below, -0.004), lip(-below - 0.024, -0.004)),
                lip_color,
            ));
        }
    }
    let chin = -below - 0.042;
    marks.push(fold(
        arc(
            on_face(-0.3, chin + 0.004),
            on_face(0.0, chin - 0.012),
            on_face(0.3, chin + 0.004),
            6,
        ),
        pen.width_m * 0.9,
        ink.mix(figure.skin, 0.4),
    ));
    for side in [-1.0, 1.0] {
        // A corner that is pulled up, or pressed, dents the cheek.
        let dent = ramp(0.3, 0.8, smile + expression.smirk * side)
            .max(0.7 * f32::from(shape.lips == Lips::Pressed));
        let at = |out: f32, up: f32| on_face(side, 0.0) + Vec2::new(out * side, up) * 0.024 * dent;
        marks.extend((dent > 0.2).then(|| {
            fold(
                arc(at(-0.6, 0.9), at(0.5, 0.6), at(0.8, -0.6), 6),
                pen.width_m,
                ink,
            )
        }));
    }
    marks
}
