//! Finds the gestures that an actor is making, and aims them.

use super::sampler::Sampler;
use crate::plan::hand_with_prop;
use crate::plan::{free_side, leading_side};
use crate::scene::{GestureCue, Target};
use glam::Vec3;
use reelwright_character::Side;
use reelwright_character::state::GestureState;
use reelwright_spec::doc::Hand;
use reelwright_util::math::{lerp, wrap_deg, yaw_deg_of};

/// A target that is further than this to one side is pointed at with the hand on that side.
const TO_ONE_SIDE_DEG: f32 = 30.0;

impl Sampler<'_> {
    /// The gestures of the actor at `index` that are under way on the frame `now`.
    pub(super) fn gesture_states(&self, index: usize, now: u32) -> Vec<GestureState> {
        self.gestures_under_way(index, now)
            .map(|cue| self.gesture_state(index, cue, now))
            .collect()
    }

    /// Whether an actor is making a gesture that touches something.
    pub(super) fn is_touching(&self, index: usize, now: u32) -> bool {
        self.gestures_under_way(index, now)
            .any(|cue| cue.gesture.makes_contact())
    }

    /// How far to the actor's left a cue's target is as the cue starts.
    fn heading_deg(&self, index: usize, cue: &GestureCue) -> f32 {
        let Some(target) = cue.target else {
            return 0.0;
        };
        let actor = &self.scene.actors[index];
        let start = cue.frames.start.max(self.scene.frames.start);
        let target_m = match target {
            // Cameras are chosen from poses, so a pose may not wait for one.
            Target::Camera => return 0.0,
            Target::Actor(other) => self.position_m(other, start),
            target => self.target_m(target, start),
        };
        let bearing_deg = yaw_deg_of(target_m - self.position_m(index, start));
        wrap_deg(bearing_deg - self.plan.travels[index].facing_deg(actor, start))
    }

    /// The hand that leads a cue.
    fn leading_hand(&self, index: usize, cue: &GestureCue, heading_deg: f32) -> Hand {
        let actor = &self.scene.actors[index];
        let holding = hand_with_prop(actor, &cue.frames).filter(|_| cue.gesture.suits_prop());
        let chosen = || {
            if cue.gesture.is_paired() {
                Side::Right
            } else if cue.gesture.makes_contact() || heading_deg < -TO_ONE_SIDE_DEG {
                free_side(actor, Side::Right, &cue.frames)
            } else if heading_deg > TO_ONE_SIDE_DEG {
                free_side(actor, Side::Left, &cue.frames)
            } else {
                leading_side(actor, &self.plan.travels[index], &cue.frames)
            }
        };
        cue.hand.or(holding).unwrap_or_else(|| chosen().hand())
    }

    pub(super) fn gestures_under_way(
        &self,
        index: usize,
        now: u32,
    ) -> impl Iterator<Item = &GestureCue> {
        let cues = &self.scene.actors[index].gestures;
        let under_way = self.plan.cues[index].gestures.containing(now);
        under_way.into_iter().map(move |cue| &cues[cue])
    }

    fn gesture_state(&self, index: usize, cue: &GestureCue, now: u32) -> GestureState {
        let length_frames = cue.frames.len() as u32;
        let target_m = cue.target.map(|target| self.target_m(target, now));
        let heading_deg = self.heading_deg(index, cue);
        let mut state = GestureState {
            gesture: cue.gesture.clone(),
            phase: (now - cue.frames.start) as f32 / length_frames as f32,
            duration_sec: self.scene.seconds_in(length_frames),
            intensity: cue.intensity,
            hand: self.leading_hand(index, cue, heading_deg),
            target_m: target_m.unwrap_or(Vec3::ZERO),
            has_target: target_m.is_some(),
            shared_arm_m: None,
            heading_deg,
            beat: 0.0,
        };
        if cue.gesture.per_phrase {
            state.beat = self.beats_within(index, &cue.frames, now);
        }

        // In a paired gesture, such as a handshake, the hands meet between the two. Both partners
        // must work out the very same point, so both take the pair in the same order.
        if let Some(Target::Actor(partner)) = cue.target
            && cue.gesture.is_paired()
        {
            let pair = [index.min(partner), index.max(partner)];
            let shoulders_m = pair.map(|actor| self.between_shoulders_m(actor, now));
            let [first, second] = pair.map(|actor| &self.scene.actors[actor].figure);
            let share = first.meeting_share(second);
            state.target_m = shoulders_m[0].lerp(shoulders_m[1], share);
            state.shared_arm_m = Some(lerp(first.arm_m, second.arm_m, share));

            // To mirror each other, one partner must change hands. The one with the higher index
            // does.
            let must_mirror = cue.gesture.mirrors_partner && index > partner;
            if must_mirror && self.is_making_same_gesture(partner, cue, now) {
                state.hand = other_hand(state.hand);
            }
        }
        state
    }

    /// The point at shoulder height above where an actor stands.
    fn between_shoulders_m(&self, index: usize, now: u32) -> Vec3 {
        let (state, pose) = self.own_pose(index, now);
        state.position_m + state.lift_m + Vec3::Y * pose.shoulder_height_m()
    }

    fn is_making_same_gesture(&self, index: usize, cue: &GestureCue, now: u32) -> bool {
        self.gestures_under_way(index, now).any(|other| {
            other.gesture.id == cue.gesture.id
                && other.hand.unwrap_or_default() == cue.hand.unwrap_or_default()
        })
    }
}

fn other_hand(hand: Hand) -> Hand {
    match hand {
        Hand::Left => Hand::Right,
        Hand::Right | Hand::Both => Hand::Left,
    }
}
