//! Reads two rows of eight pixels of an earlier layer through a [`Filter`]: a horizontal blur, or
//! chromatic aberration.
//!
//! The first pixel is in column `x` and row `y`. Results are a premultiplied colour and
//! an alpha, both in 0..255.

use super::rows::{read_clamped, read_rows};
use crate::grid::BLOCK_PX;
use crate::pixel::{ALPHA, EVEN_BYTES, channel, rgb};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::{IVec2, Vec2};
use reelwright_draw::Picture;
use reelwright_draw::art::Filter;
use reelwright_style::lanes::{Lanes, Triple};

const RED: u32 = 0;
const GREEN: u32 = 1;
const BLUE: u32 = 2;

type ColorAndAlpha<S> = (Triple<f32x16<S>>, f32x16<S>);

/// The row pair of `picture` that starts at (`x`, `y`), after `filter`.
#[inline(always)]
pub(crate) fn read_filtered<S: Simd>(
    simd: S,
    picture: &Picture,
    filter: Filter,
    x: i32,
    y: i32,
) -> ColorAndAlpha<S> {
    match filter {
        Filter::None => {
            let pixels = read_rows(simd, picture, x, y);
            (rgb(pixels), channel(pixels, ALPHA))
        }
        Filter::HorizontalBlur {
            first_px,
            step_px,
            taps,
        } => horizontal_blur(simd, picture, IVec2::new(x + first_px, y), step_px, taps),
        Filter::ChromaticAberration { spread } => {
            chromatic_aberration(simd, picture, IVec2::new(x, y), spread)
        }
    }
}

/// A box filter: the mean of `taps` row pairs, which start at `first` and at every
/// `step_px` to its right.
#[inline(always)]
fn horizontal_blur<S: Simd>(
    simd: S,
    picture: &Picture,
    first: IVec2,
    step_px: i32,
    taps: u8,
) -> ColorAndAlpha<S> {
    // Each lane holds two sums of 16 bits, which is enough for 255 taps.
    let mut red_blue = u32x16::splat(simd, 0);
    let mut green_alpha = u32x16::splat(simd, 0);
    for tap in 0..i32::from(taps) {
        let x = first.x + tap * step_px;
        let overlaps_picture = x > -(BLOCK_PX as i32) && x < picture.size.width as i32;
        if overlaps_picture {
            let pixels = read_rows(simd, picture, x, first.y);
            red_blue += pixels & EVEN_BYTES;
            green_alpha += (pixels >> 8) & EVEN_BYTES;
        }
    }

    let weight = 1.0 / f32::from(taps.max(1));
    let red = to_float(red_blue & 0xffff) * weight;
    let green = to_float(green_alpha & 0xffff) * weight;
    let blue = to_float(red_blue >> 16) * weight;
    let alpha = to_float(green_alpha >> 16) * weight;
    (Triple(red, green, blue), alpha)
}

#[inline(always)]
fn to_float<S: Simd>(sum: u32x16<S>) -> f32x16<S> {
    sum.bitcast::<i32x16<S>>().to_float()
}

/// Moves red outward and blue inward, by `spread` times their distance from the picture's centre.
#[inline(always)]
fn chromatic_aberration<S: Simd>(
    simd: S,
    picture: &Picture,
    start: IVec2,
    spread: f32,
) -> ColorAndAlpha<S> {
    // All sixteen pixels take the shift at the middle of their rows, so that whole rows can be read.
    let middle_px = start.as_vec2() + Vec2::new(BLOCK_PX as f32 / 2.0, 1.0);
    let size_px = Vec2::new(picture.size.width as f32, picture.size.height as f32);
    let outward_px = (middle_px - size_px / 2.0) * spread;

    let [red, red_alpha] = shifted_channel(simd, picture, RED, start, -outward_px);
    let [blue, blue_alpha] = shifted_channel(simd, picture, BLUE, start, outward_px);
    let unshifted = read_clamped(simd, picture, start.x, start.y);

    // No premultiplied channel may exceed its alpha, so the greatest of the three is used.
    let alpha = greater(greater(red_alpha, blue_alpha), channel(unshifted, ALPHA));
    (Triple(red, channel(unshifted, GREEN), blue), alpha)
}

#[inline(always)]
fn greater<S: Simd>(first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
    first.if_below(second, second, first)
}

/// One channel and the alpha of the row at `start + shift_px`, interpolated bilinearly.
#[inline(always)]
fn shifted_channel<S: Simd>(
    simd: S,
    picture: &Picture,
    channel_index: u32,
    start: IVec2,
    shift_px: Vec2,
) -> [f32x16<S>; 2] {
    let top_left = start + shift_px.floor().as_ivec2();
    let fraction = shift_px - shift_px.floor();

    let mut value = f32x16::splat(simd, 0.0);
    let mut alpha = f32x16::splat(simd, 0.0);
    for (down, row_weight) in [(0, 1.0 - fraction.y), (1, fraction.y)] {
        for (right, column_weight) in [(0, 1.0 - fraction.x), (1, fraction.x)] {
            let weight = row_weight * column_weight;
            let pixels = read_clamped(simd, picture, top_left.x + right, top_left.y + down);
            value += channel(pixels, channel_index) * weight;
            alpha += channel(pixels, ALPHA) * weight;
        }
    }
    [value, alpha]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::reds;
    use fearless_simd::{Level, dispatch};

    fn filtered_reds(row: &[u8], filter: Filter, x: i32) -> [f32; 8] {
        let picture = reds(&[row]);
        dispatch!(Level::new(), simd => {
            let (color, _) = read_filtered(simd, &picture, filter, x, 0);
            color.0.split().0.to_array()
        })
    }

    #[test]
    fn a_blur_spreads_a_pixel_evenly_over_its_taps() {
        let blur = Filter::HorizontalBlur {
            first_px: -2,
            step_px: 2,
            taps: 2,
        };
        let blurred = filtered_reds(&[0, 100, 0], blur, 0);
        assert_eq!(blurred, [0.0, 50.0, 0.0, 50.0, 0.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn chromatic_aberration_moves_red_outward() {
        // The middle of the second eight pixels is 4 right of the centre, so red moves by 1.5.
        let mut row = [0; 16];
        row[10] = 100;
        let shifted = filtered_reds(&row, Filter::ChromaticAberration { spread: 0.375 }, 8);
        assert_eq!(shifted, [0.0, 0.0, 0.0, 50.0, 50.0, 0.0, 0.0, 0.0]);
    }
}
