//! Finds where two solids meet: the lines to ink, and faces that lie in one plane.

use crate::world::{Aabb, BoxIndex, WorldFace};
use glam::{DVec2, DVec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::{Edge, EdgeKind};
use reelwright_util::polygon::{intersect_convex, sides, signed_area};

/// Faces are lifted by this much before they are crossed, so that resting on a thing counts as meeting it.
pub(crate) const TOUCH_M: f64 = 0.0005;
/// Faces this nearly parallel have no line in common worth drawing.
const PARALLEL_SINE: f64 = 0.02;

#[derive(Default)]
pub(crate) struct Meeting {
    /// In world space.
    pub lines: MeshBuilder,
    /// Whether the two have faces that would fight for the same samples.
    pub coplanar: bool,
}

pub(crate) fn between(
    first: &[WorldFace],
    first_bounds: Aabb,
    second: &[WorldFace],
    second_bounds: Aabb,
) -> Meeting {
    let reach = |aabb: Aabb| aabb.grown(2.0 * TOUCH_M);
    let near_first = second
        .iter()
        .map(|face| face.bounds)
        .enumerate()
        .filter(|(_, aabb)| aabb.touches(reach(first_bounds)));
    let index = BoxIndex::new(near_first);
    let reach_m = first_bounds.union(second_bounds).size_m().max_element() as f32;
    let mut meeting = Meeting::default();
    for a in first
        .iter()
        .filter(|face| face.bounds.touches(reach(second_bounds)))
    {
        for b in index
            .touching(reach(a.bounds))
            .into_iter()
            .map(|number| &second[number])
        {
            if a.normal.cross(b.normal).length() < PARALLEL_SINE {
                meeting.coplanar = meeting.coplanar || overlap_in_one_plane(a, b);
            } else if let Some(ends_m) = common_line(a, b) {
                let normals = [a.normal.as_vec3(), b.normal.as_vec3()];
                meeting.lines.edge(Edge {
                    ends_m: ends_m.map(|end| end.as_vec3()),
                    normals,
                    reach_m,
                    kind: EdgeKind::Valley,
                });
            }
        }
    }
    meeting
}

/// The stretch of the line where the two lifted planes cross that lies over both faces.
fn common_line(a: &WorldFace, b: &WorldFace) -> Option<[DVec3; 2]> {
    let along = a.normal.cross(b.normal);
    let (from_m, across) = (a.corners_m[0] + a.normal * TOUCH_M, along.cross(a.normal));
    let origin_m = from_m + across * ((TOUCH_M - b.height_of(from_m)) / b.normal.dot(across));
    let along = along.normalize();
    let (mut start, mut end) = (f64::NEG_INFINITY, f64::INFINITY);
    for face in [a, b] {
        for (from, to) in sides(&face.corners_m) {
            let inward = face.normal.cross(to - from);
            let (inside, gain) = (inward.dot(origin_m - from), inward.dot(along));
            if gain > 0.0 {
                start = start.max(-inside / gain);
            } else if gain < 0.0 {
                end = end.min(-inside / gain);
            } else if inside < 0.0 {
                return None;
            }
        }
    }
    (end - start > 1e-6 && (end - start).is_finite())
        .then(|| [origin_m + along * start, origin_m + along * end])
}

fn overlap_in_one_plane(a: &WorldFace, b: &WorldFace) -> bool {
    /// Smaller overlaps are only rounding along a shared side.
    const LEAST_AREA_M2: f64 = 1e-5;
    if a.normal.dot(b.normal) < 0.0
        || b.corners_m
            .iter()
            .any(|&corner| a.height_of(corner).abs() > TOUCH_M / 5.0)
    {
        return false;
    }
    let across = a.normal.any_orthonormal_vector();
    let flatten = |face: &WorldFace| -> Vec<DVec2> {
        face.corners_m
            .iter()
            .map(|corner| DVec2::new(corner.dot(across), corner.dot(a.normal.cross(across))))
            .collect()
    };
    signed_area(&intersect_convex(&flatten(a), &flatten(b))) > LEAST_AREA_M2
}
