//! The CPU back end, and the reference: its bytes are the same for any instruction set and any number of threads.
//!
//! A layer is cut into tiles that fit the cache, and a tile into blocks of 8×8 pixels. A block has no buffer of samples:
//! it is a short list of pieces, each a mask of samples with one depth plane and one fill. Opaque polygons are shaded at
//! the end, where they still show. Vector code always works on 256 bits, whatever the hardware's width.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod block;
mod colors;
mod extent;
mod fetch;
mod finish;
mod gathered;
mod held;
mod mask;
mod outline;
mod pixel;
mod screen;
mod setup;
mod shade;
mod shader;
mod tile;

pub use held::Held;

use fearless_simd::{Level, dispatch};
use held::Cel;
use rayon::prelude::*;
use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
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
        let levels = [(
            if cfg!(target_arch = "aarch64") {
                "neon"
            } else {
                "baseline"
            },
            Some(best),
        )];
        levels
            .into_iter()
            .filter_map(|(name, level)| {
                Some(Rasterizer {
                    level: level?,
                    name,
                })
            })
            .collect()
    }

    /// The fastest that this CPU can run.
    pub fn fastest() -> Rasterizer {
        Rasterizer::available()[0]
    }

    /// The name of its instruction set.
    pub fn instruction_set(&self) -> &'static str {
        self.name
    }

    /// Draws layers into `picture`, whose memory is used again. Any that `held` has may have been left empty.
    pub fn draw(&self, layers: &[Layer], held: &mut Held, picture: &mut Picture) {
        let (mut cels, last_readers) = (
            Vec::<Cel>::with_capacity(layers.len()),
            held::last_readers(layers),
        );
        // What this frame has no use for goes before anything new is made.
        held.cels
            .retain(|name, _| layers.iter().any(|layer| layer.name == Some(*name)));
        let mut spares = held.spares(picture);
        for (index, layer) in layers.iter().enumerate() {
            let is_composite = held::is_composite(layer, layers);
            let mut cel = layer
                .name
                .and_then(|name| held.cels.remove(&name))
                .filter(|_| !is_composite)
                .unwrap_or_default();
            if is_composite {
                cel.picture = spares.take();
            }
            if cel.digest != Some(layer.digest) {
                self.draw_tiles(layer, &layers[..index], &cels, &mut cel);
            }
            for source in (0..index).filter(|&source| last_readers[source] == index) {
                spares.give(&mut cels[source].finished);
                if held::is_composite(&layers[source], layers) {
                    spares.give(&mut cels[source].picture);
                }
            }
            let is_last = index + 1 == layers.len();
            if is_composite && (is_last || layer.post.is_some()) {
                std::mem::swap(&mut cel.picture, &mut cel.finished);
                self.finish(layer, None, &mut cel.finished);
            } else if is_last || layer.post.is_some() {
                cel.finished = spares.take();
                self.finish(layer, Some(&cel.picture), &mut cel.finished);
            }
            cels.push(cel);
        }
        cels.last_mut()
            .into_iter()
            .for_each(|last| std::mem::swap(picture, &mut last.finished));
        let kept = layers
            .iter()
            .zip(cels)
            .filter(|(layer, _)| !held::is_composite(layer, layers));
        held.cels = kept
            .filter_map(|(layer, cel)| Some((layer.name?, cel)))
            .collect();
        held.spares = spares.into_wanted();
    }

    fn draw_tiles(&self, layer: &Layer, earlier: &[Layer], drawn: &[Cel], cel: &mut Cel) {
        thread_local!(static TILE: RefCell<Tile> = RefCell::new(Tile::new()));
        let sources = earlier.iter().zip(drawn).map(|(layer, cel)| {
            if layer.post.is_some() {
                &cel.finished
            } else {
                &cel.picture
            }
        });
        let keys = held::tile_keys(layer, earlier);
        let stale: Vec<_> = keys
            .iter()
            .enumerate()
            .map(|(place, key)| cel.tile_keys.get(place) != Some(key))
            .collect();
        let setup = Setup::new(layer, &sources.collect::<Vec<_>>(), &stale);
        cel.picture.resize(layer.size);
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut cel.picture.pixels);
        let strip_length = (layer.size.width as usize * TILE_PX).max(1);
        words.par_chunks_mut(strip_length).enumerate().for_each(|(tile_y, strip)| {
            TILE.with_borrow_mut(|tile| {
                for tile_x in (0..setup.tiles_across).filter(|tile_x| stale[tile_y * setup.tiles_across + tile_x]) {
                    dispatch!(self.level, simd => tile.draw(simd, &setup, [tile_x, tile_y], strip));
                }
            });
        });
        (cel.digest, cel.tile_keys) = (Some(layer.digest), keys);
    }

    /// Applies a layer's post effects to a copy of `drawn`, or if there is none to what `finished` already shows.
    fn finish(&self, layer: &Layer, drawn: Option<&Picture>, finished: &mut Picture) {
        finished.resize(layer.size);
        let width = (layer.size.width as usize).max(1);
        finished.pixels.par_chunks_mut(width).enumerate().with_min_len(TILE_PX).for_each(|(y, row)| {
            drawn.inspect(|drawn| row.copy_from_slice(&drawn.pixels[y * width..][..width]));
            if let Some(effects) = &layer.post {
                dispatch!(self.level, simd => finish::finish(simd, bytemuck::cast_slice_mut(row), effects, layer.size, y));
            }
        });
    }
}
