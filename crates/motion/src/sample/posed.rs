//! The posed scene: all that moves, on one frame.

use super::props::PropLocation;
use super::sampler::Sampler;
use crate::scene::Shot;
use glam::Vec3;
use reelwright_character::Figure;
use reelwright_character::performer::Posed;
use reelwright_character::{ActorState, Pose};
use reelwright_draw::Camera;
use reelwright_spec::Diagnostic;
use reelwright_stage::Moves;
use reelwright_util::math::{heading, smoothstep};
use std::sync::Arc;

/// Another actor comes to count as a partner as the cosine between the way to it and straight
/// ahead rises over the first range, and ceases to as its distance rises over the second.
const PARTNER_COSINES: [f32; 2] = [0.4, 0.75];
const PARTNER_DISTANCES_M: [f32; 2] = [4.0, 6.0];
/// It has its back fully turned, and not at all, at these cosines between its facing and that way.
const BACK_TURNED_COSINES: [f32; 2] = [0.5, 0.2];

/// A scene on one frame. Its lists are in the order of the scene's.
pub struct PosedScene<'a> {
    pub frame: u32,
    pub camera: Camera,
    /// The camera on the first frame of the actors' drawing, or of the shot if that is later. The
    /// actors are posed for it.
    pub step_camera: Camera,
    pub actors: Vec<PosedActor>,
    pub props: Vec<PropLocation<'a>>,
    /// Where tracks and scripts have taken the set's elements.
    pub element_moves: Arc<Moves>,
}

/// What an actor is doing, and the pose that its body takes for that.
#[derive(Clone, Debug)]
pub struct PosedActor {
    /// In the outfit that it wears at this frame.
    pub figure: Arc<Figure>,
    pub state: ActorState,
    pub pose: Pose,
}

impl PosedActor {
    pub fn posed(&self) -> Posed<'_> {
        Posed {
            figure: &self.figure,
            state: &self.state,
            pose: &self.pose,
        }
    }
}

impl<'a> Sampler<'a> {
    /// Poses everything. Only a script can make this fail.
    pub fn pose(&self, frame: u32) -> Result<PosedScene<'a>, Box<Diagnostic>> {
        let shot = self.scene.shot_at(frame);
        Ok(self.pose_with(shot, frame, self.drawn_moves(frame)?.into()))
    }

    /// As [`Sampler::pose`], for any shot, and for a caller that already has the frame's
    /// [moves](Sampler::drawn_moves).
    pub fn pose_with(&self, shot: &Shot, frame: u32, element_moves: Arc<Moves>) -> PosedScene<'a> {
        let drawing_frame = self.scene.drawing_frame(frame);
        let size = self.scene.settings.size;
        let camera_at = |frame| {
            self.camera_state_from(shot, &shot.camera, frame, size)
                .camera(size)
        };
        let step_camera = camera_at(drawing_frame.max(shot.frames.start).min(frame));
        let actors = (0..self.scene.actors.len())
            .map(|index| self.posed_for(Some(step_camera.position_m), index, frame));
        let props = (0..self.scene.props.len()).map(|prop| self.prop_location(prop, drawing_frame));
        PosedScene {
            frame,
            camera: camera_at(frame),
            step_camera,
            actors: actors.collect(),
            props: props.collect(),
            element_moves,
        }
    }

    pub fn posed_actors(&self, frame: u32) -> Vec<PosedActor> {
        (0..self.scene.actors.len())
            .map(|index| self.posed_actor(index, frame))
            .collect()
    }

    /// The full state of the actor at `index`, and the pose solved from it, for no camera.
    pub fn posed_actor(&self, index: usize, frame: u32) -> PosedActor {
        self.posed_for(None, index, frame)
    }

    fn posed_for(&self, camera_m: Option<Vec3>, index: usize, frame: u32) -> PosedActor {
        let mut state = self.acted_state(index, frame);
        self.set_trail(index, &mut state);
        if let Some(camera_m) = camera_m.filter(|_| state.acting.amount > 0.0) {
            state.acting.toward_camera = (camera_m - state.position_m)
                .with_y(0.0)
                .normalize_or_zero();
            state.acting.faces_partner = self.faces_partner(index, &state);
        }
        let figure = self.scene.actors[index].outfit.held_at(frame).clone();
        PosedActor {
            pose: Pose::solve(&figure, &state),
            figure,
            state,
        }
    }

    /// An actor's own state, with its look and its gestures.
    pub(super) fn acted_state(&self, index: usize, frame: u32) -> ActorState {
        let mut state = self.own_state(index, frame);
        self.set_look(index, &mut state);
        state.gestures = self.gesture_states(index, state.anim_frame);
        self.watch_hand(index, &mut state);
        state
    }

    /// 1 if another actor stands in front of this one, near enough to talk to, and has not turned
    /// its back.
    fn faces_partner(&self, index: usize, state: &ActorState) -> f32 {
        let now = state.anim_frame;
        let forward = heading(state.facing_deg, 0.0);
        let mut most = 0.0_f32;
        for (other_index, other) in self.scene.actors.iter().enumerate() {
            if other_index != index && *other.visible.held_at(now) {
                let offset_m = (other.position_m.at(now) - state.position_m).with_y(0.0);
                let (direction, distance_m) = offset_m.normalize_and_length();
                let ahead = smoothstep(
                    PARTNER_COSINES[0],
                    PARTNER_COSINES[1],
                    direction.dot(forward),
                );
                let near = smoothstep(PARTNER_DISTANCES_M[1], PARTNER_DISTANCES_M[0], distance_m);
                if ahead * near > most {
                    let other_forward =
                        heading(self.plan.travels[other_index].facing_deg(other, now), 0.0);
                    let [away, side_on] = BACK_TURNED_COSINES;
                    most = most.max(
                        ahead * near * smoothstep(away, side_on, other_forward.dot(direction)),
                    );
                }
            }
        }
        most
    }
}
