//! Draws cloth that hangs round both legs: a skirt, a dress, or the tails of a coat.
//!
//! Its outline is the convex hull of the belly, the hips, the hem and the knees. Marks lie on a
//! loft whose positions run from 0 at the hips down to -1 at the ankles. A *girth* is the unit of
//! the body's widths.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections.

use super::form::Form;
use super::loft::Loft;
use super::subject::Subject;
use crate::design::chart::Chart;
use crate::design::curve::{enclosed_by_any, steps};
use crate::design::fabric;
use crate::design::garment::SEAM_WIDTH;
use crate::design::limb::JOINT;
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::design::ring::Ring;
use crate::design::skirt::{self, BELLY, FOLD_START, FOLDS_DEG, HEM_BAND};
use crate::design::span::Span;
use crate::outfit::WornGarment;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::lerp;

/// The skirt's roundness (which sets the width of its shadow), in half widths of the mid trunk.
const ROUNDNESS: f32 = 0.85;
/// How much its corners are rounded, in girths.
const CORNER_RADIUS: f32 = 0.02;
/// The radius of a hip under the cloth, in leg radii, and a knee's as a share of a clothed hip's.
const HIP_RADIUS: f32 = 1.05;
const KNEE_RADIUS: f32 = 0.85;
const FOLD_SEGMENTS: usize = 6;

/// How far the hem's band runs past the skirt, which clips it, in girths.
const BAND_MARGIN: f32 = 0.02;
/// The band is what a copy of the skirt leaves uncovered when raised by this many band widths.
const BAND_RAISE: f32 = 1.5;
/// The gap of an open coat is cut from this position, down to this far below the hem.
const GAP_TOP: f32 = 0.5;
const GAP_OVERRUN: f32 = 0.3;
/// How far the seam down a closed coat runs past the hips and past the hem.
const SEAM_OVERRUN: f32 = 0.1;

/// A skirt, ready to paint.
pub struct Skirt {
    pub form: Form,
    /// Its outline before an open front is cut out.
    pub uncut: Region,
}

impl Skirt {
    /// `bodice` is the surface of the same garment on the trunk.
    pub fn new(
        subject: &Subject,
        worn: &WornGarment,
        bodice: &Loft,
        seed: Seed,
        pen: &Pen,
    ) -> Skirt {
        let Subject { figure, pose, .. } = subject;
        let hem = skirt::ring(figure, pose, worn, bodice, worn.leg_length);
        let hips = skirt::ring(figure, pose, worn, bodice, 0.0);
        let belly = Ring {
            at: BELLY * figure.trunk_m / figure.leg_m,
            ..bodice.ring_at(BELLY)
        };
        let loft = Loft::new(vec![hem, hips, belly], &subject.projection);
        let uncut = outline(subject, worn, &loft, pen);

        let roundness_m = figure.section_m(0.5).x * ROUNDNESS;
        let mut form = Form::new(uncut.clone(), worn.color, roundness_m);
        form.shaded_with.push(uncut.clone());
        form.marks = fabric::marks(worn, &loft, figure.leg_m, seed.at(1), pen);
        form.marks.extend(folds(worn, &loft, seed, pen));
        for outline in hem_band(subject, &hem, &uncut, pen).outlines() {
            form.marks.push(Mark::outlined(outline.clone(), worn.trim));
        }

        if worn.open {
            form.region = uncut.difference(&gap(&loft, skirt::gap_deg(figure, worn, bodice)));
        } else if !worn.kind.wraps_legs() {
            form.region = uncut.intersection(&skirt::apron(&loft, hem.at - GAP_OVERRUN, GAP_TOP));
        } else if worn.kind == GarmentKind::Coat {
            let seam = [SEAM_OVERRUN, hem.at - SEAM_OVERRUN].map(|at| Vec2::new(0.0, at));
            for line in loft.polyline(&seam, 0.0) {
                form.marks.push(Mark::line(
                    line,
                    pen.width_m * SEAM_WIDTH,
                    pen.ink(worn.color),
                ));
            }
        }
        Skirt { form, uncut }
    }
}

/// The hull of the loft and of the joints that push the cloth out.
fn outline(subject: &Subject, worn: &WornGarment, loft: &Loft, pen: &Pen) -> Region {
    let Subject { figure, pose, .. } = subject;
    let hip_radius_m = figure.leg_radius_m() * HIP_RADIUS + worn.design.thickness * figure.girth_m;
    let mut ellipses = loft.ring_ellipses();
    if worn.leg_length > JOINT {
        for leg in &pose.legs {
            ellipses.push(
                subject
                    .projection
                    .ball(leg.joints_m[1], hip_radius_m * KNEE_RADIUS),
            );
        }
    }
    for leg in &pose.legs {
        ellipses.push(subject.projection.ball(leg.joints_m[0], hip_radius_m));
    }
    pen.resolution
        .smooth_hull(&ellipses, figure.girth_m * CORNER_RADIUS)
}

/// Lines that hang to the hem, each from its own height.
fn folds(worn: &WornGarment, loft: &Loft, seed: Seed, pen: &Pen) -> Vec<Mark> {
    let hem = loft.extent().from;
    let mut marks = Vec::new();
    for (index, azimuth_deg) in (0..).zip(FOLDS_DEG) {
        let top = hem * FOLD_START.random(seed.at(index));
        let places: Vec<_> = steps(FOLD_SEGMENTS)
            .map(|share| Vec2::new(azimuth_deg, lerp(top, hem, share)))
            .collect();
        for line in loft.polyline(&places, 0.0) {
            marks.push(Mark::brush(line, pen.width_m, pen.ink(worn.color)));
        }
    }
    marks
}

/// The band of trim at the hem. It is found on the card and not on the loft, so that from any side
/// it follows whichever edge is furthest down the legs.
fn hem_band(subject: &Subject, hem: &Ring, skirt: &Region, pen: &Pen) -> Region {
    let girth_m = subject.figure.girth_m;
    let margin_m = girth_m * BAND_MARGIN;
    let down_m = subject
        .projection
        .vector(hem.centre_m, hem.axial_m.normalize() * HEM_BAND * girth_m);

    let round_hem = pen
        .resolution
        .hull(&[subject.projection.ring(&hem.padded(margin_m))]);
    let lowered_hem = round_hem.mapped(|point_m| point_m + down_m);
    let raised_skirt = skirt
        .offset(margin_m)
        .mapped(|point_m| point_m - down_m * BAND_RAISE);
    lowered_hem.difference(&raised_skirt)
}

/// What an open front takes out. `edge_deg` is its left edge's azimuth at the hips and at the hem.
fn gap(loft: &Loft, edge_deg: Span) -> Region {
    let bottom = loft.extent().from - GAP_OVERRUN;
    let outline = [
        Vec2::new(edge_deg.from, GAP_TOP),
        Vec2::new(edge_deg.from, 0.0),
        Vec2::new(edge_deg.to, bottom),
        Vec2::new(-edge_deg.to, bottom),
        Vec2::new(-edge_deg.from, 0.0),
        Vec2::new(-edge_deg.from, GAP_TOP),
    ];
    enclosed_by_any(loft.polygon(&outline))
}
