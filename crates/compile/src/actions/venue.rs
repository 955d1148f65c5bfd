//! What actions need to know of a set: its seats, tops and doors, and where there is room to walk.
//!
//! A *leaf* is an element that opens, such as a door or a drawer.

use super::route::Terrain;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use reelwright_motion::scene::Set;
use reelwright_spec::doc::{Element, Opens, Role};
use reelwright_spec::value::{Piece, Xyz};
use reelwright_stage::{HeightField, Layout, Move, Moves, Placing, Solidity, middle_m, room_m};
use reelwright_util::Cache;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// How far a door swings, if it does not say.
const DEFAULT_SWING_DEG: f32 = 95.0;

pub(super) struct Venue {
    pub set: Arc<Set>,
    pub layout: Arc<Layout>,
    pub at_rest: Arc<Placing>,
    /// The corners of the floor plan, in an interior.
    pub room_m: Option<(Vec2, Vec2)>,
    /// The middle of the acting area.
    pub centre_m: Vec3,
    /// By element index.
    pub leaves: BTreeMap<usize, Opens>,
    /// By the elements that move, which they leave out.
    terrains: RefCell<BTreeMap<BTreeSet<usize>, Rc<Terrain>>>,
}

impl Venue {
    pub fn new(set: &Arc<Set>, cache: &Cache) -> Venue {
        let layout = set.layout(cache);
        let at_rest = Arc::new(layout.place(&Moves::new()));
        let description = &set.description;
        let room_m = room_m(description, &at_rest).map(|(min_m, max_m)| (min_m.xz(), max_m.xz()));
        let unmarked_m = match room_m {
            Some(_) => middle_m(description, &at_rest).with_y(0.0),
            None => Vec3::ZERO,
        };
        let leaves = description
            .elements
            .iter()
            .enumerate()
            .filter_map(|(index, element)| Some((index, opens(element)?)));
        Venue {
            set: set.clone(),
            centre_m: description.centre_m().unwrap_or(unmarked_m),
            leaves: leaves.collect(),
            layout,
            at_rest,
            room_m,
            terrains: RefCell::default(),
        }
    }

    pub fn element(&self, index: usize) -> &Element {
        &self.set.description.elements[index]
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        let indices = 0..self.set.description.elements.len();
        indices
            .filter(|&index| self.element(index).role == Some(role))
            .collect()
    }

    pub fn parent_of(&self, index: usize) -> Option<usize> {
        self.set.element_index(self.element(index).parent.as_ref()?)
    }

    /// The kit that an element is a part of, or else the element.
    pub fn whole_of(&self, index: usize) -> usize {
        let mut ancestry = std::iter::successors(Some(index), |&child| self.parent_of(child));
        let is_its_kit = |&ancestor: &usize| {
            let whole = self.element(ancestor);
            let rest_of_id = self.element(index).id.strip_prefix(&whole.id);
            whole.piece == Piece::Group && rest_of_id.is_some_and(|rest| rest.starts_with('.'))
        };
        ancestry.find(is_its_kit).unwrap_or(index)
    }

    /// The set without its leaves, and without `moving` elements and all that descend from them.
    pub fn terrain(&self, moving: &BTreeSet<usize>) -> Rc<Terrain> {
        let mut terrains = self.terrains.borrow_mut();
        let build = || {
            let indices = 0..self.set.description.elements.len();
            let mut solidities: Vec<_> = indices.map(|index| self.solidity(index)).collect();
            for &root in moving.iter().chain(self.leaves.keys()) {
                for index in self.set.family(root) {
                    solidities[index] = Solidity::Absent;
                }
            }
            Rc::new(Terrain::new(HeightField::new(
                self.at_rest.clone(),
                solidities,
            )))
        };
        terrains.entry(moving.clone()).or_insert_with(build).clone()
    }

    pub fn solidity(&self, index: usize) -> Solidity {
        let element = self.element(index);
        match element.role {
            _ if matches!(element.piece, Piece::Group | Piece::Scan) => Solidity::Absent,
            Some(Role::Soft) => Solidity::Absent,
            Some(Role::Floor) => Solidity::Walkable,
            None if self.whole_of(index) == index => Solidity::Walkable,
            _ => Solidity::Obstacle,
        }
    }

    /// What a leaf's tracks are when it is this share of the way open.
    pub fn opened(&self, leaf: usize, share: f32) -> (Vec3, f32) {
        let opens = self.leaves[&leaf];
        let element = self.element(leaf);
        (
            element.position_m.0 + opens.slide_m.0 * share,
            element.yaw_deg + opens.yaw_deg * share,
        )
    }

    /// Takes the space of a leaf that is a share of the way open to its space when it is shut.
    pub fn shut_from_open(&self, leaf: usize, share: f32) -> Affine3A {
        let (position_m, yaw_deg) = self.opened(leaf, share);
        let open = Move {
            position_m: Some(position_m),
            yaw_deg: Some(yaw_deg),
            ..Move::default()
        };
        let placed =
            self.layout.place_only(
                leaf,
                |index| if index == leaf { open } else { Move::default() },
            );
        self.at_rest.nth(leaf).world_from_element.inverse() * placed.world_from_element
    }
}

/// An element opens if it says how, if it is a door, or if it has a hinge at one side.
fn opens(element: &Element) -> Option<Opens> {
    let half_width_m = element.size_m().x / 2.0;
    let hinge_x_m = element.pivot_m.0.x;
    let has_hinge =
        hinge_x_m != 0.0 && hinge_x_m.abs() >= half_width_m / 2.0 && element.scripts.is_empty();
    element.opens.or(if has_hinge {
        Some(Opens {
            yaw_deg: -DEFAULT_SWING_DEG.copysign(hinge_x_m),
            ..Opens::default()
        })
    } else if element.role == Some(Role::Door) {
        // With no hinge, it slides aside.
        let slide_m = Affine3A::from_rotation_y(element.yaw_deg.to_radians())
            .transform_vector3(Vec3::X)
            * 2.0
            * half_width_m;
        Some(Opens {
            slide_m: Xyz(slide_m),
            ..Opens::default()
        })
    } else {
        None
    })
}
