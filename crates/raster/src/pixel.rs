//! Rows of eight pixels, each packed in a word with red in its low byte.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u16x16, u32x8};
use reelwright_draw::Blend;
use reelwright_style::lanes::{Lanes, Triple};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "pixels are packed for little-endian machines"
);

/// Red and blue, or, shifted down a byte, green and alpha: two channels with room to add up.
pub(crate) const ALTERNATE_BYTES: u32 = 0x00ff_00ff;

/// 0 to 7.
#[inline(always)]
pub(crate) fn columns<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The x of each pixel's centre, in a row that starts at `first`.
#[inline(always)]
pub(crate) fn centres<S: Simd>(simd: S, first: i32) -> f32x8<S> {
    (columns(simd) + first).to_float::<f32x8<S>>() + 0.5
}

/// One channel, in 0..255.
#[inline(always)]
pub(crate) fn channel<S: Simd>(words: u32x8<S>, index: u32) -> f32x8<S> {
    ((words >> (8 * index)) & 0xff)
        .bitcast::<i32x8<S>>()
        .to_float()
}

/// Red, green and blue, in 0..255.
#[inline(always)]
pub(crate) fn colors_of<S: Simd>(words: u32x8<S>) -> Triple<f32x8<S>> {
    Triple(channel(words, 0), channel(words, 1), channel(words, 2))
}

/// Rounds a value that is already within 0..255.
#[inline(always)]
pub(crate) fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
    (value + 0.5).to_int::<i32x8<S>>().bitcast()
}

/// Packs channels in 0..1. Colour is held within alpha, so a word with no alpha is always 0.
#[inline(always)]
pub(crate) fn pack<S: Simd>(color: Triple<f32x8<S>>, alpha: f32x8<S>) -> u32x8<S> {
    let alpha = alpha.saturate();
    let red = byte(color.0.at_least(0.0).at_most(alpha) * 255.0);
    let green = byte(color.1.at_least(0.0).at_most(alpha) * 255.0);
    let blue = byte(color.2.at_least(0.0).at_most(alpha) * 255.0);
    red | green << 8 | blue << 16 | byte(alpha * 255.0) << 24
}

/// A card's colours at full alpha.
#[inline(always)]
pub(crate) fn without_alpha<S: Simd>(words: u32x8<S>) -> u32x8<S> {
    if words.simd_ge(0xff00_0000).all_true() {
        return words;
    }
    let one = f32x8::splat(words.simd, 1.0);
    pack(
        colors_of(words).scaled(one / channel(words, 3).at_least(1.0)),
        one,
    )
}

/// Lays `source` on `beneath`. Every mode is `added + beneath × kept`.
#[inline(always)]
pub(crate) fn blend<S: Simd>(mode: Blend, source: u32x8<S>, beneath: u32x8<S>) -> u32x8<S> {
    let (zero, full) = (
        u16x16::splat(source.simd, 0),
        u16x16::splat(source.simd, 255),
    );
    let gap = !source >> 24;
    let (mut result, gap) = (zero, (gap | gap << 16).bitcast::<u16x16<S>>());
    for shift in [0, 8] {
        let own = (source.bitcast::<u16x16<S>>() >> shift) & full;
        let (added, kept) = match mode {
            Blend::Opaque => return source,
            Blend::Alpha => (own, gap),
            Blend::Add => (own, full),
            Blend::Multiply => (zero, own + gap),
            Blend::Screen => (own, full - own),
        };
        // Division by 255, rounded.
        let product = ((beneath.bitcast::<u16x16<S>>() >> shift) & full) * kept + 128;
        result |= (added + ((product + (product >> 8)) >> 8)).min(full) << shift;
    }
    result.bitcast()
}
