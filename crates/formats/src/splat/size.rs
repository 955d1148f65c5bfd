//! How large a cloud of splats will be, which is known before its file is read.

use super::cloud::{Cloud, MAX_DEGREE};
use super::error::SplatError;
use reelwright_spec::limits;

/// The size of a file's cloud, which is within the limits.
#[derive(Clone, Copy, Debug)]
pub struct CloudSize {
    pub splats: usize,
    /// The degree of the file's spherical harmonics, which may be past [`MAX_DEGREE`].
    pub(super) degree: usize,
}

impl CloudSize {
    /// Each of the splats has `higher_harmonics` spherical harmonics after the constant one.
    pub(super) fn new(splats: usize, higher_harmonics: usize) -> Result<CloudSize, SplatError> {
        // Degree `d` has `d² + 2d` higher harmonics, and the root of that rounds down to `d`.
        let degree = higher_harmonics.isqrt();
        let size = CloudSize { splats, degree };
        if splats > limits::SPLATS || size.unpacked_bytes() > limits::UNPACKED_SCAN_BYTES {
            return Err(SplatError::TooLarge { splats, degree });
        }
        Ok(size)
    }

    /// The memory that the cloud takes.
    pub fn unpacked_bytes(self) -> u64 {
        let row_bytes = self.empty_cloud().row_floats() * size_of::<f32>();
        self.splats as u64 * row_bytes as u64
    }

    pub(super) fn empty_cloud(self) -> Cloud {
        Cloud::new(self.degree.min(MAX_DEGREE))
    }
}
