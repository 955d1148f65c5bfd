//! Turns curved shapes into polygons, with as many sides as the size on screen calls for.
//!
//! Points are in a plane that is measured in metres, unless a function says otherwise.

use super::curve::{cubic_bezier_at, round_corners, steps_before_end};
use super::ellipse::Ellipse;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_spec::doc::rig::SplinePoint;
use reelwright_util::math::direction_deg;
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// The most sides that an ellipse or a hull is given.
const MAX_DIRECTIONS: usize = 192;
/// Unit vectors, evenly spaced anticlockwise. Smaller shapes use every second, third, and so on.
static DIRECTIONS: LazyLock<[Vec2; MAX_DIRECTIONS]> = LazyLock::new(|| {
    /// Keeps them off the axes, along which two level or upright shapes reach equally far.
    const OFFSET_STEPS: f32 = 0.37;
    std::array::from_fn(|index| {
        direction_deg((index as f32 + OFFSET_STEPS) * 360.0 / MAX_DIRECTIONS as f32)
    })
});

/// The size that a character is shown at, which decides how finely its shapes are cut.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    pub px_per_m: f32,
}

impl Resolution {
    /// Enough directions to keep a circle of this radius within a fifth of a pixel.
    fn directions(self, radius_m: f32) -> impl Iterator<Item = Vec2> {
        // A polygon of n sides strays r (1 - cos(π / n)) ≈ r π² / 2n² from a circle of radius r.
        // With n = 5 √r that is π² / 50, whatever the radius.
        const SIDES_PER_ROOT_PX: f32 = 5.0;
        const STRIDES: [usize; 7] = [16, 12, 8, 6, 4, 3, 2];
        let wanted = SIDES_PER_ROOT_PX * (radius_m * self.px_per_m).sqrt();
        let stride = STRIDES
            .into_iter()
            .find(|stride| (MAX_DIRECTIONS / stride) as f32 >= wanted)
            .unwrap_or(1);
        DIRECTIONS.iter().step_by(stride).copied()
    }

    /// The convex hull of some ellipses, as an anticlockwise polygon.
    pub fn hull_outline(self, ellipses: &[Ellipse]) -> Vec<Vec2> {
        /// Corners closer together than both of these are merged.
        const MIN_SIDE_PX: f32 = 0.4;
        const SHORTEST_SIDES_PER_RADIUS: f32 = 16.0;
        let radius_m = ellipses
            .iter()
            .map(Ellipse::bounding_radius)
            .fold(0.0, f32::max);
        let mut points: Vec<_> = self
            .directions(radius_m)
            .filter_map(|direction| furthest_of(ellipses, direction))
            .collect();

        let min_side_m = (MIN_SIDE_PX / self.px_per_m).min(radius_m / SHORTEST_SIDES_PER_RADIUS);
        points.dedup_by(|next, kept| next.distance_squared(*kept) < min_side_m * min_side_m);
        points
    }

    /// The convex hull of some ellipses.
    pub fn hull(self, ellipses: &[Ellipse]) -> Region {
        Region::from_simple_outline(self.hull_outline(ellipses))
    }

    /// A hull with its corners rounded by up to `corner_m`. It is for a large, gently curved
    /// shape, on which straight sides would show.
    pub fn smooth_hull(self, ellipses: &[Ellipse], corner_m: f32) -> Region {
        const OVERSAMPLING: f32 = 4.0;
        let finer = Resolution {
            px_per_m: self.px_per_m * OVERSAMPLING,
        };
        let rounded = round_corners(&finer.hull_outline(ellipses), corner_m);
        Region::from_simple_outline(self.simplified(&rounded))
    }

    /// The area that a shape sweeps as it grows from each ellipse into the next.
    pub fn sweep(self, ellipses: &[Ellipse]) -> Region {
        if ellipses.len() < 3 {
            self.hull(ellipses)
        } else {
            Region::union_of(ellipses.windows(2).map(|pair| self.hull(pair)))
        }
    }

    /// A polyline without the points that make no visible difference to it.
    pub fn simplified(self, line: &[Vec2]) -> Vec<Vec2> {
        const TOLERANCE_PX: f32 = 0.08;
        let tolerance_m = TOLERANCE_PX / self.px_per_m;
        let mut kept = Vec::with_capacity(line.len());
        kept.extend(line.first());

        // A point can go if the chord from the last kept point to the next one passes close to it.
        // The middle of that run is tested too, since an arc strays furthest there.
        let mut last_kept = 0;
        for index in 1..line.len().saturating_sub(1) {
            let start = line[last_kept];
            let chord = line[index + 1] - start;
            let strays = |point: Vec2| {
                distance_squared_to_chord(point - start, chord) > tolerance_m * tolerance_m
            };
            if strays(line[index]) || strays(line[(last_kept + index).div_ceil(2)]) {
                kept.push(line[index]);
                last_kept = index;
            }
        }

        if line.len() > 1 {
            kept.extend(line.last());
        }
        kept
    }

    /// An upright ellipse in any units, with as many sides as a circle of radius `size_m` needs.
    pub fn ellipse(self, centre: Vec2, radii: Vec2, size_m: f32) -> Vec<Vec2> {
        self.directions(size_m)
            .map(|direction| centre + direction * radii)
            .collect()
    }

    /// How many facets go round a 3D surface of this radius. The count is even.
    pub fn columns(self, radius_m: f32) -> usize {
        const PAIRS_PER_ROOT_PX: f32 = 2.2;
        const MIN_PAIRS: f32 = 4.0;
        const MAX_PAIRS: f32 = 48.0;
        let pairs = PAIRS_PER_ROOT_PX * (radius_m * self.px_per_m).sqrt();
        pairs.clamp(MIN_PAIRS, MAX_PAIRS) as usize * 2
    }

    /// The width of each of those facets.
    pub fn chord_m(self, radius_m: f32) -> f32 {
        TAU * radius_m / self.columns(radius_m) as f32
    }

    /// How many line segments to cut a gentle curve of about this length into: from 3 to 25.
    pub fn segments(self, length_m: f32) -> usize {
        (length_m * self.px_per_m).sqrt().clamp(2.0, 24.0) as usize + 1
    }

    /// A Catmull-Rom spline through points in any units, which are drawn about `spacing_m` apart.
    pub fn spline(self, points: &[SplinePoint], closed: bool, spacing_m: f32) -> Vec<Vec2> {
        let count = points.len() as isize;
        let point = |index: isize| {
            let index = if closed {
                index.rem_euclid(count)
            } else {
                index.clamp(0, count - 1)
            };
            points[index as usize]
        };
        // The tangent is half the step between a point's neighbours, and a Bézier handle is a
        // third of the tangent.
        let handle = |index: isize| {
            (point(index + 1).position - point(index - 1).position) / 6.0 * point(index).smoothness
        };

        let segments = self.segments(spacing_m);
        let mut curve = Vec::new();
        for index in 0..count - isize::from(!closed) {
            let from = point(index).position;
            let to = point(index + 1).position;
            let bezier = [from, from + handle(index), to - handle(index + 1), to];
            curve.extend(steps_before_end(segments).map(|t| cubic_bezier_at(bezier, t)));
        }
        if !closed {
            curve.extend(points.last().map(|point| point.position));
        }
        curve
    }
}

/// The point of any of the ellipses that lies furthest in a direction. The first wins a tie.
fn furthest_of(ellipses: &[Ellipse], direction: Vec2) -> Option<Vec2> {
    let candidates = ellipses.iter().map(|ellipse| ellipse.furthest(direction));
    candidates.reduce(|best, point| {
        if point.dot(direction) > best.dot(direction) {
            point
        } else {
            best
        }
    })
}

/// The squared distance from a point to the segment between the origin and `chord`.
fn distance_squared_to_chord(point: Vec2, chord: Vec2) -> f32 {
    /// Keeps a chord of no length from dividing by zero.
    const MIN_LENGTH_SQUARED: f32 = 1e-20;
    let share = point.dot(chord) / chord.length_squared().max(MIN_LENGTH_SQUARED);
    point.distance_squared(chord * share.clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::PI;

    const RESOLUTION: Resolution = Resolution { px_per_m: 500.0 };

    #[test]
    fn the_hull_of_two_circles_is_a_capsule() {
        let circles = [Vec2::ZERO, Vec2::X * 3.0].map(|centre| Ellipse::new(centre, &Vec2::AXES));
        assert!((RESOLUTION.hull(&circles).area() - (6.0 + PI)).abs() < 0.01);
    }

    #[test]
    fn a_spline_passes_through_its_points() {
        let points = [
            SplinePoint::new(0.0, 0.0, 1.0),
            SplinePoint::new(1.0, 2.0, 1.0),
            SplinePoint::new(3.0, 0.0, 0.0),
        ];
        let curve = RESOLUTION.spline(&points, false, 1.0);
        assert!(points.iter().all(|point| curve.contains(&point.position)));
    }

    #[test]
    fn simplifying_keeps_corners_and_drops_points_on_a_straight_side() {
        let corner = Vec2::X * 2.0;
        let end = Vec2::splat(2.0);
        let simplified = RESOLUTION.simplified(&[Vec2::ZERO, Vec2::X, corner, end]);
        assert_eq!(simplified, [Vec2::ZERO, corner, end]);
    }
}
