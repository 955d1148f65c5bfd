//! Merges many small polygons into a few outlines, and drops the corners that make no difference.
//!
//! A 3D surface arrives as convex pieces. Drawn one by one, they would be costly, and the
//! background would show along their antialiased joints. Coordinates are in pixels. A *contour* is
//! one loop or line of a path, and a *knot* is one of its points, with the handles of any curves
//! that meet there.

use super::centring::centred;
use super::convex::Polygon;
use crate::riv::tolerance::Tolerance;
use glam::Vec2;
use reelwright_draw::art::FillRule;
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{Path, Region};
use reelwright_util::polygon::{sides, simplified};

/// When a piece is expanded, a sharp corner moves further than its sides do. The mitre limit, a
/// multiple of the expansion, is chosen to keep that movement within `MAX_MITRE_PX`, and is then
/// clamped to the range below. A square corner needs a limit of √2.
const MAX_MITRE_PX: f32 = 0.1;
const MIN_MITRE_LIMIT: f64 = 1.5;
const MAX_MITRE_LIMIT: f64 = 100.0;

/// Guards the division at a corner where the outline doubles back on itself.
const MIN_MITRE_DIVISOR: f64 = 1e-3;

/// A contour starts at the corner whose dot product with this direction is smallest. Few sides are
/// perpendicular to the direction, so the start is a true corner, and is stable from frame to
/// frame.
const START_DIRECTION: Vec2 = Vec2::new(1.0, 0.7);

/// The union of some convex pieces, after each is offset outward by `expansion_px`.
pub(crate) fn merge<'a>(
    pieces: impl IntoIterator<Item = &'a Polygon>,
    expansion_px: f32,
) -> Region {
    let expanded: Vec<_> = pieces
        .into_iter()
        .map(|piece| expand(piece, expansion_px))
        .collect();
    Region::from_outlines(&expanded, FillRule::NonZero)
}

fn expand(piece: &Polygon, distance_px: f32) -> Vec<Vec2> {
    let mitre_limit = f64::from(MAX_MITRE_PX / distance_px).clamp(MIN_MITRE_LIMIT, MAX_MITRE_LIMIT);
    let outward_normals: Vec<_> = sides(piece)
        .map(|(from, to)| -(to - from).normalize_or_zero().perp())
        .collect();

    let mut expanded = Vec::with_capacity(piece.len());
    for (i, corner) in piece.iter().enumerate() {
        let before = outward_normals[(i + piece.len() - 1) % piece.len()];
        let after = outward_normals[i];
        // This vector's dot product with each of the two normals is 1.
        let mitre = (before + after) / (1.0 + before.dot(after)).max(MIN_MITRE_DIVISOR);
        let offset_px = mitre.clamp_length_max(mitre_limit) * f64::from(distance_px);
        expanded.push((corner + offset_px).as_vec2());
    }
    expanded
}

/// A region's outlines as a path, without the nicks and the thin scraps that merging leaves.
pub(crate) fn clean_path(region: &Region, tolerance: Tolerance) -> Path {
    let outlines = region.outlines().iter();
    let contours = outlines.filter_map(|outline| clean_contour(outline, tolerance));
    Path {
        contours: contours.collect(),
    }
}

fn clean_contour(outline: &[Vec2], tolerance: Tolerance) -> Option<Contour> {
    // For a long, thin outline, twice the area divided by the perimeter is its thickness.
    let mut doubled_area_px2 = 0.0;
    let mut perimeter_px = 0.0;
    for (from, to) in sides(outline) {
        doubled_area_px2 += (from - outline[0]).perp_dot(to - outline[0]);
        perimeter_px += from.distance(to);
    }
    let is_thick_enough = doubled_area_px2.abs() > perimeter_px * tolerance.simplifying_px();
    if !is_thick_enough {
        return None;
    }

    let along = |i: usize| outline[i].dot(START_DIRECTION);
    let start = (0..outline.len()).min_by(|&i, &j| along(i).total_cmp(&along(j)))?;
    let mut knots: Vec<_> = outline.iter().copied().map(Knot::corner).collect();
    knots.rotate_left(start);

    let contour = Contour {
        knots,
        closed: true,
    };
    Some(simplify(&contour, tolerance.merging_px() / 2.0))
}

/// Drops corners, moving no side by more than `tolerance`. A contour that has curves is left as it
/// is.
pub(crate) fn simplify(contour: &Contour, tolerance: f32) -> Contour {
    if !is_straight(contour) {
        return contour.clone();
    }
    let points: Vec<_> = contour.knots.iter().map(|knot| knot.point).collect();
    let kept = simplified(points.clone(), contour.closed, tolerance);
    let kept = centred(&points, &kept, contour.closed, tolerance);
    Contour {
        knots: kept.into_iter().map(Knot::corner).collect(),
        closed: contour.closed,
    }
}

/// Whether a contour has no curves.
pub(crate) fn is_straight(contour: &Contour) -> bool {
    contour.knots.iter().all(is_corner)
}

/// Whether both of a knot's handles are at its point.
pub(crate) fn is_corner(knot: &Knot) -> bool {
    *knot == Knot::corner(knot.point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec2;

    #[test]
    fn two_triangles_merge_into_a_square_with_four_corners() {
        let triangle = |corners: [[f64; 2]; 3]| Polygon::from(corners.map(DVec2::from));
        let halves = [
            triangle([[0.0, 0.0], [9.0, 0.0], [9.0, 9.0]]),
            triangle([[0.0, 0.0], [9.0, 9.0], [0.0, 9.0]]),
        ];

        let path = clean_path(&merge(&halves, 0.001), Tolerance { px: 1.0 });

        assert_eq!(path.contours.len(), 1);
        assert_eq!(path.contours[0].knots.len(), 4);
        assert!(
            path.contours[0].knots[0]
                .point
                .abs_diff_eq(Vec2::ZERO, 0.01)
        );
    }

    #[test]
    fn only_corners_within_the_tolerance_are_dropped() {
        let points = [[0.0, 0.0], [4.0, 0.1], [8.0, 0.0], [8.0, 5.0]].map(Vec2::from);
        let line = &Path::polyline(points).contours[0];
        assert_eq!(simplify(line, 0.2).knots.len(), 3);
        assert_eq!(simplify(line, 0.05).knots.len(), 4);
    }
}
