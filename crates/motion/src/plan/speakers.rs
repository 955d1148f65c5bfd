//! The order in which a scene's actors take turns to speak.

use crate::scene::Scene;

/// A line that starts this soon counts as the one that is being spoken.
const LOOK_AHEAD_SEC: f32 = 0.5;

/// One actor's run of lines, until another speaks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    start_frame: u32,
    actor: usize,
}

/// Every turn of a scene, in order.
pub struct Speakers(Vec<Turn>);

impl Speakers {
    pub(crate) fn new(scene: &Scene) -> Speakers {
        let mut turns = Vec::new();
        for (index, actor) in scene.actors.iter().enumerate() {
            turns.extend(actor.lines.iter().map(|line| Turn {
                start_frame: line.frames.start,
                actor: index,
            }));
        }
        turns.sort_unstable();
        turns.dedup_by_key(|turn| turn.actor);
        Speakers(turns)
    }

    /// The two actors who are talking at about a frame, the lower index first.
    ///
    /// One is the latest to speak. The other is whoever spoke before that, or else speaks next.
    pub fn pair_at(&self, scene: &Scene, frame: u32) -> Option<[usize; 2]> {
        let has_begun =
            |turn: &Turn| scene.seconds_between(frame, turn.start_frame) < LOOK_AHEAD_SEC;
        let begun = self.0.partition_point(has_begun);
        let [first, second] = self.0[begun.saturating_sub(2)..].first_chunk()?;
        Some([first.actor.min(second.actor), first.actor.max(second.actor)])
    }
}
