//! Draws a dent: an oval hollow that is lit from the upper left, with creases round its rim.
//!
//! Its shade and its highlight are crescents. Each is what is left of the hollow when a shifted
//! copy of it is taken away. Lengths are in units of the whole drawing's radius, with y up.

use super::layer::{Layer, Substrate};
use super::shapes::{Zigzag, blob, spaced_angle_deg, tapered_line, wobble};
use crate::ranges::pick;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::{direction_deg, sin_deg};
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

const RADII: Vec2 = Vec2::new(0.62, 0.52);
const CORNERS: u32 = 60;
/// How uneven the rim is, as a fraction of the radii, and how many bumps its waves have.
const WOBBLE_DEPTH: f32 = 0.08;
const WOBBLE_COUNTS: [u32; 3] = [2, 3, 5];

/// The colour of the hollow's shade, and its opacity over the whole hollow and in the crescent.
const SHADE: Srgba = Srgba::rgb(0x30244c);
const HOLLOW_OPACITY: f32 = 0.1;
const CRESCENT_OPACITY: f32 = 0.34;

/// The shifts that leave the crescents of shade, of highlight, and of ink along the upper rim.
const SHADE_SHIFT: Vec2 = Vec2::new(0.16, -0.3);
const HIGHLIGHT_SHIFT: Vec2 = Vec2::new(-0.07, 0.13);
const RIM_INK_SHIFT: Vec2 = Vec2::new(0.02, -0.025);

/// Creases are short lines that run outward from the rim.
const CREASES: u32 = 7;
/// How far a crease is from its even place round the rim, as a fraction of their spacing.
const CREASE_NUDGE: Range<f32> = -0.3..0.3;
/// How far out a crease starts, as a fraction of the way to the rim.
const CREASE_START: Range<f32> = 0.95..1.1;
const CREASE_LENGTH: Range<f32> = 0.12..0.24;
const CREASE_STEPS: u32 = 2;
const CREASE_KINK_DEG: f32 = 12.0;
const CREASE_HALF_WIDTH: f32 = 0.013;

/// Ripples are arcs outside the rim. These are the angle of each one's middle, and how many times
/// as far out as the rim it is.
const RIPPLES: [(Range<f32>, f32); 2] = [(100.0..150.0, 1.52), (290.0..330.0, 1.5)];
/// A ripple runs for this many steps each way from its middle.
const RIPPLE_STEPS: i32 = 5;
const RIPPLE_STEP_DEG: f32 = 6.0;
const RIPPLE_HALF_WIDTH: f32 = 0.014;

/// The layers of a dent, from the bottom up.
pub(super) fn draw(seed: Seed, substrate: &Substrate) -> Vec<Layer> {
    let dent = Dent { seed };
    let hollow = dent.hollow(Vec2::ZERO);
    let crescent = |shift: Vec2| hollow.difference(&dent.hollow(shift));

    let mut lines: Vec<_> = (0..CREASES).map(|index| dent.crease(index)).collect();
    lines.push(crescent(RIM_INK_SHIFT));
    for (middle_deg, scale) in RIPPLES {
        lines.push(dent.ripple(pick(seed, middle_deg), scale));
    }

    vec![
        Layer::multiply(hollow.clone(), SHADE.faded(HOLLOW_OPACITY)),
        Layer::multiply(crescent(SHADE_SHIFT), SHADE.faded(CRESCENT_OPACITY)),
        Layer::lit(crescent(HIGHLIGHT_SHIFT), substrate.highlight()),
        Layer::ink(Region::union_of(lines), substrate.ink),
    ]
}

struct Dent {
    seed: Seed,
}

impl Dent {
    fn radii(&self, angle_deg: f32) -> Vec2 {
        RADII * (1.0 + WOBBLE_DEPTH * wobble(self.seed, angle_deg, WOBBLE_COUNTS))
    }

    fn on_rim(&self, angle_deg: f32) -> Vec2 {
        direction_deg(angle_deg) * self.radii(angle_deg)
    }

    fn hollow(&self, centre: Vec2) -> Region {
        blob(centre, CORNERS, |angle_deg| self.radii(angle_deg))
    }

    fn crease(&self, index: u32) -> Region {
        let seed = self.seed.at(10 + index);
        let heading_deg = spaced_angle_deg(index, CREASES, pick(seed.at(0), CREASE_NUDGE));
        let crease = Zigzag {
            start: self.on_rim(heading_deg) * pick(seed.at(1), CREASE_START),
            heading_deg,
            length: pick(seed.at(2), CREASE_LENGTH),
            steps: CREASE_STEPS,
            kink_deg: CREASE_KINK_DEG,
        };
        tapered_line(&crease.points(seed), |fraction| {
            CREASE_HALF_WIDTH * (1.0 - fraction)
        })
    }

    /// An arc that is pointed at both ends.
    fn ripple(&self, middle_deg: f32, scale: f32) -> Region {
        let points: Vec<_> = (-RIPPLE_STEPS..=RIPPLE_STEPS)
            .map(|step| self.on_rim(middle_deg + RIPPLE_STEP_DEG * step as f32) * scale)
            .collect();
        tapered_line(&points, |fraction| {
            RIPPLE_HALF_WIDTH * sin_deg(180.0 * fraction)
        })
    }
}
