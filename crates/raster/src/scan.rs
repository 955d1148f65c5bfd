//! Scan conversion: finds the samples that a convex polygon covers in a tile.
//!
//! Samples lie on horizontal *lines*, four to a row of pixels. On each line, the polygon covers one
//! *span* of columns: from where its left edge crosses the line, up to where its right edge does.
//! An edge's crossings depend only on its own two corners, so polygons that share an edge leave no
//! gap and never overlap.

use crate::grid::{
    BLOCK_LINES, BLOCK_PX, LINES_PER_PX, SAMPLE_X_PX, SUBPIXELS_PER_LINE, TILE_LINES,
    first_line_from,
};
use crate::mask::{self, Mask};
use crate::pixel::lane_indices;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32};
use glam::IVec2;
use reelwright_draw::lower::SUBPIXELS;
use std::ops::Range;

/// One vector holds the crossings of this many lines.
const LINES_PER_VECTOR: usize = 8;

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

/// A column for each line of a tile, and then room for the last vector to overrun.
type LineColumns = [i32; TILE_LINES as usize + LINES_PER_VECTOR];

/// One polygon's spans in one tile. Lines and columns are counted from the tile's top left corner.
pub(crate) struct TileSpans {
    /// On each line, the span is `starts[line]..ends[line]`.
    starts: LineColumns,
    ends: LineColumns,
    /// The lines that the polygon crosses. Other lines hold stale values.
    lines: Range<i32>,
}

impl TileSpans {
    pub fn new() -> TileSpans {
        TileSpans {
            starts: [0; _],
            ends: [0; _],
            lines: 0..0,
        }
    }

    /// Finds a polygon's spans on some of the tile's lines. Its left edges and its right edges must
    /// each be in order from the top.
    #[inline(always)]
    pub fn scan<S: Simd>(
        &mut self,
        simd: S,
        [left, right]: [&[Edge]; 2],
        lines: Range<i32>,
        tile_corner_px: IVec2,
    ) {
        for (edges, columns) in [(left, &mut self.starts), (right, &mut self.ends)] {
            for edge in edges {
                write_crossings(simd, edge, &lines, tile_corner_px, columns);
            }
        }
        self.lines = lines;
    }

    /// The spans in one of the tile's rows of blocks.
    #[inline(always)]
    pub fn block_row<S: Simd>(&self, simd: S, row: usize) -> BlockRowSpans<S> {
        let starts = load_block_row(simd, &self.starts, row);
        let ends = load_block_row(simd, &self.ends, row);

        // A tile has 256 lines, so a line's number just fits in a byte.
        let line_offsets = u8x32::simd_from(simd, std::array::from_fn(|line| line as u8));
        let lines = line_offsets + (row * BLOCK_LINES) as u8;
        let is_crossed =
            lines.simd_ge(self.lines.start as u8) & lines.simd_le((self.lines.end - 1) as u8);

        let has_span = is_crossed & starts.simd_lt(ends);
        BlockRowSpans {
            starts: has_span.select(starts, u8x32::splat(simd, u8::MAX)),
            ends: has_span.select(ends, u8x32::splat(simd, 0)),
        }
    }
}

/// For each of a tile's `lines` that an edge crosses, writes the first column whose sample is on
/// the edge or to the right of it.
#[inline(always)]
fn write_crossings<S: Simd>(
    simd: S,
    edge: &Edge,
    lines: &Range<i32>,
    tile_corner_px: IVec2,
    columns: &mut LineColumns,
) {
    let tile_top_line = tile_corner_px.y * LINES_PER_PX as i32;
    let first_line = (edge.first_line - tile_top_line).max(lines.start);
    let end_line = (edge.end_line - tile_top_line).min(lines.end);

    let line_in_pixel = first_line as usize % LINES_PER_PX;
    let sample_x_px = f32x8::from_slice(simd, &SAMPLE_X_PX[line_in_pixel..][..LINES_PER_VECTOR]);

    // The last vector may overrun the edge. Those lines are either written again by the next edge,
    // or are outside `lines`.
    let mut line = first_line;
    while line < end_line {
        let lines_down = lane_indices(simd) + (line + tile_top_line - edge.first_line);
        let x_px = lines_down.to_float::<f32x8<S>>() * edge.px_per_line + edge.first_x_px;
        let column = (x_px - sample_x_px).ceil().to_int::<i32x8<S>>() - tile_corner_px.x;
        column.store_slice(&mut columns[line as usize..][..LINES_PER_VECTOR]);
        line += LINES_PER_VECTOR as i32;
    }
}

/// The columns on the 32 lines of one row of blocks, as bytes.
#[inline(always)]
fn load_block_row<S: Simd>(simd: S, columns: &LineColumns, row: usize) -> u8x32<S> {
    let (vectors, _) = columns[row * BLOCK_LINES..][..BLOCK_LINES].as_chunks::<LINES_PER_VECTOR>();
    mask::columns_as_bytes([
        i32x8::simd_from(simd, vectors[0]),
        i32x8::simd_from(simd, vectors[1]),
        i32x8::simd_from(simd, vectors[2]),
        i32x8::simd_from(simd, vectors[3]),
    ])
}

/// A polygon's spans on the lines of one row of blocks. A line with no span starts at 255 and ends
/// at 0, so that it widens no bounds.
#[derive(Clone, Copy)]
pub(crate) struct BlockRowSpans<S: Simd> {
    starts: u8x32<S>,
    ends: u8x32<S>,
}

impl<S: Simd> BlockRowSpans<S> {
    /// A bit for each block in the row, from the first that the polygon touches to the last.
    #[inline(always)]
    pub fn touched_blocks(self) -> u32 {
        let first = usize::from(self.starts.reduce_min()) / BLOCK_PX;
        let end = usize::from(self.ends.reduce_max()).div_ceil(BLOCK_PX);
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
        let mut spans = TileSpans::new();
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
