//! Jobs with a scripted box in them, and ways to find out where a set's elements have gone.

use crate::support::{add_element, inspect, studio};
use glam::Vec3;
use reelwright_player::Player;
use serde_json::{Value, json};

/// A job with a red box, called `it`, that is at `[0, 1, 0]` and has these scripts.
pub fn with_scripts(scripts: Value) -> Value {
    let red_box = json!({
        "id": "it", "piece": "prim.box", "positionM": [0, 1, 0], "sizeM": [0.4, 0.4, 0.4],
        "color": "#f00", "scripts": scripts,
    });
    let mut job = studio(json!([]));
    add_element(&mut job, red_box);
    job
}

/// A job whose box runs this Rhai source, under the name `own`.
pub fn with_source(source: &str, args: Value) -> Value {
    let mut job = with_scripts(json!([{"name": "own", "args": args}]));
    job["documents"]["scripts"] = json!([{"id": "own", "source": source}]);
    job
}

/// The elements that `inspect` reports.
pub fn elements(player: &Player, frame: u32) -> Vec<Value> {
    inspect(player, frame)["elements"]
        .as_array()
        .unwrap()
        .clone()
}

/// An element's `positionM`, or the direction of its `front` or its `up`.
pub fn vector_of(player: &Player, frame: u32, id: &str, field: &str) -> Vec3 {
    let elements = elements(player, frame);
    let element = elements.iter().find(|element| element["id"] == id).unwrap();
    serde_json::from_value(element[field].clone()).unwrap()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3) {
    assert!(
        found.abs_diff_eq(expected, 1e-3),
        "{found} is not {expected}"
    );
}
