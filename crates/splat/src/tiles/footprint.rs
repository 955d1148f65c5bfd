//! Finds the pixels that a projected splat covers, and its alpha at each.
//!
//! This is the innermost loop of both drawing and fitting. It works on *strips*: runs of eight
//! pixels side by side, one in each lane of a SIMD vector. Everything is inlined by force, because
//! vector code is only fast inside the function that enables its instruction set.

use super::grid::{LANES, STRIPS_PER_TILE, TILE_PX};
use crate::projection::ProjectedSplat;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;
use reelwright_style::lanes::Lanes;
use std::ops::Range;

/// Alpha is clamped to this, so that the splats behind still get a gradient.
pub(crate) const MAX_ALPHA: f32 = 0.99;

/// The series for eˣ is accurate only near 0, so exponents are divided by this first.
const EXPONENT_DIVISOR: f32 = 16.0;

/// Below this the truncated series would start to rise again. It stands for e⁻²⁰.
const MIN_DIVIDED_EXPONENT: f32 = -1.25;

/// Each row's number as a float, which saves a conversion in the loop.
const ROW_OFFSETS_PX: [f32; TILE_PX] = [
    0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
];

const LANE_CENTRES_PX: [f32; LANES] = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5];

/// A stretch of the picture's x axis, or of its y axis.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    from_px: f32,
    to_px: f32,
}

impl Span {
    /// What is within `reach_px` of `centre_px`.
    #[inline(always)]
    pub fn around(centre_px: f32, reach_px: f32) -> Span {
        Span {
            from_px: centre_px - reach_px,
            to_px: centre_px + reach_px,
        }
    }

    /// Of `count` pixels that start at `first_px`, those whose centres are in the span.
    #[inline(always)]
    pub fn pixels(self, first_px: f32, count: usize) -> Range<usize> {
        let index = |at_px: f32| ((at_px - first_px + 0.5) as i32).clamp(0, count as i32) as usize;
        index(self.from_px)..index(self.to_px)
    }
}

/// The values of y at which a splat may show in `width` columns of pixels that start at `left_px`.
#[inline(always)]
pub(crate) fn vertical_span(splat: &ProjectedSplat, left_px: f32, width: usize) -> Span {
    // The point of each column where the splat is densest lies on a line through its centre. No
    // column of the ellipse reaches further from that line than the middle column does.
    let densest_y_px = |x_px: f32| (splat.centre_px.x - x_px) * (splat.conic.y / splat.conic.z);
    let at_left_px = densest_y_px(left_px + 0.5);
    let at_right_px = densest_y_px(left_px + width as f32 - 0.5);

    let top_px = at_left_px.at_most(at_right_px) - splat.column_reach_px;
    let bottom_px = at_left_px.at_least(at_right_px) + splat.column_reach_px;
    Span {
        from_px: splat.centre_px.y + top_px.at_least(-splat.reach_px.y),
        to_px: splat.centre_px.y + bottom_px.at_most(splat.reach_px.y),
    }
}

/// A splat on one strip of a tile.
#[derive(Clone, Copy)]
pub(crate) struct StripSample<S: Simd> {
    /// The strip's index in its tile.
    pub strip: usize,
    /// How far to the right of the splat's centre each pixel is.
    pub x_px: f32x8<S>,
    /// How far below the splat's centre the strip is.
    pub y_px: f32,
    pub alpha: f32x8<S>,
}

/// Calls `visit` for each strip that a splat may touch in the tile whose top left corner is at
/// `origin_px`. Alphas below `min_alpha` become 0.
#[inline(always)]
pub(crate) fn visit_strips<S: Simd>(
    simd: S,
    splat: &ProjectedSplat,
    origin_px: Vec2,
    min_alpha: f32,
    mut visit: impl FnMut(StripSample<S>),
) {
    let columns = Span::around(splat.centre_px.x, splat.reach_px.x).pixels(origin_px.x, TILE_PX);
    let mut alphas = [f32x8::splat(simd, 0.0); TILE_PX];

    // A tile is two strips wide, so it has a left half and a right half.
    for half in columns.start / LANES..columns.end.div_ceil(LANES) {
        let left_px = origin_px.x + (half * LANES) as f32;
        let rows = vertical_span(splat, left_px, LANES).pixels(origin_px.y, TILE_PX);
        let x_px = f32x8::simd_from(simd, LANE_CENTRES_PX) + (left_px - splat.centre_px.x);
        let first_y_px = origin_px.y + 0.5 - splat.centre_px.y;

        // The Gaussian's exponent is a quadratic in y, whose coefficients hold for every row.
        let conic = splat.conic * (-0.5 / EXPONENT_DIVISOR);
        let constant = x_px * x_px * conic.x;
        let linear = x_px * (2.0 * conic.y);

        // Each row's alpha is one long chain of dependent operations. In a loop of their own, the
        // processor overlaps several. Each `%` changes no index, but removes a bounds check.
        for row in rows.clone() {
            let y_px = first_y_px + ROW_OFFSETS_PX[row % TILE_PX];
            let exponent = constant + (linear + y_px * conic.z) * y_px;
            let alpha = (exp_of_divided(exponent) * splat.opacity).min(MAX_ALPHA);
            alphas[row % TILE_PX] =
                alpha.if_below(alpha.filled(min_alpha), alpha.filled(0.0), alpha);
        }
        for row in rows.map(|row| row % TILE_PX) {
            visit(StripSample {
                strip: (row * (TILE_PX / LANES) + half) % STRIPS_PER_TILE,
                x_px,
                y_px: first_y_px + ROW_OFFSETS_PX[row],
                alpha: alphas[row],
            });
        }
    }
}

/// e to a power that is not above 0, and that has been divided by [`EXPONENT_DIVISOR`]. It takes
/// five terms of Taylor's series, and squares their sum four times.
#[inline(always)]
fn exp_of_divided<S: Simd>(exponent: f32x8<S>) -> f32x8<S> {
    let x = exponent.max(MIN_DIVIDED_EXPONENT);
    let square = x * x;
    let sixteenth_root = (x + 1.0) + square * ((x * (1.0 / 6.0) + 0.5) + square * (1.0 / 24.0));
    let eighth_root = sixteenth_root * sixteenth_root;
    let fourth_root = eighth_root * eighth_root;
    (fourth_root * fourth_root) * (fourth_root * fourth_root)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use reelwright_util::libm;

    #[test]
    fn a_span_holds_the_pixels_whose_centres_are_in_it() {
        assert_eq!(Span::around(20.0, 1.6).pixels(16.0, 16), 2..6);
        assert_eq!(Span::around(20.0, 100.0).pixels(16.0, 16), 0..16);
        assert!(Span::around(20.0, 0.4).pixels(16.0, 16).is_empty());
    }

    #[test]
    fn the_series_is_close_to_the_exponential() {
        let exponents = [0.0, -0.1, -0.5, -1.0, -2.0, -5.0, -10.0, -1000.0];
        let divided = exponents.map(|exponent| exponent / EXPONENT_DIVISOR);
        let results = dispatch!(Level::new(), simd => {
            exp_of_divided(f32x8::simd_from(simd, divided)).to_array()
        });
        for (exponent, result) in exponents.into_iter().zip(results) {
            assert!((result - libm::expf(exponent)).abs() < 1e-4, "{exponent}");
        }
    }
}
