//! The sphere that a backdrop is on, and flat shapes that face its centre.
//!
//! The camera is at the centre, which is the origin of every backdrop mesh. Shapes are drawn in a
//! plane that touches the unit sphere, with y up. Near the middle of that plane, a length is the
//! angle that it spans for the camera, in radians.

use glam::{Vec2, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;

/// The sphere's radius, which is further than any set reaches.
pub(super) const RADIUS_M: f32 = 4e6;

/// The plane that touches the unit sphere in one direction.
pub(super) struct TangentPlane {
    toward: Vec3,
    right: Vec3,
    up: Vec3,
}

impl TangentPlane {
    pub fn new(toward: Vec3) -> TangentPlane {
        let right = toward.cross(Vec3::Y).normalize_or(Vec3::X);
        TangentPlane {
            toward,
            right,
            up: right.cross(toward),
        }
    }

    /// The vector from the centre of the sphere to a point of the plane.
    pub fn direction_to(&self, point: Vec2) -> Vec3 {
        self.toward + self.right * point.x + self.up * point.y
    }

    /// Adds a convex, anticlockwise shape of one opaque colour to a mesh, at some distance.
    pub fn add_shape(
        &self,
        outline: impl IntoIterator<Item = Vec2>,
        distance_m: f32,
        color: Srgba,
        mesh: &mut MeshBuilder,
    ) {
        let color = color.opaque().premultiplied();
        let vertex = |point| Vertex {
            color,
            ..Vertex::at(self.direction_to(point) * distance_m)
        };
        mesh.face(outline.into_iter().map(vertex), -self.toward, false);
    }
}

/// The corners of a regular polygon about the origin, stretched to these radii.
pub(super) fn regular_polygon(corners: u32, radii: Vec2) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |index| direction_deg(360.0 * index as f32 / corners as f32) * radii)
}
