//! Times what an actor's expression keys do to its body: the move to each emotion's pose, a take,
//! and the easing of a pose that has lasted.

use super::sampler::Sampler;
use crate::plan::side_faced;
use reelwright_character::ActorState;
use reelwright_character::acting::{FILM_FRAME_SEC, Feeling, TakeShares};
use reelwright_util::math::{ramp, smoothstep};

/// However quickly the face changes, the body takes this long, so that each foot has time to step.
const SHORTEST_MOVE_SEC: f32 = 8.0 * FILM_FRAME_SEC;
/// The body relaxes between these times after a key.
const RELAXING_SEC: [f32; 2] = [60.0 * FILM_FRAME_SEC, 76.0 * FILM_FRAME_SEC];
/// The least intensity that gives a take.
const TAKE_INTENSITY: f32 = 0.6;
/// A style with this much squash, or more, stretches the body fully in a take.
const FULL_STRETCH_SQUASH: f32 = 0.4;

impl Sampler<'_> {
    /// Adds the feelings, and any take, to an actor's state.
    pub(super) fn set_feelings(&self, index: usize, state: &mut ActorState) {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let now = state.anim_frame;
        let keys = actor.expression.keys();
        if keys.is_empty() {
            return;
        }
        // The first key holds from the start.
        let current = keys
            .partition_point(|key| key.frame <= now)
            .saturating_sub(1);
        let key = &keys[current];
        let acting = &mut state.acting;
        acting.feelings = [
            self.feeling(index, current.saturating_sub(1), key.frame.min(now)),
            self.feeling(index, current, now),
        ];
        if current == 0 {
            acting.feeling_t = 1.0;
            return;
        }

        let rig = &actor.figure.rig.acting;
        let before = &keys[current - 1].to;
        let is_new = before.value != key.to.value || before.intensity < TAKE_INTENSITY;
        let startles =
            is_new && key.to.intensity >= TAKE_INTENSITY && rig.emotions[&key.to.value].startles;
        let since_sec = scene.seconds_between(key.frame, now);

        // A move that the next key would interrupt is shortened to end there, so nothing jumps.
        let next = keys.get(current + 1);
        let room_sec = next.map_or(f32::MAX, |next| {
            scene.seconds_between(key.frame, next.frame)
        });
        let [starts_sec, length_sec] = if startles && room_sec >= TakeShares::LENGTH_SEC {
            acting.take_sec = (since_sec < TakeShares::LENGTH_SEC).then_some(since_sec);
            [TakeShares::SPRING_SEC, SHORTEST_MOVE_SEC]
        } else {
            let wanted_sec = scene.seconds_in(key.blend_frames).max(SHORTEST_MOVE_SEC);
            [0.0, wanted_sec.min(room_sec)]
        };
        acting.feeling_t = ramp(starts_sec, starts_sec + length_sec, since_sec);

        // A stretch would take a hand off whatever it touches.
        let is_reaching = state.holds.iter().any(|hold| hold.reach > 0.0);
        if acting.take_sec.is_some() && !is_reaching && !self.is_touching(index, now) {
            let style_share = (scene.settings.squash / FULL_STRETCH_SQUASH).min(1.0);
            state.squash -= rig.take.stretch * TakeShares::of(acting).stretch * style_share;
        }
    }

    /// The feeling of one expression key, as it is on `frame`.
    fn feeling(&self, index: usize, key_index: usize, frame: u32) -> Feeling {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let key = &actor.expression.keys()[key_index];
        let start = if key_index == 0 {
            scene.frames.start
        } else {
            key.frame
        };
        let [relaxes_sec, relaxed_sec] = RELAXING_SEC;
        Feeling {
            emotion: key.to.value,
            intensity: key.to.intensity,
            lead: side_faced(actor, &self.plan.travels[index], start),
            relaxed: smoothstep(
                relaxes_sec,
                relaxed_sec,
                scene.seconds_between(start, frame),
            ),
        }
    }
}
