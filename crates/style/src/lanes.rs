//! Arithmetic over one `f32` or a vector of them.
//!
//! Only operations that IEEE 754 defines to the last bit are offered, so a formula gives the same result at any width.
//! Everything is inlined by force: vector code is only fast inside the function that enables its instruction set.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;
use std::ops::{Add, Div, Mul, Sub};

/// One or more `f32`s that are worked on alike.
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
    /// `value` in as many lanes as `self` has.
    fn filled(self, value: f32) -> Self;
    fn root(self) -> Self;
    fn whole_part(self) -> Self;
    fn magnitude(self) -> Self;
    /// `then` where `self < limit`, and `otherwise` elsewhere, NaN included.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// NaN becomes `least`, on every instruction set.
    #[inline(always)]
    fn at_least(self, least: f32) -> Self {
        self.filled(least).if_below(self, self, self.filled(least))
    }

    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        self.if_below(most, self, most)
    }

    /// Held to 0..1.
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
}

impl<S: Simd> Lanes for f32x8<S> {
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
    fn at_least(self, least: f32) -> Self {
        self.max_precise(least)
    }

    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        self.min_precise(most)
    }
}

/// A vector or a colour in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Triple<V>(pub V, pub V, pub V);

impl<V: Lanes> Triple<V> {
    /// `value` in as many lanes as `like` has.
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

    #[inline(always)]
    pub fn scaled(self, factor: V) -> Self {
        Triple(self.0 * factor, self.1 * factor, self.2 * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    /// One over the length, which is finite even for a zero vector.
    #[inline(always)]
    pub fn inverse_length(self) -> V {
        self.0.filled(1.0) / self.dot(self).at_least(1e-30).root()
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        self.scaled(self.inverse_length())
    }
}

impl From<Triple<f32>> for Vec3 {
    fn from(triple: Triple<f32>) -> Vec3 {
        Vec3::new(triple.0, triple.1, triple.2)
    }
}

macro_rules! by_component {
    ($($trait:ident $method:ident),*) => {$(
        impl<V: Lanes> $trait for Triple<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Triple(self.0.$method(other.0), self.1.$method(other.1), self.2.$method(other.2))
            }
        }
    )*};
}

by_component!(Add add, Sub sub, Mul mul);
