//! Dual numbers, for forward-mode automatic differentiation.
//!
//! A polynomial that is written once for any type of number gives its value when it is run on
//! `f32`, and its gradient as well when it is run on [`Dual`].

use glam::Vec3;
use std::ops::{Add, Mul, Sub};

/// The value of a function of x, y and z, with its three partial derivatives.
#[derive(Clone, Copy)]
pub(crate) struct Dual {
    pub value: f32,
    pub gradient: Vec3,
}

impl Dual {
    /// The variables x, y and z themselves, at some point.
    pub fn variables(point: Vec3) -> [Dual; 3] {
        [0, 1, 2].map(|axis| Dual {
            value: point[axis],
            gradient: Vec3::AXES[axis],
        })
    }
}

impl From<f32> for Dual {
    fn from(constant: f32) -> Dual {
        Dual {
            value: constant,
            gradient: Vec3::ZERO,
        }
    }
}

impl Add for Dual {
    type Output = Dual;

    fn add(self, other: Dual) -> Dual {
        Dual {
            value: self.value + other.value,
            gradient: self.gradient + other.gradient,
        }
    }
}

impl Sub for Dual {
    type Output = Dual;

    fn sub(self, other: Dual) -> Dual {
        Dual {
            value: self.value - other.value,
            gradient: self.gradient - other.gradient,
        }
    }
}

impl Mul for Dual {
    type Output = Dual;

    fn mul(self, other: Dual) -> Dual {
        Dual {
            value: self.value * other.value,
            // The product rule.
            gradient: self.gradient * other.value + other.gradient * self.value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polynomial_gives_its_gradient() {
        let [x, y, z] = Dual::variables(Vec3::new(2.0, 3.0, 5.0));
        let result = x * x * y - z + Dual::from(1.0);
        assert_eq!(result.value, 8.0);
        assert_eq!(result.gradient, Vec3::new(12.0, 4.0, -1.0));
    }
}
