//! What the builders of primitives give back: a closed mesh, as yet with no colour.

use glam::Vec3;
use reelwright_draw::Mesh;

/// Nothing is built thinner than this, so that an element with a size of 0 still has two sides.
pub(crate) const MIN_THICKNESS_M: f32 = 0.001;

/// A closed mesh, with the edges that ink may follow.
pub(crate) struct Shape {
    pub mesh: Mesh,
    /// The shadow of a convex shape is one polygon, which is much cheaper than one for each face.
    pub convex: bool,
}

/// The position of every corner of every face of a mesh.
pub(crate) fn corner_positions_m(mesh: &Mesh) -> impl Iterator<Item = Vec3> {
    let corners = mesh.faces().iter().flat_map(|face| mesh.corners(face));
    corners.map(|corner| corner.position_m)
}
