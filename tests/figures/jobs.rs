//! Jobs whose characters are drawn as 3D figures, and not as flat cards.

use crate::support::studio;
use serde_json::{Value, json};

/// A library character, on the 3D rig.
pub fn in_3d(name: &str) -> Value {
    let text = reelwright_library::text("characters", name).unwrap();
    let mut character: Value = serde_json::from_str(text).unwrap();
    character["rig"] = json!({"template": "biped_3d.v1"});
    character
}

/// A job of one character, unlit, on a bare floor.
pub fn alone(character: Value, mut actor: Value) -> Value {
    actor["id"] = character["id"].clone();

    let mut job = studio(json!([actor]));
    job["documents"]["characters"] = json!([character]);
    job["documents"]["style"] = json!({"shading": {"model": "flat"}});
    job
}
