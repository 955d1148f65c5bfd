//! Aims an actor's eyes, head and body at what it is looking at.
//!
//! When a look changes, the eyes (the *gaze*) dart to the new target, and the head follows over the
//! length of the key's blend.

use super::sampler::Sampler;
use crate::plan::LARGE_TURN_DEG;
use glam::Vec3;
use reelwright_character::Side;
use reelwright_character::{ActorState, Pose};
use reelwright_spec::doc::LookWith;
use reelwright_util::math::{
    cos_deg, elevation_deg_of, heading, lerp, ramp, smoothstep, wrap_deg, yaw_deg_of,
};

/// The eyes reach a new target this long after the key, however long the head takes.
const SACCADE_SEC: f32 = 0.07;
/// How long a look takes to go to a hand that is watched, and to come back.
const TO_HAND_SEC: f32 = 0.35;
/// A look that was not asked for fades out as its target goes this far round from straight ahead.
const AUTOMATIC_TURN_DEG: [f32; 2] = [100.0, 130.0];

/// A change from one look to the next, in world space.
struct LookChange {
    eye_m: Vec3,
    facing_deg: f32,
    /// A point straight ahead of the eyes, which stands in for a missing target.
    ahead_m: Vec3,
    from_m: Option<Vec3>,
    to_m: Option<Vec3>,
}

impl LookChange {
    /// The point looked at when the change is at `progress`, from 0 to 1.
    ///
    /// A straight line between the targets might pass through the head. So yaw, elevation and
    /// distance are interpolated instead, and the look swings round the front.
    fn point_m(&self, progress: f32) -> Vec3 {
        if let Some(to_m) = self.to_m
            && progress >= 1.0
        {
            return to_m;
        }
        // With one target only, the point stays on it, and the weight does the blending.
        let from_m = self.from_m.or(self.to_m).unwrap_or(self.ahead_m) - self.eye_m;
        let to_m = self.to_m.or(self.from_m).unwrap_or(self.ahead_m) - self.eye_m;

        let turn_deg = |offset_m| wrap_deg(yaw_deg_of(offset_m) - self.facing_deg);
        let yaw_deg = self.facing_deg + lerp(turn_deg(from_m), turn_deg(to_m), progress);
        let elevation_deg = lerp(elevation_deg_of(from_m), elevation_deg_of(to_m), progress);
        let distance_m = lerp(from_m.length(), to_m.length(), progress);
        self.eye_m + heading(yaw_deg, elevation_deg) * distance_m
    }

    /// 1 while there is a target, and 0 while the actor looks straight ahead.
    fn weight(&self, progress: f32) -> f32 {
        blend_flags(self.from_m.is_some(), self.to_m.is_some(), progress)
    }

    fn is_large(&self) -> bool {
        let direction = |target_m: Option<Vec3>| {
            (target_m.unwrap_or(self.ahead_m) - self.eye_m).normalize_or_zero()
        };
        direction(self.from_m).dot(direction(self.to_m)) < cos_deg(LARGE_TURN_DEG)
    }
}

fn blend_flags(from: bool, to: bool, progress: f32) -> f32 {
    lerp(f32::from(from), f32::from(to), progress)
}

impl Sampler<'_> {
    /// Takes the eyes to the hand of a gesture that is watched. Its keys turn the head.
    pub(super) fn watch_hand(&self, index: usize, state: &mut ActorState) {
        let Some(watched) = state
            .gestures
            .iter()
            .rfind(|each| each.gesture.watches_hand)
        else {
            return;
        };
        let nearest_end_sec = watched.phase.min(1.0 - watched.phase) * watched.duration_sec;
        let weight = smoothstep(0.0, TO_HAND_SEC, nearest_end_sec);
        let side = Side::leading(watched.hand);
        state.look_weight *= 1.0 - weight;

        let palm_m = Pose::solve(&self.scene.actors[index].figure, state).palms_m()[side as usize];
        let palm_m = state.world_from_character().transform_point3(palm_m);
        state.gaze_target_m = state.gaze_target_m.lerp(palm_m, weight);
        state.gaze_weight = lerp(state.gaze_weight, 1.0, weight);
    }

    /// Adds the actor's look to its own state.
    pub(super) fn set_look(&self, index: usize, state: &mut ActorState) {
        let actor = &self.scene.actors[index];
        let now = state.anim_frame;
        let own_pose = Pose::solve(&actor.figure, state);
        let eye_m = state
            .world_from_character()
            .transform_point3(own_pose.eye_m());
        let ahead_m = eye_m + heading(state.facing_deg, 0.0);
        state.look_target_m = ahead_m;
        state.gaze_target_m = ahead_m;

        let is_automatic = actor.look.keys().is_empty() && actor.acting > 0.0;
        let automatic = is_automatic.then(|| self.automatic_looks(index, now));
        let glancing = self.glancing_looks(index, now, automatic.as_ref().unwrap_or(&actor.look));
        let looks = glancing.as_ref().or(automatic.as_ref());
        let Some(blend) = looks.unwrap_or(&actor.look).at(now) else {
            return;
        };
        let change = LookChange {
            eye_m,
            facing_deg: state.facing_deg,
            ahead_m,
            from_m: blend.from.target.map(|target| self.target_m(target, now)),
            to_m: blend.to.target.map(|target| self.target_m(target, now)),
        };
        state.look_target_m = change.point_m(blend.weight);
        state.look_weight = change.weight(blend.weight);
        state.look_with = blend.to.with;

        let since_sec = self.scene.seconds_between(blend.start_frame, now);
        let gaze_progress = blend.weight.max(ramp(-SACCADE_SEC, SACCADE_SEC, since_sec));
        state.gaze_target_m = change.point_m(gaze_progress);
        state.gaze_weight = change.weight(gaze_progress);

        // A key with no target borrows `with` (the parts that turn) from the other key of the
        // blend.
        let from_with = change.from_m.map_or(blend.to.with, |_| blend.from.with);
        let to_with = change.to_m.map_or(blend.from.with, |_| blend.to.with);
        let weight_of = |part| blend_flags(from_with >= part, to_with >= part, blend.weight);
        state.look_head_share = weight_of(LookWith::Head);
        state.look_body_share = weight_of(LookWith::Body);

        if is_automatic {
            // Nobody asked for this look, so it is not kept up over the shoulder. Only a glance is
            // kept up on the move.
            let turn_deg = wrap_deg(yaw_deg_of(state.look_target_m - eye_m) - state.facing_deg);
            let [comfortable_deg, furthest_deg] = AUTOMATIC_TURN_DEG;
            let kept = smoothstep(furthest_deg, comfortable_deg, turn_deg.abs())
                * (1.0 - state.gait_share() * (1.0 - self.glance_share(index, now)));
            state.look_weight *= kept * actor.acting;
            state.gaze_weight *= kept;
        }
        if change.is_large() && to_with > LookWith::Eyes {
            state.blink = state.blink.max(self.blink_after(blend.start_frame, now));
        }
    }
}
