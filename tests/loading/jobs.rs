//! A very small job, and the ways in which it can be made to name a file.

use crate::support::scene;
use serde_json::{Value, json};

/// Two frames of one colour, at 16×16, with Pip out of sight.
pub fn small_job() -> Value {
    json!({
        "output": {"width": 16, "height": 16},
        "documents": {
            "characters": ["library:pip"],
            "sets": [{"id": "void", "backdrop": {"kind": "color", "color": "#204060"}}],
            "timeline": {
                "durationFrames": 2,
                "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}]
            }
        }
    })
}

/// [`small_job`], after an edit.
pub fn job_with(edit: impl FnOnce(&mut Value)) -> Value {
    let mut job = small_job();
    edit(&mut job);
    job
}

/// One job for each field that names a file to read, with `file` in that field.
pub fn jobs_that_read(file: &str) -> Vec<Value> {
    let in_documents = |key: &str, value: Value| job_with(|job| job["documents"][key] = value);
    let in_scene = |key: &str, item: Value| job_with(|job| scene(job)[key] = json!([item]));
    let in_set =
        |element: Value| job_with(|job| job["documents"]["sets"][0]["elements"] = json!([element]));
    let decal = |decal: Value| in_set(json!({"id": "a", "piece": "prim.box", "decals": [decal]}));
    let piece = |piece: &str| in_set(json!({"id": "a", "piece": piece, "params": {"file": file}}));
    let overlay = |key: &str| in_scene("overlays", json!({"op": "draw", "layer": "a", key: file}));
    let line = |key: &str| {
        let speech = json!([{"startFrame": 0, key: file}]);
        in_scene("actors", json!({"id": "pip", "speech": speech}))
    };

    vec![
        in_documents("style", json!(file)),
        in_documents("timeline", json!(file)),
        in_documents("timeline", json!({"scenes": [file]})),
        in_documents("props", json!([file])),
        in_documents("scripts", json!([{"id": "a", "file": file}])),
        in_documents("style", json!({"post": {"grade": {"lut": file}}})),
        decal(json!({"image": file})),
        decal(json!({"rive": file})),
        decal(json!({"text": "a", "font": file})),
        piece("mesh.gltf"),
        piece("splat.file"),
        overlay("image"),
        overlay("subtitles"),
        line("audio"),
        line("lipSync"),
        in_scene("audio", json!({"file": file})),
    ]
}
