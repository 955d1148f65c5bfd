//! Cuts the inside of a path into pieces, in a time that is bounded however tangled the path is.
//!
//! Most paths are cut into a few `strips`. One that crosses itself, or has many parts side by side,
//! is cut into triangles by the tessellator.
//!
//! The tessellator sweeps down the picture. At each corner, and at each point where two edges cross,
//! it goes over all the edges at that height. So its work grows as the cube of the number of edges
//! at worst, and a thousand that all cross take seconds. Such a path is *scan-converted* instead:
//! each row of samples gets a thin rectangle for each run of samples that are inside. That covers
//! the same samples, and takes no longer for edges that cross.

use super::corner::SAMPLE_X_BY_ROW_PX;
use super::strips::{self, Pieces};
use crate::path::{FillRule, bounds_of};
use crate::tessellate::Tessellator;
use glam::{DVec2, Vec2};
use reelwright_util::SizePx;
use reelwright_util::polygon::sides;
use std::ops::Range;

/// The tessellator may merge corners that are nearer than this, which is less than a subpixel.
const MERGE_TOLERANCE_PX: f32 = 0.001;

/// How many times the tessellator may visit an edge for the corners of one path, and for its
/// crossings. Corners get far more, since a page of text has many and no crossings.
const MAX_VISITS_FOR_CORNERS: usize = 50_000_000;
const MAX_VISITS_FOR_CROSSINGS: usize = 250_000;

/// A path with no more corners than this is within both budgets, whatever its shape.
const FEW_CORNERS: usize = 64;

const SAMPLE_ROWS_PER_PX: usize = SAMPLE_X_BY_ROW_PX.len();

/// Pieces that cover the inside of polygons, which are in pixels and have been clipped to a picture
/// of this `size`.
pub(super) fn pieces(
    tessellator: &mut Tessellator,
    mut polygons: Vec<Vec<Vec2>>,
    rule: FillRule,
    size: SizePx,
) -> Pieces {
    polygons.retain(|polygon| polygon.iter().all(|corner| corner.is_finite()));
    // Clipping a vast edge loses so much precision that its ends may still be far outside.
    let max_px = Vec2::new(size.width as f32, size.height as f32);
    for corner in polygons.iter_mut().flatten() {
        *corner = corner.clamp(Vec2::ZERO, max_px);
    }
    strips::of(&polygons, rule)
        .unwrap_or_else(|| Pieces::of_triangles(triangles(tessellator, &polygons, rule)))
}

fn triangles(
    tessellator: &mut Tessellator,
    polygons: &[Vec<Vec2>],
    rule: FillRule,
) -> Vec<[DVec2; 3]> {
    let corner_count: usize = polygons.iter().map(Vec::len).sum();
    let edges_abreast = if corner_count <= FEW_CORNERS {
        corner_count
    } else {
        most_edges_in_a_row(polygons)
    };

    if corner_count * edges_abreast <= MAX_VISITS_FOR_CORNERS {
        let max_vertices = corner_count + MAX_VISITS_FOR_CROSSINGS / edges_abreast.max(1);
        if let Some(triangles) =
            tessellator.triangles_within(polygons, rule, MERGE_TOLERANCE_PX, max_vertices)
        {
            return triangles
                .map(|triangle| triangle.map(|corner| corner.as_dvec2()))
                .collect();
        }
    }
    scan_convert(polygons, rule)
}

/// The most edges that reach into any one row of pixels.
fn most_edges_in_a_row(polygons: &[Vec<Vec2>]) -> usize {
    let Some((min, max)) = bounds_of(polygons.iter().flatten().copied()) else {
        return 0;
    };
    let row_of = |y: f32| (y - min.y) as usize;

    // How many more edges each row has than the one above it.
    let mut changes = vec![0isize; row_of(max.y) + 2];
    for (from, to) in polygons.iter().flat_map(|polygon| sides(polygon)) {
        changes[row_of(from.y.min(to.y))] += 1;
        changes[row_of(from.y.max(to.y)) + 1] -= 1;
    }

    let mut count = 0;
    let mut most = 0;
    for change in changes {
        count += change;
        most = most.max(count);
    }
    most as usize
}

/// An edge that is not horizontal.
struct Edge {
    from: DVec2,
    x_per_y: f64,
    /// The rows of samples that it crosses.
    rows: Range<usize>,
    /// 1 if it runs down, and -1 if it runs up.
    winding: i32,
}

impl Edge {
    fn new(from: DVec2, to: DVec2) -> Option<Edge> {
        let first_row_below = |y: f64| (y * SAMPLE_ROWS_PER_PX as f64 - 0.5).ceil() as usize;
        let rows = first_row_below(from.y.min(to.y))..first_row_below(from.y.max(to.y));
        (!rows.is_empty()).then(|| Edge {
            from,
            x_per_y: (to.x - from.x) / (to.y - from.y),
            rows,
            winding: if to.y > from.y { 1 } else { -1 },
        })
    }

    /// The first column of pixels whose sample in this row is on the edge or to the right of it.
    fn column_at(&self, row: usize) -> usize {
        let y = (row as f64 + 0.5) / SAMPLE_ROWS_PER_PX as f64;
        let x = self.from.x + (y - self.from.y) * self.x_per_y;
        (x - f64::from(SAMPLE_X_BY_ROW_PX[row % SAMPLE_ROWS_PER_PX])).ceil() as usize
    }
}

fn scan_convert(polygons: &[Vec<Vec2>], rule: FillRule) -> Vec<[DVec2; 3]> {
    let mut waiting: Vec<Edge> = polygons
        .iter()
        .flat_map(|polygon| sides(polygon))
        .filter_map(|(from, to)| Edge::new(from.as_dvec2(), to.as_dvec2()))
        .collect();
    waiting.sort_by_key(|edge| std::cmp::Reverse(edge.rows.start));

    let mut triangles = Vec::new();
    let mut active = Vec::new();
    let mut row = waiting.last().map_or(0, |edge| edge.rows.start);
    while !waiting.is_empty() || !active.is_empty() {
        while let Some(edge) = waiting.pop_if(|edge| edge.rows.start == row) {
            active.push(edge);
        }
        for columns in inside_runs(&active, row, rule) {
            triangles.extend(rectangle(columns, row));
        }

        row += 1;
        active.retain(|edge| edge.rows.contains(&row));
    }
    triangles
}

/// The runs of columns whose samples in one row are inside. `edges` are all that cross the row.
fn inside_runs(edges: &[Edge], row: usize, rule: FillRule) -> Vec<Range<usize>> {
    // How much the winding number changes at each column.
    let mut changes = Vec::new();
    for edge in edges {
        let column = edge.column_at(row);
        changes.resize(changes.len().max(column + 1), 0);
        changes[column] += edge.winding;
    }

    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut winding = 0;
    for (column, change) in changes.into_iter().enumerate() {
        winding += change;
        if rule.is_inside(winding) {
            let start = runs.pop_if(|run| run.end == column);
            runs.push(start.map_or(column, |run| run.start)..column + 1);
        }
    }
    runs
}

/// Two triangles that cover these columns' samples in one row, and no other sample.
fn rectangle(columns: Range<usize>, row: usize) -> [[DVec2; 3]; 2] {
    let corner = |column: usize, row: usize| {
        DVec2::new(column as f64, row as f64 / SAMPLE_ROWS_PER_PX as f64)
    };
    let top_left = corner(columns.start, row);
    let bottom_right = corner(columns.end, row + 1);
    [
        [top_left, corner(columns.end, row), bottom_right],
        [top_left, bottom_right, corner(columns.start, row + 1)],
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::region::Region;
    use reelwright_util::math::direction_deg;

    fn pieces_of(polygons: Vec<Vec<Vec2>>, rule: FillRule) -> Pieces {
        let size = SizePx::new(1000, 1000);
        pieces(&mut Tessellator::default(), polygons, rule, size)
    }

    /// A star polygon in a picture 20 pixels square. Each edge passes near the centre, and so
    /// crosses nearly all the others. `count` must be odd.
    fn star(count: usize) -> Vec<Vec<Vec2>> {
        let corner = |index: usize| {
            let turns = (index * (count / 2) % count) as f32 / count as f32;
            10.0 + 9.0 * direction_deg(360.0 * turns + 10.0)
        };
        vec![(0..count).map(corner).collect()]
    }

    #[test]
    fn scan_conversion_covers_the_samples_that_are_inside() {
        for rule in [FillRule::NonZero, FillRule::EvenOdd] {
            let inside = Region::from_outlines(&star(7), rule);
            let triangles = scan_convert(&star(7), rule);

            for row in 0..80 {
                for column in 0..20 {
                    let x = column as f32 + SAMPLE_X_BY_ROW_PX[row % 4];
                    let sample = Vec2::new(x, (row as f32 + 0.5) / 4.0);
                    let is_covered = triangles.iter().step_by(2).any(|[min, _, max]| {
                        sample.as_dvec2().clamp(*min, *max) == sample.as_dvec2()
                    });
                    assert_eq!(is_covered, inside.contains(sample), "{rule:?} {sample}");
                }
            }
        }
    }

    #[test]
    fn a_path_with_millions_of_crossings_has_no_more_triangles_than_samples() {
        let pieces = pieces_of(star(5001), FillRule::EvenOdd);

        assert!((100..4 * 20 * 20).contains(&pieces.iter().count()));
    }

    #[test]
    fn a_corner_that_clipping_left_far_outside_is_brought_near() {
        let mut polygons = star(101);
        polygons[0].extend([Vec2::Y * 1e20, Vec2::splat(1e20)]);

        let pieces = pieces_of(polygons, FillRule::NonZero);

        let furthest_px = pieces.iter().flatten().copied().reduce(DVec2::max);
        assert!((1000.0..=1016.0).contains(&furthest_px.unwrap().y));
    }

    #[test]
    fn a_path_with_many_corners_and_no_crossings_is_tessellated() {
        let circle = (0..360).map(|degree| 500.0 + 500.0 * direction_deg(degree as f32));
        let polygons = vec![circle.collect()];

        let triangles = triangles(&mut Tessellator::default(), &polygons, FillRule::NonZero);

        assert_eq!(triangles.len(), 358);
    }
}
