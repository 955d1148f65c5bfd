//! What a line of dialogue does to the blocking: speakers and listeners turn to one another.

use super::order::GestureOrder;
use super::place::Place;
use super::plan::Planner;
use reelwright_motion::scene::GestureCue;
use reelwright_util::math::yaw_deg_of;
use std::ops::Range;

/// A speaker turns to someone who is further round than this, and a listener to a speaker who is
/// further round than the second. The head does the rest.
const SPEAKER_ARC_DEG: f32 = 55.0;
const LISTENER_ARC_DEG: f32 = 75.0;
/// Nobody turns to a speaker who is further off than this.
const EARSHOT_M: f32 = 6.0;

pub(super) struct Utterance<'a> {
    pub speaker: usize,
    pub frames: Range<u32>,
    pub to: Option<Place>,
    pub gesture: Option<&'a GestureOrder>,
    /// The last other actor to have spoken.
    pub previous_speaker: Option<usize>,
}

pub(super) fn stage(planner: &mut Planner, line: &Utterance) {
    let speaker = line.speaker;
    if let Some(order) = line.gesture {
        let mut frames = planner.span(order.gesture.duration_sec);
        if order.gesture.uses_prop {
            frames.end = frames.end.max(line.frames.end);
        }
        let cue = GestureCue {
            origin: planner.manner.origin.clone(),
            gesture: order.gesture.clone(),
            frames,
            hand: planner.manner.hand,
            intensity: planner.manner.intensity,
            target: order.target.map(|place| planner.target(speaker, place)),
        };
        planner.keys.of(speaker).gestures.push(cue);
    }
    if let Some(to) = line.to {
        planner.glance(speaker, planner.target(speaker, to), line.frames.clone());
    }
    if !planner.is_present(speaker) {
        return;
    }

    let speaker_m = planner.position_m(speaker);
    let addressee = match line.to {
        Some(Place::Actor(other)) => Some(other),
        Some(_) => None,
        None => line
            .previous_speaker
            .filter(|&other| planner.is_present(other))
            .or_else(|| planner.nearest_other(speaker, speaker_m)),
    };
    let is_beyond = |planner: &Planner, actor: usize, other: usize, arc_deg: f32| {
        let offset_m = planner.in_character_m(actor, planner.position_m(other));
        yaw_deg_of(offset_m).abs() > arc_deg && offset_m.length() < EARSHOT_M
    };
    if let Some(other) =
        addressee.filter(|&other| is_beyond(planner, speaker, other, SPEAKER_ARC_DEG))
    {
        planner.attend(speaker, other);
    }
    for listener in planner.others(speaker).collect::<Vec<_>>() {
        if is_beyond(planner, listener, speaker, LISTENER_ARC_DEG) {
            planner.attend(listener, speaker);
        }
    }
}
