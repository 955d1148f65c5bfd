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
use super::ply::{Element, Header, PlyError, Property, read_vector};
use super::size::CloudSize;
use super::standard::higher_harmonics;
use glam::Vec3;
use std::f32::consts::SQRT_2;
use std::io::BufRead;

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
    fn interpolate(self, unorms: Vec3) -> Vec3 {
        self.min + (self.max - self.min) * unorms
    }
}

/// The properties `min_NAME` and `max_NAME` of a chunk.
struct BoundsProperties {
    min: [Property; 3],
    max: [Property; 3],
}

impl BoundsProperties {
    fn of(chunks: &Element, names: [&str; 3]) -> Result<BoundsProperties, PlyError> {
        Ok(BoundsProperties {
            min: chunks.require(names.map(|name| format!("min_{name}")))?,
            max: chunks.require(names.map(|name| format!("max_{name}")))?,
        })
    }

    fn read(&self, row: &[u8]) -> Bounds {
        Bounds {
            min: read_vector(&self.min, row),
            max: read_vector(&self.max, row),
        }
    }
}

struct Chunk {
    position: Bounds,
    log_scale: Bounds,
    /// Early versions of the format have no bounds for colour, and store it from 0 to 1.
    color: Option<Bounds>,
}

impl Chunk {
    /// The form and the DC coefficient of one of its splats.
    fn unpack(&self, [position, scale, rotation, rgba]: [u32; 4]) -> (Form, Vec3) {
        let unorms = Vec3::new(unorm(rgba, 24, 8), unorm(rgba, 16, 8), unorm(rgba, 8, 8));
        let color = self
            .color
            .map_or(unorms, |bounds| bounds.interpolate(unorms));
        let form = Form {
            position: self.position.interpolate(unpack_vector(position)),
            log_scale: self.log_scale.interpolate(unpack_vector(scale)),
            rotation: unpack_rotation(rotation),
            opacity_logit: logit(unorm(rgba, 0, 8)),
        };
        (form, dc_coefficient(color))
    }
}

/// The size of the cloud in a file that has a `chunk` element.
pub(super) fn size(header: &Header) -> Result<CloudSize, SplatError> {
    let chunks = header.element("chunk")?;
    let vertices = header.element("vertex")?;
    let harmonics = header.element("sh").ok();

    let splats = vertices.count;
    if chunks.count != splats.div_ceil(SPLATS_PER_CHUNK)
        || harmonics.is_some_and(|harmonics| harmonics.count != splats)
    {
        return Err(SplatError::ElementSizes { splats });
    }
    if !header.has_order(&[chunks, vertices, harmonics.unwrap_or(vertices)]) {
        return Err(SplatError::ElementOrder);
    }
    CloudSize::new(
        splats,
        harmonics.map_or(Ok(Vec::new()), higher_harmonics)?.len(),
    )
}

/// Unpacks every splat of a file that has a `chunk` element, and whose rows are in `body`.
pub(super) fn read(header: &Header, body: impl BufRead) -> Result<Contents, SplatError> {
    let size = size(header)?;
    let chunk_element = header.element("chunk")?;
    let vertices = header.element("vertex")?;
    let harmonics = header.element("sh").ok();

    let packed = vertices.require(PACKED_WORDS)?;
    let position = BoundsProperties::of(chunk_element, ["x", "y", "z"])?;
    let log_scale = BoundsProperties::of(chunk_element, ["scale_x", "scale_y", "scale_z"])?;
    let color = match chunk_element.property("min_r") {
        Some(_) => Some(BoundsProperties::of(chunk_element, ["r", "g", "b"])?),
        None => None,
    };
    let higher = harmonics.map_or(Ok(Vec::new()), higher_harmonics)?;
    // A splat is unpacked when the last of its rows is read.
    let last_element = harmonics.filter(|_| !higher.is_empty()).unwrap_or(vertices);

    let mut contents = Contents::with_capacity(Encoding::CompressedPly, size);
    let mut coefficients = vec![Vec3::ZERO; contents.cloud.harmonics()];
    let mut chunks = Vec::with_capacity(chunk_element.count);
    let mut words = Vec::with_capacity(vertices.count);
    let mut index = 0;
    header.for_each_row(body, |element, row| {
        if element.is(chunk_element) {
            chunks.push(Chunk {
                position: position.read(row),
                log_scale: log_scale.read(row),
                color: color.as_ref().map(|color| color.read(row)),
            });
        } else if element.is(vertices) {
            words.push(packed.map(|word| word.read_f64(row) as u32));
        }

        if element.is(last_element) {
            let (form, dc) = chunks[index / SPLATS_PER_CHUNK].unpack(words[index]);
            coefficients[0] = dc;
            for (coefficient, channels) in coefficients[1..].iter_mut().zip(&higher) {
                *coefficient = read_vector(channels, row).map(unpack_coefficient);
            }
            contents.add(form, &coefficients);
            index += 1;
        }
    })?;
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
