//! Arms and legs, each one tube that bends through its joint, with their cuffs, hands and feet.

use super::rings::{between, capped, swept};
use super::surface::{Knot, Surface};
use super::unrolled::Unrolled;
use super::{Piece, Sitting, skirt};
use crate::Side;
use crate::design::chart::Chart;
use crate::design::curve::quadratic_bezier;
use crate::design::curve::steps;
use crate::design::foot::{character_from_foot, sole_color};
use crate::design::hand::{self, PALM, digits};
use crate::design::limb::{Bone, JOINT, Limb};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::Ring;
use crate::design::sleeves::{self, Sleeve};
use crate::design::{fabric, sections};
use glam::{Vec2, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::libm;
use reelwright_util::math::{lerp, ramp, smoothstep};

/// A stretch runs on this far under the cuff that ends it.
const TUCK: f32 = 0.02;
/// How much of the key wraps round a hand, which is too small to read with more shadow.
const HAND_WRAP: f32 = 0.4;
const LIMB_WRAP: f32 = 0.12;
/// A bare left foot's, in foot lengths from the floor under the ankle.
const TOES: [Ellipsoid; 3] = [
    Ellipsoid::new(Vec3::new(-0.11, 0.1, 0.69), Vec3::new(0.085, 0.09, 0.13)),
    Ellipsoid::new(Vec3::new(0.03, 0.085, 0.7), Vec3::new(0.065, 0.075, 0.11)),
    Ellipsoid::new(Vec3::new(0.14, 0.075, 0.63), Vec3::new(0.06, 0.065, 0.1)),
];

pub fn build(sitting: &Sitting, pieces: &mut Vec<Piece>) {
    let (figure, pose, look) = (sitting.figure, sitting.pose, &sitting.pen.look);
    let (hidden_to, trunk) = (
        skirt::covered_to(figure),
        sections::trunk(figure, &pose.trunk),
    );
    let mut under = Line::new();
    for side in Side::BOTH {
        let (arm, leg) = (
            Limb::arm(figure, pose, look, side),
            Limb::leg(figure, pose, look, side),
        );
        let parts = [Part::UpperArm(side), Part::Forearm(side)];
        under = bowed(sitting, &trunk, &under, line(sitting, &arm));
        pieces.extend(clothed(
            sitting,
            &arm,
            &under,
            &sleeves::on_arm(figure),
            0.0,
            parts,
        ));
        hand(sitting, side, arm.radius_m(1.0), pieces);
        let under_hem = |knot: &Knot| {
            if hidden_to > 0.0 {
                12.0 * (knot.place.y - hidden_to - 0.09)
            } else {
                1.0
            }
        };
        let stretches = clothed(
            sitting,
            &leg,
            &line(sitting, &leg),
            &sleeves::on_leg(figure),
            hidden_to - 0.08,
            [Part::Thigh(side), Part::Shin(side)],
        );
        pieces.extend(stretches.into_iter().map(|piece| Piece {
            surface: piece.surface.shadowed(under_hem),
            ..piece
        }));
        foot(sitting, side, leg.radius_m(1.0), pieces);
    }
}

/// Places along a limb, each with its middle and its radius.
type Line = Vec<(f32, Vec3, f32)>;

fn line(sitting: &Sitting, limb: &Limb) -> Line {
    let rows = (limb.joints_m[0].distance(limb.joints_m[1])
        / sitting.pen.resolution.chord_m(limb.top_radius_m))
    .clamp(16.0, 44.0);
    // Rings crowd toward the joint, where the curve is.
    let ats = steps(rows as usize)
        .map(|share| JOINT + (share - JOINT) * lerp(0.55, 1.0, (2.0 * share - 1.0).abs()));
    ats.map(|at| (at, limb.point_m(at), limb.radius_m(at)))
        .collect()
}

/// Bows an arm round the trunk and over the other arm, so that it sinks into neither. The wrist stays put.
fn bowed(sitting: &Sitting, trunk: &[Ring], other: &Line, mut line: Line) -> Line {
    /// What is left between the two for their clothes, in girths.
    const ROOM: f32 = 0.025;
    let push_m = |&(at, centre_m, radius_m): &(f32, Vec3, f32)| {
        let height_m = |ring: &&Ring| {
            (centre_m - ring.centre_m)
                .dot(ring.axial_m.normalize_or_zero())
                .abs()
        };
        let Some(ring) = trunk
            .iter()
            .min_by(|a, b| height_m(a).total_cmp(&height_m(b)))
        else {
            return Vec3::ZERO;
        };
        let beside = ramp(2.0 * radius_m, radius_m, height_m(&ring));
        let ring = ring.padded(radius_m + ROOM * sitting.figure.girth_m);
        let shares = Vec2::from(
            [ring.side_m, ring.front_m]
                .map(|axis_m| (centre_m - ring.centre_m).dot(axis_m) / axis_m.length_squared()),
        );
        let short = shares.normalize_or_zero() * (1.0 - shares.length()).max(0.0);
        let push_m =
            (ring.side_m * short.x + ring.front_m * short.y).clamp_length_max(radius_m * 1.3);
        let overlaps_m = other
            .iter()
            .map(|ball| ball.2 + radius_m - ball.1.distance(centre_m + push_m * beside));
        let over_m = ring.front_m.normalize_or_zero()
            * (2.5 * overlaps_m.fold(0.0, f32::max)).min(1.5 * radius_m);
        (push_m * beside + over_m)
            * lerp(0.4, 1.0, smoothstep(0.0, 0.5, at))
            * smoothstep(1.0, 0.75, at)
    };
    let pushes_m: Vec<_> = line.iter().map(|place| (place.0, push_m(place))).collect();
    for (at, centre_m, _) in &mut line {
        let weight = |other: f32| {
            smoothstep(
                0.25f32.min(*at).min(1.0 - *at) + 1e-3,
                0.0,
                (other - *at).abs(),
            )
        };
        let total: f32 = pushes_m.iter().map(|push| weight(push.0)).sum();
        *centre_m += pushes_m
            .iter()
            .map(|&(other, push_m)| push_m * weight(other))
            .sum::<Vec3>()
            / total;
    }
    line
}

/// A piece for each stretch of a limb from `shown_from` on.
fn clothed(
    sitting: &Sitting,
    limb: &Limb,
    line: &Line,
    sleeves: &[Sleeve],
    shown_from: f32,
    parts: [Part; 2],
) -> Vec<Piece> {
    let (pen, length_m) = (
        &sitting.pen,
        2.0 * limb.joints_m[0].distance(limb.joints_m[1]),
    );
    let flesh = Unrolled::new(swept(line, limb.front), length_m, pen.resolution);
    let piece = |sleeve: &Sleeve| {
        let [from, to] = sleeve.span.ends();
        let tuck = if sleeve.is_cuff { 0.0 } else { TUCK };
        let rings = between(
            &flesh.rings,
            (from - tuck).max(shown_from).max(0.0),
            (to + tuck).min(1.0),
        );
        let pad = |ring: Ring| ring.padded(sleeve.pad_m.lerp(ring.at));
        let domes = if sleeve.is_cuff {
            [Some(0.12); 2]
        } else {
            [
                (from == 0.0 && shown_from <= 0.0).then_some(1.0),
                (to >= 1.0).then_some(0.8),
            ]
        };
        let chart = flesh.through(capped(
            rings.into_iter().map(pad).collect(),
            domes,
            length_m,
            pen.resolution,
        ));
        let mut marks = sleeve.garment.map_or(Vec::new(), |worn| {
            [
                fabric::marks(worn, &chart, length_m, limb.seed, pen),
                creases(sitting, limb, &chart, pen.ink(worn.color)),
            ]
            .concat()
        });
        let hems = sleeve
            .span
            .ends()
            .into_iter()
            .filter(|_| sleeve.is_cuff && pen.contour_px > 0.0);
        let rims =
            hems.flat_map(|at| chart.polyline(&[Vec2::new(-180.0, at), Vec2::new(180.0, at)], 0.0));
        marks.extend(rims.map(|line| Mark::line(line, pen.width_m, pen.ink(sleeve.color))));
        Piece {
            marks,
            wrap: LIMB_WRAP,
            ..Piece::new(
                parts[usize::from(from >= JOINT)],
                Surface::tube(&chart),
                sleeve.color,
            )
        }
    };
    sleeves
        .iter()
        .filter(|sleeve| sleeve.span.to > shown_from + TUCK)
        .map(piece)
        .collect()
}

/// The folds that cloth makes inside a bent joint.
fn creases(
    sitting: &Sitting,
    limb: &Limb,
    chart: &Unrolled,
    ink: reelwright_util::Srgba,
) -> Vec<Mark> {
    let (ring, inward) = (
        chart.ring_at(JOINT),
        limb.direction(Bone::Lower) - limb.direction(Bone::Upper),
    );
    let inward_deg = libm::atan2f(inward.dot(ring.side_m), inward.dot(ring.front_m)).to_degrees();
    let bent = ramp(
        0.9,
        0.2,
        limb.direction(Bone::Upper).dot(limb.direction(Bone::Lower)),
    );
    let fold = |(side, lean): (f32, f32)| {
        let at = |round_deg: f32, along: f32| {
            Vec2::new(inward_deg + side * round_deg * bent, JOINT + along * lean)
        };
        chart.polyline(
            &quadratic_bezier([at(10.0, 0.0), at(60.0, 0.005), at(95.0, 0.04)], 6),
            0.0,
        )
    };
    let lines = [(1.0, 1.0), (1.0, -0.5), (-1.0, 1.0), (-1.0, -0.5)]
        .into_iter()
        .filter(|_| bent > 0.35)
        .flat_map(fold);
    lines
        .map(|line| Mark::brush(line, sitting.pen.width_m, ink))
        .collect()
}

fn hand(sitting: &Sitting, side: Side, wrist_radius_m: f32, pieces: &mut Vec<Piece>) {
    let (figure, arm, fine) = (
        sitting.figure,
        &sitting.pose.arms[side as usize],
        sitting.pen.resolution,
    );
    // A hand that holds something must keep to it.
    let is_free = !sitting.state.holds.iter().any(|hold| side.is_in(hold.hand));
    let character_from_hand =
        hand::character_from_hand(arm, figure.hand_m, sitting.toward_eye * f32::from(is_free));
    let piece = |surface: Surface| Piece {
        wrap: HAND_WRAP,
        ..Piece::new(Part::Hand(side), surface, figure.hand_color())
    };
    let wrist = Ellipsoid::new(
        Vec3::ZERO,
        Vec3::splat((wrist_radius_m / figure.hand_m).min(0.3)),
    );
    pieces.push(piece(Surface::hull(
        &character_from_hand,
        &[&PALM[..], &[wrist]].concat(),
        fine,
    )));
    // A prop is wider than the hand that closes on it, so the fingers would be inside it.
    let held = sitting
        .state
        .holds
        .iter()
        .find(|hold| hold.carried && side.is_in(hold.hand));
    let forward_m = held.map_or(0.0, |hold| (hold.half_width_m * 1.5).min(figure.hand_m));
    for joints in digits(&arm.fingers) {
        let mut balls: Vec<_> = joints
            .into_iter()
            .map(|joint| joint.centre.extend(joint.radius))
            .collect();
        // Its corners are cut twice, which rounds each knuckle.
        for _ in 0..2 {
            let cut = balls
                .windows(2)
                .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share)));
            balls = balls
                .first()
                .copied()
                .into_iter()
                .chain(cut.skip(1).take(2 * balls.len() - 4))
                .chain(balls.last().copied())
                .collect();
        }
        let balls = balls.iter().map(|ball| {
            (
                character_from_hand.transform_point3(ball.truncate()),
                ball.w * figure.hand_m,
            )
        });
        pieces.push(Piece {
            forward_m,
            ..piece(sitting.sausage(balls))
        });
    }
}

fn foot(sitting: &Sitting, side: Side, ankle_radius_m: f32, pieces: &mut Vec<Piece>) {
    let (figure, pen) = (sitting.figure, &sitting.pen);
    let frame = character_from_foot(figure, &sitting.pose.legs[side as usize]);
    let shoe = figure
        .outfit
        .outermost(|kind| matches!(kind, GarmentKind::Shoes | GarmentKind::Boots));
    let (color, mut lumps) = (
        shoe.map_or(figure.skin, |shoe| shoe.color),
        figure.rig.body.shoe.clone(),
    );
    let ankle = (ankle_radius_m * 1.12).min(figure.ankle_m) / figure.foot_m;
    lumps[figure.rig.body.shoe.len() - 1] =
        Ellipsoid::new(Vec3::Y * figure.ankle_m / figure.foot_m, Vec3::splat(ankle));
    let upper = Surface::hull(&frame, &lumps, pen.resolution)
        .leaning(|knot| knot.normal + Vec3::Y * smoothstep(0.0, 1.0, knot.normal.y));
    let hull = |lumps: &[Ellipsoid], color| {
        Piece::new(
            Part::Foot(side),
            Surface::hull(&frame, lumps, pen.resolution),
            color,
        )
    };
    pieces.push(Piece {
        glossy: shoe.is_some(),
        ..Piece::new(Part::Foot(side), upper, color)
    });
    match shoe {
        Some(shoe) => pieces.push(hull(&figure.rig.body.sole, sole_color(shoe))),
        None => pieces.extend(TOES.map(|toe| {
            hull(
                &[Ellipsoid::new(side.outward(toe.centre), toe.radii)],
                color,
            )
        })),
    }
}
