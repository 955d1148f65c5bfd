//! A mesh's faces in world space and double precision, for working out contacts and shadows.

use super::aabb::Aabb;
use glam::{Affine3A, DAffine3, DVec3};
use reelwright_draw::Mesh;
use reelwright_util::HeapBytes;

/// A convex face, whose corners run anticlockwise as it is seen from the front.
#[derive(Clone)]
pub(crate) struct WorldFace {
    pub corners_m: Box<[DVec3]>,
    pub normal: DVec3,
    /// If the face is a facet of a curved surface, that surface's normal at each corner. Empty for
    /// a flat face.
    pub corner_normals: Box<[DVec3]>,
    pub bounds: Aabb,
    /// Its index among the faces of its mesh.
    pub index: u32,
}

impl WorldFace {
    /// `None` if the face has no corners or no normal.
    fn new(mesh: &Mesh, index: usize, world_from_mesh: &DAffine3) -> Option<WorldFace> {
        let face = &mesh.faces()[index];
        let corners = mesh.corners(face);
        let corners_m: Box<[_]> = corners
            .iter()
            .map(|corner| world_from_mesh.transform_point3(corner.position_m.as_dvec3()))
            .collect();
        let curved_corners = if face.smooth { corners } else { &[] };
        let corner_normals = curved_corners
            .iter()
            .map(|corner| world_from_mesh.transform_vector3(corner.normal.as_dvec3()));
        let normal = world_from_mesh.transform_vector3(face.normal.as_dvec3());

        Some(WorldFace {
            bounds: Aabb::around(corners_m.iter().copied())?,
            normal: normal.try_normalize()?,
            corner_normals: corner_normals.collect(),
            corners_m,
            index: index as u32,
        })
    }

    /// How far a point is in front of the face's plane. It is negative behind it.
    pub fn height_of_m(&self, point_m: DVec3) -> f64 {
        self.normal.dot(point_m - self.corners_m[0])
    }
}

impl HeapBytes for WorldFace {
    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.corners_m) + size_of_val(&*self.corner_normals)
    }
}

/// The faces of a placed mesh, without any that are degenerate.
pub(crate) fn world_faces(mesh: &Mesh, world_from_mesh: Affine3A) -> Vec<WorldFace> {
    let world_from_mesh = world_from_mesh.as_daffine3();
    let count = mesh.faces().len();

    // The list is kept, so it is given its size at once. Growing by doubling would waste memory.
    let mut faces = Vec::with_capacity(count);
    faces.extend((0..count).filter_map(|index| WorldFace::new(mesh, index, &world_from_mesh)));
    faces
}
