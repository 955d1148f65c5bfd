//! A placing: where every element of a layout is at one moment.
//!
//! An *element* is one object of a set or a prop, and a *layout* holds the elements' geometry and
//! their hierarchy. Placing them computes each element's world transform and bounding box.

use super::hierarchy::Layout;
use super::placed::{Moves, PlacedElement};
use crate::element::BuiltElement;
use crate::geometry::Aabb;
use crate::geometry::BoxIndex;
use glam::Vec3;
use reelwright_spec::value::Piece;
use reelwright_util::HeapBytes;
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An element counts as ground if it is no thicker than this fraction of its width and of its
/// depth.
const GROUND_THICKNESS_FRACTION: f64 = 0.04;
/// An index costs about as much to build as this many searches without one. The placing of a frame
/// on which something moves is searched fewer times than that.
const SEARCHES_BEFORE_INDEX: usize = 40;

/// Every element of a layout, placed in the world.
pub struct Placing {
    pub(crate) layout: Arc<Layout>,
    /// In the order of the layout's elements.
    pub(crate) elements: Vec<PlacedElement>,
    /// A bounding volume hierarchy of the elements, and how many searches have been made without
    /// it.
    index: OnceLock<BoxIndex>,
    search_count: AtomicUsize,
}

impl Layout {
    /// Places every element. An element with no move keeps its rest position, relative to its
    /// parent.
    pub fn place(self: &Arc<Layout>, moves: &Moves) -> Placing {
        let mut placed: Vec<Option<PlacedElement>> = vec![None; self.elements.len()];
        for index in self.parents_first() {
            let parent = self
                .parent_of(index)
                .and_then(|parent| placed[parent].clone());
            placed[index] = Some(PlacedElement::new(
                index,
                &self.elements[index],
                parent.unwrap_or_default(),
                moves.get(&index).copied(),
            ));
        }
        Placing::new(self.clone(), placed.into_iter().flatten().collect())
    }
}

impl Placing {
    fn new(layout: Arc<Layout>, elements: Vec<PlacedElement>) -> Placing {
        Placing {
            layout,
            elements,
            index: OnceLock::new(),
            search_count: AtomicUsize::new(0),
        }
    }

    /// What [`Layout::place`] gives for `moves`, if this is what it gave for `old_moves`. Only the
    /// elements that differ are placed again.
    pub fn moved(&self, old_moves: &Moves, moves: &Moves) -> Placing {
        let layout = &self.layout;
        let mut elements = self.elements.clone();
        let mut has_moved = vec![false; elements.len()];
        for index in layout.parents_first() {
            let parent = layout.parent_of(index);
            has_moved[index] = moves.get(&index) != old_moves.get(&index)
                || parent.is_some_and(|parent| has_moved[parent]);
            if has_moved[index] {
                elements[index] = PlacedElement::new(
                    index,
                    &layout.elements[index],
                    parent
                        .map(|parent| elements[parent].clone())
                        .unwrap_or_default(),
                    moves.get(&index).copied(),
                );
            }
        }
        Placing::new(layout.clone(), elements)
    }

    pub fn element_count(&self) -> usize {
        self.elements.len()
    }

    /// The element with this index in the layout.
    pub fn nth(&self, index: usize) -> &PlacedElement {
        &self.elements[index]
    }

    /// The element with this id.
    pub fn element(&self, id: &str) -> Option<&PlacedElement> {
        self.elements.get(self.layout.index_of(id)?)
    }

    /// Whether the element `id` is the element `ancestor`, or descends from it.
    pub fn is_part_of(&self, id: &str, ancestor: &str) -> bool {
        let layout = &self.layout;
        match layout.index_of(id) {
            Some(index) => layout
                .ancestry(index)
                .any(|index| layout.id_of(index) == ancestor),
            None => id == ancestor,
        }
    }

    /// The box round every element, unless there are none.
    pub fn bounds(&self) -> Option<Aabb> {
        self.drawn_bounds().reduce(Aabb::union)
    }

    /// The minimum and maximum corners of the box round every element but the ground, which may
    /// run on for miles. If there is nothing but ground, it is the box round that.
    pub fn bounds_without_ground_m(&self) -> Option<(Vec3, Vec3)> {
        let standing = self
            .drawn_bounds()
            .filter(|&bounds| !is_ground(bounds))
            .reduce(Aabb::union);
        standing.or_else(|| self.bounds()).map(Aabb::min_max_m)
    }

    /// The indices, in rising order, of the elements whose boxes pass a test. If a box passes, so
    /// must every box that holds it.
    pub(super) fn matching(&self, passes: impl Fn(Aabb) -> bool) -> Vec<usize> {
        let boxes = self
            .elements
            .iter()
            .map(|element| element.bounds)
            .enumerate();
        if self.index.get().is_none()
            && self.search_count.fetch_add(1, Ordering::Relaxed) < SEARCHES_BEFORE_INDEX
        {
            return boxes
                .filter(|&(_, bounds)| passes(bounds))
                .map(|(index, _)| index)
                .collect();
        }
        self.index
            .get_or_init(|| BoxIndex::new(boxes))
            .matching(passes)
    }

    fn drawn_bounds(&self) -> impl Iterator<Item = Aabb> {
        let drawn = self
            .iter()
            .filter(|(built, _)| built.description.piece != Piece::Group);
        drawn.map(|(_, placed)| placed.bounds)
    }

    /// Each element's geometry, with its place.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&BuiltElement, &PlacedElement)> {
        self.layout.elements.iter().zip(&self.elements)
    }
}

/// The layout is not counted, since all of its placings share it.
impl HeapBytes for Placing {
    fn heap_bytes(&self) -> usize {
        self.elements.heap_bytes()
    }
}

fn is_ground(bounds: Aabb) -> bool {
    let size_m = bounds.size_m();
    size_m.y <= GROUND_THICKNESS_FRACTION * size_m.x.min(size_m.z)
}

#[cfg(test)]
mod tests {
    use super::super::placed::Move;
    use super::*;
    use crate::testing::{at_rest, block, layout, set, with};

    #[test]
    fn hiding_a_parent_hides_a_child_that_is_listed_before_it() {
        let cup = with(block("cup", [0.0; 3], [0.1; 3]), "parent", "tray");
        let tray = block("tray", [0.0; 3], [1.0; 3]);
        let table = block("table", [0.0; 3], [1.0; 3]);
        let hide_tray = Moves::from([(
            1,
            Move {
                hidden: true,
                ..Move::default()
            },
        )]);

        let placing = layout(&set(&[cup, tray, table])).place(&hide_tray);
        assert!(placing.element("cup").unwrap().hidden);
        assert!(!placing.element("table").unwrap().hidden);
        assert!(placing.is_part_of("cup", "tray"));
        assert!(!placing.is_part_of("tray", "cup"));
    }

    #[test]
    fn a_wide_floor_is_left_out_of_the_bounds_of_what_stands_on_it() {
        let floor = block("floor", [0.0; 3], [100.0, 0.1, 100.0]);
        let placing = at_rest(&set(&[floor, block("crate", [0.0; 3], [2.0; 3])]));
        assert_eq!(
            placing.bounds_without_ground_m(),
            Some((Vec3::NEG_ONE, Vec3::ONE))
        );
    }
}
