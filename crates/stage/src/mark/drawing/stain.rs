//! Draws a stain: a splash of liquid, with a darker rim along its lower edges.
//!
//! The splash is a pool with *tongues* that reach out from it, and a loose drop beyond each tongue.
//! On a wall, drips run down from it. Lengths are in units of the whole drawing's radius, with y
//! up.

use super::layer::{Layer, Substrate};
use super::shapes::{blob, disc, spaced_angle_deg, tapered_line, wobble};
use crate::ranges::{along, pick};
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::{direction_deg, lerp, smoothstep, wrap_deg};
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

const POOL_RADIUS: f32 = 0.38;
const POOL_CORNERS: u32 = 180;
/// How uneven the pool's edge is, and how many bumps its waves have.
const WOBBLE_DEPTH: f32 = 0.05;
const WOBBLE_COUNTS: [u32; 3] = [1, 2, 3];

const TONGUES: u32 = 7;
/// How far a tongue is from its even place round the pool, as a fraction of their spacing.
const TONGUE_NUDGE: Range<f32> = -0.28..0.28;
/// From the shortest tongue to the longest, which is also the narrowest.
const TONGUE_LENGTH: Range<f32> = 0.07..0.34;
const TONGUE_HALF_WIDTH_DEG: Range<f32> = 24.0..15.0;
/// The fraction of a tongue's width over which it has its full length.
const TONGUE_TIP_FRACTION: f32 = 0.1;

/// A drop is this far out, plus its tongue's length, plus its scatter.
const DROP_DISTANCE: f32 = 0.5;
const DROP_SCATTER: Range<f32> = 0.0..0.1;
const DROP_SCATTER_DEG: Range<f32> = -9.0..9.0;
const DROP_RADIUS: Range<f32> = 0.02..0.06;

/// Each drip's x, and how far below the centre it ends.
const DRIPS: [(f32, Range<f32>); 2] = [(-0.17, 0.58..0.7), (0.13, 0.8..0.92)];
/// How far below the centre a drip starts, inside the pool.
const DRIP_START: f32 = 0.15;
const DRIP_STEPS: usize = 12;
/// A drip is pinched in the middle. These are its half-width there, and how much that swells toward
/// the pool and toward the bead at its end.
const DRIP_HALF_WIDTH: f32 = 0.026;
const DRIP_ROOT_SWELL: f32 = 0.13;
const DRIP_END_SWELL: f32 = 0.018;
const DRIP_BEAD_RADIUS: f32 = 0.045;

/// The rim is what a copy of the splash, shifted by this, leaves uncovered.
const RIM_SHIFT: Vec2 = Vec2::new(-0.012, 0.028);
const RIM_DARKNESS: f32 = 0.25;

/// The two layers of a stain: its dark rim, and the rest of the splash.
pub(super) fn draw(seed: Seed, color: Srgba, substrate: &Substrate) -> Vec<Layer> {
    let tongues: Vec<_> = (0..TONGUES).map(|index| Tongue::new(seed, index)).collect();
    let mut pieces = vec![pool(seed, &tongues)];
    for (index, tongue) in (0..).zip(&tongues) {
        pieces.push(tongue.loose_drop(seed.at(20 + index)));
    }
    if substrate.is_upright {
        for (index, (x, end)) in (0..).zip(DRIPS) {
            pieces.extend(drip(x, pick(seed.at(30 + index), end)));
        }
    }

    let splash = Region::union_of(pieces);
    let inside_rim = splash.intersection(&splash.mapped(|point| point + RIM_SHIFT));
    let rim_color = color.mix(Srgba::BLACK.faded(color.alpha()), RIM_DARKNESS);
    vec![
        Layer::lit(splash.difference(&inside_rim), rim_color),
        Layer::lit(inside_rim, color),
    ]
}

struct Tongue {
    angle_deg: f32,
    /// How far it reaches past the edge of the pool.
    length: f32,
    half_width_deg: f32,
}

impl Tongue {
    fn new(seed: Seed, index: u32) -> Tongue {
        let seed = seed.at(10 + index);
        Tongue {
            angle_deg: spaced_angle_deg(index, TONGUES, pick(seed.at(0), TONGUE_NUDGE)),
            length: along(TONGUE_LENGTH, seed.unit()),
            half_width_deg: along(TONGUE_HALF_WIDTH_DEG, seed.unit()),
        }
    }

    /// How much it adds to the pool's radius at some angle.
    fn bulge_at(&self, angle_deg: f32) -> f32 {
        let away_deg = wrap_deg(angle_deg - self.angle_deg).abs();
        let tip_deg = self.half_width_deg * TONGUE_TIP_FRACTION;
        self.length * smoothstep(self.half_width_deg, tip_deg, away_deg)
    }

    fn loose_drop(&self, seed: Seed) -> Region {
        let direction = direction_deg(self.angle_deg + pick(seed.at(0), DROP_SCATTER_DEG));
        let distance = DROP_DISTANCE + self.length + pick(seed.at(1), DROP_SCATTER);
        disc(direction * distance, pick(seed.at(2), DROP_RADIUS))
    }
}

fn pool(seed: Seed, tongues: &[Tongue]) -> Region {
    blob(Vec2::ZERO, POOL_CORNERS, |angle_deg| {
        let unevenness = WOBBLE_DEPTH * wobble(seed, angle_deg, WOBBLE_COUNTS);
        let bulge: f32 = tongues
            .iter()
            .map(|tongue| tongue.bulge_at(angle_deg))
            .sum();
        Vec2::splat(POOL_RADIUS + unevenness + bulge)
    })
}

/// The run of a drip that ends this far below the centre, and the bead at its end.
fn drip(x: f32, end: f32) -> [Region; 2] {
    let points: Vec<_> = (0..=DRIP_STEPS)
        .map(|step| Vec2::new(x, -lerp(DRIP_START, end, step as f32 / DRIP_STEPS as f32)))
        .collect();
    let half_width = |fraction: f32| {
        let rest = 1.0 - fraction;
        DRIP_HALF_WIDTH
            + DRIP_ROOT_SWELL * rest * rest * rest
            + DRIP_END_SWELL * fraction * fraction * fraction
    };
    [
        tapered_line(&points, half_width),
        disc(points[DRIP_STEPS], DRIP_BEAD_RADIUS),
    ]
}
