//! The last effects on a pixel: a *vignette*, which darkens the picture toward its corners, and
//! film *grain*, which adds noise. `post.wgsl` has the same formulas for the GPU.
//!
//! Both work on encoded sRGB that is premultiplied by alpha.

use crate::lanes::Lanes;
use fearless_simd::{Simd, SimdInt};

/// The largest value that [`grain_bits`] returns.
const MAX_GRAIN_BITS: f32 = 65535.0;

/// What the vignette multiplies a pixel by: 1 at the centre, and `1 - strength` in a corner.
///
/// `x` and `y` are fractions of the frame, from its centre. So `x² + y²` is ½ in a corner.
#[inline(always)]
pub fn vignette<V: Lanes>(strength: f32, x: V, y: f32) -> V {
    (x * x + y * y) * (-2.0 * strength) + 1.0
}

/// Sixteen random bits for one grain, which is a square cell of pixels.
#[inline(always)]
pub fn grain_bits<S: Simd, U: SimdInt<S, Element = u32>>(cell_x: U, cell_y: u32, seed: u32) -> U {
    // Two rounds of xorshift and multiply. A product's high bits are its best mixed.
    let bits = (cell_x + (cell_y << 16)) ^ seed;
    let bits = (bits ^ (bits >> 16)) * 0x7feb_352d;
    let bits = (bits ^ (bits >> 15)) * 0x846c_a68b;
    bits >> 16
}

/// What grain adds to an opaque pixel, from `-amount / 2` to `amount / 2`. `bits` is the result of
/// [`grain_bits`], as a float.
#[inline(always)]
pub fn grain<V: Lanes>(amount: f32, bits: V) -> V {
    bits * (amount / MAX_GRAIN_BITS) - amount / 2.0
}

/// One colour channel after both effects, given the results of [`vignette`] and [`grain`]. It never
/// exceeds `alpha`, so a transparent pixel stays transparent.
#[inline(always)]
pub fn channel<V: Lanes>(value: V, alpha: V, vignette: V, grain: V) -> V {
    let changed = value * vignette + grain * alpha;
    changed.at_least(0.0).at_most(alpha)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vignette_darkens_a_corner_by_its_strength() {
        assert_eq!(vignette(0.25, 0.0, 0.0), 1.0);
        assert_eq!(vignette(0.25, 0.5, -0.5), 0.75);
    }

    #[test]
    fn grain_leaves_a_transparent_pixel_transparent() {
        assert_eq!(channel(0.0, 0.0, 1.0, grain(1.0, MAX_GRAIN_BITS)), 0.0);
    }
}
