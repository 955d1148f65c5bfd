//! The two small encodings: PlayCanvas's compressed PLY, and `.splat`.

use super::ply::{Column, File, Table};
use super::{Contents, Encoding, Form, flat_coefficient, logit};
use glam::Vec3;
use reelwright_util::libm;
use std::f32::consts::SQRT_2;

/// This many splats share the ranges that their numbers are shares of.
const CHUNK_SPLATS: usize = 256;
/// A byte of a higher harmonic spans this, about 0.
const HARMONIC_SPAN: f32 = 8.0;
const BARE_BYTES: usize = 32;

/// Some bits of a word, as a share of their greatest value.
fn share(word: u32, lowest: u32, bits: u32) -> f32 {
    let most = (1 << bits) - 1;
    (word >> lowest & most) as f32 / most as f32
}

fn vector(word: u32) -> Vec3 {
    Vec3::new(share(word, 21, 11), share(word, 11, 10), share(word, 0, 11))
}

/// The top two bits say which part is the largest, and that one follows from the other three.
fn rotation(word: u32) -> [f32; 4] {
    let small = Vec3::from([20, 10, 0].map(|lowest| (share(word, lowest, 10) - 0.5) * SQRT_2));
    let mut parts = [
        (1.0 - small.length_squared()).max(0.0).sqrt(),
        small.x,
        small.y,
        small.z,
    ];
    parts[..=(word >> 30) as usize].rotate_left(1);
    parts
}

fn harmonic(byte: f32) -> f32 {
    let share = if byte == 0.0 || byte == 255.0 {
        byte / 255.0
    } else {
        (byte + 0.5) / 256.0
    };
    (share - 0.5) * HARMONIC_SPAN
}

/// The least and the most of three numbers in each chunk.
fn ranges(chunks: &Table, names: [&str; 3]) -> Result<Vec<[Vec3; 2]>, String> {
    let end = |end: &str| {
        chunks.require(
            names
                .map(|name| format!("{end}_{name}"))
                .each_ref()
                .map(String::as_str),
        )
    };
    let ends = [end("min")?, end("max")?];
    Ok(chunks
        .rows()
        .map(|row| ends.map(|end| end.map(|column| column.of(row)).into()))
        .collect())
}

pub(super) fn read_compressed(file: &File) -> Result<Contents, String> {
    let (chunks, splats, higher_table) = (
        file.table("chunk")?,
        file.table("vertex")?,
        file.table("sh").ok(),
    );
    let packed = splats.require([
        "packed_position",
        "packed_scale",
        "packed_rotation",
        "packed_color",
    ])?;
    if chunks.count != splats.count.div_ceil(CHUNK_SPLATS)
        || higher_table.is_some_and(|sh| sh.count != splats.count)
    {
        return Err(format!(
            "its `chunk` or `sh` element is not of the size that {} splats need",
            splats.count
        ));
    }
    let (positions, scales) = (
        ranges(chunks, ["x", "y", "z"])?,
        ranges(chunks, ["scale_x", "scale_y", "scale_z"])?,
    );
    // The first such files kept colours as they are.
    let shades = chunks
        .find("min_r")
        .map(|_| ranges(chunks, ["r", "g", "b"]))
        .transpose()?;
    let higher = higher_table
        .map(Table::higher_harmonics)
        .transpose()?
        .unwrap_or_default();
    let mut contents = Contents::with_room(Encoding::CompressedPly, splats.count, higher.len())?;
    let mut higher_rows = higher_table.into_iter().flat_map(Table::rows);
    let mut colors = vec![Vec3::ZERO; contents.cloud.harmonics()];
    for (index, row) in splats.rows().enumerate() {
        let within = |ranges: &[[Vec3; 2]], shares: Vec3| {
            let [least, most] = ranges[index / CHUNK_SPLATS];
            least + (most - least) * shares
        };
        let [position, scale, turn, color] = packed.map(|column| column.wide(row) as u32);
        let shade = Vec3::from([24, 16, 8].map(|lowest| share(color, lowest, 8)));
        colors[0] = flat_coefficient(
            shades
                .as_ref()
                .map_or(shade, |shades| within(shades, shade)),
        );
        let higher_row = higher_rows.next().unwrap_or_default();
        for (color, columns) in colors[1..].iter_mut().zip(&higher) {
            *color = columns
                .map(|column: Column| harmonic(column.of(higher_row)))
                .into();
        }
        let form = Form {
            position: within(&positions, vector(position)),
            log_scale: within(&scales, vector(scale)),
            rotation: rotation(turn),
            opacity_logit: logit(share(color, 0, 8)),
        };
        contents.add(form, &colors);
    }
    Ok(contents)
}

pub(super) fn read_bare(bytes: &[u8]) -> Result<Contents, String> {
    let (rows, []) = bytes.as_chunks::<BARE_BYTES>() else {
        return Err(format!(
            "its {} bytes are not {BARE_BYTES} for each splat; it may be cut short",
            bytes.len()
        ));
    };
    let mut contents = Contents::with_room(Encoding::Splat, rows.len(), 0)?;
    for row in rows {
        let words = row.as_chunks::<4>().0;
        let vector =
            |first: usize| Vec3::from([0, 1, 2].map(|at| f32::from_le_bytes(words[first + at])));
        let [red, green, blue, opacity] = words[6].map(|byte| f32::from(byte) / 255.0);
        let form = Form {
            position: vector(0),
            log_scale: vector(3).map(libm::logf),
            rotation: words[7].map(|byte| (f32::from(byte) - 128.0) / 128.0),
            opacity_logit: logit(opacity),
        };
        contents.add(form, &[flat_coefficient(Vec3::new(red, green, blue))]);
    }
    Ok(contents)
}
