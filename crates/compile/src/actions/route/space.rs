//! The space that one actor can walk in: the set's height field, and the things that move.
//!
//! *Clearance* is the distance along the floor from a point to the nearest thing in the way.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use reelwright_stage::{HeightField, PlacedElement};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The spacing of the grid that routes are searched on.
pub(super) const GRID_M: f32 = 0.1;
const MM_PER_M: f32 = 1000.0;
/// Actors whose heights round up to the same multiple of this share what is known of a set.
const HEIGHT_CLASS_M: f32 = 0.4;
/// A block that is no higher than this is stepped over.
const LOWEST_BLOCK_M: f32 = 0.06;

/// What is in the way, by its index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Culprit {
    Element(usize),
    Actor(usize),
    Prop(usize),
}

/// A point of the grid, with the height of its floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub cell: IVec2,
    y_mm: i32,
}

impl Node {
    pub fn point_m(self) -> Vec3 {
        let plan_m = self.cell.as_vec2() * GRID_M;
        Vec3::new(plan_m.x, self.y_mm as f32 / MM_PER_M, plan_m.y)
    }

    pub fn nearest(point_m: Vec3) -> Node {
        Node {
            cell: (point_m.xz() / GRID_M).round().as_ivec2(),
            y_mm: (point_m.y * MM_PER_M).round() as i32,
        }
    }
}

/// The part of a set that stands still, and what has been found out about its grid.
pub struct Terrain {
    pub field: HeightField,
    /// For a cell and the height that it is reached from, the node there.
    floors: RefCell<FxHashMap<Node, Node>>,
    /// By node and height class.
    clearances_m: RefCell<FxHashMap<(Node, u8), f32>>,
}

impl Terrain {
    pub fn new(field: HeightField) -> Terrain {
        Terrain {
            field,
            floors: RefCell::default(),
            clearances_m: RefCell::default(),
        }
    }
}

/// Something that is in the way for now: an upright box with rounded corners.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    centre_m: Vec2,
    /// The direction of its own X.
    axis: Vec2,
    half_size_m: Vec2,
    radius_m: f32,
    heights_m: [f32; 2],
    pub culprit: Culprit,
}

impl Block {
    /// All that is within `radius_m` of a line on the floor, up to a height.
    pub fn capsule(
        [from_m, to_m]: [Vec3; 2],
        radius_m: f32,
        height_m: f32,
        culprit: Culprit,
    ) -> Block {
        let (axis, length_m) = (to_m - from_m).xz().normalize_and_length();
        let floor_m = from_m.y.min(to_m.y);
        Block {
            centre_m: from_m.midpoint(to_m).xz(),
            axis,
            half_size_m: Vec2::X * length_m / 2.0,
            radius_m,
            heights_m: [floor_m, floor_m + height_m],
            culprit,
        }
    }

    pub fn of_element(placed: &PlacedElement, index: usize) -> Block {
        let centre_m = placed
            .world_from_element
            .transform_point3(placed.own_bounds.centre_m().as_vec3());
        let axis = placed.world_from_element.x_axis.xz().normalize_or(Vec2::X);
        let corners_m = placed.own_bounds.corners_m().map(|corner_m| {
            placed
                .world_from_element
                .transform_point3(corner_m.as_vec3())
        });
        let mut block = Block {
            centre_m: centre_m.xz(),
            axis,
            half_size_m: Vec2::ZERO,
            radius_m: 0.0,
            heights_m: [centre_m.y; 2],
            culprit: Culprit::Element(index),
        };
        for corner_m in corners_m {
            block.half_size_m = block.half_size_m.max(block.local_m(corner_m.xz()).abs());
            block.heights_m = [
                block.heights_m[0].min(corner_m.y),
                block.heights_m[1].max(corner_m.y),
            ];
        }
        block
    }

    fn local_m(&self, point_m: Vec2) -> Vec2 {
        let offset_m = point_m - self.centre_m;
        Vec2::new(offset_m.dot(self.axis), offset_m.dot(self.axis.perp()))
    }

    /// The point of its footprint, without the rounding, that is nearest to a point.
    pub fn nearest_m(&self, point_m: Vec2) -> Vec2 {
        let local_m = self
            .local_m(point_m)
            .clamp(-self.half_size_m, self.half_size_m);
        self.centre_m + self.axis.rotate(local_m)
    }

    pub fn distance_m(&self, point_m: Vec2) -> f32 {
        let outside_m = (self.local_m(point_m).abs() - self.half_size_m).max(Vec2::ZERO);
        (outside_m.length() - self.radius_m).max(0.0)
    }

    pub fn centre_m(&self) -> Vec2 {
        self.centre_m
    }

    /// How far it reaches from its centre.
    pub fn reach_m(&self) -> f32 {
        self.half_size_m.length() + self.radius_m
    }
}

pub struct Space<'a> {
    pub terrain: &'a Terrain,
    pub blocks: Vec<Block>,
    /// The corners of the floor plan, in an interior.
    pub room_m: Option<(Vec2, Vec2)>,
    /// The least clearance that the actor needs.
    pub radius_m: f32,
    pub height_m: f32,
}

impl Space<'_> {
    fn height_class(&self) -> u8 {
        (self.height_m / HEIGHT_CLASS_M).ceil() as u8
    }

    fn nearest_still(&self, feet_m: Vec3) -> Option<(f32, usize)> {
        let height_m = f32::from(self.height_class()) * HEIGHT_CLASS_M;
        self.terrain.field.nearest_obstacle(feet_m, height_m)
    }

    fn nearest_block(&self, feet_m: Vec3) -> Option<(f32, Culprit)> {
        let is_level = |block: &&Block| {
            block.heights_m[1] > feet_m.y + LOWEST_BLOCK_M
                && block.heights_m[0] < feet_m.y + self.height_m
        };
        let distances_m = self
            .blocks
            .iter()
            .filter(is_level)
            .map(|block| (block.distance_m(feet_m.xz()), block.culprit));
        distances_m.min_by(|(one_m, _), (other_m, _)| one_m.total_cmp(other_m))
    }

    /// The nearest thing in the way, if any is near, and how far off it is.
    pub fn nearest(&self, feet_m: Vec3) -> Option<(f32, Culprit)> {
        let still = self
            .nearest_still(feet_m)
            .map(|(distance_m, index)| (distance_m, Culprit::Element(index)));
        let moving = self
            .nearest_block(feet_m)
            .filter(|(distance_m, _)| *distance_m < HeightField::FAR_M);
        still
            .into_iter()
            .chain(moving)
            .min_by(|(one_m, _), (other_m, _)| one_m.total_cmp(other_m))
    }

    /// It is never more than [`HeightField::FAR_M`].
    pub fn clearance_m(&self, feet_m: Vec3) -> f32 {
        self.nearest(feet_m)
            .map_or(HeightField::FAR_M, |(distance_m, _)| distance_m)
    }

    pub(super) fn node_clearance_m(&self, node: Node) -> f32 {
        let mut known_m = self.terrain.clearances_m.borrow_mut();
        let measure_m = || {
            self.nearest_still(node.point_m())
                .map_or(HeightField::FAR_M, |(distance_m, _)| distance_m)
        };
        let still_m = *known_m
            .entry((node, self.height_class()))
            .or_insert_with(measure_m);
        self.nearest_block(node.point_m())
            .map_or(still_m, |(distance_m, _)| distance_m.min(still_m))
    }

    /// The clearance of the nearest point of the grid.
    pub fn grid_clearance_m(&self, feet_m: Vec3) -> f32 {
        self.node_clearance_m(Node::nearest(feet_m))
    }

    /// Whether a point has this much clearance. The grid usually shows that, which is quicker.
    pub(super) fn has_clearance(&self, feet_m: Vec3, needed_m: f32) -> bool {
        let node = Node::nearest(feet_m);
        self.node_clearance_m(node) - node.point_m().distance(feet_m) >= needed_m
            || self.clearance_m(feet_m) >= needed_m
    }

    /// The floor under a point.
    pub fn floor_m(&self, point_m: Vec3) -> Vec3 {
        point_m.with_y(self.terrain.field.floor_under_m(point_m))
    }

    /// The floor that a step from the height of a point lands on there, unless it is too far down.
    pub fn step_to_m(&self, point_m: Vec3) -> Option<Vec3> {
        Some(self.floor_m(point_m)).filter(|floor_m| point_m.y - floor_m.y <= HeightField::STEP_M)
    }

    /// The same for a cell of the grid, from a node's height.
    pub(super) fn step_to_node(&self, from: Node, cell: IVec2) -> Option<Node> {
        let level = Node { cell, ..from };
        let mut floors = self.terrain.floors.borrow_mut();
        let node = *floors
            .entry(level)
            .or_insert_with(|| Node::nearest(self.floor_m(level.point_m())));
        Some(node).filter(|node| from.point_m().y - node.point_m().y <= HeightField::STEP_M)
    }

    pub fn is_in_room(&self, point_m: Vec3) -> bool {
        self.room_m
            .is_none_or(|(min_m, max_m)| point_m.xz().clamp(min_m, max_m) == point_m.xz())
    }

    /// Whether there is room to stand at a point.
    pub fn is_free(&self, feet_m: Vec3) -> bool {
        self.clearance_m(feet_m) >= self.radius_m
    }
}
