//! Reads and writes PLY files of coloured points, from which the training of splats starts.

use super::contents::MAX_MAGNITUDE;
use super::ply::{Header, HeaderWriter, PlyError, Property, ScalarType, read_vector};
use glam::Vec3;
use reelwright_util::Srgba;

const POSITION: [&str; 3] = ["x", "y", "z"];
const COLOR: [&str; 3] = ["red", "green", "blue"];

/// The colour of every point in a file that gives none.
const DEFAULT_COLOR: Srgba = Srgba::rgb(0x808080);

/// A point on one of a scene's surfaces, in its file's own units and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub position: Vec3,
    pub color: Srgba,
}

/// The vertices of a PLY file. Those whose position is NaN or absurdly far away are left out.
pub fn read_points(bytes: &[u8]) -> Result<Vec<Point>, PlyError> {
    let header = Header::parse(bytes)?;
    let vertices = header.element("vertex")?;
    let coordinates = vertices.require(POSITION)?;
    let channels = vertices.require(COLOR).ok();

    let mut points = Vec::new();
    header.for_each_row(&bytes[header.size_bytes..], |element, row| {
        if !element.is(vertices) {
            return;
        }
        let position = read_vector(&coordinates, row);
        if position.abs().cmplt(Vec3::splat(MAX_MAGNITUDE)).all() {
            let color = channels.map_or(DEFAULT_COLOR, |channels| read_color(channels, row));
            points.push(Point { position, color });
        }
    })?;
    Ok(points)
}

/// A channel runs to 1 if it is a float, to 65535 if it is 16 bits unsigned, and otherwise to 255.
fn read_color(channels: [Property; 3], row: &[u8]) -> Srgba {
    let [red, green, blue] = channels.map(|channel| match channel.scalar_type {
        ScalarType::F32 | ScalarType::F64 => (channel.read(row) * 255.0).round() as u8,
        ScalarType::U16 => (channel.read(row) / 257.0).round() as u8,
        _ => channel.read(row) as u8,
    });
    Srgba([red, green, blue, 255])
}

/// Points as a binary PLY file.
pub fn write_points(points: &[Point]) -> Vec<u8> {
    let mut header = HeaderWriter::new(&[], points.len());
    header.properties("float", POSITION);
    header.properties("uchar", COLOR);

    let mut file = header.finish();
    for point in points {
        for coordinate in point.position.to_array() {
            file.extend(coordinate.to_le_bytes());
        }
        file.extend(&point.color.0[..3]);
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_read_back_unless_their_position_is_nan() {
        let color = Srgba::rgb(0x102030);
        let points =
            [Vec3::new(1.0, 2.0, 3.0), Vec3::NAN].map(|position| Point { position, color });
        assert_eq!(read_points(&write_points(&points)).unwrap(), points[..1]);
    }

    #[test]
    fn a_channel_is_scaled_by_its_type() {
        let text = "ply\nformat ascii 1.0\nelement vertex 1\n\
            property float x\nproperty float y\nproperty float z\n\
            property float red\nproperty ushort green\nproperty uchar blue\nend_header\n\
            0 0 0 0.2 65535 7\n";
        let points = read_points(text.as_bytes()).unwrap();
        assert_eq!(points[0].color, Srgba([51, 255, 7, 255]));
    }
}
