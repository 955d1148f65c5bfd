//! Sets of the samples in a block of 8×8 pixels. At four a pixel there are 256, so a set is one vector.

use crate::pixel::columns;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i8x32, i32x8, u8x32, u16x16, u32x8};
use glam::IVec2;
use reelwright_draw::lower::Plane;
use std::ops::Range;

pub(crate) const BLOCK_PX: usize = 8;
/// Samples are at the standard positions that graphics hardware uses. Each of a pixel's four lies on a level line of
/// its own, and the lines are evenly spaced.
pub(crate) const LINES_PER_PX: usize = 4;
pub(crate) const BLOCK_LINES: usize = BLOCK_PX * LINES_PER_PX;
/// How far into its pixel the sample on each line is. It repeats, so that eight can be read from any line on.
pub(crate) const SAMPLE_X: [f32; 12] = [
    0.375, 0.875, 0.125, 0.625, 0.375, 0.875, 0.125, 0.625, 0.375, 0.875, 0.125, 0.625,
];

/// A byte for each line, with a bit for each column.
pub(crate) type Mask<S> = u8x32<S>;
/// The same, in memory.
pub(crate) type StoredMask = [u8; BLOCK_LINES];
pub(crate) const WHOLE: StoredMask = [u8::MAX; BLOCK_LINES];

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(mask: Mask<S>) -> bool {
    mask.simd_eq(0).all_true()
}

/// The rows of pixels from the first that has a sample in `mask` to the last.
#[inline(always)]
pub(crate) fn rows_of<S: Simd>(mask: Mask<S>) -> Range<usize> {
    let touched = !(mask.bitcast::<u32x8<S>>().simd_eq(0).to_bitmask() as u8);
    (touched.trailing_zeros() as usize).min(BLOCK_PX)
        ..BLOCK_PX - (touched.leading_zeros() as usize).min(BLOCK_PX)
}

/// A column for each line, held to 0..=127.
#[inline(always)]
pub(crate) fn narrowed<S: Simd>([a, b, c, d]: [i32x8<S>; 4]) -> u8x32<S> {
    let bytes: i8x32<S> = a
        .saturating_narrow(b)
        .saturating_narrow(c.saturating_narrow(d));
    bytes.max(0).bitcast()
}

/// The samples in each line's column and to the right of it.
#[inline(always)]
pub(crate) fn rightward<S: Simd>(first_columns: u8x32<S>) -> Mask<S> {
    const RUNS: [u8; 32] = {
        let (mut runs, mut column) = ([0; 32], 0);
        while column < BLOCK_PX {
            (runs[column], runs[16 + column]) = (u8::MAX << column, u8::MAX << column);
            column += 1;
        }
        runs
    };
    u8x32::simd_from(first_columns.simd, RUNS)
        .swizzle_dyn_within_blocks(first_columns.min(BLOCK_PX as u8))
}

/// A value that is linear across the screen, measured in pixels from a block's top left corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct LocalPlane {
    pub at_corner: f32,
    pub per_x: f32,
    pub per_y: f32,
}

impl LocalPlane {
    #[inline(always)]
    pub fn of(plane: &Plane, corner_px: IVec2) -> LocalPlane {
        LocalPlane {
            at_corner: plane.at(corner_px.as_dvec2()) as f32,
            per_x: plane.gradient.x as f32,
            per_y: plane.gradient.y as f32,
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(self, x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
        x * self.per_x + (y * self.per_y + self.at_corner)
    }

    /// Its least and its most over the block.
    #[inline(always)]
    pub fn range(self) -> (f32, f32) {
        let half = BLOCK_PX as f32 / 2.0;
        let (middle, reach) = (
            self.at_corner + (self.per_x + self.per_y) * half,
            (self.per_x.abs() + self.per_y.abs()) * half,
        );
        (middle - reach, middle + reach)
    }

    /// The samples at which it is at least `other`.
    #[inline(always)]
    pub fn at_least<S: Simd>(self, simd: S, other: LocalPlane) -> Mask<S> {
        /// Stands in for a slope of 0, which cannot be divided by.
        const LEAST_SLOPE: f32 = 1e-20;
        let gap = LocalPlane {
            at_corner: self.at_corner - other.at_corner,
            per_x: self.per_x - other.per_x,
            per_y: self.per_y - other.per_y,
        };
        let (least, most) = gap.range();
        if least >= 0.0 || most < 0.0 {
            return u8x32::splat(simd, if least >= 0.0 { u8::MAX } else { 0 });
        }
        let per_gap = -1.0
            / if gap.per_x.abs() < LEAST_SLOPE {
                LEAST_SLOPE.copysign(gap.per_x)
            } else {
                gap.per_x
            };
        let y = (columns(simd).to_float::<f32x8<S>>() + 0.5) / LINES_PER_PX as f32;
        let mut crossings = [columns(simd); 4];
        for (quarter, crossings) in crossings.iter_mut().enumerate() {
            let at_left = (y + (2 * quarter) as f32) * gap.per_y + gap.at_corner;
            let x = at_left * per_gap - f32x8::from_slice(simd, &SAMPLE_X[..8]);
            *crossings = x.max(0.0).min(BLOCK_PX as f32).ceil().to_int();
        }
        rightward(narrowed(crossings)) ^ if per_gap < 0.0 { 0 } else { u8::MAX }
    }
}

/// How many samples each pixel of a row has in a mask, given that row's four lines. The count is in both halves of
/// each pixel's word.
#[inline(always)]
pub(crate) fn counts<S: Simd>(simd: S, lines: [u8; LINES_PER_PX]) -> u16x16<S> {
    const EACH_BYTE: u32 = 0x0101_0101;
    let bits = (u32x8::splat(simd, u32::from_le_bytes(lines))
        >> columns(simd).bitcast::<u32x8<S>>())
        & EACH_BYTE;
    let pairs = bits + (bits >> 8);
    let sums = (pairs + (pairs >> 16)) & 0xff;
    (sums | sums << 16).bitcast()
}
