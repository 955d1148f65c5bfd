//! Finds where two solids meet: the lines to ink, and whether they have faces in one plane.
//!
//! Where a crate stands on a floor, or a pipe runs into a wall, neither mesh has an edge along the
//! joint. A cartoon has a line there, so it is found by intersecting the two solids' faces.

use super::part::Part;
use crate::geometry::{Aabb, BoxIndex, Search, WorldFace};
use glam::{DVec2, DVec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::{Edge, EdgeKind};
use reelwright_util::polygon::{intersect_convex, sides, signed_area};

/// Faces are lifted along their normals by this much before they are intersected, so that resting
/// on a thing counts as meeting it.
const LIFT_M: f64 = 0.0005;
/// Faces count as parallel if the sine of the angle between them is below this.
const PARALLEL_SINE: f64 = 0.02;
/// Parallel faces count as being in one plane if they are no further apart than this.
const COPLANAR_M: f64 = LIFT_M / 5.0;
/// Shorter lines, and smaller overlaps, are only rounding at a shared corner or side.
const MIN_LINE_M: f64 = 1e-6;
const MIN_OVERLAP_M2: f64 = 1e-5;

/// Up to this many pairs of faces are all compared, which is quicker than indexing them.
const MAX_UNINDEXED_PAIRS: usize = 16_384;
/// Beyond those, this many pairs are intersected for each face. Only long slivers need more.
const PAIRS_PER_FACE: usize = 128;

/// How two solids meet.
#[derive(Default)]
pub(super) struct Contact {
    /// The lines where the solids meet, as a mesh with edges but no faces.
    pub lines: MeshBuilder,
    /// Whether the solids have coplanar faces that overlap and face the same way.
    pub is_coplanar: bool,
}

/// Grows a bounding box by the lift of two faces. Only what touches the result can be in contact.
pub(super) fn reach_of(bounds: Aabb) -> Aabb {
    bounds.grown(2.0 * LIFT_M)
}

impl Contact {
    /// Intersects each face of `first` with the faces of `second` that are near it.
    pub fn between(first: &Part, second: &Part) -> Contact {
        let mut contact = Contact::default();
        let faces = first.faces_touching(reach_of(second.bounds));
        let Some(near) = faces.iter().map(|face| face.bounds).reduce(Aabb::union) else {
            return contact;
        };
        let others = second.faces_touching(reach_of(near));
        let size_m = first.bounds.union(second.bounds).size_m().max_element() as f32;

        if faces.len() * others.len() <= MAX_UNINDEXED_PAIRS {
            for face in &faces {
                let reach = reach_of(face.bounds);
                for other in others.iter().filter(|other| other.bounds.touches(reach)) {
                    contact.add_pair(face, other, size_m);
                }
            }
            return contact;
        }

        let index = BoxIndex::new(others.iter().map(|other| other.bounds).enumerate());
        let searches: Vec<_> = (faces.iter())
            .map(|face| Search::new(face.bounds, reach_of(face.bounds)))
            .collect();
        let budget = MAX_UNINDEXED_PAIRS + PAIRS_PER_FACE * (faces.len() + others.len());
        let lists = index.neighbours(&searches, budget, |_, _| Some(1));
        for (face, list) in faces.iter().zip(lists) {
            for other in list {
                contact.add_pair(face, &others[other as usize], size_m);
            }
        }
        contact
    }

    fn add_pair(&mut self, face: &WorldFace, other: &WorldFace, size_m: f32) {
        if face.normal.cross(other.normal).length() < PARALLEL_SINE {
            self.is_coplanar = self.is_coplanar || overlap_in_one_plane(face, other);
        } else if let Some(ends_m) = common_line_m(face, other) {
            self.lines.edge(Edge {
                ends_m: ends_m.map(|end_m| end_m.as_vec3()),
                normals: [face.normal.as_vec3(), other.normal.as_vec3()],
                extent_m: size_m,
                kind: EdgeKind::Valley,
            });
        }
    }
}

/// The ends of the stretch of the line where two lifted planes cross that lies over both faces.
fn common_line_m(face: &WorldFace, other: &WorldFace) -> Option<[DVec3; 2]> {
    // A point of the line is found by starting in the first lifted plane, and moving within it, at
    // right angles to the line, until the height over the other face is the lift too.
    let along = face.normal.cross(other.normal);
    let across = along.cross(face.normal);
    let lifted_m = face.corners_m[0] + face.normal * LIFT_M;
    let steps = (LIFT_M - other.height_of_m(lifted_m)) / other.normal.dot(across);
    let origin_m = lifted_m + across * steps;
    let along = along.normalize();

    // Each side of each face cuts off one end of the line, or all of it if the two are parallel.
    let mut start_m = f64::NEG_INFINITY;
    let mut end_m = f64::INFINITY;
    for polygon in [face, other] {
        for (from_m, to_m) in sides(&polygon.corners_m) {
            let inward = polygon.normal.cross(to_m - from_m);
            let depth = inward.dot(origin_m - from_m);
            let depth_per_m = inward.dot(along);
            if depth_per_m > 0.0 {
                start_m = start_m.max(-depth / depth_per_m);
            } else if depth_per_m < 0.0 {
                end_m = end_m.min(-depth / depth_per_m);
            } else if depth < 0.0 {
                return None;
            }
        }
    }

    let length_m = end_m - start_m;
    (length_m > MIN_LINE_M && length_m.is_finite())
        .then(|| [origin_m + along * start_m, origin_m + along * end_m])
}

/// Whether two parallel faces are coplanar, face the same way and overlap, and so would z-fight.
fn overlap_in_one_plane(face: &WorldFace, other: &WorldFace) -> bool {
    let is_off_plane = |&corner_m: &DVec3| face.height_of_m(corner_m).abs() > COPLANAR_M;
    if face.normal.dot(other.normal) < 0.0 || other.corners_m.iter().any(is_off_plane) {
        return false;
    }

    let x_axis = face.normal.any_orthonormal_vector();
    let y_axis = face.normal.cross(x_axis);
    let in_plane_m = |corner_m: &DVec3| DVec2::new(corner_m.dot(x_axis), corner_m.dot(y_axis));
    let outline_m: Vec<_> = face.corners_m.iter().map(in_plane_m).collect();
    let other_outline_m: Vec<_> = other.corners_m.iter().map(in_plane_m).collect();
    signed_area(&intersect_convex(&outline_m, &other_outline_m)) > MIN_OVERLAP_M2
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assembly, assert_near, at_rest, block, set};

    /// The contact of a floor, whose top is at 0, with a cube 1 m across at some height.
    fn cube_on_floor(centre_y_m: f32) -> Contact {
        let floor = block("floor", [0.0, -1.0, 0.0], [10.0, 2.0, 10.0]);
        let placing = at_rest(&set(&[
            floor,
            block("cube", [0.0, centre_y_m, 0.0], [1.0; 3]),
        ]));
        let solids = assembly(&placing).solids;
        Contact::between(&solids[0], &solids[1])
    }

    #[test]
    fn a_resting_cube_is_outlined_where_it_meets_the_floor() {
        let contact = cube_on_floor(0.5);
        assert!(!contact.is_coplanar);

        let lines = contact.lines.build();
        let lengths_m = lines
            .edges()
            .iter()
            .map(|edge| edge.ends_m[0].distance(edge.ends_m[1]));
        assert_near(lengths_m.sum(), 4.0, 1e-4);
    }

    #[test]
    fn a_hovering_cube_meets_nothing() {
        assert!(cube_on_floor(0.51).lines.is_empty());
    }

    #[test]
    fn a_cube_sunk_flush_with_the_floor_shares_its_plane() {
        assert!(cube_on_floor(-0.5).is_coplanar);
    }
}
