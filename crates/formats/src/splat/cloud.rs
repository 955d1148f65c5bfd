//! A cloud of Gaussian splats in memory, in its file's own units and axes.
//!
//! A splat's colour depends on the direction that it is seen from. It is stored as one RGB
//! *coefficient* for each of a series of *spherical harmonics*, which are functions of direction.
//! A series of *degree* `d` has `(d + 1)²` harmonics. The first is constant, so its coefficient,
//! called *DC*, gives the splat's mean colour.
//!
//! Scales are stored as logarithms and opacity as a logit, as they are in files. Every number then
//! stands for a valid splat, and so training can adjust them freely.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};
use reelwright_util::libm;

/// The value of the first spherical harmonic, `1 / (2 √π)`.
pub const SH_C0: f32 = 0.282_094_8;

/// The highest degree of harmonics that is kept.
pub const MAX_DEGREE: usize = 4;

/// The minimum and maximum logarithm of a scale. Files hold infinite logarithms for flat splats,
/// but going past these limits changes nothing in a picture.
pub const LOG_SCALE_RANGE: [f32; 2] = [-25.0, 18.0];

/// The logit of a fully opaque splat, in place of the infinity that some files hold.
pub const MAX_LOGIT: f32 = 20.0;

/// A splat's position, shape and opacity: everything but its colour.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Form {
    pub position: Vec3,
    /// The natural logarithms of the standard deviations along its own three axes.
    pub log_scale: Vec3,
    /// A quaternion in the order w, x, y, z. It need not be normalised.
    pub rotation: [f32; 4],
    /// The [`logit`] of the opacity at its centre.
    pub opacity_logit: f32,
}

impl Form {
    /// How many numbers it takes at the start of a row of a [`Cloud`].
    pub const FLOATS: usize = size_of::<Form>() / size_of::<f32>();

    /// A spherical splat whose standard deviation is `scale`.
    pub fn round(position: Vec3, scale: f32, opacity: f32) -> Form {
        Form {
            position,
            log_scale: Vec3::splat(libm::logf(scale)),
            rotation: [1.0, 0.0, 0.0, 0.0],
            opacity_logit: logit(opacity),
        }
    }

    /// The standard deviations along its own three axes.
    pub fn scale(&self) -> Vec3 {
        self.log_scale.map(libm::expf)
    }

    /// The opacity at its centre, from 0 to 1.
    pub fn opacity(&self) -> f32 {
        1.0 / (1.0 + libm::expf(-self.opacity_logit))
    }

    /// Its rotation, normalised. A quaternion of zero length counts as no rotation.
    pub fn orientation(&self) -> Quat {
        let [w, x, y, z] = self.rotation;
        Quat::from_vec4(Vec4::new(x, y, z, w).normalize_or(Vec4::W))
    }
}

/// The inverse of the logistic function `1 / (1 + e⁻ˣ)`, kept within ±[`MAX_LOGIT`].
pub fn logit(opacity: f32) -> f32 {
    libm::logf(opacity / (1.0 - opacity)).clamp(-MAX_LOGIT, MAX_LOGIT)
}

/// The DC coefficient of a splat whose mean colour is `color`, in sRGB from 0 to 1.
pub fn dc_coefficient(color: Vec3) -> Vec3 {
    // Viewers show the colour `0.5 + SH_C0 * coefficient`.
    (color - 0.5) / SH_C0
}

/// Splats that all have harmonics of the same degree.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    pub degree: usize,
    /// A row for each splat: its [`Form`], and then an RGB coefficient for each harmonic.
    pub values: Vec<f32>,
}

impl Cloud {
    /// A cloud with no splats yet.
    pub fn new(degree: usize) -> Cloud {
        Cloud {
            degree,
            values: Vec::new(),
        }
    }

    /// How many harmonics each splat has.
    pub fn harmonics(&self) -> usize {
        (self.degree + 1) * (self.degree + 1)
    }

    /// How many numbers there are in each splat's row.
    pub fn row_floats(&self) -> usize {
        Form::FLOATS + 3 * self.harmonics()
    }

    /// How many splats there are.
    pub fn count(&self) -> usize {
        self.values.len() / self.row_floats()
    }

    /// The numbers of one splat, which [`split_row`] takes apart.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.row_floats()..][..self.row_floats()]
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> + Clone {
        self.values
            .chunks_exact(self.row_floats())
            .map(|row| split_row(row).0)
    }

    /// Adds a splat. Coefficients that are not given are 0, and any extra ones are dropped.
    pub fn push(&mut self, form: Form, coefficients: &[Vec3]) {
        let end = self.values.len() + self.row_floats();
        self.values.extend_from_slice(bytemuck::cast_slice(&[form]));
        self.values
            .extend_from_slice(bytemuck::cast_slice(coefficients));
        self.values.resize(end, 0.0);
    }
}

/// Splits a row of a [`Cloud`] into the splat's form and its coefficients.
pub fn split_row(row: &[f32]) -> (&Form, &[Vec3]) {
    let (form, coefficients) = row.split_at(Form::FLOATS);
    (
        &bytemuck::cast_slice(form)[0],
        bytemuck::cast_slice(coefficients),
    )
}

/// As [`split_row`], for changing the splat.
pub fn split_row_mut(row: &mut [f32]) -> (&mut Form, &mut [Vec3]) {
    let (form, coefficients) = row.split_at_mut(Form::FLOATS);
    (
        &mut bytemuck::cast_slice_mut(form)[0],
        bytemuck::cast_slice_mut(coefficients),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scale_and_opacity_come_back_from_their_stored_forms() {
        let form = Form::round(Vec3::ZERO, 2.0, 0.25);
        assert!(form.scale().abs_diff_eq(Vec3::splat(2.0), 1e-6));
        assert!((form.opacity() - 0.25).abs() < 1e-6);
        assert_eq!([0.0, 0.5, 1.0].map(logit), [-MAX_LOGIT, 0.0, MAX_LOGIT]);
    }

    #[test]
    fn missing_coefficients_are_zero() {
        let form = Form::round(Vec3::X, 1.0, 0.5);
        let mut cloud = Cloud::new(1);
        cloud.push(form, &[Vec3::ONE]);

        let coefficients = [Vec3::ONE, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO];
        assert_eq!(cloud.count(), 1);
        assert_eq!(split_row(cloud.row(0)), (&form, &coefficients[..]));
    }
}
