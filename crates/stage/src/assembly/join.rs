//! Joins the solids of an *assembly*, which is a set or a prop whose objects have been placed.
//!
//! Joining finds the lines to ink wherever two solids meet. It also gives coplanar solids different
//! *ranks* of depth bias, so that the solid listed later is drawn in front, with no z-fighting.

use super::contact::{Contact, reach_of};
use super::depth_layers::RANKS;
use super::parts::{Assembly, ContactLines};
use crate::geometry::BoxIndex;
use crate::layout::Placing;
use reelwright_draw::ItemId;
use std::sync::Arc;

impl Assembly {
    /// The assembly of a prop. The ids of its items are children of `id`.
    pub fn new(id: ItemId, placing: &Placing) -> Assembly {
        let mut assembly = Assembly::unjoined(id, placing);
        // Glass is traced against the set around it, so a prop's is drawn as a plain surface.
        for part in &mut assembly.solids {
            part.glass = None;
        }
        assembly.join();
        assembly
    }

    /// Joins every pair of solids whose boxes touch.
    pub(crate) fn join(&mut self) {
        let index = BoxIndex::new(self.solids.iter().map(|part| part.bounds).enumerate());
        for later in 0..self.solids.len() {
            let neighbours = index.touching(reach_of(self.solids[later].bounds));
            for earlier in neighbours
                .into_iter()
                .take_while(|&earlier| earlier < later)
            {
                self.join_pair(earlier, later);
            }
        }
    }

    fn join_pair(&mut self, earlier: usize, later: usize) {
        let contact = Contact::between(&self.solids[earlier], &self.solids[later]);
        if contact.is_coplanar {
            let rank = self.solids[later].rank.max(self.solids[earlier].rank + 1);
            self.solids[later].rank = rank.min(RANKS - 1);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at_rest, block, set};

    #[test]
    fn solids_in_one_plane_are_ranked_in_order_until_the_ranks_run_out() {
        let rug = |index: u8| block(&format!("rug{index}"), [0.0; 3], [2.0, 0.1, 2.0]);
        let rugs: Vec<_> = (0..9).map(rug).collect();
        let assembly = Assembly::new(ItemId::named("test"), &at_rest(&set(&rugs)));

        let ranks: Vec<_> = assembly.solids.iter().map(|part| part.rank).collect();
        assert_eq!(ranks, [0, 1, 2, 3, 4, 5, 6, 6, 6]);
    }
}
