//! Decides which samples of a block a triangle wins, and records its depth or clip level there.

use crate::block::{BLOCK_PX, Block, SAMPLES, SampledPlane, Word};
use crate::pixel::columns;
use crate::setup::{EIGHTHS, LocalPlane, Triangle};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};
use reelwright_draw::lower::{ClipStep, State};
use std::ops::Range;

/// Stands in for an edge that is far from the block. No edge changes by this much within one.
const FAR_INSIDE: i64 = 1 << 29;

/// A triangle's edges as they cross one block.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    at_corner: [i32; 3],
    /// Whether it covers every sample.
    pub whole: bool,
}

impl Crossing {
    /// Nothing if the triangle misses the block. `spreads` holds each edge's spread over a block.
    #[inline(always)]
    pub fn new(triangle: &Triangle, spreads: &[(i64, i64); 3], corner_px: [i32; 2]) -> Option<Crossing> {
        let mut crossing = Crossing { at_corner: [0; 3], whole: true };
        for (index, (least, most)) in spreads.iter().enumerate() {
            let value = triangle.edges[index].at(corner_px);
            if value + most < 0 {
                return None;
            }
            crossing.whole &= value + least >= 0;
            crossing.at_corner[index] = value.min(FAR_INSIDE) as i32;
        }
        Some(crossing)
    }
}

/// Tells, a row at a time, which of a tile's blocks a triangle may touch. It works in coarser units than the edge
/// functions, so that a whole tile fits 32 bits, and errs toward yes.
pub(crate) struct Candidates<S: Simd> {
    /// For each edge, its most in each block of the top row, and its gain to the next row.
    edges: [(i32x8<S>, i32); 3],
}

impl<S: Simd> Candidates<S> {
    #[inline(always)]
    pub fn new(simd: S, triangle: &Triangle, spreads: &[(i64, i64); 3], tile_corner_px: [i32; 2]) -> Self {
        /// A block is 64 eighths across, so in units of 64 an edge gains exactly `per_x` or `per_y` from one to the next.
        const COARSER: u32 = (BLOCK_PX as u32 * EIGHTHS as u32).ilog2();
        let mut edges = [(columns(simd), 0); 3];
        for (index, edge) in triangle.edges.iter().enumerate() {
            let most = ((edge.at(tile_corner_px) + spreads[index].1) >> COARSER).clamp(-FAR_INSIDE, FAR_INSIDE) as i32;
            edges[index] = (columns(simd) * edge.per_x + most, edge.per_y);
        }
        Candidates { edges }
    }

    /// A bit for each block of the row.
    #[inline(always)]
    pub fn in_row(&self, row: i32) -> u32 {
        let [(a, a_per_row), (b, b_per_row), (c, c_per_row)] = self.edges;
        ((a + a_per_row * row) | (b + b_per_row * row) | (c + c_per_row * row)).simd_gt(-1).to_bitmask() as u32
    }
}

/// What a sample must pass, and what it then stores.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    test: Test,
    store: Option<LocalPlane>,
}

#[derive(Clone, Copy)]
enum Test {
    Always,
    AsNearAs(LocalPlane),
    AtClipLevel(f32),
}

impl Rule {
    /// The rule in this block, or nothing if it is plain that no sample can pass.
    #[inline(always)]
    pub fn new(state: State, triangle: &Triangle, block: &Block, corner_px: [i32; 2]) -> Option<Rule> {
        if !state.depth_test && !state.depth_write {
            return Rule::for_clip(state, block);
        }
        if state.depth_test && triangle.nearest < block.furthest {
            return None;
        }
        let depth = triangle.depth.at(corner_px);
        let test = match block.same_plane.map(|stored| depth.minus(stored).range(BLOCK_PX as f32)) {
            _ if !state.depth_test => Test::Always,
            Some((_, most)) if most < 0.0 => return None,
            Some((least, _)) if least >= 0.0 => Test::Always,
            _ => Test::AsNearAs(depth),
        };
        Some(Rule { test, store: state.depth_write.then_some(depth) })
    }

    #[inline(always)]
    fn for_clip(state: State, block: &Block) -> Option<Rule> {
        let level = f32::from(state.clip_level);
        let test = match block.same_plane {
            // Outside every clip there is no other level to be at.
            _ if state.clip_level == 0 => Test::Always,
            Some(stored) if stored.at_corner == level => Test::Always,
            Some(_) => return None,
            None => Test::AtClipLevel(level),
        };
        let store = match state.clip {
            ClipStep::Draw => None,
            ClipStep::Enter => Some(LocalPlane::level(level + 1.0)),
            ClipStep::Leave => Some(LocalPlane::level(level - 1.0)),
        };
        Some(Rule { test, store })
    }

    pub fn stores(&self) -> bool {
        self.store.is_some()
    }

    /// If the triangle wins every sample without looking at any, records that and says so.
    #[inline(always)]
    pub fn wins_whole(&self, crossing: Crossing, block: &mut Block) -> bool {
        let wins = crossing.whole && matches!(self.test, Test::Always);
        if let Some(plane) = self.store.filter(|_| wins) {
            (block.same_plane, block.furthest) = (Some(plane), plane.range(BLOCK_PX as f32).0);
        }
        wins
    }
}

impl Crossing {
    /// The rows of the block that the triangle may touch. A long, thin, nearly level one touches few.
    #[inline(always)]
    fn rows<S: Simd>(self, simd: S, triangle: &Triangle, top_px: i32) -> Range<usize> {
        let rows = columns(simd);
        let mut signs =
            (rows + (top_px - triangle.min_px[1])) | (i32x8::splat(simd, triangle.max_px[1] - top_px) - rows);
        for (edge, at_corner) in triangle.edges.iter().zip(self.at_corner) {
            let most_in_row = edge.per_x.max(edge.per_x * (BLOCK_PX as i32 * EIGHTHS - 1))
                + edge.per_y.max(edge.per_y * (EIGHTHS - 1));
            signs |= rows * (edge.per_y * EIGHTHS) + (at_corner + most_in_row);
        }
        let touched = signs.simd_gt(-1).to_bitmask() as u8;
        touched.trailing_zeros() as usize..BLOCK_PX - touched.leading_zeros() as usize
    }
}

/// Works through a block's samples for one triangle.
pub(crate) struct Sampler<S: Simd> {
    /// Each edge's value at each sample of the first row, and its gain to the next row.
    edges: [([i32x8<S>; SAMPLES.len()], i32x8<S>); 3],
    rule: Rule,
    rows: Range<usize>,
}

impl<S: Simd> Sampler<S> {
    /// Nothing if the triangle passes between the block's rows or beside them.
    #[inline(always)]
    pub fn new(simd: S, triangle: &Triangle, crossing: Crossing, rule: Rule, top_px: i32) -> Option<Self> {
        let rows = crossing.rows(simd, triangle, top_px);
        if rows.is_empty() {
            return None;
        }
        let mut edges = [([columns(simd); SAMPLES.len()], columns(simd)); 3];
        for (index, edge) in triangle.edges.iter().enumerate() {
            let (per_x, per_y) = (i32x8::splat(simd, edge.per_x), i32x8::splat(simd, edge.per_y));
            let corners = columns(simd) * (per_x * EIGHTHS)
                + (crossing.at_corner[index] + edge.per_y * EIGHTHS * rows.start as i32);
            for (values, [x, y]) in edges[index].0.iter_mut().zip(SAMPLES) {
                *values = corners + (edge.per_x * x + edge.per_y * y);
            }
            edges[index].1 = per_y * EIGHTHS;
        }
        Some(Sampler { edges, rule, rows })
    }

    /// Tests and stores depths or clip levels, and hands `write` the words of each sample of each row with the pixels
    /// that were won there. Only pixels that are `allowed` can be.
    #[inline(always)]
    pub fn run(
        self,
        block: &mut Block,
        allowed: impl Fn(usize, usize) -> mask32x8<S>,
        write: impl Fn(usize, mask32x8<S>, &mut [Word; BLOCK_PX]),
    ) {
        let (simd, Rule { test, store }) = (self.edges[0].1.simd, self.rule);
        if store.is_some() || !matches!(test, Test::Always) {
            block.expand_depths(simd);
        }
        if let (Some(plane), Test::Always | Test::AtClipLevel(_)) = (store, test) {
            // An untested write may be further off than anything here.
            block.furthest = block.furthest.min(plane.range(BLOCK_PX as f32).0);
        }
        // Each rule gets a loop of its own, with no branch inside it.
        macro_rules! sweep {
            (|$row:ident, $sample:ident, $old:ident, $inside:ident| $won:expr, $new:expr) => {{
                let mut edges = self.edges;
                for $row in self.rows.start..self.rows.end.min(BLOCK_PX) {
                    for $sample in 0..SAMPLES.len() {
                        let signs = edges[0].0[$sample] | edges[1].0[$sample] | edges[2].0[$sample];
                        let ($inside, depths) =
                            (allowed($row, $sample) & signs.simd_gt(-1), &mut block.depths[$row][$sample]);
                        let $old = f32x8::simd_from(simd, *depths);
                        let won = $won;
                        let new: Option<f32x8<S>> = $new;
                        if let Some(new) = new {
                            // Selected as floats, this becomes a masked store, which is several times slower on AMD.
                            won.select(new.bitcast::<u32x8<S>>(), $old.bitcast())
                                .bitcast::<f32x8<S>>()
                                .store_array(depths);
                        }
                        write($row, won, &mut block.words[$row][$sample]);
                        for (values, per_row) in &mut edges {
                            values[$sample] += *per_row;
                        }
                    }
                }
            }};
        }
        match (test, store) {
            (Test::Always, None) => sweep!(|row, sample, old, inside| inside, None),
            (Test::Always, Some(plane)) => {
                let plane = SampledPlane::new(simd, plane);
                sweep!(|row, sample, old, inside| inside, Some(plane.at(row, sample)));
            }
            (Test::AsNearAs(plane), None) => {
                let plane = SampledPlane::new(simd, plane);
                sweep!(|row, sample, old, inside| inside & plane.at(row, sample).simd_ge(old), None);
            }
            (Test::AsNearAs(plane), Some(_)) => {
                let plane = SampledPlane::new(simd, plane);
                sweep!(
                    |row, sample, old, inside| inside & plane.at(row, sample).simd_ge(old),
                    Some(plane.at(row, sample))
                );
            }
            (Test::AtClipLevel(level), None) => sweep!(|row, sample, old, inside| inside & old.simd_eq(level), None),
            (Test::AtClipLevel(level), Some(plane)) => {
                sweep!(
                    |row, sample, old, inside| inside & old.simd_eq(level),
                    Some(f32x8::splat(simd, plane.at_corner))
                );
            }
        }
    }
}
