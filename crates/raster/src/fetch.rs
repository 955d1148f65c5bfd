//! Reads a row of eight pixels from a texture or an earlier layer.

use crate::block::Word;
use crate::mask::BLOCK_PX;
use crate::pixel::{ALTERNATE_BYTES, channel, colors_of, pack};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{IVec2, Vec2};
use reelwright_draw::Picture;
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::frame::Placement;
use reelwright_draw::indirect::Chart;
use reelwright_style::lanes::{Lanes, Triple};

pub(crate) const IN_PLACE: Placement = Placement {
    origin_px: IVec2::ZERO,
    texels_per_px: 1,
};

/// The colours and the alphas, in 0..255, of the row of an earlier layer that starts at `x`, `y`.
#[inline(always)]
pub(crate) fn filtered<S: Simd>(
    simd: S,
    picture: &Picture,
    filter: Filter,
    x: i32,
    y: i32,
) -> (Triple<f32x8<S>>, f32x8<S>) {
    match filter {
        Filter::None => {
            let words = u32x8::simd_from(simd, fetch(picture, IN_PLACE, x, y));
            (colors_of(words), channel(words, 3))
        }
        Filter::Sweep {
            first_px,
            step_px,
            taps,
        } => {
            let (mut even, mut odd) = (u32x8::splat(simd, 0), u32x8::splat(simd, 0));
            for x in (0..i32::from(taps)).map(|tap| x + first_px + tap * step_px) {
                if x > -(BLOCK_PX as i32) && x < picture.size.width as i32 {
                    let words = u32x8::simd_from(simd, fetch(picture, IN_PLACE, x, y));
                    (even, odd) = (
                        even + (words & ALTERNATE_BYTES),
                        odd + ((words >> 8) & ALTERNATE_BYTES),
                    );
                }
            }
            let share = 1.0 / f32::from(taps.max(1));
            (
                Triple(
                    mean(even & 0xffff, share),
                    mean(odd & 0xffff, share),
                    mean(even >> 16, share),
                ),
                mean(odd >> 16, share),
            )
        }
        Filter::Fringe { spread } => {
            // The eight pixels share one shift, that of their middle, so that whole rows can be read at once.
            let size = Vec2::new(picture.size.width as f32, picture.size.height as f32);
            let outward =
                (Vec2::new(x as f32 + BLOCK_PX as f32 / 2.0, y as f32 + 0.5) - size / 2.0) * spread;
            let ([red, red_alpha], [blue, blue_alpha]) = (
                shifted(simd, picture, 0, [x, y], -outward),
                shifted(simd, picture, 2, [x, y], outward),
            );
            let words = u32x8::simd_from(simd, clamped(picture, x, y));
            let alpha = red_alpha.if_below(blue_alpha, blue_alpha, red_alpha);
            (
                Triple(red, channel(words, 1), blue),
                alpha.if_below(channel(words, 3), channel(words, 3), alpha),
            )
        }
    }
}

#[inline(always)]
fn mean<S: Simd>(sum: u32x8<S>, share: f32) -> f32x8<S> {
    sum.bitcast::<i32x8<S>>().to_float::<f32x8<S>>() * share
}

/// One channel and alpha, read bilinearly at `shift` pixels from a row.
#[inline(always)]
fn shifted<S: Simd>(
    simd: S,
    picture: &Picture,
    index: u32,
    [x, y]: [i32; 2],
    shift: Vec2,
) -> [f32x8<S>; 2] {
    let (whole, share) = (shift.floor().as_ivec2(), shift - shift.floor());
    let mut sums = [f32x8::splat(simd, 0.0); 2];
    for (down, row_weight) in [(0, 1.0 - share.y), (1, share.y)] {
        for (across, weight) in [(0, row_weight * (1.0 - share.x)), (1, row_weight * share.x)] {
            let words = u32x8::simd_from(
                simd,
                clamped(picture, x + whole.x + across, y + whole.y + down),
            );
            sums = [
                sums[0] + channel(words, index) * weight,
                sums[1] + channel(words, 3) * weight,
            ];
        }
    }
    sums
}

/// A row, with the picture's border carried on outside it.
#[inline(always)]
pub(crate) fn clamped(picture: &Picture, x: i32, y: i32) -> [Word; BLOCK_PX] {
    if (0..=picture.size.width as i32 - BLOCK_PX as i32).contains(&x) {
        return fetch(
            picture,
            IN_PLACE,
            x,
            y.clamp(0, picture.size.height as i32 - 1),
        );
    }
    std::array::from_fn(|column| Word::from_le_bytes(picture.clamped(x + column as i32, y).0))
}

/// The pixels of `picture` under the row that starts at `x`, `y`. It is clear outside itself.
#[inline(always)]
pub(crate) fn fetch(picture: &Picture, placement: Placement, x: i32, y: i32) -> [Word; BLOCK_PX] {
    let (x, y) = (x - placement.origin_px.x, y - placement.origin_px.y);
    let (width, height) = (picture.size.width as i32, picture.size.height as i32);
    if placement.texels_per_px == 1
        && (0..=width - BLOCK_PX as i32).contains(&x)
        && (0..height).contains(&y)
    {
        let words: &[Word] = bytemuck::cast_slice(&picture.pixels[(y * width + x) as usize..]);
        return words.first_chunk().copied().unwrap_or_default();
    }
    fetch_averaged(picture, placement.texels_per_px as i32, x, y)
}

fn fetch_averaged(picture: &Picture, scale: i32, x: i32, y: i32) -> [Word; BLOCK_PX] {
    let (columns, rows) = (
        0..picture.size.width as i32 / scale,
        0..picture.size.height as i32 / scale,
    );
    std::array::from_fn(|column| {
        let x = x + column as i32;
        if !columns.contains(&x) || !rows.contains(&y) {
            return 0;
        }
        let texels = (0..scale * scale)
            .map(|index| picture.clamped(x * scale + index % scale, y * scale + index / scale));
        let sum: glam::IVec4 = texels
            .map(|texel| glam::IVec4::from(texel.0.map(i32::from)))
            .sum();
        Word::from_le_bytes(
            ((sum + scale * scale / 2) / (scale * scale))
                .to_array()
                .map(|mean| mean as u8),
        )
    })
}

/// The pixels at some places, counted along the rows.
#[inline(always)]
pub(crate) fn gathered<S: Simd>(picture: &Picture, places: i32x8<S>) -> u32x8<S> {
    let (words, numbers): (&[Word], _) = (bytemuck::cast_slice(&picture.pixels), places.to_array());
    u32x8::simd_from(
        places.simd,
        std::array::from_fn(|lane| words[numbers[lane] as usize]),
    )
}

/// Reads a lightmap's colour and alpha bilinearly, in 0..1, at a column and a row of a chart. It never strays into another.
#[inline(always)]
pub(crate) fn sample_chart<S: Simd>(
    atlas: &Picture,
    chart: &Chart,
    column: f32x8<S>,
    row: f32x8<S>,
) -> (Triple<f32x8<S>>, f32x8<S>) {
    let (column, row) = (
        column.at_least(0.0).at_most(row.filled(chart.last.x)),
        row.at_least(0.0).at_most(row.filled(chart.last.y)),
    );
    let left = column.floor().at_most(row.filled(chart.last.x - 1.0));
    let top = row.floor().at_most(row.filled(chart.last.y - 1.0));
    let width = atlas.size.width as i32;
    let places = (top + chart.origin.y).to_int::<i32x8<S>>() * width
        + (left + chart.origin.x).to_int::<i32x8<S>>();
    let (is_one_texel, mut corners) = (
        places.simd_eq(places[0]).all_true(),
        [u32x8::splat(row.simd, 0); 4],
    );
    for (corner, step) in corners.iter_mut().zip([0, 1, width, width + 1]) {
        *corner = match is_one_texel {
            true => u32x8::splat(
                row.simd,
                Word::from_le_bytes(atlas.pixels[(places[0] + step) as usize].0),
            ),
            false => gathered(atlas, places + step),
        };
    }
    between(corners, column - left, row - top)
}

/// The colour and alpha, in 0..1, at a place among four texels in two rows.
#[inline(always)]
fn between<S: Simd>(
    [a, b, c, d]: [u32x8<S>; 4],
    across: f32x8<S>,
    down: f32x8<S>,
) -> (Triple<f32x8<S>>, f32x8<S>) {
    let mut mixed = [across; 4];
    for (index, mixed) in (0..).zip(&mut mixed) {
        let [a, b, c, d] = [
            channel(a, index),
            channel(b, index),
            channel(c, index),
            channel(d, index),
        ];
        let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
        *mixed = (upper + (lower - upper) * down) * (1.0 / 255.0);
    }
    (Triple(mixed[0], mixed[1], mixed[2]), mixed[3])
}

/// Reads a texture bilinearly at `(u·q, v·q, q)`.
#[inline(always)]
pub(crate) fn sample_texture<S: Simd>(
    picture: &Picture,
    shape: GradientShape,
    Triple(u, v, q): Triple<f32x8<S>>,
) -> u32x8<S> {
    let (simd, u, v) = (q.simd, u / q, v / q);
    let (u, v) = if shape == GradientShape::Radial {
        ((u * u + v * v).root(), q.filled(0.0))
    } else {
        (u, v)
    };
    let ((columns, across), (rows, down)) = (
        straddled(u, picture.size.width),
        straddled(v, picture.size.height),
    );
    let mut corners = [u32x8::splat(simd, 0); 4];
    for (index, corner) in corners.iter_mut().enumerate() {
        *corner = gathered(
            picture,
            rows[index / 2] * picture.size.width as i32 + columns[index % 2],
        );
    }
    let [a, b, c, d] = corners;
    if ((a ^ b) | (a ^ c) | (a ^ d)).simd_eq(0).all_true() {
        return a;
    }
    let (color, alpha) = between(corners, across, down);
    pack(color, alpha)
}

/// The texels on either side of a share of the way along `count` of them, and how far it is from one to the other.
#[inline(always)]
fn straddled<S: Simd>(share: f32x8<S>, count: u32) -> ([i32x8<S>; 2], f32x8<S>) {
    let place = share.saturate() * count as f32 - 0.5;
    let first = place.floor().to_int::<i32x8<S>>();
    (
        [first.max(0), (first + 1).min(count as i32 - 1)],
        place - place.floor(),
    )
}
