//! Finds the edges of a model that ink, the cartoon's outline, may follow.
//!
//! A model's file has only loose triangles. Corners at the same place are *welded*, or treated as
//! one, which pairs each side of a triangle with the side of its neighbour. A pair is then a sharp
//! crease, a joint in a curved surface, or nothing. A side with no partner is an open border.

use glam::Vec3;
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_util::math::cos_deg;
use std::collections::BTreeMap;

/// Corners are welded on a grid whose step is this fraction of the model's size.
pub(super) const WELD_FRACTION: f32 = 1e-5;
/// Triangles that meet at more than this angle have a line between them.
const CREASE_DEG: f32 = 55.0;
/// Triangles whose normals are nearer than this are in one plane.
const COPLANAR_NORMAL_GAP: f32 = 1e-3;

/// A triangle that has some area. Its corners run anticlockwise about its normal.
pub(super) struct Triangle<'a> {
    pub corners: &'a [Vertex; 3],
    pub normal: Vec3,
}

impl Triangle<'_> {
    /// `None` if the corners are in one line.
    pub fn new(corners: &[Vertex; 3]) -> Option<Triangle<'_>> {
        let normal = doubled_area_m2(corners).try_normalize()?;
        Some(Triangle { corners, normal })
    }

    /// The side that starts at the corner with this index.
    fn side(&self, index: usize) -> Side {
        let corner_m = |step: usize| self.corners[(index + step) % 3].position_m;
        Side {
            ends_m: [corner_m(0), corner_m(1)],
            normal: self.normal,
            inward_m: (corner_m(2) - corner_m(0)).reject_from(corner_m(1) - corner_m(0)),
        }
    }
}

/// The vector along a triangle's normal whose length is twice its area.
pub(super) fn doubled_area_m2([first, second, third]: &[Vertex; 3]) -> Vec3 {
    (second.position_m - first.position_m).cross(third.position_m - first.position_m)
}

/// One side of one triangle.
struct Side {
    ends_m: [Vec3; 2],
    normal: Vec3,
    /// From the side to the triangle's third corner, at right angles to the side.
    inward_m: Vec3,
}

/// Adds the edges of some triangles to a mesh, and says whether they form a closed surface.
/// `size_m` is the greatest measure of the whole model.
pub(super) fn add_edges(
    triangles: &[Triangle],
    two_sided: bool,
    size_m: f32,
    mesh: &mut MeshBuilder,
) -> bool {
    let welded = |point_m: Vec3| {
        (point_m / (size_m * WELD_FRACTION))
            .round()
            .as_ivec3()
            .to_array()
    };

    let mut unpaired = BTreeMap::new();
    for triangle in triangles {
        for index in 0..3 {
            let side = triangle.side(index);
            let [from, to] = side.ends_m.map(welded);
            // A neighbour goes along the same side the other way.
            let Some(partner) = unpaired.remove(&[to, from]) else {
                unpaired.insert([from, to], side);
                continue;
            };
            if let Some(edge) = edge_between(&side, &partner, size_m) {
                mesh.edge(edge);
            }
        }
    }

    for border in unpaired.values() {
        // A ridge is inked whenever either of its normals faces the camera.
        let other_normal = if two_sided {
            -border.normal
        } else {
            border.normal
        };
        mesh.edge(Edge {
            ends_m: border.ends_m,
            normals: [border.normal, other_normal],
            extent_m: size_m,
            kind: EdgeKind::Ridge,
        });
    }
    unpaired.is_empty()
}

/// The edge between two triangles, unless it is flat or gently concave and so is never inked.
fn edge_between(side: &Side, partner: &Side, size_m: f32) -> Option<Edge> {
    let is_crease = side.normal.dot(partner.normal) < cos_deg(CREASE_DEG);
    let bulges = side.normal.dot(partner.inward_m) < 0.0;
    let normal_gap = side.normal.distance(partner.normal);

    let (kind, reach_m) = if is_crease && bulges {
        (EdgeKind::Ridge, size_m)
    } else if is_crease {
        (EdgeKind::Valley, size_m)
    } else if bulges && normal_gap > COPLANAR_NORMAL_GAP {
        // The radius of curvature is the length of an arc over the angle that it turns by.
        let arc_m = side.inward_m.length().midpoint(partner.inward_m.length());
        (EdgeKind::Smooth, (arc_m / normal_gap).min(size_m / 2.0))
    } else {
        return None;
    };
    Some(Edge {
        ends_m: side.ends_m,
        normals: [side.normal, partner.normal],
        extent_m: reach_m,
        kind,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The kinds of the edges of some triangles, and whether they are closed.
    fn edges_of(corners_m: &[[Vec3; 3]]) -> (Vec<EdgeKind>, bool) {
        let corners: Vec<_> = corners_m.iter().map(|each| each.map(Vertex::at)).collect();
        let triangles: Vec<_> = corners.iter().filter_map(Triangle::new).collect();
        let mut mesh = MeshBuilder::default();
        let is_closed = add_edges(&triangles, false, 1.0, &mut mesh);
        (
            mesh.build().edges().iter().map(|edge| edge.kind).collect(),
            is_closed,
        )
    }

    const TETRAHEDRON: [[Vec3; 3]; 4] = [
        [Vec3::ZERO, Vec3::Y, Vec3::X],
        [Vec3::ZERO, Vec3::Z, Vec3::Y],
        [Vec3::ZERO, Vec3::X, Vec3::Z],
        [Vec3::X, Vec3::Y, Vec3::Z],
    ];

    #[test]
    fn a_tetrahedron_is_closed_and_has_six_ridges() {
        assert_eq!(edges_of(&TETRAHEDRON), (vec![EdgeKind::Ridge; 6], true));
    }

    #[test]
    fn turned_inside_out_it_has_six_valleys() {
        let inside_out = TETRAHEDRON.map(|[first, second, third]| [first, third, second]);
        assert_eq!(edges_of(&inside_out), (vec![EdgeKind::Valley; 6], true));
    }

    #[test]
    fn a_square_has_a_border_but_no_line_on_its_diagonal() {
        let far_m = Vec3::X + Vec3::Y;
        let square = [[Vec3::ZERO, Vec3::X, far_m], [Vec3::ZERO, far_m, Vec3::Y]];
        assert_eq!(edges_of(&square), (vec![EdgeKind::Ridge; 4], false));
    }
}
