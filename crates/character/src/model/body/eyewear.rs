//! A 3D figure's glasses, which are bent wires, and its goggles, which are two cups on a strap.
//!
//! Lengths are in heads (the height from chin to crown). A *place* on the head is an azimuth, in
//! degrees round from the front, and a height. *Head space* has +X to the character's left, +Y up
//! and +Z ahead.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::Head;
use crate::design::chart::Chart;
use crate::design::curve::steps;
use crate::design::eyewear::{
    GLASS_COLOR, GLASSES_LIFT, GOGGLE_CUP_CENTRE, GOGGLE_CUP_RADII, GOGGLE_STRAP, Glasses,
};
use crate::design::face::FaceLayout;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::{Ring, padded};
use crate::design::span::Span;
use crate::model::geometry::{Caps, PAST_END, Surface, UnrolledChart, between, capped};
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;

const WIRE_RADIUS: f32 = 0.0065;
/// A wire is too thin for a full ink line, or for any shadow. This much wrap lights all of it.
const WIRE_LINE_SCALE: f32 = 0.4;
const WIRE_LIGHT_WRAP: f32 = 2.0;

/// The arch over the nose: x in half widths of the gap between the lenses, and y above the eyes.
const BRIDGE: [Vec2; 4] = [
    Vec2::new(-1.0, 0.01),
    Vec2::new(-0.5, 0.022),
    Vec2::new(0.5, 0.022),
    Vec2::new(1.0, 0.01),
];

/// Each arm of the glasses runs back to the ear, which is at this azimuth and this far above the
/// eyes, in this many line segments.
const ARM_END_DEG: f32 = 98.0;
const ARM_END_RISE: f32 = 0.04;
const ARM_SEGMENTS: usize = 8;

/// How far the goggles' strap stands off the hair or the hat.
const STRAP_LIFT: f32 = 0.015;
/// Its surface runs on this far past each edge, for the ink line there to lie on.
const STRAP_MARGIN: f32 = 0.03;

/// In head space, the way that the left cup faces, and its long axis.
const CUP_FACING: Vec3 = Vec3::new(0.3, 0.3, 0.9);
const CUP_LONG_AXIS: Vec3 = Vec3::new(0.95, 0.0, -0.32);
/// A cup reaches this far in under the strap, so that no gap shows where the head curves away. It
/// stands out by a share of that.
const CUP_DEPTH: f32 = 0.075;
const CUP_EXTENT: Span = Span::new(-CUP_DEPTH, CUP_DEPTH * 0.7);
/// Its outer end is a low dome.
const CUP_CAPS: Caps = Caps {
    start: None,
    end: Some(0.15),
};
/// The width of the rim round the glass, as a share of the cup's radius.
const CUP_RIM: f32 = 0.36;

/// Adds a piece for each wire of the glasses, if they are worn.
pub fn add_glasses(head: &Head, pieces: &mut Vec<Piece>) {
    let outfit = &head.face.figure.outfit;
    let Some(worn) = outfit.outermost(|kind| kind == GarmentKind::Glasses) else {
        return;
    };
    for wire in wires(&head.face) {
        let centres_m = wire
            .iter()
            .map(|&place| head.skull.point_m(place, GLASSES_LIFT * head.size_m));
        let radius_m = WIRE_RADIUS * head.size_m;
        let surface = head
            .context
            .capsule(centres_m.map(|centre_m| (centre_m, radius_m)));
        pieces.push(Piece {
            line_scale: WIRE_LINE_SCALE,
            light_wrap: WIRE_LIGHT_WRAP,
            ..Piece::new(Part::Headwear, surface, worn.color)
        });
    }
}

/// The places that each wire passes through: the bridge, and then each side's arm and rim.
fn wires(face: &FaceLayout) -> Vec<Vec<Vec2>> {
    let glasses = Glasses::fitted_to(face);
    let eye_line = face.rig().eye_line;
    let bridge = BRIDGE.map(|point| Vec2::new(point.x * glasses.half_bridge(), eye_line + point.y));

    let mut wires = vec![face.places(&bridge)];
    for side in Side::BOTH {
        let hinge = face.place(glasses.hinge(side));
        let ear = Vec2::new(ARM_END_DEG * side.sign(), eye_line + ARM_END_RISE);
        wires.push(
            steps(ARM_SEGMENTS)
                .map(|share| hinge.lerp(ear, share))
                .collect(),
        );

        // The rim overlaps its own start, so that it closes smoothly.
        let mut rim = face.places(&face.ellipse(glasses.lens_centre(side), glasses.lens_radii));
        rim.extend_from_within(..2);
        wires.push(rim);
    }
    wires
}

/// Adds goggles, if they are worn. They are pushed up onto the forehead, and their strap goes round
/// `under`: the hat, the hair or the bare skull.
pub fn add_goggles(head: &Head, under: &UnrolledChart, pieces: &mut Vec<Piece>) {
    let outfit = &head.face.figure.outfit;
    let Some(worn) = outfit.outermost(|kind| kind == GarmentKind::Goggles) else {
        return;
    };

    let Span { from, to } = GOGGLE_STRAP;
    let rings = between(&under.rings, from - STRAP_MARGIN, to + STRAP_MARGIN);
    let strap = under.with_rings(padded(&rings, head.size_m * STRAP_LIFT));
    pieces.push(Piece {
        kept_region: Some(strap.region_between(from, to)),
        lining: Some(worn.color),
        ..head.piece(Part::Headwear, Surface::lofted(&strap), worn.color)
    });
    pieces.extend(Side::BOTH.map(|side| goggle_cup(head, &strap, side, worn.trim)));
}

/// A short tube that stands on the strap, with the glass painted on its domed end.
fn goggle_cup(head: &Head, strap: &UnrolledChart, side: Side, color: Srgba) -> Piece {
    let resolution = head.face.resolution;
    let across_m = GOGGLE_CUP_CENTRE.x * side.sign() * head.size_m;
    let base_m = strap.point_m(strap.place_on_front(across_m, GOGGLE_CUP_CENTRE.y), 0.0);

    // These axes are about one head long.
    let facing_m = head
        .character_from_head
        .transform_vector3(side.outward(CUP_FACING));
    let long_axis_m = head
        .character_from_head
        .transform_vector3(side.outward(CUP_LONG_AXIS));
    let short_axis = facing_m.cross(long_axis_m).normalize();
    let ring_at = |at: f32| Ring {
        at,
        centre_m: base_m + facing_m * at,
        side_m: long_axis_m * GOGGLE_CUP_RADII.x,
        front_m: short_axis * GOGGLE_CUP_RADII.y * head.size_m,
        axial_m: Vec3::ZERO,
    };
    let rings = steps(2)
        .map(|share| ring_at(CUP_EXTENT.lerp(share)))
        .collect();
    let rings = capped(rings, CUP_CAPS, head.size_m, resolution);
    let chart = UnrolledChart::new(rings, head.size_m, resolution);

    // Positions carry on over the dome to its middle, so a band from here on is a disc.
    let glass = chart.band(CUP_EXTENT.to + GOGGLE_CUP_RADII.x * CUP_RIM, PAST_END);
    Piece {
        marks: vec![Mark::outlined(glass, GLASS_COLOR)],
        is_glossy: true,
        ..Piece::new(Part::Headwear, Surface::lofted(&chart), color)
    }
}
