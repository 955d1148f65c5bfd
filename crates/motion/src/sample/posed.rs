//! The posed scene: all that moves, on one frame.

use super::props::PropLocation;
use super::sampler::Sampler;
use reelwright_character::{ActorState, Pose};
use reelwright_draw::Camera;
use reelwright_spec::Diagnostic;
use reelwright_stage::Moves;
use std::sync::Arc;

/// A scene on one frame. Its lists are in the order of the scene's.
pub struct PosedScene<'a> {
    pub frame: u32,
    pub camera: Camera,
    pub actors: Vec<PosedActor>,
    pub props: Vec<PropLocation<'a>>,
    /// Where tracks and scripts have taken the set's elements.
    pub element_moves: Arc<Moves>,
}

/// What an actor is doing, and the pose that its body takes for that.
#[derive(Clone, Debug)]
pub struct PosedActor {
    pub state: ActorState,
    pub pose: Pose,
}

impl<'a> Sampler<'a> {
    /// Poses everything. Only a script can make this fail.
    pub fn pose(&self, frame: u32) -> Result<PosedScene<'a>, Box<Diagnostic>> {
        Ok(self.pose_with(frame, self.drawn_moves(frame)?.into()))
    }

    /// As [`Sampler::pose`], for a caller that already has the frame's [moves](Sampler::drawn_moves).
    pub fn pose_with(&self, frame: u32, element_moves: Arc<Moves>) -> PosedScene<'a> {
        let drawing_frame = self.scene.drawing_frame(frame);
        let props = (0..self.scene.props.len()).map(|prop| self.prop_location(prop, drawing_frame));
        PosedScene {
            frame,
            camera: self.camera(frame),
            actors: self.posed_actors(frame),
            props: props.collect(),
            element_moves,
        }
    }

    pub fn posed_actors(&self, frame: u32) -> Vec<PosedActor> {
        (0..self.scene.actors.len())
            .map(|index| self.posed_actor(index, frame))
            .collect()
    }

    /// The full state of the actor at `index`, with its look and gestures, and the pose solved from
    /// it.
    pub fn posed_actor(&self, index: usize, frame: u32) -> PosedActor {
        let mut state = self.own_state(index, frame);
        self.set_look(index, &mut state);
        state.gestures = self.gesture_states(index, state.anim_frame);
        PosedActor {
            pose: Pose::solve(&self.scene.actors[index].figure, &state),
            state,
        }
    }
}
