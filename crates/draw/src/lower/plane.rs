//! Plane equations: values that vary linearly across the screen, fitted to a polygon's corners.

use super::corner::Corner;
use glam::DVec2;
use std::hint::select_unpredictable;

/// Snapping moves a polygon's corners, so their depths are no longer exactly in one plane. A plane
/// still counts as fitting if its error at each corner is within the sum of two tolerances. The
/// first is the change in depth over this distance on the screen.
const DEPTH_TOLERANCE_PX: f64 = 1.0 / 96.0;
/// The second is this fraction of the depth, which covers rounding where there is no slope.
const DEPTH_TOLERANCE_RELATIVE: f64 = 2e-6;

/// A value that is a linear function of the position on the screen.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    at_origin: f64,
    /// The change for one pixel to the right, and for one pixel down.
    pub gradient: DVec2,
}

impl Plane {
    #[inline(always)]
    pub fn at(&self, point_px: DVec2) -> f64 {
        self.at_origin + self.gradient.dot(point_px)
    }

    /// The most that the value changes within one pixel, which is along a diagonal.
    #[inline]
    pub fn slope(&self) -> f64 {
        self.gradient.abs().element_sum()
    }

    /// How far the plane is from `value` at a corner.
    #[inline]
    pub fn error(&self, corner: &Corner, value: f32) -> f64 {
        (self.at(corner.position_px()) - f64::from(value)).abs()
    }
}

/// Fits planes to the values at a polygon's corners, by passing them through three of the corners.
pub struct PlaneFit<'a> {
    polygon: &'a [Corner],
    triangle: [&'a Corner; 3],
    /// The gradients of the barycentric weights of the triangle's second and third corners.
    weight_gradients: [DVec2; 2],
}

impl<'a> PlaneFit<'a> {
    /// # Panics
    ///
    /// If the polygon has no corners.
    #[inline]
    pub fn new(polygon: &'a [Corner]) -> PlaneFit<'a> {
        let triangle = large_triangle(polygon);
        let [a, b, c] = triangle.map(Corner::position_px);
        let per_doubled_area = 1.0 / (b - a).perp_dot(c - a);
        PlaneFit {
            polygon,
            triangle,
            weight_gradients: [
                (a - c).perp() * per_doubled_area,
                (b - a).perp() * per_doubled_area,
            ],
        }
    }

    /// The plane of the polygon's depth, or `None` if its corners are too far from any one plane.
    #[inline]
    pub fn depth(&self) -> Option<Plane> {
        let plane = self.plane_of(|corner| corner.depth);
        let tolerance = plane.slope() * DEPTH_TOLERANCE_PX
            + f64::from(self.polygon[0].depth) * DEPTH_TOLERANCE_RELATIVE;

        let fits = |corner: &Corner| plane.error(corner, corner.depth) <= tolerance;
        let is_flat = self.polygon.len() == 3 || self.polygon.iter().all(fits);
        is_flat.then_some(plane)
    }

    /// The plane of any value that corners have. It is not checked against the other corners.
    #[inline]
    pub fn plane_of(&self, value: impl Fn(&Corner) -> f32) -> Plane {
        let [a, b, c] = self.triangle.map(|corner| f64::from(value(corner)));
        let [b_gradient, c_gradient] = self.weight_gradients;
        let gradient = b_gradient * (b - a) + c_gradient * (c - a);
        Plane {
            at_origin: a - gradient.dot(self.triangle[0].position_px()),
            gradient,
        }
    }
}

/// Three corners that span most of a polygon. A plane through a small triangle would magnify its
/// rounding errors at the corners far outside it.
#[inline]
fn large_triangle(polygon: &[Corner]) -> [&Corner; 3] {
    if let [a, b, c] = polygon {
        return [a, b, c];
    }
    let first = &polygon[0];
    let offset = |corner: &Corner| (corner.position - first.position).as_i64vec2();
    let furthest = greatest(polygon, |corner| offset(corner).length_squared());
    let widest = greatest(polygon, |corner| {
        offset(corner).perp_dot(offset(furthest)).abs()
    });
    [first, furthest, widest]
}

/// The last corner at which a measure is greatest. The measure must be 0 at the first corner.
#[inline]
fn greatest(polygon: &[Corner], measure: impl Fn(&Corner) -> i64) -> &Corner {
    let mut best = &polygon[0];
    let mut best_value = 0;
    for corner in &polygon[1..] {
        let value = measure(corner);
        best = select_unpredictable(value >= best_value, corner, best);
        best_value = best_value.max(value);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lower::SUBPIXELS;
    use glam::IVec2;

    /// A square 8 pixels wide, with these depths clockwise from its top left corner.
    fn square(depths: [f32; 4]) -> Vec<Corner> {
        let corner = |(position_px, depth): ([i32; 2], f32)| Corner {
            position: IVec2::from(position_px) * SUBPIXELS,
            depth,
            ..Corner::default()
        };
        [[0, 0], [8, 0], [8, 8], [0, 8]]
            .into_iter()
            .zip(depths)
            .map(corner)
            .collect()
    }

    #[test]
    fn a_flat_polygon_gives_its_plane() {
        let plane = PlaneFit::new(&square([0.125, 0.25, 0.5, 0.375]))
            .depth()
            .unwrap();
        assert_eq!(plane.gradient, DVec2::new(0.125, 0.25) / 8.0);
        assert_eq!(plane.at(DVec2::splat(4.0)), 0.3125);
    }

    #[test]
    fn a_twisted_polygon_has_no_plane() {
        let twisted = square([0.25, 0.25, 0.25, 0.26]);
        assert!(PlaneFit::new(&twisted).depth().is_none());
    }
}
