//! Jobs with a large render graph, or with many photons.

use super::base::{job, with_documents, with_in_scene};
use super::case::Case;
use reelwright_spec::limits;
use serde_json::{Value, json};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("graph", limits::GRAPH_NODES as u64, "nodes", graph).limit(),
        Case::new("photons", limits::PHOTONS.into(), "photons", photons).limit(),
        Case::new(
            "light-in-flight",
            limits::TIMED_LANDINGS.into(),
            "bounces",
            flash,
        )
        .limit(),
    ]
}

/// A furnished set that has lamps.
fn room_with_passes(passes: Value) -> Value {
    let job = with_documents(job(), "sets", json!(["library:watch_room"]));
    with_in_scene(
        with_in_scene(job, "set", "watch_room".into()),
        "passes",
        passes,
    )
}

/// The set is drawn again by every node but three.
fn graph(count: u64) -> Value {
    let layers = Vec::from_iter((3..count).map(|index| format!("layer{index}")));
    let mut nodes = vec![
        json!({"id": "room", "set": {}}),
        json!({"id": "eye", "camera": {}}),
    ];
    for id in &layers {
        nodes.push(json!({"id": id, "scenery": {}, "from": {"geometry": "room", "camera": "eye"}}));
    }
    nodes.push(json!({"id": "picture", "output": {}, "from": {"layers": layers}}));
    room_with_passes(json!({"graph": nodes}))
}

fn photons(count: u64) -> Value {
    room_with_passes(json!({"lightmap": {"photons": count}}))
}

fn flash(landings: u64) -> Value {
    let lightmap = json!({"photons": landings.div_ceil(2), "bounces": 2});
    room_with_passes(json!({"lightmap": lightmap, "lightInFlight": {"timeNs": 10}}))
}
