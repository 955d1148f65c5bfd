//! Times how a body handles its own weight: changing legs, leading a turn with the head, and giving
//! as it stops or sits.

use super::sampler::Sampler;
use crate::plan::side_faced;
use reelwright_character::ActorState;
use reelwright_character::acting::FILM_FRAME_SEC;
use reelwright_spec::doc::Posture;
use reelwright_util::math::{eased_through, lerp, smoothstep, wrap_deg};

/// The weight changes legs once in each period, which shortens from a `fidget` of 0 to one of 1.
const SHIFT_PERIOD_SEC: [f32; 2] = [15.0, 7.0];
/// A change is up to this long before the end of its period, and then moves by up to this much to
/// go with a speaker's next pose. That leaves changes at least 4 s apart.
const SHIFT_SPREAD_SEC: f32 = 2.0;
const SHIFT_WAIT_SEC: f32 = 1.0;
const SHIFT_SEC: f32 = 10.0 * FILM_FRAME_SEC;

/// The head leads a turn by this time.
const TURN_LEAD_SEC: f32 = 4.0 * FILM_FRAME_SEC;
/// The body rocks as it loses speed between these two times ago, and fully for this loss.
const STOPPING_SEC: [f32; 2] = [7.0 * FILM_FRAME_SEC, 1.0 * FILM_FRAME_SEC];
const FULL_STOP_MPS: f32 = 1.0;
/// The give on landing, as `[film frame from the end of the blend, share]`.
const LANDING: [[f32; 2]; 3] = [[-2.0, 0.0], [1.0, 1.0], [7.0, 0.0]];

impl Sampler<'_> {
    pub(super) fn set_balance(&self, index: usize, state: &mut ActorState) {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let travel = &self.plan.travels[index];
        let now = state.anim_frame;

        let acting = &mut state.acting;
        acting.amount = actor.acting;
        acting.stance_lead = side_faced(actor, travel, scene.frames.start);
        acting.weight_on_left = self.weight_on_left(index, now);

        // The body must not answer a jump to another place or facing.

        let coming = now..now + self.frames_in(TURN_LEAD_SEC);
        for frame in coming.filter(|&frame| !travel.jumps_within(frame..frame + 1)) {
            let [from_deg, to_deg] =
                [frame, frame + 1].map(|frame| travel.facing_deg(actor, frame));
            acting.coming_turn_deg += wrap_deg(to_deg - from_deg);
        }

        let [before_mps, after_mps] = STOPPING_SEC.map(|ago_sec| {
            let frame = now.saturating_sub(self.frames_in(ago_sec));
            let is_travelling = !travel.jumps_within(frame..frame + 1);
            self.velocity_mps(index, frame + 1).length() * f32::from(is_travelling)
        });
        acting.stopping = smoothstep(0.0, FULL_STOP_MPS, before_mps - after_mps);

        let keys = actor.posture.keys();
        if let [.., before, key] = &keys[..keys.partition_point(|key| key.frame <= now)]
            && key.to.posture == Posture::Sit
            && before.to.posture == Posture::Stand
            && key.blend_frames > 0
        {
            let since_sec = scene.seconds_between(key.frame + key.blend_frames, now);
            acting.landing = eased_through(&LANDING, since_sec / FILM_FRAME_SEC);
        }
    }

    /// 0 with the weight on the right leg, where it starts, and 1 with it on the left.
    fn weight_on_left(&self, index: usize, now: u32) -> f32 {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let fidget = actor.figure.persona.fidget;
        if fidget == 0.0 {
            return 0.0;
        }
        let period_frames = self.frames_in(lerp(SHIFT_PERIOD_SEC[0], SHIFT_PERIOD_SEC[1], fidget));
        let period = (now - scene.frames.start) / period_frames;

        let early_sec = actor
            .seed
            .named("weight")
            .at(period)
            .range(0.0, SHIFT_SPREAD_SEC);
        let period_end = scene.frames.start + (period + 1) * period_frames;
        let due = period_end - self.frames_in(early_sec + SHIFT_WAIT_SEC + SHIFT_SEC);
        let beats = self.plan.deliveries[index].beats_in(due..due + self.frames_in(SHIFT_WAIT_SEC));
        let start = beats.first().map_or(due, |beat| beat.frame);

        let eased = smoothstep(0.0, SHIFT_SEC, scene.seconds_between(start, now));
        if period.is_multiple_of(2) {
            eased
        } else {
            1.0 - eased
        }
    }

    /// The nearest whole number of frames to a time, and at least one.
    pub(super) fn frames_in(&self, sec: f32) -> u32 {
        ((sec * self.scene.frames_per_sec()).round() as u32).max(1)
    }
}
