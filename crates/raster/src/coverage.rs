//! Decides which samples of a block a triangle wins, and records its depth or clip level there.

use crate::block::{BLOCK_PX, Block, SAMPLES, SampledPlane};
use crate::pixel::columns;
use crate::setup::{EIGHTHS, LocalPlane, Triangle};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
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

/// Works through a block's samples for one triangle.
pub(crate) struct Sampler<S: Simd> {
    /// Each edge's value at the top row's pixel corners, and its gains to the next row and to each sample.
    edges: [(i32x8<S>, i32, [i32; SAMPLES.len()]); 3],
    test: Test,
    tested: SampledPlane<S>,
    stored: Option<SampledPlane<S>>,
    pub rows: Range<usize>,
}

impl<S: Simd> Sampler<S> {
    #[inline(always)]
    pub fn new(simd: S, triangle: &Triangle, crossing: Crossing, rule: Rule, top_px: i32, block: &mut Block) -> Self {
        if rule.store.is_some() || !matches!(rule.test, Test::Always) {
            block.expand_depths(simd);
        }
        let mut edges = [(columns(simd), 0, [0; SAMPLES.len()]); 3];
        for (index, edge) in triangle.edges.iter().enumerate() {
            let top_row = columns(simd) * (edge.per_x * EIGHTHS) + crossing.at_corner[index];
            edges[index] = (top_row, edge.per_y * EIGHTHS, SAMPLES.map(|[x, y]| edge.per_x * x + edge.per_y * y));
        }
        let tested = match rule.test {
            Test::AsNearAs(depth) => depth,
            Test::AtClipLevel(level) => LocalPlane::level(level),
            Test::Always => LocalPlane::default(),
        };
        let mut stored = None;
        if let Some(plane) = rule.store {
            stored = Some(SampledPlane::new(simd, plane));
            if !matches!(rule.test, Test::AsNearAs(_)) {
                // An untested write may be further off than anything here.
                block.furthest = block.furthest.min(plane.range(BLOCK_PX as f32).0);
            }
        }
        let rows = (triangle.min_px[1] - top_px).max(0) as usize..((triangle.max_px[1] - top_px + 1) as usize).min(BLOCK_PX);
        Sampler { edges, test: rule.test, tested: SampledPlane::new(simd, tested), stored, rows }
    }

    /// The pixels of `row` whose `sample` the triangle wins, out of those `allowed`.
    #[inline(always)]
    pub fn win(&self, row: usize, sample: usize, allowed: mask32x8<S>, depths: &mut [f32; BLOCK_PX]) -> mask32x8<S> {
        let simd = self.edges[0].0.simd;
        let mut signs = i32x8::splat(simd, 0);
        for (top_row, per_row, per_sample) in &self.edges {
            signs |= *top_row + (per_row * row as i32 + per_sample[sample]);
        }
        let (inside, old) = (allowed & signs.simd_gt(-1), f32x8::simd_from(simd, *depths));
        let won = match self.test {
            Test::Always => inside,
            Test::AsNearAs(_) => inside & self.tested.at(row, sample).simd_ge(old),
            Test::AtClipLevel(_) => inside & self.tested.at(0, 0).simd_eq(old),
        };
        if let Some(stored) = &self.stored {
            won.select(stored.at(row, sample), old).store_array(depths);
        }
        won
    }
}
