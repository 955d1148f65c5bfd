//! How a layer is divided into tiles, blocks, pixels and samples.
//!
//! - A *tile* is 64×64 pixels. It is drawn from start to finish while it is in the CPU's cache.
//! - A *block* is 8×8 pixels, and each *row pair*, two rows of its pixels, fills one vector.
//! - A pixel has four *samples*, at the standard positions that graphics hardware uses for 4× MSAA.
//!   Each is at a different height, so the samples lie on evenly spaced horizontal *lines*, four to
//!   a row of pixels, with one sample in each column. Lines are numbered from the top.
//! - Polygons' corners are in *subpixels*, of which a pixel has [`SUBPIXELS`] each way.

use reelwright_draw::lower::{SAMPLE_X_BY_ROW_PX, SUBPIXELS};
use reelwright_util::SizePx;

pub(crate) const TILE_PX: usize = 64;
pub(crate) const BLOCK_PX: usize = 8;

/// The pixels in a vector, and the row pairs in a block.
pub(crate) const LANES: usize = 2 * BLOCK_PX;
pub(crate) const ROW_PAIRS: usize = BLOCK_PX / 2;
pub(crate) const LINES_PER_PX: usize = 4;
pub(crate) const BLOCK_LINES: usize = BLOCK_PX * LINES_PER_PX;
pub(crate) const TILE_LINES: i32 = (TILE_PX * LINES_PER_PX) as i32;
pub(crate) const SUBPIXELS_PER_LINE: i32 = SUBPIXELS / LINES_PER_PX as i32;

/// For sixteen lines from the top of a pixel, how far their samples are from the pixels' left sides.
pub(crate) const SAMPLE_X_PX: [f32; LANES] = {
    let [a, b, c, d] = SAMPLE_X_BY_ROW_PX;
    [a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d]
};

/// The first line at or below a height in subpixels.
///
/// A polygon covers the lines `first_line_from(top)..first_line_from(bottom)`. So a sample exactly
/// on its top is inside it, and one on its bottom is not, as the "top-left rule" of GPUs requires.
pub(crate) fn first_line_from(y: i32) -> i32 {
    // Line `n` is at `(n + ½) × SUBPIXELS_PER_LINE`. This solves for `n`, and rounds up.
    (y + SUBPIXELS_PER_LINE / 2 - 1) >> SUBPIXELS_PER_LINE.ilog2()
}

/// How many tiles a layer has across and down. The last ones may reach past its edges.
pub(crate) fn tile_counts(size: SizePx) -> [usize; 2] {
    [size.width, size.height].map(|side| (side as usize).div_ceil(TILE_PX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_is_an_eighth_of_a_pixel_down() {
        let eighth = SUBPIXELS / 8;
        assert_eq!(first_line_from(0), 0);
        assert_eq!(first_line_from(eighth), 0);
        assert_eq!(first_line_from(eighth + 1), 1);
        assert_eq!(first_line_from(SUBPIXELS), 4);
    }

    #[test]
    fn a_part_of_a_tile_counts() {
        assert_eq!(tile_counts(SizePx::new(1920, 1080)), [30, 17]);
    }
}
