//! Values that are linear across the screen, and how they are found from a polygon's corners.

use super::{Corner, SUBPIXELS};
use glam::DVec2;

/// A polygon has one depth plane if that gives each corner's depth to within what it changes by over this much of a
/// pixel, or to within this share of it, which covers rounding where there is no slope.
const DEPTH_SLACK_PX: f64 = 1.0 / 96.0;
const DEPTH_SLACK: f64 = 2e-6;

/// A value that is linear across the screen.
#[derive(Clone, Copy, Default)]
pub struct Plane {
    at_origin: f64,
    /// What it gains over a pixel, across and down.
    pub gradient: DVec2,
}

impl Plane {
    #[inline(always)]
    pub fn at(&self, point_px: DVec2) -> f64 {
        self.at_origin + self.gradient.dot(point_px)
    }

    /// The most that it changes across a pixel.
    #[inline]
    pub fn slope(&self) -> f64 {
        self.gradient.abs().element_sum()
    }

    /// How far it is from a value at a corner.
    #[inline]
    pub fn error(&self, corner: &Corner, value: f32) -> f64 {
        (self.at(corner.px()) - f64::from(value)).abs()
    }
}

impl Corner {
    #[inline]
    pub fn px(&self) -> DVec2 {
        self.position.as_dvec2() / f64::from(SUBPIXELS)
    }

    /// One over the distance in metres at which it is tested.
    pub fn nearness(&self) -> f32 {
        self.depth / super::sink::DEPTH_AT_ONE_METRE as f32
    }
}

/// Fits planes through three of a polygon's corners.
pub struct PlaneFit<'a> {
    all: &'a [Corner],
    corners: [&'a Corner; 3],
    /// How the weights of the second and third change per pixel.
    weight_gradients: [DVec2; 2],
}

impl<'a> PlaneFit<'a> {
    /// Takes three that are far apart, so that no other corner is far outside them.
    pub fn new(all: &'a [Corner]) -> PlaneFit<'a> {
        let offset = |corner: &Corner| (corner.position - all[0].position).as_i64vec2();
        let best = |score: &dyn Fn(&Corner) -> i64| {
            all[1..]
                .iter()
                .max_by_key(|corner| score(corner))
                .unwrap_or(&all[0])
        };
        let corners = if let [a, b, c] = all {
            [a, b, c]
        } else {
            let far = best(&|corner| offset(corner).length_squared());
            [
                &all[0],
                far,
                best(&|corner| offset(corner).perp_dot(offset(far)).abs()),
            ]
        };
        let [a, b, c] = corners.map(Corner::px);
        let inverse_area = 1.0 / (b - a).perp_dot(c - a);
        PlaneFit {
            all,
            corners,
            weight_gradients: [(a - c).perp() * inverse_area, (b - a).perp() * inverse_area],
        }
    }

    /// None if the polygon is too far from flat to have one.
    pub fn depth(&self) -> Option<Plane> {
        let plane = self.of(|corner| corner.depth);
        let slack = plane.slope() * DEPTH_SLACK_PX + f64::from(self.all[0].depth) * DEPTH_SLACK;
        (self.all.len() == 3
            || self
                .all
                .iter()
                .all(|corner| plane.error(corner, corner.depth) <= slack))
        .then_some(plane)
    }

    pub fn of(&self, value: impl Fn(&Corner) -> f32) -> Plane {
        let [a, b, c] = self.corners.map(|corner| f64::from(value(corner)));
        let gradient = self.weight_gradients[0] * (b - a) + self.weight_gradients[1] * (c - a);
        Plane {
            at_origin: a - gradient.dot(self.corners[0].px()),
            gradient,
        }
    }
}
