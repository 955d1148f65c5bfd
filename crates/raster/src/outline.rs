//! Finds where a polygon starts and ends on each line of samples.
//!
//! A side's crossings depend on its two corners alone, so polygons that share it leave no gap and never overlap.

use crate::mask::{BLOCK_LINES, BLOCK_PX, LINES_PER_PX, Mask, SAMPLE_X, narrowed, rightward};
use crate::pixel::columns;
use crate::tile::TILE_PX;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32};
use glam::IVec2;
use reelwright_draw::lower::SUBPIXELS;
use std::ops::Range;

pub(crate) const TILE_LINES: i32 = (TILE_PX * LINES_PER_PX) as i32;
const SUBPIXELS_PER_LINE: i32 = SUBPIXELS / LINES_PER_PX as i32;

/// The first line of samples at or below a height. A sample on a polygon's top is in it, and one on its bottom is not.
pub(crate) fn line_from(y: i32) -> i32 {
    (y + SUBPIXELS_PER_LINE / 2 - 1) >> SUBPIXELS_PER_LINE.ilog2()
}

/// A polygon's side, on the lines that it crosses.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    first_line: i32,
    end_line: i32,
    first_x_px: f32,
    px_per_line: f32,
}

impl Side {
    /// None if it crosses no line.
    pub fn new(top: IVec2, bottom: IVec2) -> Option<Side> {
        let (first_line, end_line) = (line_from(top.y), line_from(bottom.y));
        (first_line < end_line).then(|| {
            let slope = f64::from(bottom.x - top.x) / f64::from(bottom.y - top.y);
            let down = first_line * SUBPIXELS_PER_LINE + SUBPIXELS_PER_LINE / 2 - top.y;
            let first_x_px =
                ((f64::from(top.x) + slope * f64::from(down)) / f64::from(SUBPIXELS)) as f32;
            Side {
                first_line,
                end_line,
                first_x_px,
                px_per_line: (slope / LINES_PER_PX as f64) as f32,
            }
        })
    }

    /// Where it is on the first and the last of some lines that it crosses.
    pub fn ends_px(&self, lines: &Range<i32>) -> Option<[f32; 2]> {
        let (first, last) = (
            self.first_line.max(lines.start),
            self.end_line.min(lines.end) - 1,
        );
        (first <= last).then(|| {
            [first, last]
                .map(|line| (line - self.first_line) as f32 * self.px_per_line + self.first_x_px)
        })
    }
}

/// A column for each of a tile's lines, and room for a vector to run over.
type Columns = [i32; TILE_LINES as usize + 8];

/// One polygon's run of samples on each of a tile's lines.
pub(crate) struct Outline {
    starts: Columns,
    ends: Columns,
    /// The lines on which those mean anything.
    lines: Range<i32>,
}

impl Outline {
    pub fn new() -> Outline {
        Outline {
            starts: [0; _],
            ends: [0; _],
            lines: 0..0,
        }
    }

    /// Each side's list runs from the top down, and `lines` are counted from the tile's top.
    #[inline(always)]
    pub fn trace<S: Simd>(
        &mut self,
        simd: S,
        [left, right]: [&[Side]; 2],
        lines: Range<i32>,
        tile_corner_px: IVec2,
    ) {
        let top_line = tile_corner_px.y * LINES_PER_PX as i32;
        for (sides, crossings) in [(left, &mut self.starts), (right, &mut self.ends)] {
            for side in sides {
                let (first, end) = (
                    (side.first_line - top_line).max(lines.start),
                    (side.end_line - top_line).min(lines.end),
                );
                let sample_x =
                    f32x8::from_slice(simd, &SAMPLE_X[first as usize % LINES_PER_PX..][..8]);
                let mut line = first;
                // What runs over is written again by the next side, or lies outside `lines`.
                while line < end {
                    let down = (columns(simd) + (line + top_line - side.first_line))
                        .to_float::<f32x8<S>>();
                    let x = (down * side.px_per_line + side.first_x_px - sample_x)
                        .ceil()
                        .to_int::<i32x8<S>>();
                    (x - tile_corner_px.x).store_slice(&mut crossings[line as usize..][..8]);
                    line += 8;
                }
            }
        }
        self.lines = lines;
    }

    /// Its part in one of the tile's rows of blocks.
    #[inline(always)]
    pub fn band<S: Simd>(&self, simd: S, row: usize) -> Band<S> {
        let mut bounds = [u8x32::splat(simd, 0); 2];
        for (bounds, all) in bounds.iter_mut().zip([&self.starts, &self.ends]) {
            let lines = all[row * BLOCK_LINES..][..BLOCK_LINES].as_chunks::<8>().0;
            *bounds = narrowed([
                i32x8::simd_from(simd, lines[0]),
                i32x8::simd_from(simd, lines[1]),
                i32x8::simd_from(simd, lines[2]),
                i32x8::simd_from(simd, lines[3]),
            ]);
        }
        let lines = u8x32::simd_from(simd, std::array::from_fn(|line| line as u8))
            + (row * BLOCK_LINES) as u8;
        let inside =
            lines.simd_ge(self.lines.start as u8) & lines.simd_le((self.lines.end - 1) as u8);
        let runs = inside & bounds[0].simd_lt(bounds[1]);
        Band {
            starts: runs.select(bounds[0], u8x32::splat(simd, u8::MAX)),
            ends: runs.select(bounds[1], u8x32::splat(simd, 0)),
        }
    }
}

/// A polygon's runs on the lines of one row of blocks.
#[derive(Clone, Copy)]
pub(crate) struct Band<S: Simd> {
    starts: u8x32<S>,
    ends: u8x32<S>,
}

impl<S: Simd> Band<S> {
    /// A bit for each block from the first that it touches to the last.
    #[inline(always)]
    pub fn blocks(self) -> u32 {
        let (first, end) = (
            usize::from(self.starts.reduce_min()) / BLOCK_PX,
            usize::from(self.ends.reduce_max()).div_ceil(BLOCK_PX),
        );
        (u32::MAX << first) & !(u32::MAX << end)
    }

    #[inline(always)]
    pub fn mask(self, block: usize) -> Mask<S> {
        let left = (block * BLOCK_PX) as u8;
        rightward(self.starts.saturating_sub(left)) & !rightward(self.ends.saturating_sub(left))
    }
}
