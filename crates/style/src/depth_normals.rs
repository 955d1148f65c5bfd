//! The texel format of the *depth-normal buffer*: a small picture that holds the distance and the
//! normal of the nearest surface in each texel. Ambient occlusion and bounced light are computed
//! from it. `depth_normals.wgsl` has the same formulas for the GPU.
//!
//! A texel is one 32-bit word, so that it fits an ordinary RGBA8 target:
//!
//! | bits  | hold                                                                        |
//! | ----- | --------------------------------------------------------------------------- |
//! | 31-14 | `1/w`, where `w` is the depth in metres: 4 bits of exponent, 14 of fraction |
//! | 13-7  | the normal's x, in octahedral coordinates                                   |
//! | 6-0   | its z                                                                       |
//!
//! A word of 0 means that nothing was drawn there.
//!
//! *Octahedral coordinates* project a world-space direction onto the octahedron
//! `|x| + |y| + |z| = 1`, and drop y. The upper half then fills a diamond in the square from -1 to
//! 1, and the lower half is folded out into that square's corners.

use crate::lanes::{Lanes, Triple};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};

/// The bits of the float 2⁻¹⁰. Four bits of exponent, counted from there, reach to just under 2⁶.
const EXPONENT_BIAS: u32 = 117 << 23;

/// `1/w` is clamped to within that range: from a kilometre away to 16 mm.
const MIN_INVERSE_W: f32 = 0.001;
const MAX_INVERSE_W: f32 = 63.0;

/// The low bits of an `f32`'s 23 of fraction that are dropped.
const DROPPED_FRACTION_BITS: u32 = 9;

/// The bits for each of the normal's two coordinates.
const COORDINATE_BITS: u32 = 7;
const COORDINATE_MASK: u32 = (1 << COORDINATE_BITS) - 1;

/// A coordinate from -1 to 1 is stored as 0 to 126, so that 0 is exact.
const COORDINATE_SCALE: f32 = 63.0;

/// Keeps a zero normal from dividing by zero.
const MIN_NORMAL_LENGTH: f32 = 1e-20;

/// Packs `1/w` and a normal of any length into a texel.
#[inline(always)]
pub fn pack_texel<S: Simd>(inverse_w: f32x16<S>, normal: Triple<f32x16<S>>) -> u32x16<S> {
    let clamped = inverse_w
        .at_least(MIN_INVERSE_W)
        .at_most(inverse_w.filled(MAX_INVERSE_W));
    let depth_bits = (clamped.bitcast::<u32x16<S>>() - EXPONENT_BIAS) >> DROPPED_FRACTION_BITS;

    let [x, z] = octahedral_coordinates(normal);
    (depth_bits << COORDINATE_BITS | pack_coordinate(x)) << COORDINATE_BITS | pack_coordinate(z)
}

/// A texel's `1/w`. An empty texel reads as a kilometre away.
#[inline(always)]
pub fn unpack_inverse_w<S: Simd>(texel: u32x16<S>) -> f32x16<S> {
    let depth_bits = texel >> (2 * COORDINATE_BITS);
    ((depth_bits << DROPPED_FRACTION_BITS) + EXPONENT_BIAS).bitcast()
}

/// A texel's unit normal.
#[inline(always)]
pub fn unpack_normal<S: Simd>(texel: u32x16<S>) -> Triple<f32x16<S>> {
    let x = unpack_coordinate(texel >> COORDINATE_BITS);
    let z = unpack_coordinate(texel);
    let y = x.filled(1.0) - x.magnitude() - z.magnitude();

    // Outside the diamond y is negative. Moving x and z that far toward 0 undoes the fold.
    let fold = (y * -1.0).at_least(0.0);
    Triple(x - with_sign_of(fold, x), y, z - with_sign_of(fold, z)).normalized()
}

#[inline(always)]
fn octahedral_coordinates<V: Lanes>(Triple(x, y, z): Triple<V>) -> [V; 2] {
    let length = (x.magnitude() + y.magnitude() + z.magnitude()).at_least(MIN_NORMAL_LENGTH);
    let x = x / length;
    let z = z / length;

    let one = x.filled(1.0);
    let folded_x = with_sign_of(one - z.magnitude(), x);
    let folded_z = with_sign_of(one - x.magnitude(), z);

    let zero = x.filled(0.0);
    [y.if_below(zero, folded_x, x), y.if_below(zero, folded_z, z)]
}

#[inline(always)]
fn pack_coordinate<S: Simd>(coordinate: f32x16<S>) -> u32x16<S> {
    let unsigned = (coordinate * 0.5 + 0.5).saturate();
    let rounded = (unsigned * (2.0 * COORDINATE_SCALE) + 0.5).to_int::<i32x16<S>>();
    rounded.bitcast()
}

/// Reads the coordinate in the lowest bits.
#[inline(always)]
fn unpack_coordinate<S: Simd>(bits: u32x16<S>) -> f32x16<S> {
    let stored = (bits & COORDINATE_MASK).bitcast::<i32x16<S>>();
    stored.to_float::<f32x16<S>>() * (1.0 / COORDINATE_SCALE) - 1.0
}

/// `value`, negated in the lanes where `sign` is below 0.
#[inline(always)]
fn with_sign_of<V: Lanes>(value: V, sign: V) -> V {
    sign.if_below(sign.filled(0.0), value * -1.0, value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};
    use glam::Vec3;
    use reelwright_util::math::heading;

    fn round_trip<S: Simd>(simd: S, inverse_w: f32, normal: Vec3) -> (f32, Vec3) {
        let inverse_w = f32x16::splat(simd, inverse_w);
        let texel = pack_texel(inverse_w, Triple::splat(inverse_w, normal));
        let Triple(x, y, z) = unpack_normal(texel);
        (unpack_inverse_w(texel)[0], Vec3::new(x[0], y[0], z[0]))
    }

    #[test]
    fn a_texel_keeps_its_depth_to_fourteen_bits_and_its_normal_to_two_degrees() {
        for step in 0..2000 {
            let normal = heading(step as f32 * 37.0, (step % 181 - 90) as f32);
            let inverse_w = 0.002 + step as f32 * 0.02;

            let (found_inverse_w, found_normal) =
                dispatch!(Level::new(), simd => round_trip(simd, inverse_w, normal * 3.0));
            assert!((found_inverse_w / inverse_w - 1.0).abs() < 7e-5);
            assert!(normal.distance(found_normal) < 0.035, "{normal}");
        }
    }
}
