//! Chooses the depths at which each tile's splats are divided into slices.
//!
//! A *cut* is made wherever another item of the view lies in the tile, so that the item can be
//! drawn between the *slice* of splats behind it and the slice in front. Slices are numbered from
//! near to far, so slice n lies just in front of cut n. Depths are given as *inverse depth*: one
//! over the distance in metres along the line of sight, which is larger for nearer things.

use super::item_depths::{self, DepthRange, TileDepths};
use crate::tiles::grid::TileGrid;
use rayon::prelude::*;
use reelwright_draw::{Item, View};

/// A surface that slopes away is cut each time its distance changes by about this fraction.
const SLOPE_STEP: f32 = 0.006;
const MAX_STEPS_PER_ITEM: usize = 6;

/// Cuts that are closer together than this fraction of their distance are merged.
const MIN_GAP: f32 = 0.002;

/// While a tile has too many cuts, the gap within which they are merged grows by this factor.
const GAP_GROWTH: f32 = 1.5;
const MAX_CUTS_PER_TILE: usize = 15;

/// The nearest and the farthest slices are drawn this factor beyond the one cut that bounds them.
const OUTER_SLICE_FACTOR: f32 = 1.2;

/// The cuts of one tile.
#[derive(Clone, Default)]
pub(super) struct DepthCuts {
    /// The cuts, from near to far.
    pub inverse_depths: Vec<f32>,
    /// The transparent items in the tile, in the order that they are drawn.
    transparent_items: Vec<TransparentItem>,
}

#[derive(Clone)]
struct TransparentItem {
    /// Its index among all the view's transparent items.
    index: usize,
    inverse_depth: f32,
}

impl DepthCuts {
    /// The cuts of every tile. The view's items from `first_transparent` on are transparent.
    pub fn of_tiles(view: &View, first_transparent: usize, grid: TileGrid) -> Vec<DepthCuts> {
        let meets_splats = |&(index, item): &(usize, &Item)| {
            item.depth.write || (index >= first_transparent && item.depth.test)
        };
        let items = view.items.par_iter().enumerate().filter(meets_splats);
        let depths_by_item: Vec<_> = items
            .map(|(index, item)| (index, item_depths::of_item(item, view, grid)))
            .collect();

        let mut cuts_by_tile = vec![DepthCuts::default(); grid.tile_count()];
        for (index, depths) in depths_by_item {
            for TileDepths { tile, range } in depths {
                if let Some(transparent_index) = index.checked_sub(first_transparent) {
                    cuts_by_tile[tile].add_transparent(transparent_index, range);
                }
                if view.items[index].depth.write {
                    cuts_by_tile[tile].add_surface(range);
                }
            }
        }

        for cuts in &mut cuts_by_tile {
            cuts.sort_and_merge();
        }
        cuts_by_tile
    }

    /// A transparent item is drawn whole between two slices, so it needs one cut, at its middle.
    fn add_transparent(&mut self, index: usize, range: DepthRange) {
        let inverse_depth = range.far.midpoint(range.near);
        self.inverse_depths.push(inverse_depth);
        self.transparent_items.push(TransparentItem {
            index,
            inverse_depth,
        });
    }

    /// A surface that writes depth is tested sample by sample, so it gets several cuts across its
    /// range.
    fn add_surface(&mut self, DepthRange { far, near }: DepthRange) {
        let steps = ((near - far) / (near * SLOPE_STEP)) as usize;
        let steps = steps.clamp(1, MAX_STEPS_PER_ITEM);
        let cuts = (0..=steps).map(|step| far + (near - far) * step as f32 / steps as f32);
        self.inverse_depths.extend(cuts);
    }

    /// Merges the closest cuts first, so that a lone surface far from the rest keeps its cut.
    fn sort_and_merge(&mut self) {
        let cuts = &mut self.inverse_depths;
        cuts.sort_by(|first, second| second.total_cmp(first));

        let mut gap = MIN_GAP;
        loop {
            cuts.dedup_by(|farther, kept| *farther >= *kept * (1.0 - gap));
            if cuts.len() <= MAX_CUTS_PER_TILE {
                break;
            }
            gap *= GAP_GROWTH;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.inverse_depths.is_empty()
    }

    /// The inverse depth at which a slice is drawn, which is between the cuts on either side of it.
    pub fn middle_of(&self, slice: usize) -> f32 {
        let cut_in_front = slice.checked_sub(1).map(|cut| self.inverse_depths[cut]);
        let cut_behind = self.inverse_depths.get(slice).copied();
        match (cut_in_front, cut_behind) {
            (Some(near), Some(far)) => near.midpoint(far),
            (Some(near), None) => near / OUTER_SLICE_FACTOR,
            (None, Some(far)) => far * OUTER_SLICE_FACTOR,
            // There is nothing else in the tile, so any depth will do.
            (None, None) => 1.0,
        }
    }

    /// How many of the view's transparent items must be drawn before a slice at some inverse depth.
    pub fn transparent_items_behind(&self, inverse_depth: f32) -> usize {
        self.transparent_items
            .iter()
            .rfind(|item| item.inverse_depth < inverse_depth)
            .map_or(0, |item| item.index + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facing_the_camera(inverse_depth: f32) -> DepthRange {
        DepthRange {
            far: inverse_depth,
            near: inverse_depth,
        }
    }

    #[test]
    fn a_transparent_item_is_drawn_before_the_slices_in_front_of_it() {
        let mut cuts = DepthCuts::default();
        cuts.add_surface(facing_the_camera(0.25));
        cuts.add_transparent(3, facing_the_camera(0.5));
        cuts.sort_and_merge();

        assert_eq!(cuts.inverse_depths, [0.5, 0.25]);
        assert_eq!(cuts.middle_of(1), 0.375);
        let behind = [0, 1, 2].map(|slice| cuts.transparent_items_behind(cuts.middle_of(slice)));
        assert_eq!(behind, [4, 0, 0]);
    }

    #[test]
    fn a_lone_surface_keeps_its_cut_when_a_crowd_is_thinned() {
        let mut cuts = DepthCuts::default();
        cuts.add_surface(facing_the_camera(0.1));
        for step in 0..100 {
            cuts.add_surface(facing_the_camera(1.0 + step as f32 / 100.0));
        }
        cuts.sort_and_merge();

        assert!(cuts.inverse_depths.len() <= MAX_CUTS_PER_TILE);
        assert_eq!(cuts.inverse_depths.last(), Some(&0.1));
    }
}
