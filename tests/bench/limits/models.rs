//! Jobs with large glTF models.

use super::artwork::write_png;
use super::base::{job, list, parts_of, with_documents, with_in_scene};
use super::case::{Bound, Case};
use anyhow::Result;
use reelwright_spec::limits;
use serde_json::{Value, json};
use std::path::Path;

/// glTF's code for an `f32`.
const FLOAT: u32 = 5126;
const TRIANGLE_BYTES: u64 = 36;

pub fn cases() -> Vec<Case> {
    let model_triangles = limits::MODEL_TRIANGLES as u64;
    let one_model = |count, folder: &Path| job_of_models([count].into_iter(), folder);
    let several =
        move |count, folder: &Path| job_of_models(parts_of(count, model_triangles), folder);
    vec![
        Case::with_files("triangles", model_triangles, "triangles", one_model).limit(),
        Case::with_files(
            "job-triangles",
            limits::JOB_TRIANGLES as u64,
            "triangles",
            several,
        )
        .limit(),
        Case::with_files(
            "decal-triangles",
            limits::DECAL_TRIANGLES as u64,
            "triangles",
            decals,
        )
        .limit(),
        Case::with_files("marked-faces", limits::MARKED_FACES as u64, "faces", marks)
            .bounded(Bound::LateLimit),
        Case::with_files(
            "model-objects",
            limits::MODEL_OBJECTS as u64,
            "objects",
            objects,
        )
        .limit(),
    ]
}

/// A job with a set for each model, of which the first is shown.
fn job_of_models(triangle_counts: impl Iterator<Item = u64>, folder: &Path) -> Result<Value> {
    let mut sets = Vec::new();
    for (index, count) in triangle_counts.enumerate() {
        let name = format!("model{index}");
        let model = write_triangles(&name, count, index as f32, folder)?;
        let file = format!("{name}.gltf");
        std::fs::write(folder.join(&file), model.to_string())?;

        let element = json!({"id": "model", "piece": "mesh.gltf", "params": {"file": file}});
        let id = if index == 0 { "field" } else { &name };
        sets.push(json!({"id": id, "elements": [element]}));
    }
    Ok(with_documents(job(), "sets", sets.into()))
}

/// Writes the buffer of a corrugated sheet that faces the camera, and returns the model's JSON.
/// Sheets that differ in `z_m` are different models.
pub fn write_triangles(name: &str, count: u64, z_m: f32, folder: &Path) -> Result<Value> {
    let columns = (count / 2).isqrt().max(1);
    let step_m = 2.0 / columns as f32;
    let mut buffer = Vec::new();
    for index in 0..count {
        let corners = if index % 2 == 0 {
            [[0, 0], [1, 0], [1, 1]]
        } else {
            [[0, 0], [1, 1], [0, 1]]
        };
        for [right, up] in corners {
            let column = index / 2 % columns + right;
            let row = index / 2 / columns + up;
            let steps = [column, row, column % 2].map(|steps| steps as f32 * step_m);
            let position_m = [steps[0] - 1.0, steps[1], z_m + steps[2] / 8.0];
            buffer.extend(position_m.map(f32::to_le_bytes).as_flattened());
        }
    }
    std::fs::write(folder.join(format!("{name}.bin")), &buffer)?;

    Ok(json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{
            "bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": 3 * count,
            "min": [-1, 0, z_m], "max": [1, 3, z_m + 1.0]
        }],
        "bufferViews": [{"buffer": 0, "byteLength": count * TRIANGLE_BYTES}],
        "buffers": [{"uri": format!("{name}.bin"), "byteLength": count * TRIANGLE_BYTES}]
    }))
}

/// The triangles of a sheet that decals or marks cover again and again. It is square.
const COVERED_TRIANGLES: u64 = 20_000;

/// Decals that each cover all of one sheet.
fn decals(triangles: u64, folder: &Path) -> Result<Value> {
    let mut job = job_of_models([COVERED_TRIANGLES].into_iter(), folder)?;
    write_png(&folder.join("sign.png"), 64, 64, 128)?;
    let decal = |_| json!({"image": "sign.png", "rect": [0, 0, 1, 1]});
    job["documents"]["sets"][0]["elements"][0]["decals"] =
        list(triangles.div_ceil(COVERED_TRIANGLES), decal);
    Ok(job)
}

/// Stains that each cover all of one sheet.
fn marks(faces: u64, folder: &Path) -> Result<Value> {
    let job = job_of_models([COVERED_TRIANGLES].into_iter(), folder)?;
    let mark = |seed| {
        json!({
            "kind": "stain", "element": "model", "face": "front",
            "spotM": [0, 0], "sizeM": 1, "seed": seed,
        })
    };
    let marks = list(faces.div_ceil(COVERED_TRIANGLES), mark);
    Ok(with_in_scene(job, "damage", marks))
}

/// Nodes that all show one triangle.
fn objects(count: u64, folder: &Path) -> Result<Value> {
    let job = job_of_models([1].into_iter(), folder)?;
    let mut model = write_triangles("model0", 1, 0.0, folder)?;
    let node_count = count + 1 - model.to_string().matches('{').count() as u64;
    model["nodes"] = list(node_count, |_| json!({"mesh": 0}));
    model["scenes"][0]["nodes"] = (0..node_count).collect();
    std::fs::write(folder.join("model0.gltf"), model.to_string())?;
    Ok(job)
}
