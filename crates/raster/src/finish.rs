//! Applies the post effects, a row of pixels at a time.

use crate::block::Word;
use crate::pixel::{byte, channel, columns};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use reelwright_draw::{Picture, Post};
use reelwright_style::{grade, post};
use reelwright_util::{PremulRgba, SizePx};

/// Finishes row `y` of a picture.
#[inline(always)]
pub(crate) fn finish<S: Simd>(simd: S, row: &mut [Word], effects: &Post, size: SizePx, y: usize) {
    effects
        .grade
        .iter()
        .for_each(|table| apply_grade(table.picture(), row));
    let (whole, rest) = row.as_chunks_mut();
    let mut last = [[0; 8]];
    last[0][..rest.len()].copy_from_slice(rest);
    let last_x = 8 * whole.len();
    for (eights, x) in [(whole, 0), (&mut last[..], last_x)] {
        shade_and_grain(simd, eights, effects, size, [x, y]);
    }
    rest.copy_from_slice(&last[0][..rest.len()]);
}

#[inline(always)]
fn shade_and_grain<S: Simd>(
    simd: S,
    eights: &mut [[Word; 8]],
    effects: &Post,
    size: SizePx,
    [x, y]: [usize; 2],
) {
    let (strength, per_x) = (effects.vignette, 1.0 / size.width as f32);
    let (mut x, down) = (
        columns(simd) + x as i32,
        (y as f32 + 0.5) * (1.0 / size.height as f32) - 0.5,
    );
    let Some(grain) = effects.grain else {
        for eight in eights {
            let (words, vignette) = (
                u32x8::simd_from(simd, *eight),
                post::vignette(strength, across(x, per_x), down),
            );
            // A vignette alone only darkens, so nothing can leave its range.
            let mut result = words & 0xff00_0000;
            for index in 0..3 {
                result |= byte(channel(words, index) * vignette) << (8 * index);
            }
            result.store_array(eight);
            x += 8;
        }
        return;
    };
    for eight in eights {
        let (words, vignette) = (
            u32x8::simd_from(simd, *eight),
            post::vignette(strength, across(x, per_x), down),
        );
        let bits = post::grain_bits(
            x.bitcast::<u32x8<S>>() >> grain.cell_shift,
            y as u32 >> grain.cell_shift,
            grain.seed.0,
        );
        let (alpha, grain) = (
            channel(words, 3),
            post::grain(grain.amount, bits.bitcast::<i32x8<S>>().to_float()),
        );
        let mut result = words & 0xff00_0000;
        for index in 0..3 {
            result |=
                byte(post::channel(channel(words, index), alpha, vignette, grain)) << (8 * index);
        }
        result.store_array(eight);
        x += 8;
    }
}

/// How far some columns' centres are from the picture's, as a share of its width.
#[inline(always)]
fn across<S: Simd>(x: i32x8<S>, per_x: f32) -> f32x8<S> {
    (x.to_float::<f32x8<S>>() + 0.5) * per_x - 0.5
}

/// Most pixels are the same as the one before, and are looked up once.
fn apply_grade(table: &Picture, words: &mut [Word]) {
    let mut last = (0, 0);
    for word in words {
        if *word != last.0 {
            last = (
                *word,
                u32::from_le_bytes(grade::graded(table, PremulRgba(word.to_le_bytes())).0),
            );
        }
        *word = last.1;
    }
}
