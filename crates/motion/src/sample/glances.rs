//! Lays an actor's *glances*, the looks that go with its actions, over its other looks.

use super::sampler::Sampler;
use crate::keys::{BlendKey, Blends};
use crate::scene::{Glance, LookCue};
use reelwright_spec::doc::LookWith;
use reelwright_util::math::smoothstep;

/// How long the head takes to turn to a glance, and back from it.
const GLANCE_TURN_SEC: f32 = 0.3;

impl Sampler<'_> {
    /// The glances that have begun by `now`, and are not yet over or only just so.
    fn recent_glances(&self, index: usize, now: u32) -> &[Glance] {
        let glances = &self.scene.actors[index].glances;
        let turn_frames = self.frames_in(GLANCE_TURN_SEC);
        let over = glances.partition_point(|glance| glance.frames.end + 2 * turn_frames <= now);
        let begun = glances.partition_point(|glance| glance.frames.start <= now);
        &glances[over..begun]
    }

    /// The look keys round `now`, if a glance takes the place of the actor's `other` looks.
    pub(super) fn glancing_looks(
        &self,
        index: usize,
        now: u32,
        other: &Blends<LookCue>,
    ) -> Option<Blends<LookCue>> {
        let glances = self.recent_glances(index, now);
        let blend_frames = self.frames_in(GLANCE_TURN_SEC);
        let with = LookWith::Head;
        let otherwise = other
            .at(now)
            .map_or(LookCue { target: None, with }, |blend| *blend.to);
        let key = |frame, to| BlendKey {
            frame,
            blend_frames,
            to,
        };

        let mut keys = vec![key(glances.first()?.frames.start, otherwise)];
        for (number, glance) in glances.iter().enumerate() {
            keys.push(key(
                glance.frames.start,
                LookCue {
                    target: Some(glance.target),
                    with,
                },
            ));
            if glances
                .get(number + 1)
                .is_none_or(|next| next.frames.start > glance.frames.end)
            {
                keys.push(key(glance.frames.end, otherwise));
            }
        }
        Some(Blends::from_keys(keys))
    }

    /// How far a glance has taken the look over, from 0 to 1.
    pub(super) fn glance_share(&self, index: usize, now: u32) -> f32 {
        let turned =
            |frame| smoothstep(0.0, GLANCE_TURN_SEC, self.scene.seconds_between(frame, now));
        let shares = self
            .recent_glances(index, now)
            .iter()
            .map(|glance| turned(glance.frames.start) - turned(glance.frames.end));
        shares.fold(0.0, |sum, share| sum + share)
    }
}
