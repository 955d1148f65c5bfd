//! Reads `.splat` files, which have no header and 32 bytes for each Gaussian splat.
//!
//! | bytes    | hold                                                               |
//! | -------- | ------------------------------------------------------------------ |
//! | 0 to 11  | the position, as three little-endian floats                        |
//! | 12 to 23 | the standard deviations along the splat's axes, as three more      |
//! | 24 to 27 | red, green, blue and opacity, each from 0 to 255                   |
//! | 28 to 31 | a quaternion's w, x, y and z, each stored as `128 + 128 * value`   |

use super::cloud::{Form, dc_coefficient, logit};
use super::contents::{Contents, Encoding};
use super::error::SplatError;
use super::size::CloudSize;
use glam::Vec3;
use reelwright_util::libm;
use std::io::Read;

const SPLAT_BYTES: usize = 32;

/// The size of the cloud in a file of some length. Its splats have only the constant spherical
/// harmonic.
pub(super) fn size(file_bytes: u64) -> Result<CloudSize, SplatError> {
    if !file_bytes.is_multiple_of(SPLAT_BYTES as u64) {
        return Err(cut_short(file_bytes));
    }
    CloudSize::new(file_bytes as usize / SPLAT_BYTES, 0)
}

fn cut_short(file_bytes: u64) -> SplatError {
    SplatError::PartialSplat {
        file_bytes: file_bytes as usize,
        splat_bytes: SPLAT_BYTES,
    }
}

/// Decodes a whole file.
pub(super) fn read(mut file: impl Read, file_bytes: u64) -> Result<Contents, SplatError> {
    let size = size(file_bytes)?;
    let mut contents = Contents::with_capacity(Encoding::Splat, size);
    let mut row = [0; SPLAT_BYTES];
    for _ in 0..size.splats {
        file.read_exact(&mut row)
            .map_err(|_| cut_short(file_bytes))?;
        let (words, _) = row.as_chunks::<4>();
        let [red, green, blue, opacity] = words[6].map(|byte| f32::from(byte) / 255.0);
        let form = Form {
            position: vector(&words[0..3]),
            log_scale: vector(&words[3..6]).map(libm::logf),
            rotation: words[7].map(|byte| (f32::from(byte) - 128.0) / 128.0),
            opacity_logit: logit(opacity),
        };
        contents.add(form, &[dc_coefficient(Vec3::new(red, green, blue))]);
    }
    Ok(contents)
}

fn vector(words: &[[u8; 4]]) -> Vec3 {
    Vec3::from([words[0], words[1], words[2]].map(f32::from_le_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::splat::{MAX_LOGIT, split_row};

    #[test]
    fn each_field_is_read_from_its_place() {
        let floats = [1.0, 2.0, 3.0, 1.0, 1.0, 1.0].map(f32::to_le_bytes);
        let bytes = [floats.as_flattened(), &[255, 0, 0, 255], &[192, 128, 0, 64]].concat();
        let cloud = read(&bytes[..], 32).unwrap().cloud;

        let form = Form {
            position: Vec3::new(1.0, 2.0, 3.0),
            log_scale: Vec3::ZERO,
            rotation: [0.5, 0.0, -1.0, -0.5],
            opacity_logit: MAX_LOGIT,
        };
        let red = dc_coefficient(Vec3::X);
        assert_eq!(split_row(cloud.row(0)), (&form, &[red][..]));
    }

    #[test]
    fn a_file_that_ends_within_a_splat_is_refused() {
        let message = size(63).unwrap_err().to_string();
        assert!(message.starts_with("its 63 bytes are not 32 for each splat"));
    }
}
