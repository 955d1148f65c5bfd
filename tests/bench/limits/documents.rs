//! Jobs whose documents, picture or timeline are large, and those with a large script or LUT.

use super::base::{self, job, list, scene_of, with_documents, with_in_scene, write_lines};
use super::case::Case;
use anyhow::Result;
use reelwright_spec::limits;
use reelwright_util::SizePx;
use serde_json::{Value, json};
use std::path::Path;

pub fn cases() -> Vec<Case> {
    let most_pixels = u64::from(SizePx::MAX_SIDE).pow(2);
    vec![
        Case::new(
            "document-bytes",
            limits::TEXT_BYTES,
            "bytes",
            document_bytes,
        )
        .limit(),
        Case::new("values", limits::VALUES, "values", values).limit(),
        Case::with_files("includes", limits::INCLUDES, "files", includes).limit(),
        Case::new("nesting", limits::NESTING as u64, "deep", nesting).limit(),
        Case::new("picture", most_pixels, "pixels", picture).limit(),
        Case::new("frames", limits::MAX_FRAME.into(), "frames", frames).limit(),
        Case::new("scenes", limits::SCENES as u64, "scenes", scenes).limit(),
        Case::with_files("script", limits::SCRIPT_BYTES, "bytes", script).limit(),
        Case::with_files("lut", limits::TEXT_BYTES, "bytes", lut).limit(),
    ]
}

fn document_bytes(count: u64) -> Value {
    let mut job = job();
    job["note"] = "".into();
    let room = count as usize - job.to_string().len();
    job["note"] = "x".repeat(room).into();
    job
}

/// Most of the values are in the keys of the camera, and a note makes up the count.
fn values(count: u64) -> Value {
    const VALUES_PER_KEY: u64 = 6;
    const OTHER_VALUES: u64 = 100;
    let key_count = (count - OTHER_VALUES) / VALUES_PER_KEY;
    let keys = list(
        key_count,
        |frame| json!({"frame": frame, "value": [frame % 2, 1, 6]}),
    );

    let mut job = frames(key_count);
    scene_of(&mut job)["shots"][0]["camera"]["positionM"] = keys;
    job["note"] = list(count - count_values(&job) - 1, |_| 0.into());
    job
}

fn count_values(value: &Value) -> u64 {
    let inside: u64 = match value {
        Value::Array(items) => items.iter().map(count_values).sum(),
        Value::Object(fields) => fields.values().map(count_values).sum(),
        _ => 0,
    };
    1 + inside
}

fn includes(count: u64, folder: &Path) -> Result<Value> {
    for index in 0..count {
        let elements = json!([{"id": "block", "piece": "prim.box"}]);
        let prop = json!({"id": format!("prop{index}"), "elements": elements});
        std::fs::write(folder.join(format!("{index}.json")), prop.to_string())?;
    }
    let names = list(count, |index| format!("{index}.json").into());
    Ok(with_documents(job(), "props", names))
}

fn nesting(depth: u64) -> Value {
    let mut job = job();
    job["note"] = (1..depth).fold(json!(0), |inner, _| json!([inner]));
    job
}

/// A square picture of a furnished set, in a style that has post effects.
fn picture(pixels: u64) -> Value {
    let side = (pixels as f64).sqrt().ceil() as u32;
    let mut job = with_documents(job(), "sets", json!(["library:watch_room"]));
    job["documents"]["style"] = "library:saturday".into();
    job["output"] = json!({"dir": "out", "width": side, "height": side});
    with_in_scene(job, "set", "watch_room".into())
}

fn frames(count: u64) -> Value {
    with_in_scene(job(), "frames", count.into())
}

fn scenes(count: u64) -> Value {
    let mut job = job();
    job["documents"]["timeline"]["scenes"] = list(count, |index| base::scene(&format!("s{index}")));
    job
}

/// A script of long functions. At its limit it has nearly as many as a script may.
fn script(bytes: u64, folder: &Path) -> Result<Value> {
    let hook = "fn on_update(time, args) { this.positionM[1] += time; }\n".to_owned();
    let body = "x = x * 2 + 1; ".repeat(140);
    let others = (0..).map(|index| format!("fn f{index}(x) {{ {body} }}\n"));
    write_lines(
        &folder.join("rise.rhai"),
        bytes,
        [hook].into_iter().chain(others),
    )?;

    let element = json!({"id": "block", "piece": "prim.box", "scripts": [{"name": "rise"}]});
    let job = base::job_of_elements(json!([element]));
    Ok(with_documents(
        job,
        "scripts",
        json!([{"id": "rise", "file": "rise.rhai"}]),
    ))
}

/// The largest cube that fits in the file.
fn lut(bytes: u64, folder: &Path) -> Result<Value> {
    const ROW: &str = "0 0 1\n";
    let fits = |side: &u64| (side + 1).pow(3) * (ROW.len() as u64) < bytes;
    let side = (2..).take_while(fits).last().unwrap_or(2);
    let rows = (0..side.pow(3)).map(|_| ROW.to_owned());
    let lines = [format!("LUT_3D_SIZE {side}\n")].into_iter().chain(rows);
    write_lines(&folder.join("blue.cube"), bytes, lines)?;

    let style = json!({"post": {"grade": {"lut": "blue.cube"}}});
    Ok(with_documents(job(), "style", style))
}
