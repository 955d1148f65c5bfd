//! Facets: the convex faces of a set's solids, placed in the world and ready to be hit by rays.

use glam::{Vec3, Vec4};
use reelwright_draw::mesh::Face;
use reelwright_stage::{Aabb, Surface};
use reelwright_util::HeapBytes;
use reelwright_util::polygon::sides;
use std::ops::Range;

/// A facet reaches this far past its sides, so that no ray slips between two of them.
const OVERLAP_M: f32 = 2e-6;

/// A box is padded by this much, and by this fraction of its distance from the origin, since
/// rounding errors grow with the size of the coordinates.
const PADDING_M: f32 = 2e-4;
const PADDING_FRACTION: f32 = 1e-5;

/// A convex face in the world.
pub(crate) struct Facet {
    /// The index of its solid among the tracer's surfaces.
    pub surface: usize,
    pub normal: Vec3,
    /// Whether it stands for part of a curved surface.
    pub is_curved: bool,
    /// How far its plane is from the origin, along its normal.
    offset_m: f32,
    /// Its entries in the lists of corners and of side planes.
    corners: Range<usize>,
    /// The minimum and maximum corners of a padded box round it.
    pub(super) bounds_m: (Vec3, Vec3),
}

#[derive(Clone, Copy)]
struct Corner {
    position_m: Vec3,
    /// The normal of the curved surface here, if there is one.
    normal: Vec3,
}

/// All the facets of some solids.
#[derive(Default)]
pub(crate) struct Facets {
    /// Solid by solid, in the order of each mesh's faces.
    pub all: Vec<Facet>,
    corners: Vec<Corner>,
    /// For each corner, the plane that stands on the side that starts there. It is given as its
    /// normal, which points into the facet, and its offset along that.
    side_planes: Vec<Vec4>,
}

impl Facets {
    pub fn new(surfaces: &[Surface]) -> Facets {
        let mut facets = Facets::default();
        for (index, surface) in surfaces.iter().enumerate() {
            for face in surface
                .mesh
                .faces()
                .iter()
                .filter(|face| face.vertices.len() > 2)
            {
                facets.add(index, surface, face);
            }
        }
        facets
    }

    /// Adds one face of a surface, unless it has no normal.
    fn add(&mut self, surface_index: usize, surface: &Surface, face: &Face) {
        let world_from_mesh = &surface.world_from_mesh;
        let Some(normal) = world_from_mesh
            .transform_vector3(face.normal)
            .try_normalize()
        else {
            return;
        };

        let first = self.corners.len();
        self.corners
            .extend(surface.mesh.corners(face).iter().map(|corner| Corner {
                position_m: world_from_mesh.transform_point3(corner.position_m),
                normal: world_from_mesh.transform_vector3(corner.normal),
            }));
        let corners = &self.corners[first..];
        for (from, to) in sides(corners) {
            let inward = normal
                .cross(to.position_m - from.position_m)
                .normalize_or_zero();
            self.side_planes
                .push(inward.extend(inward.dot(from.position_m)));
        }

        let bounds = Aabb::around(corners.iter().map(|corner| corner.position_m));
        self.all.push(Facet {
            surface: surface_index,
            normal,
            is_curved: face.smooth,
            offset_m: normal.dot(corners[0].position_m),
            corners: first..self.corners.len(),
            bounds_m: padded(bounds.unwrap_or_default().min_max_m()),
        });
    }

    /// The positions of a facet's corners. There are at least three.
    pub fn corners_m(&self, facet: &Facet) -> impl Iterator<Item = Vec3> + Clone {
        self.corners[facet.corners.clone()]
            .iter()
            .map(|corner| corner.position_m)
    }

    /// The position of a facet's first corner.
    pub fn first_corner_m(&self, facet: &Facet) -> Vec3 {
        self.corners[facet.corners.start].position_m
    }

    /// Whether a point of a facet's plane is within the facet.
    pub fn contains(&self, facet: &Facet, point_m: Vec3) -> bool {
        let (min_m, max_m) = facet.bounds_m;
        let is_inside = |plane: &Vec4| plane.truncate().dot(point_m) - plane.w >= -OVERLAP_M;
        // Without the box, the overlap would draw a very sharp corner out into a long spike.
        point_m.cmpge(min_m).all()
            && point_m.cmple(max_m).all()
            && self.side_planes[facet.corners.clone()]
                .iter()
                .all(is_inside)
    }

    /// How far along a ray it crosses a facet, from either side, if it does so within `reach_m`.
    pub fn crossing_m(
        &self,
        facet: &Facet,
        from_m: Vec3,
        direction: Vec3,
        reach_m: f32,
    ) -> Option<f32> {
        let distance_m = (facet.offset_m - facet.normal.dot(from_m)) / facet.normal.dot(direction);
        let is_in_reach = distance_m > 0.0 && distance_m <= reach_m;
        (is_in_reach && self.contains(facet, from_m + direction * distance_m)).then_some(distance_m)
    }

    /// The normal, at a point, of the surface that a facet stands for. On a curved surface it is
    /// the mean of the corners' normals, weighted by the inverse of their distance.
    pub fn smooth_normal(&self, facet: &Facet, point_m: Vec3) -> Vec3 {
        if !facet.is_curved {
            return facet.normal;
        }
        let weighted = self.corners[facet.corners.clone()]
            .iter()
            .map(|corner| corner.normal / (corner.position_m.distance(point_m) + OVERLAP_M));
        weighted.sum::<Vec3>().normalize_or(facet.normal)
    }
}

impl HeapBytes for Facets {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.all.as_slice())
            + size_of_val(self.corners.as_slice())
            + size_of_val(self.side_planes.as_slice())
    }
}

/// A box, given by its minimum and maximum corners, with room to spare for rounding.
pub(super) fn padded((min_m, max_m): (Vec3, Vec3)) -> (Vec3, Vec3) {
    let padding_m = PADDING_M + PADDING_FRACTION * min_m.abs().max(max_m.abs()).max_element();
    (min_m - padding_m, max_m + padding_m)
}
