//! Finds the point in the world that a look, a gesture or a camera aims at.

use super::props::PropLocation;
use super::sampler::Sampler;
use crate::elements::Accuracy;
use crate::scene::Target;
use glam::Vec3;
use reelwright_character::{ActorState, Pose};
use reelwright_spec::Diagnostic;
use reelwright_stage::{Moves, PlacedElement};

impl Sampler<'_> {
    /// An actor's eyes, the middle of a thing's top, or the camera.
    pub fn target_m(&self, target: Target, frame: u32) -> Vec3 {
        match target {
            Target::Actor(index) => {
                let (state, pose) = self.own_pose(index, frame);
                state.world_from_character().transform_point3(pose.eye_m())
            }
            Target::Element(index) => self.element(index, frame).top_centre_m(),
            Target::Prop(index) => self.prop_top_m(index, frame),
            Target::Camera => self.camera_state(frame).position_m,
            Target::PointM(point_m) => point_m,
        }
    }

    /// An actor's state and pose with no looks or gestures in them.
    pub(super) fn own_pose(&self, index: usize, frame: u32) -> (ActorState, Pose) {
        let state = self.own_state(index, frame);
        let pose = Pose::solve(&self.scene.actors[index].figure, &state);
        (state, pose)
    }

    fn prop_top_m(&self, index: usize, frame: u32) -> Vec3 {
        let placement = match self.prop_location(index, frame) {
            PropLocation::Resting(placement) => placement,
            PropLocation::Held(carry) => {
                let (state, pose) = self.own_pose(carry.actor, frame);
                let world_from_character = state.world_from_character();
                self.placement_in_hand(carry, &state, &pose, |point_m| {
                    world_from_character.transform_point3(point_m)
                })
            }
        };
        placement.to_world_m(self.scene.props[index].prop.top_m)
    }

    /// The moves of the set's elements as they are drawn, or the fault of a script.
    pub fn drawn_moves(&self, frame: u32) -> Result<Moves, Box<Diagnostic>> {
        let locate = |target| self.target_m(target, self.scene.drawing_frame(frame));
        self.elements(frame, Accuracy::Exact(&locate)).all_moves()
    }

    /// One element as it is drawn.
    pub fn drawn_element(&self, index: usize, frame: u32) -> PlacedElement {
        let locate = |target| self.target_m(target, self.scene.drawing_frame(frame));
        self.elements(frame, Accuracy::Exact(&locate)).place(index)
    }
}
