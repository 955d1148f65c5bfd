//! The loss of a cloud of splats against one photograph, and its gradient.
//!
//! The gradient is found by backpropagation, in two stages. The first goes from the pixels of each
//! tile to the ellipses that cover them (`blend_gradient`). The second goes from a splat's ellipse
//! to its row of parameters (`projection_gradient`), and is run for one splat at a time.
//!
//! A splat's *rank* is its place among the splats that show in the photograph, from near to far.

use super::blend_gradient::TileGradient;
use super::photo::Photo;
use super::projection_gradient::{self, EllipseGradient};
use crate::camera::PinholeCamera;
use crate::render::bin_cloud;
use crate::tiles::bins::BinnedSplats;
use glam::Vec3;
use rayon::prelude::*;
use reelwright_formats::splat::Cloud;

/// Tiles differ greatly in cost, so threads take only a few at a time.
const MAX_TILES_PER_TASK: usize = 4;

/// How a cloud differs from one photograph, and how each splat could lessen the difference.
pub struct Gradient {
    /// The loss, summed over pixels and colour channels.
    pub loss: f64,
    /// The mean of the squared error over pixels and colour channels.
    pub squared_error: f32,
    camera: PinholeCamera,
    binned: BinnedSplats,
    gradients_by_rank: Vec<EllipseGradient>,
}

impl Gradient {
    /// Compares a cloud with a photograph, after laying both over the colour `background`.
    pub fn of(cloud: &Cloud, photo: &Photo, background: Vec3) -> Gradient {
        let binned = bin_cloud(cloud, &photo.camera);
        let tiles: Vec<_> = (0..binned.grid.tile_count())
            .into_par_iter()
            .with_max_len(MAX_TILES_PER_TASK)
            .map(|tile| TileGradient::new(&binned, tile, photo, background))
            .collect();

        // One thread adds the tiles up in order, so that the sums do not depend on the threads.
        let mut gradients_by_rank = vec![EllipseGradient::default(); binned.splats.len()];
        for (index, tile) in tiles.iter().enumerate() {
            for (gradient, rank) in tile.gradients.iter().zip(binned.bin(index)) {
                gradients_by_rank[rank as usize].add(gradient);
            }
        }

        let sum_of_squares: f32 = tiles.iter().map(|tile| tile.sum_of_squares).sum();
        Gradient {
            loss: tiles.iter().map(|tile| f64::from(tile.loss)).sum(),
            squared_error: sum_of_squares / (3 * photo.camera.size.area()) as f32,
            camera: photo.camera,
            binned,
            gradients_by_rank,
        }
    }

    /// For each of the cloud's `count` splats, its rank, or `None` if it has no effect on the loss.
    pub fn ranks(&self, count: usize) -> Vec<Option<u32>> {
        let mut ranks = vec![None; count];
        for (rank, gradient) in self.gradients_by_rank.iter().enumerate() {
            if gradient.absolute_sum > 0.0 {
                ranks[self.binned.source_indices[rank] as usize] = Some(rank as u32);
            }
        }
        ranks
    }

    /// Writes the loss's derivative with respect to each number in the `row` of the splat of some
    /// rank. Returns the sum of the magnitudes of its pixels' gradients, which is high if the splat
    /// fits badly.
    pub fn write_row_gradient(&self, rank: u32, row: &[f32], row_gradient: &mut [f32]) -> f32 {
        let splat = &self.binned.splats[rank as usize];
        let gradient = &self.gradients_by_rank[rank as usize];
        projection_gradient::backpropagate(splat, gradient, row, &self.camera, row_gradient);
        gradient.absolute_sum
    }
}
