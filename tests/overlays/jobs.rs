//! Small jobs for testing overlays, and a way to read their layers.
//!
//! A timeline's *ops* draw, set, animate and erase named *layers*, each of which stays until it is
//! erased.

use crate::support::inspect;
use reelwright_player::Player;
use serde_json::{Value, json};

pub const BACKDROP: [u8; 4] = [0x40, 0x80, 0xc0, 0xff];

/// A job of these ops over one flat colour, at 200×100.
pub fn with_ops(ops: Value) -> Value {
    json!({
        "output": {"width": 200, "height": 100},
        "documents": {
            "sets": [{"id": "void", "backdrop": {"kind": "color", "color": "#4080c0"}}],
            "timeline": {
                "durationFrames": 100,
                "overlays": ops,
                "scenes": [{"id": "one", "set": "void", "shots": [{"id": "wide"}]}],
            },
        },
    })
}

/// An op that draws a layer of red over the left half of the frame.
pub fn draw_half(layer: &str, frame: u32) -> Value {
    json!({"frame": frame, "op": "draw", "layer": layer, "color": "#f00", "rect": [0, 0, 0.5, 1]})
}

/// An array of one field of each layer, from the bottom layer to the top.
pub fn of_layers(player: &Player, frame: u32, field: &str) -> Value {
    let report = inspect(player, frame);
    let layers = report["layers"].as_array().unwrap();
    layers.iter().map(|layer| layer[field].clone()).collect()
}
