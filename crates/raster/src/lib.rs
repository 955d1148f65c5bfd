//! The CPU back end, and the reference: its bytes are the same for any instruction set and any number of threads.
//!
//! A layer is cut into tiles that fit the cache, and a tile into blocks of 8×8 pixels. A block stays one colour and
//! one depth plane until an edge crosses it. Opaque triangles leave only their number behind, and are shaded at the end
//! where they still show. Vector code always works on eight lanes, whatever the hardware's width.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod block;
mod coverage;
mod fetch;
mod pixel;
mod setup;
mod shade;
mod tile;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use reelwright_draw::lower::{Layer, lower};
use reelwright_draw::{Frame, Picture};
use reelwright_util::SizePx;
use setup::Setup;
use std::cell::RefCell;
use tile::{TILE_PX, Tile};

/// Draws frames on the threads of the current rayon pool.
#[derive(Clone, Copy, Debug)]
pub struct Rasterizer {
    level: Level,
    name: &'static str,
}

impl Rasterizer {
    /// One for each instruction set that this CPU has, fastest first.
    pub fn available() -> Vec<Rasterizer> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "baseline" }, Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Rasterizer { level: level?, name })).collect()
    }

    /// The fastest that this CPU can run.
    pub fn fastest() -> Rasterizer {
        Rasterizer::available()[0]
    }

    /// The name of its instruction set.
    pub fn instruction_set(&self) -> &'static str {
        self.name
    }

    /// Draws `frame` into `picture`, whose memory is used again.
    pub fn draw(&self, frame: &Frame, picture: &mut Picture) {
        let layers = lower(frame);
        let Some((last, offscreen)) = layers.split_last() else { return };
        let mut earlier = Vec::with_capacity(offscreen.len());
        for layer in offscreen {
            let mut picture = Picture::clear(SizePx::new(0, 0));
            self.draw_layer(layer, &earlier, &mut picture);
            earlier.push(picture);
        }
        self.draw_layer(last, &earlier, picture);
    }

    fn draw_layer(&self, layer: &Layer, earlier: &[Picture], picture: &mut Picture) {
        thread_local!(static TILE: RefCell<Tile> = RefCell::new(Tile::new()));
        if picture.size != layer.size {
            *picture = Picture::clear(layer.size);
        }
        let setup = Setup::new(layer, earlier);
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut picture.pixels);
        let strip_length = (layer.size.width as usize * TILE_PX).max(1);
        words.par_chunks_mut(strip_length).enumerate().for_each(|(tile_y, strip)| {
            TILE.with_borrow_mut(|tile| {
                for tile_x in 0..setup.tiles_across {
                    dispatch!(self.level, simd => tile.draw(simd, &setup, [tile_x, tile_y], strip));
                }
            });
        });
    }
}
