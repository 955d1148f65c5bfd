//! Draws one tile from start to finish while it is in the cache.

use crate::block::{BLOCK_PX, Block, LARGEST_DEFERRED, SAMPLES, Word, deferred_triangle};
use crate::coverage::{Candidates, Crossing, Rule, Sampler};
use crate::pixel;
use crate::setup::{Setup, Triangle};
use crate::shade::{BlockShader, Shader, without_alpha};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};
use glam::IVec2;
use reelwright_draw::lower::ClipStep;
use reelwright_draw::{Blend, Practical};

pub(crate) const TILE_PX: usize = 64;
const BLOCKS_ACROSS: usize = TILE_PX / BLOCK_PX;

/// The working memory for a tile. Each thread keeps one.
pub(crate) struct Tile {
    blocks: Vec<Block>,
    lamps: Vec<Practical>,
}

/// What every step within a tile reads.
#[derive(Clone, Copy)]
struct Painter<'a, S> {
    simd: S,
    setup: &'a Setup<'a>,
    /// The lamps that may reach anything in the tile.
    lamps: &'a [Practical],
    corner_px: IVec2,
}

/// What a triangle leaves in the samples that it wins.
#[derive(Clone, Copy)]
enum Mark {
    /// Only its clip level.
    Nothing,
    Word(Word),
    /// Colours worked out now, because they are blended or decide the coverage.
    Shaded(Blend),
}

impl Tile {
    pub fn new() -> Tile {
        Tile { blocks: vec![Block::default(); BLOCKS_ACROSS * BLOCKS_ACROSS], lamps: Vec::new() }
    }

    /// Draws the tile in column `tile_x` and row `tile_y` into `strip`, which holds that row of tiles.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, setup: &Setup, [tile_x, tile_y]: [usize; 2], strip: &mut [Word]) {
        let corner_px = IVec2::new((tile_x * TILE_PX) as i32, (tile_y * TILE_PX) as i32);
        self.lamps.clear();
        if let Some(lighting) = &setup.layer.lighting {
            let (min_px, max_px) = (corner_px.as_vec2(), corner_px.as_vec2() + TILE_PX as f32);
            let reaches =
                |lamp: &&Practical| lighting.camera.may_show_ball(lamp.position_m, lamp.radius_m, min_px, max_px);
            self.lamps.extend(lighting.lights.practicals.iter().filter(reaches));
        }
        for block in &mut self.blocks {
            block.clear(Word::from_le_bytes(setup.layer.background.0));
        }
        let painter = Painter { simd, setup, lamps: &self.lamps, corner_px };
        for &index in &setup.bins[tile_y * setup.tiles_across + tile_x] {
            painter.triangle(index, &mut self.blocks);
        }
        for (index, block) in self.blocks.iter_mut().enumerate() {
            painter.output(block, [index % BLOCKS_ACROSS * BLOCK_PX, index / BLOCKS_ACROSS * BLOCK_PX], strip);
        }
    }
}

impl<'a, S: Simd> Painter<'a, S> {
    #[inline(always)]
    fn triangle(self, index: u32, blocks: &mut [Block]) {
        let triangle = &self.setup.triangles[index as usize];
        let state = self.setup.layer.batches[triangle.batch as usize].state;
        let shader = &self.setup.shaders[triangle.batch as usize];
        let mark = match shader.constant(self.lamps) {
            _ if state.clip != ClipStep::Draw => Mark::Nothing,
            _ if state.blend != Blend::Opaque || matches!(shader, Shader::Card(..)) => Mark::Shaded(state.blend),
            Some(word) => Mark::Word(word),
            None if index < LARGEST_DEFERRED => Mark::Word(index + 1),
            None => Mark::Shaded(Blend::Opaque),
        };
        let (block_px, last) = (BLOCK_PX as i32, IVec2::splat(TILE_PX as i32 - 1));
        let first = (IVec2::from(triangle.min_px) - self.corner_px).max(IVec2::ZERO) / block_px;
        let last = (IVec2::from(triangle.max_px) - self.corner_px).min(last) / block_px;
        let [a, b, c] = &triangle.edges;
        let spreads = [a.spread(block_px), b.spread(block_px), c.spread(block_px)];
        let candidates = Candidates::new(self.simd, triangle, &spreads, self.corner_px.to_array());
        for y in first.y..last.y + 1 {
            let mut left = candidates.in_row(y) & ((2 << last.x) - (1 << first.x));
            while left != 0 {
                let x = left.trailing_zeros() as i32;
                left &= left - 1;
                let corner_px = (self.corner_px + IVec2::new(x, y) * block_px).to_array();
                let Some(crossing) = Crossing::new(triangle, &spreads, corner_px) else { continue };
                let block = &mut blocks[y as usize * BLOCKS_ACROSS + x as usize];
                let Some(rule) = Rule::new(state, triangle, block, corner_px) else { continue };
                match mark {
                    Mark::Shaded(blend) => self.paint(triangle, crossing, rule, blend, corner_px, block),
                    Mark::Word(word) => self.stamp(triangle, crossing, rule, Some(word), corner_px, block),
                    Mark::Nothing => self.stamp(triangle, crossing, rule, None, corner_px, block),
                }
            }
        }
    }

    /// Writes one word, or none, to the samples that a triangle wins.
    #[inline(always)]
    fn stamp(
        self,
        triangle: &Triangle,
        crossing: Crossing,
        rule: Rule,
        word: Option<Word>,
        corner_px: [i32; 2],
        block: &mut Block,
    ) {
        let deferred = word.and_then(deferred_triangle).is_some();
        if rule.wins_whole(crossing, block) {
            if word.is_some() {
                (block.same_word, block.has_deferred) = (word, deferred);
            }
            return;
        }
        let word = word.filter(|_| word != block.same_word);
        if word.is_none() && !rule.stores() {
            return;
        }
        let Some(sampler) = Sampler::new(self.simd, triangle, crossing, rule, corner_px[1]) else { return };
        let everywhere = mask32x8::splat(self.simd, true);
        let Some(word) = word else {
            return sampler.run(
                block,
                #[inline(always)]
                |_, _| everywhere,
                #[inline(always)]
                |_, _, _| {},
            );
        };
        block.expand_words();
        block.has_deferred |= deferred;
        let word = u32x8::splat(self.simd, word);
        sampler.run(
            block,
            #[inline(always)]
            |_, _| everywhere,
            #[inline(always)]
            |_, won, words| replace(won, word, words),
        );
    }

    /// Shades a triangle now, and blends it into the samples that it wins.
    #[inline(always)]
    fn paint(
        self,
        triangle: &Triangle,
        crossing: Crossing,
        rule: Rule,
        blend: Blend,
        corner_px: [i32; 2],
        block: &mut Block,
    ) {
        let simd = self.simd;
        let Some(sampler) = Sampler::new(simd, triangle, crossing, rule, corner_px[1]) else { return };
        let mut colors = self.shade(triangle, corner_px, u8::MAX);
        if colors == [[0; BLOCK_PX]; BLOCK_PX] {
            return;
        }
        let is_card = matches!(self.setup.shaders[triangle.batch as usize], Shader::Card(..));
        // A picture laid on a clear target, as in a transition, has nothing to be blended with.
        let is_first = block.same_word == Some(0) && blend != Blend::Multiply && !is_card;
        if is_first && rule.wins_whole(crossing, block) {
            (block.same_word, block.words) = (None, colors.map(|colors| [colors; SAMPLES.len()]));
            return;
        }
        if blend != Blend::Opaque {
            self.shade_deferred(corner_px, block);
        }
        block.expand_words();
        let mut covered = [u32x8::splat(simd, SAMPLES.len() as u32); BLOCK_PX];
        if is_card {
            for (colors, covered) in colors.iter_mut().zip(&mut covered) {
                let words = u32x8::simd_from(simd, *colors);
                *covered = ((words >> 24) + 32) >> 6;
                without_alpha(words).store_array(colors);
            }
        }
        sampler.run(
            block,
            #[inline(always)]
            |row, sample| covered[row].simd_gt(sample as u32),
            #[inline(always)]
            |row, won, words| {
                replace(
                    won,
                    pixel::blend(blend, u32x8::simd_from(simd, colors[row]), u32x8::simd_from(simd, *words)),
                    words,
                )
            },
        );
    }

    /// A triangle's colours over a block, in the rows whose bits are set. It is kept out of line: it is large, and
    /// called from three places.
    #[inline(never)]
    fn shade(self, triangle: &Triangle, corner_px: [i32; 2], rows: u8) -> [[Word; BLOCK_PX]; BLOCK_PX] {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (shader, varyings) = (&self.setup.shaders[triangle.batch as usize], triangle.varyings as usize);
                let shader = BlockShader::new(shader, &self.setup.varyings[varyings], self.lamps, corner_px);
                shader.rows(self.simd, rows)
            },
        )
    }

    /// Turns every triangle number in a block into that triangle's colour.
    #[inline(always)]
    fn shade_deferred(self, corner_px: [i32; 2], block: &mut Block) {
        if !std::mem::take(&mut block.has_deferred) {
            return;
        }
        block.expand_words();
        for at in 0..BLOCK_PX * SAMPLES.len() {
            let (first_row, sample) = (at / SAMPLES.len(), at % SAMPLES.len());
            loop {
                let words = block.words[first_row][sample];
                let waiting = (u32x8::simd_from(self.simd, words) - 1).simd_lt(LARGEST_DEFERRED).to_bitmask();
                let Some(&word) = words.get(waiting.trailing_zeros() as usize) else { break };
                self.shade_word(word, first_row, corner_px, block);
            }
        }
    }

    #[inline(always)]
    fn shade_word(self, word: Word, first_row: usize, corner_px: [i32; 2], block: &mut Block) {
        let (simd, mut rows) = (self.simd, 0u8);
        for row in first_row..BLOCK_PX {
            let mut found = mask32x8::splat(simd, false);
            for words in block.words[row] {
                found |= u32x8::simd_from(simd, words).simd_eq(word);
            }
            rows |= u8::from(found.any_true()) << row;
        }
        let colors = self.shade(&self.setup.triangles[word as usize - 1], corner_px, rows);
        for (row, colors) in colors.into_iter().enumerate().filter(|(row, _)| rows >> row & 1 == 1) {
            for words in &mut block.words[row] {
                replace(u32x8::simd_from(simd, *words).simd_eq(word), u32x8::simd_from(simd, colors), words);
            }
        }
    }

    /// Resolves a block that lies `offset_px` into the tile, applies the post effects, and writes it out.
    #[inline(always)]
    fn output(self, block: &mut Block, offset_px: [usize; 2], strip: &mut [Word]) {
        let layer = self.setup.layer;
        let (width, x) = (layer.size.width as usize, self.corner_px.x as usize + offset_px[0]);
        let corner_px = [x as i32, self.corner_px.y + offset_px[1] as i32];
        if x >= width || corner_px[1] >= layer.size.height as i32 {
            return;
        }
        let mut colors = [[block.same_word.unwrap_or(0); BLOCK_PX]; BLOCK_PX];
        if let Some(index) = block.same_word.and_then(deferred_triangle) {
            colors = self.shade(&self.setup.triangles[index], corner_px, u8::MAX);
        } else if block.same_word.is_none() {
            self.shade_deferred(corner_px, block);
            for (colors, samples) in colors.iter_mut().zip(&block.words) {
                pixel::average(self.simd, samples).store_array(colors);
            }
        }
        if let Some(effects) = &layer.post {
            pixel::finish(self.simd, &mut colors, effects, layer.size, corner_px);
        }
        let lines = strip[offset_px[1] * width..].chunks_exact_mut(width).zip(&colors);
        if x + BLOCK_PX > width {
            return lines.for_each(|(line, colors)| line[x..].copy_from_slice(&colors[..width - x]));
        }
        for (line, colors) in lines {
            u32x8::simd_from(self.simd, *colors).store_slice(&mut line[x..x + BLOCK_PX]);
        }
    }
}

#[inline(always)]
fn replace<S: Simd>(mask: mask32x8<S>, new: u32x8<S>, words: &mut [Word; BLOCK_PX]) {
    mask.select(new, u32x8::simd_from(new.simd, *words)).store_array(words);
}
