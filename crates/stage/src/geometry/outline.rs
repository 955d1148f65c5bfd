//! Ellipses and rectangles in a plane, as polygons.

use super::level::Level;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_util::math::direction_deg;
use std::f32::consts::PI;
use std::ops::RangeInclusive;

/// The fewest and the most sides that an ellipse has.
const ELLIPSE_SIDES: RangeInclusive<f32> = 32.0..=96.0;

/// The number of sides, within `limits`, that a circle of this radius needs at a level of detail.
///
/// The middle of a side of a regular polygon with n sides is r (1 - cos(π/n)) inside its circle,
/// which is about r (π/n)² / 2. This solves that for n. A multiple of 4 puts a corner on each axis,
/// so the polygon is exactly as wide and as high as the circle.
pub(super) fn circle_sides(radius_m: f32, level: Level, limits: RangeInclusive<f32>) -> u32 {
    let needed = PI / (2.0 * level.error_m() / radius_m).sqrt();
    (needed.clamp(*limits.start(), *limits.end()) as u32).next_multiple_of(4)
}

/// The ellipse that fills a box of this centre and size.
pub(crate) fn ellipse(centre_m: Vec2, size_m: Vec2) -> Region {
    let count = circle_sides(size_m.max_element() / 2.0, Level::FULL, ELLIPSE_SIDES);
    let corner_m = |index: u32| {
        let angle_deg = 360.0 * index as f32 / count as f32;
        centre_m + direction_deg(angle_deg) * size_m / 2.0
    };
    Region::from_simple_outline((0..count).map(corner_m).collect())
}

/// The rectangle of this centre and size.
pub(crate) fn rectangle(centre_m: Vec2, size_m: Vec2) -> Region {
    let unit_square = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    let corners_m = unit_square.map(|corner| centre_m + Vec2::from(corner) * size_m);
    Region::from_simple_outline(corners_m.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_near;

    #[test]
    fn an_ellipse_fills_its_box_and_has_nearly_its_true_area() {
        let region = ellipse(Vec2::ZERO, Vec2::new(4.0, 2.0));
        let (low_m, high_m) = region.bounds().unwrap();
        assert!((high_m - low_m).abs_diff_eq(Vec2::new(4.0, 2.0), 1e-5));
        assert_near(region.area(), 2.0 * PI, 0.01);
    }
}
