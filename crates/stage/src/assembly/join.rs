//! Joins the solids of an *assembly*, which is a set or a prop whose objects have been placed.
//!
//! Joining finds the lines to ink wherever two solids meet. It also gives coplanar solids different
//! *ranks* of depth bias, so that the solid listed later is drawn in front, with no z-fighting.

use super::contact::{Contact, reach_of};
use super::depth_layers::RANKS;
use super::part::Part;
use super::parts::{Assembly, ContactLines, Mobility};
use crate::geometry::{BoxIndex, Search};
use crate::layout::{Detail, Placing};
use reelwright_draw::ItemId;
use std::sync::Arc;

/// The budget for joining, in the units of [`cost_of_pair`]. It is enough for a heap of 350 boxes
/// that all cross, and for each box of a larger set to meet two dozen others.
const BASE_BUDGET: usize = 1_000_000;
const BUDGET_PER_FACE: usize = 32;
/// Only the faces near the other solid are looked at, so no solid counts as having more than this.
const MAX_COUNTED_FACES: usize = 2048;

impl Assembly {
    /// The assembly of a prop. The ids of its items are children of `id`. A scene's props share one
    /// budget for joining, and `prop_count` says how many of them there are.
    pub fn of_prop(id: ItemId, placing: &Placing, detail: &Detail, prop_count: usize) -> Assembly {
        let mut assembly = Assembly::unjoined(id, placing, detail, Mobility::Any);
        // Glass is traced against the set around it, so a prop's is drawn as a plain surface.
        for part in &mut assembly.solids {
            part.glass = None;
        }
        assembly.join_where(0, BASE_BUDGET / prop_count.max(1), |part| part.is_in_view);
        assembly
    }

    /// Joins every pair of solids that are in view and whose boxes touch. The solids before the index
    /// `first` have been joined to each other already.
    pub(crate) fn join(&mut self, first: usize) {
        self.join_where(first, BASE_BUDGET, |part| part.is_in_view);
    }

    /// Gives coplanar solids their ranks, for a use that draws no lines.
    pub(super) fn rank(&mut self) {
        let has_flat_face = |part: &Part| part.solid.mesh.faces().iter().any(|face| !face.smooth);
        self.join_where(0, BASE_BUDGET, has_flat_face);
        self.contact_lines = Vec::new();
    }

    /// Joins the pairs among some of the solids, as far as the budget goes. Only the solids from
    /// the index `first` search for neighbours.
    fn join_where(&mut self, first: usize, base_budget: usize, counts: impl Fn(&Part) -> bool) {
        let solids = &self.solids;
        let counted: Vec<_> = (0..solids.len())
            .filter(|&at| counts(&solids[at]))
            .collect();
        let boxes = counted.iter().map(|&index| (index, solids[index].bounds));
        let joined = &counted[counted.partition_point(|&index| index < first)..];
        let search_by = |&index: &usize| {
            let part = &solids[index];
            Search::new(part.bounds, reach_of(part.bounds)).weighted(counted_faces(part))
        };
        let searches: Vec<_> = joined.iter().map(search_by).collect();

        let faces: usize = joined.iter().map(|&at| counted_faces(&solids[at])).sum();
        let budget = base_budget + BUDGET_PER_FACE * faces;
        let lists = BoxIndex::new(boxes).neighbours(&searches, budget, |search, other| {
            let one = joined[search];
            (one != other).then(|| cost_of_pair(&solids[one], &solids[other]))
        });

        let mut pairs = Vec::new();
        for (&one, others) in joined.iter().zip(lists) {
            let others = others.into_iter().map(|other| other as usize);
            pairs.extend(others.map(|other| (one.max(other), one.min(other))));
        }
        pairs.sort_unstable();
        pairs.dedup();
        for (later, earlier) in pairs {
            self.join_pair(earlier, later);
        }
        self.settle_ranks();
    }

    /// Ranks each solid above those that share a plane with it and are listed before it.
    fn settle_ranks(&mut self) {
        let solids = &mut self.solids;
        let listing = |index: usize| (solids[index].element, index);
        for pair in &mut self.coplanar_pairs {
            pair.sort_by_key(|&index| listing(index));
        }
        // A solid's rank must be settled before that of any later solid is worked out from it.
        self.coplanar_pairs
            .sort_by_key(|&[_, later]| listing(later));

        for &[earlier, later] in &self.coplanar_pairs {
            let rank = solids[later].rank.max(solids[earlier].rank + 1);
            solids[later].rank = rank.min(RANKS - 1);
        }
    }

    fn join_pair(&mut self, earlier: usize, later: usize) {
        let contact = Contact::between(&self.solids[earlier], &self.solids[later]);
        if contact.is_coplanar {
            self.coplanar_pairs.push([earlier, later]);
        }

        if !contact.lines.is_empty() {
            let size_m = |index: usize| self.solids[index].bounds.diagonal_m();
            let (smaller, larger) = if size_m(earlier) < size_m(later) {
                (earlier, later)
            } else {
                (later, earlier)
            };
            let mesh = Arc::new(contact.lines.build());
            self.contact_lines.push(ContactLines {
                smaller,
                larger,
                mesh,
            });
        }
    }
}

fn counted_faces(part: &Part) -> usize {
    part.face_count().min(MAX_COUNTED_FACES)
}

/// About how many faces are looked at to join two solids: all those of the simpler, and a band
/// round the other.
fn cost_of_pair(one: &Part, other: &Part) -> usize {
    let counts = [one, other].map(counted_faces);
    counts[0].min(counts[1]) + counts[0].max(counts[1]).isqrt()
}

#[cfg(test)]
mod tests {
    use crate::testing::{assembly, at_rest, block, set};

    #[test]
    fn solids_in_one_plane_are_ranked_in_order_until_the_ranks_run_out() {
        let rug = |index: u8| block(&format!("rug{index}"), [0.0; 3], [2.0, 0.1, 2.0]);
        let rugs: Vec<_> = (0..9).map(rug).collect();
        let assembly = assembly(&at_rest(&set(&rugs)));

        let ranks: Vec<_> = assembly.solids.iter().map(|part| part.rank).collect();
        assert_eq!(ranks, [0, 1, 2, 3, 4, 5, 6, 6, 6]);
    }
}
