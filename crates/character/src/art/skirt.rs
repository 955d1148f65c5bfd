//! Cloth that hangs round both legs: a skirt, a dress, or the tails of a coat. It is pushed out by the knees, and its
//! hem trails the body.

use super::canvas::{Canvas, Mark};
use super::loft::{Loft, Ring};
use super::shape::{Fineness, inside, shares};
use super::{Sitter, cloth};
use crate::outfit::Worn;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Seed;
use reelwright_util::math::lerp;

/// How much wider than the hips it has grown by the ankles.
const FLARE: f32 = 0.6;
const COAT_FLARE: f32 = 0.35;
/// Half the gap of an open coat at the hips, in girths, and how much it spreads by the ankles.
const GAP: f32 = 0.095;
const GAP_SPREAD_DEG: f32 = 22.0;
const BELLY: f32 = 0.22;
/// Where folds hang, round from the front.
const FOLDS_DEG: [f32; 7] = [-150.0, -100.0, -52.0, -14.0, 40.0, 95.0, 160.0];

pub struct Skirt {
    /// Along it, 0 is the hips and -1 the ankles.
    loft: Loft,
    leg_m: f32,
    pub region: Region,
    /// The gap down the front of an open one.
    pub opening: Region,
}

impl Skirt {
    pub fn new(sitter: &Sitter, worn: &Worn, trunk: &Loft, fine: Fineness) -> Skirt {
        let (figure, pose) = (sitter.figure, sitter.pose);
        // Cloth hangs from the widest part of the body, which on a round one is the belly.
        let (belly, hips) = (trunk.ring_at(BELLY), trunk.ring_at(0.0));
        let widest = |radius_m: fn(&Ring) -> Vec3| radius_m(&hips).normalize() * radius_m(&hips).length().max(radius_m(&belly).length());
        let hips = Ring { side_m: widest(|ring| ring.side_m), front_m: widest(|ring| ring.front_m), centre_m: hips.centre_m + (belly.centre_m - hips.centre_m).project_onto(hips.front_m), ..hips };
        let flare = if worn.kind == GarmentKind::Coat { COAT_FLARE } else { FLARE };
        let ring = |down: f32| {
            let [left_m, right_m] = pose.legs.map(|leg| {
                let bone = usize::from(down > 0.5);
                leg.joints_m[bone].lerp(leg.joints_m[bone + 1], 2.0 * down - bone as f32)
            });
            let middle_m = left_m.midpoint(right_m);
            let hangs = (middle_m - pose.trunk.hips_m()).normalize_or(Vec3::NEG_Y);
            let across = hips.side_m.reject_from_normalized(hangs).normalize_or(Vec3::X);
            let ahead = hangs.cross(across);
            // Only cloth that hangs free flares; over a lap it lies close.
            let free = (-hangs.y).max(0.0);
            let radius_m = |axis: Vec3, at_hips_m: f32| {
                let round_legs_m = (left_m - middle_m).dot(axis).abs() + figure.leg_radius_m() * 1.25;
                axis * (at_hips_m * (1.0 + flare * down * free)).max(round_legs_m)
            };
            let centre_m = middle_m + (hips.centre_m - pose.trunk.hips_m()) * free + pose.trail_m * down * 1.2 * free;
            let (side_m, front_m) = (radius_m(across, hips.side_m.length()), radius_m(ahead, hips.front_m.length() * lerp(0.75, 1.0, free)));
            let swell = if down == 0.5 { lerp(1.0, 0.2, free) } else { 0.2 };
            Ring { at: -down, centre_m, side_m, front_m, swell_m: hangs * front_m.length() * swell }
        };
        let downs = [worn.length].into_iter().chain((worn.length > 0.55).then_some(0.5));
        let loft = Loft::new(downs.map(ring).chain([hips]).collect(), &sitter.lens);
        let ovals = [loft.ovals(-worn.length, 0.0), vec![belly.oval(&sitter.lens)]].concat();
        let region = Region::union_of(ovals.windows(2).map(|pair| fine.smooth_hull(pair, figure.girth_m * 0.01)));
        let top_deg = trunk.on_front(GAP * figure.girth_m, 0.0).x;
        let (hem_deg, below) = (top_deg + GAP_SPREAD_DEG * worn.length, -worn.length - 0.2);
        let gap = [(0.0, BELLY), (top_deg, 0.0), (hem_deg, below), (-hem_deg, below), (-top_deg, 0.0)];
        let opening = if worn.open { Region::union_of(loft.patch(&gap.map(Vec2::from)).into_iter().map(inside)) } else { Region::default() };
        Skirt { loft, leg_m: figure.leg_m, region, opening }
    }

    pub fn marks(&self, worn: &Worn, seed: Seed, canvas: &Canvas) -> Vec<Mark> {
        const HEM_BAND: f32 = 0.035;
        let (hem, ink) = (-worn.length, canvas.ink(worn.color));
        let weave = cloth::weave(worn, &self.loft, self.leg_m, seed.at(1), canvas);
        let skirt = self.loft.band(0.0, hem - 0.3);
        let mut marks: Vec<_> = (!weave.is_empty()).then(|| [Mark::Patch(skirt.clone(), worn.color), Mark::Within(skirt, weave)]).into_iter().flatten().collect();
        marks.push(Mark::Inked(self.loft.band(hem + HEM_BAND, hem - 0.3), worn.trim));
        for (index, round_deg) in FOLDS_DEG.into_iter().enumerate() {
            let top = hem * seed.at(index as u32).range(0.25, 0.6);
            let fold: Vec<_> = shares(6).map(|share| Vec2::new(round_deg, lerp(top, hem + HEM_BAND, share))).collect();
            marks.extend(self.loft.line(&fold, 0.0).into_iter().map(|line| Mark::Fold(line, canvas.pen_m, ink)));
        }
        if worn.kind == GarmentKind::Coat && !worn.open {
            let front = [Vec2::new(0.0, 0.02), Vec2::new(0.0, hem - 0.1)];
            marks.extend(self.loft.line(&front, 0.0).into_iter().map(|line| Mark::Seam(line, canvas.pen_m, ink)));
        }
        marks
    }
}
