//! A mesh's faces in world space and double precision, for working out contacts and shadows.
//!
//! They are made when they are needed, and are not kept: a placed solid is only a shared mesh and a
//! transform.

use super::aabb::Aabb;
use glam::{DAffine3, DVec3};
use reelwright_draw::Mesh;
use reelwright_draw::mesh::Face;

/// A convex face, whose corners run anticlockwise as it is seen from the front.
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
    pub fn new(mesh: &Mesh, index: usize, world_from_mesh: &DAffine3) -> Option<WorldFace> {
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

/// The box round a face of a placed mesh, unless the face has no corners.
pub(crate) fn face_bounds(mesh: &Mesh, face: &Face, world_from_mesh: &DAffine3) -> Option<Aabb> {
    let corners = mesh.corners(face).iter();
    Aabb::around(corners.map(|each| world_from_mesh.transform_point3(each.position_m.as_dvec3())))
}
