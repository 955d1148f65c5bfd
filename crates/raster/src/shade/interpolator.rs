//! Perspective-correct interpolation: finds a polygon's distance, its varyings and the camera's ray
//! at any point of a block of 8×8 pixels.
//!
//! *Varyings* are the values that are interpolated between a polygon's corners, and `w` is the
//! distance along the line of sight. Points are in pixels from the block's top left corner, and
//! come sixteen at a time.

use crate::block_plane::BlockPlane;
use crate::varyings::Varyings;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Mat3, Vec3};
use reelwright_style::lanes::{Lanes, Triple};

/// A pixel's centre can lie outside a thin polygon, where the plane of `1/w` may fall to zero. This
/// keeps the distance finite.
const MIN_INVERSE_W: f32 = 1e-7;

/// A polygon's plane equations, measured from the corner of one block.
pub(super) struct Interpolator {
    /// The block's top left corner in its layer.
    pub corner_px: IVec2,
    pub inverse_w: BlockPlane,
    /// The four varyings, each times `1/w`.
    pub varyings: [BlockPlane; 4],
}

impl Interpolator {
    #[inline(always)]
    pub fn new(varyings: &Varyings, corner_px: IVec2) -> Interpolator {
        let planes = varyings.values.each_ref();
        Interpolator {
            corner_px,
            inverse_w: BlockPlane::new(&varyings.inverse_w, corner_px),
            varyings: planes.map(|plane| BlockPlane::new(plane, corner_px)),
        }
    }

    /// The first three varyings, each times `1/w`.
    #[inline(always)]
    pub fn triple_over_w<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Triple<f32x16<S>> {
        Triple(
            self.varyings[0].at(x, y),
            self.varyings[1].at(x, y),
            self.varyings[2].at(x, y),
        )
    }

    /// The polygon's distance along the line of sight, in metres.
    #[inline(always)]
    pub fn w<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        x.filled(1.0) / self.inverse_w.at(x, y).at_least(MIN_INVERSE_W)
    }

    /// The world-space offset from the camera that is seen at a point, at a `w` of one metre.
    #[inline(always)]
    pub fn ray<S: Simd>(
        &self,
        ray_from_pixel: Mat3,
        x: f32x16<S>,
        y: f32x16<S>,
    ) -> Triple<f32x16<S>> {
        let at_corner = ray_from_pixel * self.corner_px.as_vec2().extend(1.0);
        Triple::weighted(x, ray_from_pixel.x_axis)
            + Triple::splat(x, at_corner)
            + Triple::weighted(y, ray_from_pixel.y_axis)
    }

    /// The world-space offset from the camera to the polygon.
    #[inline(always)]
    pub fn offset_m<S: Simd>(
        &self,
        ray_from_pixel: Mat3,
        x: f32x16<S>,
        y: f32x16<S>,
    ) -> Triple<f32x16<S>> {
        self.ray(ray_from_pixel, x, y).scaled(self.w(x, y))
    }

    /// The plane of `dot(axis, ray)`. Times `w`, it gives the polygon's offset along that axis, for
    /// less work than the whole offset takes.
    #[inline(always)]
    pub fn ray_along(&self, ray_from_pixel: Mat3, axis: Vec3) -> BlockPlane {
        let coefficients = ray_from_pixel.transpose() * axis;
        BlockPlane {
            at_corner: coefficients.dot(self.corner_px.as_vec2().extend(1.0)),
            per_x: coefficients.x,
            per_y: coefficients.y,
        }
    }
}
