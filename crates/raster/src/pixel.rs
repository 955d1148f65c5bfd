//! Pixels packed in 32 bits, and conversions between a vector of eight of them and vectors of
//! floats, one for each channel.
//!
//! Colours are encoded sRGB with premultiplied alpha. A *lane* is one element of a vector, and here
//! each lane is one pixel of a row.

use crate::grid::BLOCK_PX;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::PremulRgba;

const _: () = assert!(
    cfg!(target_endian = "little"),
    "pixels are packed for little-endian machines"
);

/// A colour with red in its lowest byte, and then green, blue and alpha.
pub(crate) type PackedRgba = u32;

/// A colour for each pixel of a block, by row and then by column.
pub(crate) type BlockPixels = [[PackedRgba; BLOCK_PX]; BLOCK_PX];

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

/// A block of one colour.
#[inline(always)]
pub(crate) fn solid_block(color: PackedRgba) -> BlockPixels {
    [[color; BLOCK_PX]; BLOCK_PX]
}

/// The numbers 0 to 7.
#[inline(always)]
pub(crate) fn lane_indices<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The x of the centres of eight pixels in a row.
#[inline(always)]
pub(crate) fn centres_x<S: Simd>(simd: S, first_column: i32) -> f32x8<S> {
    (lane_indices(simd) + first_column).to_float::<f32x8<S>>() + 0.5
}

/// The y of the centres of a row's pixels, in every lane.
#[inline(always)]
pub(crate) fn centres_y<S: Simd>(simd: S, row: usize) -> f32x8<S> {
    f32x8::splat(simd, row as f32 + 0.5)
}

/// One channel, in 0..255.
#[inline(always)]
pub(crate) fn channel<S: Simd>(pixels: u32x8<S>, index: u32) -> f32x8<S> {
    let bytes = (pixels >> (8 * index)) & 0xff;
    bytes.bitcast::<i32x8<S>>().to_float()
}

/// Red, green and blue, in 0..255.
#[inline(always)]
pub(crate) fn rgb<S: Simd>(pixels: u32x8<S>) -> Triple<f32x8<S>> {
    Triple(channel(pixels, 0), channel(pixels, 1), channel(pixels, 2))
}

/// Rounds values that are already within 0..255.
#[inline(always)]
pub(crate) fn round_to_byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (value + 0.5).to_int::<i32x8<S>>().bitcast()
}

/// Packs channels in 0..1. The colour is clamped to the alpha, so a transparent pixel is always 0.
#[inline(always)]
pub(crate) fn pack<S: Simd>(color: Triple<f32x8<S>>, alpha: f32x8<S>) -> u32x8<S> {
    let alpha = alpha.saturate();
    let red = round_to_byte(color.0.at_least(0.0).at_most(alpha) * 255.0);
    let green = round_to_byte(color.1.at_least(0.0).at_most(alpha) * 255.0);
    let blue = round_to_byte(color.2.at_least(0.0).at_most(alpha) * 255.0);
    red | green << 8 | blue << 16 | round_to_byte(alpha * 255.0) << 24
}

/// The same colours at full opacity. A transparent pixel becomes black.
#[inline(always)]
pub(crate) fn made_opaque<S: Simd>(pixels: u32x8<S>) -> u32x8<S> {
    if pixels.simd_ge(ALPHA_BITS).all_true() {
        return pixels;
    }
    let one = f32x8::splat(pixels.simd, 1.0);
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
            let alpha = f32x8::splat(simd, alpha);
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
        let opaque = dispatch!(Level::new(), simd => made_opaque(u32x8::splat(simd, faint))[0]);
        assert_eq!(opaque.to_le_bytes(), [255, 85, 0, 255]);
    }
}
