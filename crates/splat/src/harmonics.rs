//! Real spherical harmonics, which let a splat's colour change with the direction it is seen from.
//!
//! Each harmonic is a polynomial in a unit direction's x, y and z. There are 2n + 1 of degree n, so
//! there are (n + 1)² up to that degree. A splat holds one RGB coefficient for each harmonic. The
//! order and the signs here are those that splat files use.

use glam::Vec3;
use reelwright_formats::splat::SH_C0;
use std::ops::{Add, Mul, Sub};

/// A splat's colour when it is looked at along a unit direction. It is sRGB-encoded, and may fall
/// outside 0..1.
pub(crate) fn color(coefficients: &[Vec3], direction: Vec3) -> Vec3 {
    let mut sum = Vec3::splat(0.5);
    evaluate(direction.to_array(), coefficients.len(), |index, value| {
        sum += coefficients[index] * value;
    });
    sum
}

/// Calls `visit` with the index and the value of each of the first `count` harmonics of a unit
/// direction. `count` is 1, 4, 9, 16 or 25.
#[inline(always)]
pub(crate) fn evaluate<T>([x, y, z]: [T; 3], count: usize, mut visit: impl FnMut(usize, T))
where
    T: Copy + From<f32> + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    // Each factor makes the integral of its harmonic's square over the sphere 1.
    let mut harmonic = |index: usize, factor: f32, polynomial: T| {
        visit(index, T::from(factor) * polynomial);
    };
    let one = T::from(1.0);
    let three = T::from(3.0);

    harmonic(0, SH_C0, one);
    if count <= 1 {
        return;
    }

    harmonic(1, -0.488_602_5, y);
    harmonic(2, 0.488_602_5, z);
    harmonic(3, -0.488_602_5, x);
    if count <= 4 {
        return;
    }

    // `cos_m` and `sin_m` are the real and imaginary parts of (x + iy)^m. They vary as the cosine
    // and the sine of m times the angle about z.
    let xx = x * x;
    let yy = y * y;
    let zz = z * z;
    let xy = x * y;
    let cos_2 = xx - yy;
    harmonic(4, 1.092_548_4, xy);
    harmonic(5, -1.092_548_4, y * z);
    harmonic(6, 0.315_391_57, three * zz - one);
    harmonic(7, -1.092_548_4, x * z);
    harmonic(8, 0.546_274_2, cos_2);
    if count <= 9 {
        return;
    }

    let sin_3 = y * (three * xx - yy);
    let cos_3 = x * (xx - three * yy);
    let five_zz = T::from(5.0) * zz;
    harmonic(9, -0.590_043_6, sin_3);
    harmonic(10, 2.890_611_4, xy * z);
    harmonic(11, -0.457_045_8, y * (five_zz - one));
    harmonic(12, 0.373_176_33, z * (five_zz - three));
    harmonic(13, -0.457_045_8, x * (five_zz - one));
    harmonic(14, 1.445_305_7, z * cos_2);
    harmonic(15, -0.590_043_6, cos_3);
    if count <= 16 {
        return;
    }

    let quadratic_in_z = T::from(7.0) * zz - one;
    let cubic_in_z = z * (T::from(7.0) * zz - three);
    let quartic_in_z = zz * (T::from(35.0) * zz - T::from(30.0)) + three;
    harmonic(16, 2.503_343, xy * cos_2);
    harmonic(17, -1.770_130_8, z * sin_3);
    harmonic(18, 0.946_174_7, xy * quadratic_in_z);
    harmonic(19, -0.669_046_5, y * cubic_in_z);
    harmonic(20, 0.105_785_55, quartic_in_z);
    harmonic(21, -0.669_046_5, x * cubic_in_z);
    harmonic(22, 0.473_087_35, cos_2 * quadratic_in_z);
    harmonic(23, -1.770_130_8, z * cos_3);
    harmonic(24, 0.625_835_7, x * cos_3 - y * sin_3);
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_formats::splat::MAX_DEGREE;
    use reelwright_util::math::sphere_point;

    const COUNT: usize = (MAX_DEGREE + 1) * (MAX_DEGREE + 1);

    #[test]
    fn the_harmonics_are_orthonormal() {
        const POINTS: usize = 4000;
        let area_per_point = 4.0 * std::f32::consts::PI / POINTS as f32;

        let mut integrals = [[0.0; COUNT]; COUNT];
        for point in 0..POINTS {
            let direction = sphere_point(point, POINTS).to_array();
            let mut values = [0.0; COUNT];
            evaluate(direction, COUNT, |index, value| values[index] = value);
            for (row, first) in integrals.iter_mut().zip(values) {
                for (integral, second) in row.iter_mut().zip(values) {
                    *integral += first * second * area_per_point;
                }
            }
        }

        for (i, row) in integrals.iter().enumerate() {
            for (j, integral) in row.iter().enumerate() {
                assert!((integral - f32::from(i == j)).abs() < 2e-3, "{i} and {j}");
            }
        }
    }
}
