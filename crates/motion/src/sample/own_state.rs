//! The part of an actor's state that depends on no other actor: place, posture, feet and face.

use super::idle;
use super::mess::mess_at;
use super::props::PropLocation;
use super::sampler::Sampler;
use crate::scene::PostureCue;
use crate::scene::{Actor, Target};
use glam::Vec3;
use reelwright_character::ActorState;
use reelwright_character::state::Table;
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::{Gait, Viseme};
use reelwright_util::math::ramp;
use reelwright_util::math::{lerp, wrap_deg};

/// The limits of stretch (negative) and squash, however many landings overlap.
const MAX_STRETCH: f32 = -0.4;
const MAX_SQUASH: f32 = 0.5;

/// A seated actor's feet are clear of the floor once it turns this fast, or is this share of the
/// way from one place on its seat to another.
const SWIVEL_DEG_PER_SEC: f32 = 20.0;
const SHIFT_LIFT_SHARE: f32 = 0.08;

impl Sampler<'_> {
    /// The state of the actor at `index`, with no looks or gestures in it.
    ///
    /// Actors are stepped: each pose, called a *drawing*, is held for several frames. Throughout
    /// this file, `now` is the first frame of the drawing that is showing.
    pub fn own_state(&self, index: usize, frame: u32) -> ActorState {
        let scene = self.scene;
        let actor = &scene.actors[index];
        let now = scene.drawing_frame(frame);
        let time_sec = scene.time_sec(now);

        let mut state = ActorState {
            frame,
            anim_frame: now,
            time_sec,
            step_sec: scene.seconds_in(scene.settings.steps.character_step),
            seed: actor.seed.0,
            visible: *actor.visible.held_at(now),
            position_m: actor.position_m.at(now),
            facing_deg: self.plan.travels[index].facing_deg(actor, now),
            holds: self.hold_states(index, now),

            blink: self.own_blink(index, now),
            breath_phase: idle::breath_phase(actor.seed, time_sec, actor.figure.persona.energy),
            mess: mess_at(&actor.mess, &self.plan.mess_looks[index], now),
            ..ActorState::default()
        };
        self.set_gait(index, &mut state);
        self.set_speech(index, &mut state);
        self.set_posture(actor, &mut state);
        self.set_seated(index, &mut state);
        self.set_floats(index, &mut state);
        self.set_balance(index, &mut state);
        self.set_feelings(index, &mut state);
        self.set_delivery(index, &mut state);
        self.set_listening(index, &mut state);

        if let Some(blend) = actor.expression.at(now) {
            state.emotion_a = blend.from.value;
            state.intensity_a = blend.from.intensity;
            state.emotion_b = blend.to.value;
            state.intensity_b = blend.to.intensity;
            state.emotion_t = blend.weight;
        }
        state
    }

    /// The point on the floor under an actor, which is quicker to find than its whole state.
    pub fn position_m(&self, index: usize, frame: u32) -> Vec3 {
        let actor = &self.scene.actors[index];
        // Only a seat moves an actor off its path.
        if actor.posture.keys().is_empty() {
            actor.position_m.at(self.scene.drawing_frame(frame))
        } else {
            self.own_state(index, frame).position_m
        }
    }

    /// How shut the eyes are at `now`, in a blink that starts on the first drawing after `cause`.
    pub(super) fn blink_after(&self, cause: u32, now: u32) -> f32 {
        let scene = self.scene;
        let step = scene.settings.steps.character_step;
        let start = scene.drawing_frame(cause + step);
        idle::blink(scene.seconds_between(start, now), scene.seconds_in(step))
    }

    fn own_blink(&self, index: usize, now: u32) -> f32 {
        let scene = self.scene;
        let step = scene.settings.steps.character_step;
        let drawing = (now - scene.frames.start) / step;

        let mut shut =
            idle::seeded_blink(scene.actors[index].seed, drawing, scene.seconds_in(step));

        // A blink starts within a step of its turn.
        let blink_frames = (idle::BLINK_OVER_SEC * scene.frames_per_sec()).ceil() as u32;
        let turn_frames = &self.plan.travels[index].large_turn_frames;
        let over = turn_frames.partition_point(|&frame| frame + step + blink_frames < now);
        for &turn_frame in turn_frames[over..]
            .iter()
            .take_while(|&&frame| frame <= now)
        {
            shut = shut.max(self.blink_after(turn_frame, now));
        }
        shut
    }

    fn set_gait(&self, index: usize, state: &mut ActorState) {
        let now = state.anim_frame;
        if let Some(footing) = self.plan.travels[index].footing(now) {
            state.move_speed_mps = self.velocity_mps(index, now + 1).length();
            state.gait = (state.move_speed_mps > 0.0).then_some(footing.gait);
            state.gait_phase = footing.cycles;
            state.gait_weights = footing.weights;
            state.feet = Some(footing.feet);
            state.forefeet = footing.forefeet;
            state.travelled_m = footing.travelled_m;
        }
        // A runner breathes twice as deeply.
        state.breath_amplitude = 1.0 + state.gait_weights[Gait::Run as usize];
    }

    fn set_speech(&self, index: usize, state: &mut ActorState) {
        let dialogue = &self.plan.dialogues[index];
        let spoken = dialogue.shape(state.anim_frame);

        // Shapes that are given directly are already stepped, so they are read at the exact frame.
        let keys = &self.scene.actors[index].visemes;
        let begun = keys.partition_point(|key| key.frame <= state.frame);
        let given = keys[..begun].last().map(|key| key.value);

        let shape = if keys.is_empty() { spoken } else { given };
        state.viseme = shape.unwrap_or(Viseme::X);
        state.speaking = spoken.is_some() || state.viseme != Viseme::X;
    }

    fn set_posture(&self, actor: &Actor, state: &mut ActorState) {
        let now = state.anim_frame;
        let Some(blend) = actor.posture.at(now) else {
            return;
        };
        state.posture_a = blend.from.posture;
        state.posture_b = blend.to.posture;
        state.posture_t = blend.weight;

        let floor_m = state.position_m;
        let from_seat_m = self.seat_m(blend.from, floor_m, now);
        let to_seat_m = self.seat_m(blend.to, floor_m, now);
        state.seat_a_m = from_seat_m.map(|seat_m| seat_m.y - floor_m.y);
        state.seat_b_m = to_seat_m.map(|seat_m| seat_m.y - floor_m.y);

        // Sitting down slides the actor from where it stands to the seat.
        if from_seat_m.is_some() || to_seat_m.is_some() {
            let from_m = from_seat_m.unwrap_or(floor_m);
            let to_m = to_seat_m.unwrap_or(floor_m);
            state.position_m = from_m.lerp(to_m, blend.weight).with_y(floor_m.y);
            state.seating_m = (to_m - from_m).with_y(0.0);
        }
    }

    /// Adds the table that an actor sits at, and the lift of its feet as it swivels on its seat.
    fn set_seated(&self, index: usize, state: &mut ActorState) {
        let actor = &self.scene.actors[index];
        let now = state.anim_frame;
        let begun = actor.posture.keys().partition_point(|key| key.frame <= now);
        let tables = &self.plan.tables[index];
        let Some(&to) = tables.get(begun.saturating_sub(1)) else {
            return;
        };
        let from = tables[begun.saturating_sub(2)];
        let weight = lerp(
            f32::from(from.is_some()),
            f32::from(to.is_some()),
            state.posture_t,
        );
        let ends = from.or(to).zip(to.or(from)).filter(|_| weight > 0.0);
        state.table = ends.map(|(from, to)| Table {
            weight,
            edge_ahead_m: lerp(from.edge_ahead_m, to.edge_ahead_m, state.posture_t),
            ..to
        });

        let step = self.scene.settings.steps.character_step;
        let facing_deg = |frame| self.plan.travels[index].facing_deg(actor, frame);
        let turn_deg =
            wrap_deg(facing_deg(now + step) - facing_deg(now.saturating_sub(step))).abs();
        let turn_deg_per_sec = turn_deg / self.scene.seconds_in(2 * step);
        let turning = (turn_deg_per_sec / SWIVEL_DEG_PER_SEC).min(1.0);
        let changes_place = state.posture_a == state.posture_b && state.seat_a_m.is_some();
        let shifting = ramp(
            0.0,
            SHIFT_LIFT_SHARE,
            state.posture_t.min(1.0 - state.posture_t),
        );
        state.swivel =
            turning.max(shifting * f32::from(changes_place)) * state.share_of(Posture::Sit);
    }

    /// The point of a key's seat, if it has one, that an actor who stands at `near_m` sits on.
    fn seat_m(&self, cue: &PostureCue, near_m: Vec3, frame: u32) -> Option<Vec3> {
        Some(match cue.seat? {
            Target::Element(index) => cue.point_on_m(&self.element(index, frame), near_m),
            Target::Prop(index) => match self.prop_location(index, frame) {
                PropLocation::Resting(placement) => {
                    placement.to_world_m(self.scene.props[index].prop.top_m)
                }
                PropLocation::Held(_) => near_m,
            },
            Target::PointM(point_m) => point_m,
            Target::Actor(_) | Target::Camera => near_m,
        })
    }

    fn set_floats(&self, index: usize, state: &mut ActorState) {
        let scene = self.scene;
        let now = state.anim_frame;
        for float_index in self.plan.cues[index].floats.containing(now) {
            let float = &scene.actors[index].floats[float_index];
            let since_sec = scene.seconds_between(float.frames.start, now);
            let length_sec = scene.seconds_in(float.frames.len() as u32);
            let floating = idle::float(float.height_m, since_sec, length_sec);

            state.lift_m.y = state.lift_m.y.max(floating.height_m);
            state.float_weight = state.float_weight.max(floating.weight);
            let squash = state.squash + floating.squash * scene.settings.squash;
            state.squash = squash.clamp(MAX_STRETCH, MAX_SQUASH);
        }
    }

    /// The velocity over the frame that ends at `frame`.
    pub(super) fn velocity_mps(&self, index: usize, frame: u32) -> Vec3 {
        let position_m = &self.scene.actors[index].position_m;
        let step_m = position_m.at(frame) - position_m.at(frame.saturating_sub(1));
        step_m * self.scene.frames_per_sec()
    }
}
