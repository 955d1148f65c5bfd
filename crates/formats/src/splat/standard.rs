//! Reads and writes the PLY files that trainers of Gaussian splats exchange.
//!
//! Each row of the `vertex` element is a splat, with a property for each number of its [`Form`].
//! Its colour is the RGB coefficients of spherical harmonics: `f_dc_*` for the constant harmonic,
//! and `f_rest_*` for the higher ones, which make the colour vary with the direction of view.

use super::cloud::{Cloud, Form, LOG_SCALE_RANGE, split_row};
use super::contents::{Contents, Encoding};
use super::error::SplatError;
use super::ply::{Element, Header, HeaderWriter, Property, read_vector};
use super::size::CloudSize;
use glam::Vec3;
use std::io::BufRead;

const POSITION: [&str; 3] = ["x", "y", "z"];
const NORMAL: [&str; 3] = ["nx", "ny", "nz"];
const DC_COEFFICIENT: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
const ROTATION: [&str; 4] = ["rot_0", "rot_1", "rot_2", "rot_3"];

/// The logarithm of the thickness of a splat that is a flat disc.
const DISC_LOG_SCALE: f32 = LOG_SCALE_RANGE[0];

/// The size of the cloud in an uncompressed file.
pub(super) fn size(header: &Header) -> Result<CloudSize, SplatError> {
    let vertices = header.element("vertex")?;
    if vertices.property("scale_0").is_none() && vertices.property("opacity").is_none() {
        return Err(SplatError::NotSplats);
    }
    CloudSize::new(vertices.count, higher_harmonics(vertices)?.len())
}

/// Reads every splat of an uncompressed file, whose rows are in `body`.
pub(super) fn read(header: &Header, body: impl BufRead) -> Result<Contents, SplatError> {
    let size = size(header)?;
    let vertices = header.element("vertex")?;
    let position = vertices.require(POSITION)?;
    let rotation = vertices.require(ROTATION)?;
    let [opacity, scale_x, scale_y] = vertices.require(["opacity", "scale_0", "scale_1"])?;
    // Trainers that fit discs write only two scales.
    let scale_z = vertices.property("scale_2");
    let mut harmonics = higher_harmonics(vertices)?;
    harmonics.insert(0, vertices.require(DC_COEFFICIENT)?);

    let mut contents = Contents::with_capacity(Encoding::Ply, size);
    let mut coefficients = vec![Vec3::ZERO; contents.cloud.harmonics()];
    header.for_each_row(body, |element, row| {
        if !element.is(vertices) {
            return;
        }
        for (coefficient, channels) in coefficients.iter_mut().zip(&harmonics) {
            *coefficient = read_vector(channels, row);
        }
        let form = Form {
            position: read_vector(&position, row),
            log_scale: Vec3::new(
                scale_x.read(row),
                scale_y.read(row),
                scale_z.map_or(DISC_LOG_SCALE, |scale_z| scale_z.read(row)),
            ),
            rotation: rotation.map(|component| component.read(row)),
            opacity_logit: opacity.read(row),
        };
        contents.add(form, &coefficients);
    })?;
    Ok(contents)
}

/// The red, green and blue properties of each harmonic after the constant one.
pub(super) fn higher_harmonics(element: &Element) -> Result<Vec<[Property; 3]>, SplatError> {
    let names = element.property_names();
    let property_count = names.filter(|name| name.starts_with("f_rest_")).count();
    if property_count % 3 != 0 {
        return Err(SplatError::PartialHarmonic(property_count));
    }

    // A file numbers all the reds first, then all the greens, and then all the blues.
    let harmonic_count = property_count / 3;
    let mut harmonics = Vec::with_capacity(harmonic_count);
    for harmonic in 0..harmonic_count {
        let indices = [0, 1, 2].map(|channel| channel * harmonic_count + harmonic);
        harmonics.push(element.require(indices.map(f_rest_name))?);
    }
    Ok(harmonics)
}

fn f_rest_name(index: usize) -> String {
    format!("f_rest_{index}")
}

/// A cloud as a binary PLY file. Each comment must be one line of ASCII.
pub fn write(cloud: &Cloud, comments: &[String]) -> Vec<u8> {
    let mut header = HeaderWriter::new(comments, cloud.count());
    header.properties("float", POSITION);
    // Splats have no normals, but some readers find properties by their place and expect these.
    header.properties("float", NORMAL);
    header.properties("float", DC_COEFFICIENT);
    header.properties("float", (0..3 * (cloud.harmonics() - 1)).map(f_rest_name));
    header.properties("float", ["opacity", "scale_0", "scale_1", "scale_2"]);
    header.properties("float", ROTATION);

    let mut file = header.finish();
    for row in cloud.values.chunks_exact(cloud.row_floats()) {
        let (form, coefficients) = split_row(row);
        write_floats(&mut file, form.position.to_array());
        write_floats(&mut file, [0.0; NORMAL.len()]);
        write_floats(&mut file, coefficients[0].to_array());
        for channel in 0..3 {
            write_floats(&mut file, coefficients[1..].iter().map(|rgb| rgb[channel]));
        }
        write_floats(&mut file, [form.opacity_logit]);
        write_floats(&mut file, form.log_scale.to_array());

        let [x, y, z, w] = form.orientation().to_array();
        write_floats(&mut file, [w, x, y, z]);
    }
    file
}

fn write_floats(file: &mut Vec<u8>, floats: impl IntoIterator<Item = f32>) {
    file.extend(floats.into_iter().flat_map(f32::to_le_bytes));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One splat of degree 1, whose coefficients count from 0 to 11.
    fn one_splat() -> Cloud {
        let coefficients = [0.0, 3.0, 6.0, 9.0].map(|red| red + Vec3::new(0.0, 1.0, 2.0));
        let mut cloud = Cloud::new(1);
        cloud.push(Form::round(Vec3::X, 0.5, 0.25), &coefficients);
        cloud
    }

    #[test]
    fn a_cloud_is_read_back_as_it_was_written() {
        let bytes = write(&one_splat(), &[]);
        let contents = Contents::read("a.ply", &bytes).unwrap();
        assert_eq!(contents.cloud, one_splat());
    }

    #[test]
    fn all_the_reds_of_the_higher_harmonics_come_before_the_greens() {
        let bytes = write(&one_splat(), &[]);
        let header = Header::parse(&bytes).unwrap();
        let vertices = header.element("vertex").unwrap();
        let row = &bytes[header.size_bytes..];
        let first_four = vertices.require([0, 1, 2, 3].map(f_rest_name)).unwrap();
        let values = first_four.map(|property| property.read(row));
        assert_eq!(values, [3.0, 6.0, 9.0, 4.0]);
    }

    #[test]
    fn plain_points_are_not_splats() {
        let text = b"ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n0";
        let error = Contents::read("a.ply", text).unwrap_err();
        assert_eq!(error, SplatError::NotSplats);
    }
}
