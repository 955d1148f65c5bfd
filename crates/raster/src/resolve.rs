//! The multisample resolve: turns the samples of a finished block of 8×8 pixels into its pixels.
//!
//! A block is a list of *fragments*, each of which covers some samples and has one colour in each
//! pixel. So a pixel is the sum of the fragments' colours, weighted by how many of its four samples
//! each one covers.

use crate::block::Block;
use crate::compositor::Compositor;
use crate::grid::{BLOCK_PX, LINES_PER_PX, ROW_PAIRS};
use crate::mask::{self, StoredMask};
use crate::pixel::{BlockPixels, EVEN_BYTES};
use crate::setup::LayerSetup;
use fearless_simd::prelude::*;
use fearless_simd::{u16x32, u32x16};
use glam::IVec2;

/// Writes the pixels of the block at `corner_px` to `pixels`.
///
/// Each is the mean of its samples. In a depth-normal buffer, whose values cannot be averaged, it
/// is its first sample instead.
#[inline(always)]
pub(crate) fn resolve<S: Simd>(
    simd: S,
    setup: &LayerSetup,
    compositor: &Compositor,
    block: &Block,
    corner_px: IVec2,
    pixels: &mut BlockPixels,
) {
    // A lone fragment covers every sample, so its colours are already the result.
    if let [lone] = &block.fragments[..] {
        compositor.read_fill(simd, setup, lone.fill, corner_px, 0..ROW_PAIRS, pixels);
        return;
    }

    let is_depth_normals = setup.layer.is_depth_normals;
    let mut sums = SampleSums::new(simd);
    let mut own = BlockPixels::default();
    for fragment in &block.fragments {
        let pairs = mask::touched_pairs(mask::load(simd, fragment.mask));
        compositor.read_fill(simd, setup, fragment.fill, corner_px, pairs, &mut own);
        if is_depth_normals {
            copy_first_samples(&own, &fragment.mask, pixels);
        } else {
            sums.add(simd, &own, &fragment.mask);
        }
    }
    if !is_depth_normals {
        sums.write_means(pixels);
    }
}

/// For each row pair, two vectors of 16-bit sums: red and blue, and then green and alpha.
struct SampleSums<S: Simd>([[u16x32<S>; 2]; ROW_PAIRS]);

impl<S: Simd> SampleSums<S> {
    /// The sums start at half of their divisor, so that the means are rounded to the nearest.
    #[inline(always)]
    fn new(simd: S) -> Self {
        SampleSums([[u16x32::splat(simd, LINES_PER_PX as u16 / 2); 2]; ROW_PAIRS])
    }

    /// Adds each pixel's colour once for each of its samples in `mask`. Rows that the mask does not
    /// touch may hold anything, since they count for nothing.
    #[inline(always)]
    fn add(&mut self, simd: S, pixels: &BlockPixels, mask: &StoredMask) {
        for (pair, [red_blue, green_alpha]) in self.0.iter_mut().enumerate() {
            let colors = pixels.load(simd, pair);
            let counts = mask::sample_counts(simd, mask, pair);
            *red_blue += (colors & EVEN_BYTES).bitcast::<u16x32<S>>() * counts;
            *green_alpha += (colors.bitcast::<u16x32<S>>() >> 8) * counts;
        }
    }

    /// Divides the sums by four, and packs them.
    #[inline(always)]
    fn write_means(&self, pixels: &mut BlockPixels) {
        for (pair, &[red_blue, green_alpha]) in self.0.iter().enumerate() {
            let means = red_blue >> 2 | (green_alpha >> 2) << 8;
            pixels.store(pair, means.bitcast::<u32x16<S>>());
        }
    }
}

/// Copies those pixels whose first sample is in `mask`.
fn copy_first_samples(from: &BlockPixels, mask: &StoredMask, to: &mut BlockPixels) {
    for row in 0..BLOCK_PX {
        let first_line = mask[row * LINES_PER_PX];
        for column in 0..BLOCK_PX {
            if first_line >> column & 1 == 1 {
                to.rows_mut()[row][column] = from.rows()[row][column];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{BLUE, RED, draw_art, pixel, stripe};
    use reelwright_util::Srgba;

    #[test]
    fn each_quarter_of_a_pixel_holds_one_sample() {
        for (right_px, level) in [(2.0, 0), (2.25, 64), (2.5, 128), (2.75, 191), (3.0, 255)] {
            let picture = draw_art(vec![stripe(0.0, right_px, Srgba::WHITE)]);
            assert_eq!(pixel(&picture, 2, 5), [level; 4], "{right_px}");
        }
    }

    #[test]
    fn no_background_shows_between_shapes_that_meet_within_a_pixel() {
        let picture = draw_art(vec![stripe(0.0, 2.5, RED), stripe(2.5, 5.0, BLUE)]);
        assert_eq!(pixel(&picture, 2, 0), [128, 0, 128, 255]);
    }

    #[test]
    fn only_the_first_line_of_a_row_holds_first_samples() {
        let mut mask = StoredMask::default();
        mask[..4].copy_from_slice(&[0b010, 0b101, 0b101, 0b101]);

        let mut pixels = BlockPixels::default();
        copy_first_samples(&BlockPixels::solid(7), &mask, &mut pixels);
        assert_eq!(pixels.rows()[0][..3], [0, 7, 0]);
    }
}
