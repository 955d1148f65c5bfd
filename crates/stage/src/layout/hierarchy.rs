//! A layout: the built elements of one set or prop, and which is the parent of which.
//!
//! An *element* is one object of the set or prop, and the elements form a transform hierarchy. A
//! child is placed in its parent's space, so it goes wherever its parent goes. Elements are known
//! by their index in the list that the layout was made from.

use super::placed::{Move, PlacedElement};
use crate::assets::Assets;
use crate::element::{BuiltElement, Form, Forms};
use reelwright_spec::doc::Element;
use reelwright_util::HeapBytes;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A layout is small if it has no more faces than this at full detail. That is about a hundred large
/// spheres, or 30,000 boxes.
pub(super) const MAX_SMALL_FACES: usize = 200_000;

/// The geometry of a list of elements, each in its element's own space.
pub struct Layout {
    pub(crate) elements: Vec<BuiltElement>,
    /// The geometry of the elements, with one entry for all those that are alike.
    pub(super) forms: Vec<Arc<Form>>,
    /// About how many faces the elements have at full detail, apart from those of models.
    pub(super) face_count: usize,
    parents: Vec<Option<usize>>,
    index_by_id: BTreeMap<String, usize>,
}

impl Layout {
    /// Prepares elements, whose parents must exist and must form no cycle. Their meshes are built
    /// when they are first needed.
    pub fn new(elements: &[Element], assets: &Assets) -> Layout {
        let ids = elements.iter().map(|element| element.id.clone());
        let index_by_id: BTreeMap<_, _> = ids.zip(0..).collect();
        let parent_of = |element: &Element| index_by_id.get(element.parent.as_ref()?).copied();

        let mut forms = Forms::default();
        let build = |(index, element)| BuiltElement::new(element, index, assets, &mut forms);
        let built: Vec<_> = elements.iter().enumerate().map(build).collect();
        Layout {
            face_count: built.iter().map(|each| each.form.full_face_count).sum(),
            elements: built,
            forms: forms.all,
            parents: elements.iter().map(parent_of).collect(),
            index_by_id,
        }
    }

    /// Whether it is cheap enough to be built whole and in full detail, for every camera at once.
    pub fn is_small(&self) -> bool {
        self.face_count <= MAX_SMALL_FACES
    }

    /// The index of the element with this id.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.index_by_id.get(id).copied()
    }

    /// Places one element. `move_of` is called only for that element and its ancestors.
    pub fn place_only(&self, index: usize, move_of: impl Fn(usize) -> Move) -> PlacedElement {
        let ancestry: Vec<_> = self.ancestry(index).collect();
        let mut placed = PlacedElement::default();
        for index in ancestry.into_iter().rev() {
            placed = PlacedElement::new(index, &self.elements[index], placed, Some(move_of(index)));
        }
        placed
    }

    pub(crate) fn id_of(&self, index: usize) -> &str {
        &self.elements[index].description.id
    }

    pub(crate) fn has_scans(&self) -> bool {
        self.elements.iter().any(|element| element.scan.is_some())
    }

    pub(super) fn parent_of(&self, index: usize) -> Option<usize> {
        self.parents[index]
    }

    /// The index of every element, each after that of its parent.
    pub(super) fn parents_first(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.elements.len());
        let mut is_listed = vec![false; self.elements.len()];
        for start in 0..self.elements.len() {
            let first_new = order.len();
            order.extend(self.ancestry(start).take_while(|&index| !is_listed[index]));
            order[first_new..].reverse();
            for &index in &order[first_new..] {
                is_listed[index] = true;
            }
        }
        order
    }

    /// An element, then its parent, then that one's parent, and so on.
    pub(super) fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&child| self.parent_of(child))
    }
}

/// The meshes that it will keep are counted before they are built. Textures, artwork and clouds of
/// splats are not counted, since the job's assets hold them.
impl HeapBytes for Layout {
    fn heap_bytes(&self) -> usize {
        let kept = (self.forms.iter()).filter(|form| self.is_small() || !form.can_be_simplified());
        let mesh_bytes: usize = kept.map(|form| form.full_mesh_bytes()).sum();
        size_of_val(self.elements.as_slice()) + self.forms.len() * size_of::<Form>() + mesh_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{block, layout, set, with};
    use glam::{Vec3, vec3};

    #[test]
    fn a_child_is_placed_in_the_space_of_its_moved_parent() {
        let cup = with(block("cup", [0.0, 1.0, 2.0], [0.1; 3]), "parent", "tray");
        let layout = layout(&set(&[cup, block("tray", [5.0, 0.0, 0.0], [1.0; 3])]));
        let turn_tray = |index| Move {
            yaw_deg: (index == 1).then_some(90.0),
            ..Move::default()
        };

        let cup = layout.place_only(0, turn_tray);
        let origin_m = Vec3::from(cup.world_from_element.translation);
        assert!(origin_m.abs_diff_eq(vec3(7.0, 1.0, 0.0), 1e-5));
    }
}
