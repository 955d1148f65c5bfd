//! Hats, glasses and goggles.

use super::Piece;
use super::head::{Covering, Head};
use super::rings::{between, capped, padded, round_lumps};
use super::surface::Surface;
use super::unrolled::{BEYOND, Unrolled};
use crate::Side;
use crate::design::chart::Chart;
use crate::design::curve::steps;
use crate::design::garment;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::Ring;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::Srgba;
use reelwright_util::math::lerp;

const GLASS: Srgba = Srgba::rgb(0xa9dcec);
/// A hat takes more shadow than the face under it.
const HAT_WRAP: f32 = 0.12;
/// A brim is tipped up, or from level with it, as most cameras are, it would be a line.
const BRIM_TIP_DEG: f32 = 7.0;

pub fn hat(head: &Head, pieces: &mut Vec<Piece>) -> Option<Covering> {
    let (figure, pen) = (head.sitting.figure, &head.sitting.pen);
    let worn = figure.outfit.outermost(GarmentKind::is_hat)?;
    let fitted = |lumps: &[Ellipsoid]| {
        lumps
            .iter()
            .map(|lump| Ellipsoid::new(lump.centre * head.wide, lump.radii * head.wide))
            .collect::<Vec<_>>()
    };
    let piece = |surface: Surface, color: Srgba| Piece {
        wrap: HAT_WRAP,
        ..Piece::new(Part::Headwear, surface, color)
    };
    let (crown, edge) = (
        fitted(&worn.design.crown),
        head.visage.spline(&worn.design.edge, false),
    );
    let root = worn.design.brim.first().map_or(Vec3::ZERO, |brim| {
        brim.centre.with_z(brim.centre.z.min(0.35))
    });
    let tipped = *head.frame()
        * Affine3A::from_translation(root)
        * Affine3A::from_rotation_x(-BRIM_TIP_DEG.to_radians())
        * Affine3A::from_translation(-root);
    let brim_goes_round = root.z < 0.0;
    let chart = head.skull.through(round_lumps(
        if brim_goes_round {
            &tipped
        } else {
            head.frame()
        },
        &crown,
        pen.resolution,
    ));
    // Its cut is laid out on an upright band as wide as the crown.
    let widest = chart.ring_at(crown[0].centre.y);
    let upright = |at: f32| Ring {
        at,
        centre_m: head.frame().transform_point3(Vec3::Y * at),
        ..widest
    };
    let marks = garment::details(
        figure,
        worn,
        &chart.through(vec![upright(-1.0), upright(1.0)]),
        |_| figure.head_m,
        pen,
    );
    let region = chart
        .stretch(-BEYOND, BEYOND)
        .minus(&chart.region_below(&edge, 0.0));
    let (trim, lining, glossy) = (
        Some(region.clone()),
        Some(worn.color),
        worn.kind == GarmentKind::Helmet,
    );
    pieces.push(Piece {
        trim,
        lining,
        marks,
        glossy,
        ..piece(Surface::ringed(&chart), worn.color)
    });
    if !worn.design.brim.is_empty() {
        let color = if worn.kind == GarmentKind::Cap {
            worn.trim
        } else {
            worn.color
        };
        pieces.push(piece(
            Surface::hull(&tipped, &fitted(&worn.design.brim), pen.resolution),
            color,
        ));
    }
    pieces.extend(worn.design.bobble.map(|bobble| {
        piece(
            Surface::hull(head.frame(), &fitted(&[bobble]), pen.resolution),
            worn.trim,
        )
    }));
    Some(Covering { chart, region })
}

pub fn glasses(head: &Head, pieces: &mut Vec<Piece>) {
    /// In heads: how far they stand off the face, how much larger than the eye each lens is, and the wire's radius.
    const LIFT: f32 = 0.03;
    const MARGIN: f32 = 0.036;
    const WIRE: f32 = 0.0065;
    let (figure, visage) = (head.sitting.figure, &head.visage);
    let Some(worn) = figure.outfit.outermost(|kind| kind == GarmentKind::Glasses) else {
        return;
    };
    let eye = &figure.rig.head.eyes[&figure.head.eyes];
    let radii = Vec2::new(
        (eye.radii.x + MARGIN).min(eye.apart - 0.018),
        eye.radii.y.max(eye.radii.x * 0.9) + MARGIN * 0.7,
    );
    let bridge = [(-1.0, 0.01), (-0.5, 0.022), (0.5, 0.022), (1.0, 0.01)];
    let mut wires = vec![visage.places(&bridge.map(|(across, up)| {
        Vec2::new(
            across * (eye.apart - radii.x),
            figure.rig.head.eye_line + up,
        )
    }))];
    for side in Side::BOTH {
        let centre = Vec2::new(eye.apart * side.sign(), figure.rig.head.eye_line);
        let rim = visage.places(&visage.ellipse(centre, radii));
        let hinge = visage.places(&[centre + Vec2::new(radii.x * side.sign(), 0.015)])[0];
        wires.push(
            steps(8)
                .map(|share| {
                    hinge.lerp(
                        Vec2::new(98.0 * side.sign(), figure.rig.head.eye_line + 0.04),
                        share,
                    )
                })
                .collect(),
        );
        wires.push([&rim[..], &rim[..2]].concat());
    }
    for wire in wires {
        let balls = wire.iter().map(|place| {
            (
                head.skull.point_m(*place, LIFT * figure.head_m),
                WIRE * figure.head_m,
            )
        });
        pieces.push(Piece {
            line: 0.4,
            wrap: 2.0,
            ..Piece::new(Part::Headwear, head.sitting.sausage(balls), worn.color)
        });
    }
}

/// Goggles are worn pushed up, which leaves the eyes free to act. Their strap goes round `over`.
pub fn goggles(head: &Head, over: Unrolled, pieces: &mut Vec<Piece>) {
    const STRAP: [f32; 2] = [0.285, 0.365];
    /// In heads: each cup's middle on the flat face, its radii, and its depth.
    const CUP: Vec2 = Vec2::new(0.125, 0.335);
    const CUP_RADII: Vec2 = Vec2::new(0.112, 0.088);
    const DEPTH: f32 = 0.075;
    let (figure, pen) = (head.sitting.figure, &head.sitting.pen);
    let Some(worn) = figure.outfit.outermost(|kind| kind == GarmentKind::Goggles) else {
        return;
    };
    let strap = over.through(padded(
        &between(&over.rings, STRAP[0] - 0.03, STRAP[1] + 0.03),
        figure.head_m * 0.015,
    ));
    let (trim, lining) = (Some(strap.stretch(STRAP[0], STRAP[1])), Some(worn.color));
    pieces.push(Piece {
        trim,
        lining,
        ..head.rounded(Part::Headwear, Surface::ringed(&strap), worn.color)
    });
    for side in Side::BOTH {
        let root_m = strap.point_m(
            strap.place_on_front(CUP.x * side.sign() * figure.head_m, CUP.y),
            0.0,
        );
        let [outward, across] = [Vec3::new(0.3, 0.3, 0.9), Vec3::new(0.95, 0.0, -0.32)]
            .map(|way| head.frame().transform_vector3(side.outward(way)));
        let ring = |at: f32| Ring {
            at,
            centre_m: root_m + outward * at,
            side_m: across * CUP_RADII.x,
            front_m: outward.cross(across).normalize() * CUP_RADII.y * figure.head_m,
            axial_m: Vec3::ZERO,
        };
        let rings = steps(2)
            .map(|share| ring(lerp(-DEPTH, DEPTH * 0.7, share)))
            .collect();
        let chart = Unrolled::new(
            capped(rings, [None, Some(0.15)], figure.head_m, pen.resolution),
            figure.head_m,
            pen.resolution,
        );
        let marks = vec![Mark::outlined(
            chart.band(DEPTH * 0.7 + CUP_RADII.x * 0.36, BEYOND),
            GLASS,
        )];
        pieces.push(Piece {
            marks,
            glossy: true,
            ..Piece::new(Part::Headwear, Surface::ringed(&chart), worn.trim)
        });
    }
}
