//! Draws the clouds of a daytime sky, as flat shapes on the backdrop's sphere.
//!
//! A cloud is a row of round *puffs* on a flat base, with the largest in the middle. It is drawn
//! twice: all of it in shade, and then lit, but cut off a little higher, which leaves a shaded
//! underside. Lengths within a cloud are in units of half its width, from the middle of its base.

use super::sky::haze_under;
use super::sphere::{RADIUS_M, TangentPlane, regular_polygon};
use crate::ranges::{along, pick};
use glam::Vec2;
use reelwright_draw::MeshBuilder;
use reelwright_util::math::heading;
use reelwright_util::polygon::convex_hull;
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

/// Each cloud has an equal slice of the horizon to be in.
pub(super) const COUNT: u32 = 22;

/// From the lowest cloud to the highest. A higher one is nearer, and so looks larger.
const ELEVATION_DEG: Range<f32> = 3.0..34.0;
const HALF_WIDTH_RAD: Range<f32> = 0.06..0.17;
const WIDTH_VARIATION: Range<f32> = 0.75..1.25;

/// As fractions of the sphere's radius: how far off the first cloud is, how much nearer each next
/// one is, and how much nearer a cloud's lit side is than its shade. So no two of them z-fight.
const FIRST_DISTANCE: f32 = 0.7;
const DISTANCE_PER_CLOUD: f32 = 0.02;
const DISTANCE_PER_TONE: f32 = 0.01;

/// How far the lit side is from haze toward white, and the shade from that toward the sky.
const LIT_WHITENESS: f32 = 0.1;
const SHADE_SKY_FRACTION: f32 = 0.22;
const UNDERSIDE_HEIGHT: f32 = 0.07;

const PUFF_COUNT: Range<u32> = 4..7;
/// A puff's radius in the very middle, and how much less it would be at the cloud's very end.
const MIDDLE_PUFF_RADIUS: f32 = 0.46;
const PUFF_RADIUS_FALL: f32 = 0.3;
const PUFF_VARIATION: Range<f32> = 0.85..1.2;
/// The puffs' centres are spread over this fraction of the width.
const PUFF_SPREAD: f32 = 0.9;
/// In a puff's own radius: how high its centre is, and its two radii.
const PUFF_CENTRE_HEIGHT: f32 = 0.45;
const PUFF_RADII: Vec2 = Vec2::new(1.15, 1.0);
const PUFF_CORNERS: u32 = 40;

/// The cloud with this index, under a sky whose colour overhead is `zenith`.
pub(super) fn cloud(seed: Seed, index: u32, zenith: Srgba) -> MeshBuilder {
    let seed = seed.at(index);
    // Squaring a uniform number crowds the clouds toward the horizon, as perspective does.
    let uniform = seed.at(0).unit();
    let height = uniform * uniform;
    let yaw_deg = (index as f32 + seed.at(1).unit()) * 360.0 / COUNT as f32;
    let plane = TangentPlane::new(heading(yaw_deg, along(ELEVATION_DEG, height)));
    let half_width_rad = along(HALF_WIDTH_RAD, height) * pick(seed.at(2), WIDTH_VARIATION);
    let puff_count = PUFF_COUNT.start + seed.at(3).0 % PUFF_COUNT.len() as u32;

    let lit = haze_under(zenith).mix(Srgba::WHITE, LIT_WHITENESS);
    let shade = lit.mix(zenith, SHADE_SKY_FRACTION);
    let tones = [(shade, 0.0), (lit, UNDERSIDE_HEIGHT)];

    let mut mesh = MeshBuilder::default();
    for (tone, (color, base)) in tones.into_iter().enumerate() {
        let distance_fraction =
            FIRST_DISTANCE - DISTANCE_PER_CLOUD * index as f32 - DISTANCE_PER_TONE * tone as f32;
        for puff in 0..puff_count {
            let x = (puff as f32 + 0.5) / puff_count as f32 * 2.0 - 1.0;
            let points = puff_outline(seed.at(10 + puff), x, base);
            // Flattening the base leaves corners in a line, which the hull removes.
            let hull = convex_hull(
                points
                    .map(|point| (point * half_width_rad).as_dvec2())
                    .collect(),
            );
            let outline = hull.into_iter().map(|point| point.as_vec2());
            plane.add_shape(outline, RADIUS_M * distance_fraction, color, &mut mesh);
        }
    }
    mesh
}

/// The puff at `x`, which is from -1 to 1 across its cloud, with nothing below the height `base`.
fn puff_outline(seed: Seed, x: f32, base: f32) -> impl Iterator<Item = Vec2> {
    let radius = (MIDDLE_PUFF_RADIUS - PUFF_RADIUS_FALL * x.abs()) * pick(seed, PUFF_VARIATION);
    let centre = Vec2::new(x * PUFF_SPREAD, radius * PUFF_CENTRE_HEIGHT);
    let ellipse = regular_polygon(PUFF_CORNERS, PUFF_RADII * radius);
    ellipse.map(move |point| (centre + point).max(Vec2::new(f32::MIN, base)))
}
