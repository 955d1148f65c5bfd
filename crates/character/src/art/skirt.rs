//! Cloth that hangs round both legs: a skirt, a dress, or the tails of a coat. It is pushed out by the knees, lies over
//! a lap, and trails the body at its hem.

use super::canvas::{Canvas, Form, Mark};
use super::loft::{Loft, Ring};
use super::shape::{inside, shares};
use super::{Sitter, cloth};
use crate::outfit::Worn;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, smoothstep};

/// How much wider than the hips it has grown by the ankles.
const FLARE: f32 = 0.6;
const COAT_FLARE: f32 = 0.35;
/// Half the gap of an open coat at the hips, in girths, and how much it spreads by the ankles.
const GAP: f32 = 0.095;
const GAP_SPREAD_DEG: f32 = 22.0;
/// The place along the trunk that it hangs from.
const BELLY: f32 = 0.2;
const KNEE: f32 = 0.5;
/// The width of the band at its hem, in girths.
const HEM_BAND: f32 = 0.035;
/// Where folds hang, round from the front.
const FOLDS_DEG: [f32; 7] = [-150.0, -100.0, -52.0, -14.0, 40.0, 95.0, 160.0];

/// The skirt as it is painted, and the whole of it with no opening.
pub fn skirt(sitter: &Sitter, worn: &Worn, trunk: &Loft, seed: Seed, canvas: &Canvas) -> (Form, Region) {
    let (figure, lens, fine) = (sitter.figure, &sitter.lens, canvas.fine);
    let (hem, belly) = (ring(sitter, worn, trunk, worn.length), trunk.ring_at(BELLY));
    // Along the loft, 0 is the hips and -1 the ankles.
    let loft = Loft::new(
        vec![hem, ring(sitter, worn, trunk, 0.0), Ring { at: BELLY * figure.trunk_m / figure.leg_m, ..belly }],
        lens,
    );
    let radius_m = figure.leg_radius_m() * 1.05 + worn.cut.thickness * figure.girth_m;
    let knees =
        sitter.pose.legs.iter().filter(|_| worn.length > KNEE).map(|leg| lens.ball(leg.joints_m[1], radius_m * 0.85));
    let seat = sitter.pose.legs.iter().map(|leg| lens.ball(leg.joints_m[0], radius_m));
    let ovals: Vec<_> = loft.rings.iter().map(|ring| ring.oval(lens)).chain(knees).chain(seat).collect();
    let whole = fine.smooth_hull(&ovals, figure.girth_m * 0.02);

    let ink = canvas.ink(worn.color);
    let mut marks = cloth::weave(worn, &loft, figure.leg_m, seed.at(1), canvas);
    for (index, round_deg) in FOLDS_DEG.into_iter().enumerate() {
        let top = hem.at * seed.at(index as u32).range(0.25, 0.6);
        let fold: Vec<_> = shares(6).map(|share| Vec2::new(round_deg, lerp(top, hem.at, share))).collect();
        marks.extend(loft.line(&fold, 0.0).into_iter().map(|line| Mark::Fold(line, canvas.pen_m, ink)));
    }
    // The band follows whichever edge is furthest down the legs, from any side.
    let down = lens.vector(hem.centre_m, hem.swell_m.normalize() * HEM_BAND * figure.girth_m);
    let reach = fine.hull(&[hem.padded(figure.girth_m * 0.02).oval(lens)]).mapped(|point| point + down);
    let band = reach.minus(&whole.grown(figure.girth_m * 0.02).mapped(|point| point - down * 1.5));
    marks.extend(band.outlines().iter().map(|outline| Mark::Inked(outline.clone(), worn.trim)));
    let mut region = whole.clone();
    if worn.open {
        let top_deg = trunk.on_front(GAP * figure.girth_m, 0.0).x;
        let (hem_deg, above, below) = (top_deg + GAP_SPREAD_DEG * worn.length, 0.5, hem.at - 0.3);
        let gap =
            [(top_deg, above), (top_deg, 0.0), (hem_deg, below), (-hem_deg, below), (-top_deg, 0.0), (-top_deg, above)];
        region = region.minus(&Region::union_of(loft.patch(&gap.map(Vec2::from)).into_iter().map(inside)));
    } else if worn.kind == GarmentKind::Coat {
        let front = loft.line(&[Vec2::new(0.0, 0.1), Vec2::new(0.0, hem.at - 0.1)], 0.0);
        marks.extend(front.into_iter().map(|line| Mark::Seam(line, canvas.pen_m * 0.8, ink)));
    }
    (Form { marks, kin: vec![whole.clone()], ..Form::new(region, worn.color, figure.section_m(0.5).x * 0.85) }, whole)
}

/// The ring round both legs at a share of the way down them.
fn ring(sitter: &Sitter, worn: &Worn, trunk: &Loft, down: f32) -> Ring {
    let (figure, pose) = (sitter.figure, sitter.pose);
    let (belly, hips, bone) = (trunk.ring_at(BELLY), trunk.ring_at(0.0), usize::from(down > KNEE));
    let middle_m = |joint: usize| pose.legs[0].joints_m[joint].midpoint(pose.legs[1].joints_m[joint]);
    let [left_m, right_m] =
        pose.legs.map(|leg| leg.joints_m[bone].lerp(leg.joints_m[bone + 1], 2.0 * down - bone as f32));
    let thighs = (middle_m(1) - middle_m(0)).normalize_or(Vec3::NEG_Y);
    // Only cloth that hangs free flares; over a lap it lies close, and falls from the knees.
    let free = smoothstep(0.3, 0.9, -thighs.y);
    let along = if down == 0.0 { -hips.swell_m } else { middle_m(bone + 1) - middle_m(bone) };
    let hangs = along.normalize_or(Vec3::NEG_Y).lerp(Vec3::NEG_Y, free * 0.7).normalize_or(Vec3::NEG_Y);
    let across = hips.side_m.reject_from_normalized(hangs).normalize_or(Vec3::X);
    let flare = 1.0 + down * if worn.kind == GarmentKind::Coat { COAT_FLARE } else { FLARE };
    let radius_m = |axis: Vec3, of: fn(&Ring) -> Vec3| {
        let round_legs_m = (left_m - right_m).dot(axis).abs() / 2.0 + figure.leg_radius_m() * lerp(1.2, 1.0, down);
        // It hangs from the widest part of the body, which on a round one is the belly.
        axis * lerp(round_legs_m, (of(&hips).length().max(of(&belly).length()) * flare).max(round_legs_m), free)
    };
    let (side_m, front_m) = (radius_m(across, |ring| ring.side_m), radius_m(hangs.cross(across), |ring| ring.front_m));
    let paunch_m = (belly.centre_m - pose.trunk.hips_m()).project_onto(hips.front_m);
    let centre_m = left_m.midpoint(right_m) + (paunch_m + pose.trail_m * down * 1.2) * free;
    Ring { at: -down, centre_m, side_m, front_m, swell_m: hangs * front_m.length() * 0.2 }
}
