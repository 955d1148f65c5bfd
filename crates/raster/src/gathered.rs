//! Reads shade and bounce back from a survey, at the size of the view.

use crate::block::Patch;
use crate::fetch::clamped;
use crate::mask::{BLOCK_PX, LocalPlane};
use crate::pixel::{byte, centres, channel, colors_of, columns, pack};
use crate::screen::OCCLUSION;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{IVec2, Vec3};
use reelwright_draw::{CelSurface, Picture};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::screen;
use std::ops::Range;

/// What was gathered for a view.
pub(crate) struct Gathered<'a> {
    pub survey: &'a Picture,
    pub found: &'a Picture,
    /// A texel spans `1 << shift` pixels.
    pub shift: u32,
    pub tint: Vec3,
}

impl Gathered<'_> {
    /// Lays shade and bounce on some rows of a polygon's colours. They are read between the texels that lie in its plane.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        surface: &CelSurface,
        (corner_px, inverse_w): (IVec2, LocalPlane),
        rows: Range<usize>,
        patch: &mut Patch,
    ) {
        // At full size a block has eight texels, and the ninth would have no weight.
        let (first, last) = (
            self.texel_before(corner_px.x),
            self.texel_before(corner_px.x + BLOCK_PX as i32 - 1) + 1,
        );
        let block = Reading {
            gathered: self,
            corner_px,
            inverse_w,
            first_column: first,
            columns: ((last - first + 1) as usize).min(BLOCK_PX),
        };
        let mut anything = u32x8::splat(simd, 0);
        for row in self.texel_before(corner_px.y + rows.start as i32)
            ..self.texel_before(corner_px.y + rows.end as i32 - 1) + 2
        {
            anything |= u32x8::simd_from(simd, clamped(self.found, first, row));
        }
        let anything = columns(simd)
            .simd_lt(block.columns as i32)
            .select(anything, u32x8::splat(simd, 0));
        if !(anything << 8).simd_eq(0).all_true() {
            block.apply::<S, 0>(simd, surface, rows, patch);
        } else if !anything.simd_eq(0).all_true() {
            block.apply::<S, OCCLUSION>(simd, surface, rows, patch);
        }
    }

    /// The last column or row whose centre is not past a pixel's.
    #[inline(always)]
    fn texel_before(&self, px: i32) -> i32 {
        (2 * px + 1 - (1 << self.shift)) >> (self.shift + 1)
    }
}

/// The texels under one block. Its methods work only on the channels from `FIRST`, since most blocks have no bounce.
struct Reading<'a> {
    gathered: &'a Gathered<'a>,
    corner_px: IVec2,
    inverse_w: LocalPlane,
    first_column: i32,
    columns: usize,
}

impl Reading<'_> {
    #[inline(always)]
    fn apply<S: Simd, const FIRST: usize>(
        &self,
        simd: S,
        surface: &CelSurface,
        rows: Range<usize>,
        patch: &mut Patch,
    ) {
        let (gathered, to_unit) = (self.gathered, f32x8::splat(simd, 1.0 / 255.0));
        let (per_px, mut upper_row) = (
            1.0 / (1 << gathered.shift) as f32,
            gathered.texel_before(self.corner_px.y + rows.start as i32),
        );
        let (mut upper, mut lower) = (
            self.line::<S, FIRST>(simd, upper_row),
            self.line::<S, FIRST>(simd, upper_row + 1),
        );
        for row in rows {
            let y = self.corner_px.y + row as i32;
            if gathered.texel_before(y) > upper_row {
                (upper_row, upper, lower) = (
                    upper_row + 1,
                    lower,
                    self.line::<S, FIRST>(simd, upper_row + 2),
                );
            }
            let (down, mut found) = (
                (y as f32 + 0.5) * per_px - 0.5 - upper_row as f32,
                [to_unit.filled(0.0); 4],
            );
            let share = to_unit / (upper[4] + (lower[4] - upper[4]) * down);
            for index in FIRST..4 {
                found[index] = (upper[index] + (lower[index] - upper[index]) * down) * share;
            }
            let words = u32x8::simd_from(simd, patch[row]);
            let color = screen::shaded(colors_of(words), surface, gathered.tint, found[OCCLUSION]);
            if FIRST == OCCLUSION {
                // Shade only darkens, so nothing can leave its range.
                (byte(color.0) | byte(color.1) << 8 | byte(color.2) << 16 | words & 0xff00_0000)
                    .store_array(&mut patch[row]);
            } else {
                let color = screen::bounced(
                    color.scaled(to_unit),
                    surface,
                    Triple(found[0], found[1], found[2]),
                );
                pack(color, channel(words, 3) * to_unit).store_array(&mut patch[row]);
            }
        }
    }

    /// For each column of pixels, the weighted sums of the four values along one row of texels, and the sum of the weights.
    #[inline(always)]
    fn line<S: Simd, const FIRST: usize>(&self, simd: S, row: i32) -> [f32x8<S>; 5] {
        let Gathered {
            survey,
            found,
            shift,
            ..
        } = *self.gathered;
        let (scale, row) = (
            (1 << shift) as f32,
            row.clamp(0, survey.size.height as i32 - 1),
        );
        let x = centres(simd, self.first_column);
        let x = x
            .at_least(0.5)
            .at_most(x.filled(survey.size.width as f32 - 0.5))
            * scale
            - self.corner_px.x as f32;
        let expected = self.inverse_w.at(
            x,
            x.filled((row as f32 + 0.5) * scale - self.corner_px.y as f32),
        );
        let weights = screen::texel_weight(
            screen::inverse_w_in(u32x8::simd_from(
                simd,
                clamped(survey, self.first_column, row),
            )),
            expected,
        );
        let (words, mut values, mut sums) = (
            u32x8::simd_from(simd, clamped(found, self.first_column, row)),
            [weights.to_array(); 5],
            [x.filled(0.0); 5],
        );
        for (index, values) in values.iter_mut().enumerate().take(4).skip(FIRST) {
            (channel(words, index as u32) * weights).store_array(values);
        }
        let across =
            centres(simd, self.corner_px.x) * (1.0 / scale) - (self.first_column as f32 + 0.5);
        for column in 0..self.columns {
            let share = (x.filled(1.0) - (across - column as f32).magnitude()).at_least(0.0);
            for (sum, values) in sums[FIRST..].iter_mut().zip(&values[FIRST..]) {
                *sum += share * values[column];
            }
        }
        sums
    }
}
