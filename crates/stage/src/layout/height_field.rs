//! A height field of a set: where there is floor to walk on, and how near anything is that would be
//! in a walker's way.
//!
//! The floor plan is cut into cells, and each face of the set into one *patch* for each cell that
//! it covers. Cells are worked out a tile at a time, when they are first asked for, so a set may be
//! of any size.

use super::placing::Placing;
use crate::geometry::Aabb;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use reelwright_util::polygon::clip_into;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

const CELL_M: f32 = 0.1;
const TILE_CELLS: i32 = 16;
/// A face can be walked on if its normal has at least this much of +Y, which allows about 40°.
const LEVEL_ENOUGH: f32 = 0.76;
/// A patch counts as holding a point that is this near its edge.
const EDGE_M: f32 = 1e-3;
/// What can be walked on is in the way if it rises more steeply than this beyond one step, or to
/// the knee. Anything else is in the way if it is above the toes.
const STAIR_SLOPE: f32 = 0.75;
const KNEE_M: f32 = 0.4;
const TOES_M: f32 = 0.06;

/// What an element is to someone who walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    Absent,
    /// Its top is a floor, wherever that is no more than a step up.
    Walkable,
    Obstacle,
}

pub struct HeightField {
    placing: Arc<Placing>,
    /// One for each element.
    solidities: Vec<Solidity>,
    tiles: RefCell<BTreeMap<[i32; 2], Rc<Tile>>>,
}

/// The patches of each cell, row by row.
struct Tile(Vec<Vec<Patch>>);

struct Patch {
    min_m: Vec3,
    max_m: Vec3,
    element: usize,
    /// If it can be walked on, its plane: the height at the middle of its box, and its rise along x
    /// and z.
    floor: Option<(f32, Vec2)>,
}

impl Patch {
    fn distance_m(&self, point_m: Vec2) -> f32 {
        point_m.distance(point_m.clamp(self.min_m.xz(), self.max_m.xz()))
    }

    fn floor_y_m(&self, point_m: Vec2) -> Option<f32> {
        let (middle_y_m, slope) = self.floor?;
        Some(middle_y_m + slope.dot(point_m - self.min_m.xz().midpoint(self.max_m.xz())))
    }
}

impl HeightField {
    /// The highest step that can be taken up or down.
    pub const STEP_M: f32 = 0.26;
    /// Nothing further away than this is looked for.
    pub const FAR_M: f32 = 0.45;

    pub fn new(placing: Arc<Placing>, solidities: Vec<Solidity>) -> HeightField {
        HeightField {
            placing,
            solidities,
            tiles: RefCell::default(),
        }
    }

    /// The highest floor that is under a point, or at most a step above it. Where a set has none,
    /// the ground is at a height of 0.
    pub fn floor_under_m(&self, point_m: Vec3) -> f32 {
        let mut highest_m: Option<f32> = None;
        self.for_patches_near(point_m.xz(), 0.0, |patch| {
            if let Some(y_m) = patch.floor_y_m(point_m.xz())
                && y_m <= point_m.y + Self::STEP_M
                && patch.distance_m(point_m.xz()) <= EDGE_M
            {
                highest_m = Some(highest_m.map_or(y_m, |highest_m| highest_m.max(y_m)));
            }
        });
        highest_m.unwrap_or(point_m.y.min(0.0))
    }

    /// The distance along the floor to the nearest element that is in the way of someone who stands
    /// at `feet_m`, and that element's index. `None` if there is none within [`Self::FAR_M`].
    pub fn nearest_obstacle(&self, feet_m: Vec3, height_m: f32) -> Option<(f32, usize)> {
        let mut nearest = None;
        let mut nearest_m = Self::FAR_M;
        self.for_patches_near(feet_m.xz(), Self::FAR_M, |patch| {
            let rise_m = patch.max_m.y - feet_m.y;
            if rise_m <= TOES_M || patch.min_m.y >= feet_m.y + height_m {
                return;
            }
            let distance_m = patch.distance_m(feet_m.xz());
            let is_stair = self.solidities[patch.element] == Solidity::Walkable
                && rise_m <= (Self::STEP_M + distance_m * STAIR_SLOPE).min(KNEE_M);
            if distance_m < nearest_m && !is_stair {
                nearest_m = distance_m;
                nearest = Some((distance_m, patch.element));
            }
        });
        nearest
    }

    fn for_patches_near(&self, point_m: Vec2, reach_m: f32, mut visit: impl FnMut(&Patch)) {
        let first = cell_of(point_m - reach_m);
        let last = cell_of(point_m + reach_m);
        let [first_tile, last_tile] =
            [first, last].map(|cell| cell.div_euclid(IVec2::splat(TILE_CELLS)));
        for tile_z in first_tile.y..=last_tile.y {
            for tile_x in first_tile.x..=last_tile.x {
                let corner = IVec2::new(tile_x, tile_z) * TILE_CELLS;
                let tile = self.tile(corner);
                let from = (first - corner).max(IVec2::ZERO);
                let to = (last - corner).min(IVec2::splat(TILE_CELLS - 1));
                for row in from.y..=to.y {
                    let cells =
                        (row * TILE_CELLS + from.x) as usize..=(row * TILE_CELLS + to.x) as usize;
                    for patch in tile.0[cells].iter().flatten() {
                        visit(patch);
                    }
                }
            }
        }
    }

    /// The tile whose first cell is `corner`.
    fn tile(&self, corner: IVec2) -> Rc<Tile> {
        let mut tiles = self.tiles.borrow_mut();
        tiles
            .entry(corner.into())
            .or_insert_with(|| Rc::new(self.build_tile(corner)))
            .clone()
    }

    fn build_tile(&self, corner: IVec2) -> Tile {
        let [min_m, max_m] = [corner, corner + TILE_CELLS].map(|cell| cell.as_vec2() * CELL_M);
        let column = Aabb::from_min_max((
            Vec3::new(min_m.x, f32::MIN, min_m.y),
            Vec3::new(max_m.x, f32::MAX, max_m.y),
        ));
        let mut tile = Tile((0..TILE_CELLS * TILE_CELLS).map(|_| Vec::new()).collect());
        for (index, (built, placed)) in self.placing.iter().enumerate() {
            let solidity = self.solidities[index];
            if solidity == Solidity::Absent || !placed.bounds.touches(column) {
                continue;
            }
            let mesh = &built.form.rough_body().mesh;
            for face in mesh.faces() {
                let normal = placed.world_from_element.transform_vector3(face.normal);
                let corners_m: Vec<_> = (mesh.corners(face).iter())
                    .map(|corner| {
                        placed
                            .world_from_element
                            .transform_point3(corner.position_m)
                    })
                    .collect();
                let is_floor = solidity == Solidity::Walkable && normal.y >= LEVEL_ENOUGH;
                tile.add_face(corner, &corners_m, is_floor.then_some(normal), index);
            }
        }
        tile
    }
}

impl Tile {
    fn add_face(
        &mut self,
        corner: IVec2,
        face_m: &[Vec3],
        floor_normal: Option<Vec3>,
        element: usize,
    ) {
        let Some((min_m, max_m)) = Aabb::around(face_m.iter().copied()).map(Aabb::min_max_m) else {
            return;
        };
        let from = (cell_of(min_m.xz()) - corner).max(IVec2::ZERO);
        let to = (cell_of(max_m.xz()) - corner).min(IVec2::splat(TILE_CELLS - 1));
        if from.x > to.x {
            return;
        }
        for row in from.y..=to.y {
            let strip_m = within_cell(face_m, 2, corner.y + row);
            for column in from.x..=to.x {
                let piece_m = within_cell(&strip_m, 0, corner.x + column);
                let Some((min_m, max_m)) = Aabb::around(piece_m).map(Aabb::min_max_m) else {
                    continue;
                };
                let floor = floor_normal.map(|normal| {
                    let slope = -normal.xz() / normal.y;
                    let middle_m = min_m.xz().midpoint(max_m.xz());
                    (face_m[0].y + slope.dot(middle_m - face_m[0].xz()), slope)
                });
                self.add(
                    row * TILE_CELLS + column,
                    Patch {
                        min_m,
                        max_m,
                        element,
                        floor,
                    },
                );
            }
        }
    }

    /// A curved side has many small faces in one cell, which make one patch.
    fn add(&mut self, cell: i32, patch: Patch) {
        let patches = &mut self.0[cell as usize];
        if let Some(last) = patches.last_mut()
            && last.element == patch.element
            && last.floor.is_none()
            && patch.floor.is_none()
            && last.min_m.cmple(patch.max_m + EDGE_M).all()
            && patch.min_m.cmple(last.max_m + EDGE_M).all()
        {
            last.min_m = last.min_m.min(patch.min_m);
            last.max_m = last.max_m.max(patch.max_m);
        } else {
            patches.push(patch);
        }
    }
}

fn cell_of(point_m: Vec2) -> IVec2 {
    (point_m / CELL_M).floor().as_ivec2()
}

/// The part of a convex polygon that lies within the cell with this number along one axis.
fn within_cell(polygon_m: &[Vec3], axis: usize, cell: i32) -> Vec<Vec3> {
    let low_m = cell as f32 * CELL_M - EDGE_M / 2.0;
    let high_m = low_m + CELL_M + EDGE_M;
    let mut above_m = Vec::new();
    let mut within_m = Vec::new();
    let mix = |from_m: Vec3, to_m: Vec3, share: f64| from_m.lerp(to_m, share as f32);
    clip_into(
        polygon_m,
        &mut above_m,
        |point_m| (point_m[axis] - low_m).into(),
        mix,
    );
    clip_into(
        &above_m,
        &mut within_m,
        |point_m| (high_m - point_m[axis]).into(),
        mix,
    );
    within_m
}
