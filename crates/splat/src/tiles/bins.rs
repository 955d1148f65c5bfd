//! Lists the projected splats that touch each tile of the picture, from near to far.
//!
//! A tile's list is its *bin*. A splat has two numbers here: its *source index* says which of the
//! caller's splats it is, and its *rank* is its place in the order of depth.
//!
//! Many large splats would make the bins too long to store. Then a square of tiles, a *cell*, shares
//! one list, from which each tile picks out its bin as it is blended. The picture is the same.

use super::depth_order::{sorted_in_one_pass, sorted_in_two_passes};
use super::footprint::{Span, vertical_span};
use super::grid::{TILE_PX, TileGrid};
use crate::projection::ProjectedSplat;
use glam::Vec2;
use rayon::prelude::*;
use reelwright_util::{HeapBytes, SizePx};
use std::ops::Range;

/// A tile is blended this many splats at a time, and stops after the batch that makes it opaque.
pub(crate) const BLEND_BATCH: usize = 16;

/// With more splats than this, each is projected twice, so that only one copy of them is held.
const MAX_SPLATS_HELD_TWICE: usize = 1 << 21;

/// The cells are as small as they can be with about this many entries in all their lists.
const MAX_LIST_ENTRIES: f64 = (1 << 25) as f64;

/// The splats that show in a picture, ready to be blended tile by tile.
pub(crate) struct BinnedSplats {
    pub grid: TileGrid,
    /// The splats, from near to far.
    pub splats: Vec<ProjectedSplat>,
    /// The source index of each of `splats`.
    pub source_indices: Vec<u32>,
    /// The side of a cell, which is that of a tile times a power of two.
    cell_px: usize,
    /// For each cell, the ranks of the splats that may touch it, in rising order.
    lists: Vec<Vec<u32>>,
}

impl BinnedSplats {
    /// Calls `project` with each source index below `count`, and bins the splats that it returns.
    /// Splats of equal depth stay in the order of their source indices.
    pub fn new(
        size: SizePx,
        count: usize,
        project: impl Fn(usize) -> Option<ProjectedSplat> + Sync,
    ) -> BinnedSplats {
        let (splats, source_indices) = if count > MAX_SPLATS_HELD_TWICE {
            sorted_in_two_passes(count, project)
        } else {
            sorted_in_one_pass(count, project)
        };

        let mut cell_px = TILE_PX;
        let longer_side_px = size.width.max(size.height) as usize;
        while cell_px < longer_side_px && list_entries(&splats, size, cell_px) > MAX_LIST_ENTRIES {
            cell_px *= 2;
        }
        BinnedSplats {
            grid: TileGrid::new(size),
            lists: cell_lists(&splats, size, cell_px),
            splats,
            source_indices,
            cell_px,
        }
    }

    /// The ranks of the splats that touch a tile, in rising order.
    #[inline(always)]
    pub fn bin(&self, tile: usize) -> impl Iterator<Item = u32> {
        let size = self.grid.size;
        let [left_px, top_px] = self.grid.origin_px(tile).to_array().map(|px| px as usize);
        let cells_across = (size.width as usize).div_ceil(self.cell_px);
        let list = &self.lists[top_px / self.cell_px * cells_across + left_px / self.cell_px];

        let is_shared = self.cell_px > TILE_PX;
        list.iter().copied().filter(move |&rank| {
            !is_shared || touches_tile(&self.splats[rank as usize], size, left_px, top_px)
        })
    }

    /// Replaces the contents of `batch` with the next splats of a bin, and says if there were any.
    /// They lie far apart in memory, and fetching them together is several times as fast as fetching
    /// each when needed.
    #[inline(always)]
    pub fn fetch(
        &self,
        bin: &mut impl Iterator<Item = u32>,
        batch: &mut Vec<ProjectedSplat>,
    ) -> bool {
        batch.clear();
        batch.extend(bin.take(BLEND_BATCH).map(|rank| self.splats[rank as usize]));
        !batch.is_empty()
    }
}

impl HeapBytes for BinnedSplats {
    fn heap_bytes(&self) -> usize {
        let list_entries: usize = self.lists.iter().map(Vec::capacity).sum();
        self.splats.capacity() * size_of::<ProjectedSplat>()
            + (self.source_indices.capacity() + list_entries) * size_of::<u32>()
            + self.lists.capacity() * size_of::<Vec<u32>>()
    }
}

/// About how many entries the lists of cells of some size would have, by the splats' bounding boxes.
fn list_entries(splats: &[ProjectedSplat], size: SizePx, cell_px: usize) -> f64 {
    let picture_px = Vec2::new(size.width as f32, size.height as f32);
    let cells_of = |splat: &ProjectedSplat| {
        let size_in_cells = (splat.reach_px * 2.0).min(picture_px) / cell_px as f32 + 1.0;
        f64::from(size_in_cells.element_product())
    };
    splats.iter().map(cells_of).sum()
}

fn cell_lists(splats: &[ProjectedSplat], size: SizePx, cell_px: usize) -> Vec<Vec<u32>> {
    let columns = (size.width as usize).div_ceil(cell_px);
    let rows = (size.height as usize).div_ceil(cell_px);
    let mut lists = vec![Vec::new(); columns * rows];

    // Each thread fills a band of whole rows, so no two write to the same list.
    let rows_per_band = rows.div_ceil(rayon::current_num_threads());
    let bands = lists.par_chunks_mut(rows_per_band * columns).enumerate();
    bands.for_each(|(band, lists)| {
        fill_band(splats, size, cell_px, band * rows_per_band, lists);
    });
    lists
}

/// Fills the lists of some whole rows of cells, which start at `first_row`.
fn fill_band(
    splats: &[ProjectedSplat],
    size: SizePx,
    cell_px: usize,
    first_row: usize,
    lists: &mut [Vec<u32>],
) {
    let columns = (size.width as usize).div_ceil(cell_px);
    let top_px = first_row * cell_px;
    let bottom_px = (top_px + lists.len() / columns * cell_px).min(size.height as usize);

    // Rounding is done from the top of the picture, so that it does not depend on the bands.
    let pixel_rows_in_band = |span: Span| {
        let rows = span.pixels(0.0, bottom_px);
        rows.start.saturating_sub(top_px)..rows.end.saturating_sub(top_px)
    };

    for (rank, splat) in (0..).zip(splats) {
        let box_rows = pixel_rows_in_band(Span::around(splat.centre_px.y, splat.reach_px.y));
        if box_rows.is_empty() {
            continue;
        }

        for column in cells_under(pixel_columns(splat, size), cell_px) {
            // A shared list goes by the bounding box, and leaves the exact test to each tile.
            let pixel_rows = if cell_px > TILE_PX {
                box_rows.clone()
            } else {
                pixel_rows_in_band(vertical_span(splat, (column * TILE_PX) as f32, TILE_PX))
            };
            if pixel_rows.is_empty() {
                continue;
            }
            for row in cells_under(pixel_rows, cell_px) {
                lists[row * columns + column].push(rank);
            }
        }
    }
}

/// Whether [`fill_band`] would list a splat under a tile, if each tile had a list of its own.
fn touches_tile(splat: &ProjectedSplat, size: SizePx, left_px: usize, top_px: usize) -> bool {
    if !cells_under(pixel_columns(splat, size), TILE_PX).contains(&(left_px / TILE_PX)) {
        return false;
    }
    let rows = vertical_span(splat, left_px as f32, TILE_PX).pixels(0.0, size.height as usize);
    !rows.is_empty() && cells_under(rows, TILE_PX).contains(&(top_px / TILE_PX))
}

fn pixel_columns(splat: &ProjectedSplat, size: SizePx) -> Range<usize> {
    Span::around(splat.centre_px.x, splat.reach_px.x).pixels(0.0, size.width as usize)
}

/// The rows of cells that some rows of pixels lie in, or the same for columns.
#[inline(always)]
fn cells_under(pixels: Range<usize>, cell_px: usize) -> Range<usize> {
    // Shifts are much faster than divisions by a number that the compiler does not know.
    let shift = cell_px.trailing_zeros();
    pixels.start >> shift..(pixels.end + cell_px - 1) >> shift
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::PinholeCamera;
    use glam::Vec3;
    use reelwright_formats::splat::{Cloud, Form};

    #[test]
    fn each_tile_lists_its_splats_from_near_to_far() {
        let in_the_middle = Vec3::new(0.0, 0.0, 9.0);
        let behind_the_camera = Vec3::NEG_Z;
        let in_the_top_right_tile = Vec3::new(0.4, -0.4, 5.0);
        let mut cloud = Cloud::new(0);
        for position in [in_the_middle, behind_the_camera, in_the_top_right_tile] {
            cloud.push(Form::round(position, 0.05, 0.5), &[]);
        }

        let camera = PinholeCamera::for_tests();
        let project = |index| ProjectedSplat::of(cloud.row(index), &camera);
        let binned = BinnedSplats::new(camera.size, cloud.count(), project);

        assert_eq!(binned.source_indices, [2, 0]);
        assert_eq!(bins(&binned), [vec![1], vec![0, 1], vec![1], vec![1]]);
    }

    fn bins(binned: &BinnedSplats) -> Vec<Vec<u32>> {
        let tiles = 0..binned.grid.tile_count();
        tiles.map(|tile| binned.bin(tile).collect()).collect()
    }

    /// A splat that is `scale` wide in the middle of the test camera's picture.
    fn round_splat(scale: f32) -> ProjectedSplat {
        let mut cloud = Cloud::new(0);
        cloud.push(Form::round(Vec3::Z * 9.0, scale, 0.5), &[]);
        ProjectedSplat::of(cloud.row(0), &PinholeCamera::for_tests()).unwrap()
    }

    #[test]
    fn tiles_that_share_a_list_have_the_same_bins() {
        let size = SizePx::new(150, 100);
        let scattered = |index: usize| {
            let mut splat = round_splat(0.05 * (1 + index % 40) as f32);
            splat.centre_px = Vec2::new((index * 37 % 170) as f32, (index * 11 % 110) as f32);
            Some(splat)
        };
        let mut binned = BinnedSplats::new(size, 200, scattered);
        let expected = bins(&binned);

        for cell_px in [32, 64, 256] {
            binned.cell_px = cell_px;
            binned.lists = cell_lists(&binned.splats, size, cell_px);
            assert_eq!(bins(&binned), expected);
        }
    }

    #[test]
    fn no_splat_is_dropped_however_many_tiles_they_touch() {
        // Each covers all 2¹⁸ tiles, so together they touch 2²⁸.
        let size = SizePx::new(8192, 8192);
        let huge = ProjectedSplat {
            reach_px: Vec2::splat(1e4),
            column_reach_px: 1e4,
            ..round_splat(1.0)
        };
        let binned = BinnedSplats::new(size, 1024, |_| Some(huge));

        assert!(binned.bin(binned.grid.tile_count() - 1).eq(0..1024));
        assert!(binned.heap_bytes() < 1 << 29);
    }
}
