//! Faces in world space and double precision, for working out contacts and shadows.

use glam::{Affine3A, DVec3};
use reelwright_draw::Mesh;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min_m: DVec3,
    pub max_m: DVec3,
}

impl Aabb {
    /// The least box that holds the points, if there are any.
    pub fn around(points_m: impl IntoIterator<Item = DVec3>) -> Option<Aabb> {
        points_m
            .into_iter()
            .map(|point| Aabb {
                min_m: point,
                max_m: point,
            })
            .reduce(Aabb::union)
    }

    pub fn union(self, other: Aabb) -> Aabb {
        Aabb {
            min_m: self.min_m.min(other.min_m),
            max_m: self.max_m.max(other.max_m),
        }
    }

    pub fn size_m(self) -> DVec3 {
        self.max_m - self.min_m
    }

    pub fn corners_m(self) -> [DVec3; 8] {
        std::array::from_fn(|bits| {
            DVec3::select(
                glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
                self.max_m,
                self.min_m,
            )
        })
    }

    pub fn centre_m(self) -> DVec3 {
        self.min_m.midpoint(self.max_m)
    }

    /// Whether any of a segment lies within it.
    pub(crate) fn is_crossed_by(self, from_m: glam::Vec3, to_m: glam::Vec3) -> bool {
        let (from_m, way_m) = (from_m.as_dvec3(), (to_m - from_m).as_dvec3());
        let (mut enters, mut leaves) = (0.0, 1.0);
        for axis in 0..3 {
            let gaps_m = [
                self.min_m[axis] - from_m[axis],
                self.max_m[axis] - from_m[axis],
            ];
            if way_m[axis] != 0.0 {
                let [a, b] = gaps_m.map(|gap_m| gap_m / way_m[axis]);
                (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
            } else if gaps_m[0] > 0.0 || gaps_m[1] < 0.0 {
                return false;
            }
        }
        enters <= leaves
    }

    pub(crate) fn grown(self, margin_m: f64) -> Aabb {
        Aabb {
            min_m: self.min_m - margin_m,
            max_m: self.max_m + margin_m,
        }
    }

    pub(crate) fn touches(self, other: Aabb) -> bool {
        self.min_m.cmple(other.max_m).all() && other.min_m.cmple(self.max_m).all()
    }
}

/// Finds numbered boxes by where they are.
pub(crate) struct BoxIndex(RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>);

impl BoxIndex {
    pub fn new(boxes: impl IntoIterator<Item = (usize, Aabb)>) -> BoxIndex {
        let entry = |(number, aabb): (usize, Aabb)| {
            GeomWithData::new(
                Rectangle::from_corners(aabb.min_m.into(), aabb.max_m.into()),
                number,
            )
        };
        BoxIndex(RTree::bulk_load(boxes.into_iter().map(entry).collect()))
    }

    /// In rising order, so that nothing depends on the shape of the tree, which the platform's `powf` has a say in.
    pub fn touching(&self, aabb: Aabb) -> Vec<usize> {
        let envelope = AABB::from_corners(aabb.min_m.into(), aabb.max_m.into());
        let mut numbers: Vec<_> = self
            .0
            .locate_in_envelope_intersecting(&envelope)
            .map(|entry| entry.data)
            .collect();
        numbers.sort_unstable();
        numbers
    }
}

/// A convex face, anticlockwise from the front.
#[derive(Clone)]
pub(crate) struct WorldFace {
    pub corners_m: Box<[DVec3]>,
    pub normal: DVec3,
    /// The normal at each corner of a curved surface's facet; none for a flat face.
    pub corner_normals: Box<[DVec3]>,
    pub bounds: Aabb,
    /// Its place among its mesh's faces.
    pub number: u32,
}

impl WorldFace {
    /// How far `point_m` is in front of the face's plane.
    pub fn height_of(&self, point_m: DVec3) -> f64 {
        self.normal.dot(point_m - self.corners_m[0])
    }
}

pub(crate) fn world_faces(mesh: &Mesh, world_from_mesh: Affine3A) -> Vec<WorldFace> {
    let placed = world_from_mesh.as_daffine3();
    let faces = (0..).zip(mesh.faces()).filter_map(|(number, face)| {
        let corners = mesh.corners(face);
        let corners_m: Box<[_]> = corners
            .iter()
            .map(|corner| placed.transform_point3(corner.position_m.as_dvec3()))
            .collect();
        let normals = if face.smooth { corners } else { &[] }
            .iter()
            .map(|corner| placed.transform_vector3(corner.normal.as_dvec3()));
        Some(WorldFace {
            bounds: Aabb::around(corners_m.iter().copied())?,
            normal: placed
                .transform_vector3(face.normal.as_dvec3())
                .try_normalize()?,
            corner_normals: normals.collect(),
            corners_m,
            number,
        })
    });
    let mut all = Vec::with_capacity(mesh.faces().len());
    all.extend(faces);
    all
}
