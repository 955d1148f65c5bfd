//! Jobs with many overlay layers, much text in them, or many subtitles.

use super::base::{job, parts_of, with_in_scene, words, write_lines};
use super::case::{Case, Target};
use anyhow::Result;
use reelwright_spec::limits;
use serde_json::{Value, json};
use std::path::Path;

const LAYER_BYTES: u64 = limits::LAYER_TEXT_BYTES as u64;
const SUBTITLES_PER_FILE: u64 = 50_000;

/// Text of the usual size runs far out of the frame, and a whole layer of the small size fits in it.
const USUAL_SIZE_PX1080: u32 = 72;
const SMALL_SIZE_PX1080: u32 = 13;

pub fn cases() -> Vec<Case> {
    let shown_bytes = limits::SHOWN_TEXT_BYTES as u64;
    let credits = |bytes| text(parts_of(bytes, LAYER_BYTES), USUAL_SIZE_PX1080);
    let small_print = |bytes| text(parts_of(bytes, LAYER_BYTES), SMALL_SIZE_PX1080);
    let one_layer = |bytes| text([bytes].into_iter(), SMALL_SIZE_PX1080);
    vec![
        Case::new("layers", limits::LAYERS as u64, "layers", layers).limit(),
        Case::new("layer-text", LAYER_BYTES, "bytes", one_layer).limit(),
        Case::new("credits", 160_000, "bytes", credits).within(Target::Memory { mb: 120.0 }),
        Case::new("small-print", shown_bytes, "bytes", small_print).limit(),
        Case::with_files(
            "subtitles",
            limits::SUBTITLES as u64,
            "subtitles",
            subtitles,
        )
        .limit(),
        Case::with_files(
            "subtitle-file",
            limits::SUBTITLE_BYTES,
            "bytes",
            subtitle_file,
        )
        .limit(),
    ]
}

/// A job that draws a layer for each content, on its first frame.
pub fn job_of_layers(contents: impl IntoIterator<Item = Value>) -> Value {
    let ops = contents.into_iter().enumerate().map(|(index, mut op)| {
        op["op"] = "draw".into();
        op["frame"] = 0.into();
        op["layer"] = format!("layer{index}").into();
        op
    });
    with_in_scene(job(), "overlays", ops.collect())
}

/// Translucent titles, each of which is drawn on a picture of its own.
fn layers(count: u64) -> Value {
    job_of_layers((0..count).map(|_| json!({"text": words(60), "alpha": 0.5, "outline": {}})))
}

fn text(layer_bytes: impl Iterator<Item = u64>, size_px1080: u32) -> Value {
    job_of_layers(layer_bytes.map(|bytes| {
        json!({"text": words(bytes), "sizePx1080": size_px1080, "outline": {"widthPx1080": 6}})
    }))
}

/// A subtitle in SRT, which shows for a tenth of a second.
fn subtitle(index: u64) -> String {
    let time = |tenths: u64| {
        let sec = tenths / 10;
        format!(
            "{:02}:{:02}:{:02},{}00",
            sec / 3600,
            sec / 60 % 60,
            sec % 60,
            tenths % 10
        )
    };
    format!(
        "{index}\n{} --> {}\nThis is line {index}.\n\n",
        time(index),
        time(index + 1)
    )
}

fn subtitles(count: u64, folder: &Path) -> Result<Value> {
    let mut layers = Vec::new();
    for (index, count) in parts_of(count, SUBTITLES_PER_FILE).enumerate() {
        let name = format!("{index}.srt");
        std::fs::write(
            folder.join(&name),
            String::from_iter((0..count).map(subtitle)),
        )?;
        layers.push(json!({"subtitles": name}));
    }
    Ok(job_of_layers(layers))
}

fn subtitle_file(bytes: u64, folder: &Path) -> Result<Value> {
    write_lines(&folder.join("all.srt"), bytes, (0..).map(subtitle))?;
    Ok(job_of_layers([json!({"subtitles": "all.srt"})]))
}
