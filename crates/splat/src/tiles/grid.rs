//! Divides a picture into square tiles, and a tile into strips.
//!
//! A *strip* is eight pixels side by side, which fill the *lanes* of one SIMD vector. Tiles in a
//! picture, and strips and pixels in a tile, are all numbered in rows from the top left.

use glam::{UVec2, Vec2};
use reelwright_util::SizePx;

/// The side of a tile.
pub(crate) const TILE_PX: usize = 16;
pub(crate) const PIXELS_PER_TILE: usize = TILE_PX * TILE_PX;

/// The number of pixels in a strip.
pub(crate) const LANES: usize = 8;
pub(crate) const STRIPS_PER_TILE: usize = PIXELS_PER_TILE / LANES;

/// The tiles that cover a picture. Those on the right and at the bottom may overhang it.
#[derive(Clone, Copy)]
pub(crate) struct TileGrid {
    /// The size of the picture.
    pub size: SizePx,
    pub columns: usize,
    pub rows: usize,
}

/// Where one pixel is, both in its tile and in the picture.
#[derive(Clone, Copy)]
pub(crate) struct TilePixel {
    pub strip: usize,
    pub lane: usize,
    pub index_in_picture: usize,
}

impl TileGrid {
    pub fn new(size: SizePx) -> TileGrid {
        TileGrid {
            size,
            columns: (size.width as usize).div_ceil(TILE_PX),
            rows: (size.height as usize).div_ceil(TILE_PX),
        }
    }

    pub fn tile_count(&self) -> usize {
        self.columns * self.rows
    }

    /// A tile's top left corner.
    pub fn origin_px(&self, tile: usize) -> Vec2 {
        let column = tile % self.columns;
        let row = tile / self.columns;
        UVec2::new(column as u32, row as u32).as_vec2() * TILE_PX as f32
    }

    /// Those of a tile's pixels that are inside the picture.
    pub fn pixels(&self, tile: usize) -> impl Iterator<Item = TilePixel> + use<> {
        let left = tile % self.columns * TILE_PX;
        let top = tile / self.columns * TILE_PX;
        let picture_width = self.size.width as usize;
        let width = TILE_PX.min(picture_width - left);
        let height = TILE_PX.min(self.size.height as usize - top);

        let pixel_at = move |x: usize, y: usize| TilePixel {
            strip: (y * TILE_PX + x) / LANES,
            lane: x % LANES,
            index_in_picture: (top + y) * picture_width + left + x,
        };
        (0..height).flat_map(move |y| (0..width).map(move |x| pixel_at(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tiles_cover_each_pixel_once() {
        let grid = TileGrid::new(SizePx::new(37, 18));
        assert_eq!(grid.tile_count(), 3 * 2);

        let pixels = (0..grid.tile_count()).flat_map(|tile| grid.pixels(tile));
        let mut indices: Vec<_> = pixels.map(|pixel| pixel.index_in_picture).collect();
        indices.sort_unstable();
        assert_eq!(indices, Vec::from_iter(0..37 * 18));
    }
}
