//! Tests whether two meshes differ only by a rigid transform: a rotation and a translation.
//!
//! A figure's meshes are built afresh for each pose, with the pose already applied to their
//! vertices. Many parts do not bend, though, and those can be written once and given a transform.

use glam::{Affine3A, Vec3};
use reelwright_draw::Mesh;
use reelwright_draw::mesh::Vertex;

/// The meshes count as the same if no corner is further than this from its partner.
const MAX_ERROR_M: f32 = 0.001;

/// The rotation and translation that lay `from` on `to`, corner for corner, if there is one.
pub(super) fn between(from: &Mesh, to: &Mesh) -> Option<Affine3A> {
    if from.digest() == to.digest() {
        return Some(Affine3A::IDENTITY);
    }
    if from.faces().len() != to.faces().len() {
        return None;
    }
    let from = corners_of(from);
    let to = corners_of(to);
    if from.len() != to.len() {
        return None;
    }

    // Three corners fix a rigid motion, and all the others must then agree with it.
    let anchors = widely_spaced_corners(&from)?;
    let from_axes = axes_of_triangle(anchors.map(|i| from[i].position_m));
    let to_axes = axes_of_triangle(anchors.map(|i| to[i].position_m));
    let motion = to_axes * from_axes.inverse();

    let agrees = |(from, to): (&&Vertex, &&Vertex)| {
        let moved_m = motion.transform_point3(from.position_m);
        from.color == to.color && moved_m.distance(to.position_m) <= MAX_ERROR_M
    };
    from.iter().zip(&to).all(agrees).then_some(motion)
}

fn corners_of(mesh: &Mesh) -> Vec<&Vertex> {
    let faces = mesh.faces().iter();
    faces.flat_map(|face| mesh.corners(face)).collect()
}

/// The indices of the first corner, the corner furthest from it, and the corner furthest from the
/// line through those two. A small or thin triangle would magnify rounding errors.
fn widely_spaced_corners(corners: &[&Vertex]) -> Option<[usize; 3]> {
    let offset_m = |i: usize| corners[i].position_m - corners[0].position_m;
    let furthest = index_of_max(corners.len(), |i| offset_m(i).length_squared())?;
    let off_line = |i: usize| offset_m(i).cross(offset_m(furthest)).length_squared();
    Some([0, furthest, index_of_max(corners.len(), off_line)?])
}

fn index_of_max(count: usize, score: impl Fn(usize) -> f32) -> Option<usize> {
    (0..count).max_by(|&i, &j| score(i).total_cmp(&score(j)))
}

/// An orthonormal frame (by Gram-Schmidt) at a triangle's first corner, with x along its first side
/// and y in its plane.
fn axes_of_triangle([origin_m, second_m, third_m]: [Vec3; 3]) -> Affine3A {
    let first_side_m = second_m - origin_m;
    let x = first_side_m.normalize();
    let y = (third_m - origin_m).reject_from(first_side_m).normalize();
    Affine3A::from_cols(x.into(), y.into(), x.cross(y).into(), origin_m.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Quat;
    use reelwright_draw::MeshBuilder;

    fn triangle(transform: Affine3A) -> Mesh {
        let corners_m = [Vec3::ZERO, Vec3::X, Vec3::Y * 2.0];
        let corners = corners_m.map(|corner_m| Vertex::at(transform.transform_point3(corner_m)));
        let mut mesh = MeshBuilder::default();
        mesh.face(corners, transform.transform_vector3(Vec3::Z), false);
        mesh.build()
    }

    #[test]
    fn a_rigid_motion_is_recovered_and_a_scaling_is_not() {
        let at_rest = triangle(Affine3A::IDENTITY);
        let motion = Affine3A::from_rotation_translation(Quat::from_rotation_y(1.0), Vec3::ONE);
        let found = between(&at_rest, &triangle(motion)).unwrap();
        assert!(found.abs_diff_eq(motion, 1e-5));

        let enlarged = triangle(Affine3A::from_scale(Vec3::splat(1.1)));
        assert!(between(&at_rest, &enlarged).is_none());
    }
}
