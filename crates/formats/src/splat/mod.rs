//! Files of Gaussian splats, and of the points that a fit starts from.

mod packed;
mod ply;
mod standard;

pub use standard::{read_points, write, write_points};

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use reelwright_spec::limits;
use reelwright_util::{Srgba, libm};

/// The one harmonic of degree 0. A splat's colour is a half, plus this times its first coefficient.
pub const FLAT_HARMONIC: f32 = 0.282_094_8;
/// The highest degree of harmonics that is kept.
pub const MOST_DEGREE: usize = 4;
/// Files hold infinite logarithms for what is flat or opaque. Past these, nothing changes in a picture.
pub const LOG_SCALES: [f32; 2] = [-25.0, 18.0];
pub const MOST_LOGIT: f32 = 20.0;
/// A number past this is damage, and its square would overflow.
const MOST_NUMBER: f32 = 1e12;

/// All of a splat but its colour.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Form {
    pub position: Vec3,
    /// The natural logarithms of its standard deviations.
    pub log_scale: Vec3,
    /// A quaternion as w, x, y, z, of any length.
    pub rotation: [f32; 4],
    pub opacity_logit: f32,
}

impl Form {
    pub const FLOATS: usize = size_of::<Form>() / size_of::<f32>();

    pub fn round(position: Vec3, scale: f32, opacity: f32) -> Form {
        let (log_scale, rotation) = (Vec3::splat(libm::logf(scale)), [1.0, 0.0, 0.0, 0.0]);
        Form {
            position,
            log_scale,
            rotation,
            opacity_logit: logit(opacity),
        }
    }

    pub fn scale(&self) -> Vec3 {
        self.log_scale.map(libm::expf)
    }

    pub fn opacity(&self) -> f32 {
        1.0 / (1.0 + libm::expf(-self.opacity_logit))
    }

    pub fn turn(&self) -> Quat {
        let [w, x, y, z] = self.rotation;
        Quat::from_vec4(glam::vec4(x, y, z, w).normalize_or(glam::Vec4::W))
    }
}

pub fn logit(opacity: f32) -> f32 {
    libm::logf(opacity / (1.0 - opacity)).clamp(-MOST_LOGIT, MOST_LOGIT)
}

/// The first coefficient of a splat that has this colour, in encoded values from 0 to 1.
pub fn flat_coefficient(color: Vec3) -> Vec3 {
    (color - 0.5) / FLAT_HARMONIC
}

/// Splats, in a file's own units and axes.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    /// Of its spherical harmonics.
    pub degree: usize,
    /// A row for each splat: its form, and then a colour for each harmonic.
    pub values: Vec<f32>,
}

impl Cloud {
    pub fn new(degree: usize) -> Cloud {
        Cloud {
            degree,
            values: Vec::new(),
        }
    }

    pub fn harmonics(&self) -> usize {
        (self.degree + 1) * (self.degree + 1)
    }

    pub fn row_floats(&self) -> usize {
        Form::FLOATS + 3 * self.harmonics()
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.row_floats()
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.row_floats()..][..self.row_floats()]
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> + Clone {
        self.values
            .chunks_exact(self.row_floats())
            .map(|row| parts(row).0)
    }

    /// Harmonics that are not given are 0.
    pub fn push(&mut self, form: Form, colors: &[Vec3]) {
        let end = self.values.len() + self.row_floats();
        self.values.extend_from_slice(bytemuck::cast_slice(&[form]));
        self.values.extend_from_slice(bytemuck::cast_slice(colors));
        self.values.resize(end, 0.0);
    }
}

/// A row's form and its coefficients.
pub fn parts(row: &[f32]) -> (&Form, &[Vec3]) {
    let (form, colors) = row.split_at(Form::FLOATS);
    (&bytemuck::cast_slice(form)[0], bytemuck::cast_slice(colors))
}

pub fn parts_mut(row: &mut [f32]) -> (&mut Form, &mut [Vec3]) {
    let (form, colors) = row.split_at_mut(Form::FLOATS);
    (
        &mut bytemuck::cast_slice_mut(form)[0],
        bytemuck::cast_slice_mut(colors),
    )
}

/// A point on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub position: Vec3,
    pub color: Srgba,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoding {
    Ply,
    CompressedPly,
    Splat,
}

/// What a file of splats holds.
#[derive(Debug)]
pub struct Contents {
    pub cloud: Cloud,
    pub encoding: Encoding,
    pub comments: Vec<String>,
    /// Splats that were left out for having a number that is not one.
    pub damaged: usize,
    /// Whether it had harmonics past [`MOST_DEGREE`].
    pub is_truncated: bool,
}

impl Contents {
    /// A `.splat` file has no header, so only its name says what it is.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Contents, String> {
        let contents = if ply::is_ply(bytes) {
            let file = ply::File::parse(bytes)?;
            let read = if file.has("chunk") {
                packed::read_compressed(&file)
            } else {
                standard::read(&file)
            };
            Contents {
                comments: file.comments,
                ..read?
            }
        } else if name.to_lowercase().ends_with(".splat") {
            packed::read_bare(bytes)?
        } else {
            return Err(
                "it is neither a PLY nor a `.splat` file; `splat-transform` converts other kinds"
                    .into(),
            );
        };
        if contents.cloud.count() == 0 {
            Err("it has no splats that can be drawn".into())
        } else {
            Ok(contents)
        }
    }

    /// Room for `count` splats, each with `higher` harmonics after the first.
    fn with_room(encoding: Encoding, count: usize, higher: usize) -> Result<Contents, String> {
        let degree = higher.isqrt();
        let mut cloud = Cloud::new(degree.min(MOST_DEGREE));
        if count > limits::SPLATS
            || count * cloud.row_floats() * size_of::<f32>() > limits::SCAN_BYTES as usize
        {
            let limits = format!(
                "the limits are {} splats and {} bytes unpacked",
                limits::SPLATS,
                limits::SCAN_BYTES
            );
            return Err(format!(
                "it has {count} splats of degree {degree}, and {limits}; crop or thin it"
            ));
        }
        cloud.values.reserve_exact(count * cloud.row_floats());
        Ok(Contents {
            cloud,
            encoding,
            comments: Vec::new(),
            damaged: 0,
            is_truncated: degree > MOST_DEGREE,
        })
    }

    fn add(&mut self, mut form: Form, colors: &[Vec3]) {
        form.log_scale = form
            .log_scale
            .map(|log| log.clamp(LOG_SCALES[0], LOG_SCALES[1]));
        form.opacity_logit = form.opacity_logit.clamp(-MOST_LOGIT, MOST_LOGIT);
        let are_sound = |numbers: &[f32]| {
            numbers
                .iter()
                .filter(|number| number.abs() < MOST_NUMBER)
                .count()
                == numbers.len()
        };
        if are_sound(bytemuck::cast_slice(&[form])) && are_sound(bytemuck::cast_slice(colors)) {
            self.cloud.push(form, colors);
        } else {
            self.damaged += 1;
        }
    }

    /// What of the file is not shown, as the ends of sentences about it.
    pub fn losses(&self) -> Vec<String> {
        let damaged = format!(
            "has numbers that are not finite in {} of its splats, which are left out",
            self.damaged
        );
        let truncated = format!("has harmonics past degree {MOST_DEGREE}, which are left out");
        [
            (self.damaged > 0).then_some(damaged),
            self.is_truncated.then_some(truncated),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

/// The comments in a PLY file's header. Its start is enough.
pub fn comments(start: &[u8]) -> Vec<String> {
    ply::Header::parse(start)
        .map(|header| header.comments)
        .unwrap_or_default()
}

/// No header is longer than this.
pub const HEADER_BYTES: usize = 1 << 16;
