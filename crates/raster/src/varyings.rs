//! Plane equations for the values that vary across a polygon, such as its normal or its texture
//! coordinates. Shading languages call these values *varyings*.
//!
//! Each is stored times `1/w`, where `w` is the distance along the line of sight. That product is
//! linear across the screen, even in perspective.

use crate::pixel::PackedRgba;
use reelwright_draw::lower::{Corner, Plane, PlaneFit};
use std::sync::OnceLock;

/// A plane fits a corner if it is off by no more than it changes over this distance on the screen.
const TOLERANCE_PX: f64 = 1.0 / 32.0;
/// A plane of colour fits a corner if it is off by no more than half of an 8-bit step.
const COLOR_TOLERANCE: f64 = 0.5 / 255.0;

/// Which values a shader reads across a polygon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interpolated {
    Nothing,
    /// Only `1/w`.
    Distance,
    All,
}

/// The varyings of one polygon.
#[derive(Default)]
pub(crate) struct Varyings<'a> {
    pub inverse_w: Plane,
    /// The four components of [`Corner::varying`].
    pub values: [Plane; 4],
    /// The polygon's corners. For a triangle that was cut from a polygon, they are that polygon's.
    pub outline: &'a [Corner],
    /// The polygon's cel-shaded colour, if that is the same all over. It is computed lazily, by the
    /// first tile that needs it.
    pub uniform_color: OnceLock<Option<PackedRgba>>,
}

impl<'a> Varyings<'a> {
    /// Planes that are not `needed` are left at 0.
    #[inline]
    pub fn new(fit: &PlaneFit, outline: &'a [Corner], needed: Interpolated) -> Varyings<'a> {
        let mut values = [Plane::default(); 4];
        if needed == Interpolated::All {
            for (index, plane) in values.iter_mut().enumerate() {
                *plane = fit.plane_of(|corner| corner.varying[index]);
            }
        }
        Varyings {
            inverse_w: fit.plane_of(|corner| corner.inverse_w),
            values,
            outline,
            uniform_color: OnceLock::new(),
        }
    }

    /// Whether the planes give the values at all these corners. The planes pass through three of
    /// the corners, but a fourth corner's normal, for example, need not be on the same plane.
    pub fn fit_values_at(&self, corners: &[Corner]) -> bool {
        let max_slope = self.values.iter().map(Plane::slope).fold(0.0, f64::max);
        self.fit_within(corners, max_slope * TOLERANCE_PX)
    }

    /// As [`Varyings::fit_values_at`], for varyings that are a colour in 0..1.
    pub fn fit_colors_at(&self, corners: &[Corner]) -> bool {
        self.fit_within(corners, f64::from(corners[0].inverse_w) * COLOR_TOLERANCE)
    }

    fn fit_within(&self, corners: &[Corner], tolerance: f64) -> bool {
        corners.iter().all(|corner| {
            let mut planes_and_values = self.values.iter().zip(corner.varying.to_array());
            planes_and_values.all(|(plane, value)| plane.error(corner, value) <= tolerance)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::corners_at;

    /// Whether one plane fits a square with these greys, clockwise from its top left corner.
    fn greys_fit(greys: [f32; 4]) -> bool {
        let mut corners = corners_at(&[[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]]);
        for (corner, grey) in corners.iter_mut().zip(greys) {
            corner.inverse_w = 1.0;
            corner.varying = glam::Vec4::splat(grey);
        }
        Varyings::new(&PlaneFit::new(&corners), &corners, Interpolated::All).fit_colors_at(&corners)
    }

    #[test]
    fn a_colour_may_be_off_its_plane_by_half_a_step() {
        assert!(greys_fit([0.0, 0.25, 0.75, 0.5]));
        assert!(greys_fit([0.0, 0.25, 0.75 + 0.4 / 255.0, 0.5]));
        assert!(!greys_fit([0.0, 0.25, 0.75 + 0.6 / 255.0, 0.5]));
    }
}
