//! Puppets, rigged models and outfits.

use super::base::{job, with_documents, with_in_scene};
use super::case::Case;
use super::models::write_triangles;
use anyhow::Result;
use reelwright_spec::limits;
use serde_json::{Value, json};
use std::path::Path;

pub fn cases() -> Vec<Case> {
    let elements = limits::PUPPET_ELEMENTS as u64;
    let segments = limits::PUPPET_SEGMENTS as u64;
    let triangles = limits::SKINNED_VERTICES as u64 / 3;
    let nodes = limits::SKINNED_NODES as u64;
    let with_triangles = |count, folder: &Path| model(count, MIN_NODES, folder);
    let with_nodes = |count, folder: &Path| model(100, count, folder);
    vec![
        Case::with_files("puppet-elements", elements, "elements", shapes).limit(),
        Case::with_files("puppet-segments", segments, "segments", long_path).limit(),
        Case::with_files("rigged-triangles", triangles, "triangles", with_triangles).limit(),
        Case::with_files("rigged-nodes", nodes, "nodes", with_nodes).limit(),
        Case::new("outfits", limits::OUTFITS as u64, "outfits", outfits).limit(),
    ]
}

fn job_of(character: Value) -> Value {
    let job = with_documents(job(), "characters", json!([character]));
    with_in_scene(job, "actors", json!([{"id": "me"}]))
}

fn puppet(head: &str, folder: &Path) -> Result<Value> {
    let start = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 400">"#;
    std::fs::write(
        folder.join("me.svg"),
        format!(r#"{start}<g id="Head">{head}</g></svg>"#),
    )?;
    Ok(job_of(
        json!({"id": "me", "rig": {"template": "puppet.v1", "file": "me.svg"}}),
    ))
}

/// The `svg` and the head are two of the elements.
fn shapes(count: u64, folder: &Path) -> Result<Value> {
    let circle = |index: u64| {
        let [x, y] = [index % 100, index / 100].map(|place| place * 3);
        format!(
            r##"<circle cx="{x}" cy="{y}" r="2" fill="#{:03x}"/>"##,
            index % 4096
        )
    };
    puppet(&String::from_iter((2..count).map(circle)), folder)
}

/// A comb. The move to its start is one of the segments.
fn long_path(count: u64, folder: &Path) -> Result<Value> {
    let corner = |index: u64| {
        format!(
            "L{} {}",
            index as f32 * 300.0 / count as f32,
            200 + index % 2
        )
    };
    puppet(
        &format!(
            r#"<path d="M0 0{}"/>"#,
            String::from_iter((1..count).map(corner))
        ),
        folder,
    )
}

/// The mesh, and two bones for each leg.
const MIN_NODES: u64 = 5;

/// No vertex is shared, so there are three for each triangle.
fn model(triangles: u64, node_count: u64, folder: &Path) -> Result<Value> {
    let mut model = write_triangles("me", triangles, 0.0, folder)?;
    let mut nodes = vec![json!({"mesh": 0, "children": [1, 3]})];
    for (side, x) in [("Left", 0.1), ("Right", -0.1)] {
        let lower = nodes.len() + 1;
        nodes.push(
            json!({"name": format!("{side}UpLeg"), "translation": [x, 1, 0], "children": [lower]}),
        );
        nodes.push(json!({"name": format!("{side}Leg"), "translation": [0, -0.5, 0]}));
    }
    model["scenes"][0]["nodes"] = [0].into_iter().chain(MIN_NODES..node_count).collect();
    nodes.resize(node_count as usize, json!({}));
    model["nodes"] = nodes.into();
    std::fs::write(folder.join("me.gltf"), model.to_string())?;
    Ok(job_of(
        json!({"id": "me", "rig": {"template": "model.v1", "file": "me.gltf"}}),
    ))
}

fn outfits(count: u64) -> Value {
    let outfits = (0..count).map(|index| (format!("outfit{index}"), json!([{"kind": "coat"}])));
    job_of(json!({"id": "me", "outfits": Value::from_iter(outfits)}))
}
