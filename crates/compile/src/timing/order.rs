//! Works out the frame of each moment (the start or end of a scene, a line or an action).
//!
//! Moments depend on one another, so they are evaluated in topological order. How long an action
//! takes depends on all that has happened before it, so actions are handed to a [`Director`] in the
//! order of time.

use super::moment::{EntryId, Moment, Rule};
use reelwright_spec::cue::{Cue, Edge};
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

/// The frame of a cue in the scene that is being planned, if that is known yet.
pub(crate) type KnownFrame<'a> = &'a dyn Fn(&Cue) -> Option<u32>;

/// A line or an action whose time has come.
pub(crate) struct Due<'a> {
    pub id: EntryId,
    pub scene_start_frame: u32,
    pub start_frame: u32,
    /// Where it must end. A line always has this, and an action if it was given as a cue.
    pub end_frame: Option<u32>,
    pub known_frame: KnownFrame<'a>,
}

pub(crate) enum Outcome {
    /// It ends on this frame.
    Done(u32),
    /// Its actor is busy until this later frame.
    Postponed(u32),
    /// The job has an error.
    Failed,
}

/// Plans actions, and is told of lines.
pub(crate) type Director<'a> = &'a mut dyn FnMut(Due) -> Outcome;

/// Moments of which each waits for the next, and the last for the first.
pub(super) type Cycle = Vec<Moment>;

pub(super) struct Solver<'a> {
    rules: &'a BTreeMap<Moment, Rule>,
    /// The entries that are actions, and not lines.
    actions: &'a BTreeSet<EntryId>,
    frames: MomentFrames,
    dependents: BTreeMap<Moment, Vec<Moment>>,
    /// How many moments each is still waiting for.
    waiting: BTreeMap<Moment, usize>,
    ready: Vec<Moment>,
    /// What the director is still to be given: by its start, and then by when it was first due.
    agenda: BTreeSet<(i64, i64, EntryId)>,
}

impl<'a> Solver<'a> {
    pub fn new(rules: &'a BTreeMap<Moment, Rule>, actions: &'a BTreeSet<EntryId>) -> Solver<'a> {
        let mut solver = Solver {
            rules,
            actions,
            frames: MomentFrames::default(),
            dependents: BTreeMap::new(),
            waiting: BTreeMap::new(),
            ready: Vec::new(),
            agenda: BTreeSet::new(),
        };
        for &moment in rules.keys() {
            let needs = solver.needs(moment);
            if needs.is_empty() {
                solver.ready.push(moment);
            }
            solver.waiting.insert(moment, needs.len());
            for needed in needs {
                solver.dependents.entry(needed).or_default().push(moment);
            }
        }
        solver
    }

    fn needs(&self, moment: Moment) -> Vec<Moment> {
        let mut needs: Vec<_> = self.rules[&moment].moments().collect();
        if let Moment::Entry(id, Edge::Start) = moment
            && self.actions.contains(&id)
        {
            needs.push(Moment::Scene(id.scene, Edge::Start));
            needs.extend(Some(Moment::Deadline(id)).filter(|end| self.rules.contains_key(end)));
        }
        needs
    }

    /// A moment gets no frame if it has no rule, is in a cycle, or waits for such a moment.
    ///
    /// `rule_of` reads a cue that is written in a scene.
    pub fn solve(
        mut self,
        rule_of: impl Fn(&Cue, usize) -> Option<Rule>,
        director: Director,
    ) -> (MomentFrames, Vec<Cycle>) {
        loop {
            while let Some(moment) = self.ready.pop() {
                self.evaluate(moment);
            }
            let Some((frame, first_due, id)) = self.agenda.pop_first() else {
                let cycles = self.cycles();
                return (self.frames, cycles);
            };
            let is_action = self.actions.contains(&id);
            let end = if is_action {
                Moment::Deadline(id)
            } else {
                Moment::Entry(id, Edge::End)
            };
            let scene_start = self.frames.get(Moment::Scene(id.scene, Edge::Start));
            let outcome = director(Due {
                id,
                scene_start_frame: clamped(scene_start.unwrap_or(0)),
                start_frame: clamped(frame),
                end_frame: self.frames.get(end).map(clamped),
                known_frame: &|cue| self.frames.of_rule(&rule_of(cue, id.scene)?).map(clamped),
            });
            match outcome {
                Outcome::Postponed(later) => {
                    self.agenda.insert((later.into(), first_due, id));
                }
                Outcome::Done(end_frame) if is_action => {
                    // A start that is out of range is kept, for its error.
                    self.set(Moment::Entry(id, Edge::Start), frame);
                    self.set(Moment::Entry(id, Edge::End), end_frame.into());
                }
                Outcome::Done(_) | Outcome::Failed => {}
            }
        }
    }

    fn evaluate(&mut self, moment: Moment) {
        let Some(frame) = self.frames.of_rule(&self.rules[&moment]) else {
            return;
        };
        match moment {
            Moment::Entry(id, Edge::Start) if self.actions.contains(&id) => {
                self.agenda.insert((frame, frame, id));
            }
            Moment::Entry(id, Edge::End) if self.actions.contains(&id) => {}
            Moment::Entry(id, Edge::Start) => {
                self.agenda.insert((frame, frame, id));
                self.set(moment, frame);
            }
            _ => self.set(moment, frame),
        }
    }

    fn set(&mut self, moment: Moment, frame: i64) {
        self.frames.0.insert(moment, frame);
        for dependent in self.dependents.remove(&moment).unwrap_or_default() {
            let count = self.waiting.entry(dependent).or_insert(1);
            *count -= 1;
            if *count == 0 {
                self.ready.push(dependent);
            }
        }
    }

    /// Finds the cycles among the moments that have no frame, by a depth-first search. A chain of
    /// lines may be thousands long, so the search keeps its own stack and does not recurse.
    fn cycles(&self) -> Vec<Cycle> {
        let mut cycles = Vec::new();
        let mut unvisited: BTreeSet<Moment> = self.rules.keys().copied().collect();
        unvisited.retain(|&moment| self.frames.get(moment).is_none());
        let mut place_in_chain = BTreeMap::new();
        while let Some(&first) = unvisited.first() {
            let mut chain = vec![first];
            while let Some(&moment) = chain.last() {
                place_in_chain.insert(moment, chain.len() - 1);
                let mut needs = self.needs(moment).into_iter();
                if let Some(needed) = needs.find(|needed| unvisited.contains(needed)) {
                    let Some(&cycle_start) = place_in_chain.get(&needed) else {
                        chain.push(needed);
                        continue;
                    };
                    cycles.push(chain[cycle_start..].to_vec());
                }
                unvisited.remove(&moment);
                place_in_chain.remove(&moment);
                chain.pop();
            }
        }
        cycles
    }
}

fn clamped(frame: i64) -> u32 {
    frame.clamp(0, reelwright_spec::limits::MAX_FRAME.into()) as u32
}
