//! Cloth that hangs round both legs. It is one surface with the garment above it, and the legs push it out.

use super::Sitting;
use super::rings::{between, fitted};
use super::surface::Surface;
use super::unrolled::Unrolled;
use crate::design::chart::Chart;
use crate::design::curve::enclosed_by;
use crate::design::curve::steps;
use crate::design::limb::Limb;
use crate::design::mark::Mark;
use crate::design::ring::Ring;
use crate::design::ring::ring_at;
use crate::design::ring::subdivided;
use crate::design::skirt::{self, BELLY, FOLDS_DEG, HEM_BAND};
use crate::outfit::WornGarment;
use crate::{Figure, Side};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::{cos_deg, lerp, ramp};

/// The shares of the way down the legs at which it is fitted to them.
const FITTINGS: [f32; 4] = [0.68, 0.44, 0.22, 0.0];
/// How many soft pleats go round it, and their depth at the hem as a share of its radius.
const PLEATS: f32 = 7.0;
const PLEAT_DEPTH: f32 = 0.035;

/// The place along the trunk of a share of the way down the legs.
pub fn place_of(figure: &Figure, down: f32) -> f32 {
    -down * figure.leg_m / figure.trunk_m
}

/// How far down the legs are hidden from every side.
pub fn covered_to(figure: &Figure) -> f32 {
    figure
        .outfit
        .garments
        .iter()
        .filter(|worn| worn.kind.has_skirt() && !worn.open)
        .map(|worn| worn.leg_length)
        .fold(0.0, f32::max)
}

/// The trunk's rings with a skirt's in place of those below the belly, wide enough to go over any that is `under` it.
pub fn hang(sitting: &Sitting, worn: &WornGarment, body: &Unrolled, under: &[Ring]) -> Vec<Ring> {
    let (figure, top) = (sitting.figure, body.rings[body.rings.len() - 1].at);
    let ring = |down: f32| {
        let ring = Ring {
            at: place_of(figure, down),
            ..skirt::ring(figure, sitting.pose, worn, body, down)
        };
        let inner = ring_at(under, ring.at.max(under[0].at));
        let widened = |own_m: Vec3, inner_m: Vec3| own_m.clamp_length_min(inner_m.length());
        Ring {
            side_m: widened(ring.side_m, inner.side_m),
            front_m: widened(ring.front_m, inner.front_m),
            ..ring
        }
    };
    let downs = [worn.leg_length].into_iter().chain(
        FITTINGS
            .into_iter()
            .filter(|down| *down < worn.leg_length - 0.08),
    );
    let hanging = fitted(
        &subdivided(
            &downs
                .map(ring)
                .chain([body.ring_at(BELLY)])
                .collect::<Vec<_>>(),
        ),
        sitting.pen.resolution,
    );
    [&hanging[..], &between(&body.rings, BELLY, top)[1..]].concat()
}

/// The whole garment's surface.
pub fn surface(sitting: &Sitting, worn: &WornGarment, chart: &Unrolled, pad_m: f32) -> Surface {
    let (figure, hem) = (sitting.figure, place_of(sitting.figure, worn.leg_length));
    let legs = Side::BOTH.map(|side| Limb::leg(figure, sitting.pose, &sitting.pen.look, side));
    let ball = |leg: &Limb, at: f32| {
        (
            at,
            leg.point_m(at),
            leg.radius_m(at) + leg.top_radius_m * 0.2 + pad_m,
        )
    };
    let balls: Vec<_> = legs
        .iter()
        .flat_map(|leg| steps(14).map(|share| ball(leg, share * (worn.leg_length + 0.04))))
        .collect();
    Surface::moulded(chart, |place, centre_m, point_m| {
        if place.y >= BELLY {
            return point_m;
        }
        let (outward, radius_m) = (point_m - centre_m).normalize_and_length();
        let past = |&(at, middle_m, reach_m): &(f32, Vec3, f32)| {
            // Only the part of a leg that this ring goes round can push it.
            let reach_m = reach_m * ramp(0.3, 0.12, (at - place.y / place_of(figure, 1.0)).abs());
            let (along_m, off_m) = (
                (middle_m - centre_m).dot(outward),
                (middle_m - centre_m)
                    .reject_from_normalized(outward)
                    .length(),
            );
            // A cone and not the ball itself, so that cloth falls away from a knee with no step.
            let beyond_m = if off_m < 0.7 * reach_m {
                (reach_m * reach_m - off_m * off_m).sqrt()
            } else {
                1.41 * reach_m - off_m
            };
            if reach_m > 0.0 {
                along_m + beyond_m
            } else {
                0.0
            }
        };
        let pushed_m = lerp(
            radius_m,
            balls.iter().map(past).fold(radius_m, f32::max),
            ramp(BELLY, 0.0, place.y),
        );
        let pleat =
            PLEAT_DEPTH * ramp(0.0, hem, place.y) * (1.0 + cos_deg(PLEATS * place.x + 40.0));
        centre_m + outward * pushed_m * (1.0 + pleat)
    })
}

/// What an open front takes out of it.
pub fn gap(figure: &Figure, worn: &WornGarment, front: &Unrolled) -> Region {
    let gap_deg = skirt::gap_deg(figure, worn, front);
    let top_deg = gap_deg.from;
    let (hem_deg, below) = (gap_deg.to, place_of(figure, worn.leg_length + 0.3));
    let outline = [
        (top_deg, 0.0),
        (hem_deg, below),
        (-hem_deg, below),
        (-top_deg, 0.0),
    ]
    .map(Vec2::from);
    Region::union_of(
        front
            .polygon(&outline)
            .into_iter()
            .filter(|_| worn.open)
            .map(enclosed_by),
    )
}

/// Its folds, the band at its hem, and the seam down a closed coat.
pub fn marks(sitting: &Sitting, worn: &WornGarment, chart: &Unrolled, seed: Seed) -> Vec<Mark> {
    let (figure, pen) = (sitting.figure, &sitting.pen);
    let (hem, ink) = (place_of(figure, worn.leg_length), pen.ink(worn.color));
    let mut marks = Vec::new();
    for (round_deg, index) in FOLDS_DEG.into_iter().zip(0..) {
        let fold = [hem * seed.at(index).range(0.25, 0.6), hem].map(|at| Vec2::new(round_deg, at));
        marks.extend(
            chart
                .polyline(&fold, 0.0)
                .into_iter()
                .map(|line| Mark::brush(line, pen.width_m, ink)),
        );
    }
    marks.push(Mark::outlined(
        chart.band(hem - 1.0, hem + HEM_BAND * figure.girth_m / figure.trunk_m),
        worn.trim,
    ));
    if worn.kind == GarmentKind::Coat && !worn.open {
        let seams = chart.polyline(&[Vec2::ZERO, Vec2::Y * hem], 0.0);
        marks.extend(
            seams
                .into_iter()
                .map(|line| Mark::line(line, pen.width_m * 0.8, ink)),
        );
    }
    marks
}
