//! A procedural texture that makes a flat colour look painted with a brush. It multiplies the
//! encoded colour of a surface after lighting. `brushwork.wgsl` is the same formula for the GPU.
//!
//! It adds three terms, all made from value noise:
//!
//! - the *wash*, a broad and smooth unevenness;
//! - *bristle* marks, which are thin streaks along the stroke;
//! - a second layer of paint, with crisp and frayed edges, wherever the wash is above zero.
//!
//! Texture coordinates are `along` and `across` the strokes, in units of one stroke's length.

use crate::lanes::Lanes;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::Vec2;

/// The cells of noise in one stroke's length: x along the stroke, and y across it.
const WASH_FREQUENCY: Vec2 = Vec2::new(0.8, 1.7);
const BRISTLE_FREQUENCY: Vec2 = Vec2::new(2.2, 24.0);

/// How far the wash bends the bristle marks sideways, in their own cells.
const BRISTLE_BEND: f32 = 1.6;

/// Bristle marks are gone once they are this many cycles in two pixels, and whole at 1 fewer.
const BRISTLE_FADE_END: f32 = 1.4;

/// How far the bristle marks displace the edge of the second layer.
const EDGE_FRAY: f32 = 0.42;

/// The second layer goes from absent to whole while the wash changes by 2 over this.
const EDGE_SHARPNESS: f32 = 7.0;

/// The weights of the three terms.
const SECOND_LAYER_WEIGHT: f32 = 0.55;
const WASH_WEIGHT: f32 = 0.4;
const BRISTLE_WEIGHT: f32 = 0.25;

/// About the most that a colour changes at a strength of 1, as a fraction of itself.
const MAX_CONTRAST: f32 = 0.1;

/// Large odd numbers, which spread a lattice point's column and row over all 32 bits.
const COLUMN_MULTIPLIER: u32 = 0x9e37_79b1;
const ROW_MULTIPLIER: u32 = 0x85eb_ca77;

/// Lattice coordinates are clamped to this, since instruction sets disagree on converting a float
/// that is too large for an `i32`.
const MAX_LATTICE_COORDINATE: f32 = 1e9;

/// The broad unevenness of the paint, from -1 to 1.
#[inline(always)]
pub fn wash<S: Simd>(along: f32x16<S>, across: f32x16<S>) -> f32x16<S> {
    value_noise(along * WASH_FREQUENCY.x, across * WASH_FREQUENCY.y)
}

/// What brushwork multiplies a colour by, given the [`wash`] at the same place. `strokes_per_px` is
/// the size of a pixel on the surface.
#[inline(always)]
pub fn brushwork<S: Simd>(
    strength: f32,
    wash: f32x16<S>,
    along: f32x16<S>,
    across: f32x16<S>,
    strokes_per_px: f32x16<S>,
) -> f32x16<S> {
    // Bristle marks fade out before they are finer than the pixels, where they would shimmer.
    let visibility = (strokes_per_px * (-2.0 * BRISTLE_FREQUENCY.y) + BRISTLE_FADE_END).saturate();
    let bent_across = across * BRISTLE_FREQUENCY.y + wash * BRISTLE_BEND;
    let bristles = value_noise(along * BRISTLE_FREQUENCY.x, bent_across) * visibility;

    let frayed_wash = wash + bristles * EDGE_FRAY;
    let second_layer = (frayed_wash * (EDGE_SHARPNESS / 2.0) + 0.5).saturate() - 0.5;

    let sum = second_layer * SECOND_LAYER_WEIGHT + wash * WASH_WEIGHT + bristles * BRISTLE_WEIGHT;
    sum * (strength * MAX_CONTRAST) + 1.0
}

/// Noise from -1 to 1 that has a random value at each point of the integer lattice, and is smooth
/// between them.
#[inline(always)]
fn value_noise<S: Simd>(x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    let floor_x = x.floor();
    let floor_y = y.floor();
    let weight_x = smoothstep(x - floor_x);
    let weight_y = smoothstep(y - floor_y);

    // `(n + 1) * m` is `n * m + m`, which saves two multiplications.
    let left = lattice_coordinate(floor_x) * COLUMN_MULTIPLIER;
    let top = lattice_coordinate(floor_y) * ROW_MULTIPLIER;
    let right = left + COLUMN_MULTIPLIER;
    let bottom = top + ROW_MULTIPLIER;

    let upper = lerp(hash(left ^ top), hash(right ^ top), weight_x);
    let lower = lerp(hash(left ^ bottom), hash(right ^ bottom), weight_x);
    lerp(upper, lower, weight_y) * (1.0 / 32768.0) - 1.0
}

#[inline(always)]
fn lattice_coordinate<S: Simd>(whole: f32x16<S>) -> u32x16<S> {
    whole
        .at_least(-MAX_LATTICE_COORDINATE)
        .at_most(whole.filled(MAX_LATTICE_COORDINATE))
        .to_int::<i32x16<S>>()
        .bitcast()
}

/// A random whole number from 0 to 65535.
#[inline(always)]
fn hash<S: Simd>(bits: u32x16<S>) -> f32x16<S> {
    let mixed = (bits ^ (bits >> 15)) * 0x2c1b_3c6d;
    (mixed >> 16).bitcast::<i32x16<S>>().to_float()
}

#[inline(always)]
fn smoothstep<V: Lanes>(x: V) -> V {
    x * x * (x * -2.0 + 3.0)
}

#[inline(always)]
fn lerp<V: Lanes>(from: V, to: V, weight: V) -> V {
    from + (to - from) * weight
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    fn noise_at(x: f32, y: f32) -> f32 {
        dispatch!(Level::new(), simd => {
            value_noise(f32x16::splat(simd, x), f32x16::splat(simd, y))[0]
        })
    }

    #[test]
    fn noise_halfway_between_lattice_points_is_their_mean() {
        for column in -5..5 {
            let x = column as f32;
            let mean = (noise_at(x, 3.0) + noise_at(x + 1.0, 3.0)) / 2.0;
            assert_eq!(noise_at(x + 0.5, 3.0), mean);
            assert!((-1.0..1.0).contains(&mean));
        }
    }
}
