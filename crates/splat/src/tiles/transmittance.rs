//! Keeps track of how much of each pixel is still uncovered, while splats are blended near to far.
//!
//! A pixel's *transmittance* starts at 1. A splat's *weight* in the pixel is its alpha times the
//! transmittance in front of it, and the transmittance then falls by that weight.

use super::grid::STRIPS_PER_TILE;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use reelwright_style::lanes::Lanes;

/// A transmittance below this becomes 0. It would otherwise sink to subnormal numbers, which are
/// very slow, and its gradient would be nothing but rounding error.
const NEGLIGIBLE: f32 = 1e-4;

/// A tile is finished when every pixel's transmittance is below this.
const OPAQUE_BELOW: f32 = 1.0 / 1024.0;

/// The transmittance of each pixel of one tile.
pub(crate) struct Transmittance<S: Simd>(pub [f32x8<S>; STRIPS_PER_TILE]);

impl<S: Simd> Transmittance<S> {
    /// A tile with nothing on it yet.
    #[inline(always)]
    pub fn clear(simd: S) -> Self {
        Transmittance([f32x8::splat(simd, 1.0); STRIPS_PER_TILE])
    }

    /// Puts a splat behind those already in a strip of eight pixels, and returns its weights.
    #[inline(always)]
    pub fn absorb(&mut self, strip: usize, alpha: f32x8<S>) -> f32x8<S> {
        let weight = alpha * self.0[strip];
        let remaining = self.0[strip] - weight;
        self.0[strip] = remaining.if_below(
            remaining.filled(NEGLIGIBLE),
            remaining.filled(0.0),
            remaining,
        );
        weight
    }

    /// Whether nothing more could show through the tile.
    #[inline(always)]
    pub fn is_opaque(&self) -> bool {
        let mut highest = self.0[0];
        for strip in &self.0 {
            highest = highest.if_below(*strip, *strip, highest);
        }
        highest.simd_lt(OPAQUE_BELOW).all_true()
    }
}
