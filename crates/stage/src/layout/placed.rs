//! Where one *element*, an object of a set or a prop, is at one moment, and the *move* that takes
//! it there from its rest position in the set's document.
//!
//! *Element space* has its origin at the element's `positionM`, and +Z toward the element's front.
//! A *wild wall* is one that a film crew would pull away to get the camera behind it: it is drawn
//! only while the camera is in front of its inner face.

use crate::element::BuiltElement;
use crate::geometry::Aabb;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::Element;
use reelwright_spec::value::Piece;
use reelwright_util::{HeapBytes, Srgba};
use std::collections::BTreeMap;

/// What a track or a script does to an element. A `None` keeps the value in the set's document, and
/// the default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Move {
    /// In the space of its parent.
    pub position_m: Option<Vec3>,
    /// The rotation about the vertical, which is applied last.
    pub yaw_deg: Option<f32>,
    /// The rotation about the element's own X.
    pub tilt_deg: Option<f32>,
    /// The rotation about the element's own Z, which is applied first.
    pub roll_deg: f32,
    /// Hides its children too.
    pub hidden: bool,
    /// The colour of its body. Trim and rivets keep theirs.
    pub color: Option<Srgba>,
    /// Multiplies the element's colours in linear light, and the lamps attached to it. 1 is
    /// neutral.
    pub brightness: Option<f32>,
}

/// The moves of some elements, by element index.
pub type Moves = BTreeMap<usize, Move>;

impl Move {
    /// The element turns about its pivot, and is then moved to its position.
    pub(crate) fn parent_from_element(&self, element: &Element) -> Affine3A {
        let position_m = self.position_m.unwrap_or(element.position_m.0);
        let yaw_deg = self.yaw_deg.unwrap_or(element.yaw_deg);
        let tilt_deg = self.tilt_deg.unwrap_or(element.params.tilt_deg);
        let rotation = Affine3A::from_rotation_y(yaw_deg.to_radians())
            * Affine3A::from_rotation_x(tilt_deg.to_radians())
            * Affine3A::from_rotation_z(self.roll_deg.to_radians());

        let pivot_m = element.pivot_m.0;
        Affine3A::from_translation(position_m + pivot_m)
            * rotation
            * Affine3A::from_translation(-pivot_m)
    }
}

/// A plane in the world that the camera must be in front of, for some element to be drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ViewPlane {
    pub point_m: Vec3,
    pub normal: Vec3,
}

/// An element where it stands. The default stands for the world itself, as the parent of elements
/// that have none.
#[derive(Clone, Debug, Default)]
pub struct PlacedElement {
    pub world_from_element: Affine3A,
    /// The box round its body in the world. Trim and rivets do not count.
    pub bounds: Aabb,
    /// The box round its body in element space.
    pub own_bounds: Aabb,
    /// Whether a move hides it or one of its ancestors.
    pub hidden: bool,
    /// Its index in the set's list. An interior's ceiling and fourth wall have none.
    pub(crate) index: Option<usize>,
    /// Whether it or one of its ancestors was given a move, even one that changes nothing.
    pub(crate) is_dynamic: bool,
    /// `color` and `brightness` are copied from the element's own [`Move`], and are not inherited.
    pub(crate) color: Option<Srgba>,
    pub(crate) brightness: Option<f32>,
    /// The inner face of each wild wall among itself and its ancestors.
    pub(crate) view_planes: Vec<ViewPlane>,
}

impl PlacedElement {
    /// Places the element with this index, given where its parent is.
    pub(super) fn new(
        index: usize,
        element: &BuiltElement,
        parent: PlacedElement,
        own_move: Option<Move>,
    ) -> PlacedElement {
        let is_dynamic = parent.is_dynamic || own_move.is_some();
        let own_move = own_move.unwrap_or_default();
        let world_from_element =
            parent.world_from_element * own_move.parent_from_element(&element.description);

        let mut view_planes = parent.view_planes;
        if element.description.wild {
            let on_front_m = Vec3::Z * element.bounds.max_m.z as f32;
            view_planes.push(ViewPlane {
                point_m: world_from_element.transform_point3(on_front_m),
                normal: world_from_element.transform_vector3(Vec3::Z),
            });
        }

        PlacedElement {
            world_from_element,
            bounds: world_bounds(element, world_from_element),
            own_bounds: element.bounds,
            hidden: parent.hidden || own_move.hidden,
            index: Some(index),
            is_dynamic,
            color: own_move.color,
            brightness: own_move.brightness,
            view_planes,
        }
    }

    /// The middle of its top, where looks and gestures aim.
    pub fn top_centre_m(&self) -> Vec3 {
        self.bounds.centre_m().with_y(self.bounds.max_m.y).as_vec3()
    }

    /// The point of its top that is nearest `point_m`. It is at least `inset_m` from the edges, or
    /// in the middle if the top is too narrow for that.
    pub fn nearest_on_top_m(&self, point_m: Vec3, inset_m: f32) -> Vec3 {
        let centre_m = self.own_bounds.centre_m().as_vec3();
        let half_size_m = self.own_bounds.size_m().as_vec3() / 2.0;
        let leeway_m = (half_size_m - inset_m).max(Vec3::ZERO);

        let in_element_m = self.world_from_element.inverse().transform_point3(point_m);
        let nearest_m = in_element_m.clamp(centre_m - leeway_m, centre_m + leeway_m);
        self.world_from_element
            .transform_point3(nearest_m)
            .with_y(self.bounds.max_m.y as f32)
    }

    /// Whether it is drawn for a camera at this point: it is not hidden, nor on a wild wall that
    /// the camera is behind.
    pub fn is_seen_from(&self, eye_m: Vec3) -> bool {
        let is_in_front = |plane: &ViewPlane| plane.normal.dot(eye_m - plane.point_m) > 0.0;
        !self.hidden && self.view_planes.iter().all(is_in_front)
    }

    /// Whether there are places from which it is not drawn, as a wild wall is not.
    pub(crate) fn is_wild(&self) -> bool {
        !self.view_planes.is_empty()
    }
}

impl HeapBytes for PlacedElement {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.view_planes.as_slice())
    }
}

/// The box round a placed element's body. A scan or a group has none, so its own box stands in.
fn world_bounds(element: &BuiltElement, world_from_element: Affine3A) -> Aabb {
    let bounds = if element.scan.is_some() || element.description.piece == Piece::Group {
        let corners_m = element.bounds.corners_m();
        Aabb::around(corners_m.map(|each_m| world_from_element.transform_point3(each_m.as_vec3())))
    } else {
        element.form.world_bounds(world_from_element)
    };
    bounds.unwrap_or(Aabb::at(world_from_element.translation.as_dvec3()))
}

#[cfg(test)]
mod tests {
    use crate::testing::{at_rest, block, set, with};
    use glam::{Vec3, vec3};

    #[test]
    fn a_door_turns_about_its_hinge() {
        let door = block("door", [0.0; 3], [2.0, 2.0, 0.1]);
        let open = with(with(door, "pivotM", [-1, 0, 0]), "yawDeg", 90);
        let placing = at_rest(&set(&[open]));
        let centre_m = placing.element("door").unwrap().bounds.centre_m().as_vec3();
        assert!(centre_m.abs_diff_eq(vec3(-1.0, 0.0, -1.0), 1e-5));
    }

    #[test]
    fn a_wild_wall_and_its_child_are_seen_only_from_in_front() {
        let wall = with(block("wall", [0.0; 3], [4.0, 3.0, 0.2]), "wild", true);
        let shelf = with(block("shelf", [0.0; 3], [1.0; 3]), "parent", "wall");
        let placing = at_rest(&set(&[wall, shelf]));
        for id in ["wall", "shelf"] {
            assert!(placing.element(id).unwrap().is_seen_from(Vec3::Z * 0.11));
            assert!(!placing.element(id).unwrap().is_seen_from(Vec3::Z * 0.09));
        }
    }

    #[test]
    fn the_nearest_point_on_a_table_keeps_clear_of_its_edge() {
        let placing = at_rest(&set(&[block("table", [0.0; 3], [2.0, 1.0, 0.25])]));
        let table = placing.element("table").unwrap();
        assert_eq!(
            table.nearest_on_top_m(Vec3::splat(5.0), 0.25),
            vec3(0.75, 0.5, 0.0)
        );
    }
}
