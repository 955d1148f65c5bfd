//! A job that shows a file as it is, and ways to look at the result.

use crate::outside::load_at;
use crate::support::{CPU, Probe, draw_on};
use crate::work_folder::WorkFolder;
use image::RgbaImage;
use reelwright_player::Player;
use serde_json::{Value, json};

pub const BACKDROP: [u8; 4] = [0x20, 0x40, 0x60, 0xff];

/// Three seconds of an empty set at 320×180, with no shading or outlines.
pub fn plain() -> Value {
    let camera = json!({"positionM": [0, 0, 5], "lookAtM": [0, 0, 0], "lensMm": 36});
    json!({
        "output": {"width": 320, "height": 180},
        "documents": {
            "style": {"shading": {"model": "flat"}, "line": {"setWeightPx1080": 0}},
            "characters": [{"id": "a"}],
            "sets": [{
                "id": "void", "exterior": true, "elements": [],
                "backdrop": {"kind": "color", "color": "#204060"},
            }],
            "timeline": {
                "durationFrames": 72,
                "scenes": [{"id": "one", "set": "void", "shots": [{"id": "front", "camera": camera}]}],
            },
        },
    })
}

/// The plain job with one layer, which `content` describes.
pub fn with_layer(mut content: Value) -> Value {
    content["op"] = json!("draw");
    content["layer"] = json!("a");
    let mut job = plain();
    job["documents"]["timeline"]["overlays"] = json!([content]);
    job
}

/// The plain job with an actor who says one line, and as long as that line.
pub fn with_line(mut line: Value) -> Value {
    line["startFrame"] = json!(0);
    line["allow"] = json!(["staging.speaker_off_screen"]);
    let mut job = plain();
    let timeline = &mut job["documents"]["timeline"];
    timeline.as_object_mut().unwrap().remove("durationFrames");
    timeline["scenes"][0]["actors"] =
        json!([{"id": "a", "positionM": [0, 9, 0], "speech": [line]}]);
    job
}

pub fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> WorkFolder {
    let folder = WorkFolder::with_empty_job();
    folder.write(name, contents);
    folder
}

/// Loads a job that must have neither errors nor warnings.
#[track_caller]
pub fn load_clean(folder: &WorkFolder, job: &Value) -> Player {
    let player =
        load_at(folder, job).unwrap_or_else(|problems| panic!("{}", problems.render(false)));
    assert!(player.warnings().is_empty(), "{:?}", player.warnings());
    player
}

/// Asserts that a job has one warning, which has these words in its message or its help.
#[track_caller]
pub fn assert_warns(folder: &WorkFolder, job: &Value, words: &str) {
    let warnings = load_at(folder, job).unwrap().warnings();
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    let text = format!("{} {:?}", warnings[0].message, warnings[0].help);
    assert!(text.contains(words), "{text}");
}

#[track_caller]
pub fn assert_refused(folder: &WorkFolder, job: &Value, words: &str) {
    let problems = load_at(folder, job).err().expect("the job is refused");
    let text = problems.render(false);
    assert!(text.contains(words), "{text}");
}

pub fn picture(player: &Player, frame: u32) -> RgbaImage {
    draw_on(&CPU, &player.evaluate(frame).unwrap())
}

/// Asserts that each of red, green and blue is within 2 of what is expected.
#[track_caller]
pub fn assert_color(picture: &RgbaImage, at_px: (u32, u32), expected: [u8; 3]) {
    let found = picture[at_px].0;
    let is_near = (0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 2);
    assert!(is_near, "{found:?} at {at_px:?}, and not {expected:?}");
}

/// The left, top, right and bottom of all that is not the backdrop. The last two are just past it.
pub fn ink_bounds(picture: &RgbaImage) -> [u32; 4] {
    let inked = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 != BACKDROP);
    inked.fold(
        [u32::MAX, u32::MAX, 0, 0],
        |[left, top, right, bottom], (x, y, _)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        },
    )
}
