//! Scan conversion: finds the samples that a polygon covers in a tile.
//!
//! Samples lie on horizontal *lines*, four to a row of pixels. On each line, the polygon covers one
//! *span* of columns: from where its left edge crosses the line, up to where its right edge does.
//! An edge's crossings depend only on its own two corners, so polygons that share an edge leave no
//! gap and never overlap.

use crate::grid::{
    BLOCK_LINES, BLOCK_PX, LANES, LINES_PER_PX, SAMPLE_X_PX, SUBPIXELS_PER_LINE, TILE_PX,
    first_line_from,
};
use crate::mask::{self, Mask};
use crate::pixel::lane_indices;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x32};
use glam::IVec2;
use reelwright_draw::lower::SUBPIXELS;
use std::ops::Range;

/// A side of a polygon, on the lines `first_line..end_line` of its layer.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    first_line: i32,
    end_line: i32,
    /// The edge's x on its first line, and the change in x from one line to the next.
    first_x_px: f32,
    px_per_line: f32,
}

impl Edge {
    /// The edge between two corners in subpixels, or `None` if it crosses no line.
    pub fn new(top: IVec2, bottom: IVec2) -> Option<Edge> {
        let first_line = first_line_from(top.y);
        let end_line = first_line_from(bottom.y);
        if first_line >= end_line {
            return None;
        }

        let x_per_y = f64::from(bottom.x - top.x) / f64::from(bottom.y - top.y);
        let first_y = first_line * SUBPIXELS_PER_LINE + SUBPIXELS_PER_LINE / 2;
        let first_x = f64::from(top.x) + x_per_y * f64::from(first_y - top.y);
        Some(Edge {
            first_line,
            end_line,
            first_x_px: (first_x / f64::from(SUBPIXELS)) as f32,
            px_per_line: (x_per_y / LINES_PER_PX as f64) as f32,
        })
    }

    /// The edge's x on the first and on the last of the `lines` that it crosses, if it crosses any.
    pub fn ends_within_px(&self, lines: &Range<i32>) -> Option<[f32; 2]> {
        let first = self.first_line.max(lines.start);
        let last = self.end_line.min(lines.end) - 1;
        let x_px = |line: i32| (line - self.first_line) as f32 * self.px_per_line + self.first_x_px;
        (first <= last).then(|| [first, last].map(x_px))
    }
}

/// A column for each line of a tile, by its row of blocks.
type LineColumns = [[u8; BLOCK_LINES]; TILE_PX / BLOCK_PX];

/// One polygon's spans in one tile. Lines and columns are counted from the tile's top left corner.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct TileSpans {
    /// On each line, the span runs from its start up to its end.
    starts: LineColumns,
    ends: LineColumns,
}

impl TileSpans {
    /// Finds a polygon's spans on some of the tile's lines, and leaves the others empty. Its left
    /// edges and its right edges must each be in order from the top.
    #[inline(always)]
    pub fn scan<S: Simd>(
        &mut self,
        simd: S,
        [left, right]: [&[Edge]; 2],
        lines: Range<i32>,
        tile_corner_px: IVec2,
    ) {
        self.ends = LineColumns::default();
        let tile_top_line = tile_corner_px.y * LINES_PER_PX as i32;
        for (edges, columns) in [(left, &mut self.starts), (right, &mut self.ends)] {
            for edge in edges {
                let first_line = (edge.first_line - tile_top_line).max(lines.start);
                let end_line = (edge.end_line - tile_top_line).min(lines.end);
                if first_line < end_line {
                    write_crossings(simd, edge, first_line..end_line, tile_corner_px, columns);
                }
            }
        }
    }

    /// The spans in one of the tile's rows of blocks.
    #[inline(always)]
    pub fn block_row<S: Simd>(&self, simd: S, row: usize) -> BlockRowSpans<S> {
        BlockRowSpans {
            starts: u8x32::simd_from(simd, self.starts[row]),
            ends: u8x32::simd_from(simd, self.ends[row]),
        }
    }
}

/// For some of a tile's `lines`, all of which an edge crosses, writes the first column whose sample
/// is on the edge or to the right of it.
#[inline(always)]
fn write_crossings<S: Simd>(
    simd: S,
    edge: &Edge,
    lines: Range<i32>,
    tile_corner_px: IVec2,
    columns: &mut LineColumns,
) {
    let edge_top_line = edge.first_line - tile_corner_px.y * LINES_PER_PX as i32;
    let sample_x_px = f32x16::simd_from(simd, SAMPLE_X_PX);
    // A tile has 256 lines, so a line's number just fits in a byte.
    let first_line = lines.start as u8;
    let last_line = (lines.end - 1) as u8;

    let rows = usize::from(first_line) / BLOCK_LINES..usize::from(last_line) / BLOCK_LINES + 1;
    for (row, row_columns) in (rows.start..).zip(&mut columns[rows]) {
        let top_line = row * BLOCK_LINES;
        let mut crossings = [lane_indices(simd); 2];
        for (half, crossings) in crossings.iter_mut().enumerate() {
            let lines_down = *crossings + ((top_line + half * LANES) as i32 - edge_top_line);
            let x_px = lines_down.to_float::<f32x16<S>>() * edge.px_per_line + edge.first_x_px;
            *crossings = (x_px - sample_x_px).ceil().to_int::<i32x16<S>>() - tile_corner_px.x;
        }

        // The row's other lines belong to other edges.
        let numbers = mask::line_indices(simd) + top_line as u8;
        let is_crossed = (numbers - first_line).simd_le(last_line - first_line);
        let others = u8x32::simd_from(simd, *row_columns);
        let merged = is_crossed.select(mask::columns_as_bytes(crossings), others);
        merged.store_array(row_columns);
    }
}

/// A polygon's spans on the lines of one row of blocks. A line whose end is not past its start has
/// no span.
#[derive(Clone, Copy)]
pub(crate) struct BlockRowSpans<S: Simd> {
    starts: u8x32<S>,
    ends: u8x32<S>,
}

impl<S: Simd> BlockRowSpans<S> {
    /// A bit for each block in the row, from the first that the polygon touches to the last.
    #[inline(always)]
    pub fn touched_blocks(self) -> u32 {
        let simd = self.starts.simd;
        let has_span = self.starts.simd_lt(self.ends);
        let starts = has_span.select(self.starts, u8x32::splat(simd, u8::MAX));
        let ends = has_span.select(self.ends, u8x32::splat(simd, 0));
        let first = usize::from(starts.reduce_min()) / BLOCK_PX;
        let end = usize::from(ends.reduce_max()).div_ceil(BLOCK_PX);
        (u32::MAX << first) & !(u32::MAX << end)
    }

    /// The samples that the polygon covers in one block of the row.
    #[inline(always)]
    pub fn mask(self, block_column: usize) -> Mask<S> {
        let left_px = (block_column * BLOCK_PX) as u8;
        let from_start = mask::from_columns(self.starts.saturating_sub(left_px));
        let from_end = mask::from_columns(self.ends.saturating_sub(left_px));
        from_start & !from_end
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::StoredMask;
    use fearless_simd::{Level, dispatch};

    /// An edge down the top row of blocks, with its ends at these values of x in subpixels.
    fn edge(top_x: i32, bottom_x: i32) -> Edge {
        Edge::new(IVec2::new(top_x, 0), IVec2::new(bottom_x, 8 * SUBPIXELS)).unwrap()
    }

    /// The blocks that are touched between two such edges, and the mask in the first block.
    fn scan_between(left: Edge, right: Edge) -> (u32, StoredMask) {
        let mut spans = TileSpans::default();
        dispatch!(Level::new(), simd => {
            spans.scan(simd, [&[left], &[right]], 0..32, IVec2::ZERO);
            let row = spans.block_row(simd, 0);
            (row.touched_blocks(), row.mask(0).to_array())
        })
    }

    #[test]
    fn a_sample_on_a_left_edge_is_inside_and_one_on_a_right_edge_is_not() {
        // Both edges are 3/8 of the way across a pixel, as the samples of the first line are.
        let left_x = SUBPIXELS + 3 * SUBPIXELS / 8;
        let right_x = left_x + 2 * SUBPIXELS;
        let (_, mask) = scan_between(edge(left_x, left_x), edge(right_x, right_x));
        assert_eq!(mask[..4], [0b0110, 0b0110, 0b1100, 0b0110]);
    }

    #[test]
    fn polygons_that_share_an_edge_cover_each_sample_once() {
        let shared = edge(301, 1777);
        let (_, left) = scan_between(edge(0, 0), shared);
        let (_, right) = scan_between(shared, edge(8 * SUBPIXELS, 8 * SUBPIXELS));
        for line in 0..BLOCK_LINES {
            assert_eq!(left[line], !right[line]);
        }
    }

    #[test]
    fn only_the_blocks_under_the_spans_are_touched() {
        let left = edge(17 * SUBPIXELS, 9 * SUBPIXELS);
        let right = edge(20 * SUBPIXELS, 30 * SUBPIXELS);
        let (blocks, _) = scan_between(left, right);
        assert_eq!(blocks, 0b1110);
    }

    #[test]
    fn a_nearly_level_edge_between_two_lines_is_dropped() {
        assert!(Edge::new(IVec2::new(0, 33), IVec2::new(999, 96)).is_none());
    }
}
