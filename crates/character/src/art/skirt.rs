//! Cloth that hangs round both legs: a skirt, a dress, or the tails of a coat. It is pushed out by the knees, lies over
//! a lap, and trails the body at its hem.

use super::Sitter;
use super::canvas::{Canvas, Form};
use super::loft::Loft;
use crate::design::chart::{Chart, Ring};
use crate::design::cloth;
use crate::design::pen::Mark;
use crate::design::sections::{self, BELLY, FOLDS_DEG, GAP, GAP_SPREAD_DEG, HEM_BAND, KNEE};
use crate::design::shape::{inside, shares};
use crate::outfit::Worn;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::lerp;

/// The skirt as it is painted, and the whole of it with no opening.
pub fn skirt(
    sitter: &Sitter,
    worn: &Worn,
    trunk: &Loft,
    seed: Seed,
    canvas: &Canvas,
) -> (Form, Region) {
    let (figure, lens, fine) = (sitter.figure, &sitter.lens, canvas.pen.fine);
    let (hem, belly) = (
        sections::skirt(figure, sitter.pose, worn, trunk, worn.length),
        trunk.ring_at(BELLY),
    );
    // Along the loft, 0 is the hips and -1 the ankles.
    let loft = Loft::new(
        vec![
            hem,
            sections::skirt(figure, sitter.pose, worn, trunk, 0.0),
            Ring {
                at: BELLY * figure.trunk_m / figure.leg_m,
                ..belly
            },
        ],
        lens,
    );
    let radius_m = figure.leg_radius_m() * 1.05 + worn.cut.thickness * figure.girth_m;
    let knees = sitter
        .pose
        .legs
        .iter()
        .filter(|_| worn.length > KNEE)
        .map(|leg| lens.ball(leg.joints_m[1], radius_m * 0.85));
    let seat = sitter
        .pose
        .legs
        .iter()
        .map(|leg| lens.ball(leg.joints_m[0], radius_m));
    let ovals: Vec<_> = loft
        .rings
        .iter()
        .map(|ring| ring.oval(lens))
        .chain(knees)
        .chain(seat)
        .collect();
    let whole = fine.smooth_hull(&ovals, figure.girth_m * 0.02);

    let ink = canvas.ink(worn.color);
    let mut marks = cloth::weave(worn, &loft, figure.leg_m, seed.at(1), &canvas.pen);
    for (index, round_deg) in FOLDS_DEG.into_iter().enumerate() {
        let top = hem.at * seed.at(index as u32).range(0.25, 0.6);
        let fold: Vec<_> = shares(6)
            .map(|share| Vec2::new(round_deg, lerp(top, hem.at, share)))
            .collect();
        marks.extend(
            loft.line(&fold, 0.0)
                .into_iter()
                .map(|line| Mark::Fold(line, canvas.pen.width_m, ink)),
        );
    }
    // The band follows whichever edge is furthest down the legs, from any side.
    let down = lens.vector(
        hem.centre_m,
        hem.swell_m.normalize() * HEM_BAND * figure.girth_m,
    );
    let reach = fine
        .hull(&[hem.padded(figure.girth_m * 0.02).oval(lens)])
        .mapped(|point| point + down);
    let band = reach.minus(
        &whole
            .grown(figure.girth_m * 0.02)
            .mapped(|point| point - down * 1.5),
    );
    marks.extend(
        band.outlines()
            .iter()
            .map(|outline| Mark::Inked(outline.clone(), worn.trim)),
    );
    let mut region = whole.clone();
    if worn.open {
        let top_deg = trunk.on_front(GAP * figure.girth_m, 0.0).x;
        let (hem_deg, above, below) = (top_deg + GAP_SPREAD_DEG * worn.length, 0.5, hem.at - 0.3);
        let gap = [
            (top_deg, above),
            (top_deg, 0.0),
            (hem_deg, below),
            (-hem_deg, below),
            (-top_deg, 0.0),
            (-top_deg, above),
        ];
        region = region.minus(&Region::union_of(
            loft.patch(&gap.map(Vec2::from)).into_iter().map(inside),
        ));
    } else if worn.kind == GarmentKind::Coat {
        let front = loft.line(&[Vec2::new(0.0, 0.1), Vec2::new(0.0, hem.at - 0.1)], 0.0);
        marks.extend(
            front
                .into_iter()
                .map(|line| Mark::Seam(line, canvas.pen.width_m * 0.8, ink)),
        );
    }
    (
        Form {
            marks,
            kin: vec![whole.clone()],
            ..Form::new(region, worn.color, figure.section_m(0.5).x * 0.85)
        },
        whole,
    )
}
