//! An actor reduced to a few points, for choosing cameras and for checking who can be seen.

use super::sampler::Sampler;
use glam::Vec3;
use reelwright_character::Pose;

/// An actor on one frame, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub visible: bool,
    /// The point between the eyes.
    pub eye_m: Vec3,
    /// The middle of the head.
    pub head_m: Vec3,
    /// The height of the head.
    pub head_size_m: f32,
    /// The unit vector along which the face points.
    pub forward: Vec3,
    /// The unit vector from the chin toward the crown.
    pub up: Vec3,
    pub neck_m: Vec3,
    pub hips_m: Vec3,
    /// The middle of each sole.
    pub feet_m: [Vec3; 2],
    /// Half the distance between the shoulders.
    pub half_width_m: f32,
}

impl Sampler<'_> {
    pub fn body(&self, index: usize, frame: u32) -> Body {
        let state = self.acted_state(index, frame);
        let pose = Pose::solve(&self.scene.actors[index].figure, &state);
        let world_from_character = state.world_from_character();
        let world_from_head = world_from_character * pose.character_from_head();
        let to_world_m = |point_m| world_from_character.transform_point3(point_m);
        Body {
            visible: state.visible,
            eye_m: to_world_m(pose.eye_m()),
            head_m: world_from_head.translation.into(),
            head_size_m: self.scene.actors[index].figure.head_m,
            forward: world_from_head.transform_vector3(Vec3::Z).normalize(),
            up: world_from_head.transform_vector3(Vec3::Y).normalize(),
            neck_m: to_world_m(pose.neck_m()),
            hips_m: to_world_m(pose.hips_m()),
            feet_m: pose.soles_m().map(to_world_m),
            half_width_m: pose.shoulder_width_m() / 2.0,
        }
    }

    /// One for each of the scene's actors.
    pub fn bodies(&self, frame: u32) -> Vec<Body> {
        (0..self.scene.actors.len())
            .map(|index| self.body(index, frame))
            .collect()
    }
}
