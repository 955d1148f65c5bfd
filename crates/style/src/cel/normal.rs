//! A surface's normal at a pixel, with its screen-space derivatives. Cel shading cuts light into
//! bands by the normal's direction, and the derivatives say how to blend a band's edge over exactly
//! one pixel. `normal.wgsl` has the same formulas for the GPU.
//!
//! Normals are in world space.

use super::quantize::quantize;
use crate::lanes::{Lanes, Triple};
use glam::Vec3;
use reelwright_draw::Camera;

/// The unit normal at a pixel, and how much it changes to the next pixel right and down.
#[derive(Clone, Copy)]
pub struct Normal<V> {
    pub unit: Triple<V>,
    pub per_x: Triple<V>,
    pub per_y: Triple<V>,
}

/// The linear function `dot(normal, axis) + offset`. A new band starts wherever it passes a whole
/// number.
pub struct Ramp<V> {
    pub axis: Triple<V>,
    pub offset: f32,
}

impl Ramp<f32> {
    /// The function's value for a unit normal.
    pub fn at(&self, normal: Vec3) -> f32 {
        self.axis.dot(normal.into()) + self.offset
    }
}

impl<V: Lanes> Normal<V> {
    /// The normal of a curved surface, from an interpolated vector of any length and its
    /// derivatives.
    #[inline(always)]
    pub fn curved(raw: Triple<V>, raw_per_x: Triple<V>, raw_per_y: Triple<V>) -> Self {
        let inverse_length = raw.inverse_length();
        let unit = raw.scaled(inverse_length);

        // The derivative of `v / |v|` is the part of `dv` at right angles to `v`, over `|v|`.
        let per_x = (raw_per_x - unit.scaled(unit.dot(raw_per_x))).scaled(inverse_length);
        let per_y = (raw_per_y - unit.scaled(unit.dot(raw_per_y))).scaled(inverse_length);
        Normal { unit, per_x, per_y }
    }

    /// Which band of `ramp` the pixel is in, from 0 to `max_level`. It is fractional only for a
    /// pixel that an edge crosses.
    #[inline(always)]
    pub(super) fn band(self, ramp: Ramp<V>, max_level: f32) -> V {
        let Ramp { axis, offset } = ramp;
        let change_per_px = self.per_x.dot(axis).magnitude() + self.per_y.dot(axis).magnitude();
        quantize(self.unit.dot(axis) + offset, change_per_px, max_level)
    }
}

impl Normal<f32> {
    /// The normal of a flat face, which is the same at every pixel.
    pub fn flat(unit: Vec3) -> Self {
        Normal {
            unit: unit.into(),
            per_x: Vec3::ZERO.into(),
            per_y: Vec3::ZERO.into(),
        }
    }
}

/// The direction of a normal that [`Camera::packed_normal`] has packed into two numbers. The result
/// is not of unit length.
#[inline(always)]
pub fn unpacked_normal<V: Lanes>(camera: &Camera, across: V, up: V) -> Triple<V> {
    // The inverse of a stereographic projection is `(2x, 2y, x² + y² - 1) / (x² + y² + 1)`. Only
    // the direction is wanted, so the divisor is replaced by 2.
    let ahead = (across * across + up * up - 1.0) * 0.5;
    Triple::weighted(across, camera.right)
        + Triple::weighted(up, camera.up)
        + Triple::weighted(ahead, camera.forward)
}
