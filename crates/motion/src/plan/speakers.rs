//! The order in which a scene's actors take turns to speak, and the pauses between their phrases.

use super::delivery::Delivery;
use crate::scene::Scene;
use reelwright_util::Seed;

/// A line that starts this soon counts as the one that is being spoken.
const LOOK_AHEAD_SEC: f32 = 0.5;

/// Listeners react to the ends of phrases that are at least this far apart.
const SHORTEST_REACTION_SEC: f32 = 0.75;

/// A frame, and who was speaking up to it or from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spoken {
    pub frame: u32,
    pub actor: usize,
}

/// Who speaks when in a scene. Both lists are in order.
pub struct Speakers {
    /// The start of each *turn*: one actor's run of lines, until another speaks.
    pub(crate) turns: Vec<Spoken>,
    /// Each has a seed for the listeners' reactions.
    pub(crate) phrase_ends: Vec<(Spoken, Seed)>,
}

impl Speakers {
    /// `deliveries` has one for each actor.
    pub(crate) fn new(scene: &Scene, deliveries: &[Delivery]) -> Speakers {
        let mut turns = Vec::new();
        for (index, actor) in scene.actors.iter().enumerate() {
            turns.extend(actor.lines.iter().map(|line| Spoken {
                frame: line.frames.start,
                actor: index,
            }));
        }
        turns.sort_unstable();
        turns.dedup_by_key(|turn| turn.actor);

        let mut phrase_ends = Vec::new();
        for (actor, delivery) in deliveries.iter().enumerate() {
            let ends = delivery.phrase_ends.iter();
            phrase_ends.extend(ends.map(|&(frame, seed)| (Spoken { frame, actor }, seed)));
        }
        phrase_ends.sort_by_key(|(end, _)| *end);
        phrase_ends.dedup_by(|(next, _), (kept, _)| {
            scene.seconds_between(kept.frame, next.frame) < SHORTEST_REACTION_SEC
        });
        Speakers { turns, phrase_ends }
    }

    /// Who an actor is talking with during a turn: the speaker, or if that is the actor itself,
    /// whoever spoke before or else speaks next.
    pub(crate) fn partner_in(&self, turn: usize, actor: usize) -> Option<usize> {
        let nearby = [Some(turn), turn.checked_sub(1), Some(turn + 1)]
            .into_iter()
            .flatten();
        let mut speakers = nearby.filter_map(|turn| Some(self.turns.get(turn)?.actor));
        speakers.find(|&speaker| speaker != actor)
    }

    /// The two actors who are talking at about a frame, the lower index first.
    ///
    /// One is the latest to speak. The other is whoever spoke before that, or else speaks next.
    pub fn pair_at(&self, scene: &Scene, frame: u32) -> Option<[usize; 2]> {
        let has_begun = |turn: &Spoken| scene.seconds_between(frame, turn.frame) < LOOK_AHEAD_SEC;
        let begun = self.turns.partition_point(has_begun);
        let [first, second] = self.turns[begun.saturating_sub(2)..].first_chunk()?;
        Some([first.actor.min(second.actor), first.actor.max(second.actor)])
    }
}
