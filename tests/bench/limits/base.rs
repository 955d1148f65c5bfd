//! The small job that each generator adds to, and the pieces that several of them use.

use anyhow::Result;
use serde_json::{Value, json};
use std::path::Path;

/// One frame at 320×180, of an empty set. The camera is 6 m from the origin, and looks along -Z.
pub fn job() -> Value {
    json!({
        "output": {"dir": "out", "width": 320, "height": 180},
        "backend": "cpu",
        "documents": {
            "sets": [{"id": "field", "backdrop": {"kind": "color", "color": "#305070"}}],
            "timeline": {"scenes": [scene("first")]}
        }
    })
}

pub fn scene(id: &str) -> Value {
    json!({"id": id, "set": "field", "frames": 1, "shots": [{"id": "front", "camera": camera()}]})
}

pub fn camera() -> Value {
    json!({"positionM": [0, 1, 6], "lookAtM": [0, 1, 0], "lensMm": 35})
}

pub fn scene_of(job: &mut Value) -> &mut Value {
    &mut job["documents"]["timeline"]["scenes"][0]
}

/// The job, with one more field in its scene.
pub fn with_in_scene(mut job: Value, key: &str, value: Value) -> Value {
    scene_of(&mut job)[key] = value;
    job
}

/// The job, with one more field in its `documents`.
pub fn with_documents(mut job: Value, key: &str, value: Value) -> Value {
    job["documents"][key] = value;
    job
}

pub fn job_of_elements(elements: Value) -> Value {
    let mut job = job();
    job["documents"]["sets"][0]["elements"] = elements;
    job
}

/// An array of `count` items, each made from its index.
pub fn list(count: u64, item: impl Fn(u64) -> Value) -> Value {
    (0..count).map(item).collect()
}

/// The place of one of `count` things a metre wide, in a square that faces the camera and about
/// fills the picture. None touches another.
pub fn place_in_square(index: u64, count: u64) -> Value {
    const SPACING_M: f64 = 1.5;
    let side = (count as f64).sqrt().ceil();
    let column = index as f64 % side - side / 2.0;
    let row = (index as f64 / side).floor() - side / 2.0;
    json!([column * SPACING_M, 1.0 + row * SPACING_M, -3.0 * side])
}

/// A job of `count` elements in such a square. `fields` gives each its piece, and anything else.
pub fn job_of_square(count: u64, fields: impl Fn(u64) -> Value) -> Value {
    job_of_elements(list(count, |index| {
        let mut element = fields(index);
        element["id"] = format!("e{index}").into();
        element["positionM"] = place_in_square(index, count);
        element
    }))
}

/// `total` as parts of `most`, and then what is left.
pub fn parts_of(total: u64, most: u64) -> impl Iterator<Item = u64> {
    (0..total.div_ceil(most)).map(move |index| most.min(total - index * most))
}

/// This many bytes of words.
pub fn words(bytes: u64) -> String {
    let sentence = "With thanks to the crew, the cooks and the ship's cat. ";
    sentence.chars().cycle().take(bytes as usize).collect()
}

/// Writes as many whole lines as fit in a file of some size, and fills it up with line breaks.
pub fn write_lines(path: &Path, bytes: u64, lines: impl Iterator<Item = String>) -> Result<()> {
    let mut text = Vec::new();
    for line in lines {
        if text.len() + line.len() > bytes as usize {
            break;
        }
        text.extend(line.as_bytes());
    }
    text.resize(bytes as usize, b'\n');
    Ok(std::fs::write(path, text)?)
}

/// Makes a file longer, with zeros that take no room on the disk.
pub fn pad_file(path: &Path, bytes: u64) -> Result<()> {
    let file = std::fs::File::options().write(true).open(path)?;
    file.set_len(bytes)?;
    // The first read has the system make the zeros, which is no part of what is measured.
    std::io::copy(&mut std::fs::File::open(path)?, &mut std::io::sink())?;
    Ok(())
}
