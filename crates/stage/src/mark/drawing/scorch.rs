//! Draws a scorch: a soft halo of soot, with a dark, spiky burst in its middle.
//!
//! Every layer darkens what is under it, so the layers add up toward the centre. Lengths are in
//! units of the whole drawing's radius, with y up.

use super::layer::{Layer, Substrate};
use super::shapes::{blob, wobble};
use crate::ranges::pick;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::sin_deg;
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

/// The radius and the opacity of each ring of the halo.
const HALO_RINGS: [(f32, f32); 5] = [
    (0.86, 0.1),
    (0.76, 0.14),
    (0.66, 0.2),
    (0.56, 0.28),
    (0.46, 0.36),
];
const HALO_CORNERS: u32 = 120;
/// The rings share broad lobes, and each has fine ripples of its own. The depths are fractions of a
/// ring's radius, and the counts are of bumps in a whole turn.
const LOBE_DEPTH: f32 = 0.1;
const LOBE_COUNTS: [u32; 3] = [3, 5, 8];
const RIPPLE_DEPTH: f32 = 0.05;
const RIPPLE_COUNTS: [u32; 3] = [11, 14, 19];

/// A star of soot.
struct Burst {
    /// How far out the notches between its spikes are, and the tips of its spikes.
    notch_radius: f32,
    tip_radius: Range<f32>,
    opacity: f32,
}

const BURSTS: [Burst; 2] = [
    Burst {
        notch_radius: 0.34,
        tip_radius: 0.45..0.85,
        opacity: 0.5,
    },
    Burst {
        notch_radius: 0.24,
        tip_radius: 0.28..0.46,
        opacity: 0.9,
    },
];
const SPIKES: u32 = 15;
const NOTCH_VARIATION: Range<f32> = 0.85..1.15;

/// Soot rises. So on a wall a scorch is narrowed, and is taller above its centre than below.
const WALL_WIDTH: f32 = 0.78;
const WALL_HEIGHT: f32 = 0.88;
const WALL_RISE: f32 = 0.24;

/// The layers of a scorch: the rings of the halo from the outside in, and then the bursts.
pub(super) fn draw(seed: Seed, soot: Srgba, substrate: &Substrate) -> Vec<Layer> {
    let scorch = Scorch {
        seed,
        is_upright: substrate.is_upright,
    };
    let mut layers = Vec::new();
    for (index, (radius, opacity)) in (0..).zip(HALO_RINGS) {
        layers.push(Layer::multiply(
            scorch.halo_ring(index, radius),
            soot.faded(opacity),
        ));
    }
    for (index, burst) in (0..).zip(&BURSTS) {
        layers.push(Layer::multiply(
            scorch.burst(index, burst),
            soot.faded(burst.opacity),
        ));
    }
    layers
}

struct Scorch {
    seed: Seed,
    is_upright: bool,
}

impl Scorch {
    /// What multiplies the radii along x and y at some angle.
    fn stretch(&self, angle_deg: f32) -> Vec2 {
        if self.is_upright {
            Vec2::new(WALL_WIDTH, WALL_HEIGHT + WALL_RISE * sin_deg(angle_deg))
        } else {
            Vec2::ONE
        }
    }

    fn halo_ring(&self, index: u32, radius: f32) -> Region {
        blob(Vec2::ZERO, HALO_CORNERS, |angle_deg| {
            let lobes = LOBE_DEPTH * wobble(self.seed, angle_deg, LOBE_COUNTS);
            let ripples = RIPPLE_DEPTH * wobble(self.seed.at(index), angle_deg, RIPPLE_COUNTS);
            self.stretch(angle_deg) * radius * (1.0 + lobes + ripples)
        })
    }

    fn burst(&self, index: u32, burst: &Burst) -> Region {
        let seed = self.seed.at(20 + index);
        blob(Vec2::ZERO, 2 * SPIKES, |angle_deg| {
            // Tips and notches alternate.
            let corner = (angle_deg / 180.0 * SPIKES as f32).round() as u32;
            let radius = if corner % 2 == 1 {
                burst.notch_radius * pick(seed.at(corner), NOTCH_VARIATION)
            } else {
                pick(seed.at(corner), burst.tip_radius.clone())
            };
            self.stretch(angle_deg) * radius
        })
    }
}
