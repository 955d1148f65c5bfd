//! Cuts a lowered polygon into triangles. The GPU draws these, and the CPU must match them.

use super::corner::Corner;
use super::plane::PlaneFit;

/// The corner indices of the triangles that cover a polygon with `corner_count` corners.
///
/// They form a strip that zigzags across the polygon, which makes fewer long slivers than a fan.
#[inline]
pub fn strip_indices(corner_count: usize) -> impl Iterator<Item = [usize; 3]> {
    // The corners `low..=high` are still to be covered. Triangles are cut from each end in turn.
    let mut low = 0;
    let mut high = corner_count.saturating_sub(1);
    (2..corner_count).map(move |_| {
        if (high - low).is_multiple_of(2) {
            low += 1;
            [low - 1, low, high]
        } else {
            high -= 1;
            [low, high, high + 1]
        }
    })
}

/// Twice a triangle's signed area, in square subpixels. It is positive if the triangle runs
/// clockwise on the screen.
#[inline]
pub fn doubled_area([a, b, c]: [&Corner; 3]) -> i64 {
    let to_b = (b.position - a.position).as_i64vec2();
    let to_c = (c.position - a.position).as_i64vec2();
    to_b.perp_dot(to_c)
}

/// The corner indices of a polygon's triangles, without those that have no area.
pub fn triangle_indices(polygon: &[Corner]) -> impl Iterator<Item = [usize; 3]> {
    strip_indices(polygon.len())
        .filter(|indices| doubled_area(indices.map(|index| &polygon[index])) != 0)
}

/// A polygon's corners, put exactly in its depth plane if it has one. A back end that draws the
/// polygon whole and one that draws triangles between these then agree on what is in front.
pub fn flattened_corners(polygon: &[Corner]) -> impl Iterator<Item = Corner> {
    polygon.iter().copied().map(flattening(polygon))
}

/// The triangles that [`triangle_indices`] makes of [`flattened_corners`].
pub fn triangles(polygon: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    let flatten = flattening(polygon);
    triangle_indices(polygon).map(move |indices| indices.map(|index| flatten(polygon[index])))
}

fn flattening(polygon: &[Corner]) -> impl Fn(Corner) -> Corner {
    let plane = if polygon.len() > 3 {
        PlaneFit::new(polygon).depth()
    } else {
        None
    };
    move |mut corner| {
        if let Some(plane) = plane {
            corner.depth = (plane.at(corner.position_px()) as f32).clamp(0.0, 1.0);
        }
        corner
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_takes_corners_from_each_end_in_turn() {
        let strip: Vec<_> = strip_indices(6).collect();
        assert_eq!(strip, [[0, 4, 5], [0, 1, 4], [1, 3, 4], [1, 2, 3]]);
        assert_eq!(strip_indices(2).count(), 0);
    }

    #[test]
    fn triangles_cover_the_polygon_and_none_is_empty() {
        // The third corner is in the middle of a side.
        let square = [[0, 0], [8, 0], [8, 4], [8, 8], [0, 8]].map(|position| Corner {
            position: position.into(),
            ..Corner::default()
        });
        let doubled_areas: Vec<_> = triangles(&square)
            .map(|triangle| doubled_area(triangle.each_ref()))
            .collect();
        assert_eq!(doubled_areas, [64, 64]);
    }
}
