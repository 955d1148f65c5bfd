//! What every step of the solver reads: who is being posed, and what is asked of them.

use crate::figure::Figure;
use crate::state::ActorState;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::rig::RigMotion;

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
}
