//! What is laid over a surface once it is lit: brushwork, then haze. Both work on encoded colour, as a painter's
//! glazes do. `coat.wgsl` is its twin.

use crate::lanes::Lanes;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

/// Cells of noise to a stroke's length, along it and across it: for the broad wash, and for the bristles' marks.
const WASH_CELLS: [f32; 2] = [0.8, 1.7];
const BRISTLE_CELLS: [f32; 2] = [2.2, 24.0];
/// How far the wash bends the bristles' marks, in their own cells, and how far they fray its edges.
const BEND: f32 = 1.6;
const FRAY: f32 = 0.42;
const EDGE_SHARPNESS: f32 = 7.0;
/// The most that a colour changes at full strength.
const DEPTH: f32 = 0.1;

/// The share of a thing that haze hides at a depth of density times distance: `1 - exp(-depth)` to within 2%.
#[inline(always)]
pub fn haze<V: Lanes>(depth: V) -> V {
    let one = depth.filled(1.0);
    one - one / (((depth * 0.3 + 0.42) * depth + 1.0) * depth + 1.0)
}

/// Smooth noise in -1..1 that has a new value at each whole `x` and `y`.
#[inline(always)]
fn noise<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
    const ACROSS: u32 = 0x9e37_79b1;
    const DOWN: u32 = 0x85eb_ca77;
    let (left, top) = (x.floor(), y.floor());
    let (column, row) = (cell_number(left) * ACROSS, cell_number(top) * DOWN);
    let (across, down) = (eased(x - left), eased(y - top));
    let [a, b] = [corner(column ^ row), corner((column + ACROSS) ^ row)];
    let [c, d] = [
        corner(column ^ (row + DOWN)),
        corner((column + ACROSS) ^ (row + DOWN)),
    ];
    let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
    (upper + (lower - upper) * down) * (1.0 / 32768.0) - 1.0
}

#[inline(always)]
fn cell_number<S: Simd>(whole: f32x8<S>) -> u32x8<S> {
    whole
        .at_least(-1e9)
        .at_most(whole.filled(1e9))
        .to_int::<i32x8<S>>()
        .bitcast()
}

#[inline(always)]
fn corner<S: Simd>(bits: u32x8<S>) -> f32x8<S> {
    (((bits ^ (bits >> 15)) * 0x2c1b_3c6d) >> 16)
        .bitcast::<i32x8<S>>()
        .to_float()
}

#[inline(always)]
fn eased<V: Lanes>(share: V) -> V {
    share * share * (share * -2.0 + 3.0)
}

/// The broad unevenness of brushwork, in -1..1, at a place measured in strokes.
#[inline(always)]
pub fn wash<S: Simd>(along: f32x8<S>, across: f32x8<S>) -> f32x8<S> {
    noise(along * WASH_CELLS[0], across * WASH_CELLS[1])
}

/// What brushwork multiplies a colour by, given the wash at that place. Bristles fade out before they would be finer
/// than the pixels, of which a stroke has `1 / strokes_per_px`.
#[inline(always)]
pub fn brushwork<S: Simd>(
    strength: f32,
    wash: f32x8<S>,
    along: f32x8<S>,
    across: f32x8<S>,
    strokes_per_px: f32x8<S>,
) -> f32x8<S> {
    let seen = (strokes_per_px * (-2.0 * BRISTLE_CELLS[1]) + 1.4).saturate();
    let bristles = noise(
        along * BRISTLE_CELLS[0],
        across * BRISTLE_CELLS[1] + wash * BEND,
    ) * seen;
    let second_coat = ((wash + bristles * FRAY) * (EDGE_SHARPNESS / 2.0) + 0.5).saturate() - 0.5;
    (second_coat * 0.55 + wash * 0.4 + bristles * 0.25) * (strength * DEPTH) + 1.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn haze_keeps_to_the_exponential() {
        for depth in (0..200).map(|step| step as f32 / 10.0) {
            assert!(
                (super::haze(depth) - 1.0 + reelwright_util::libm::expf(-depth)).abs() < 0.02,
                "{depth}"
            );
        }
    }
}
