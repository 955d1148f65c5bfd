//! A furnished room for actions to play in, and ways to ask what they came to.

use crate::support::{Probe, inspect, load};
use glam::Vec3;
use reelwright_character::ActorState;
use reelwright_motion::Scene;
use reelwright_player::Player;
use serde_json::{Value, json};
use std::ops::Range;

/// A job whose one scene is on `set`, with the library characters that `actors` are named for, and
/// the library props that `props` are.
pub fn job_on(set: Value, actors: Value, props: Value) -> Value {
    let library_names = |placed: &Value| -> Vec<_> {
        let placed = placed.as_array().unwrap().iter();
        placed
            .map(|each| format!("library:{}", each["id"].as_str().unwrap()))
            .collect()
    };
    json!({
        "output": {"width": 640, "height": 360},
        "documents": {
            "sets": [set],
            "characters": library_names(&actors),
            "props": library_names(&props),
            "timeline": {"scenes": [{"id": "one", "set": set["id"], "actors": actors, "props": props}]}
        }
    })
}

/// A room of 8 m by 7, with a door at the back, and some furniture.
pub fn room_with(furniture: Vec<Value>) -> Value {
    let mut elements = vec![
        json!({"id": "room", "piece": "kit.room", "positionM": [0, 0, 0.5], "sizeM": [8, 3.4, 7]}),
        json!({"id": "door", "piece": "kit.door", "positionM": [-1.5, 0, -3]}),
    ];
    elements.extend(furniture);
    json!({
        "id": "room", "ceilingM": 3.4, "bounds": {"minX": -4, "maxX": 4, "minZ": -3, "maxZ": 4},
        "marks": [
            {"id": "centre", "positionM": [0, 0, 1.5]},
            {"id": "left", "positionM": [-2.5, 0, 0]},
            {"id": "right", "positionM": [2.5, 0, 0], "facingDeg": -30}
        ],
        "elements": elements
    })
}

/// The table's top is 0.74 m up. It stands between the marks `left` and `right`.
pub fn furnished(actors: Value, props: Value) -> Value {
    let furniture = vec![
        json!({"id": "table", "piece": "kit.table", "sizeM": [1.4, 0.74, 0.8]}),
        json!({"id": "chair", "piece": "kit.chair", "positionM": [0, 0, -1]}),
        json!({"id": "sofa", "piece": "kit.sofa", "positionM": [-3.4, 0, 2], "yawDeg": 90}),
        json!({"id": "bed", "piece": "kit.bed", "positionM": [3, 0, -1.9]}),
        json!({"id": "fridge", "piece": "kit.fridge", "positionM": [0.5, 0, -2.6]}),
    ];
    job_on(room_with(furniture), actors, props)
}

/// A job that has loaded with no warning.
pub struct Played(pub Player);

impl Played {
    pub fn new(job: &Value) -> Played {
        Played(load(job))
    }

    pub fn scene(&self) -> &Scene {
        self.0.show().solved_scene(0).unwrap().scene
    }

    pub fn last_frame(&self) -> u32 {
        self.scene().frames.end - 1
    }

    /// The frames of the action with this id.
    pub fn frames(&self, id: &str) -> Range<u32> {
        let mut actions = self.scene().actors.iter().flat_map(|actor| &actor.actions);
        actions
            .find(|action| action.id.as_deref() == Some(id))
            .unwrap()
            .frames
            .clone()
    }

    pub fn state(&self, actor: usize, frame: u32) -> ActorState {
        self.0.actors(frame).swap_remove(actor).state
    }

    pub fn at_end(&self, actor: usize) -> ActorState {
        self.state(actor, self.last_frame())
    }

    /// Where `inspect` has the first prop, and who holds it.
    pub fn prop(&self, frame: u32) -> (Vec3, Option<String>) {
        let prop = &inspect(&self.0, frame)["props"][0];
        (
            point_of(&prop["positionM"]),
            prop["heldBy"].as_str().map(String::from),
        )
    }

    pub fn yaw_deg(&self, element: &str, frame: u32) -> f32 {
        let scene = self.scene();
        let tracks = &scene.element_tracks[&scene.set.element_index(element).unwrap()];
        tracks.yaw_deg.as_ref().unwrap().at(frame)
    }
}

pub fn point_of(json: &Value) -> Vec3 {
    serde_json::from_value(json.clone()).unwrap()
}
