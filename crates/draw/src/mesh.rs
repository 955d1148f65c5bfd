//! Meshes: convex faces, and the edges that ink may follow.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::{Digest, Digester, HeapBytes, PremulRgba};
use std::ops::Range;

/// A corner of a face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position_m: Vec3,
    /// The smooth surface's normal. Flat faces ignore it.
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: PremulRgba,
}

impl Vertex {
    /// A corner with only a position.
    pub fn at(position_m: Vec3) -> Vertex {
        Vertex {
            position_m,
            ..Vertex::default()
        }
    }
}

/// A convex polygon, anticlockwise from the front.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    pub vertices: Range<usize>,
    pub normal: Vec3,
    /// Whether it is a facet of a curved surface, shaded by its corners' normals.
    pub smooth: bool,
}

/// When an edge is inked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(u32)]
pub enum EdgeKind {
    /// A sharp ridge: whenever either of its faces is seen.
    Ridge,
    /// A sharp valley, or the line where two things meet: whenever both faces are seen.
    Valley,
    /// A joint between the facets of a curved surface: only while it is on the silhouette.
    Smooth,
}

/// A line between two faces.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::NoUninit)]
#[repr(C)]
pub struct Edge {
    pub ends_m: [Vec3; 2],
    pub normals: [Vec3; 2],
    /// For a smooth edge, the surface's radius of curvature across it. For a sharp one, how far its faces reach.
    pub reach_m: f32,
    pub kind: EdgeKind,
}

/// Geometry that never changes, so that its bounds and digest are made once.
#[derive(Debug)]
pub struct Mesh {
    parts: MeshBuilder,
    centre_m: Vec3,
    radius_m: f32,
    digest: Digest,
}

impl Mesh {
    pub fn faces(&self) -> &[Face] {
        &self.parts.faces
    }

    pub fn corners(&self, face: &Face) -> &[Vertex] {
        &self.parts.vertices[face.vertices.clone()]
    }

    pub fn edges(&self) -> &[Edge] {
        &self.parts.edges
    }

    /// The centre and radius of a ball that holds the whole mesh.
    pub fn bounding_ball_m(&self) -> (Vec3, f32) {
        (self.centre_m, self.radius_m)
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}

impl HeapBytes for Mesh {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.parts.vertices.as_slice())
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

    pub fn edge(&mut self, edge: Edge) {
        self.edges.push(edge);
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty() && self.edges.is_empty()
    }

    /// The centre and radius of a ball that holds all that it has so far.
    pub fn bounding_ball_m(&self) -> (Vec3, f32) {
        let points = || {
            self.vertices
                .iter()
                .map(|v| v.position_m)
                .chain(self.edges.iter().flat_map(|e| e.ends_m))
        };
        let bound = |pick: fn(Vec3, Vec3) -> Vec3| points().reduce(pick).unwrap_or_default();
        let centre_m = (bound(Vec3::min) + bound(Vec3::max)) / 2.0;
        let radius_m = points()
            .map(|point| point.distance(centre_m))
            .fold(0.0, f32::max);
        (centre_m, radius_m)
    }

    pub fn build(mut self) -> Mesh {
        self.vertices.shrink_to_fit();
        self.faces.shrink_to_fit();
        self.edges.shrink_to_fit();
        let (centre_m, radius_m) = self.bounding_ball_m();
        let mut digester = Digester::default();
        digester.list(&self.vertices).list(&self.edges);
        for face in &self.faces {
            digester
                .value(face.vertices.end as u64)
                .value(face.normal)
                .value(face.smooth);
        }
        Mesh {
            parts: self,
            centre_m,
            radius_m,
            digest: digester.finish(),
        }
    }
}
