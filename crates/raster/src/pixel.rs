//! Pixels packed in 32 bits, and conversions between a vector of sixteen of them and vectors of
//! floats, one for each channel.
//!
//! Colours are encoded sRGB with premultiplied alpha. A *lane* is one element of a vector, and here
//! each lane is one pixel of a *row pair*: two rows of a block, the upper one first.

use crate::grid::{BLOCK_PX, LANES, ROW_PAIRS};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::PremulRgba;
use std::array;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "pixels are packed for little-endian machines"
);

/// A colour with red in its lowest byte, and then green, blue and alpha.
pub(crate) type PackedRgba = u32;

/// A colour for each pixel of a block, row by row. Each row pair fills one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct BlockPixels([[PackedRgba; LANES]; ROW_PAIRS]);

impl BlockPixels {
    /// A block of one colour.
    #[inline(always)]
    pub fn solid(color: PackedRgba) -> BlockPixels {
        BlockPixels([[color; LANES]; ROW_PAIRS])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, pair: usize) -> u32x16<S> {
        u32x16::simd_from(simd, self.0[pair])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, pair: usize, colors: u32x16<S>) {
        colors.store_array(&mut self.0[pair]);
    }

    #[inline(always)]
    pub fn rows(&self) -> &[[PackedRgba; BLOCK_PX]; BLOCK_PX] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [[PackedRgba; BLOCK_PX]; BLOCK_PX] {
        bytemuck::cast_mut(&mut self.0)
    }
}

/// The index of the alpha channel, and its bits.
pub(crate) const ALPHA: u32 = 3;
pub(crate) const ALPHA_BITS: u32 = 0xff00_0000;

/// Selects red and blue or, after a shift of one byte, green and alpha. Each then has 16 bits, and
/// so room to be summed or multiplied.
pub(crate) const EVEN_BYTES: u32 = 0x00ff_00ff;

#[inline(always)]
pub(crate) fn packed(PremulRgba(bytes): PremulRgba) -> PackedRgba {
    PackedRgba::from_le_bytes(bytes)
}

/// The numbers 0 to 15.
#[inline(always)]
pub(crate) fn lane_indices<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::simd_from(simd, array::from_fn(|lane| lane as i32))
}

/// The column of each pixel of a row pair.
#[inline(always)]
pub(crate) fn lane_columns<S: Simd>(simd: S) -> i32x16<S> {
    i32x16::simd_from(simd, array::from_fn(|lane| (lane % BLOCK_PX) as i32))
}

/// The x of the centres of a row pair's pixels.
#[inline(always)]
pub(crate) fn centres_x<S: Simd>(simd: S, first_column: i32) -> f32x16<S> {
    (lane_columns(simd) + first_column).to_float::<f32x16<S>>() + 0.5
}

/// The y of the centres of a row pair's pixels.
#[inline(always)]
pub(crate) fn centres_y<S: Simd>(simd: S, upper_row: i32) -> f32x16<S> {
    let from_top = array::from_fn(|lane| (lane / BLOCK_PX) as f32 + 0.5);
    f32x16::simd_from(simd, from_top) + upper_row as f32
}

/// One channel, in 0..255.
#[inline(always)]
pub(crate) fn channel<S: Simd>(pixels: u32x16<S>, index: u32) -> f32x16<S> {
    let bytes = (pixels >> (8 * index)) & 0xff;
    bytes.bitcast::<i32x16<S>>().to_float()
}

/// Red, green and blue, in 0..255.
#[inline(always)]
pub(crate) fn rgb<S: Simd>(pixels: u32x16<S>) -> Triple<f32x16<S>> {
    Triple(channel(pixels, 0), channel(pixels, 1), channel(pixels, 2))
}

/// Rounds values that are already within 0..255.
#[inline(always)]
pub(crate) fn round_to_byte<S: Simd>(value: f32x16<S>) -> u32x16<S> {
    (value + 0.5).to_int::<i32x16<S>>().bitcast()
}

/// Packs channels in 0..1. The colour is clamped to the alpha, so a transparent pixel is always 0.
#[inline(always)]
pub(crate) fn pack<S: Simd>(color: Triple<f32x16<S>>, alpha: f32x16<S>) -> u32x16<S> {
    let alpha = alpha.saturate();
    let red = round_to_byte(color.0.at_least(0.0).at_most(alpha) * 255.0);
    let green = round_to_byte(color.1.at_least(0.0).at_most(alpha) * 255.0);
    let blue = round_to_byte(color.2.at_least(0.0).at_most(alpha) * 255.0);
    red | green << 8 | blue << 16 | round_to_byte(alpha * 255.0) << 24
}

/// The same colours at full opacity. A transparent pixel becomes black.
#[inline(always)]
pub(crate) fn made_opaque<S: Simd>(pixels: u32x16<S>) -> u32x16<S> {
    if pixels.simd_ge(ALPHA_BITS).all_true() {
        return pixels;
    }
    let one = f32x16::splat(pixels.simd, 1.0);
    let per_alpha = one / channel(pixels, ALPHA).at_least(1.0);
    pack(rgb(pixels).scaled(per_alpha), one)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use glam::Vec3;

    fn pack_one(color: Vec3, alpha: f32) -> [u8; 4] {
        dispatch!(Level::new(), simd => {
            let alpha = f32x16::splat(simd, alpha);
            pack(Triple::splat(alpha, color), alpha)[0].to_le_bytes()
        })
    }

    #[test]
    fn packing_rounds_to_the_nearest_byte() {
        assert_eq!(pack_one(Vec3::new(1.0, 0.5, 0.2), 1.0), [255, 128, 51, 255]);
    }

    #[test]
    fn packing_keeps_the_colour_between_zero_and_the_alpha() {
        let wild = Vec3::new(9.0, -1.0, f32::NAN);
        assert_eq!(pack_one(wild, 0.2), [51, 0, 0, 51]);
        assert_eq!(pack_one(Vec3::ONE, 0.0), [0; 4]);
    }

    #[test]
    fn a_pixel_is_made_opaque_by_dividing_by_its_alpha() {
        let faint = packed(PremulRgba([51, 17, 0, 51]));
        let opaque = dispatch!(Level::new(), simd => made_opaque(u32x16::splat(simd, faint))[0]);
        assert_eq!(opaque.to_le_bytes(), [255, 85, 0, 255]);
    }
}
