//! Plane equations within one block of 8×8 pixels, and the depth test between two of them.
//!
//! A *plane* is a value, such as depth, that is a linear function of the position on the screen.
//! A polygon's planes are in `f64` and measured from the layer's corner. Measured from a block's
//! corner instead, `f32` is precise enough.

use crate::grid::{BLOCK_PX, LINES_PER_PX, SAMPLE_X_PX};
use crate::mask::{self, Mask};
use crate::pixel::lane_indices;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u8x32};
use glam::IVec2;
use reelwright_draw::lower::Plane;

/// Stands in for a slope of 0, which cannot be divided by.
const MIN_SLOPE: f32 = 1e-20;

/// The value `at_corner + x × per_x + y × per_y`, with `x` and `y` in pixels from a block's top
/// left corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct BlockPlane {
    pub at_corner: f32,
    pub per_x: f32,
    pub per_y: f32,
}

impl BlockPlane {
    /// A layer's plane, measured from the block whose top left corner is `corner_px`.
    #[inline(always)]
    pub fn new(plane: &Plane, corner_px: IVec2) -> BlockPlane {
        BlockPlane {
            at_corner: plane.at(corner_px.as_dvec2()) as f32,
            per_x: plane.gradient.x as f32,
            per_y: plane.gradient.y as f32,
        }
    }

    /// The value at sixteen points.
    #[inline(always)]
    pub fn at<S: Simd>(self, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        x * self.per_x + (y * self.per_y + self.at_corner)
    }

    /// The minimum and the maximum value in the block.
    #[inline(always)]
    pub fn range(self) -> (f32, f32) {
        let half_px = BLOCK_PX as f32 / 2.0;
        let at_centre = self.at_corner + (self.per_x + self.per_y) * half_px;
        let to_corner = (self.per_x.abs() + self.per_y.abs()) * half_px;
        (at_centre - to_corner, at_centre + to_corner)
    }

    /// The samples at which this value is at least `other`. For depth, where greater is nearer,
    /// those are the samples that pass the depth test.
    #[inline(always)]
    pub fn samples_at_least<S: Simd>(self, simd: S, other: BlockPlane) -> Mask<S> {
        let difference = BlockPlane {
            at_corner: self.at_corner - other.at_corner,
            per_x: self.per_x - other.per_x,
            per_y: self.per_y - other.per_y,
        };

        // Most pairs of planes do not cross within a block.
        let (min, max) = difference.range();
        if min >= 0.0 || max < 0.0 {
            return u8x32::splat(simd, if min >= 0.0 { u8::MAX } else { 0 });
        }
        difference.non_negative_samples(simd)
    }

    /// The samples at which the value is 0 or more. Along each line of samples the value is
    /// `at_left + x × per_x`, which changes sign at `x = −at_left / per_x`. So one crossing for
    /// each line settles all 256 samples.
    #[inline(always)]
    fn non_negative_samples<S: Simd>(self, simd: S) -> Mask<S> {
        let slope = if self.per_x.abs() < MIN_SLOPE {
            MIN_SLOPE.copysign(self.per_x)
        } else {
            self.per_x
        };
        let crossing_per_value = -1.0 / slope;

        // A vector holds sixteen lines, which is half of the block.
        let line_y = (lane_indices(simd).to_float::<f32x16<S>>() + 0.5) / LINES_PER_PX as f32;
        let mut first_columns = [lane_indices(simd); 2];
        for (half, columns) in first_columns.iter_mut().enumerate() {
            let at_left = (line_y + (half * BLOCK_PX / 2) as f32) * self.per_y + self.at_corner;
            let x = at_left * crossing_per_value - f32x16::simd_from(simd, SAMPLE_X_PX);
            *columns = x.max(0.0).min(BLOCK_PX as f32).ceil().to_int();
        }

        let right_of_crossing = mask::from_columns(mask::columns_as_bytes(first_columns));
        let rises_to_the_right = crossing_per_value < 0.0;
        right_of_crossing ^ if rises_to_the_right { 0 } else { u8::MAX }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::{ALL_SAMPLES, StoredMask};
    use fearless_simd::{Level, dispatch};

    fn plane(at_corner: f32, per_x: f32, per_y: f32) -> BlockPlane {
        BlockPlane {
            at_corner,
            per_x,
            per_y,
        }
    }

    fn samples_at_least(a: BlockPlane, b: BlockPlane) -> StoredMask {
        dispatch!(Level::new(), simd => a.samples_at_least(simd, b).to_array())
    }

    #[test]
    fn the_range_is_found_at_the_corners() {
        assert_eq!(plane(1.0, 2.0, -1.0).range(), (-7.0, 17.0));
    }

    #[test]
    fn a_tie_passes() {
        let sloping = plane(0.5, 0.01, 0.02);
        assert_eq!(samples_at_least(sloping, sloping), ALL_SAMPLES);
    }

    #[test]
    fn crossing_planes_are_compared_at_every_sample() {
        let planes = [
            plane(-3.3, 1.0, 0.25),
            plane(3.3, -1.0, 0.25),
            plane(-3.3, 0.0, 1.0),
        ];
        for plane in planes {
            let mask = samples_at_least(plane, BlockPlane::default());
            for (line, bits) in mask.into_iter().enumerate() {
                for column in 0..BLOCK_PX {
                    let x = column as f32 + SAMPLE_X_PX[line % LINES_PER_PX];
                    let y = (line as f32 + 0.5) / LINES_PER_PX as f32;
                    let value = plane.at_corner + x * plane.per_x + y * plane.per_y;
                    assert_eq!(bits >> column & 1 == 1, value >= 0.0, "at ({x}, {y})");
                }
            }
        }
    }
}
