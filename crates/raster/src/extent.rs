//! The part of a layer that a polygon may touch.

use crate::outline::{TILE_LINES, line_from};
use crate::tile::TILE_PX;
use glam::IVec2;
use reelwright_draw::lower::{Corner, SUBPIXELS};
use reelwright_util::SizePx;
use std::ops::{Range, RangeInclusive};

/// Across and down.
pub(crate) fn tile_counts(size: SizePx) -> [usize; 2] {
    [size.width, size.height].map(|side| (side as usize).div_ceil(TILE_PX))
}

pub(crate) struct Extent {
    /// The lines of samples that it crosses.
    pub lines: Range<i32>,
    /// The first and last columns of pixels.
    pub columns: [i32; 2],
}

impl Extent {
    /// None for a polygon that slips between the samples.
    #[inline]
    pub fn of(corners: &[Corner]) -> Option<Extent> {
        let bounds = (IVec2::MAX, IVec2::MIN);
        let (least, most) = corners.iter().fold(bounds, |(least, most), corner| {
            (least.min(corner.position), most.max(corner.position))
        });
        // No sample lies in the outer eighth of a pixel.
        let (lines, margin) = (line_from(least.y)..line_from(most.y), SUBPIXELS / 8);
        let columns = [least.x + margin - 1, most.x - margin].map(|x| x >> SUBPIXELS.ilog2());
        (!lines.is_empty() && columns[0] <= columns[1]).then_some(Extent { lines, columns })
    }

    pub fn tile_rows(&self) -> Range<i32> {
        self.lines.start / TILE_LINES..(self.lines.end - 1) / TILE_LINES + 1
    }

    /// The places of its tiles in each of those rows, in a layer that is this many across.
    #[inline]
    pub fn tiles(&self, across: usize) -> impl Iterator<Item = RangeInclusive<usize>> + use<> {
        let [first, last] = self.columns.map(|x| x as usize / TILE_PX);
        self.tile_rows()
            .map(move |row| row as usize * across + first..=row as usize * across + last)
    }
}
