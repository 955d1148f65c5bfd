//! Finds the tiles of the picture that an item of the draw list may cover, and how deep it is in
//! each.
//!
//! Depths are given as *inverse depth*: one over the distance in metres along the line of sight. It
//! is larger for nearer things, and on a flat polygon it is a linear function of the pixel.

use crate::tiles::grid::{TILE_PX, TileGrid};
use glam::{UVec2, Vec2};
use reelwright_draw::lower::{self, Corner, PlaneFit};
use reelwright_draw::{Item, View};

/// The corners of a square whose side is 1.
const UNIT_SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// A range of inverse depths. `far` is the smaller number.
#[derive(Clone, Copy)]
pub(super) struct DepthRange {
    pub far: f32,
    pub near: f32,
}

impl DepthRange {
    fn enclosing(inverse_depths: impl Iterator<Item = f32> + Clone) -> DepthRange {
        DepthRange {
            far: inverse_depths.clone().reduce(f32::min).unwrap_or_default(),
            near: inverse_depths.reduce(f32::max).unwrap_or_default(),
        }
    }

    fn union(self, other: DepthRange) -> DepthRange {
        DepthRange {
            far: self.far.min(other.far),
            near: self.near.max(other.near),
        }
    }

    fn clamped_to(self, limits: DepthRange) -> DepthRange {
        DepthRange {
            far: self.far.max(limits.far).min(limits.near),
            near: self.near.max(limits.far).min(limits.near),
        }
    }
}

/// The depths that something takes up within one tile.
pub(super) struct TileDepths {
    pub tile: usize,
    pub range: DepthRange,
}

/// One entry for each tile that an item may cover, in the order of the tiles.
pub(super) fn of_item(item: &Item, view: &View, grid: TileGrid) -> Vec<TileDepths> {
    let lowered = lower::lower_item(item, view);
    let mut entries = Vec::new();
    for batch in &lowered.batches {
        for polygon in lowered.polygons(batch) {
            add_polygon(polygon, grid, &mut entries);
        }
    }

    entries.sort_by_key(|entry| entry.tile);
    entries.dedup_by(|next, kept| {
        let is_same_tile = next.tile == kept.tile;
        if is_same_tile {
            kept.range = kept.range.union(next.range);
        }
        is_same_tile
    });

    // What is infinitely far away, such as a sky, is behind every splat already.
    entries.retain(|entry| entry.range.near > 0.0);
    entries
}

/// Adds an entry for each tile that the polygon's bounding box touches.
fn add_polygon(polygon: &[Corner], grid: TileGrid, entries: &mut Vec<TileDepths>) {
    let corners_px = polygon.iter().map(|corner| corner.position_px().as_vec2());
    let first_tile = tile_at(corners_px.clone().reduce(Vec2::min).unwrap_or_default());
    let last_tile = tile_at(corners_px.reduce(Vec2::max).unwrap_or_default());
    let whole_range = DepthRange::enclosing(polygon.iter().map(Corner::nearness));

    // A polygon that crosses tiles has only a part of its range in each. Its plane says which.
    let plane = (first_tile != last_tile)
        .then(|| PlaneFit::new(polygon))
        .filter(|fit| fit.depth().is_some())
        .map(|fit| fit.plane_of(Corner::nearness));

    for row in first_tile.y as usize..grid.rows.min(last_tile.y as usize + 1) {
        for column in first_tile.x as usize..grid.columns.min(last_tile.x as usize + 1) {
            let tile = row * grid.columns + column;
            let range = plane.map_or(whole_range, |plane| {
                let at_corners = UNIT_SQUARE.map(|corner| {
                    let corner_px = grid.origin_px(tile) + corner * TILE_PX as f32;
                    plane.at(corner_px.as_dvec2()) as f32
                });
                DepthRange::enclosing(at_corners.into_iter())
            });
            entries.push(TileDepths {
                tile,
                range: range.clamped_to(whole_range),
            });
        }
    }
}

/// The column and the row of the tile that holds a place. Negative coordinates give 0.
fn tile_at(place_px: Vec2) -> UVec2 {
    (place_px / TILE_PX as f32).as_uvec2()
}
