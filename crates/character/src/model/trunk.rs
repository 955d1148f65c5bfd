//! The neck, the trunk, and the garments on it, each a shell over the one before.

use super::rings::{between, capped, fitted, padded, swept};
use super::surface::{Knot, Surface};
use super::unrolled::{BEYOND, Unrolled};
use super::{Piece, Sitting, skirt};
use crate::design::chart::Chart;
use crate::design::curve::steps;
use crate::design::part::Part;
use crate::design::ring::Ring;
use crate::design::sections::{self, NECK_TOP};
use crate::design::sleeves;
use crate::design::{fabric, garment};
use glam::{Vec2, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, smoothstep};

/// Bare skin starts here, and a top that is tucked in ends here.
const WAISTBAND: f32 = 0.15;
/// Under a closed top, only the skin from here up can show.
const CHEST: f32 = 0.6;
/// The places along the trunk of the collarbones and of the top of the neck.
const NECK: [f32; 2] = [0.96, 1.4];
/// A shell runs on this far past its hem, for the line there to lie on.
const SELVEDGE: f32 = 0.05;

pub fn build(sitting: &Sitting, pieces: &mut Vec<Piece>) {
    let (figure, pen) = (sitting.figure, &sitting.pen);
    let body = Unrolled::new(
        fitted(
            &with_yoke(sitting, sections::trunk(figure, &sitting.pose.trunk)),
            pen.resolution,
        ),
        figure.trunk_m,
        pen.resolution,
    );
    let outfit = || {
        figure
            .outfit
            .garments
            .iter()
            .filter(|worn| worn.kind.is_cloth() || worn.kind == GarmentKind::Belt)
    };
    let seat_shows = skirt::covered_to(figure) == 0.0;
    let closed_below = |rings: &[Ring], to: f32| {
        capped(
            between(rings, rings[0].at, to),
            [Some(0.15), None],
            figure.trunk_m,
            pen.resolution,
        )
    };
    let shaped = |surface: Surface| {
        surface
            .leaning(|knot| upright(sitting, knot))
            .shadowed(|knot| sitting.under_chin(knot))
    };

    let bare_from = if outfit().any(|worn| worn.kind.is_top() && !worn.open) {
        CHEST
    } else {
        WAISTBAND
    };
    let skin = [
        padded(
            &between(&body.rings, bare_from, 1.0),
            -figure.girth_m * 0.004,
        ),
        neck(sitting, &body),
    ]
    .concat();
    pieces.push(Piece::new(
        Part::Trunk,
        shaped(Surface::ringed(&body.through(skin))),
        figure.skin,
    ));
    if seat_shows && !outfit().any(|worn| worn.kind.has_legs()) {
        let chart = body.through(closed_below(&body.rings, WAISTBAND + 2.0 * SELVEDGE));
        let seat = Piece::new(
            Part::Pelvis,
            shaped(Surface::ringed(&chart)),
            sleeves::on_leg(figure)[0].color,
        );
        pieces.push(Piece {
            trim: Some(chart.stretch(-BEYOND, WAISTBAND + SELVEDGE)),
            ..seat
        });
    }

    let (mut pad_m, mut under, first) = (0.0, body.rings.clone(), pieces.len() - 1);
    for (index, worn) in outfit().enumerate() {
        let thickness_m = worn.design.thickness * figure.girth_m;
        pad_m = thickness_m
            .min(figure.girth_m * 0.05)
            .max(pad_m + thickness_m / 3.0)
            .min(pad_m.max(figure.girth_m * 0.05) + figure.girth_m * 0.001);
        let tucked = outfit()
            .skip(index + 1)
            .any(|over| over.kind.has_legs() || over.kind.has_skirt());
        let [mut from, to] = worn.design.span;
        if worn.kind.has_skirt() {
            under = skirt::hang(sitting, worn, &body, &under);
            from = skirt::place_of(figure, worn.leg_length);
        } else if worn.kind.has_legs() && seat_shows {
            from = -BEYOND;
        } else if tucked {
            from = from.max(WAISTBAND);
        }
        let rings = if from == -BEYOND {
            closed_below(&padded(&body.rings, pad_m), to + SELVEDGE)
        } else {
            between(&padded(&under, pad_m), from - SELVEDGE, to + SELVEDGE)
        };
        let (chart, front) = (
            body.through(rings),
            body.through(padded(&between(&body.rings, 0.0, NECK[1]), pad_m)),
        );
        let seed = Seed(index as u32).named(&figure.name);
        let mut trim =
            chart
                .stretch(from, to)
                .minus(&garment::cut_out(figure, worn, &front, pen.resolution));
        let mut marks = fabric::marks(worn, &chart, figure.trunk_m, seed, pen);
        let mut surface = Surface::ringed(&chart);
        if worn.kind.has_skirt() {
            surface = skirt::surface(sitting, worn, &chart, pad_m);
            trim = trim.minus(&skirt::gap(figure, worn, &front));
            marks.extend(skirt::marks(sitting, worn, &chart, seed));
        }
        marks.extend(garment::details(
            figure,
            worn,
            &front,
            |at| figure.cut_unit_m(at),
            pen,
        ));
        // An open front and a hem that hangs out each shade what is under them.
        let shadow = trim.mapped(|spot_m| spot_m + sitting.cast_m(figure.girth_m * 0.04));
        let shaded = pieces[first..]
            .iter_mut()
            .filter(|_| worn.kind.is_top() && (worn.open || !tucked && from > -BEYOND));
        shaded.for_each(|piece| piece.casts.push(shadow.minus(&trim.grown(-pad_m))));
        let lining = Some(if worn.open { worn.trim } else { worn.color });
        pieces.push(Piece {
            trim: Some(trim),
            marks,
            lining,
            ..Piece::new(Part::Trunk, shaped(surface), worn.color)
        });
    }
}

/// Fills the hollow over each collarbone, so that one line runs from the neck out over the arm.
fn with_yoke(sitting: &Sitting, mut rings: Vec<Ring>) -> Vec<Ring> {
    let figure = sitting.figure;
    let (radius_m, collar_m) = (figure.arm_radius_m(), figure.section_m(NECK[0]).x);
    let shoulder = Vec2::new(
        figure.shoulder_out_m() + radius_m * 0.55,
        figure.rig.body.shoulders_at + radius_m * 0.9 / figure.trunk_m,
    );
    for ring in rings
        .iter_mut()
        .filter(|ring| ring.at > figure.rig.body.shoulders_at && ring.at < NECK[0] + 0.02)
    {
        let share = ramp(NECK[0] + 0.02, shoulder.y.min(NECK[0] - 0.02), ring.at);
        ring.side_m = ring
            .side_m
            .clamp_length_min(lerp(collar_m * 0.85, shoulder.x, share));
    }
    rings
}

fn neck(sitting: &Sitting, body: &Unrolled) -> Vec<Ring> {
    const ROWS: usize = 6;
    let (figure, pose) = (sitting.figure, sitting.pose);
    let (top_m, radius_m) = (
        pose.head.transform_point3(NECK_TOP),
        figure.physique.neck_radius * figure.girth_m,
    );
    let line = steps(ROWS).skip(1).map(|share| {
        (
            lerp(1.0, NECK[1], share),
            body.ring_at(1.0).centre_m.lerp(top_m, share),
            radius_m,
        )
    });
    let front = body.ring_at(1.0).front_m;
    // A tube's side is the other way round from the trunk's.
    swept(&line.collect::<Vec<_>>(), front)
        .into_iter()
        .map(|ring| Ring {
            side_m: -ring.side_m,
            ..ring
        })
        .collect()
}

/// The trunk is shaded as one upright barrel, or every dip in its profile would have a shadow of its own.
fn upright(sitting: &Sitting, knot: &Knot) -> Vec3 {
    let spine = (sitting.pose.trunk.neck_m - sitting.pose.trunk.hips_m()).normalize_or(Vec3::Y);
    let kept = lerp(
        0.45,
        1.0,
        smoothstep(0.7, 0.9, knot.place.y).max(smoothstep(0.0, -0.2, knot.place.y)),
    );
    knot.normal - spine * knot.normal.dot(spine) * (1.0 - kept)
}

impl Sitting<'_> {
    /// How far a shadow is moved on a chart, from something that stands `gap_m` off it.
    pub fn cast_m(&self, gap_m: f32) -> Vec2 {
        -Vec2::new(self.toward_caster.x, 0.9) * gap_m
    }

    /// How clear of the head's shadow a knot is.
    fn under_chin(&self, knot: &Knot) -> f32 {
        /// The ball that casts it, in head space.
        const JAW: (Vec3, f32) = (Vec3::new(0.0, -0.16, 0.0), 0.46);
        let way_m = self.pose.head.transform_point3(JAW.0) - knot.point_m;
        let nearest_m = self.toward_caster * way_m.dot(self.toward_caster).max(0.0);
        4.0 * (way_m.distance(nearest_m) / self.figure.head_m - JAW.1)
    }
}
