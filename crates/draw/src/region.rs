//! Boolean operations on areas of the plane: union, difference, intersection and offset.
//!
//! The `i_overlay` crate does the work. It computes on integers, so the results are the same on
//! every machine.

use crate::path::{Contour, FillRule, Path, bounds_of};
use glam::Vec2;
use i_overlay::core::fill_rule::FillRule as WindingRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use reelwright_util::polygon::sides;

/// Limits `1 + cos θ` in [`Region::offset`], so that no corner moves by more than twice the offset.
const MIN_MITRE_DIVISOR: f32 = 0.5;

/// A closed polygon, as its corners.
type Outline = Vec<Vec2>;

/// An area bounded by outlines that do not cross. An outer outline has a positive signed area, and
/// a hole has a negative one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    outlines: Vec<Outline>,
}

impl Region {
    /// The inside of outlines that may cross and nest in any way.
    pub fn from_outlines(outlines: &[Vec<Vec2>], rule: FillRule) -> Region {
        let winding = match rule {
            FillRule::NonZero => WindingRule::NonZero,
            FillRule::EvenOdd => WindingRule::EvenOdd,
        };
        combine(outlines, &[], OverlayRule::Subject, winding)
    }

    /// The inside of one outline, of either winding, that is known not to cross itself.
    pub fn from_simple_outline(mut outline: Vec<Vec2>) -> Region {
        if outline.len() < 3 {
            return Region::default();
        }
        if signed_area(&outline) < 0.0 {
            outline.reverse();
        }
        Region {
            outlines: vec![outline],
        }
    }

    /// The union of any number of regions.
    pub fn union_of(regions: impl IntoIterator<Item = Region>) -> Region {
        Region::from_outlines(
            &Region::unmerged_union_of(regions).outlines,
            FillRule::NonZero,
        )
    }

    /// A cheap union, whose outlines may still cross. Use it only as an operand of
    /// [`Region::union`], [`Region::difference`] or [`Region::intersection`].
    pub fn unmerged_union_of(regions: impl IntoIterator<Item = Region>) -> Region {
        let outlines = regions.into_iter().flat_map(|region| region.outlines);
        Region {
            outlines: outlines.collect(),
        }
    }

    /// The area that is in either region.
    pub fn union(&self, other: &Region) -> Region {
        self.combined(other, OverlayRule::Union)
    }

    /// The area that is in this region and not in `other`.
    pub fn difference(&self, other: &Region) -> Region {
        self.combined(other, OverlayRule::Difference)
    }

    /// The area that is in both regions.
    pub fn intersection(&self, other: &Region) -> Region {
        self.combined(other, OverlayRule::Intersect)
    }

    fn combined(&self, other: &Region, operation: OverlayRule) -> Region {
        combine(
            &self.outlines,
            &other.outlines,
            operation,
            WindingRule::NonZero,
        )
    }

    /// The region with its edges moved out by `distance`, or in if that is negative. It is accurate
    /// only for a distance that is small beside the region's own features.
    pub fn offset(&self, distance: f32) -> Region {
        let outlines: Vec<_> = self
            .outlines
            .iter()
            .map(|outline| offset_outline(outline, distance))
            .collect();
        // A part that shrinks past nothing turns inside out. It then winds the other way, and so
        // the positive rule drops it.
        combine(&outlines, &[], OverlayRule::Subject, WindingRule::Positive)
    }

    /// The region with `transform` applied to every corner. That must not fold or mirror it.
    pub fn mapped(&self, transform: impl Fn(Vec2) -> Vec2) -> Region {
        let map_outline = |outline: &Outline| outline.iter().copied().map(&transform).collect();
        Region {
            outlines: self.outlines.iter().map(map_outline).collect(),
        }
    }

    pub fn outlines(&self) -> &[Vec<Vec2>] {
        &self.outlines
    }

    pub fn is_empty(&self) -> bool {
        self.outlines.is_empty()
    }

    pub fn area(&self) -> f32 {
        self.outlines
            .iter()
            .map(|outline| signed_area(outline))
            .sum()
    }

    /// Its minimum and maximum coordinates, unless it is empty.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        bounds_of(self.outlines.iter().flatten().copied())
    }

    /// Whether a point is inside, by the even-odd rule: it is if a ray from it toward +X crosses an
    /// odd number of sides.
    pub fn contains(&self, point: Vec2) -> bool {
        let mut is_inside = false;
        for (a, b) in self.outlines.iter().flat_map(|outline| sides(outline)) {
            let spans_ray = (a.y > point.y) != (b.y > point.y);
            if spans_ray && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y) {
                is_inside = !is_inside;
            }
        }
        is_inside
    }

    /// Its outlines as a path, which either fill rule fills alike.
    pub fn path(&self) -> Path {
        let contour = |outline: &Outline| Contour::straight(outline.iter().copied(), true);
        Path {
            contours: self.outlines.iter().map(contour).collect(),
        }
    }
}

/// The shoelace formula. Measuring from the first corner keeps it precise far from the origin.
fn signed_area(outline: &[Vec2]) -> f32 {
    let doubled_areas = sides(outline).map(|(a, b)| (a - outline[0]).perp_dot(b - outline[0]));
    doubled_areas.sum::<f32>() / 2.0
}

/// Moves each side of an outline outward by `distance`, with mitred corners.
fn offset_outline(outline: &[Vec2], distance: f32) -> Outline {
    let normals: Vec<_> = sides(outline)
        .map(|(a, b)| -(b - a).normalize_or_zero().perp())
        .collect();

    let mut moved = Vec::with_capacity(outline.len());
    for (index, &corner) in outline.iter().enumerate() {
        let before = normals[(index + normals.len() - 1) % normals.len()];
        let after = normals[index];
        let mitre = (before + after) / (1.0 + before.dot(after)).max(MIN_MITRE_DIVISOR);
        moved.push(corner + mitre * distance);
    }
    moved
}

/// Applies a boolean operation to two sets of outlines.
fn combine(
    subject: &[Outline],
    clip: &[Outline],
    operation: OverlayRule,
    winding: WindingRule,
) -> Region {
    let corners = || {
        finite_outlines(subject)
            .chain(finite_outlines(clip))
            .flatten()
    };
    let grid = Grid::fitted_to(corners().copied());

    let mut overlay = Overlay::<i32>::new(corners().count());
    for (outlines, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        for outline in finite_outlines(outlines) {
            overlay.add_path_iter(outline.iter().map(|&corner| grid.snap(corner)), role);
        }
    }

    let shapes = overlay.overlay(operation, winding);
    let restore = |outline: Vec<IntPoint<i32>>| {
        outline
            .into_iter()
            .map(|corner| grid.restore(corner))
            .collect()
    };
    Region {
        outlines: shapes.into_iter().flatten().map(restore).collect(),
    }
}

/// Leaves out any outline with an infinite or NaN corner, which has no place on a grid.
fn finite_outlines(outlines: &[Outline]) -> impl Iterator<Item = &Outline> {
    outlines
        .iter()
        .filter(|outline| outline.iter().all(|corner| corner.is_finite()))
}

/// The integer grid on which one operation is computed.
struct Grid {
    steps_per_unit: f32,
}

impl Grid {
    /// A grid about as fine as an `f32` is at the furthest point, so that points come back from it
    /// almost unmoved. Its scale is a power of two, so that scaling adds no error of its own.
    fn fitted_to(points: impl Iterator<Item = Vec2>) -> Grid {
        /// Keeps the scale finite when there are no points, or all are at the origin.
        const MIN_EXTENT: f32 = 1e-6;
        /// An `f32` with only these bits kept is rounded down to a power of two.
        const EXPONENT_BITS: u32 = 0x7f80_0000;
        /// Coordinates are then below 2²³, and an `f32` holds all such integers exactly.
        const STEPS: f32 = (1 << 22) as f32;

        let extent = points
            .map(|point| point.abs().max_element())
            .fold(MIN_EXTENT, f32::max);
        Grid {
            steps_per_unit: STEPS / f32::from_bits(extent.to_bits() & EXPONENT_BITS),
        }
    }

    fn snap(&self, point: Vec2) -> IntPoint<i32> {
        let steps = (point * self.steps_per_unit).round().as_ivec2();
        IntPoint::new(steps.x, steps.y)
    }

    fn restore(&self, point: IntPoint<i32>) -> Vec2 {
        Vec2::new(point.x as f32, point.y as f32) / self.steps_per_unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(min: f32, max: f32) -> Region {
        let corners = [[min, min], [min, max], [max, max], [max, min]];
        Region::from_simple_outline(corners.map(Vec2::from).into())
    }

    #[test]
    fn areas_add_up() {
        let a = square(0.0, 2.0);
        let b = square(1.0, 3.0);
        assert_eq!(a.union(&b).area(), 7.0);
        assert_eq!(a.difference(&b).area(), 3.0);
        assert_eq!(a.intersection(&b).area(), 1.0);
        assert_eq!(Region::union_of([a, b]).area(), 7.0);
    }

    #[test]
    fn an_offset_moves_every_side() {
        assert_eq!(square(0.0, 2.0).offset(0.5).area(), 9.0);
        assert_eq!(square(0.0, 2.0).offset(-0.5).area(), 1.0);
    }

    #[test]
    fn a_hole_is_outside() {
        let frame = square(0.0, 3.0).difference(&square(1.0, 2.0));
        assert_eq!(frame.area(), 8.0);
        assert!(!frame.contains(Vec2::splat(1.5)));
        assert!(frame.contains(Vec2::splat(0.5)));
    }

    #[test]
    fn an_outline_that_is_not_finite_is_ignored() {
        let broken = square(0.0, f32::INFINITY);
        assert_eq!(square(0.0, 2.0).union(&broken).area(), 4.0);
    }
}
