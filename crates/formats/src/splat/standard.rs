//! The PLY files that trainers read and write: one of splats, and one of coloured points.

use super::ply::{Column, File, Number};
use super::{Cloud, Contents, Encoding, Form, LOG_SCALES, MOST_NUMBER, Point, parts};
use glam::Vec3;
use reelwright_util::Srgba;

const POSITION: [&str; 3] = ["x", "y", "z"];
const FLAT_COLOR: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
const ROTATION: [&str; 4] = ["rot_0", "rot_1", "rot_2", "rot_3"];
const POINT_COLOR: [&str; 3] = ["red", "green", "blue"];
const UNCOLORED: Srgba = Srgba::rgb(0x808080);

#[inline]
fn vector([x, y, z]: &[Column; 3], row: &[u8]) -> Vec3 {
    Vec3::new(x.of(row), y.of(row), z.of(row))
}

pub(super) fn read(file: &File) -> Result<Contents, String> {
    let table = file.table("vertex")?;
    if table.find("scale_0").or(table.find("opacity")).is_none() {
        return Err("it is a mesh or a cloud of points, with no `scale_0` or `opacity`, and not Gaussian splats".into());
    }
    let (position, rotation) = (table.require(POSITION)?, table.require(ROTATION)?);
    let [opacity, width, height] = table.require(["opacity", "scale_0", "scale_1"])?;
    // Trainers that fit discs write two scales.
    let (thickness, higher) = (table.find("scale_2"), table.higher_harmonics()?);
    let mut contents = Contents::with_room(Encoding::Ply, table.count, higher.len())?;
    let harmonics: Vec<_> = [table.require(FLAT_COLOR)?]
        .into_iter()
        .chain(higher)
        .collect();
    let mut colors = vec![Vec3::ZERO; contents.cloud.harmonics()];
    for row in table.rows() {
        colors
            .iter_mut()
            .zip(&harmonics)
            .for_each(|(color, columns)| *color = vector(columns, row));
        let thickness = thickness.map_or(LOG_SCALES[0], |column| column.of(row));
        let form = Form {
            position: vector(&position, row),
            log_scale: Vec3::new(width.of(row), height.of(row), thickness),
            rotation: rotation.map(|column| column.of(row)),
            opacity_logit: opacity.of(row),
        };
        contents.add(form, &colors);
    }
    Ok(contents)
}

fn header(comments: &[String], count: usize, properties: impl Iterator<Item = String>) -> Vec<u8> {
    let comments: String = comments
        .iter()
        .map(|comment| format!("comment {comment}\n"))
        .collect();
    let properties: String = properties
        .map(|property| format!("property {property}\n"))
        .collect();
    format!("ply\nformat binary_little_endian 1.0\n{comments}element vertex {count}\n{properties}end_header\n").into()
}

/// Each comment must be one line of ASCII. The normals mean nothing, but some readers go by position and expect them.
pub fn write(cloud: &Cloud, comments: &[String]) -> Vec<u8> {
    let higher: Vec<_> = (0..3 * (cloud.harmonics() - 1))
        .map(|index| format!("f_rest_{index}"))
        .collect();
    let names = [POSITION, ["nx", "ny", "nz"], FLAT_COLOR]
        .into_iter()
        .flatten();
    let names = names
        .chain(higher.iter().map(String::as_str))
        .chain(["opacity", "scale_0", "scale_1", "scale_2"]);
    let mut file = header(
        comments,
        cloud.count(),
        names.chain(ROTATION).map(|name| format!("float {name}")),
    );
    for (form, colors) in cloud.values.chunks_exact(cloud.row_floats()).map(parts) {
        let [x, y, z, w] = form.turn().to_array();
        let higher = (0..3).flat_map(|channel| colors[1..].iter().map(move |color| color[channel]));
        let numbers = [form.position, Vec3::ZERO, colors[0]]
            .into_iter()
            .flat_map(|vector| vector.to_array());
        let numbers = numbers
            .chain(higher)
            .chain([form.opacity_logit])
            .chain(form.log_scale.to_array());
        file.extend(numbers.chain([w, x, y, z]).flat_map(f32::to_le_bytes));
    }
    file
}

/// Points that are nowhere are left out.
pub fn read_points(bytes: &[u8]) -> Result<Vec<Point>, String> {
    let file = File::parse(bytes)?;
    let table = file.table("vertex")?;
    let (position, color) = (table.require(POSITION)?, table.require(POINT_COLOR).ok());
    let byte = |column: Column, row: &[u8]| match column.number {
        Number::F32 | Number::F64 => (column.of(row) * 255.0).round() as u8,
        Number::U16 => (column.of(row) / 257.0).round() as u8,
        _ => column.of(row) as u8,
    };
    let point = |row| Point {
        position: vector(&position, row),
        color: color.map_or(UNCOLORED, |[r, g, b]| {
            Srgba([byte(r, row), byte(g, row), byte(b, row), 255])
        }),
    };
    Ok(table
        .rows()
        .map(point)
        .filter(|point| point.position.abs().cmplt(Vec3::splat(MOST_NUMBER)).all())
        .collect())
}

pub fn write_points(points: &[Point]) -> Vec<u8> {
    let properties = [
        POSITION.map(|name| format!("float {name}")),
        POINT_COLOR.map(|name| format!("uchar {name}")),
    ];
    let mut file = header(&[], points.len(), properties.into_iter().flatten());
    for point in points {
        file.extend(
            point
                .position
                .to_array()
                .into_iter()
                .flat_map(f32::to_le_bytes),
        );
        file.extend(&point.color.0[..3]);
    }
    file
}
