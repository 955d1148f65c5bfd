//! Looks for a transform that lays one outline on another.
//!
//! If a shape's outline on a later frame is nearly its first outline transformed, the file needs
//! only that first outline and a few keys. A *contour* is one loop or line of a path, and a *knot*
//! is one of its points, with the handles of any curves that meet there.

use super::outline::is_straight;
use crate::riv::transform::Transform;
use glam::{Affine2, Vec2};
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use reelwright_util::polygon::distance_squared_to_segment;
use reelwright_util::polygon::sides;

/// How two outlines are compared.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Comparison {
    /// Each knot must be near the other outline's knot of the same index.
    KnotForKnot,
    /// Each outline must lie near the other, wherever their knots are. Outlines that have curves
    /// are still compared knot for knot.
    Silhouette,
}

/// A transform that puts `base` within `tolerance_px` of `target`, if one can be found. `guess` is
/// tried first.
pub(crate) fn find_transform(
    base: &Path,
    target: &Path,
    guess: Transform,
    tolerance_px: f32,
    comparison: Comparison,
) -> Option<Transform> {
    if base.contours.first()?.closed != target.contours.first()?.closed {
        return None;
    }
    let has_curves = !base
        .contours
        .iter()
        .chain(&target.contours)
        .all(is_straight);
    let is_knot_for_knot = has_curves || comparison == Comparison::KnotForKnot;
    let knots_pair_up = have_same_topology(base, target);
    if is_knot_for_knot && !knots_pair_up {
        return None;
    }

    let fits = |transform: &Transform| {
        let affine = transform.to_affine();
        let moved = base.clone().mapped(|point| affine.transform_point2(point));
        if is_knot_for_knot {
            let mut pairs = knots(&moved).zip(knots(target));
            pairs.all(|(own, other)| knot_distance(own, other) <= tolerance_px)
        } else {
            lies_along(&moved, target, tolerance_px) && lies_along(target, &moved, tolerance_px)
        }
    };

    // The candidates that change the fewest properties come first, since they need the fewest keys.
    let mut candidates = vec![guess];
    candidates.extend(box_alignments(base, target, guess.scale)?);
    if knots_pair_up {
        candidates.extend(least_squares_similarity(base, target));
    }
    candidates.into_iter().find(fits)
}

/// Whether two paths have the same number of contours, each with the same number of knots.
pub(crate) fn have_same_topology(first: &Path, second: &Path) -> bool {
    let topology = |contour: &Contour| (contour.closed, contour.knots.len());
    let first = first.contours.iter().map(topology);
    first.eq(second.contours.iter().map(topology))
}

/// Two transforms that line up the centres of the bounding boxes. The first has the given scale,
/// and the second stretches one box to the size of the other.
fn box_alignments(base: &Path, target: &Path, scale: Vec2) -> Option<[Transform; 2]> {
    let (base_min, base_max) = base.bounds()?;
    let (target_min, target_max) = target.bounds()?;

    // A box that is no more than a pixel thick gives no reliable ratio along that axis.
    let base_size = base_max - base_min;
    let ratio = (target_max - target_min) / base_size;
    let stretch = Vec2::select(base_size.cmpgt(Vec2::ONE), ratio, Vec2::ONE);

    Some([scale, stretch].map(|scale| Transform {
        scale,
        rotation_rad: 0.0,
        translation_px: target_min.midpoint(target_max) - base_min.midpoint(base_max) * scale,
    }))
}

/// The rotation, uniform scale and translation that best take each knot to its partner (2D
/// Procrustes analysis).
fn least_squares_similarity(base: &Path, target: &Path) -> Option<Transform> {
    let base_mean = mean_point(base);
    let target_mean = mean_point(target);
    let offsets = |(from, to): (&Knot, &Knot)| (from.point - base_mean, to.point - target_mean);
    let pairs = knots(base).zip(knots(target)).map(offsets);

    // Take the offsets as complex numbers a and b. The best factor is Σ āb / Σ |a|².
    let conjugate_product = |(from, to): (Vec2, Vec2)| Vec2::new(from.dot(to), from.perp_dot(to));
    let numerator: Vec2 = pairs.clone().map(conjugate_product).sum();
    let denominator: f32 = pairs.map(|(from, _)| from.dot(from)).sum();
    let factor = numerator / denominator;

    let translation = target_mean - factor.rotate(base_mean);
    Transform::from_affine(Affine2::from_cols(factor, factor.perp(), translation))
}

fn knots(path: &Path) -> impl Iterator<Item = &Knot> + Clone {
    path.contours.iter().flat_map(|contour| &contour.knots)
}

fn mean_point(path: &Path) -> Vec2 {
    knots(path).map(|knot| knot.point).sum::<Vec2>() / knots(path).count() as f32
}

/// The largest distance between two knots' points, or between their handles.
fn knot_distance(first: &Knot, second: &Knot) -> f32 {
    let at_point = first.point.distance(second.point);
    let at_handle_in = first.handle_in.distance(second.handle_in);
    let at_handle_out = first.handle_out.distance(second.handle_out);
    at_point.max(at_handle_in).max(at_handle_out)
}

/// Whether the start and the middle of every side of `path` are near some side of `other`. This
/// approximates a test of the directed Hausdorff distance.
fn lies_along(path: &Path, other: &Path, tolerance_px: f32) -> bool {
    let other_sides = straight_sides(other);

    // The next point is usually near the same side as the last was, so the search starts there.
    let mut last_found = 0;
    for (from, to) in straight_sides(path) {
        for point in [from, from.midpoint(to)] {
            let is_near = |&side: &usize| {
                let (start, end) = other_sides[side];
                distance_squared_to_segment(point, start, end) <= tolerance_px * tolerance_px
            };
            let mut search_order = (last_found..other_sides.len()).chain(0..last_found);
            match search_order.find(is_near) {
                Some(side) => last_found = side,
                None => return false,
            }
        }
    }
    true
}

/// The ends of each side. An open contour ends in a side of no length, so that its last point is
/// the start of a side too.
fn straight_sides(path: &Path) -> Vec<(Vec2, Vec2)> {
    let mut all_sides = Vec::new();
    for contour in &path.contours {
        all_sides.extend(sides(&contour.knots).map(|(from, to)| (from.point, to.point)));
        let is_open_line = !contour.closed && !contour.knots.is_empty();
        if is_open_line && let Some((last_point, end)) = all_sides.last_mut() {
            *end = *last_point;
        }
    }
    all_sides
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(base: &Path, target: &Path, comparison: Comparison) -> Option<Transform> {
        find_transform(base, target, Transform::IDENTITY, 0.01, comparison)
    }

    #[test]
    fn a_rotated_and_scaled_outline_is_recognised() {
        let base = Path::rectangle(Vec2::ZERO, Vec2::new(10.0, 4.0));
        let motion = Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.5, Vec2::ONE);
        let target = base.clone().mapped(|point| motion.transform_point2(point));

        let found = fit(&base, &target, Comparison::KnotForKnot).unwrap();

        assert!(found.to_affine().abs_diff_eq(motion, 1e-4));
    }

    #[test]
    fn an_extra_knot_along_a_side_does_not_change_a_silhouette() {
        let corners = [Vec2::ZERO, Vec2::X * 8.0, Vec2::Y * 8.0];
        let base = Path::polygon(corners);
        let target = Path::polygon([corners[0], Vec2::X * 3.0, corners[1], corners[2]]);

        let as_silhouette = fit(&base, &target, Comparison::Silhouette);
        assert_eq!(as_silhouette, Some(Transform::IDENTITY));
        assert_eq!(fit(&base, &target, Comparison::KnotForKnot), None);
    }
}
