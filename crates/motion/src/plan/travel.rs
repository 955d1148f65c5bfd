//! Plans the footsteps that take an actor along its path.
//!
//! The path is cut into journeys: stretches of walking and turning with no rest between them. The
//! `character` crate places the footsteps of each journey.

use super::turns::{Turns, Walk, changes};
use crate::scene::Actor;
use reelwright_character::footwork::{Footing, Journey, Waypoint};
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::rig::MoodWalk;
use reelwright_util::IntervalIndex;
use reelwright_util::math::lerp;
use std::ops::Range;

/// Keys that are closer together than this, along the floor, need no step between them.
const SHORTEST_WALK_M: f32 = 1e-4;

/// A walk that runs past either end of the scene is planned this many settling times beyond it, so
/// that the actor is in full stride at the cut.
const OVERRUN_SETTLES: u32 = 8;

/// One actor's movement through a scene.
pub struct Travel {
    turns: Turns,
    /// In order, each with its first frame.
    journeys: Vec<(u32, Journey)>,
    /// The frames on which turns start that are large enough for a blink.
    pub large_turn_frames: Vec<u32>,
    /// The frames on which the position or the facing jumps, in order.
    jump_frames: Vec<u32>,
}

impl Travel {
    pub(crate) fn new(actor: &Actor, scene_frames: &Range<u32>, frames_per_sec: f32) -> Travel {
        let walks = walks(actor);
        let turns = Turns::new(actor, &walks, frames_per_sec);
        let jump_frames = jump_frames(actor);
        let settle_frames = Journey::settle_frames(frames_per_sec);

        let walking = walks.iter().map(|walk| walk.frames.clone());
        let turning = turns.changing().map(|turn| turn.frames.clone());
        let moving = join_close(walking.chain(turning).collect(), settle_frames);

        let overrun_frames = OVERRUN_SETTLES * settle_frames;
        let first_planned = scene_frames.start.saturating_sub(overrun_frames);
        let last_planned = scene_frames.end + overrun_frames;

        // The frame after a gait's range is where its last step lands, so that frame counts too.
        let gait_frames = actor
            .gaits
            .iter()
            .map(|spell| spell.frames.start..spell.frames.end + 1);
        let gaits = IntervalIndex::new(gait_frames);

        let mut journeys = Vec::new();
        for span in moving {
            let planned = span.start.max(first_planned)..span.end.min(last_planned);
            for frames in split_at_jumps(planned, &jump_frames) {
                let path: Vec<_> = (frames.start..=frames.end)
                    .map(|frame| waypoint(actor, &turns, &gaits, frame))
                    .collect();
                let mut journey = Journey::plan(&actor.figure, &path, frames_per_sec);

                // Feet that are still settling must not be left behind when the body jumps.
                if let Some(jump) = jumps_after(frames.end, &jump_frames).first() {
                    journey.cut_short(jump - frames.start);
                }
                journeys.push((frames.start, journey));
            }
        }
        Travel {
            large_turn_frames: turns.large_turn_frames(),
            turns,
            journeys,
            jump_frames,
        }
    }

    /// `actor` must be the one that this was planned for.
    pub fn facing_deg(&self, actor: &Actor, frame: u32) -> f32 {
        self.turns.facing_deg(actor, frame)
    }

    /// Whether the actor jumps to another place or facing between the first frame and the end.
    pub(crate) fn jumps_within(&self, frames: Range<u32>) -> bool {
        let next = jumps_after(frames.start, &self.jump_frames).first();
        next.is_some_and(|&jump| jump <= frames.end)
    }

    /// Where the feet are, unless the actor is standing still.
    pub fn footing(&self, frame: u32) -> Option<Footing> {
        let begun = self.journeys.partition_point(|(start, _)| *start <= frame);
        let (start, journey) = self.journeys[..begun].last()?;
        journey.at(frame - start)
    }
}

fn walks(actor: &Actor) -> Vec<Walk> {
    let eased = changes(&actor.position_m).filter(|change| !change.is_jump);
    let walks = eased.map(|change| Walk {
        frames: change.frames,
        offset_m: (change.to - change.from).with_y(0.0),
    });
    walks
        .filter(|walk| walk.offset_m.length() > SHORTEST_WALK_M)
        .collect()
}

/// The frames, in order, on which a `hold` key makes the actor's position or facing jump.
fn jump_frames(actor: &Actor) -> Vec<u32> {
    let mut frames = Vec::new();
    for change in changes(&actor.position_m).filter(|change| change.is_jump) {
        frames.push(change.frames.end);
    }
    let facing_changes = actor.facing_deg.iter().flat_map(changes);
    for change in facing_changes.filter(|change| change.is_jump) {
        frames.push(change.frames.end);
    }
    frames.sort_unstable();
    frames
}

fn jumps_after(frame: u32, jump_frames: &[u32]) -> &[u32] {
    &jump_frames[jump_frames.partition_point(|&jump| jump <= frame)..]
}

/// Joins spans that are fewer than `gap_frames` apart.
fn join_close(mut spans: Vec<Range<u32>>, gap_frames: u32) -> Vec<Range<u32>> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Range<u32>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start < last.end + gap_frames => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

/// Cuts a span at each jump. A journey includes the frame at the end of its span, so a part ends
/// one frame before a jump.
fn split_at_jumps(span: Range<u32>, jump_frames: &[u32]) -> Vec<Range<u32>> {
    let mut parts = Vec::new();
    let mut start = span.start;
    for &jump in jumps_after(span.start, jump_frames) {
        if jump > span.end {
            break;
        }
        parts.push(start..jump - 1);
        start = jump;
    }
    parts.push(start..span.end);
    parts.retain(|part| !part.is_empty());
    parts
}

/// `gaits` indexes the actor's gaits. Of two that overlap, the one that is listed later counts.
fn waypoint(actor: &Actor, turns: &Turns, gaits: &IntervalIndex, frame: u32) -> Waypoint {
    let spell = gaits.containing(frame).pop();
    let blend = actor.posture.at(frame);
    let posture = blend.map(|blend| {
        if blend.weight > 0.5 {
            blend.to
        } else {
            blend.from
        }
    });
    Waypoint {
        position_m: actor.position_m.at(frame),
        floor_offset_m: actor.floor_offset_m.at(frame),
        facing_deg: turns.facing_deg(actor, frame),
        gait: spell.map(|index| actor.gaits[index].gait),
        crouched: posture.is_some_and(|cue| cue.posture == Posture::Crouch),
        mood: mood_walk(actor, frame),
    }
}

/// How the actor's expression changes its steps.
fn mood_walk(actor: &Actor, frame: u32) -> MoodWalk {
    let Some(blend) = actor.expression.at(frame) else {
        return MoodWalk::default();
    };
    let full = actor.figure.rig.acting.emotions[&blend.to.value].walk;
    let strength = blend.to.intensity * actor.acting;
    MoodWalk {
        step: lerp(1.0, full.step, strength),
        lift: lerp(1.0, full.lift, strength),
        ..full
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_with_no_time_to_settle_between_them_are_one_journey() {
        assert_eq!(join_close(vec![30..40, 0..10, 12..20], 5), [0..20, 30..40]);
    }

    #[test]
    fn a_jump_ends_one_journey_and_starts_the_next() {
        assert_eq!(split_at_jumps(0..20, &[0, 8, 30]), [0..7, 8..20]);
    }
}
