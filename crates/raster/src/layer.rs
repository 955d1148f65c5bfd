//! Draws one layer into its picture, sharing the work among the threads of the current rayon pool.
//!
//! Each task is one row of tiles, which is a contiguous strip of the picture. No tile reads
//! another, so the result does not depend on how the tasks are shared out.

use crate::bands::{Bands, PolygonRun};
use crate::grid::{TILE_PX, tile_counts};
use crate::pixel::PackedRgba;
use crate::post;
use crate::setup::LayerSetup;
use crate::shader::Shader;
use crate::spares::empty_picture;
use crate::tile::Tile;
use crate::tile_keys::{TileKey, tile_keys};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
use reelwright_util::{Digest, HeapBytes};
use std::cell::RefCell;

/// When every tile has changed for this many frames, the next is unlikely to reuse any, and keeping
/// a copy of the picture would only cost time.
const ALL_CHANGED_FRAMES_TO_GIVE_UP: u32 = 2;

thread_local! {
    /// Working memory only: nothing in it carries over from one tile to the next.
    static TILE: RefCell<Tile> = RefCell::new(Tile::new());
}

/// A layer's pictures, and a record of what they were drawn from.
pub(crate) struct DrawnLayer {
    /// The digest of the layer that `picture` shows, or `None` if it shows none.
    pub digest: Option<Digest>,
    /// A hash of what each tile was last drawn from.
    tile_keys: Vec<TileKey>,
    /// For how many frames in a row every tile has changed, as it does under a moving camera.
    all_changed_frames: u32,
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
            all_changed_frames: 0,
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

/// How a layer's `finished` picture is made.
pub(crate) enum Finishing {
    /// Nothing reads it.
    Skip,
    /// From a copy of `picture`, in the memory of this spare.
    Copy(Picture),
    /// From `picture` itself. That saves a copy, but leaves nothing for the next frame.
    InPlace,
}

impl DrawnLayer {
    /// Makes `picture` show `layer`, by drawing only the *dirty* tiles: those whose keys have
    /// changed. Then makes `finished` from it.
    ///
    /// `earlier` are the frame's layers before `layer`, and `earlier_drawn` are their pictures.
    pub fn update(
        &mut self,
        level: Level,
        layer: &Layer,
        earlier: &[Layer],
        earlier_drawn: &[DrawnLayer],
        finishing: Finishing,
    ) {
        let is_dirty = self.renew_tile_keys(layer, earlier);
        let finishing = match finishing {
            Finishing::Copy(spare) if self.all_changed_frames >= ALL_CHANGED_FRAMES_TO_GIVE_UP => {
                self.picture = spare;
                Finishing::InPlace
            }
            finishing => finishing,
        };
        let sources: Vec<_> = std::iter::zip(earlier, earlier_drawn)
            .map(|(source, drawn)| drawn.as_source(source))
            .collect();
        let painter = Painter {
            level,
            layer,
            shaders: &Shader::of_batches(layer, &sources),
            is_dirty: &is_dirty,
        };

        self.picture.resize(layer.size);
        let mut strips: Vec<_> = strips_of(&mut self.picture)
            .enumerate()
            .map(|(row, pixels)| Strip {
                row,
                pixels,
                finished: FinishedStrip::None,
            })
            .collect();
        match finishing {
            Finishing::Skip => painter.draw(&mut strips),
            Finishing::Copy(spare) => {
                self.finished = spare;
                self.finished.resize(layer.size);
                for (strip, copy) in strips.iter_mut().zip(strips_of(&mut self.finished)) {
                    strip.finished = FinishedStrip::Copy(copy);
                }
                painter.draw(&mut strips);
            }
            Finishing::InPlace => {
                for strip in &mut strips {
                    strip.finished = FinishedStrip::InPlace;
                }
                painter.draw(&mut strips);
                std::mem::swap(&mut self.picture, &mut self.finished);
                self.digest = None;
            }
        }
    }

    /// Records that `picture` is about to show `layer`, and says of each tile whether it is dirty.
    fn renew_tile_keys(&mut self, layer: &Layer, earlier: &[Layer]) -> Vec<bool> {
        if self.digest == Some(layer.digest) {
            self.all_changed_frames = 0;
            return vec![false; self.tile_keys.len()];
        }
        let keys = tile_keys(layer, earlier);
        let has_changed = |tile: usize| self.tile_keys.get(tile) != Some(&keys[tile]);
        let is_dirty = (0..keys.len())
            .map(|tile| self.digest.is_none() || has_changed(tile))
            .collect();

        let all_changed = !self.tile_keys.is_empty() && (0..keys.len()).all(has_changed);
        self.all_changed_frames = if all_changed {
            self.all_changed_frames + 1
        } else {
            0
        };
        self.digest = Some(layer.digest);
        self.tile_keys = keys;
        is_dirty
    }

    /// The picture that later layers read.
    fn as_source(&self, layer: &Layer) -> &Picture {
        if layer.post.is_some() {
            &self.finished
        } else {
            &self.picture
        }
    }
}

/// The pixels of each row of tiles.
fn strips_of(picture: &mut Picture) -> impl Iterator<Item = &mut [PackedRgba]> {
    let strip_length = (picture.size.width as usize * TILE_PX).max(1);
    bytemuck::cast_slice_mut(&mut picture.pixels).chunks_mut(strip_length)
}

/// One row of tiles.
struct Strip<'a> {
    row: usize,
    pixels: &'a mut [PackedRgba],
    finished: FinishedStrip<'a>,
}

/// Where a strip goes after its post effects.
enum FinishedStrip<'a> {
    None,
    Copy(&'a mut [PackedRgba]),
    InPlace,
}

/// Draws a layer's strips, with the instruction set `level`.
struct Painter<'a> {
    level: Level,
    layer: &'a Layer,
    shaders: &'a [Shader<'a>],
    /// For each of the layer's tiles, row by row.
    is_dirty: &'a [bool],
}

impl Painter<'_> {
    fn draw(&self, strips: &mut [Strip]) {
        let bands = Bands::of(self.layer);
        strips
            .par_chunks_mut(bands.rows_each)
            .zip(&bands.runs)
            .for_each(|(strips, runs)| self.draw_band(strips, runs));
    }

    fn draw_band(&self, strips: &mut [Strip], runs: &[PolygonRun]) {
        let [tiles_across, _] = tile_counts(self.layer.size);
        let first_tile = strips[0].row * tiles_across;
        let tiles = first_tile..first_tile + strips.len() * tiles_across;
        let mut is_dirty = vec![false; self.is_dirty.len()];
        is_dirty[tiles.clone()].copy_from_slice(&self.is_dirty[tiles]);

        let setup = LayerSetup::new(self.layer, self.shaders, runs, &is_dirty);
        strips.par_iter_mut().for_each(|strip| {
            self.draw_tiles(&setup, strip);
            // The strip is still in the CPU's cache, as the whole picture would not be.
            self.finish(strip);
        });
    }

    fn draw_tiles(&self, setup: &LayerSetup, strip: &mut Strip) {
        let row = strip.row;
        TILE.with_borrow_mut(|tile| {
            for column in 0..setup.tiles_across {
                if self.is_dirty[row * setup.tiles_across + column] {
                    dispatch!(self.level, simd => tile.draw(simd, setup, [column, row], strip.pixels));
                }
            }
        });
    }

    fn finish(&self, strip: &mut Strip) {
        let width = self.layer.size.width as usize;
        let rows = (strip.row * TILE_PX..).zip(strip.pixels.chunks_mut(width));
        match &mut strip.finished {
            FinishedStrip::None => {}
            FinishedStrip::InPlace => rows.for_each(|(y, row)| self.finish_row(y, None, row)),
            FinishedStrip::Copy(finished) => {
                for ((y, source), row) in rows.zip(finished.chunks_mut(width)) {
                    self.finish_row(y, Some(source), row);
                }
            }
        }
    }

    /// Applies the post effects to row `y`, which is read from `source` if there is one.
    fn finish_row(&self, y: usize, source: Option<&[PackedRgba]>, row: &mut [PackedRgba]) {
        let size = self.layer.size;
        if let Some(effects) = &self.layer.post {
            dispatch!(self.level, simd => post::apply_to_row(simd, effects, size, y, source, row));
        } else if let Some(source) = source {
            row.copy_from_slice(source);
        }
    }
}
