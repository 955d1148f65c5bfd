//! Indexes an actor's cues by frame, so that reading one frame does not go through them all.

use super::carry::Carry;
use crate::scene::Actor;
use reelwright_util::{HeapBytes, IntervalIndex};

/// How long a hand takes to go out to a prop, and to come back.
pub const REACH_SEC: f32 = 0.45;
/// How long an actor squashes and rebounds after a float.
pub const LANDING_SEC: f32 = 0.36;

/// Finds the cues that may move one actor on a frame.
pub struct CueIndex {
    /// Into the actor's gestures.
    pub gestures: IntervalIndex,
    /// Into the actor's floats. Each lasts until its landing is over.
    pub floats: IntervalIndex,
    /// Into `carry_indices`. Each lasts from the hand's reaching out until it is back.
    carries: IntervalIndex,
    /// The indices of the actor's own among the scene's carries.
    carry_indices: Vec<usize>,
}

impl CueIndex {
    /// `carry_indices` says which of the scene's `carries` are the actor's.
    pub fn new(
        actor: &Actor,
        carries: &[Carry],
        carry_indices: Vec<usize>,
        frames_per_sec: f32,
    ) -> CueIndex {
        let frames_over = |sec: f32| (sec * frames_per_sec) as u32 + 2;
        let landing_frames = frames_over(LANDING_SEC);
        let reach_frames = frames_over(REACH_SEC);

        let floats = (actor.floats.iter())
            .map(|float| float.frames.start..float.frames.end + landing_frames);
        let holds = carry_indices.iter().map(|&index| {
            let hold = &carries[index].hold;
            hold.first_frame.saturating_sub(reach_frames)..hold.last_frame + reach_frames
        });
        CueIndex {
            gestures: IntervalIndex::new(actor.gestures.iter().map(|cue| cue.frames.clone())),
            floats: IntervalIndex::new(floats),
            carries: IntervalIndex::new(holds),
            carry_indices,
        }
    }

    /// The indices among the scene's carries of those that may move the actor's hands, in order.
    pub fn carries_near(&self, frame: u32) -> impl Iterator<Item = usize> {
        let own = self.carries.containing(frame);
        own.into_iter().map(|own| self.carry_indices[own])
    }
}

impl HeapBytes for CueIndex {
    fn heap_bytes(&self) -> usize {
        self.gestures.heap_bytes() + self.floats.heap_bytes() + self.carries.heap_bytes()
    }
}
