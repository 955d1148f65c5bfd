//! What was read from a file of Gaussian splats, and the checks that every encoding shares.

use super::cloud::{Cloud, Form, LOG_SCALE_RANGE, MAX_DEGREE, MAX_LOGIT};
use super::size::CloudSize;
use glam::Vec3;

/// A number as large as this can only be damage, and products of a few such would overflow.
pub(super) const MAX_MAGNITUDE: f32 = 1e12;

/// How a file stores its splats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    /// The PLY file that trainers write, with a property for each number.
    Ply,
    /// PlayCanvas's PLY file, with the numbers quantised and packed into words.
    CompressedPly,
    /// A `.splat` file, with 32 bytes for each splat and one colour for all directions.
    Splat,
}

/// What a file of splats holds. [`Contents::read`] makes it.
#[derive(Debug)]
pub struct Contents {
    pub cloud: Cloud,
    pub encoding: Encoding,
    /// The comments in a PLY file's header.
    pub comments: Vec<String>,
    /// How many splats were left out because one of their numbers is NaN or absurdly large.
    pub damaged: usize,
    /// Whether the file has spherical harmonics past [`MAX_DEGREE`], which were left out.
    pub is_truncated: bool,
}

impl Contents {
    /// Allocates room for a file's splats.
    pub(super) fn with_capacity(encoding: Encoding, size: CloudSize) -> Contents {
        let mut cloud = size.empty_cloud();
        cloud.values.reserve_exact(size.splats * cloud.row_floats());
        Contents {
            cloud,
            encoding,
            comments: Vec::new(),
            damaged: 0,
            is_truncated: size.degree > MAX_DEGREE,
        }
    }

    /// Adds a splat to the cloud, or counts it as damaged.
    pub(super) fn add(&mut self, mut form: Form, coefficients: &[Vec3]) {
        // A flat or opaque splat may rightly have an infinite logarithm, so clamp before checking.
        let [min_log, max_log] = LOG_SCALE_RANGE;
        form.log_scale = form.log_scale.map(|log| log.clamp(min_log, max_log));
        form.opacity_logit = form.opacity_logit.clamp(-MAX_LOGIT, MAX_LOGIT);

        if are_usable(bytemuck::cast_slice(&[form]))
            && are_usable(bytemuck::cast_slice(coefficients))
        {
            self.cloud.push(form, coefficients);
        } else {
            self.damaged += 1;
        }
    }

    /// A warning for each thing in the file that was left out, worded to follow the file's name.
    pub fn losses(&self) -> Vec<String> {
        let mut losses = Vec::new();
        if self.damaged > 0 {
            losses.push(format!(
                "has numbers that are not finite in {} of its splats, which are left out",
                self.damaged
            ));
        }
        if self.is_truncated {
            losses.push(format!(
                "has harmonics past degree {MAX_DEGREE}, which are left out"
            ));
        }
        losses
    }
}

fn are_usable(numbers: &[f32]) -> bool {
    // Counting has no early exit, so unlike `all` it compiles to vector instructions.
    let usable = numbers.iter().filter(|number| number.abs() < MAX_MAGNITUDE);
    usable.count() == numbers.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::splat::SplatError;

    #[test]
    fn the_degree_follows_from_the_number_of_harmonics() {
        for (higher_harmonics, degree) in [(0, 0), (3, 1), (8, 2), (15, 3), (24, 4), (35, 4)] {
            let contents = Contents::with_capacity(
                Encoding::Ply,
                CloudSize::new(1, higher_harmonics).unwrap(),
            );
            assert_eq!(contents.cloud.degree, degree);
            assert_eq!(contents.is_truncated, higher_harmonics == 35);
        }
    }

    #[test]
    fn too_many_splats_are_refused_before_memory_is_allocated() {
        let splats = usize::MAX;
        let error = CloudSize::new(splats, 0).unwrap_err();
        assert_eq!(error, SplatError::TooLarge { splats, degree: 0 });
    }

    #[test]
    fn a_flat_opaque_splat_is_kept_and_one_with_a_nan_is_not() {
        let mut contents = Contents::with_capacity(Encoding::Ply, CloudSize::new(2, 0).unwrap());
        contents.add(Form::round(Vec3::ZERO, 0.0, 1.0), &[Vec3::ZERO]);
        contents.add(Form::round(Vec3::ZERO, 1.0, 0.5), &[Vec3::NAN]);
        assert_eq!(contents.cloud.count(), 1);
        assert_eq!(contents.damaged, 1);
        assert_eq!(contents.losses().len(), 1);
    }
}
