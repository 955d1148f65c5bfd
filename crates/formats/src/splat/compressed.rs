//! Reads PlayCanvas's compressed PLY files of Gaussian splats. They have three elements.
//!
//! - `vertex` has four 32-bit words for each splat: its position, scale, rotation and colour. A
//!   word packs several *unorms*, which are integers of a few bits that stand for 0 to 1.
//! - `chunk` has a row for each run of 256 splats, with the minimum and maximum position, scale
//!   and colour among them. A splat's unorms interpolate between those.
//! - `sh`, which is optional, has a byte for each coefficient of each splat's higher spherical
//!   harmonics, which make its colour vary with the direction of view.

use super::cloud::{Form, dc_coefficient, logit};
use super::contents::{Contents, Encoding};
use super::error::SplatError;
use super::ply::{Element, PlyError, PlyFile, read_vector};
use super::standard::higher_harmonics;
use glam::Vec3;
use std::f32::consts::SQRT_2;

const SPLATS_PER_CHUNK: usize = 256;

/// The bytes of the `sh` element stand for coefficients in a range this wide, centred on 0.
const COEFFICIENT_SPAN: f32 = 8.0;

const PACKED_WORDS: [&str; 4] = [
    "packed_position",
    "packed_scale",
    "packed_rotation",
    "packed_color",
];

/// The range of a vector over the splats of one chunk.
#[derive(Clone, Copy)]
struct Bounds {
    min: Vec3,
    max: Vec3,
}

impl Bounds {
    /// For each chunk, the bounds that are in the properties `min_NAME` and `max_NAME`.
    fn of_chunks(chunks: &Element, names: [&str; 3]) -> Result<Vec<Bounds>, PlyError> {
        let min = chunks.require(names.map(|name| format!("min_{name}")))?;
        let max = chunks.require(names.map(|name| format!("max_{name}")))?;
        let bounds = chunks.rows().map(|row| Bounds {
            min: read_vector(&min, row),
            max: read_vector(&max, row),
        });
        Ok(bounds.collect())
    }

    fn interpolate(self, unorms: Vec3) -> Vec3 {
        self.min + (self.max - self.min) * unorms
    }
}

/// Unpacks every splat of a file that has a `chunk` element.
pub(super) fn read(file: &PlyFile) -> Result<Contents, SplatError> {
    let chunks = file.element("chunk")?;
    let vertices = file.element("vertex")?;
    let harmonics = file.element("sh").ok();
    let packed = vertices.require(PACKED_WORDS)?;

    let splats = vertices.count;
    if chunks.count != splats.div_ceil(SPLATS_PER_CHUNK)
        || harmonics.is_some_and(|harmonics| harmonics.count != splats)
    {
        return Err(SplatError::ElementSizes { splats });
    }

    let position_bounds = Bounds::of_chunks(chunks, ["x", "y", "z"])?;
    let scale_bounds = Bounds::of_chunks(chunks, ["scale_x", "scale_y", "scale_z"])?;
    // Early versions of the format have no bounds for colour, and store it from 0 to 1.
    let color_bounds = match chunks.property("min_r") {
        Some(_) => Some(Bounds::of_chunks(chunks, ["r", "g", "b"])?),
        None => None,
    };
    let higher = harmonics.map_or(Ok(Vec::new()), higher_harmonics)?;

    let mut contents = Contents::with_capacity(Encoding::CompressedPly, splats, higher.len())?;
    let mut harmonic_rows = harmonics.into_iter().flat_map(Element::rows);
    let mut coefficients = vec![Vec3::ZERO; contents.cloud.harmonics()];
    for (index, row) in vertices.rows().enumerate() {
        let chunk = index / SPLATS_PER_CHUNK;
        let [position, scale, rotation, rgba] = packed.map(|word| word.read_f64(row) as u32);

        let mut color = Vec3::new(unorm(rgba, 24, 8), unorm(rgba, 16, 8), unorm(rgba, 8, 8));
        if let Some(bounds) = &color_bounds {
            color = bounds[chunk].interpolate(color);
        }
        coefficients[0] = dc_coefficient(color);

        let harmonic_row = harmonic_rows.next().unwrap_or_default();
        for (coefficient, channels) in coefficients[1..].iter_mut().zip(&higher) {
            *coefficient = read_vector(channels, harmonic_row).map(unpack_coefficient);
        }

        let form = Form {
            position: position_bounds[chunk].interpolate(unpack_vector(position)),
            log_scale: scale_bounds[chunk].interpolate(unpack_vector(scale)),
            rotation: unpack_rotation(rotation),
            opacity_logit: logit(unorm(rgba, 0, 8)),
        };
        contents.add(form, &coefficients);
    }
    Ok(contents)
}

/// The unorm that takes `bits` bits of a word, from `lowest_bit` up.
fn unorm(word: u32, lowest_bit: u32, bits: u32) -> f32 {
    let mask = (1 << bits) - 1;
    ((word >> lowest_bit) & mask) as f32 / mask as f32
}

/// From the top of the word down: 11 bits of x, 10 of y and 11 of z.
fn unpack_vector(word: u32) -> Vec3 {
    Vec3::new(unorm(word, 21, 11), unorm(word, 11, 10), unorm(word, 0, 11))
}

/// A unit quaternion in the "smallest three" encoding. The top two bits say which component is the
/// largest. The other three follow in 10 bits each, and lie within ±1/√2.
fn unpack_rotation(word: u32) -> [f32; 4] {
    let component = |lowest_bit| (unorm(word, lowest_bit, 10) - 0.5) * SQRT_2;
    let smallest = Vec3::new(component(20), component(10), component(0));
    let largest = (1.0 - smallest.length_squared()).max(0.0).sqrt();

    let largest_index = (word >> 30) as usize;
    let mut components = [largest, smallest.x, smallest.y, smallest.z];
    components[..=largest_index].rotate_left(1);
    components
}

/// A byte stands for the middle of one of 256 steps, except that 0 and 255 are the very ends.
fn unpack_coefficient(byte: f32) -> f32 {
    let fraction = if byte == 0.0 || byte == 255.0 {
        byte / 255.0
    } else {
        (byte + 0.5) / 256.0
    };
    (fraction - 0.5) * COEFFICIENT_SPAN
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec4;

    #[test]
    fn a_vector_has_eleven_ten_and_eleven_bits() {
        assert_eq!(unpack_vector(0x7ff << 21), Vec3::X);
        assert_eq!(unpack_vector(0x3ff << 11), Vec3::Y);
        assert_eq!(unpack_vector(0x7ff), Vec3::Z);
    }

    #[test]
    fn the_top_bits_place_the_largest_component() {
        let three_zeros = (512 << 20) | (512 << 10) | 512;
        for (index, axis) in (0..).zip(Vec4::AXES) {
            let rotation = Vec4::from(unpack_rotation((index << 30) | three_zeros));
            assert!(rotation.abs_diff_eq(axis, 1e-3));
        }
    }

    #[test]
    fn coefficients_run_from_minus_four_to_four() {
        let unpacked = [0.0, 128.0, 255.0].map(unpack_coefficient);
        assert_eq!(unpacked, [-4.0, 1.0 / 64.0, 4.0]);
    }
}
