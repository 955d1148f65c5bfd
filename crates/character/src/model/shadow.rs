//! Reduces the pieces of a 3D figure to *casters*: flat, convex polygons that face the light and
//! cast the same shadow as the pieces do. All points are in the world.

use crate::design::part::Part;
use glam::{Vec2, Vec3};
use reelwright_util::polygon::convex_hull;

/// A piece that can bend is not convex, so it gets a caster for each run of this many rows.
const ROWS_PER_CASTER: usize = 8;

/// Adds the casters of one piece, which is given as rows of points. `origin_m` is any point near
/// the figure: measuring from it keeps precision far from the world's origin.
pub fn append_casters(
    part: Part,
    rows_m: &[Vec<Vec3>],
    origin_m: Vec3,
    toward_light: Vec3,
    casters_m: &mut Vec<Vec<Vec3>>,
) {
    let can_bend = matches!(
        part,
        Part::Trunk | Part::UpperArm(_) | Part::Forearm(_) | Part::Thigh(_) | Part::Shin(_)
    );
    let row_count = rows_m.len();
    let step = if can_bend { ROWS_PER_CASTER } else { row_count };

    for first in (0..row_count - 1).step_by(step) {
        // Each run takes in the first row of the next, so that the shadow has no gaps.
        let run = &rows_m[first..row_count.min(first + step + 1)];
        let caster_m = hull_facing_light(run, origin_m, toward_light);
        if caster_m.len() > 2 {
            casters_m.push(caster_m);
        }
    }
}

/// The convex outline of some points, as the light sees them.
pub fn hull_facing_light(rows_m: &[Vec<Vec3>], origin_m: Vec3, toward_light: Vec3) -> Vec<Vec3> {
    let (x_axis, y_axis) = toward_light.any_orthonormal_pair();

    // The polygon is put level with the point nearest the light, so that it is above the floor.
    let mut nearest_m = f32::MIN;
    let mut projected_m = Vec::new();
    for point_m in rows_m.iter().flatten() {
        let offset_m = point_m - origin_m;
        nearest_m = nearest_m.max(offset_m.dot(toward_light));
        projected_m.push(Vec2::new(offset_m.dot(x_axis), offset_m.dot(y_axis)).as_dvec2());
    }

    let in_world = |corner_m: Vec2| {
        origin_m + x_axis * corner_m.x + y_axis * corner_m.y + toward_light * nearest_m
    };
    convex_hull(projected_m)
        .iter()
        .map(|corner_m| in_world(corner_m.as_vec2()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The casters of an upright post 16 m high, which is lit from straight above.
    fn casters_of_post(part: Part) -> Vec<Vec<Vec3>> {
        let row = |y| [Vec3::X, Vec3::Z, Vec3::NEG_X].map(|point| point.with_y(y as f32));
        let rows_m: Vec<_> = (0..=16).map(|y: u8| row(y).to_vec()).collect();
        let mut casters_m = Vec::new();
        append_casters(part, &rows_m, Vec3::ZERO, Vec3::Y, &mut casters_m);
        casters_m
    }

    #[test]
    fn each_caster_lies_at_the_top_of_its_own_run_of_rows() {
        let heights_m = |part| Vec::from_iter(casters_of_post(part).iter().map(|hull| hull[0].y));
        assert_eq!(heights_m(Part::Nose), [16.0]);
        assert_eq!(heights_m(Part::Trunk), [8.0, 16.0]);
    }
}
