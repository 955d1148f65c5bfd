//! What every step of the solver reads: who is being posed, and what is asked of them.

use super::side::Side;
use crate::figure::Figure;
use crate::state::ActorState;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::Posture;
use reelwright_spec::doc::rig::RigMotion;
use reelwright_util::math::lerp;
use reelwright_util::math::ramp;

pub struct Input<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    /// How the figure's rig moves.
    pub motion: &'a RigMotion,
    pub character_from_world: Affine3A,
}

impl<'a> Input<'a> {
    pub fn new(figure: &'a Figure, state: &'a ActorState) -> Input<'a> {
        Input {
            figure,
            state,
            motion: &figure.rig.motion,
            character_from_world: state.world_from_character().inverse(),
        }
    }

    /// Takes a point in the world, as the state gives them, to character space.
    pub fn local_m(&self, world_m: Vec3) -> Vec3 {
        self.character_from_world.transform_point3(world_m)
    }

    /// The level direction to the camera in character space, or zero if the pose is for none.
    pub fn toward_camera(&self) -> Vec3 {
        (self.character_from_world).transform_vector3(self.state.acting.toward_camera)
    }

    /// How much poses may move the hips and the feet: 1 for someone who stands on the floor.
    pub fn footwork_weight(&self) -> f32 {
        self.footwork_weight_at(self.state.posture_t)
    }

    /// The same for one foot.
    pub fn foot_weight(&self, side: Side) -> f32 {
        self.footwork_weight_at(self.seating_share(side).unwrap_or(self.state.posture_t))
    }

    /// While the body sits down on a seat or gets up from one, how far a foot is through its step
    /// from the one posture to the other. The feet step in turn, so that neither slides.
    pub fn seating_share(&self, side: Side) -> Option<f32> {
        let state = self.state;
        let is_seating = match (state.posture_a, state.posture_b) {
            (Posture::Stand, Posture::Sit) => state.seat_b_m.is_some(),
            (Posture::Sit, Posture::Stand) => state.seat_a_m.is_some(),
            _ => false,
        };
        let start = side as usize as f32 / 2.0;
        (is_seating && state.posture_t < 1.0).then(|| ramp(start, start + 0.5, state.posture_t))
    }

    fn footwork_weight_at(&self, share: f32) -> f32 {
        let state = self.state;
        let stands =
            |posture, seat_m: Option<f32>| f32::from(posture == Posture::Stand && seat_m.is_none());
        let standing = lerp(
            stands(state.posture_a, state.seat_a_m),
            stands(state.posture_b, state.seat_b_m),
            share,
        );
        standing * (1.0 - state.float_weight)
    }
}
