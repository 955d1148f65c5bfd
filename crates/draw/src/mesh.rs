//! Meshes: convex faces to fill, and edges that may be outlined in ink.
//!
//! Positions are in the mesh's own space, in metres. Faces do not share vertices.

use bytemuck::{NoUninit, Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::{Digest, Digester, HeapBytes, PremulRgba};
use std::ops::Range;

/// A corner of a face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position_m: Vec3,
    /// The normal of the curved surface at this point. Flat faces ignore it.
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: PremulRgba,
}

impl Vertex {
    /// A vertex with a position, and zero for everything else.
    pub fn at(position_m: Vec3) -> Vertex {
        Vertex {
            position_m,
            ..Vertex::default()
        }
    }
}

/// A convex polygon whose vertices run anticlockwise when it is seen from the front.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Its range in the mesh's list of vertices. [`Mesh::corners`] gives the vertices themselves.
    pub vertices: Range<usize>,
    pub normal: Vec3,
    /// Whether it is a facet of a curved surface, and so is shaded with its vertices' normals.
    pub smooth: bool,
}

/// The shape of the surface at an edge, which decides when the edge is inked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u32)]
pub enum EdgeKind {
    /// A sharp convex edge. It is inked when either of its faces is turned to the camera.
    Ridge,
    /// A sharp concave edge, or the line where two things meet. It is inked when both of its faces
    /// are turned to the camera.
    Valley,
    /// A joint between the facets of a curved surface. It is inked only on the silhouette.
    Smooth,
}

/// A line segment between two faces.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Edge {
    pub ends_m: [Vec3; 2],
    /// The normals of the faces on either side.
    pub normals: [Vec3; 2],
    /// For a sharp edge, how far its faces extend from it. For a smooth edge, the surface's radius
    /// of curvature across it. It limits how far ink is moved forward to clear the surface.
    pub extent_m: f32,
    pub kind: EdgeKind,
}

/// Geometry that never changes, so that its bounds and its digest are computed only once.
#[derive(Debug)]
pub struct Mesh {
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    edges: Vec<Edge>,
    centre_m: Vec3,
    radius_m: f32,
    digest: Digest,
}

impl Mesh {
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// The vertices of one of this mesh's faces.
    pub fn corners(&self, face: &Face) -> &[Vertex] {
        &self.vertices[face.vertices.clone()]
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The centre and the radius of the mesh's bounding sphere.
    pub fn bounding_ball_m(&self) -> (Vec3, f32) {
        (self.centre_m, self.radius_m)
    }

    /// A digest of all its vertices, faces and edges.
    pub fn digest(&self) -> Digest {
        self.digest
    }
}

impl HeapBytes for Mesh {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.vertices.as_slice())
            + size_of_val(self.faces())
            + size_of_val(self.edges())
    }
}

/// Collects the faces and edges of a [`Mesh`].
#[derive(Debug, Default)]
pub struct MeshBuilder {
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    edges: Vec<Edge>,
}

impl MeshBuilder {
    /// Adds a convex face. See [`Face`] for the order of its corners and the meaning of `smooth`.
    pub fn face(&mut self, corners: impl IntoIterator<Item = Vertex>, normal: Vec3, smooth: bool) {
        let start = self.vertices.len();
        self.vertices.extend(corners);
        self.faces.push(Face {
            vertices: start..self.vertices.len(),
            normal,
            smooth,
        });
    }

    /// Adds a flat face whose corners have only positions.
    pub fn flat_face(&mut self, corners_m: impl IntoIterator<Item = Vec3>, normal: Vec3) {
        self.face(corners_m.into_iter().map(Vertex::at), normal, false);
    }

    /// Adds an edge that may be inked.
    pub fn edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty() && self.edges.is_empty()
    }

    /// The centre and the radius of a ball that holds all that has been added. It is centred on the
    /// bounding box, so it may not be the smallest such ball.
    pub fn bounding_ball_m(&self) -> (Vec3, f32) {
        let min_m = self.points_m().reduce(Vec3::min).unwrap_or_default();
        let max_m = self.points_m().reduce(Vec3::max).unwrap_or_default();
        let centre_m = (min_m + max_m) / 2.0;

        let distances_m = self.points_m().map(|point_m| point_m.distance(centre_m));
        (centre_m, distances_m.fold(0.0, f32::max))
    }

    /// Finishes the mesh, and computes its bounding sphere and its digest.
    pub fn build(mut self) -> Mesh {
        self.vertices.shrink_to_fit();
        self.faces.shrink_to_fit();
        self.edges.shrink_to_fit();

        let (centre_m, radius_m) = self.bounding_ball_m();
        let digest = self.digest();
        Mesh {
            vertices: self.vertices,
            faces: self.faces,
            edges: self.edges,
            centre_m,
            radius_m,
            digest,
        }
    }

    /// Every corner of a face, and every end of an edge.
    fn points_m(&self) -> impl Iterator<Item = Vec3> {
        let corners_m = self.vertices.iter().map(|vertex| vertex.position_m);
        let ends_m = self.edges.iter().flat_map(|edge| edge.ends_m);
        corners_m.chain(ends_m)
    }

    fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        digester.list(&self.vertices).list(&self.edges);
        for face in &self.faces {
            // Each face starts where the one before it ended, so its end is enough.
            digester
                .value(face.vertices.end as u64)
                .value(face.normal)
                .value(face.smooth);
        }
        digester.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle(smooth: bool) -> Mesh {
        let corners_m = [Vec3::ZERO, Vec3::X * 6.0, Vec3::Y * 8.0];
        let mut builder = MeshBuilder::default();
        builder.face(corners_m.map(Vertex::at), Vec3::Z, smooth);
        builder.build()
    }

    #[test]
    fn the_ball_round_a_right_triangle_spans_its_hypotenuse() {
        assert_eq!(
            triangle(false).bounding_ball_m(),
            (Vec3::new(3.0, 4.0, 0.0), 5.0)
        );
    }

    #[test]
    fn the_digest_depends_on_the_content() {
        assert_eq!(triangle(false).digest(), triangle(false).digest());
        assert_ne!(triangle(false).digest(), triangle(true).digest());
    }
}
