//! Jobs and suites that take no time to draw.

use crate::work_folder::WorkFolder;
use serde_json::{Value, json};

/// Frames of one flat colour, with no back end chosen.
pub fn flat(frames: u32, color: &str) -> Value {
    json!({
        "output": {"width": 64, "height": 36},
        "documents": {
            "sets": [{"id": "void", "backdrop": {"kind": "color", "color": color}}],
            "timeline": {
                "durationFrames": frames,
                "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}]
            }
        }
    })
}

pub fn blue(frames: u32) -> Value {
    flat(frames, "#204060")
}

pub fn red(frames: u32) -> Value {
    flat(frames, "#a02020")
}

/// Writes `suite.json`, with these entries.
pub fn write_suite(folder: &WorkFolder, entries: Value) {
    folder.write("suite.json", json!({"jobs": entries}).to_string());
}

/// A folder with `job.json`, a suite of these entries, and their goldens.
pub fn approved(job: &Value, entries: Value) -> WorkFolder {
    let folder = WorkFolder::with(job);
    write_suite(&folder, entries);
    folder.run("golden update suite.json").ok();
    folder
}

/// Writes a grey PNG of the size of [`flat`], as some other program would.
pub fn write_png(folder: &WorkFolder, name: &str, level: u8) {
    let picture = image::GrayImage::from_pixel(64, 36, image::Luma([level]));
    let mut file = std::io::Cursor::new(Vec::new());
    picture
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    folder.write(name, file.into_inner());
}
