//! Where the viewer of a 3D figure is, and the axes of the picture, in character space.

use crate::pose::Pose;
use glam::{Vec2, Vec3};

/// The viewpoint from which one figure is painted.
#[derive(Clone, Copy)]
pub struct View {
    pub eye_m: Vec3,
    /// The direction to the eye from the figure's face. It stands in for the line of sight to any
    /// point of the figure.
    pub toward_eye: Vec3,
    /// The picture's axes, which are square to `toward_eye`.
    pub right: Vec3,
    pub up: Vec3,
}

impl View {
    pub fn new(eye_m: Vec3, pose: &Pose) -> View {
        let chin_m = Vec3::from(pose.head.translation).midpoint(pose.trunk.neck_m);
        let toward_eye = (eye_m - chin_m).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(toward_eye).normalize_or(Vec3::X);
        View {
            eye_m,
            toward_eye,
            right,
            up: toward_eye.cross(right),
        }
    }

    /// The orthographic projection of a point on to the picture's axes.
    pub fn project_m(&self, point_m: Vec3) -> Vec2 {
        Vec2::new(point_m.dot(self.right), point_m.dot(self.up))
    }
}
