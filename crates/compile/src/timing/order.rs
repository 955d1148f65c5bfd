//! Works out the frame of each moment (the start or end of a scene or a line of dialogue).
//!
//! Moments depend on one another, so they are evaluated in topological order by a depth-first
//! search, which also finds cycles.

use super::moment::{Moment, Rule};
use std::collections::{BTreeMap, BTreeSet};

/// The frames of the moments that could be worked out.
#[derive(Default)]
pub(super) struct MomentFrames(BTreeMap<Moment, i64>);

impl MomentFrames {
    pub fn get(&self, moment: Moment) -> Option<i64> {
        self.0.get(&moment).copied()
    }

    /// The frame that a rule comes to, if all that it waits for is known.
    pub fn of_rule(&self, rule: &Rule) -> Option<i64> {
        let mut latest = None;
        for offset in &rule.0 {
            let origin = offset.after.map_or(Some(0), |moment| self.get(moment))?;
            latest = latest.max(Some(origin + offset.frames));
        }
        latest
    }
}

/// Moments of which each waits for the next, and the last for the first.
pub(super) type Cycle = Vec<Moment>;

/// A moment gets no frame if it has no rule, is in a cycle, or waits for such a moment.
///
/// A chain of lines may be thousands long, so the search keeps its own stack and does not recurse.
pub(super) fn solve(rules: &BTreeMap<Moment, Rule>) -> (MomentFrames, Vec<Cycle>) {
    let mut frames = MomentFrames::default();
    let mut cycles = Vec::new();
    let mut unsolved: BTreeSet<Moment> = rules.keys().copied().collect();
    let mut place_in_chain = BTreeMap::new();

    while let Some(&first) = unsolved.first() {
        let mut chain = vec![first];
        while let Some(&moment) = chain.last() {
            place_in_chain.insert(moment, chain.len() - 1);
            let rule = &rules[&moment];
            if let Some(needed) = rule.moments().find(|needed| unsolved.contains(needed)) {
                let Some(&cycle_start) = place_in_chain.get(&needed) else {
                    chain.push(needed);
                    continue;
                };
                cycles.push(chain[cycle_start..].to_vec());
            } else if let Some(frame) = frames.of_rule(rule) {
                frames.0.insert(moment, frame);
            }
            unsolved.remove(&moment);
            place_in_chain.remove(&moment);
            chain.pop();
        }
    }
    (frames, cycles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::cue::Edge;

    fn start_of(scene: usize) -> Moment {
        Moment::Scene(scene, Edge::Start)
    }

    #[test]
    fn a_long_chain_that_runs_backwards_is_solved() {
        const LAST: usize = 50_000;
        let mut rules = BTreeMap::from([(start_of(LAST), Rule::fixed(7))]);
        for scene in 0..LAST {
            rules.insert(start_of(scene), Rule::after(start_of(scene + 1), 2));
        }

        let (frames, cycles) = solve(&rules);

        assert_eq!(frames.get(start_of(0)), Some(7 + 2 * LAST as i64));
        assert!(cycles.is_empty());
    }

    #[test]
    fn a_cycle_is_found_once_and_spoils_only_what_waits_for_it() {
        let rules = BTreeMap::from([
            (start_of(0), Rule::after(start_of(1), 0)),
            (start_of(1), Rule::after(start_of(2), 0)),
            (start_of(2), Rule::after(start_of(1), 0)),
            (start_of(3), Rule::fixed(9)),
        ]);

        let (frames, cycles) = solve(&rules);

        assert_eq!(cycles, [[start_of(1), start_of(2)]]);
        assert_eq!(frames.get(start_of(0)), None);
        assert_eq!(frames.get(start_of(3)), Some(9));
    }
}
