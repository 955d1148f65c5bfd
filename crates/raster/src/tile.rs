//! Draws one tile from start to finish while it is in the cache.

use crate::block::{Block, Fill, Piece, Word};
use crate::colors::Colors;
use crate::mask::{BLOCK_LINES, BLOCK_PX, LINES_PER_PX, LocalPlane, Mask, StoredMask, is_empty};
use crate::outline::{Outline, TILE_LINES};
use crate::setup::{Polygon, Setup};
use crate::shader::Shader;
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u8x32, u32x8};
use glam::IVec2;
use reelwright_draw::Blend;
use reelwright_draw::lower::{ClipStep, State};

pub(crate) const TILE_PX: usize = 64;
const ACROSS: usize = TILE_PX / BLOCK_PX;
const BLOCKS: usize = ACROSS * ACROSS;

/// The working memory for a tile. Each thread keeps one.
pub(crate) struct Tile {
    corner_px: IVec2,
    blocks: [Block; BLOCKS],
    /// By row and column: nothing in that block is further off than this.
    furthest: [[f32; ACROSS]; ACROSS],
    /// What the batch in progress has covered and not yet coloured, and a bit for each block where that is anything.
    gathered: [StoredMask; BLOCKS],
    has_gathered: u64,
    outline: Outline,
    colors: Colors,
}

/// How a batch is drawn in this tile.
#[derive(Clone, Copy)]
struct Manner {
    state: State,
    /// Its colour, if it has only one.
    color: Option<Word>,
    is_card: bool,
}

impl Tile {
    pub fn new() -> Tile {
        Tile {
            corner_px: IVec2::ZERO,
            blocks: std::array::from_fn(|_| Block::default()),
            furthest: Default::default(),
            gathered: [StoredMask::default(); BLOCKS],
            has_gathered: 0,
            outline: Outline::new(),
            colors: Colors::default(),
        }
    }

    /// Draws the tile in column `tile_x` and row `tile_y` into `strip`, which holds that row of tiles.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        setup: &Setup,
        [tile_x, tile_y]: [usize; 2],
        strip: &mut [Word],
    ) {
        self.corner_px = IVec2::new((tile_x * TILE_PX) as i32, (tile_y * TILE_PX) as i32);
        self.colors.begin(setup.layer, self.corner_px);
        self.furthest = Default::default();
        self.blocks
            .iter_mut()
            .for_each(|block| block.clear(Word::from_le_bytes(setup.layer.background.0)));
        let batch_of = |index: &u32| setup.polygons[*index as usize].batch as usize;
        for run in setup.bins[tile_y * setup.tiles_across + tile_x]
            .chunk_by(|a, b| batch_of(a) == batch_of(b))
        {
            let (state, shader) = (
                setup.layer.batches[batch_of(&run[0])].state,
                &setup.shaders[batch_of(&run[0])],
            );
            if state.clip == ClipStep::Leave {
                self.blocks
                    .iter_mut()
                    .for_each(|block| block.leave(state.clip_level));
                continue;
            }
            let manner = Manner {
                state,
                color: self.colors.constant(shader),
                is_card: matches!(shader, Shader::Card(..)),
            };
            for &index in run {
                self.polygon(simd, setup, index, manner);
            }
            while self.has_gathered != 0 {
                self.color_gathered(
                    simd,
                    setup,
                    self.has_gathered.trailing_zeros() as usize,
                    manner,
                );
            }
        }
        self.output(simd, setup, strip);
    }

    #[inline(always)]
    fn block_corner_px(&self, place: usize) -> IVec2 {
        self.corner_px
            + IVec2::new(
                (place % ACROSS * BLOCK_PX) as i32,
                (place / ACROSS * BLOCK_PX) as i32,
            )
    }

    #[inline(always)]
    fn polygon<S: Simd>(&mut self, simd: S, setup: &Setup, index: u32, manner: Manner) {
        let (polygon, top_line) = (
            &setup.polygons[index as usize],
            self.corner_px.y * LINES_PER_PX as i32,
        );
        let lines = (polygon.extent.lines.start - top_line).max(0)
            ..(polygon.extent.lines.end - top_line).min(TILE_LINES);
        let [first, last] = polygon
            .extent
            .columns
            .map(|x| (x - self.corner_px.x).clamp(0, TILE_PX as i32 - 1) as usize / BLOCK_PX);
        let mut is_traced = false;
        for row in lines.start as usize / BLOCK_LINES..(lines.end as usize).div_ceil(BLOCK_LINES) {
            let mut columns = (2 << last) - (1 << first);
            if manner.state.depth_test {
                columns &= f32x8::simd_from(simd, self.furthest[row])
                    .simd_le(polygon.nearest)
                    .to_bitmask() as u32;
            }
            if columns == 0 {
                continue;
            }
            if !std::mem::replace(&mut is_traced, true) {
                self.outline
                    .trace(simd, setup.sides_of(polygon), lines.clone(), self.corner_px);
            }
            let band = self.outline.band(simd, row);
            if last > first + 1 {
                columns &= band.blocks();
            }
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                self.meet(
                    setup,
                    (index, polygon),
                    manner,
                    (row * ACROSS + column) % BLOCKS,
                    band.mask(column),
                );
            }
        }
    }

    /// Draws the samples of a polygon that lie in one block.
    #[inline(always)]
    fn meet<S: Simd>(
        &mut self,
        setup: &Setup,
        (index, polygon): (u32, &Polygon),
        manner: Manner,
        place: usize,
        mask: Mask<S>,
    ) {
        let (simd, state, corner_px) = (mask.simd, manner.state, self.block_corner_px(place));
        let mut mask = self.blocks[place].clipped(mask, state.clip_level);
        if is_empty(mask) {
            return;
        }
        if state.clip == ClipStep::Enter {
            return self.blocks[place].enter(mask, state.clip_level);
        }
        if state.depth_test {
            mask = self.blocks[place].in_front(mask, LocalPlane::of(&polygon.depth, corner_px));
            if is_empty(mask) {
                return;
            }
        }
        let mut fill = manner.color.map_or(Fill::Unshaded(index), Fill::Color);
        if manner.is_card {
            (mask, fill) = self.colors.card(setup, index, corner_px, mask);
            if is_empty(mask) {
                return;
            }
        }
        if !state.depth_write {
            return match manner.color {
                Some(_) => self.gather(setup, place, manner, mask),
                None => self.colors.blend(
                    setup,
                    &mut self.blocks[place],
                    corner_px,
                    mask,
                    (fill, state.blend),
                ),
            };
        }
        let (block, depth) = (
            &mut self.blocks[place],
            LocalPlane::of(&polygon.depth, corner_px),
        );
        let least = depth.range().0;
        let new = Piece {
            mask: mask.to_array(),
            depth,
            furthest: if least > polygon.furthest {
                least
            } else {
                polygon.furthest
            },
            fill,
        };
        let furthest = &mut self.furthest[place / ACROSS][place % ACROSS];
        if state.blend == Blend::Opaque {
            *furthest = block.cover(simd, new);
        } else {
            self.colors
                .blend(setup, block, corner_px, mask, (fill, state.blend));
            *furthest = block.move_to_depth(simd, new);
        }
    }

    /// A shape of one colour is coloured once in a block, however many of its polygons are there.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, setup: &Setup, place: usize, manner: Manner, mask: Mask<S>) {
        let simd = mask.simd;
        if manner.state.blend != Blend::Opaque
            && !is_empty(mask & u8x32::simd_from(simd, self.gathered[place]))
        {
            self.color_gathered(simd, setup, place, manner);
        }
        (mask | u8x32::simd_from(simd, self.gathered[place]))
            .store_array(&mut self.gathered[place]);
        self.has_gathered |= 1 << place;
    }

    #[inline(always)]
    fn color_gathered<S: Simd>(&mut self, simd: S, setup: &Setup, place: usize, manner: Manner) {
        let (mask, corner_px) = (
            u8x32::simd_from(simd, std::mem::take(&mut self.gathered[place])),
            self.block_corner_px(place),
        );
        let (block, fill) = (
            &mut self.blocks[place],
            Fill::Color(manner.color.unwrap_or(0)),
        );
        self.has_gathered &= !(1 << place);
        if manner.state.blend == Blend::Opaque && setup.layer.lighting.is_none() {
            block.cover_flat(mask, fill);
        } else {
            self.colors
                .blend(setup, block, corner_px, mask, (fill, manner.state.blend));
        }
    }

    #[inline(always)]
    fn output<S: Simd>(&mut self, simd: S, setup: &Setup, strip: &mut [Word]) {
        let (width, mut patch) = (setup.layer.size.width as usize, Default::default());
        for place in 0..BLOCKS {
            let (corner_px, top) = (self.block_corner_px(place), place / ACROSS * BLOCK_PX);
            let x = corner_px.x as usize;
            if x >= width || corner_px.y >= setup.layer.size.height as i32 {
                continue;
            }
            self.colors
                .resolve(simd, setup, &self.blocks[place], corner_px, &mut patch);
            for (line, colors) in strip[top * width..].chunks_mut(width).zip(&patch) {
                match line.get_mut(x..x + BLOCK_PX) {
                    Some(whole) => u32x8::simd_from(simd, *colors).store_slice(whole),
                    None => line[x..].copy_from_slice(&colors[..width - x]),
                }
            }
        }
    }
}
