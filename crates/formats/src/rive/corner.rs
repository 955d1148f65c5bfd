//! Rounds the corners of a Rive path, by the same rule as Rive's runtimes.
//!
//! A *knot* is a point of a path together with the Bézier handles on either side of it.

use glam::Vec2;
use reelwright_draw::path::Knot;
use reelwright_util::libm;
use std::f32::consts::FRAC_PI_2;

/// A knot of a path before its corner is rounded.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub knot: Knot,
    /// How far along each side the rounding starts. With 0 the knot is kept as it is, and with a
    /// negative radius the corner is scooped out.
    pub radius: f32,
}

impl Vertex {
    pub fn corner(point: Vec2, radius: f32) -> Vertex {
        Vertex {
            knot: Knot::corner(point),
            radius,
        }
    }

    pub fn unrounded(knot: Knot) -> Vertex {
        Vertex { knot, radius: 0.0 }
    }
}

/// The knots of a path, with each vertex that has a radius replaced by the two ends of a curve.
pub(super) fn round_corners(vertices: &[Vertex]) -> Vec<Knot> {
    let count = vertices.len();
    let mut knots = Vec::with_capacity(count);
    for (index, vertex) in vertices.iter().enumerate() {
        if vertex.radius == 0.0 {
            knots.push(vertex.knot);
        } else {
            let previous = vertices[(index + count - 1) % count].knot.handle_out;
            let next = vertices[(index + 1) % count].knot.handle_in;
            knots.extend(round_corner(previous, vertex, next));
        }
    }
    knots
}

fn round_corner(previous: Vec2, vertex: &Vertex, next: Vec2) -> [Knot; 2] {
    let corner = vertex.knot.point;
    let to_previous = previous - corner;
    let to_next = next - corner;

    // Half of each side is left for the corner at its other end.
    let setback = (vertex.radius.abs())
        .min(to_previous.length() / 2.0)
        .min(to_next.length() / 2.0);
    let backward = to_previous.normalize_or_zero();
    let forward = to_next.normalize_or_zero();
    let start = corner + backward * setback;
    let end = corner + forward * setback;

    let angle_rad = libm::atan2f(backward.perp_dot(forward), backward.dot(forward)).abs();
    let handle_length = setback * handle_fraction(angle_rad);

    // A rounded corner's handles point along the sides, toward the corner. A scooped corner's
    // handles are perpendicular to the sides, and point toward the inside of the angle.
    let handle_direction = |side: Vec2, other_side: Vec2| {
        if vertex.radius > 0.0 {
            -side
        } else {
            side.perp() * side.perp_dot(other_side).signum()
        }
    };
    [
        Knot {
            handle_out: start + handle_direction(backward, forward) * handle_length,
            ..Knot::corner(start)
        },
        Knot {
            handle_in: end + handle_direction(forward, backward) * handle_length,
            ..Knot::corner(end)
        },
    ]
}

/// The length of a handle as a fraction of the setback, where the sides meet at this angle.
fn handle_fraction(angle_rad: f32) -> f32 {
    // `4/3 tan(θ/4)` is the usual handle for a circular arc of θ. Rive lengthens it, by up to
    // twice, as the corner departs from a right angle.
    let stretch = if angle_rad < FRAC_PI_2 {
        1.0 + libm::cosf(angle_rad)
    } else {
        2.0 - libm::sinf(angle_rad)
    };
    (4.0 / 3.0 * libm::tanf(angle_rad / 4.0) * stretch).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The handle with which a cubic Bézier curve best fits a quarter of a unit circle.
    const KAPPA: f32 = 0.552_284_8;

    /// Rounds a corner at the origin, whose sides run 10 units along the axes.
    fn right_angle(radius: f32) -> [Knot; 2] {
        let vertex = Vertex::corner(Vec2::ZERO, radius);
        round_corner(10.0 * Vec2::X, &vertex, 10.0 * Vec2::Y)
    }

    #[test]
    fn a_right_angle_becomes_a_quarter_circle_either_way() {
        for (radius, handle) in [(1.0, -KAPPA * Vec2::X), (-1.0, KAPPA * Vec2::Y)] {
            let [start, end] = right_angle(radius);
            assert_eq!([start.point, end.point], [Vec2::X, Vec2::Y]);
            assert!(start.handle_out.abs_diff_eq(Vec2::X + handle, 1e-5));
        }
    }

    #[test]
    fn a_corner_takes_no_more_than_half_of_a_side() {
        assert_eq!(right_angle(99.0)[0].point, 5.0 * Vec2::X);
    }
}
