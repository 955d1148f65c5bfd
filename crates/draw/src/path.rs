//! Vector paths made of straight lines and cubic Bézier curves.
//!
//! A path is stored as a drawing program shows it: as points with handles. So two paths with the
//! same number of knots can be interpolated knot by knot, which the Rive exporter relies on.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use reelwright_util::polygon::sides;

/// The handle length, in radii, at which a cubic passes through the middle of a quarter circle:
/// 4(√2 − 1)/3.
const CIRCLE_HANDLE: f32 = 0.552_284_8;

/// The most chords that one curve is cut into. It bounds the work on a huge curve that lies mostly
/// outside the picture.
const MAX_CHORDS_PER_CURVE: f32 = 64.0;

/// Which points count as inside a path that crosses itself or has nested contours, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillRule {
    NonZero,
    EvenOdd,
}

impl FillRule {
    /// Whether a point that the path winds round this many times is inside it.
    pub(crate) fn is_inside(self, winding: i32) -> bool {
        match self {
            FillRule::NonZero => winding != 0,
            FillRule::EvenOdd => winding % 2 != 0,
        }
    }
}

/// A point on a path, with the control points of the curves that reach it and leave it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Knot {
    /// Both handles are positions, not offsets from `point`.
    pub handle_in: Vec2,
    pub point: Vec2,
    pub handle_out: Vec2,
}

impl Knot {
    /// A knot whose handles are on its point. The path between two such knots is straight.
    pub fn corner(point: Vec2) -> Knot {
        Knot {
            handle_in: point,
            point,
            handle_out: point,
        }
    }
}

/// One connected part of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Contour {
    pub knots: Vec<Knot>,
    /// Whether the last knot is joined to the first.
    pub closed: bool,
}

impl Contour {
    /// A contour that joins points with straight lines.
    pub(crate) fn straight(points: impl IntoIterator<Item = Vec2>, closed: bool) -> Contour {
        Contour {
            knots: points.into_iter().map(Knot::corner).collect(),
            closed,
        }
    }

    /// The same contour with `transform` applied to every point and handle.
    pub fn mapped(mut self, transform: impl Fn(Vec2) -> Vec2) -> Contour {
        for knot in &mut self.knots {
            knot.handle_in = transform(knot.handle_in);
            knot.point = transform(knot.point);
            knot.handle_out = transform(knot.handle_out);
        }
        self
    }

    /// The same shape, run from its end to its start.
    pub fn reversed(mut self) -> Contour {
        self.knots.reverse();
        for knot in &mut self.knots {
            std::mem::swap(&mut knot.handle_in, &mut knot.handle_out);
        }
        self
    }

    /// A polyline that stays within `tolerance` of the contour. For a closed contour, the first
    /// point is not repeated at the end.
    pub fn flattened(&self, tolerance: f32) -> Vec<Vec2> {
        let mut points = Vec::with_capacity(self.knots.len());
        for (from, to) in sides(&self.knots).take(segment_count(self.knots.len(), self.closed)) {
            points.push(from.point);
            let is_straight = from.point == from.handle_out && to.handle_in == to.point;
            if !is_straight {
                let controls = [from.point, from.handle_out, to.handle_in, to.point];
                points.extend(points_inside_cubic(controls, tolerance));
            }
        }
        if !self.closed
            && let Some(last) = self.knots.last()
        {
            points.push(last.point);
        }
        points
    }
}

/// How many segments join this many points in a line or, if `closed`, in a loop.
pub(crate) fn segment_count(point_count: usize, closed: bool) -> usize {
    if closed {
        point_count
    } else {
        point_count.saturating_sub(1)
    }
}

/// Points at equal steps of a cubic's parameter, without its two ends. The chords between them stay
/// within `tolerance` of the curve.
fn points_inside_cubic([a, b, c, d]: [Vec2; 4], tolerance: f32) -> impl Iterator<Item = Vec2> {
    // Wang's formula: n equal steps stray by at most 3/4 × bend / n², where the bend is the largest
    // second difference of the control points.
    let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
    let steps = (0.75 * bend / tolerance)
        .sqrt()
        .ceil()
        .clamp(1.0, MAX_CHORDS_PER_CURVE);

    (1..steps as u32).map(move |step| {
        let t = step as f32 / steps;
        let rest = 1.0 - t;
        a * (rest * rest * rest) + (b * rest + c * t) * (3.0 * rest * t) + d * (t * t * t)
    })
}

/// Any number of contours, which are filled or stroked together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub contours: Vec<Contour>,
}

impl Path {
    /// A closed path with straight sides.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Path {
        Contour::straight(points, true).into()
    }

    /// An open path with straight sides.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Path {
        Contour::straight(points, false).into()
    }

    /// The axis-aligned rectangle with these opposite corners.
    pub fn rectangle(a: Vec2, b: Vec2) -> Path {
        Path::polygon([a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)])
    }

    /// The ellipse `centre + first × cos(t) + second × sin(t)`. The two radii need not be at right
    /// angles.
    pub fn ellipse(centre: Vec2, first: Vec2, second: Vec2) -> Path {
        let knot = |radius: Vec2, tangent: Vec2| Knot {
            handle_in: centre + radius - tangent * CIRCLE_HANDLE,
            point: centre + radius,
            handle_out: centre + radius + tangent * CIRCLE_HANDLE,
        };
        let knots = vec![
            knot(first, second),
            knot(second, -first),
            knot(-first, -second),
            knot(-second, first),
        ];
        Path::from(Contour {
            knots,
            closed: true,
        })
    }

    pub fn circle(centre: Vec2, radius: f32) -> Path {
        Path::ellipse(centre, Vec2::X * radius, Vec2::Y * radius)
    }

    /// The same path with `transform` applied to every point and handle.
    pub fn mapped(self, transform: impl Fn(Vec2) -> Vec2) -> Path {
        let contours = self.contours.into_iter();
        Path {
            contours: contours.map(|contour| contour.mapped(&transform)).collect(),
        }
    }

    /// The minimum and maximum coordinates of its points and handles, which enclose its curves.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let knots = self.contours.iter().flat_map(|contour| &contour.knots);
        bounds_of(knots.flat_map(|knot| [knot.handle_in, knot.point, knot.handle_out]))
    }

    /// A polyline for each contour. See [`Contour::flattened`].
    pub fn flattened(&self, tolerance: f32) -> Vec<Vec<Vec2>> {
        self.contours
            .iter()
            .map(|contour| contour.flattened(tolerance))
            .collect()
    }
}

impl From<Contour> for Path {
    fn from(contour: Contour) -> Path {
        Path {
            contours: vec![contour],
        }
    }
}

/// The minimum and maximum coordinates of some points, if there are any.
pub(crate) fn bounds_of(mut points: impl Iterator<Item = Vec2>) -> Option<(Vec2, Vec2)> {
    let first = points.next()?;
    Some(points.fold((first, first), |(min, max), point| {
        (min.min(point), max.max(point))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flattened_circle_keeps_within_its_tolerance() {
        let points = Path::circle(Vec2::ZERO, 100.0).contours[0].flattened(0.1);
        // The four cubics themselves stray from a circle by 0.03% of its radius.
        for (a, b) in sides(&points) {
            assert!((a.midpoint(b).length() - 100.0).abs() < 0.13);
        }
    }

    #[test]
    fn straight_sides_are_flattened_to_their_corners() {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE];
        assert_eq!(Path::polygon(corners).flattened(0.1), [corners]);
        assert_eq!(Path::polyline(corners).flattened(0.1), [corners]);
    }

    #[test]
    fn a_reversed_curve_passes_through_the_same_points_backward() {
        let mut arc = Path::circle(Vec2::ZERO, 10.0).contours.remove(0);
        arc.closed = false;
        let forward = arc.flattened(0.1);
        let backward = arc.reversed().flattened(0.1);

        assert_eq!(forward.len(), backward.len());
        for (a, b) in forward.iter().zip(backward.iter().rev()) {
            assert!(a.abs_diff_eq(*b, 1e-4));
        }
    }
}
