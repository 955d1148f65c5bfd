//! The part of an actor's state that has targets: looks and gestures.
//!
//! A target is always found from the other actor's own state, with no looks or gestures in it. So two actors can look
//! at each other, and the order in which they are sampled cannot matter.

use crate::blend::mix_at;
use crate::props::prop_index;
use crate::scene::Playing;
use crate::travel::LARGE_TURN_DEG;
use glam::Vec3;
use reelwright_character::state::GestureState;
use reelwright_character::{ActorState, Metrics, Pose};

use reelwright_spec::doc::{GestureCue, Hand, LookWith};
use reelwright_spec::value::Target;
use reelwright_util::math::{cos_deg, elevation_deg_of, heading, lerp, ramp, wrap_deg, yaw_deg_of};

/// The eyes reach a new target in this time, however long the head takes.
const SACCADE_SEC: f32 = 0.07;

impl Playing<'_> {
    /// An actor's whole state.
    pub fn state(&self, index: usize, frame: u32) -> ActorState {
        let mut state = self.own_state(index, frame);
        self.take_look(index, &mut state);
        let cues = self.scene.actors[index].gestures.iter();
        state.gestures = cues
            .filter_map(|cue| self.gesture(index, cue, state.anim_frame))
            .collect();
        state
    }

    fn own_pose(&self, index: usize, frame: u32) -> (ActorState, Pose) {
        let state = self.own_state(index, frame);
        let pose = Pose::solve(self.figure(index), &state);
        (state, pose)
    }

    pub fn target_m(&self, target: &Target, frame: u32) -> Vec3 {
        match target {
            Target::Actor(id) => {
                let (state, pose) = self.own_pose(self.actor_index(id), frame);
                state
                    .world_from_character()
                    .transform_point3(Metrics::of(&pose).eye_m)
            }
            Target::Element(id) => self.element(id, frame).top_centre_m(),
            Target::Prop(id) => {
                let prop = prop_index(self.scene, id);
                let place =
                    self.whereabouts(prop, frame)
                        .map_or_else(std::convert::identity, |carry| {
                            let (state, pose) = self.own_pose(carry.actor, frame);
                            self.place_in_hand(carry, &state, &pose, |point_m| {
                                state.world_from_character().transform_point3(point_m)
                            })
                        });
                place
                    .world_from_prop()
                    .transform_point3(self.built_prop(prop).top_m)
            }
            Target::Camera => self.camera_state(frame).position_m,
            Target::PointM(point_m) => *point_m,
        }
    }

    fn take_look(&self, index: usize, state: &mut ActorState) {
        let (keys, now) = (self.scene.actors[index].look.keys(), state.anim_frame);
        let eye_m = state
            .world_from_character()
            .transform_point3(Metrics::of(&Pose::solve(self.figure(index), state)).eye_m);
        let ahead_m = eye_m + heading(state.facing_deg, 0.0);
        (state.look_target_m, state.gaze_target_m) = (ahead_m, ahead_m);
        let Some((pair, share)) = mix_at(keys, now) else {
            return;
        };
        let cues = pair.map(|key| &keys[key].to);
        let targets_m =
            cues.map(|cue| cue.target.as_ref().map(|target| self.target_m(target, now)));
        let ways_m =
            [0, 1].map(|end| targets_m[end].or(targets_m[1 - end]).unwrap_or(ahead_m) - eye_m);
        // A look swings round the front of the head, where a straight line between its targets might pass through it.
        let between_m = |share: f32| {
            let yaws_deg = ways_m.map(|way_m| wrap_deg(yaw_deg_of(way_m) - state.facing_deg));
            let rise_deg = lerp(
                elevation_deg_of(ways_m[0]),
                elevation_deg_of(ways_m[1]),
                share,
            );
            let swung = heading(
                state.facing_deg + lerp(yaws_deg[0], yaws_deg[1], share),
                rise_deg,
            );
            targets_m[1]
                .filter(|_| share >= 1.0)
                .unwrap_or(eye_m + swung * lerp(ways_m[0].length(), ways_m[1].length(), share))
        };
        let weight = |share: f32| {
            lerp(
                f32::from(targets_m[0].is_some()),
                f32::from(targets_m[1].is_some()),
                share,
            )
        };
        let withs = [0, 1].map(|end| {
            cues[if targets_m[end].is_some() {
                end
            } else {
                1 - end
            }]
            .with
        });
        let taking = |part: LookWith| {
            lerp(
                f32::from(withs[0] >= part),
                f32::from(withs[1] >= part),
                share,
            )
        };
        let glance = share.max(ramp(
            -SACCADE_SEC,
            SACCADE_SEC,
            self.seconds(keys[pair[1]].frame, now),
        ));
        let [from, to] =
            targets_m.map(|target_m| (target_m.unwrap_or(ahead_m) - eye_m).normalize_or_zero());
        let (look_m, gaze_m) = (between_m(share), between_m(glance));
        (state.look_target_m, state.look_weight, state.look_with) =
            (look_m, weight(share), cues[1].with);
        (state.look_head_share, state.look_body_share) =
            (taking(LookWith::Head), taking(LookWith::Body));
        (state.gaze_target_m, state.gaze_weight) = (gaze_m, weight(glance));
        if from.dot(to) < cos_deg(LARGE_TURN_DEG) && withs[1] > LookWith::Eyes {
            state.blink = state.blink.max(self.blink_from(keys[pair[1]].frame, now));
        }
    }

    pub fn frames_of(&self, cue: &GestureCue) -> u32 {
        cue.frames.unwrap_or(
            ((self.player.gestures[&cue.id].duration_sec * self.frames_per_sec()).round() as u32)
                .max(1),
        )
    }

    fn gesture(&self, index: usize, cue: &GestureCue, now: u32) -> Option<GestureState> {
        let (gesture, frames) = (&self.player.gestures[&cue.id], self.frames_of(cue));
        let elapsed = now
            .checked_sub(cue.start_frame)
            .filter(|&elapsed| elapsed < frames)?;
        let mut state = GestureState {
            gesture: gesture.clone(),
            phase: elapsed as f32 / frames as f32,
            duration_sec: self.seconds(0, frames),
            intensity: cue.intensity,
            hand: cue.hand,
            target_m: cue
                .target
                .as_ref()
                .map_or(Vec3::ZERO, |target| self.target_m(target, now)),
            has_target: cue.target.is_some(),
            shared_arm_m: None,
        };
        if let (true, Some(Target::Actor(id))) = (gesture.is_paired(), &cue.target) {
            let partner = self.actor_index(id);
            let pair = [index.min(partner), index.max(partner)];
            let shoulders_m = pair.map(|actor| {
                let (state, pose) = self.own_pose(actor, now);
                (state.position_m + state.lift_m)
                    + Vec3::Y
                        * pose.trunk.shoulders_m[0]
                            .midpoint(pose.trunk.shoulders_m[1])
                            .y
            });
            state.target_m = shoulders_m[0].midpoint(shoulders_m[1]);
            state.shared_arm_m = Some(
                self.figure(pair[0])
                    .arm_m
                    .midpoint(self.figure(pair[1]).arm_m),
            );
            let alike = |other: &GestureCue| {
                other.id == cue.id
                    && other.hand == cue.hand
                    && (other.start_frame..other.start_frame + self.frames_of(other)).contains(&now)
            };
            if gesture.mirrors_partner
                && index > partner
                && self.scene.actors[partner].gestures.iter().any(alike)
            {
                state.hand = if cue.hand == Hand::Left {
                    Hand::Right
                } else {
                    Hand::Left
                };
            }
        }
        Some(state)
    }
}
