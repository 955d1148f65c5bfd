//! Sorts projected splats from near to far, and lists those that touch each tile of the picture.
//!
//! A tile's list is its *bin*. A splat has two numbers here: its *source index* says which of the
//! caller's splats it is, and its *rank* is its place in the order of depth.

use super::footprint::{Span, vertical_span};
use super::grid::{TILE_PX, TileGrid};
use crate::projection::ProjectedSplat;
use glam::Vec2;
use rayon::prelude::*;
use reelwright_util::{HeapBytes, SizePx};

/// A tile is blended this many splats at a time, and stops after the batch that makes it opaque.
pub(crate) const BLEND_BATCH: usize = 16;

/// A thread projects this many splats at a time.
const PROJECTION_BATCH: usize = 2048;

/// Once the bins would have this many entries in all, the splats behind are dropped. Only a damaged
/// file has so many large splats.
const MAX_BIN_ENTRIES: f64 = (1 << 27) as f64;

/// The splats that show in a picture, ready to be blended tile by tile.
pub(crate) struct BinnedSplats {
    pub grid: TileGrid,
    /// The splats, from near to far.
    pub splats: Vec<ProjectedSplat>,
    /// The source index of each of `splats`.
    pub source_indices: Vec<u32>,
    /// For each tile, the ranks of the splats that touch it, in rising order.
    pub bins: Vec<Vec<u32>>,
}

impl BinnedSplats {
    /// Calls `project` with each source index below `count`, and bins the splats that it returns.
    /// Splats of equal depth stay in the order of their source indices.
    pub fn new(
        size: SizePx,
        count: usize,
        project: impl Fn(usize) -> Option<ProjectedSplat> + Sync,
    ) -> BinnedSplats {
        let (mut splats, source_indices) = sorted_by_depth(project_in_batches(count, project));
        splats.truncate(count_within_limit(&splats, size));

        // Each thread fills a band of whole rows, so no two write to the same bin.
        let grid = TileGrid::new(size);
        let rows_per_band = grid.rows.div_ceil(rayon::current_num_threads());
        let mut bins = vec![Vec::new(); grid.tile_count()];
        bins.par_chunks_mut(rows_per_band * grid.columns)
            .enumerate()
            .for_each(|(band, bins)| fill_band(&splats, grid, band * rows_per_band, bins));

        BinnedSplats {
            grid,
            splats,
            source_indices,
            bins,
        }
    }

    /// Replaces the contents of `batch` with the splats of some ranks. They lie far apart in
    /// memory, and fetching them together is several times as fast as fetching each when needed.
    #[inline(always)]
    pub fn fetch(&self, ranks: &[u32], batch: &mut Vec<ProjectedSplat>) {
        batch.clear();
        batch.extend(ranks.iter().map(|&rank| self.splats[rank as usize]));
    }
}

impl HeapBytes for BinnedSplats {
    fn heap_bytes(&self) -> usize {
        let bin_entries: usize = self.bins.iter().map(Vec::capacity).sum();
        self.splats.capacity() * size_of::<ProjectedSplat>()
            + (self.source_indices.capacity() + bin_entries) * size_of::<u32>()
            + self.bins.capacity() * size_of::<Vec<u32>>()
    }
}

/// The visible splats among [`PROJECTION_BATCH`] source indices, each with its source index.
type Batch = Vec<(ProjectedSplat, u32)>;

fn project_in_batches(
    count: usize,
    project: impl Fn(usize) -> Option<ProjectedSplat> + Sync,
) -> Vec<Batch> {
    let project_batch = |batch: usize| {
        let indices = batch * PROJECTION_BATCH..count.min((batch + 1) * PROJECTION_BATCH);
        indices
            .filter_map(|index| Some((project(index)?, index as u32)))
            .collect()
    };
    let batches = 0..count.div_ceil(PROJECTION_BATCH);
    batches.into_par_iter().map(project_batch).collect()
}

/// The splats from near to far, and their source indices.
fn sorted_by_depth(batches: Vec<Batch>) -> (Vec<ProjectedSplat>, Vec<u32>) {
    // Integer keys sort much faster than the splats would. The bits of a positive float rise with
    // its value, so the inverted bits of the inverse depth put the nearest first. The low half of a
    // key says where the splat is among the batches, and breaks ties.
    let mut keys = Vec::with_capacity(batches.iter().map(Vec::len).sum());
    for (first_slot, batch) in (0..).step_by(PROJECTION_BATCH).zip(&batches) {
        for (slot, (splat, _)) in (first_slot..).zip(batch) {
            keys.push(u64::from(!splat.inverse_depth.to_bits()) << 32 | slot);
        }
    }
    keys.par_sort_unstable();

    keys.par_iter()
        .map(|&key| key as u32 as usize)
        .map(|slot| batches[slot / PROJECTION_BATCH][slot % PROJECTION_BATCH])
        .unzip()
}

/// How many of the nearest splats fit within [`MAX_BIN_ENTRIES`], going by their bounding boxes.
fn count_within_limit(splats: &[ProjectedSplat], size: SizePx) -> usize {
    let picture_px = Vec2::new(size.width as f32, size.height as f32);
    let mut entries = 0.0;
    for (rank, splat) in splats.iter().enumerate() {
        let size_in_tiles = (splat.reach_px * 2.0).min(picture_px) / TILE_PX as f32 + 1.0;
        entries += f64::from(size_in_tiles.element_product());
        if entries > MAX_BIN_ENTRIES {
            return rank;
        }
    }
    splats.len()
}

/// Fills the bins of some whole rows of tiles, which start at `first_row` of the grid.
fn fill_band(splats: &[ProjectedSplat], grid: TileGrid, first_row: usize, bins: &mut [Vec<u32>]) {
    let top_px = first_row * TILE_PX;
    let bottom_px = (top_px + bins.len() / grid.columns * TILE_PX).min(grid.size.height as usize);

    // Rounding is done from the top of the picture, so that it does not depend on the bands.
    let pixel_rows_in_band = |span: Span| {
        let rows = span.pixels(0.0, bottom_px);
        rows.start.saturating_sub(top_px)..rows.end.saturating_sub(top_px)
    };

    for (rank, splat) in (0..).zip(splats) {
        if pixel_rows_in_band(Span::around(splat.centre_px.y, splat.reach_px.y)).is_empty() {
            continue;
        }

        let horizontal_span = Span::around(splat.centre_px.x, splat.reach_px.x);
        let pixel_columns = horizontal_span.pixels(0.0, grid.size.width as usize);
        for column in pixel_columns.start / TILE_PX..pixel_columns.end.div_ceil(TILE_PX) {
            let left_px = (column * TILE_PX) as f32;
            let pixel_rows = pixel_rows_in_band(vertical_span(splat, left_px, TILE_PX));
            if pixel_rows.is_empty() {
                continue;
            }
            for row in pixel_rows.start / TILE_PX..pixel_rows.end.div_ceil(TILE_PX) {
                bins[row * grid.columns + column].push(rank);
            }
        }
    }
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
        assert_eq!(binned.bins, [vec![1], vec![0, 1], vec![1], vec![1]]);
    }
}
