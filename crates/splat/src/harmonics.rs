//! Real spherical harmonics, in the order and with the signs that splat files use.

use glam::Vec3;
use reelwright_formats::splat::FLAT_HARMONIC;
use std::ops::{Add, Mul, Sub};

/// A value with its gradient, so that the polynomials are written once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sloped {
    pub value: f32,
    pub slope: Vec3,
}

impl From<f32> for Sloped {
    fn from(value: f32) -> Sloped {
        Sloped {
            value,
            slope: Vec3::ZERO,
        }
    }
}

impl Add for Sloped {
    type Output = Sloped;

    fn add(self, other: Sloped) -> Sloped {
        Sloped {
            value: self.value + other.value,
            slope: self.slope + other.slope,
        }
    }
}

impl Sub for Sloped {
    type Output = Sloped;

    fn sub(self, other: Sloped) -> Sloped {
        Sloped {
            value: self.value - other.value,
            slope: self.slope - other.slope,
        }
    }
}

impl Mul for Sloped {
    type Output = Sloped;

    fn mul(self, other: Sloped) -> Sloped {
        Sloped {
            value: self.value * other.value,
            slope: self.slope * other.value + other.slope * self.value,
        }
    }
}

/// Tells `take` the number and the value of the first `count` harmonics of a unit direction. `count` is a square.
#[inline(always)]
pub(crate) fn each<T>([x, y, z]: [T; 3], count: usize, mut take: impl FnMut(usize, T))
where
    T: Copy + From<f32> + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let mut band = |first: usize, terms: &[(f32, T)]| {
        (first..)
            .zip(terms)
            .for_each(|(number, &(weight, term))| take(number, T::from(weight) * term));
    };
    let [one, three, five, seven] = [1.0, 3.0, 5.0, 7.0].map(T::from);
    band(0, &[(FLAT_HARMONIC, one)]);
    if count > 1 {
        band(1, &[(-0.488_602_5, y), (0.488_602_5, z), (-0.488_602_5, x)]);
    }
    if count <= 4 {
        return;
    }
    let (xx, yy, zz, xy) = (x * x, y * y, z * z, x * y);
    let (saddle, [sine_3, cosine_3]) = (xx - yy, [y * (three * xx - yy), x * (xx - three * yy)]);
    band(
        4,
        &[
            (1.092_548_4, xy),
            (-1.092_548_4, y * z),
            (0.315_391_57, three * zz - one),
        ],
    );
    band(7, &[(-1.092_548_4, x * z), (0.546_274_2, saddle)]);
    if count > 9 {
        let belt = five * zz - one;
        band(
            9,
            &[
                (-0.590_043_6, sine_3),
                (2.890_611_4, xy * z),
                (-0.457_045_8, y * belt),
            ],
        );
        band(
            12,
            &[
                (0.373_176_33, z * (five * zz - three)),
                (-0.457_045_8, x * belt),
            ],
        );
        band(14, &[(1.445_305_7, z * saddle), (-0.590_043_6, cosine_3)]);
    }
    if count > 16 {
        let (belt, belts) = (seven * zz - one, z * (seven * zz - three));
        band(
            16,
            &[
                (2.503_343, xy * saddle),
                (-1.770_130_8, z * sine_3),
                (0.946_174_7, xy * belt),
            ],
        );
        band(
            19,
            &[
                (-0.669_046_5, y * belts),
                (
                    0.105_785_55,
                    zz * (T::from(35.0) * zz - T::from(30.0)) + three,
                ),
            ],
        );
        band(
            21,
            &[
                (-0.669_046_5, x * belts),
                (0.473_087_35, saddle * belt),
                (-1.770_130_8, z * cosine_3),
            ],
        );
        band(24, &[(0.625_835_7, x * cosine_3 - y * sine_3)]);
    }
}

/// A splat's colour, in encoded values and not yet held to 0..1, when it is looked at along a unit direction.
pub(crate) fn color(coefficients: &[Vec3], way: Vec3) -> Vec3 {
    let mut sum = Vec3::splat(0.5);
    each(way.to_array(), coefficients.len(), |number, value| {
        sum += coefficients[number] * value
    });
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_formats::splat::MOST_DEGREE;
    use reelwright_util::math::sphere_point;

    const MOST: usize = (MOST_DEGREE + 1) * (MOST_DEGREE + 1);

    #[test]
    fn they_are_orthonormal() {
        const POINTS: usize = 4000;
        let mut products = [[0.0; MOST]; MOST];
        for point in 0..POINTS {
            let mut values = [0.0; MOST];
            each(
                sphere_point(point, POINTS).to_array(),
                MOST,
                |number, value| values[number] = value,
            );
            for (row, a) in products.iter_mut().zip(values) {
                row.iter_mut()
                    .zip(values)
                    .for_each(|(sum, b)| *sum += a * b * 4.0 * std::f32::consts::PI);
            }
        }
        for (a, b) in (0..MOST * MOST).map(|pair| (pair / MOST, pair % MOST)) {
            assert!(
                (products[a][b] / POINTS as f32 - f32::from(a == b)).abs() < 2e-3,
                "{a} and {b}"
            );
        }
    }
}
