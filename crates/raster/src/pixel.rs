//! Rows of eight pixels, each packed in a word with red in its low byte.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use reelwright_draw::{Blend, Picture, Post};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::{grade, post};
use reelwright_util::{PremulRgba, SizePx};

const _: () = assert!(cfg!(target_endian = "little"), "pixels are packed for little-endian machines");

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
    ((words >> (8 * index)) & 0xff).bitcast::<i32x8<S>>().to_float()
}

/// Red, green and blue, in 0..255.
#[inline(always)]
pub(crate) fn colors_of<S: Simd>(words: u32x8<S>) -> Triple<f32x8<S>> {
    Triple(channel(words, 0), channel(words, 1), channel(words, 2))
}

/// Rounds a value that is already within 0..255.
#[inline(always)]
fn byte<S: Simd>(value: f32x8<S>) -> u32x8<S> {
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

/// The mean of a pixel's four samples.
#[inline(always)]
pub(crate) fn average<S: Simd>(simd: S, samples: &[[u32; 8]; 4]) -> u32x8<S> {
    let (mut even, mut odd) = (u32x8::splat(simd, 0x0002_0002), u32x8::splat(simd, 0x0002_0002));
    for sample in samples {
        let words = u32x8::simd_from(simd, *sample);
        even += words & ALTERNATE_BYTES;
        odd += (words >> 8) & ALTERNATE_BYTES;
    }
    ((even >> 2) & ALTERNATE_BYTES) | ((odd >> 2) & ALTERNATE_BYTES) << 8
}

/// Lays `source` on `beneath`. Every mode is `added + beneath × kept`.
#[inline(always)]
pub(crate) fn blend<S: Simd>(mode: Blend, source: u32x8<S>, beneath: u32x8<S>) -> u32x8<S> {
    let (zero, full) = (u32x8::splat(source.simd, 0), u32x8::splat(source.simd, 255));
    let (mut result, gap) = (zero, full - (source >> 24));
    for shift in [0, 8, 16, 24] {
        let own = (source >> shift) & 0xff;
        let (added, kept) = match mode {
            Blend::Opaque => return source,
            Blend::Alpha => (own, gap),
            Blend::Add => (own, full),
            Blend::Multiply => (zero, own + gap),
            Blend::Screen => (own, full - own),
        };
        // Division by 255, rounded.
        let product = ((beneath >> shift) & 0xff) * kept + 128;
        result |= (added + ((product + (product >> 8)) >> 8)).min(full) << shift;
    }
    result
}

/// Most pixels are the same as the one before, and are looked up once.
fn apply_grade(table: &Picture, words: &mut [u32]) {
    let mut last = (0, 0);
    for word in words {
        if *word != last.0 {
            last = (*word, u32::from_le_bytes(grade::graded(table, PremulRgba(word.to_le_bytes())).0));
        }
        *word = last.1;
    }
}

/// Applies the post effects to the rows of a block whose corner is at `x`, `top`.
#[inline(always)]
pub(crate) fn finish<S: Simd>(simd: S, rows: &mut [[u32; 8]; 8], effects: &Post, size: SizePx, [x, top]: [i32; 2]) {
    effects.grade.iter().for_each(|table| apply_grade(table.picture(), rows.as_flattened_mut()));
    let (across, per_y) = (centres(simd, x) * (1.0 / size.width as f32) - 0.5, 1.0 / size.height as f32);
    for (y, row) in (top..).zip(rows) {
        let words = u32x8::simd_from(simd, *row);
        let vignette = post::vignette(effects.vignette, across, (y as f32 + 0.5) * per_y - 0.5);
        let mut result = words & 0xff00_0000;
        if let Some(grain) = effects.grain {
            let cell_x = (columns(simd) + x).bitcast::<u32x8<S>>() >> grain.cell_shift;
            let bits = post::grain_bits(cell_x, y as u32 >> grain.cell_shift, grain.seed.0);
            let (alpha, grain) = (channel(words, 3), post::grain(grain.amount, bits.bitcast::<i32x8<S>>().to_float()));
            for index in 0..3 {
                result |= byte(post::channel(channel(words, index), alpha, vignette, grain)) << (8 * index);
            }
        } else {
            // A vignette alone only darkens, so nothing can leave its range.
            for index in 0..3 {
                result |= byte(channel(words, index) * vignette) << (8 * index);
            }
        }
        result.store_array(row);
    }
}
