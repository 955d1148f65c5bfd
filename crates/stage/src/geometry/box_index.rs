//! A spatial index that finds which of many boxes touch a given one.
//!
//! It is a bounding volume hierarchy, split at medians. A search may be cut short, and its result
//! then depends on the shape of the tree. So the tree is built here, with exact comparisons only,
//! and is the same on every machine.

use super::aabb::Aabb;
use glam::DVec3;
use std::collections::BinaryHeap;
use std::ops::{ControlFlow, Range};

const MAX_BOXES_PER_LEAF: usize = 4;
/// Keeps the apparent size of a box finite, as seen from its own centre.
const MIN_DISTANCE_M2: f64 = 1e-12;

/// Boxes, each with a number that its owner chose.
pub(crate) struct BoxIndex {
    entries: Vec<Entry>,
    /// The root is first, and each branch is followed at once by its first child.
    nodes: Vec<Node>,
}

struct Entry {
    bounds: Aabb,
    number: usize,
}

struct Node {
    bounds: Aabb,
    /// The box round the centres of its entries, and the square of their longest diagonal.
    centres: Aabb,
    max_size_m2: f64,
    contents: Contents,
}

enum Contents {
    Leaf {
        entries: Range<u32>,
    },
    /// `end` is the index after its last descendant.
    Branch {
        second_child: u32,
        end: u32,
    },
}

/// A node or an entry that a best-first search has yet to look at, by its index. Of two that seem
/// equally large, an entry comes first and then the later node, so that ties are searched in depth.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Pending {
    Node(usize),
    Entry(usize),
}

impl BoxIndex {
    pub fn new(numbered_boxes: impl IntoIterator<Item = (usize, Aabb)>) -> BoxIndex {
        let entries = (numbered_boxes.into_iter()).map(|(number, bounds)| Entry { bounds, number });
        let mut index = BoxIndex {
            entries: entries.collect(),
            nodes: Vec::new(),
        };
        index.add_node(0..index.entries.len());
        index
    }

    /// Adds the node for some entries, if there are any, and all the nodes below it.
    fn add_node(&mut self, range: Range<usize>) {
        let entries = &mut self.entries[range.clone()];
        let boxes = entries.iter().map(|entry| entry.bounds);
        let Some(bounds) = boxes.clone().reduce(Aabb::union) else {
            return;
        };
        let centres = Aabb::around(boxes.clone().map(Aabb::centre_m)).unwrap_or(bounds);
        let node = self.nodes.len();
        self.nodes.push(Node {
            bounds,
            centres,
            max_size_m2: boxes.map(size_m2).fold(0.0, f64::max),
            contents: Contents::Leaf {
                entries: range.start as u32..range.end as u32,
            },
        });
        if entries.len() <= MAX_BOXES_PER_LEAF {
            entries.sort_unstable_by_key(|entry| entry.number);
            return;
        }

        let axis = centres.size_m().max_position();
        let place_m = |entry: &Entry| entry.bounds.min_m[axis] + entry.bounds.max_m[axis];
        let half = entries.len() / 2;
        entries.select_nth_unstable_by(half, |one, other| {
            (place_m(one).total_cmp(&place_m(other))).then(one.number.cmp(&other.number))
        });
        self.add_node(range.start..range.start + half);
        let second_child = self.nodes.len() as u32;
        self.add_node(range.start + half..range.end);
        let end = self.nodes.len() as u32;
        self.nodes[node].contents = Contents::Branch { second_child, end };
    }

    /// The numbers of the boxes that touch `bounds`, in rising order.
    pub fn touching(&self, bounds: Aabb) -> Vec<usize> {
        self.matching(|other| other.touches(bounds))
    }

    /// The numbers of the boxes that pass a test, in rising order. If a box passes, so must every
    /// box that holds it.
    pub fn matching(&self, passes: impl Fn(Aabb) -> bool) -> Vec<usize> {
        let mut numbers = Vec::new();
        let _ = self.visit(passes, |number| {
            numbers.push(number);
            ControlFlow::Continue(())
        });
        numbers.sort_unstable();
        numbers
    }

    /// Gives `take` the number of each box that touches `bounds`, until `take` breaks off.
    pub fn try_each_touching(
        &self,
        bounds: Aabb,
        take: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit(|other| other.touches(bounds), take)
    }

    fn visit(
        &self,
        passes: impl Fn(Aabb) -> bool,
        mut take: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            index += 1;
            match (&node.contents, passes(node.bounds)) {
                (Contents::Leaf { entries }, true) => {
                    for entry in &self.entries[entries.start as usize..entries.end as usize] {
                        if passes(entry.bounds) {
                            take(entry.number)?;
                        }
                    }
                }
                (Contents::Branch { end, .. }, false) => index = *end as usize,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    /// The numbers of the boxes that touch `bounds`, starting with the box that looks largest from
    /// `eye_m`. It is a best-first search, so taking only a few costs little.
    pub fn by_apparent_size(&self, bounds: Aabb, eye_m: DVec3) -> impl Iterator<Item = usize> {
        let mut queue = BinaryHeap::new();
        let enqueue = move |queue: &mut BinaryHeap<_>, pending: Pending| {
            if let Some(size) = self.apparent_size(&pending, bounds, eye_m) {
                // Numbers that are not negative are in the same order as their bits.
                queue.push((size.to_bits(), pending));
            }
        };
        enqueue(&mut queue, Pending::Node(0));

        std::iter::from_fn(move || {
            loop {
                let node = match queue.pop()? {
                    (_, Pending::Entry(entry)) => return Some(self.entries[entry].number),
                    (_, Pending::Node(node)) => node,
                };
                match &self.nodes[node].contents {
                    Contents::Leaf { entries } => {
                        for entry in entries.clone() {
                            enqueue(&mut queue, Pending::Entry(entry as usize));
                        }
                    }
                    Contents::Branch { second_child, .. } => {
                        enqueue(&mut queue, Pending::Node(node + 1));
                        enqueue(&mut queue, Pending::Node(*second_child as usize));
                    }
                }
            }
        })
    }

    /// The square of an entry's size over its distance, or the most that this is for any entry
    /// under a node. `None` if the entry or the node does not touch `within`.
    fn apparent_size(&self, pending: &Pending, within: Aabb, eye_m: DVec3) -> Option<f64> {
        let (bounds, nearest_m, size_m2) = match *pending {
            Pending::Entry(index) => {
                let bounds = self.entries[index].bounds;
                (bounds, bounds.centre_m(), size_m2(bounds))
            }
            Pending::Node(index) => {
                let node = self.nodes.get(index)?;
                let nearest_m = eye_m.max(node.centres.min_m).min(node.centres.max_m);
                (node.bounds, nearest_m, node.max_size_m2)
            }
        };
        (bounds.touches(within))
            .then(|| size_m2 / eye_m.distance_squared(nearest_m).max(MIN_DISTANCE_M2))
    }
}

/// The square of a box's diagonal.
fn size_m2(bounds: Aabb) -> f64 {
    bounds.size_m().length_squared()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube_at(x: usize) -> Aabb {
        Aabb::at(DVec3::X * x as f64).grown(0.5)
    }

    #[test]
    fn neighbours_in_a_row_are_found_in_order() {
        let index = BoxIndex::new((0..100).rev().map(|x| (x, cube_at(x))));
        assert_eq!(index.touching(cube_at(40)), [39, 40, 41]);
        assert!(BoxIndex::new([]).touching(cube_at(40)).is_empty());
    }

    #[test]
    fn a_large_box_far_off_comes_before_small_ones_nearby() {
        let row = (0..100).map(|x| (x, cube_at(x)));
        let index = BoxIndex::new(row.chain([(100, cube_at(90).grown(50.0))]));
        let found = index.by_apparent_size(cube_at(40).grown(20.0), DVec3::X * 40.2);
        assert_eq!(Vec::from_iter(found.take(5)), [40, 100, 41, 39, 42]);
    }
}
