//! Draws one layer into its picture, sharing the work among the threads of the current rayon pool.
//!
//! Each task is one row of tiles, which is a contiguous strip of the picture. No tile reads
//! another, so the result does not depend on how the tasks are shared out.

use crate::grid::TILE_PX;
use crate::pixel::PackedRgba;
use crate::post;
use crate::setup::LayerSetup;
use crate::spares::empty_picture;
use crate::tile::Tile;
use crate::tile_keys::{TileKey, tile_keys};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
use reelwright_util::{Digest, HeapBytes};
use std::cell::RefCell;

thread_local! {
    /// Working memory only: nothing in it carries over from one tile to the next.
    static TILE: RefCell<Tile> = RefCell::new(Tile::new());
}

/// A layer's pictures, and a record of what they were drawn from.
pub(crate) struct DrawnLayer {
    /// The digest of the layer that `picture` shows, or `None` before the first is drawn.
    pub digest: Option<Digest>,
    /// A hash of what each tile of `picture` was drawn from.
    tile_keys: Vec<TileKey>,
    /// The picture before post effects. Film grain changes on every frame, but this picture can
    /// often be reused.
    pub picture: Picture,
    /// The picture after post effects. It is kept only until its last reader has been drawn.
    pub finished: Picture,
}

impl Default for DrawnLayer {
    fn default() -> DrawnLayer {
        DrawnLayer {
            digest: None,
            tile_keys: Vec::new(),
            picture: empty_picture(),
            finished: empty_picture(),
        }
    }
}

impl HeapBytes for DrawnLayer {
    fn heap_bytes(&self) -> usize {
        let key_bytes = size_of_val(self.tile_keys.as_slice());
        key_bytes + self.picture.heap_bytes() + self.finished.heap_bytes()
    }
}

impl DrawnLayer {
    /// Makes `picture` show `layer`, by drawing only the *dirty* tiles: those whose keys have
    /// changed.
    ///
    /// `earlier` are the frame's layers before `layer`, and `earlier_drawn` are their pictures.
    pub fn update(
        &mut self,
        level: Level,
        layer: &Layer,
        earlier: &[Layer],
        earlier_drawn: &[DrawnLayer],
    ) {
        if self.digest == Some(layer.digest) {
            return;
        }

        let keys = tile_keys(layer, earlier);
        let is_dirty: Vec<_> = (0..keys.len())
            .map(|tile| self.tile_keys.get(tile) != Some(&keys[tile]))
            .collect();
        let sources: Vec<_> = std::iter::zip(earlier, earlier_drawn)
            .map(|(source, drawn)| drawn.as_source(source))
            .collect();

        let setup = LayerSetup::new(layer, &sources, &is_dirty);
        self.picture.resize(layer.size);
        draw_tiles(level, &setup, &is_dirty, &mut self.picture);

        self.digest = Some(layer.digest);
        self.tile_keys = keys;
    }

    /// The picture that later layers read.
    fn as_source(&self, layer: &Layer) -> &Picture {
        if layer.post.is_some() {
            &self.finished
        } else {
            &self.picture
        }
    }

    /// Makes `finished` from a copy of `picture`, in the memory of `spare`.
    pub fn finish_copy(&mut self, level: Level, layer: &Layer, spare: Picture) {
        self.finished = spare;
        finish_rows(level, layer, Some(&self.picture), &mut self.finished);
    }

    /// Turns `picture` into `finished`. That saves a copy, but leaves nothing for the next frame.
    pub fn finish_in_place(&mut self, level: Level, layer: &Layer) {
        std::mem::swap(&mut self.picture, &mut self.finished);
        finish_rows(level, layer, None, &mut self.finished);
    }
}

/// Draws the dirty tiles into `picture`, with the instruction set `level`.
fn draw_tiles(level: Level, setup: &LayerSetup, is_dirty: &[bool], picture: &mut Picture) {
    let strip_length = (picture.size.width as usize * TILE_PX).max(1);
    let pixels: &mut [PackedRgba] = bytemuck::cast_slice_mut(&mut picture.pixels);

    let draw_strip = |(row, strip): (usize, &mut [PackedRgba])| {
        TILE.with_borrow_mut(|tile| {
            for column in 0..setup.tiles_across {
                if is_dirty[row * setup.tiles_across + column] {
                    dispatch!(level, simd => tile.draw(simd, setup, [column, row], strip));
                }
            }
        });
    };
    pixels
        .par_chunks_mut(strip_length)
        .enumerate()
        .for_each(draw_strip);
}

/// Fills `finished` with a layer's picture after its post effects. That picture is `source` if
/// there is one, and otherwise `finished` itself.
fn finish_rows(level: Level, layer: &Layer, source: Option<&Picture>, finished: &mut Picture) {
    finished.resize(layer.size);
    let width = (layer.size.width as usize).max(1);
    let rows = finished.pixels.par_chunks_mut(width).enumerate();
    rows.with_min_len(TILE_PX).for_each(|(y, row)| {
        let row = bytemuck::cast_slice_mut(row);
        let source =
            source.map(|source| bytemuck::cast_slice(&source.pixels[y * width..][..width]));
        if let Some(effects) = &layer.post {
            dispatch!(level, simd => post::apply_to_row(simd, effects, layer.size, y, source, row));
        } else if let Some(source) = source {
            row.copy_from_slice(source);
        }
    });
}
