//! Areas of the plane, and their unions, differences and intersections.

use crate::Path;
use crate::art::FillRule;
use crate::path::{Contour, Knot};
use glam::Vec2;
use i_overlay::core::fill_rule::FillRule as Winding;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use reelwright_util::polygon::sides;

/// An area bounded by outlines that do not cross. Outer ones have a positive area and holes a negative one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    outlines: Vec<Vec<Vec2>>,
}

impl Region {
    /// The inside of outlines that may cross and nest in any way.
    pub fn enclosed(outlines: &[Vec<Vec2>], rule: FillRule) -> Region {
        let winding = if rule == FillRule::EvenOdd {
            Winding::EvenOdd
        } else {
            Winding::NonZero
        };
        combine(outlines, &[], OverlayRule::Subject, winding)
    }

    /// The inside of one outline, of either winding, that is known not to cross itself.
    pub fn simple(mut outline: Vec<Vec2>) -> Region {
        if area_of(&outline) < 0.0 {
            outline.reverse();
        }
        Region {
            outlines: if outline.len() < 3 {
                Vec::new()
            } else {
                vec![outline]
            },
        }
    }

    /// All that any of `regions` covers.
    pub fn union_of(regions: impl IntoIterator<Item = Region>) -> Region {
        let outlines: Vec<_> = regions
            .into_iter()
            .flat_map(|region| region.outlines)
            .collect();
        Region::enclosed(&outlines, FillRule::NonZero)
    }

    /// The same, left unmerged. That is enough for [`Region::minus`], [`Region::within`] and [`Region::plus`].
    pub fn overlapping(regions: impl IntoIterator<Item = Region>) -> Region {
        Region {
            outlines: regions
                .into_iter()
                .flat_map(|region| region.outlines)
                .collect(),
        }
    }

    pub fn plus(&self, other: &Region) -> Region {
        combine(
            &self.outlines,
            &other.outlines,
            OverlayRule::Union,
            Winding::NonZero,
        )
    }

    pub fn minus(&self, other: &Region) -> Region {
        combine(
            &self.outlines,
            &other.outlines,
            OverlayRule::Difference,
            Winding::NonZero,
        )
    }

    pub fn within(&self, other: &Region) -> Region {
        combine(
            &self.outlines,
            &other.outlines,
            OverlayRule::Intersect,
            Winding::NonZero,
        )
    }

    /// The region with its edges moved out by `distance`, or in if that is negative. It is meant for distances that
    /// are small beside the region's own features.
    pub fn grown(&self, distance: f32) -> Region {
        let grow = |outline: &Vec<Vec2>| {
            let normals: Vec<_> = sides(outline)
                .map(|(a, b)| -(b - a).normalize_or_zero().perp())
                .collect();
            let mitre = |index: usize| {
                let (before, after) = (
                    normals[(index + normals.len() - 1) % normals.len()],
                    normals[index],
                );
                (before + after) / (1.0 + before.dot(after)).max(0.5)
            };
            outline
                .iter()
                .enumerate()
                .map(|(index, &point)| point + mitre(index) * distance)
                .collect()
        };
        // Loops that turn inside out wind the wrong way, and are dropped.
        combine(
            &self.outlines.iter().map(grow).collect::<Vec<_>>(),
            &[],
            OverlayRule::Subject,
            Winding::Positive,
        )
    }

    /// The region with every corner moved by `place`, which must not fold or mirror it.
    pub fn mapped(&self, place: impl Fn(Vec2) -> Vec2) -> Region {
        Region {
            outlines: self
                .outlines
                .iter()
                .map(|outline| outline.iter().map(|&p| place(p)).collect())
                .collect(),
        }
    }

    pub fn outlines(&self) -> &[Vec<Vec2>] {
        &self.outlines
    }

    pub fn is_empty(&self) -> bool {
        self.outlines.is_empty()
    }

    pub fn area(&self) -> f32 {
        self.outlines.iter().map(|outline| area_of(outline)).sum()
    }

    /// Its least and greatest coordinates.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.outlines
            .iter()
            .flatten()
            .map(|&point| (point, point))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let crosses = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        self.outlines
            .iter()
            .flat_map(|outline| sides(outline))
            .filter(crosses)
            .count()
            % 2
            == 1
    }

    pub fn path(&self) -> Path {
        let contour = |outline: &Vec<Vec2>| Contour {
            knots: outline.iter().copied().map(Knot::corner).collect(),
            closed: true,
        };
        Path {
            contours: self.outlines.iter().map(contour).collect(),
        }
    }
}

fn area_of(outline: &[Vec2]) -> f32 {
    sides(outline)
        .map(|(a, b)| (a - outline[0]).perp_dot(b - outline[0]))
        .sum::<f32>()
        / 2.0
}

/// Works on integers, so the result is the same everywhere. The grid is a power of two as fine as an `f32` at the
/// furthest corner, so points that are not new come back almost unmoved.
fn combine(
    subject: &[Vec<Vec2>],
    other: &[Vec<Vec2>],
    operation: OverlayRule,
    winding: Winding,
) -> Region {
    const EXPONENT_BITS: u32 = 0x7f80_0000;
    let sound = |outline: &&Vec<Vec2>| outline.iter().all(|point| point.is_finite());
    let points = || subject.iter().chain(other).filter(sound).flatten();
    let furthest = points()
        .map(|point| point.abs().max_element())
        .fold(1e-6, f32::max);
    let steps_per_unit = (1 << 22) as f32 / f32::from_bits(furthest.to_bits() & EXPONENT_BITS);
    let mut overlay = Overlay::<i32>::new(points().count());
    for (outlines, role) in [(subject, ShapeType::Subject), (other, ShapeType::Clip)] {
        for outline in outlines.iter().filter(sound) {
            let snapped = outline
                .iter()
                .map(|&point| (point * steps_per_unit).round().as_ivec2());
            overlay.add_path_iter(snapped.map(|point| IntPoint::new(point.x, point.y)), role);
        }
    }
    let restore = |point: IntPoint<i32>| Vec2::new(point.x as f32, point.y as f32) / steps_per_unit;
    let shapes = overlay.overlay(operation, winding);
    Region {
        outlines: shapes
            .into_iter()
            .flatten()
            .map(|outline| outline.into_iter().map(restore).collect())
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(low: f32, high: f32) -> Region {
        Region::simple(
            [(low, low), (low, high), (high, high), (high, low)]
                .map(Vec2::from)
                .into(),
        )
    }

    #[test]
    fn areas_add_up() {
        let (a, b) = (square(0.0, 2.0), square(1.0, 3.0));
        assert_eq!(
            [a.plus(&b).area(), a.minus(&b).area(), a.within(&b).area()],
            [7.0, 3.0, 1.0]
        );
        assert_eq!([a.grown(0.5).area(), a.grown(-0.5).area()], [9.0, 1.0]);
    }

    #[test]
    fn a_hole_is_outside() {
        let frame = square(0.0, 3.0).minus(&square(1.0, 2.0));
        assert_eq!(
            (
                frame.area(),
                frame.contains(Vec2::splat(1.5)),
                frame.contains(Vec2::splat(0.5))
            ),
            (8.0, false, true)
        );
    }
}
