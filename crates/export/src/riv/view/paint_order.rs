//! Chooses an order in which to paint things that overlap.
//!
//! The things are *runs* of polygons, known here only by their indices. Each should be painted
//! after all that are behind it, which is a topological sort. But runs can overlap in a cycle, and
//! then one must be painted too early. Choosing the cheapest such breaks is the minimum feedback
//! arc set problem, which is solved greedily here.

use std::collections::{BTreeMap, BTreeSet};

/// The benefit of unblocking one run counts for no more than this. Without a limit, one very costly
/// overlap could seem to justify breaking another just as costly.
const MAX_BENEFIT_PER_RUN: f64 = 1e6;

/// Says that one run is in front of another somewhere.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Occlusion {
    pub behind: usize,
    pub in_front: usize,
}

/// The indices of `count` runs, from the first to be painted to the last. `costs` holds, for each
/// occlusion, the cost of painting its two runs in the wrong order. Runs that are free to go in any
/// order stay in the order of their indices.
pub(super) fn back_to_front(count: usize, costs: &BTreeMap<Occlusion, f64>) -> Vec<usize> {
    let mut sorter = Sorter::new(count, costs);
    let mut order = Vec::with_capacity(count);
    while let Some(run) = sorter
        .ready
        .pop_first()
        .or_else(|| sorter.cheapest_blocked())
    {
        sorter.mark_painted(run);
        order.push(run);
    }
    order
}

struct Sorter {
    /// For each run, the unpainted runs behind it, each with its cost.
    unpainted_behind: Vec<BTreeMap<usize, f64>>,
    /// For each run, the runs in front of it, each with its cost.
    in_front: Vec<Vec<(usize, f64)>>,
    /// The unpainted runs that have nothing unpainted behind them.
    ready: BTreeSet<usize>,
    /// The other unpainted runs.
    blocked: BTreeSet<usize>,
}

impl Sorter {
    fn new(count: usize, costs: &BTreeMap<Occlusion, f64>) -> Sorter {
        let mut unpainted_behind = vec![BTreeMap::new(); count];
        let mut in_front = vec![Vec::new(); count];
        for (occlusion, &cost) in costs {
            unpainted_behind[occlusion.in_front].insert(occlusion.behind, cost);
            in_front[occlusion.behind].push((occlusion.in_front, cost));
        }

        let (ready, blocked) = (0..count).partition(|&run| unpainted_behind[run].is_empty());
        Sorter {
            unpainted_behind,
            in_front,
            ready,
            blocked,
        }
    }

    /// The blocked run that costs least to paint now, for how much that frees the runs in front.
    fn cheapest_blocked(&self) -> Option<usize> {
        let ratios = self.blocked.iter().map(|&run| (run, self.cost_ratio(run)));
        let (run, _) = ratios.min_by(|(_, first), (_, second)| first.total_cmp(second))?;
        Some(run)
    }

    fn cost_ratio(&self, run: usize) -> f64 {
        let cost: f64 = self.unpainted_behind[run].values().sum();
        let benefit: f64 = self.in_front[run]
            .iter()
            .filter(|(other, _)| self.blocked.contains(other))
            .map(|(_, cost)| cost.min(MAX_BENEFIT_PER_RUN))
            .sum();
        cost / benefit.max(f64::EPSILON)
    }

    fn mark_painted(&mut self, run: usize) {
        self.blocked.remove(&run);
        for &(other, _) in &self.in_front[run] {
            self.unpainted_behind[other].remove(&run);
            if self.unpainted_behind[other].is_empty() && self.blocked.remove(&other) {
                self.ready.insert(other);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each occlusion is the run behind, the run in front, and the cost.
    fn order(count: usize, occlusions: &[(usize, usize, f64)]) -> Vec<usize> {
        let entry = |&(behind, in_front, cost)| (Occlusion { behind, in_front }, cost);
        back_to_front(count, &occlusions.iter().map(entry).collect())
    }

    #[test]
    fn a_run_is_painted_after_those_behind_it() {
        assert_eq!(order(4, &[(2, 0, 1.0), (3, 2, 1.0)]), [1, 3, 2, 0]);
    }

    #[test]
    fn a_cycle_is_broken_at_its_cheapest_occlusion() {
        let cycle = [(0, 1, 9.0), (1, 2, 1.0), (2, 0, 5.0)];
        assert_eq!(order(3, &cycle), [2, 0, 1]);
    }
}
