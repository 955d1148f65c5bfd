//! Clipping, convex hulls, areas and simplification of polygons. A polygon is a slice of its
//! corners, in order.

use glam::{DVec2, Vec2};

/// Writes to `kept` the part of `polygon` where `distance` is not negative
/// (Sutherland-Hodgman clipping). `mix` interpolates between two corners.
///
/// A crossing is always interpolated from the inside corner to the outside one, so two polygons
/// that share an edge get the same point to the last bit and no crack opens between them.
pub fn clip_into<P: Copy>(
    polygon: &[P],
    kept: &mut Vec<P>,
    distance: impl Fn(&P) -> f64,
    mix: impl Fn(P, P, f64) -> P,
) {
    kept.clear();
    let Some(&last) = polygon.last() else { return };

    let mut from = last;
    let mut from_distance = distance(&last);
    for &to in polygon {
        let to_distance = distance(&to);
        if from_distance > 0.0 && to_distance < 0.0 {
            kept.push(mix(from, to, from_distance / (from_distance - to_distance)));
        } else if from_distance < 0.0 && to_distance > 0.0 {
            kept.push(mix(to, from, to_distance / (to_distance - from_distance)));
        }
        if to_distance >= 0.0 {
            kept.push(to);
        }
        from = to;
        from_distance = to_distance;
    }
}

/// Each corner with the one after it, the last with the first.
#[inline]
pub fn sides<P: Copy>(polygon: &[P]) -> impl Iterator<Item = (P, P)> + Clone + '_ {
    let corners = polygon.iter().enumerate();
    corners.map(|(index, &from)| (from, *polygon.get(index + 1).unwrap_or(&polygon[0])))
}

/// The area, by the shoelace formula. It is positive for a polygon that turns from +X toward +Y.
pub fn signed_area(polygon: &[DVec2]) -> f64 {
    sides(polygon)
        .map(|(a, b)| (a - polygon[0]).perp_dot(b - polygon[0]))
        .sum::<f64>()
        / 2.0
}

/// The convex hull, with a positive area (Andrew's monotone chain).
pub fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    if points.len() < 3 {
        return points;
    }
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));

    // The lower chain runs from left to right, and the upper one back again.
    let mut hull: Vec<DVec2> = Vec::with_capacity(points.len() + 1);
    for _chain in ["lower", "upper"] {
        let start = hull.len();
        for &point in &points {
            // Drop the corners at which the chain would turn the wrong way.
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        // A chain's last corner is the first of the other chain.
        hull.pop();
        points.reverse();
    }
    hull
}

/// Cuts `polygon` down to its part inside the convex `window`, which has a positive area. `scratch`
/// is working memory.
pub fn clip_to_convex(polygon: &mut Vec<DVec2>, window: &[DVec2], scratch: &mut Vec<DVec2>) {
    for (from, to) in sides(window) {
        let leftward = |&point: &DVec2| (to - from).perp_dot(point - from);
        let inside_count = polygon
            .iter()
            .filter(|point| leftward(point) >= 0.0)
            .count();
        if inside_count == 0 {
            polygon.clear();
            return;
        }
        if inside_count < polygon.len() {
            clip_into(polygon, scratch, leftward, DVec2::lerp);
            std::mem::swap(polygon, scratch);
        }
    }
}

/// The part of `polygon` inside the convex `window`, which has a positive area.
pub fn intersect_convex(polygon: &[DVec2], window: &[DVec2]) -> Vec<DVec2> {
    let mut inside = polygon.to_vec();
    clip_to_convex(&mut inside, window, &mut Vec::new());
    inside
}

/// Drops corners of a polygon or an open line by the Ramer-Douglas-Peucker algorithm, moving no side
/// by more than `tolerance`. A polygon that would collapse to a line is left as it is.
pub fn simplified(points: Vec<Vec2>, is_closed: bool, tolerance: f32) -> Vec<Vec2> {
    let count = points.len();
    if count < 4 {
        return points;
    }

    // In a polygon, the index `count` stands for the first corner again.
    let point = |i: usize| points[i % count];
    let last = if is_closed { count } else { count - 1 };

    let mut kept = vec![points[0]];
    let mut stretches = vec![(0, last)];
    while let Some((from, to)) = stretches.pop() {
        let error_squared = |i| distance_squared_to_segment(point(i), point(from), point(to));
        let errors = (from + 1..to).map(|i| (i, error_squared(i)));
        match errors.max_by(|(_, first), (_, second)| first.total_cmp(second)) {
            Some((worst, error_squared)) if error_squared > tolerance * tolerance => {
                // The earlier half goes on top of the stack, so that corners are kept in order.
                stretches.extend([(worst, to), (from, worst)]);
            }
            _ => kept.extend(points.get(to)),
        }
    }

    if is_closed && kept.len() < 3 {
        return points;
    }
    kept
}

/// The square of the distance from a point to the nearest point of a line segment.
pub fn distance_squared_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let length_squared = from.distance_squared(to).max(f32::MIN_POSITIVE);
    let fraction = ((point - from).dot(to - from) / length_squared).clamp(0.0, 1.0);
    point.distance_squared(from.lerp(to, fraction))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;

    #[test]
    fn offset_squares_overlap_in_a_quarter() {
        let square = convex_hull(vec![
            dvec2(2., 2.),
            dvec2(0., 0.),
            dvec2(1., 1.),
            dvec2(0., 2.),
            dvec2(2., 0.),
        ]);
        assert_eq!((square.len(), signed_area(&square)), (4, 4.0));
        let moved: Vec<_> = square.iter().map(|&p| p + 1.0).collect();
        assert_eq!(signed_area(&intersect_convex(&square, &moved)), 1.0);
    }
}
