//! Cuts convex polygons into smaller convex polygons.
//!
//! Coordinates are in pixels. Every polygon here has a positive signed area, which means that its
//! corners run from +x toward +y. A *sliver* is a polygon so thin that it can only have come from
//! rounding along a shared side.

use glam::DVec2;
use reelwright_util::polygon::{clip_into, intersect_convex, sides, signed_area};

/// A polygon whose mean thickness is no more than this is a sliver.
const SLIVER_THICKNESS_PX: f64 = 0.01;

/// A side whose squared length is no more than this has no reliable direction.
const MIN_SIDE_LENGTH_PX2: f64 = 1e-12;

/// The corners of a convex polygon.
pub(crate) type Polygon = Vec<DVec2>;

/// A polygon's axis-aligned bounding box.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub fn of(polygon: &[DVec2]) -> Bounds {
        Bounds {
            min: polygon.iter().copied().fold(DVec2::MAX, DVec2::min),
            max: polygon.iter().copied().fold(DVec2::MIN, DVec2::max),
        }
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(self, other: Bounds) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

/// Whether a polygon is empty, or too thin to matter.
pub(crate) fn is_sliver(polygon: &[DVec2]) -> bool {
    let Bounds { min, max } = Bounds::of(polygon);
    polygon.len() < 3 || signed_area(polygon) <= SLIVER_THICKNESS_PX * (max - min).max_element()
}

/// Clips a polygon to a half-plane: the part where a linear function is not negative.
pub(crate) fn clip(polygon: &[DVec2], function: impl Fn(&DVec2) -> f64) -> Polygon {
    let mut kept = Vec::new();
    clip_into(polygon, &mut kept, function, DVec2::lerp);
    kept
}

/// The boolean difference of a polygon and some convex `holes`, as convex pieces. Returns `None` if
/// there are ever more than `max_pieces`.
pub(crate) fn subtract<'a>(
    polygon: &Polygon,
    holes: impl Iterator<Item = &'a Polygon>,
    max_pieces: usize,
) -> Option<Vec<Polygon>> {
    let mut pieces = vec![polygon.clone()];
    for hole in holes {
        let hole_bounds = Bounds::of(hole);
        let meets_hole = |piece: &mut Polygon| {
            Bounds::of(piece).overlaps(hole_bounds) && !is_sliver(&intersect_convex(piece, hole))
        };
        let affected: Vec<_> = pieces.extract_if(.., meets_hole).collect();
        for piece in affected {
            add_parts_outside(piece, hole, &mut pieces);
        }

        if pieces.is_empty() {
            break;
        }
        if pieces.len() > max_pieces {
            return None;
        }
    }
    Some(pieces)
}

/// Slices off what lies beyond each side of the hole in turn. What remains is inside the hole, and
/// is dropped.
fn add_parts_outside(mut rest: Polygon, hole: &[DVec2], pieces: &mut Vec<Polygon>) {
    let has_direction =
        |(from, to): &(DVec2, DVec2)| from.distance_squared(*to) > MIN_SIDE_LENGTH_PX2;
    for (from, to) in sides(hole).filter(has_direction) {
        let inside = |point: &DVec2| (to - from).perp_dot(point - from);
        let outside_part = clip(&rest, |point| -inside(point));
        if !is_sliver(&outside_part) {
            pieces.push(outside_part);
        }
        rest = clip(&rest, inside);
    }
}

/// Cuts a polygon along a square grid. It returns rows from the top, each with cells from the left.
pub(crate) fn grid_cells(polygon: &[DVec2], cell_px: f64) -> Vec<Vec<Polygon>> {
    const X: usize = 0;
    const Y: usize = 1;
    let rows = strips(polygon, Y, cell_px);
    rows.iter().map(|row| strips(row, X, cell_px)).collect()
}

/// Cuts a polygon at each multiple of `width_px` along one axis.
fn strips(polygon: &[DVec2], axis: usize, width_px: f64) -> Vec<Polygon> {
    let bounds = Bounds::of(polygon);
    let first = (bounds.min[axis] / width_px) as i32;
    let last = (bounds.max[axis] / width_px) as i32;

    let strip = |i: i32| {
        let after_start = clip(polygon, |point| point[axis] - f64::from(i) * width_px);
        clip(&after_start, |point| {
            f64::from(i + 1) * width_px - point[axis]
        })
    };
    let strips = (first..=last).map(strip);
    strips.filter(|strip| !is_sliver(strip)).collect()
}

/// A square whose sides are parallel to the axes.
#[cfg(test)]
pub(crate) fn square(min: f64, max: f64) -> Polygon {
    let corners = [[min, min], [max, min], [max, max], [min, max]];
    corners.map(DVec2::from).into()
}

/// The sum of some polygons' areas.
#[cfg(test)]
pub(crate) fn total_area(polygons: &[Polygon]) -> f64 {
    polygons.iter().map(|polygon| signed_area(polygon)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_takes_away_its_own_area() {
        let holes = [square(2.0, 6.0)];
        let pieces = subtract(&square(0.0, 8.0), holes.iter(), 4).unwrap();
        assert!((total_area(&pieces) - (64.0 - 16.0)).abs() < 1e-9);
        assert_eq!(subtract(&square(0.0, 8.0), holes.iter(), 3), None);
    }

    #[test]
    fn the_cells_of_a_grid_add_up_to_the_polygon() {
        let cells = grid_cells(&square(2.0, 10.0), 4.0).concat();
        assert_eq!(cells.len(), 9);
        assert!((total_area(&cells) - 64.0).abs() < 1e-9);
    }
}
