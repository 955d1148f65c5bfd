//! Ray casting: finds which *elements*, the objects of a set, a line segment passes through.
//!
//! This tells whether a camera can see an actor, whether a walk goes through furniture, and whether
//! a camera is inside a wall. Only each element's main mesh, its *body*, is tested, and not its
//! trim or rivets.

use super::placing::Placing;
use crate::geometry::Aabb;
use glam::Vec3;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::doc::Role;
use reelwright_util::polygon::sides;

/// The direction of the ray that tests whether a point is inside a body. It is arbitrary, and is
/// unlikely to run along any face.
const ESCAPE_DIRECTION: Vec3 = Vec3::new(0.31, 0.89, 0.43);

/// A face reaches a little past its sides, so that no segment slips between two faces.
const SIDE_TOLERANCE_M2: f32 = 1e-7;

/// Where a segment passes through a face.
struct Crossing {
    /// How far along the segment it is, from 0 to 1.
    fraction: f32,
    /// Whether the segment goes from the back of the face to its front, and so out of the body.
    is_exit: bool,
}

impl Placing {
    /// The id of the first element that stops a viewer at `eye_m` from seeing `point_m`, and the
    /// fraction of the way at which it does so.
    pub fn obstruction(&self, eye_m: Vec3, point_m: Vec3) -> Option<(&str, f32)> {
        self.first_crossed(eye_m, point_m, |index| {
            let element = &self.layout.elements[index];
            // A glass ball bends light too much for anything to be made out through it.
            let description = &element.description;
            let is_pane = description.glass.is_some() && !description.is_glass_ball();
            self.elements[index].is_seen_from(eye_m) && !is_pane && !element.is_faint()
        })
    }

    /// The id of the first element, transparent or not, that something would hit on its way from
    /// one point to another. Hidden and soft elements and wild walls do not count.
    pub fn collision(&self, from_m: Vec3, to_m: Vec3) -> Option<&str> {
        let is_there = |index: usize| {
            let element = &self.elements[index];
            let is_soft = self.layout.elements[index].description.role == Some(Role::Soft);
            !element.hidden && !element.is_wild() && !is_soft
        };
        self.first_crossed(from_m, to_m, is_there).map(|(id, _)| id)
    }

    /// The first element that is not hidden on the way from one point to another, by its index, and
    /// where it is met.
    pub fn first_hit(&self, from_m: Vec3, to_m: Vec3) -> Option<(usize, Vec3)> {
        let (id, fraction) =
            self.first_crossed(from_m, to_m, |index| !self.elements[index].hidden)?;
        Some((self.layout.index_of(id)?, from_m.lerp(to_m, fraction)))
    }

    /// The id of an element that contains a point. Elements not drawn from that point are skipped.
    pub fn around(&self, point_m: Vec3) -> Option<&str> {
        let near = self.matching(|bounds| bounds.touches(Aabb::at(point_m.as_dvec3())));
        let index = near
            .into_iter()
            .find(|&index| self.is_inside(index, point_m))?;
        Some(self.layout.id_of(index))
    }

    /// A point is inside a body if the first face on the way out is crossed from behind.
    fn is_inside(&self, index: usize, point_m: Vec3) -> bool {
        let element = &self.elements[index];
        if !element.is_seen_from(point_m) {
            return false;
        }
        let outside_m = point_m + ESCAPE_DIRECTION * (element.bounds.diagonal_m() as f32 + 1.0);
        let crossing = self.first_crossing(index, point_m, outside_m);
        crossing.is_some_and(|crossing| crossing.is_exit)
    }

    /// The id of the first element that a segment meets, and the fraction of the way along. Only
    /// elements whose index passes `counts` are tested.
    fn first_crossed(
        &self,
        from_m: Vec3,
        to_m: Vec3,
        counts: impl Fn(usize) -> bool,
    ) -> Option<(&str, f32)> {
        // Most elements lie wholly to one side of the segment, which is quicker to see.
        let reach = Aabb::from_min_max((from_m.min(to_m), from_m.max(to_m)));
        let near =
            self.matching(|bounds| bounds.touches(reach) && bounds.is_crossed_by(from_m, to_m));
        let hit = |index: usize| {
            let crossing = self.first_crossing(index, from_m, to_m)?;
            Some((self.layout.id_of(index), crossing.fraction))
        };
        near.into_iter()
            .filter(|&index| counts(index))
            .filter_map(hit)
            .min_by(|(_, fraction), (_, other_fraction)| fraction.total_cmp(other_fraction))
    }

    /// Where a segment in the world first meets the body of one element.
    fn first_crossing(&self, index: usize, from_m: Vec3, to_m: Vec3) -> Option<Crossing> {
        let form = &self.layout.elements[index].form;
        let body = if self.layout.is_small() {
            form.full_body()
        } else {
            form.rough_body()
        };
        let element_from_world = self.elements[index].world_from_element.inverse();
        let start_m = element_from_world.transform_point3(from_m);
        let step_m = element_from_world.transform_vector3(to_m - from_m);

        let near = body.candidate_faces(|bounds| bounds.is_crossed_by(start_m, start_m + step_m));
        near.into_iter()
            .map(|index| &body.mesh.faces()[index])
            .filter_map(|face| crossing(body.mesh.corners(face), face.normal, start_m, step_m))
            .min_by(|one, other| one.fraction.total_cmp(&other.fraction))
    }
}

/// Where the segment from `start_m` to `start_m + step_m` passes through a convex face.
fn crossing(corners: &[Vertex], normal: Vec3, start_m: Vec3, step_m: Vec3) -> Option<Crossing> {
    let rise_m = normal.dot(step_m);
    let fraction = normal.dot(corners.first()?.position_m - start_m) / rise_m;
    if !(0.0..=1.0).contains(&fraction) {
        return None;
    }

    // A point of the plane is within an anticlockwise face if it is on the left of every side.
    let point_m = start_m + step_m * fraction;
    let is_within = sides(corners).all(|(from, to)| {
        let side_m = to.position_m - from.position_m;
        side_m.cross(point_m - from.position_m).dot(normal) >= -SIDE_TOLERANCE_M2
    });
    is_within.then_some(Crossing {
        fraction,
        is_exit: rise_m > 0.0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at_rest, block, set, with};
    use serde_json::json;

    #[test]
    fn a_faint_screen_is_seen_through_but_not_walked_through() {
        let screen = with(block("screen", [0.0, 0.0, 2.0], [1.0; 3]), "opacity", 0.5);
        let placing = at_rest(&set(&[block("crate", [0.0; 3], [2.0; 3]), screen]));
        assert_eq!(
            placing.obstruction(Vec3::Z * 4.0, Vec3::ZERO),
            Some(("crate", 0.75))
        );
        assert_eq!(placing.collision(Vec3::Z * 4.0, Vec3::ZERO), Some("screen"));
    }

    #[test]
    fn the_hole_of_a_ring_is_not_inside_it() {
        let ring = json!({"id": "ring", "piece": "prim.ring", "sizeM": [2, 2, 1]});
        let placing = at_rest(&set(&[ring]));
        assert_eq!(placing.around(Vec3::ZERO), None);
        assert_eq!(placing.around(Vec3::X * 0.9), Some("ring"));
    }
}
