//! The depths at which a tile's splats are parted. All are given as nearness: one over the distance in metres.

use crate::tiles::{Grid, TILE_PX};
use glam::Vec2;
use rayon::prelude::*;
use reelwright_draw::lower::{self, Corner, PlaneFit};
use reelwright_draw::{Item, View};

/// A sloping surface is cut this often, as a share of its distance, and into no more steps than that.
const STEP: f32 = 0.006;
const MOST_STEPS: usize = 6;
/// Cuts that are closer than this share are one.
const FINEST: f32 = 0.002;
pub(super) const MOST_CUTS: usize = 15;

#[derive(Clone, Default)]
pub(super) struct Cuts {
    /// From near to far.
    pub nearnesses: Vec<f32>,
    /// The see-through items in the tile, as they are drawn: each one's number among the veils, and its nearness.
    veils: Vec<(usize, f32)>,
}

impl Cuts {
    pub fn of_tiles(view: &View, first_veil: usize, grid: Grid) -> Vec<Cuts> {
        let matters = |&(place, item): &(usize, &Item)| {
            item.depth.write || (place >= first_veil && item.depth.test)
        };
        let items = view.items.par_iter().enumerate().filter(matters);
        let all_spans: Vec<_> = items
            .map(|(place, item)| (place, spans(item, view, grid)))
            .collect();
        let mut tiles = vec![Cuts::default(); grid.count()];
        for (place, spans) in all_spans {
            for (tile, [far, near]) in spans {
                let cuts = &mut tiles[tile];
                if let Some(veil) = place.checked_sub(first_veil) {
                    cuts.veils.push((veil, far.midpoint(near)));
                    cuts.nearnesses.push(far.midpoint(near));
                }
                if view.items[place].depth.write {
                    let steps = (((near - far) / (near * STEP)) as usize).clamp(1, MOST_STEPS);
                    cuts.nearnesses.extend(
                        (0..=steps).map(|step| far + (near - far) * step as f32 / steps as f32),
                    );
                }
            }
        }
        tiles.iter_mut().for_each(Cuts::thin);
        tiles
    }

    /// The closest go first, so a lone surface far from the rest keeps its cut.
    fn thin(&mut self) {
        self.nearnesses.sort_by(|a, b| b.total_cmp(a));
        let mut gap = FINEST;
        loop {
            self.nearnesses
                .dedup_by(|farther, kept| *farther >= *kept * (1.0 - gap));
            if self.nearnesses.len() <= MOST_CUTS {
                break;
            }
            gap *= 1.5;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.nearnesses.is_empty()
    }

    /// Where a slice is drawn: between the cuts on either side of it.
    pub fn middle_of(&self, slice: usize) -> f32 {
        const BEYOND: f32 = 1.2;
        match (
            slice.checked_sub(1).map(|cut| self.nearnesses[cut]),
            self.nearnesses.get(slice),
        ) {
            (Some(near), Some(&far)) => near.midpoint(far),
            (Some(near), None) => near / BEYOND,
            (None, Some(far)) => far * BEYOND,
            (None, None) => 1.0,
        }
    }

    /// How many of the view's veils must be drawn before a slice at some nearness.
    pub fn veils_behind(&self, nearness: f32) -> usize {
        self.veils
            .iter()
            .rfind(|veil| veil.1 < nearness)
            .map_or(0, |veil| veil.0 + 1)
    }
}

/// Each tile that an item may touch, with the item's least and greatest nearness there.
fn spans(item: &Item, view: &View, grid: Grid) -> Vec<(usize, [f32; 2])> {
    let (layer, mut spans) = (lower::item_alone(item, view), Vec::new());
    for polygon in layer.batches.iter().flat_map(|batch| layer.polygons(batch)) {
        let bound = |pick: fn(Vec2, Vec2) -> Vec2| {
            let corner_px = polygon
                .iter()
                .map(|corner| corner.px().as_vec2())
                .reduce(pick)
                .unwrap_or_default();
            (corner_px / TILE_PX as f32).as_uvec2()
        };
        let (first, last) = (bound(Vec2::min), bound(Vec2::max));
        let [far, near] = [f32::min, f32::max].map(|pick| {
            polygon
                .iter()
                .map(Corner::nearness)
                .reduce(pick)
                .unwrap_or_default()
        });
        let plane = (first != last)
            .then(|| PlaneFit::new(polygon))
            .filter(|fit| fit.depth().is_some());
        let plane = plane.map(|fit| fit.of(Corner::nearness));
        for row in first.y as usize..grid.down.min(last.y as usize + 1) {
            for tile in (first.x as usize..grid.across.min(last.x as usize + 1))
                .map(|at| row * grid.across + at)
            {
                let corners_px = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
                    .map(|corner| (grid.origin_px(tile) + corner * TILE_PX as f32).as_dvec2());
                let span = plane.map_or([far, near], |plane| {
                    let values = corners_px.map(|corner_px| plane.at(corner_px) as f32);
                    [f32::min, f32::max]
                        .map(|pick| values.into_iter().reduce(pick).unwrap_or_default())
                });
                spans.push((tile, span.map(|nearness| nearness.max(far).min(near))));
            }
        }
    }
    spans.sort_by_key(|span| span.0);
    spans.dedup_by(|(tile, span), (kept_tile, kept)| {
        if tile == kept_tile {
            *kept = [kept[0].min(span[0]), kept[1].max(span[1])];
        }
        tile == kept_tile
    });
    spans.retain(|(_, [_, near])| *near > 0.0);
    spans
}
