//! A spatial index (an R-tree) that finds which of many boxes touch a given one.

use super::aabb::Aabb;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Boxes, each with a number that its owner chose.
pub(crate) struct BoxIndex(RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>);

impl BoxIndex {
    pub fn new(numbered_boxes: impl IntoIterator<Item = (usize, Aabb)>) -> BoxIndex {
        let entries = numbered_boxes.into_iter().map(|(number, bounds)| {
            let rectangle = Rectangle::from_corners(bounds.min_m.into(), bounds.max_m.into());
            GeomWithData::new(rectangle, number)
        });
        BoxIndex(RTree::bulk_load(entries.collect()))
    }

    /// The numbers of the boxes that touch `bounds`, in rising order.
    pub fn touching(&self, bounds: Aabb) -> Vec<usize> {
        let envelope = AABB::from_corners(bounds.min_m.into(), bounds.max_m.into());
        let entries = self.0.locate_in_envelope_intersecting(&envelope);
        let mut numbers: Vec<_> = entries.map(|entry| entry.data).collect();

        // The tree is built with the platform's `powf`, so its order may differ between machines.
        numbers.sort_unstable();
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec3;

    #[test]
    fn neighbours_in_a_row_are_found_in_order() {
        let cube_at = |x: usize| Aabb::at(DVec3::X * x as f64).grown(0.5);
        let index = BoxIndex::new((0..100).rev().map(|x| (x, cube_at(x))));
        assert_eq!(index.touching(cube_at(40)), [39, 40, 41]);
    }
}
