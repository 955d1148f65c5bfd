//! Vignette and grain, on encoded, premultiplied colour. `post.wgsl` is its twin.

use crate::lanes::Lanes;
use fearless_simd::{Simd, SimdInt};

/// What the vignette multiplies a pixel by. `x` and `y` are shares of the frame, from its centre.
#[inline(always)]
pub fn vignette<V: Lanes>(strength: f32, x: V, y: f32) -> V {
    (x * x + y * y) * (-2.0 * strength) + 1.0
}

/// Sixteen random bits for each grain cell.
#[inline(always)]
pub fn grain_bits<S: Simd, U: SimdInt<S, Element = u32>>(cell_x: U, cell_y: u32, seed: u32) -> U {
    let bits = (cell_x + (cell_y << 16)) ^ seed;
    let bits = (bits ^ (bits >> 16)) * 0x7feb_352d;
    let bits = (bits ^ (bits >> 15)) * 0x846c_a68b;
    bits >> 16
}

/// What grain adds to a pixel, as a share of its alpha.
#[inline(always)]
pub fn grain<V: Lanes>(amount: f32, bits: V) -> V {
    bits * (amount / 65535.0) - amount / 2.0
}

/// One channel after both effects. It stays within `alpha`, so a clear pixel stays clear.
#[inline(always)]
pub fn channel<V: Lanes>(value: V, alpha: V, vignette: V, grain: V) -> V {
    (value * vignette + grain * alpha)
        .at_least(0.0)
        .at_most(alpha)
}
