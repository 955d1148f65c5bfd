//! Reads a depth-normal buffer: a small picture that holds, in each texel, the distance and the
//! normal of the surface that the camera sees there. A texel of 0 shows no surface.

use crate::pixel::{centres_x, centres_y};
use crate::sample::read_clamped;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Mat3;
use reelwright_draw::{Camera, Picture};
use reelwright_style::depth_normals;
use reelwright_style::lanes::{Lanes, Triple};

/// A depth-normal buffer, and the camera that it was drawn through.
pub(crate) struct DepthNormals<'a> {
    pub(super) picture: &'a Picture,
    pub(super) focal_px: f32,
    ray_from_pixel: Mat3,
}

/// The points of surface that sixteen texels show.
pub(super) struct SurfacePoints<S: Simd> {
    pub texels: u32x16<S>,
    /// One over the distance along the line of sight, in metres.
    pub inverse_w: f32x16<S>,
    /// The world-space offset from the camera.
    pub offset_m: Triple<f32x16<S>>,
}

impl<S: Simd> SurfacePoints<S> {
    /// The world-space unit normals.
    #[inline(always)]
    pub fn normal(&self) -> Triple<f32x16<S>> {
        depth_normals::unpack_normal(self.texels)
    }
}

impl<'a> DepthNormals<'a> {
    pub fn new(picture: &'a Picture, camera: &Camera) -> DepthNormals<'a> {
        DepthNormals {
            picture,
            focal_px: camera.focal_px,
            ray_from_pixel: camera.ray_from_pixel(),
        }
    }

    /// The points in two rows of eight texels. Outside the buffer, its border repeats.
    #[inline(always)]
    pub(super) fn rows<S: Simd>(&self, simd: S, first_column: i32, row: i32) -> SurfacePoints<S> {
        let texels = read_clamped(simd, self.picture, first_column, row);
        let x = centres_x(simd, first_column);
        self.decode(texels, x, centres_y(simd, row))
    }

    /// The points in any sixteen texels, whose centres are at `x` and `y`.
    #[inline(always)]
    pub(super) fn decode<S: Simd>(
        &self,
        texels: u32x16<S>,
        x: f32x16<S>,
        y: f32x16<S>,
    ) -> SurfacePoints<S> {
        let inverse_w = depth_normals::unpack_inverse_w(texels);
        let ray = Triple::weighted(x, self.ray_from_pixel.x_axis)
            + Triple::splat(x, self.ray_from_pixel.z_axis)
            + Triple::weighted(y, self.ray_from_pixel.y_axis);
        SurfacePoints {
            texels,
            inverse_w,
            offset_m: ray.scaled(x.filled(1.0) / inverse_w),
        }
    }
}
