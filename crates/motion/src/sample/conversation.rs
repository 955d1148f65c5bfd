//! What the dialogue does to those in it: a speaker's poses and accents, a listener's reactions,
//! and who looks at whom.

use super::sampler::Sampler;
use crate::keys::{BlendKey, Blends};
use crate::plan::{MOVE_SEC, RELEASE_SEC};
use crate::scene::{LookCue, Target};
use reelwright_character::ActorState;
use reelwright_character::acting::FILM_FRAME_SEC;
use reelwright_spec::doc::LookWith;
use reelwright_util::math::{eased_through, lerp, ramp, sin_turns, smoothstep};
use std::ops::Range;

/// The head's nod round an accent, and the accent's strength, as `[film frame from it, share]`.
const ACCENT_NOD: [[f32; 2]; 6] = [
    [-7.0, 0.0],
    [-4.0, -0.6],
    [-2.0, -0.6],
    [0.0, 1.0],
    [3.0, 1.0],
    [11.0, 0.0],
];
const ACCENT_STRENGTH: [[f32; 2]; 3] = [[-3.0, 0.0], [0.0, 1.0], [9.0, 0.0]];
/// In silence, a gesture that has a pose for each phrase moves on about this often.
const SILENT_BEAT_SEC: f32 = 1.1;
/// It does not move on this soon after it starts, or before it ends.
const BEAT_MARGIN_SEC: f32 = 0.7;

/// A listener reacts this long after a phrase ends, and takes this long over it.
const REACTION_DELAY_SEC: f32 = 6.0 * FILM_FRAME_SEC;
const REACTION_SEC: f32 = 10.0 * FILM_FRAME_SEC;
/// Listeners start up to this much later again, so that a group does not nod as one.
const REACTION_SPREAD_SEC: f32 = 3.0 * FILM_FRAME_SEC;
/// The share of reactions that are tilts of the head. The rest are nods.
const TILT_CHANCE: f32 = 0.45;
/// A tilt is let go between these times after it starts, if nothing more is said.
const TILT_ENDS_SEC: [f32; 2] = [2.2, 2.8];
/// Nobody listens to, or looks round for, a speaker who is further off than this.
const EARSHOT_M: f32 = 6.0;
/// How long the turn to a new speaker takes.
const LOOK_SEC: f32 = 8.0 * FILM_FRAME_SEC;

impl Sampler<'_> {
    /// Adds the pose of the phrase that an actor is speaking, and its accent.
    pub(super) fn set_delivery(&self, index: usize, state: &mut ActorState) {
        let scene = self.scene;
        let delivery = &self.plan.deliveries[index];
        let now = state.anim_frame;
        let acting = &mut state.acting;

        if let [earlier @ .., beat] = delivery.beats_in(0..now + 1) {
            let length_sec = if beat.phrase.is_some() {
                MOVE_SEC
            } else {
                RELEASE_SEC
            };
            acting.phrases = [earlier.last().and_then(|beat| beat.phrase), beat.phrase];
            acting.phrase_t = ramp(0.0, length_sec, scene.seconds_between(beat.frame, now));
        }

        let next = delivery
            .accent_frames
            .partition_point(|&frame| frame <= now);
        for &accent_frame in delivery.accent_frames[next.saturating_sub(1)..]
            .iter()
            .take(2)
        {
            let film_frame = scene.seconds_between(accent_frame, now) / FILM_FRAME_SEC;
            acting.accent += eased_through(&ACCENT_NOD, film_frame);
            let strength = eased_through(&ACCENT_STRENGTH, film_frame);
            state.speaking_intensity = state.speaking_intensity.max(strength);
        }

        // Shapes and looks that the user gives are left as they are.
        let actor = &scene.actors[index];
        if state.speaking && actor.visemes.is_empty() {
            acting.unaccented = 1.0 - state.speaking_intensity;
        }
        let begun = delivery
            .glances
            .partition_point(|glance| glance.start <= now);
        let is_glancing = delivery.glances[..begun]
            .last()
            .is_some_and(|glance| now < glance.end);
        acting.glances_away = is_glancing && actor.look.keys().is_empty() && actor.acting > 0.0;
    }

    /// How many times a gesture over these frames has moved on to its next pose by `now`. It does
    /// so with each phrase, and at even times where there is none.
    pub(super) fn beats_within(&self, index: usize, frames: &Range<u32>, now: u32) -> f32 {
        let scene = self.scene;
        let margin_frames = (BEAT_MARGIN_SEC * scene.frames_per_sec()) as u32;
        let inner = frames.start + margin_frames..frames.end.saturating_sub(margin_frames);
        let spoken = self.plan.deliveries[index].beats_in(inner).iter();
        let spoken_frames = spoken
            .filter(|beat| beat.phrase.is_some())
            .map(|beat| beat.frame);

        let mut beats = 0.0;
        let mut from = frames.start;
        for to in spoken_frames.chain([frames.end]) {
            let gap_sec = scene.seconds_between(from, to);
            let count = (gap_sec / SILENT_BEAT_SEC - 0.25).floor().max(1.0);
            let since_sec = scene.seconds_between(from, now);
            if now < to {
                let begun = (since_sec / gap_sec * count).floor();
                let moved = ramp(0.0, MOVE_SEC, since_sec - begun * gap_sec / count);
                // The first pose is reached with the gesture itself.
                return (beats + begun - 1.0 + moved).max(0.0);
            }
            beats += count;
            from = to;
        }
        beats
    }

    /// Adds an actor's nod or tilt, and its blink, after a phrase that another has spoken.
    pub(super) fn set_listening(&self, index: usize, state: &mut ActorState) {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let now = state.anim_frame;
        let seed = actor.seed.named("listening");
        let delay_sec = REACTION_DELAY_SEC + seed.range(0.0, REACTION_SPREAD_SEC);
        let delay_frames = (delay_sec * scene.frames_per_sec()) as u32;

        let ends = &self.plan.speakers.phrase_ends;
        let Some(latest) = ends
            .partition_point(|(end, _)| end.frame + delay_frames <= now)
            .checked_sub(1)
        else {
            return;
        };
        // The tilt to the left that a reaction leaves, which is 0 for a nod.
        let reaction = |number: usize| {
            let (end, phrase_seed) = ends[number];
            let frame = end.frame + delay_frames;
            let is_speaking = self.plan.dialogues[index].shape(frame).is_some();
            if end.actor == index || is_speaking || !self.hears(index, end.actor, end.frame) {
                return None;
            }
            let seed = seed.at(phrase_seed.0);
            let side = 1_f32.copysign(seed.at(0).range(-1.0, 1.0));
            Some(side * f32::from(seed.at(1).unit() < TILT_CHANCE))
        };
        let tilt_at = |number: usize| {
            let since_sec = scene.seconds_between(ends[number].0.frame + delay_frames, now);
            let kept = smoothstep(TILT_ENDS_SEC[1], TILT_ENDS_SEC[0], since_sec);
            reaction(number).unwrap_or(0.0) * kept
        };

        let start = ends[latest].0.frame + delay_frames;
        let progress = ramp(0.0, REACTION_SEC, scene.seconds_between(start, now));
        let tilt_before = latest.checked_sub(1).map_or(0.0, tilt_at);
        state.acting.listening_tilt =
            lerp(tilt_before, tilt_at(latest), smoothstep(0.0, 1.0, progress));
        if let Some(tilt) = reaction(latest).filter(|_| actor.acting > 0.0) {
            // A head that is tilted that way already nods as well.
            let nods = tilt == 0.0 || tilt * tilt_before > 0.0;
            state.acting.listening_nod = sin_turns(progress / 2.0) * f32::from(nods);
            state.blink = state.blink.max(self.blink_after(start, now));
        }
    }

    fn hears(&self, listener: usize, speaker: usize, frame: u32) -> bool {
        let [listener, speaker] = [listener, speaker].map(|index| &self.scene.actors[index]);
        let distance_m = listener
            .position_m
            .at(frame)
            .distance(speaker.position_m.at(frame));
        *speaker.visible.held_at(frame) && distance_m < EARSHOT_M
    }

    /// The look keys round `now` of an actor that has none. It looks at its partner in a gesture
    /// for two, and otherwise at whoever it is talking with.
    pub(super) fn automatic_looks(&self, index: usize, now: u32) -> Blends<LookCue> {
        let blend_frames = self.frames_in(LOOK_SEC);
        let mut recent = [now, now.saturating_sub(blend_frames)]
            .into_iter()
            .flat_map(|frame| self.gestures_under_way(index, frame));
        let Some(cue) = recent.find(|cue| cue.gesture.is_paired()) else {
            return self.conversation_looks(index, now);
        };

        let talking_with = |frame| {
            let looks = self.conversation_looks(index, frame);
            looks.keys().last().and_then(|key| key.to.target)
        };
        let Range { start, end } = cue.frames;
        let keys = [
            (start, talking_with(start)),
            (start, cue.target),
            (end, talking_with(end)),
        ];
        let with = LookWith::Head;
        Blends::from_keys(Vec::from(keys.map(|(frame, target)| BlendKey {
            frame,
            blend_frames,
            to: LookCue { target, with },
        })))
    }

    fn conversation_looks(&self, index: usize, now: u32) -> Blends<LookCue> {
        let speakers = &self.plan.speakers;
        let blend_frames = self.frames_in(LOOK_SEC);
        let Some(turn) = speakers
            .turns
            .partition_point(|turn| turn.frame <= now)
            .checked_sub(1)
        else {
            return Blends::from_keys(Vec::new());
        };
        let key = |turn: Option<usize>| {
            let frame = turn.map_or(0, |turn| speakers.turns[turn].frame);
            let partner = turn.and_then(|turn| speakers.partner_in(turn, index));
            let heard = partner.filter(|&partner| self.hears(index, partner, frame));
            let to = LookCue {
                target: heard.map(Target::Actor),
                with: LookWith::Head,
            };
            BlendKey {
                frame,
                blend_frames,
                to,
            }
        };
        Blends::from_keys(vec![key(turn.checked_sub(1)), key(Some(turn))])
    }
}
