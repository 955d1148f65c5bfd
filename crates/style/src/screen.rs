//! Occlusion and bounce, found from a survey of the picture. `screen.wgsl` is its twin.
//!
//! Each texel looks at a few others, and the sixteen of a 4×4 square each look at different ones. Averaging over exactly
//! such a square then leaves no pattern, with no need of earlier frames.

use crate::lanes::{Lanes, Triple};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::Reach;
use reelwright_draw::{CelLook, CelSurface};
use reelwright_util::color::luminance;
use reelwright_util::math::direction_deg;

pub const TAPS: u32 = 8;
pub const PATTERN_SIDE: u32 = 4;
/// A search reaches no further than this share of the survey's shorter side.
pub const WIDEST_SEARCH: f32 = 0.5;
/// What the mean over the taps is multiplied by, at a strength of 1.
pub const OCCLUSION_GAIN: f32 = 4.4;
pub const BOUNCE_GAIN: f32 = 6.0;
/// Two texels are on one surface if each is within this share of its distance from the other's plane,
const SURFACE_SLACK: f32 = 0.012;
/// and the cosine between their normals is above this.
const LEAST_COSINE: f32 = 0.6;
/// The weight of a texel on another surface. It gives a thing too thin for the survey the shade of what is round it.
const STRANGER_WEIGHT: f32 = 0.002;
/// The luminance that is left of a colour in a closed corner, and the most of any channel.
const CORNER_LIGHT: [f32; 2] = [0.16, 0.55];

/// A survey's word has `1/w` in its high 18 bits, as the low four bits of a float's exponent, from this one, and the high
/// fourteen of its fraction. The normal is below that, as two numbers of seven bits. 0 is nothing at all.
const LEAST_EXPONENT: u32 = 117 << 23;
const INVERSE_W_RANGE: [f32; 2] = [0.001, 63.0];
const NORMAL_STEPS: f32 = 63.0;

#[inline(always)]
fn signed<V: Lanes>(size: V, like: V) -> V {
    like.if_below(like.filled(0.0), size * -1.0, size)
}

/// The normal, of any length, is laid on an octahedron whose lower half is folded out.
#[inline(always)]
pub fn survey_word<S: Simd>(inverse_w: f32x8<S>, Triple(x, y, z): Triple<f32x8<S>>) -> u32x8<S> {
    let (one, length) = (
        x.filled(1.0),
        (x.magnitude() + y.magnitude() + z.magnitude()).at_least(1e-20),
    );
    let (x, z) = (x / length, z / length);
    let folded = [
        signed(one - z.magnitude(), x),
        signed(one - x.magnitude(), z),
    ];
    let mut word = (inverse_w
        .at_least(INVERSE_W_RANGE[0])
        .at_most(x.filled(INVERSE_W_RANGE[1]))
        .bitcast::<u32x8<S>>()
        - LEAST_EXPONENT)
        >> 9;
    for (folded, plain) in [(folded[0], x), (folded[1], z)] {
        let share = (y.if_below(x.filled(0.0), folded, plain) * 0.5 + 0.5).saturate();
        word = word << 7
            | (share * (2.0 * NORMAL_STEPS) + 0.5)
                .to_int::<i32x8<S>>()
                .bitcast::<u32x8<S>>();
    }
    word
}

/// Where there is nothing, it is a kilometre off.
#[inline(always)]
pub fn inverse_w_in<S: Simd>(word: u32x8<S>) -> f32x8<S> {
    (((word >> 14) << 9) + LEAST_EXPONENT).bitcast()
}

#[inline(always)]
pub fn normal_in<S: Simd>(word: u32x8<S>) -> Triple<f32x8<S>> {
    let x = ((word >> 7) & 127)
        .bitcast::<i32x8<S>>()
        .to_float::<f32x8<S>>()
        * (1.0 / NORMAL_STEPS)
        - 1.0;
    let z = (word & 127).bitcast::<i32x8<S>>().to_float::<f32x8<S>>() * (1.0 / NORMAL_STEPS) - 1.0;
    let y = x.filled(1.0) - x.magnitude() - z.magnitude();
    let under = (y * -1.0).at_least(0.0);
    Triple(x - signed(under, x), y, z - signed(under, z)).normalized()
}

/// Where a texel looks, within a circle of radius 1. The taps crowd toward the middle, where things matter most.
pub fn tap_offset(column: u32, row: u32, tap: u32) -> Vec2 {
    const GOLDEN_ANGLE_DEG: f32 = 137.507_77;
    let (column, row) = (column % PATTERN_SIDE, row % PATTERN_SIDE);
    let (turn, rank) = (
        (column + 4 * row) * 7 % 16,
        ((column ^ row) & 1) * 8 + (row & 1) * 4 + ((column ^ row) & 2) + (row >> 1),
    );
    direction_deg(tap as f32 * GOLDEN_ANGLE_DEG + turn as f32 * 22.5)
        * ((tap * 16 + rank) as f32 + 1.0)
        / (TAPS * 16) as f32
}

/// How much something at an offset stands over a surface, in 0..1, and the way to it.
#[inline(always)]
pub fn looming<V: Lanes>(offset_m: Triple<V>, normal: Triple<V>, reach: &Reach) -> (V, Triple<V>) {
    let squared_m2 = offset_m.dot(offset_m);
    let way = offset_m.scaled(squared_m2.filled(1.0) / squared_m2.at_least(1e-10).root());
    let nearness = (squared_m2 * (-1.0 / (reach.radius_m * reach.radius_m)) + 1.0).at_least(0.0);
    (
        ((way.dot(normal) - reach.bias) * (1.0 / (1.0 - reach.bias))).at_least(0.0) * nearness,
        way,
    )
}

/// How much of its colour a surface throws back along `way`.
#[inline(always)]
pub fn throwing<V: Lanes>(way: Triple<V>, normal: Triple<V>) -> V {
    (way.dot(normal) * -3.0).saturate()
}

/// How surely a neighbour at an offset is on the surface of a texel that is `1 / inverse_w` from the camera.
#[inline(always)]
pub fn kinship<V: Lanes>(offset_m: Triple<V>, inverse_w: V, normals: [Triple<V>; 2]) -> V {
    let in_plane = (offset_m.dot(normals[0]).magnitude() * inverse_w * (-1.0 / SURFACE_SLACK)
        + 1.0)
        .at_least(0.0);
    in_plane
        * ((normals[0].dot(normals[1]) - LEAST_COSINE) * (1.0 / (1.0 - LEAST_COSINE))).at_least(0.0)
}

/// How much a texel counts for a polygon whose plane would give it another `1/w`.
#[inline(always)]
pub fn texel_weight<V: Lanes>(surveyed: V, expected: V) -> V {
    ((surveyed - expected).magnitude() / surveyed * (-1.0 / SURFACE_SLACK) + 1.0)
        .at_least(STRANGER_WEIGHT)
}

/// What a closed corner multiplies an encoded colour by. It has the hue of the style's shadows, so it is never grey.
pub fn corner_tint(look: &CelLook) -> Vec3 {
    let hue = look.shadow_tint + 0.01;
    (hue * (CORNER_LIGHT[0] / luminance(hue)))
        .min(Vec3::splat(CORNER_LIGHT[1]))
        .map(f32::sqrt)
}

/// An encoded colour, on any scale, in some shade.
#[inline(always)]
pub fn shaded<V: Lanes>(
    color: Triple<V>,
    surface: &CelSurface,
    tint: Vec3,
    occlusion: V,
) -> Triple<V> {
    color
        * (Triple::weighted(occlusion, (tint - 1.0) * (1.0 - surface.emissive))
            + Triple::splat(occlusion, Vec3::ONE))
}

/// An encoded colour in 0..1 with some bounce on it. Its square is near enough to its light.
#[inline(always)]
pub fn bounced<V: Lanes>(color: Triple<V>, surface: &CelSurface, bounce: Triple<V>) -> Triple<V> {
    let albedo = surface.albedo * ((1.0 - surface.emissive) * surface.opacity * surface.opacity);
    let light = color * color + bounce * Triple::splat(color.0, albedo);
    Triple(light.0.root(), light.1.root(), light.2.root())
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use reelwright_util::math::heading;

    #[test]
    fn a_word_keeps_its_distance_and_normal() {
        for step in 0..2000 {
            let (normal, inverse_w) = (
                heading(step as f32 * 37.0, (step % 181 - 90) as f32),
                0.002 + step as f32 * 0.02,
            );
            let (found, Triple(x, y, z)) = dispatch!(Level::new(), simd => {
                let like = f32x8::splat(simd, inverse_w);
                let word = survey_word(like, Triple::splat(like, normal * 3.0));
                (inverse_w_in(word)[0], Triple(normal_in(word).0[0], normal_in(word).1[0], normal_in(word).2[0]))
            });
            assert!(
                (found / inverse_w - 1.0).abs() < 7e-5
                    && normal.distance(Vec3::new(x, y, z)) < 0.035,
                "{normal}"
            );
        }
    }

    #[test]
    fn no_two_taps_of_a_square_are_at_one_distance() {
        let taps = (0..16 * TAPS).map(|index| tap_offset(index % 4, index / 4 % 4, index / 16));
        let mut ranks: Vec<_> = taps
            .map(|offset| (offset.length() * (16 * TAPS) as f32).round() as u32)
            .collect();
        ranks.sort_unstable();
        assert_eq!(ranks, (1..=16 * TAPS).collect::<Vec<_>>());
    }
}
