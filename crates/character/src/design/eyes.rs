//! Eyes and brows. Within an eye, `across` runs from -1 at the nose to 1 at the temple.

use super::pen::{Mark, Pen};
use super::shape::{Oval, arc, ribbon, shares};
use super::visage::Visage;
use crate::Side;
use crate::rig::{Expression, EyeShape, HEAD};
use glam::Vec2;
use reelwright_util::Srgba;
use reelwright_util::color::luminance;
use reelwright_util::math::{lerp, ramp, sin_deg};

const WHITE: Srgba = Srgba::rgb(0xfffdf6);
const WHITE_IN_SHADE: Srgba = Srgba::rgb(0xd5d2e6);
const PUPIL: Srgba = Srgba::rgb(0x17111c);
const LID_TINT: Srgba = Srgba::rgb(0x8a4a5a);
/// The upper lid's line, in heads.
const LASH_WIDTH: f32 = 0.021;
/// Where closed lids meet, in eye radii from the middle.
const SHUT_AT: f32 = -0.3;

struct Eye<'a> {
    shape: &'a EyeShape,
    expression: &'a Expression,
    side: Side,
    radii: Vec2,
    /// How far the upper lid is down.
    lid: f32,
}

impl Eye<'_> {
    /// A point of the flat face, from one in eye radii.
    fn on_face(&self, across: f32, up: f32) -> Vec2 {
        let offset = Vec2::new(across, up) * self.radii;
        Vec2::new(
            (self.shape.apart + offset.x) * self.side.sign(),
            HEAD.eye_line + offset.y + offset.x * self.shape.slant,
        )
    }

    fn socket(&self, across: f32) -> f32 {
        let left = (1.0 - across * across).max(0.0);
        lerp(left.sqrt(), left, self.shape.pointed)
    }

    /// The lower lid. A raised cheek pushes it into an arch.
    fn lower(&self, across: f32) -> f32 {
        let squint = self.expression.squint.clamp(0.0, 1.0);
        let cheek = lerp(-1.0, 0.1, squint) - lerp(-0.1, 0.4, squint) * across * across;
        cheek.clamp(-self.socket(across), self.socket(across))
    }

    fn upper(&self, across: f32) -> f32 {
        let open = 1.0 - self.lid;
        let sag = lerp(-0.28, 0.2, open) * (0.6 - across * across);
        let lid = lerp(SHUT_AT, 1.0, open) + sag
            - self.expression.lid_tilt * across * 0.5 * ramp(0.0, 0.4, open);
        lid.clamp(self.lower(across), self.socket(across))
    }

    /// The top of the lid. A frown brings it down with the brow.
    fn fold(&self, across: f32) -> f32 {
        lerp(
            self.socket(across),
            self.upper(across),
            ramp(0.0, -0.7, self.expression.lid_tilt),
        )
    }

    fn edge(&self, pieces: usize, height: impl Fn(f32) -> f32) -> Vec<Vec2> {
        shares(pieces)
            .map(|share| sin_deg(lerp(-90.0, 90.0, share)))
            .map(|across| self.on_face(across, height(across)))
            .collect()
    }
}

pub fn eyes(head: &Visage, pen: &Pen) -> Vec<Mark> {
    Side::BOTH
        .into_iter()
        .filter(|&side| is_in_sight(head, side))
        .flat_map(|side| eye(head, side, pen))
        .collect()
}

/// An eye that has turned most of the way out of sight would only be a smudge on the contour, so it is left out.
fn is_in_sight(head: &Visage, side: Side) -> bool {
    const HIDDEN_FROM_DEG: f32 = 88.0;
    let middle = Vec2::new(
        HEAD.eyes[&head.figure.head.eyes].apart * side.sign(),
        HEAD.eye_line,
    );
    head.skull.aside_deg(head.wrapped(&[middle])[0]).abs() < HIDDEN_FROM_DEG
}

fn eye(head: &Visage, side: Side, pen: &Pen) -> Vec<Mark> {
    let (figure, face) = (head.figure, &head.pose.face);
    let (shape, expression) = (&HEAD.eyes[&figure.head.eyes], &face.expression);
    // Lids follow the gaze down.
    let gaze = head
        .pose
        .head
        .inverse()
        .transform_vector3(face.gaze)
        .normalize();
    let lid = shape.lid
        + expression.lid
            * if expression.lid > 0.0 {
                1.0 - shape.lid
            } else {
                1.0
            }
        + (-gaze.y).max(0.0) * 0.35;
    let radii = shape.radii
        * Vec2::new(
            1.0 + 0.06 * (-expression.lid).max(0.0),
            1.0 + 0.2 * (-expression.lid).max(0.0),
        );
    let eye = Eye {
        shape,
        expression,
        side,
        radii,
        lid: lerp(lid.clamp(0.0, 1.0), 1.0, face.blink),
    };
    let (pieces, ink) = (
        2 * head.fine.pieces(radii.y * head.size_m),
        pen.ink(figure.skin).mix(PUPIL, 0.5),
    );
    let lash_m = (LASH_WIDTH * head.size_m).max(pen.width_m * 1.3);
    let between = |top: &[Vec2], bottom: &[Vec2]| {
        head.patch(
            &top.iter()
                .chain(bottom.iter().rev())
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    let mut marks = Vec::new();
    if expression.bags > 0.2 {
        let bag = arc(
            eye.on_face(-0.6, -1.15),
            eye.on_face(0.2, -1.65),
            eye.on_face(0.95, -1.0),
            pieces,
        );
        marks.push(Mark::Fold(
            head.line(&bag, 0.0),
            pen.width_m * expression.bags.min(1.0),
            ink.mix(figure.skin, 0.35),
        ));
    }
    if eye.upper(0.0) - eye.lower(0.0) < 0.2 || eye.lid > 0.92 {
        // Shut, a smiling eye arches up and any other hangs down.
        let arch = lerp(-0.45, 0.55, ramp(0.35, 0.7, expression.squint));
        let line = eye.edge(pieces, |across| {
            SHUT_AT * 0.6 + arch * (0.7 - across * across)
        });
        marks.push(Mark::Fold(head.line(&line, 0.0), lash_m * 1.15, ink));
        return marks;
    }
    let (top, upper, lower) = (
        eye.edge(pieces, |x| eye.fold(x)),
        eye.edge(pieces, |x| eye.upper(x)),
        eye.edge(pieces, |x| eye.lower(x)),
    );
    // Where the lids meet short of a corner, the eye ends there.
    let parted = |index: &usize| upper[*index].y - lower[*index].y > 1e-4;
    let open = (0..=pieces).find(parted).unwrap_or(1).saturating_sub(1)
        ..=((0..=pieces).rfind(parted).unwrap_or(0) + 1).min(pieces);
    marks.push(Mark::Patch(
        between(&top, &upper),
        figure.skin.mix(LID_TINT, 0.2),
    ));
    if eye.lid > 0.22 && expression.lid_tilt > -0.4 {
        marks.push(Mark::Fold(
            head.line(&top[pieces / 6..=pieces * 5 / 6], 0.0),
            pen.width_m * 0.8,
            ink.mix(figure.skin, 0.25),
        ));
    }
    let white = between(&upper[open.clone()], &lower[open.clone()]);
    let mut within = vec![Mark::Patch(
        between(&upper, &eye.edge(pieces, |x| eye.upper(x) - 0.24)),
        WHITE_IN_SHADE,
    )];
    within.extend(iris(head, &eye));
    marks.push(Mark::Seam(
        [&white[..], &white[..white.len().min(1)]].concat(),
        pen.width_m * 1.5,
        ink,
    ));
    marks.extend([
        Mark::Patch(white.clone(), WHITE),
        Mark::Within(white, within),
    ]);
    let mut lash: Vec<_> = upper[open]
        .iter()
        .map(|point| *point + Vec2::Y * LASH_WIDTH * 0.3)
        .collect();
    if shape.lash > 0.0 {
        lash.truncate(lash.len().saturating_sub(pieces / 6).max(2));
        lash.extend(
            lash.last()
                .map(|corner| *corner + Vec2::new(side.sign(), 0.35) * shape.lash),
        );
    }
    marks.push(Mark::Fold(head.line(&lash, 0.0), lash_m, ink));
    marks
}

/// The iris stays round on the chart and moves across it, so on a card an eye that looks at the viewer does so from any side.
fn iris(head: &Visage, eye: &Eye) -> Vec<Mark> {
    /// How far across the eye a sidelong look takes the iris.
    const TRAVEL: Vec2 = Vec2::new(0.68, 0.6);
    let spot = |across: f32, up: f32| {
        head.skull
            .spot_in_sight(head.wrapped(&[eye.on_face(across, up)])[0])
    };
    let (inner, outer, above) = (
        spot(-1.0, 0.0),
        spot(1.0, 0.0),
        spot(0.0, 1.0) - spot(0.0, 0.0),
    );
    let (up, full_m) = (
        above.normalize_or(Vec2::Y),
        above.length() * eye.radii.x / eye.radii.y,
    );
    let half_m = (outer - inner).dot(up.perp()).abs() / 2.0;
    let gaze = head.gaze.clamp_length_max(1.0);
    let middle = (eye.upper(0.0) + eye.lower(0.0)) / 2.0;
    let rise = lerp(gaze.dot(up) * TRAVEL.y, middle, 0.35).clamp(
        eye.lower(0.0) + 0.1,
        (eye.upper(0.0) - 0.1).max(eye.lower(0.0) + 0.1),
    );
    // Eyes turn in a little toward each other, or they stare into the distance.
    let centre = inner.lerp(outer, 0.46)
        + up.perp() * gaze.dot(up.perp()) * half_m * TRAVEL.x
        + above * rise;
    let radius_m = full_m * eye.shape.iris * (1.0 - 0.4 * eye.expression.stare);
    let radii = [
        up.perp() * radius_m * lerp(half_m / full_m.max(1e-6), 1.0, 0.45),
        up * radius_m * 1.12,
    ];
    let disc = |offset: Vec2, scale: f32, color: Srgba| {
        let centre = centre + radii[0] * offset.x + radii[1] * offset.y;
        Mark::Patch(
            head.fine
                .outline(&[Oval::new(centre, &radii.map(|radius| radius * scale))]),
            color,
        )
    };
    let color = head.figure.iris;
    vec![
        disc(Vec2::ZERO, 1.0, color.mix(PUPIL, 0.55)),
        disc(Vec2::new(0.0, -0.06), 0.84, color),
        disc(Vec2::ZERO, 0.56, PUPIL),
        disc(Vec2::new(0.36, 0.38), 0.27, Srgba::WHITE),
    ]
}

pub fn brows(head: &Visage, pen: &Pen) -> Vec<Mark> {
    /// In heads: the gap above the eye, how far a full lift and a full tilt move it, and its thickest.
    const GAP: f32 = 0.042;
    const LIFT: f32 = 0.05;
    const TILT: f32 = 0.05;
    const WIDTH: f32 = 0.042;
    let (figure, expression) = (head.figure, &head.pose.face.expression);
    let shape = &HEAD.eyes[&figure.head.eyes];
    let pale = ramp(0.1, 0.6, luminance(figure.hair.linear()));
    let color = figure.hair.mix(pen.ink(figure.hair), lerp(0.4, 0.68, pale));
    let brow = |side: Side| {
        let lift = expression.brow_lift + expression.brow_skew * side.sign();
        let height = HEAD.eye_line + shape.radii.y * (1.0 - 0.4 * shape.lid) + GAP + LIFT * lift;
        let at = |across: f32, up: f32| {
            Vec2::new(
                (shape.apart + across * (shape.radii.x * 0.7 + 0.035)) * side.sign(),
                height + up,
            )
        };
        let (tilt, arch) = (
            expression.brow_tilt * TILT,
            0.03 + 0.022 * lift - 0.035 * expression.brow_tilt.abs(),
        );
        let line = arc(
            at(-1.0, tilt),
            at(0.1, arch + tilt * 0.2),
            at(1.15, -0.016 - tilt * 0.55),
            12,
        );
        let width = |index: usize| {
            WIDTH
                * [0.55, 0.9, 1.0].get(index).copied().unwrap_or(lerp(
                    1.0,
                    0.15,
                    ramp(4.0, 12.0, index as f32),
                ))
        };
        Mark::Patch(head.plate(&ribbon(&line, width), 0.004), color)
    };
    Side::BOTH
        .into_iter()
        .filter(|&side| is_in_sight(head, side))
        .map(brow)
        .collect()
}
