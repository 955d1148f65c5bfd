//! Closed rooms, lit by one lamp, in which to bake light.

use crate::support::{add_element, closed_room};
use glam::Vec3;
use serde_json::{Value, json};

/// The colours of the room's walls, which are numbered in the order +X, -X, +Y, -Y, +Z, -Z.
pub const WALL_COLORS: [&str; 6] = [
    "#e8b0a0", "#a8e0b0", "#f0f0f0", "#d0c8b8", "#b8c0e8", "#e0e0c0",
];
pub const LAMP_M: Vec3 = Vec3::new(0.7, 0.5, -0.3);
pub const LAMP_RADIUS_M: f32 = 5.0;

/// Lighting by one lamp, and nothing else.
pub fn lamplight() -> Value {
    json!({
        "id": "lamp",
        "key": {"energy": 0},
        "practicals": [{"positionM": LAMP_M, "radiusM": LAMP_RADIUS_M}],
    })
}

pub fn lamplit_room(yaw_deg: f32) -> Value {
    closed_room(WALL_COLORS, yaw_deg, 0.0, lamplight())
}

/// Adds three curved things to a room, each with the fields of `finish`.
pub fn furnished(mut job: Value, finish: Value) -> Value {
    let ball = json!({
        "id": "ball", "piece": "prim.sphere",
        "positionM": [-1, -0.3, 0.4], "sizeM": [0.9, 0.7, 0.9],
    });
    let drum = json!({
        "id": "drum", "piece": "prim.cylinder",
        "positionM": [1.2, -0.85, 0.6], "sizeM": [0.6, 0.8, 0.6],
    });
    let hoop = json!({
        "id": "hoop", "piece": "prim.ring",
        "positionM": [0, 0.2, -0.8], "sizeM": [1.2, 1.2, 0.3], "yawDeg": 30,
        "params": {"innerDiameter": 0.7},
    });
    for mut element in [ball, drum, hoop] {
        for (key, value) in finish.as_object().unwrap() {
            element[key] = value.clone();
        }
        add_element(&mut job, element);
    }
    job
}
