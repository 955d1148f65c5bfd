//! Scatters stars over the backdrop's sphere, one patch of the sphere at a time.
//!
//! Most stars are faint hexagons. The brightest are sparkles with four points. A star's size is the
//! angle that it subtends at the camera, in radians.

use super::sphere::{RADIUS_M, TangentPlane, regular_polygon};
use crate::ranges::along;
use glam::{Vec2, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_util::math::direction_deg;
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

/// The sphere is cut into this many rings, and twice as many slices, to make patches of equal area.
const RINGS: u32 = 8;
pub(super) const PATCHES: u32 = 2 * RINGS * RINGS;
const STARS_PER_PATCH: u32 = 110;

/// Stars are nearer than any of the backdrop's brush strokes.
const DISTANCE_M: f32 = RADIUS_M * 0.7;

const COLORS: [Srgba; 4] = [
    Srgba::WHITE,
    Srgba::rgb(0xfff1c4),
    Srgba::rgb(0xbcd4ff),
    Srgba::rgb(0xe2ccff),
];
/// How far the faintest star stands out from space, and how much a brightness of 1 adds to that.
const MIN_CONTRAST: f32 = 0.45;
const CONTRAST_PER_BRIGHTNESS: f32 = 1.2;
/// From the faintest star to the brightest: about 1 to 3 pixels, at 1080p on a 35 mm lens.
const RADIUS_RAD: Range<f32> = 0.000_55..0.0016;

/// A star that is brighter than this is a sparkle.
const SPARKLE_BRIGHTNESS: f32 = 0.88;
/// A sparkle is a tall diamond and a wide one. These are their radii, in the star's own radius.
const SPARKLE_RADII: [Vec2; 2] = [Vec2::new(0.85, 4.0), Vec2::new(3.0, 0.85)];

/// The stars in one patch, over a background of the colour `space`.
pub(super) fn patch(seed: Seed, patch: u32, space: Srgba) -> MeshBuilder {
    let hexagon: Vec<_> = regular_polygon(6, Vec2::ONE).collect();
    let mut mesh = MeshBuilder::default();
    for index in 0..STARS_PER_PATCH {
        let seed = seed.at(patch).at(index);
        let plane = TangentPlane::new(direction_in_patch(patch, seed));

        // Cubing a uniform number makes bright stars rare.
        let uniform = seed.at(2).unit();
        let brightness = uniform * uniform * uniform;
        let radius_rad = along(RADIUS_RAD, brightness);
        let contrast = (MIN_CONTRAST + CONTRAST_PER_BRIGHTNESS * brightness).min(1.0);
        let color = space.mix(COLORS[seed.at(3).0 as usize % COLORS.len()], contrast);

        if brightness > SPARKLE_BRIGHTNESS {
            for radii in SPARKLE_RADII {
                let diamond = regular_polygon(4, radii * radius_rad);
                plane.add_shape(diamond, DISTANCE_M, color, &mut mesh);
            }
        } else {
            let dot = hexagon.iter().map(|&corner| corner * radius_rad);
            plane.add_shape(dot, DISTANCE_M, color, &mut mesh);
        }
    }
    mesh
}

/// A direction that is uniformly distributed over a patch. Bands of a sphere that are equally high
/// have equal areas (Archimedes), so it is the height that is uniform, and not the elevation.
fn direction_in_patch(patch: u32, seed: Seed) -> Vec3 {
    let ring = (patch % RINGS) as f32 + seed.at(0).unit();
    let slice = (patch / RINGS) as f32 + seed.at(1).unit();

    let height = ring / RINGS as f32 * 2.0 - 1.0;
    let level = direction_deg(slice / RINGS as f32 * 180.0) * (1.0 - height * height).sqrt();
    Vec3::new(level.x, height, level.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patches_cover_the_sphere_evenly() {
        let directions = (0..PATCHES).map(|patch| direction_in_patch(patch, Seed(patch)));
        assert!(
            directions
                .clone()
                .all(|direction| direction.is_normalized())
        );
        assert!((directions.sum::<Vec3>() / PATCHES as f32).length() < 0.04);
    }
}
