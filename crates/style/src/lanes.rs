//! Lets a formula be written once, and run on one `f32` or on a SIMD vector of them.
//!
//! A *lane* is one element of a SIMD vector, and usually stands for one pixel. Only operations that
//! IEEE 754 defines to the last bit are offered, so a formula gives the same result at any width
//! and on any instruction set.
//!
//! Everything is `#[inline(always)]`, as is every formula built on it. The instruction set is
//! chosen at run time, and vector code is fast only when it is inlined into the function that
//! enables that set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16};
use glam::{Mat3, Vec3};
use std::ops::{Add, Div, Mul, Sub};

/// Keeps the inverse length of a zero vector finite.
const MIN_LENGTH_SQUARED: f32 = 1e-30;

/// One or more `f32`s, to which each operation is applied alike.
///
/// The methods avoid the usual names (`splat`, `sqrt`, `floor`, `abs`, `max`, `min`), which would
/// be ambiguous wherever `fearless_simd`'s own traits are in scope too.
pub trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// `value` in every lane. The numbers in `self` are ignored: a vector can only be made from a
    /// token that proves its instruction set is present, and `self` carries that token.
    fn filled(self, value: f32) -> Self;

    /// The square root.
    fn root(self) -> Self;

    /// The floor, which rounds toward negative infinity.
    fn whole_part(self) -> Self;

    /// The absolute value.
    fn magnitude(self) -> Self;

    /// `then` in the lanes where `self < limit`, and `otherwise` in the rest, NaN included.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// Whether any lane is above `limit`.
    fn is_any_above(self, limit: f32) -> bool;

    /// Calls `each` on one lane at a time, for what has no vector form, such as reading a table.
    fn lane_by_lane<const N: usize>(self, each: impl Fn(f32) -> [f32; N]) -> [Self; N];

    /// The greater of `self` and `min`. NaN becomes `min`, on every instruction set.
    #[inline(always)]
    fn at_least(self, min: f32) -> Self {
        let min = self.filled(min);
        min.if_below(self, self, min)
    }

    /// The lesser of `self` and `max`. NaN becomes `max`.
    #[inline(always)]
    fn at_most(self, max: Self) -> Self {
        self.if_below(max, self, max)
    }

    /// Clamps to 0..1. NaN becomes 0.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.at_least(0.0).at_most(self.filled(1.0))
    }
}

impl Lanes for f32 {
    fn filled(self, value: f32) -> f32 {
        value
    }

    fn root(self) -> f32 {
        self.sqrt()
    }

    fn whole_part(self) -> f32 {
        self.floor()
    }

    fn magnitude(self) -> f32 {
        self.abs()
    }

    fn if_below(self, limit: f32, then: f32, otherwise: f32) -> f32 {
        if self < limit { then } else { otherwise }
    }

    fn is_any_above(self, limit: f32) -> bool {
        self > limit
    }

    fn lane_by_lane<const N: usize>(self, each: impl Fn(f32) -> [f32; N]) -> [f32; N] {
        each(self)
    }
}

/// Those of the widest vector that has [`Lanes`].
const MAX_LANES: usize = 16;

macro_rules! lanes_for_vector {
    ($vector:ident) => {
        impl<S: Simd> Lanes for $vector<S> {
            #[inline(always)]
            fn filled(self, value: f32) -> Self {
                Self::splat(self.simd, value)
            }

            #[inline(always)]
            fn root(self) -> Self {
                self.sqrt()
            }

            #[inline(always)]
            fn whole_part(self) -> Self {
                self.floor()
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
                self.simd_lt(limit).select(then, otherwise)
            }

            #[inline(always)]
            fn is_any_above(self, limit: f32) -> bool {
                self.simd_gt(limit).any_true()
            }

            #[inline(always)]
            fn lane_by_lane<const N: usize>(self, each: impl Fn(f32) -> [f32; N]) -> [Self; N] {
                let mut by_lane = [[0.0; N]; MAX_LANES];
                for (results, &value) in by_lane.iter_mut().zip(self.as_slice()) {
                    *results = each(value);
                }
                let mut vectors = [self; N];
                for (index, vector) in vectors.iter_mut().enumerate() {
                    *vector = Self::from_fn(
                        self.simd,
                        #[inline(always)]
                        |lane| by_lane[lane][index],
                    );
                }
                vectors
            }

            #[inline(always)]
            fn at_least(self, min: f32) -> Self {
                self.max_precise(min)
            }

            #[inline(always)]
            fn at_most(self, max: Self) -> Self {
                self.min_precise(max)
            }
        }
    };
}

lanes_for_vector!(f32x8);
lanes_for_vector!(f32x16);

/// A 3D vector or an RGB colour in each lane, as a structure of arrays: all the x's, then all the
/// y's, then all the z's. `+`, `-` and `*` work on each component by itself.
#[derive(Clone, Copy, Debug)]
pub struct Triple<V>(pub V, pub V, pub V);

impl<V: Lanes> Triple<V> {
    /// `value` in every lane. `like` only selects the SIMD type, as in [`Lanes::filled`].
    #[inline(always)]
    pub fn splat(like: V, value: Vec3) -> Self {
        Triple(
            like.filled(value.x),
            like.filled(value.y),
            like.filled(value.z),
        )
    }

    /// `value` times each lane's `weight`.
    #[inline(always)]
    pub fn weighted(weight: V, value: Vec3) -> Self {
        Triple(weight * value.x, weight * value.y, weight * value.z)
    }

    /// Each lane's vector times that lane's `factor`.
    #[inline(always)]
    pub fn scaled(self, factor: V) -> Self {
        Triple(self.0 * factor, self.1 * factor, self.2 * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    /// Each lane's vector times a matrix.
    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3) -> Self {
        Triple::weighted(self.0, matrix.x_axis)
            + Triple::weighted(self.1, matrix.y_axis)
            + Triple::weighted(self.2, matrix.z_axis)
    }

    /// One over the length. It is finite even for a zero vector.
    #[inline(always)]
    pub fn inverse_length(self) -> V {
        self.0.filled(1.0) / self.dot(self).at_least(MIN_LENGTH_SQUARED).root()
    }

    /// The unit vector in the same direction. A zero vector stays zero.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.inverse_length())
    }
}

impl From<Vec3> for Triple<f32> {
    fn from(vector: Vec3) -> Triple<f32> {
        Triple(vector.x, vector.y, vector.z)
    }
}

impl From<Triple<f32>> for Vec3 {
    fn from(Triple(x, y, z): Triple<f32>) -> Vec3 {
        Vec3::new(x, y, z)
    }
}

impl<V: Lanes> Add for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Triple(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<V: Lanes> Sub for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Triple(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<V: Lanes> Mul for Triple<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Triple(self.0 * other.0, self.1 * other.1, self.2 * other.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn one_lane_and_eight_clamp_alike() {
        for (value, expected) in [(f32::NAN, 0.0), (-2.0, 0.0), (0.25, 0.25), (7.0, 1.0)] {
            let wide = dispatch!(Level::new(), simd => f32x8::splat(simd, value).saturate()[0]);
            assert_eq!(wide, expected);
            assert_eq!(value.saturate(), expected);
        }
    }
}
