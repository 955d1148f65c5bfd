//! The part of an actor's state that depends on no other actor: place, posture, feet, face and voice.

use crate::blend::{mix_at, share_of, stepped};
use crate::idle;
use crate::props::prop_index;
use crate::scene::Playing;
use glam::Vec3;
use reelwright_character::ActorState;
use reelwright_character::state::MessState;
use reelwright_spec::doc::{Actor, MessKind, Viseme};
use reelwright_spec::value::Target;
use reelwright_util::Seed;
use reelwright_util::math::lerp;

impl Playing<'_> {
    pub fn anim_frame(&self, frame: u32) -> u32 {
        stepped(
            frame,
            self.scene.start_frame,
            self.player.documents().style.timing.character_step,
        )
    }

    pub fn own_state(&self, index: usize, frame: u32) -> ActorState {
        let (actor, documents, travel) = (
            &self.scene.actors[index],
            self.player.documents(),
            &self.plan.travels[index],
        );
        let (now, step) = (
            self.anim_frame(frame),
            documents.style.timing.character_step,
        );
        let (step_sec, time_sec) = (
            self.seconds(0, step),
            documents
                .timeline
                .fps
                .0
                .seconds_in(now - self.scene.start_frame),
        );
        let seed = actor
            .seed
            .map_or(Seed(documents.timeline.seed).named(&actor.id), Seed);
        let (footing, dialogue) = (travel.footing(now), &self.plan.dialogues[index]);
        let move_speed_mps = footing.map_or(0.0, |_| self.velocity_mps(actor, now + 1).length());
        let gait_weights = footing.map_or([0.0; 3], |footing| footing.weights);
        let turned = travel
            .large_turns
            .iter()
            .map(|&start| self.blink_from(start, now));
        // Shapes that are given directly are already stepped.
        let given = actor.visemes[..actor.visemes.partition_point(|key| key.frame <= frame)]
            .last()
            .map(|key| key.value);
        let spoken = dialogue.shape(now);
        let viseme = if actor.visemes.is_empty() {
            spoken
        } else {
            given
        }
        .unwrap_or(Viseme::X);
        let mut state = ActorState {
            frame,
            anim_frame: now,
            time_sec,
            step_sec,
            seed: seed.0,
            visible: *actor.visible.held_at(now),
            position_m: actor.position_m.point_at(now),
            facing_deg: travel.facing_deg(actor, now),
            viseme,
            holds: self.holds(index, now),
            gait: footing
                .filter(|_| move_speed_mps > 0.0)
                .map(|footing| footing.gait),
            gait_phase: footing.map_or(0.0, |footing| footing.cycles),
            gait_weights,
            move_speed_mps,
            feet: footing.map(|footing| footing.feet),
            trail_m: self.trail_m(index, now),
            blink: turned.fold(
                idle::seeded_blink(seed, (now - self.scene.start_frame) / step, step_sec),
                f32::max,
            ),
            breath_phase: idle::breath_phase(seed, time_sec, self.figure(index).persona.energy),
            breath_amplitude: 1.0 + gait_weights[1],
            speaking: spoken.is_some() || viseme != Viseme::X,
            speaking_intensity: dialogue.stress(now),
            mess: mess(actor, now),
            ..ActorState::default()
        };
        self.take_posture(actor, &mut state);
        if let Some(([from, to], share)) = mix_at(actor.expression.keys(), now) {
            let [from, to] = [from, to].map(|key| &actor.expression.keys()[key].to);
            (state.emotion_a, state.intensity_a, state.emotion_t) =
                (from.value, from.intensity, share);
            (state.emotion_b, state.intensity_b) = (to.value, to.intensity);
        }
        for float in actor.floats.iter().filter(|float| float.start_frame <= now) {
            let aloft = idle::aloft(
                float,
                self.seconds(float.start_frame, now),
                self.seconds(0, float.frames),
            );
            state.lift_m.y = state.lift_m.y.max(aloft.height_m);
            state.float_weight = state.float_weight.max(aloft.weight);
            state.squash = (state.squash + aloft.squash * self.player.look.squash).clamp(-0.4, 0.5);
        }
        state
    }

    /// The blink at `now` of one that starts on the first drawing after `start`.
    pub fn blink_from(&self, start: u32, now: u32) -> f32 {
        let step = self.player.documents().style.timing.character_step;
        idle::blink(
            self.seconds(self.anim_frame(start + step), now),
            self.seconds(0, step),
        )
    }

    fn velocity_mps(&self, actor: &Actor, frame: u32) -> Vec3 {
        (actor.position_m.point_at(frame) - actor.position_m.point_at(frame.saturating_sub(1)))
            * self.frames_per_sec()
    }

    /// Hair and hems answer to how the body was moving a moment ago, and swing back past rest when it stops.
    fn trail_m(&self, index: usize, now: u32) -> Vec3 {
        /// Each as a delay, and the seconds of travel by which it pulls.
        const RESPONSE_SEC: [(f32, f32); 4] =
            [(0.04, 0.045), (0.13, 0.035), (0.29, -0.02), (0.42, -0.012)];
        const FURTHEST_M: f32 = 0.14;
        let pull_m = |(delay_sec, pull_sec): (f32, f32)| {
            let then = now.saturating_sub((delay_sec * self.frames_per_sec()).round() as u32);
            let walking = self.plan.travels[index]
                .footing(then.saturating_sub(1))
                .is_some();
            self.velocity_mps(&self.scene.actors[index], then) * -pull_sec * f32::from(walking)
        };
        RESPONSE_SEC
            .into_iter()
            .map(pull_m)
            .sum::<Vec3>()
            .clamp_length_max(FURTHEST_M)
    }

    fn take_posture(&self, actor: &Actor, state: &mut ActorState) {
        let Some((pair, share)) = mix_at(actor.posture.keys(), state.anim_frame) else {
            return;
        };
        let [from, to] = pair.map(|key| &actor.posture.keys()[key].to);
        let floor_m = state.position_m;
        let seats_m = [from, to].map(|cue| {
            cue.on
                .as_ref()
                .map(|seat| self.seat_m(seat, floor_m, state.anim_frame))
        });
        (state.posture_a, state.posture_b, state.posture_t) = (from.value, to.value, share);
        [state.seat_a_m, state.seat_b_m] =
            seats_m.map(|seat_m| seat_m.map(|seat_m| seat_m.y - floor_m.y));
        if seats_m != [None; 2] {
            state.position_m = seats_m[0]
                .unwrap_or(floor_m)
                .lerp(seats_m[1].unwrap_or(floor_m), share)
                .with_y(floor_m.y);
        }
    }

    /// The point of a seat that is nearest an actor, far enough in from its edge to sit on.
    fn seat_m(&self, seat: &Target, near_m: Vec3, frame: u32) -> Vec3 {
        const INSET_M: f32 = 0.18;
        match seat {
            Target::Element(id) => self.element(id, frame).nearest_on_top_m(near_m, INSET_M),
            Target::Prop(id) => {
                let prop = prop_index(self.scene, id);
                self.whereabouts(prop, frame).err().map_or(near_m, |place| {
                    place
                        .world_from_prop()
                        .transform_point3(self.built_prop(prop).top_m)
                })
            }
            Target::PointM(point_m) => *point_m,
            Target::Actor(_) | Target::Camera => near_m,
        }
    }
}

fn mess(actor: &Actor, frame: u32) -> Option<MessState> {
    let keys = actor.mess.keys();
    let index = keys
        .partition_point(|key| key.frame <= frame)
        .checked_sub(1)?;
    let before = index
        .checked_sub(1)
        .map_or(0.0, |before| keys[before].to.cover);
    // A wipe keeps the kind and the colour that it is wiping away.
    let laid = || {
        keys[..=index]
            .iter()
            .rev()
            .map(|key| &key.to)
            .filter(|cue| cue.cover > 0.0)
    };
    let kind = laid().find_map(|cue| cue.kind).unwrap_or(MessKind::Soot);
    let color = laid()
        .take_while(|cue| cue.kind.is_none_or(|other| other == kind))
        .find_map(|cue| cue.color);
    let cover = lerp(before, keys[index].to.cover, share_of(keys, index, frame));
    (cover > 0.0).then_some(MessState { kind, color, cover })
}
