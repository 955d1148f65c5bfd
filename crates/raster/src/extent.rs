//! A polygon's bounding box, measured in the samples and the tiles that it may cover.

use crate::grid::{TILE_LINES, TILE_PX, first_line_from};
use glam::IVec2;
use reelwright_draw::lower::{Corner, SUBPIXELS};
use std::ops::Range;

/// No sample is nearer than this to the left or the right side of its pixel.
const SAMPLE_INSET_SUBPIXELS: i32 = SUBPIXELS / 8;

/// The part of a layer in which a polygon may cover samples.
#[derive(Debug, PartialEq)]
pub(crate) struct Extent {
    /// The horizontal lines of samples that the polygon crosses. A row of pixels has four.
    pub lines: Range<i32>,
    /// The first and the last column of pixels.
    pub columns: [i32; 2],
}

impl Extent {
    /// The extent of the polygon with these corners. Returns `None` for a polygon so thin that it
    /// falls between the samples.
    #[inline]
    pub fn of(corners: &[Corner]) -> Option<Extent> {
        let mut min = IVec2::MAX;
        let mut max = IVec2::MIN;
        for corner in corners {
            min = min.min(corner.position);
            max = max.max(corner.position);
        }

        let lines = first_line_from(min.y)..first_line_from(max.y);
        let first_column = (min.x + SAMPLE_INSET_SUBPIXELS - 1) >> SUBPIXELS.ilog2();
        let last_column = (max.x - SAMPLE_INSET_SUBPIXELS) >> SUBPIXELS.ilog2();

        let has_samples = !lines.is_empty() && first_column <= last_column;
        has_samples.then_some(Extent {
            lines,
            columns: [first_column, last_column],
        })
    }

    /// The rows of tiles that the box touches.
    pub fn tile_rows(&self) -> Range<i32> {
        let first_row = self.lines.start / TILE_LINES;
        let last_row = (self.lines.end - 1) / TILE_LINES;
        first_row..last_row + 1
    }

    /// For each of [`Extent::tile_rows`], the indices of the tiles that the box touches. Tiles are
    /// numbered row by row, with `tiles_across` in each.
    #[inline]
    pub fn tiles(&self, tiles_across: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let [first, last] = self.columns.map(|column| column as usize / TILE_PX);
        self.tile_rows().map(move |row| {
            let row_start = row as usize * tiles_across;
            row_start + first..row_start + last + 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::corners_at;

    #[test]
    fn a_box_on_pixel_boundaries_covers_just_those_pixels() {
        let extent = Extent::of(&corners_at(&[[2.0, 1.0], [5.0, 3.0]]));
        let expected = Extent {
            lines: 4..12,
            columns: [2, 4],
        };
        assert_eq!(extent, Some(expected));
    }

    #[test]
    fn a_sliver_between_samples_has_no_extent() {
        assert_eq!(Extent::of(&corners_at(&[[0.0, 0.9], [9.0, 1.1]])), None);
        assert_eq!(Extent::of(&corners_at(&[[0.9, 0.0], [1.1, 9.0]])), None);
    }

    #[test]
    fn tiles_are_listed_row_by_row() {
        let extent = Extent::of(&corners_at(&[[70.0, 60.0], [130.0, 128.0]])).unwrap();
        assert!(extent.tiles(10).eq([1..3, 11..13]));
    }
}
