//! Draws glasses and goggles on the card.
//!
//! Lengths are in heads (the height from chin to crown). Both are laid out on the *flat face*: the
//! front view, from the middle of the head, with x to the character's left and y up.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections. A *pen width* is the width of an ordinary ink line inside the
//! silhouette.

use super::canvas::Canvas;
use super::form::Form;
use super::loft::Loft;
use super::skull::Skull;
use crate::design::chart::Chart;
use crate::design::curve::{closed_loop, enclosed_by};
use crate::design::eyewear::{
    GLASS_COLOR, GLASSES_LIFT, GOGGLE_CUP_CENTRE, GOGGLE_CUP_RADII, GOGGLE_STRAP, Glasses,
};
use crate::design::face::first_or_empty;
use crate::design::mark::Mark;
use crate::design::ring::Ring;
use crate::pose::Side;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;

const LENS_OPACITY: f32 = 0.16;
/// The width of the frame. It is drawn as a line of ink with a narrower line of colour over it.
const FRAME_WIDTH: f32 = 0.016;
/// How much wider and narrower than the frame those two lines are, in pen widths.
const FRAME_INK_EXTRA: f32 = 0.8;
const FRAME_COLOR_INSET: f32 = 0.4;
/// The bridge, with x in units of half its width and y above the eye line.
const BRIDGE: [Vec2; 3] = [
    Vec2::new(-1.0, 0.01),
    Vec2::new(0.0, 0.025),
    Vec2::new(1.0, 0.01),
];
/// Where an arm ends at the ear: how far round from the front, and how far above the eye line.
const ARM_END_DEG: f32 = 88.0;
const ARM_END_RISE: f32 = 0.035;

/// How far the goggles' strap and their cups stand off the scalp.
const STRAP_LIFT: f32 = 0.06;
const CUP_LIFT: f32 = 0.085;
/// How far the strap shows past the outline of what it goes round.
const STRAP_THICKNESS: f32 = 0.008;
/// Sets the width of the shadows on the strap and the cups.
const GOGGLES_ROUNDNESS: f32 = 0.04;
/// The radii of the glass in a cup and of its highlight, as shares of the cup's.
const CUP_GLASS_SCALE: Vec2 = Vec2::splat(0.68);
const HIGHLIGHT_SCALE: Vec2 = Vec2::new(0.24, 0.2);
const HIGHLIGHT_OFFSET: Vec2 = Vec2::new(-0.025, 0.02);

/// Paints the character's glasses, if it wears any.
pub fn paint_glasses(skull: &Skull, canvas: &mut Canvas) {
    let outfit = &skull.subject.figure.outfit;
    let Some(worn) = outfit.outermost(|kind| kind == GarmentKind::Glasses) else {
        return;
    };
    let face = skull.face();
    let glasses = Glasses::fitted_to(&face);
    let eye_line = face.rig().eye_line;
    let frame_m = FRAME_WIDTH * skull.head_m;

    let bridge = BRIDGE.map(|point| Vec2::new(point.x * glasses.half_bridge(), point.y + eye_line));
    let mut wires = vec![face.polyline(&bridge, GLASSES_LIFT)];
    let mut marks = Vec::new();
    for side in Side::BOTH {
        let hinge = face.place(glasses.hinge(side));
        let at_ear = Vec2::new(ARM_END_DEG * side.sign(), eye_line + ARM_END_RISE);
        wires.extend(
            skull
                .loft
                .polyline(&[hinge, at_ear], GLASSES_LIFT * skull.head_m / 2.0),
        );

        let lens = face.ellipse(glasses.lens_centre(side), glasses.lens_radii);
        let rim = face.raised_polygon(&lens, GLASSES_LIFT);
        canvas.include(&enclosed_by(rim.clone()).offset(frame_m));
        wires.push(closed_loop(&rim));
        marks.push(Mark::fill(rim, GLASS_COLOR.faded(LENS_OPACITY)));
    }

    let pen = canvas.pen;
    let ink_line = (frame_m + pen.width_m * FRAME_INK_EXTRA, pen.ink(worn.color));
    let color_line = (frame_m - pen.width_m * FRAME_COLOR_INSET, worn.color);
    for (width_m, color) in [ink_line, color_line] {
        if width_m > 0.0 {
            marks.extend(
                wires
                    .iter()
                    .map(|wire| Mark::line(wire.clone(), width_m, color)),
            );
        }
    }
    canvas.paint_marks(&marks);
}

/// Paints the character's goggles, if it wears any. `under_strap` is its hat or its hair.
pub fn paint_goggles(skull: &Skull, under_strap: Option<&Region>, canvas: &mut Canvas) {
    let outfit = &skull.subject.figure.outfit;
    let Some(worn) = outfit.outermost(|kind| kind == GarmentKind::Goggles) else {
        return;
    };
    let roundness_m = skull.head_m * GOGGLES_ROUNDNESS;
    let tube = strap_tube(skull);

    let head = under_strap.unwrap_or(&skull.region).union(&skull.region);
    let strap = enclosed_by(tube.band(GOGGLE_STRAP.from, GOGGLE_STRAP.to))
        .intersection(&head.offset(skull.head_m * STRAP_THICKNESS));
    canvas.paint(&Form::new(strap, worn.color, roundness_m));

    let nearness = |side: &Side| side.sign() * skull.toward_viewer.x;
    let mut far_to_near = Side::BOTH;
    far_to_near.sort_by(|one, other| nearness(one).total_cmp(&nearness(other)));
    for side in far_to_near {
        let centre = GOGGLE_CUP_CENTRE * Vec2::new(side.sign(), 1.0);
        let rim = cup_ellipse(skull, &tube, centre, Vec2::ONE);
        let glass = cup_ellipse(skull, &tube, centre, CUP_GLASS_SCALE);
        let highlight = cup_ellipse(skull, &tube, centre + HIGHLIGHT_OFFSET, HIGHLIGHT_SCALE);

        let mut cup = Form::new(enclosed_by(rim), worn.trim, roundness_m);
        cup.marks = vec![
            Mark::outlined(glass, GLASS_COLOR),
            Mark::fill(highlight, Srgba::WHITE),
        ];
        canvas.paint(&cup);
    }
}

/// An upright tube that is as wide as the strap is round the head.
fn strap_tube(skull: &Skull) -> Loft {
    let padded_scalp = skull.scalp.padded(skull.head_m * STRAP_LIFT);
    let section = padded_scalp.ring_at(GOGGLE_CUP_CENTRE.y);
    let rings = [-1.0, 1.0].map(|height| Ring {
        at: height,
        centre_m: skull.subject.pose.head.transform_point3(Vec3::Y * height),
        ..section
    });
    Loft::new(rings.into(), &skull.subject.projection)
}

/// An ellipse on the front of a cup, as it is drawn. `scale` is a share of the cup's radii.
fn cup_ellipse(skull: &Skull, tube: &Loft, centre: Vec2, scale: Vec2) -> Vec<Vec2> {
    let outline = skull.face().ellipse(centre, GOGGLE_CUP_RADII * scale);
    let places: Vec<_> = outline
        .iter()
        .map(|point| tube.place_on_front(point.x * skull.head_m, point.y))
        .collect();
    first_or_empty(tube.raised_polygon(&places, (CUP_LIFT - STRAP_LIFT) * skull.head_m))
}
