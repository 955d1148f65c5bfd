//! A block of 8×8 pixels, four samples each, that stays compressed for as long as it can.

use crate::pixel::columns;
use crate::setup::{EIGHTHS, LocalPlane};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

pub(crate) const BLOCK_PX: usize = 8;

/// The standard positions of four samples, in eighths of a pixel. Graphics hardware uses the same.
pub(crate) const SAMPLES: [[i32; 2]; 4] = [[3, 1], [7, 3], [1, 5], [5, 7]];

/// What a sample holds: a packed colour, or, where alpha would be 0, the number of a triangle not yet shaded, plus 1.
pub(crate) type Word = u32;
pub(crate) const LARGEST_DEFERRED: Word = 0x00ff_ffff;

/// The triangle that `word` stands for, if it is not a colour.
#[inline(always)]
pub(crate) fn deferred_triangle(word: Word) -> Option<usize> {
    (1..=LARGEST_DEFERRED).contains(&word).then(|| word as usize - 1)
}

/// Indexed by row, sample and column.
type Samples<T> = [[[T; BLOCK_PX]; SAMPLES.len()]; BLOCK_PX];

#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(crate) struct Block {
    pub words: Samples<Word>,
    /// Depths in a view, and clip levels in art.
    pub depths: Samples<f32>,
    /// While this is set, it stands for all of `words`.
    pub same_word: Option<Word>,
    /// While this is set, it stands for all of `depths`.
    pub same_plane: Option<LocalPlane>,
    /// No sample is further off than this.
    pub furthest: f32,
    /// Whether any word may stand for a triangle.
    pub has_deferred: bool,
}

impl Block {
    pub fn clear(&mut self, background: Word) {
        (self.same_word, self.same_plane) = (Some(background), Some(LocalPlane::level(0.0)));
        (self.furthest, self.has_deferred) = (0.0, false);
    }

    #[inline(always)]
    pub fn expand_words(&mut self) {
        if let Some(word) = self.same_word.take() {
            self.words.as_flattened_mut().fill([word; BLOCK_PX]);
        }
    }

    #[inline(always)]
    pub fn expand_depths<S: Simd>(&mut self, simd: S) {
        let Some(plane) = self.same_plane.take() else { return };
        let plane = SampledPlane::new(simd, plane);
        for (row, samples) in self.depths.iter_mut().enumerate() {
            for (sample, depths) in samples.iter_mut().enumerate() {
                plane.at(row, sample).store_array(depths);
            }
        }
    }
}

/// A plane's values at the samples of a block.
#[derive(Clone, Copy)]
pub(crate) struct SampledPlane<S: Simd> {
    top_row: [f32x8<S>; SAMPLES.len()],
    per_y: f32,
}

impl<S: Simd> SampledPlane<S> {
    #[inline(always)]
    pub fn new(simd: S, plane: LocalPlane) -> Self {
        let corners = columns(simd).to_float::<f32x8<S>>() * plane.per_x + plane.at_corner;
        let mut top_row = [corners; SAMPLES.len()];
        for (values, [x, y]) in top_row.iter_mut().zip(SAMPLES) {
            *values += (plane.per_x * x as f32 + plane.per_y * y as f32) / EIGHTHS as f32;
        }
        SampledPlane { top_row, per_y: plane.per_y }
    }

    #[inline(always)]
    pub fn at(&self, row: usize, sample: usize) -> f32x8<S> {
        self.top_row[sample] + self.per_y * row as f32
    }
}
