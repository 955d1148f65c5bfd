//! Plans how an actor delivers its lines: when it moves to the pose of each phrase, where the
//! accents fall, and when it lets its hands down again.
//!
//! A *beat* is a move to a new pose. Times are in frames of the episode, and may have a fraction.

use super::phrases;
use super::side::leading_side;
use super::travel::Travel;
use crate::keys::stepped;
use crate::scene::{Actor, Scene};
use reelwright_character::acting::{FILM_FRAME_SEC, Phrase};
use reelwright_util::Seed;
use std::ops::Range;

/// A pose is reached in this time, and its move starts this long before the accent.
pub const MOVE_SEC: f32 = 6.0 * FILM_FRAME_SEC;
const MOVE_BEFORE_ACCENT_SEC: f32 = 8.0 * FILM_FRAME_SEC;
/// Beats are at least this far apart, so that each pose is held.
const SHORTEST_BEAT_SEC: f32 = 14.0 * FILM_FRAME_SEC;
/// The last pose is held this long after the line, and is then left in this time.
const LAST_HOLD_SEC: f32 = 8.0 * FILM_FRAME_SEC;
pub const RELEASE_SEC: f32 = 12.0 * FILM_FRAME_SEC;
/// The longest that a speaker looks away as a line starts.
const LONGEST_GLANCE_SEC: f32 = 36.0 * FILM_FRAME_SEC;

/// The start of a move.
#[derive(Clone, Copy)]
pub struct Beat {
    pub frame: u32,
    /// `None` goes back to rest.
    pub phrase: Option<Phrase>,
}

/// One actor's delivery of all its lines in a scene. Each list is in order.
#[derive(Default)]
pub struct Delivery {
    pub beats: Vec<Beat>,
    /// Each is the first frame of a drawing.
    pub accent_frames: Vec<u32>,
    /// When each phrase ends, with a seed for the listeners' reactions.
    pub phrase_ends: Vec<(u32, Seed)>,
    /// When the speaker's eyes are off the listener.
    pub glances: Vec<Range<u32>>,
}

impl Delivery {
    pub(crate) fn new(scene: &Scene, actor: &Actor, travel: &Travel) -> Delivery {
        let frames_in = |sec: f32| (sec * scene.frames_per_sec()).round() as u32;
        let step = scene.settings.steps.character_step;
        let mut delivery = Delivery::default();

        let lines = actor.lines.iter();
        for line in lines.filter(|line| line.frames.start < scene.action_end_frame) {
            // The poses come from the words, so that an edit to another line leaves them alone.
            let seed = actor.seed.named(&line.text);
            let lead = leading_side(actor, travel, &line.frames);
            let phrases = phrases::of_line(line, scene.frames_per_sec());
            let mut accent_frames = Vec::new();
            for (phrase, number) in phrases.iter().zip(0..) {
                let accent_frame = line.frames.start + phrase.accent_frame as u32;
                let accent_frame = stepped(accent_frame, scene.frames.start, step);
                accent_frames.push(accent_frame);
                let end_frame = line.frames.start + phrase.frames.end as u32;
                delivery.phrase_ends.push((end_frame, seed.at(number)));

                let frame = accent_frame.saturating_sub(frames_in(MOVE_BEFORE_ACCENT_SEC));
                if delivery.make_room(frame, frames_in(SHORTEST_BEAT_SEC)) {
                    let last = delivery.beats.last().and_then(|beat| beat.phrase);
                    let pose_count = actor.figure.rig.acting.phrases.len();
                    let phrase = Some(Phrase {
                        pose: other_pose(last.map(|last| last.pose), pose_count, seed.at(number)),
                        lead,
                        leans_in: last.is_none_or(|last| !last.leans_in),
                        tone: phrase.tone,
                    });
                    delivery.beats.push(Beat { frame, phrase });
                }
            }

            if let [_, .., last_accent] = accent_frames[..] {
                let latest = line.frames.start + frames_in(LONGEST_GLANCE_SEC);
                delivery
                    .glances
                    .push(line.frames.start..last_accent.min(latest));
            }
            delivery.accent_frames.extend(accent_frames);
            let last_beat_frame = delivery.beats.last().map_or(0, |beat| beat.frame);
            delivery.beats.push(Beat {
                frame: (line.frames.end + frames_in(LAST_HOLD_SEC))
                    .max(last_beat_frame + frames_in(SHORTEST_BEAT_SEC)),
                phrase: None,
            });
        }
        // An actor's lines may overlap.
        delivery.accent_frames.sort_unstable();
        delivery
    }

    /// Whether a beat can start on a frame. A return to rest that would be in its way is removed.
    fn make_room(&mut self, frame: u32, shortest_frames: u32) -> bool {
        let is_too_near = |beat: &Beat| frame < beat.frame + shortest_frames;
        while (self.beats.last()).is_some_and(|beat| beat.phrase.is_none() && is_too_near(beat)) {
            self.beats.pop();
        }
        !self.beats.last().is_some_and(is_too_near)
    }

    /// The beats that start within some frames.
    pub fn beats_in(&self, frames: Range<u32>) -> &[Beat] {
        let first = self.beats.partition_point(|beat| beat.frame < frames.start);
        let end = self.beats.partition_point(|beat| beat.frame < frames.end);
        &self.beats[first..end.max(first)]
    }
}

/// One of `count` poses at random, but not the last one.
fn other_pose(last: Option<usize>, count: usize, seed: Seed) -> usize {
    let pose = (seed.unit() * count as f32) as usize % count;
    (pose + usize::from(last == Some(pose))) % count
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn any_pose_may_come_next_but_the_last() {
        let next = (0..100).map(|number| other_pose(Some(2), 4, Seed(1).at(number)));
        assert_eq!(BTreeSet::from_iter(next), BTreeSet::from([0, 1, 3]));
    }
}
