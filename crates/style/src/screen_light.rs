//! Screen-space ambient occlusion (SSAO), which darkens corners, and one bounce of screen-space
//! global illumination (SSGI), which lets a surface take colour from those near it.
//! `screen_light.wgsl` has the same formulas for the GPU.
//!
//! Both are computed from the *depth-normal buffer*, a small picture that holds each texel's normal
//! and `1/w`, where `w` is its depth in metres. The back ends run three steps:
//!
//! 1. **Search.** Each texel looks at a few others, its *taps*, and adds up how much they occlude
//!    it and light it. The sixteen texels of a 4×4 square all use different taps.
//! 2. **Blur.** A bilateral blur over exactly such a square removes the pattern, with no need of
//!    earlier frames. Only texels on the same surface are averaged.
//! 3. **Apply.** While a pixel is shaded, it interpolates the texels that lie in its own plane
//!    (depth-aware upsampling).
//!
//! Offsets and normals are in world space.

use crate::lanes::{Lanes, Triple};
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::SearchSettings;
use reelwright_draw::{CelLook, CelSurface};
use reelwright_util::color::luminance;
use reelwright_util::math::direction_deg;

/// How many other texels each texel looks at.
pub const TAPS: u32 = 8;

/// The pattern of taps repeats every this many texels, across and down.
pub const PATTERN_SIDE: u32 = 4;
const PATTERN_TEXELS: u32 = PATTERN_SIDE * PATTERN_SIDE;

/// Turning each tap by this from the last spreads any number of them evenly round a circle.
const GOLDEN_ANGLE_DEG: f32 = 137.507_77;

/// A search's radius is at most this fraction of the depth-normal buffer's shorter side.
pub const MAX_SEARCH_FRACTION: f32 = 0.5;

/// What the mean over a texel's taps is multiplied by, at a strength of 1.
pub const OCCLUSION_GAIN: f32 = 4.4;
pub const BOUNCE_GAIN: f32 = 6.0;

/// A surface bounces its full light in any direction whose cosine to its normal is over 1 / this.
const BOUNCE_WRAP: f32 = 3.0;

/// Keeps a tap that lands on its own texel from dividing by zero.
const MIN_TAP_DISTANCE_M2: f32 = 1e-10;

/// A point is on a texel's surface only if its distance from that texel's plane is less than this
/// fraction of the texel's depth.
const PLANE_TOLERANCE: f32 = 0.012;

/// Two texels are on one surface only if the cosine between their normals is above this.
const MIN_NORMAL_COSINE: f32 = 0.6;

/// The weight, for a pixel, of a texel on another surface. It is above 0 so that something too thin
/// to appear in the depth-normal buffer takes the light of what is around it.
const OTHER_SURFACE_WEIGHT: f32 = 0.002;

/// The fraction of its luminance that a fully occluded colour keeps, and the most that any one of
/// its channels keeps.
const OCCLUDED_LUMINANCE: f32 = 0.16;
const MAX_OCCLUDED_CHANNEL: f32 = 0.55;

/// Added to the shadow tint, so that even a black one has a hue and a luminance.
const SHADOW_TINT_FLOOR: f32 = 0.01;

/// Where one tap of the texel at `column` and `row` looks, within a circle of radius 1.
///
/// The taps of a 4×4 square are evenly spaced in radius, and no two share one. So they crowd toward
/// the middle, where occluders matter most.
pub fn tap_offset(column: u32, row: u32, tap: u32) -> Vec2 {
    let column = column % PATTERN_SIDE;
    let row = row % PATTERN_SIDE;

    // Each texel turns its taps by a different sixteenth of a circle. Multiplying by 7, which has
    // no factor in common with 16, shuffles the turns so that neighbours get very different ones.
    let turn = (column + PATTERN_SIDE * row) * 7 % PATTERN_TEXELS;
    let turn_deg = turn as f32 * (360.0 / PATTERN_TEXELS as f32);
    let direction = direction_deg(tap as f32 * GOLDEN_ANGLE_DEG + turn_deg);

    // A 4×4 ordered-dither (Bayer) matrix does the same for the radius.
    let diagonal = column ^ row;
    let dither = (diagonal & 1) * 8 + (row & 1) * 4 + (diagonal & 2) + (row >> 1);
    let rank = tap * PATTERN_TEXELS + dither;

    direction * (rank as f32 + 1.0) / (TAPS * PATTERN_TEXELS) as f32
}

/// How much a tap at `offset_m` from a surface occludes it, from 0 to 1, and the unit vector from
/// the surface to the tap. A tap counts for more the nearer it is, and the higher above the plane.
#[inline(always)]
pub fn tap_occlusion<V: Lanes>(
    offset_m: Triple<V>,
    normal: Triple<V>,
    search: &SearchSettings,
) -> (V, Triple<V>) {
    let distance_m2 = offset_m.dot(offset_m);
    let distance_m = distance_m2.at_least(MIN_TAP_DISTANCE_M2).root();
    let to_tap = offset_m.scaled(distance_m.filled(1.0) / distance_m);

    let falloff = distance_m2 * (-1.0 / (search.radius_m * search.radius_m)) + 1.0;
    let elevation = (to_tap.dot(normal) - search.bias) * (1.0 / (1.0 - search.bias));
    (elevation.at_least(0.0) * falloff.at_least(0.0), to_tap)
}

/// How much of its colour a tap's surface bounces back to the texel that looks at it, from 0 to 1.
#[inline(always)]
pub fn bounce_facing<V: Lanes>(to_tap: Triple<V>, tap_normal: Triple<V>) -> V {
    (to_tap.dot(tap_normal) * -BOUNCE_WRAP).saturate()
}

/// The weight of a neighbour at `offset_m` in a texel's blur: 1 if it is in the texel's plane and
/// faces the same way, falling to 0 if it is on another surface. `inverse_w` is the texel's, and
/// `normals` are the texel's and then the neighbour's.
#[inline(always)]
pub fn blur_weight<V: Lanes>(offset_m: Triple<V>, inverse_w: V, normals: [Triple<V>; 2]) -> V {
    let [normal, neighbour_normal] = normals;

    let off_plane_m = offset_m.dot(normal).magnitude();
    let in_plane = off_plane_m * inverse_w * (-1.0 / PLANE_TOLERANCE) + 1.0;

    let cosine = normal.dot(neighbour_normal);
    let aligned = (cosine - MIN_NORMAL_COSINE) * (1.0 / (1.0 - MIN_NORMAL_COSINE));
    in_plane.at_least(0.0) * aligned.at_least(0.0)
}

/// The weight of a texel for a pixel that is being shaded. It compares the `1/w` that the texel
/// holds with the one that the plane of the pixel's polygon has at that texel.
#[inline(always)]
pub fn upsample_weight<V: Lanes>(texel_inverse_w: V, plane_inverse_w: V) -> V {
    let relative_error = (texel_inverse_w - plane_inverse_w).magnitude() / texel_inverse_w;
    (relative_error * (-1.0 / PLANE_TOLERANCE) + 1.0).at_least(OTHER_SURFACE_WEIGHT)
}

/// What full occlusion multiplies an encoded colour by. It has the hue of the style's shadows, so
/// that corners look painted and not dirty.
pub fn occlusion_tint(look: &CelLook) -> Vec3 {
    let hue = look.shadow_tint + SHADOW_TINT_FLOOR;
    let linear = hue * (OCCLUDED_LUMINANCE / luminance(hue));

    // The square root is near enough to the sRGB encoding.
    linear.min(Vec3::splat(MAX_OCCLUDED_CHANNEL)).map(f32::sqrt)
}

/// Darkens an encoded colour, on any scale, toward `tint` times itself as `occlusion` goes from 0
/// to 1. The emissive part of a surface is not darkened.
#[inline(always)]
pub fn apply_occlusion<V: Lanes>(
    color: Triple<V>,
    surface: &CelSurface,
    tint: Vec3,
    occlusion: V,
) -> Triple<V> {
    let full_change = (tint - 1.0) * (1.0 - surface.emissive);
    color * (Triple::weighted(occlusion, full_change) + Triple::splat(occlusion, Vec3::ONE))
}

/// Adds the linear light `bounce` to an encoded, premultiplied colour that is from 0 to 1.
#[inline(always)]
pub fn apply_bounce<V: Lanes>(
    color: Triple<V>,
    surface: &CelSurface,
    bounce: Triple<V>,
) -> Triple<V> {
    // The square of an encoded colour is near enough to its light. That squares the opacity by
    // which the colour was premultiplied, so the bounce must be scaled to match.
    let albedo = surface.albedo * ((1.0 - surface.emissive) * surface.opacity * surface.opacity);
    let Triple(red, green, blue) = color * color + bounce * Triple::splat(color.0, albedo);
    Triple(red.root(), green.root(), blue.root())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_taps_of_a_square_are_at_the_same_radius() {
        let tap_count = PATTERN_TEXELS * TAPS;
        let mut ranks: Vec<u32> = (0..tap_count)
            .map(|index| tap_offset(index % 4, index / 4 % 4, index / 16))
            .map(|offset| (offset.length() * tap_count as f32).round() as u32)
            .collect();

        ranks.sort_unstable();
        assert_eq!(ranks, Vec::from_iter(1..=tap_count));
    }

    #[test]
    fn only_a_tap_above_the_plane_and_within_the_radius_occludes() {
        let search = SearchSettings {
            radius_m: 2.0,
            bias: 0.0,
            strength: 1.0,
        };
        let occlusion = |offset_m: Vec3| tap_occlusion(offset_m.into(), Vec3::Y.into(), &search).0;

        assert_eq!(occlusion(Vec3::Y), 0.75);
        assert_eq!(occlusion(Vec3::X), 0.0);
        assert_eq!(occlusion(Vec3::Y * 3.0), 0.0);
    }
}
