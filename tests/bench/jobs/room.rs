//! The benchmark room, and the jobs that are variations of it.
//!
//! The room is a floor and a back wall, with shadows, outlines, vignette and grain, under a moving
//! camera. It is furnished with *bays*, which are identical groups of 18 boxes and cylinders along
//! the wall. It uses only those parts of the job format that the three.js script can read.

use serde_json::{Value, json};

const BACK_WALL_Z_M: f32 = -3.0;
const BAY_WIDTH_M: f32 = 1.1;
const BAY_HEIGHT_M: f32 = 3.4;

const STEEL: &str = "#8892a4";
const BLUE: &str = "#52688c";
const SCREEN_GREEN: &str = "#94e0c8";
const BRASS: &str = "#d8a848";
const RED: &str = "#cc5048";
const WOOD: &str = "#c49860";

/// How much is in the room, and for how long it is filmed.
#[derive(Clone, Copy)]
pub struct Room {
    /// Bays are scaled so that any number of them fill the same width.
    pub bays_per_row: u32,
    /// Rows are stacked up the wall.
    pub rows: u32,
    pub frames: u32,
}

impl Room {
    /// The room that the published figures are for. It has 146 elements.
    pub const STANDARD: Room = Room {
        bays_per_row: 8,
        rows: 1,
        frames: 48,
    };

    /// Only the floor and the wall.
    pub const BARE: Room = Room {
        rows: 0,
        ..Room::STANDARD
    };

    pub fn job(self) -> Value {
        let shot = json!({"id": "dolly", "camera": self.camera()});
        let scene = json!({"id": "one", "set": "room", "shots": [shot]});
        json!({
            "output": {"width": 1920, "height": 1080},
            "documents": {
                "style": {
                    "shading": {"bands": 3, "shadowTint": "#4c5080", "rim": 0.25},
                    "line": {"setWeightPx1080": 3, "color": "#1c1420"},
                    "post": {"grain": 0.03, "vignette": 0.25}
                },
                "sets": [self.set("room")],
                "timeline": {"durationFrames": self.frames, "seed": 1, "scenes": [scene]}
            }
        })
    }

    /// The room's set document.
    pub fn set(self, id: &str) -> Value {
        let lighting = json!({
            "id": "day",
            "key": {
                "direction": [-0.45, -0.75, -0.5], "color": "#fff0dc", "energy": 1, "shadows": true
            },
            "fill": {"direction": [0.7, -0.3, -0.6], "color": "#a0b8ff", "energy": 0.2},
            "ambient": {"color": "#b8c0e0", "energy": 0.35}
        });
        json!({"id": id, "exterior": true, "elements": self.elements(), "lighting": [lighting]})
    }

    fn elements(self) -> Vec<Value> {
        let floor = box_element([0.0, -0.05, 0.0], [16.0, 0.1, 14.0], "#8c7058");
        let wall = box_element([0.0, 3.0, -3.05], [16.0, 6.0, 0.1], "#70989c");
        let mut elements = vec![floor, wall];

        let scale = Room::STANDARD.bays_per_row as f32 / self.bays_per_row as f32;
        for row in 0..self.rows {
            for column in 0..self.bays_per_row {
                let bays_from_middle = column as f32 + 0.5 - self.bays_per_row as f32 / 2.0;
                let bay = Bay {
                    middle_x_m: bays_from_middle * BAY_WIDTH_M * scale,
                    bottom_y_m: row as f32 * BAY_HEIGHT_M * scale,
                    scale,
                };
                elements.extend(bay.elements());
            }
        }

        for (index, element) in elements.iter_mut().enumerate() {
            element["id"] = json!(format!("piece{index}"));
        }
        elements
    }

    /// The camera moves on every frame, so that no part of one picture can be kept for the next.
    fn camera(self) -> Value {
        json!({
            "positionM": [
                {"frame": 0, "value": [1.4, 1.7, 4.6], "ease": "linear"},
                {"frame": self.frames - 1, "value": [-0.6, 1.5, 3.8]}
            ],
            "lookAtM": [{"frame": 0, "value": [0, 1.2, -2]}],
            "lensMm": [{"frame": 0, "value": 32}]
        })
    }
}

/// Where one bay stands. Its methods take lengths in metres before scaling, and positions from the
/// middle of the bay's foot, on the wall.
struct Bay {
    middle_x_m: f32,
    bottom_y_m: f32,
    scale: f32,
}

impl Bay {
    fn elements(&self) -> Vec<Value> {
        let mut elements = vec![
            // A post, and a console under a screen in its frame.
            self.block([-0.55, 1.7, 0.08], [0.12, BAY_HEIGHT_M, 0.16], STEEL),
            self.block([0.0, 0.45, 0.4], [0.9, 0.9, 0.7], BLUE),
            self.block([0.0, 1.45, 0.06], [0.8, 0.6, 0.12], BLUE),
            self.block([0.0, 1.45, 0.13], [0.68, 0.48, 0.03], SCREEN_GREEN),
            // Two pipes, and a collar on one.
            self.cylinder([0.0, 2.3, 0.25], [0.16, BAY_WIDTH_M], "x", BRASS),
            self.cylinder([0.0, 2.7, 0.25], [0.24, BAY_WIDTH_M], "x", STEEL),
            self.cylinder([0.4, 2.3, 0.25], [0.22, 0.08], "x", RED),
            // A drum and two crates.
            self.cylinder([-0.2, 0.35, 1.7], [0.45, 0.7], "y", RED),
            self.block([0.2, 0.2, 2.9], [0.5, 0.4, 0.5], WOOD),
            self.block([0.15, 0.53, 2.9], [0.3, 0.26, 0.3], WOOD),
        ];
        // Knobs on the console's top, and dials on its front.
        for x in [-0.3, -0.1, 0.1, 0.3] {
            elements.push(self.cylinder([x, 0.92, 0.55], [0.09, 0.05], "y", RED));
            elements.push(self.cylinder([x, 0.65, 0.76], [0.12, 0.04], "z", BRASS));
        }
        elements
    }

    fn in_world_m(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [
            self.middle_x_m + x * self.scale,
            self.bottom_y_m + y * self.scale,
            BACK_WALL_Z_M + z * self.scale,
        ]
    }

    fn block(&self, position: [f32; 3], size: [f32; 3], color: &str) -> Value {
        let size_m = size.map(|side| side * self.scale);
        box_element(self.in_world_m(position), size_m, color)
    }

    /// `size` is the diameter, and the length along `axis`.
    fn cylinder(&self, position: [f32; 3], size: [f32; 2], axis: &str, color: &str) -> Value {
        let [diameter_m, length_m] = size.map(|side| side * self.scale);
        json!({
            "piece": "prim.cylinder",
            "positionM": self.in_world_m(position),
            "sizeM": [diameter_m, length_m, diameter_m],
            "color": color,
            "params": {"axis": axis}
        })
    }
}

fn box_element(position_m: [f32; 3], size_m: [f32; 3], color: &str) -> Value {
    json!({"piece": "prim.box", "positionM": position_m, "sizeM": size_m, "color": color})
}

/// The library's engine room with nobody in it, under the room's moving camera.
pub fn engine_room() -> Value {
    let mut job = Room::BARE.job();
    let documents = &mut job["documents"];
    documents["style"] = json!("library:primetime");
    documents["sets"] = json!(["library:engine_room"]);
    documents["timeline"]["scenes"][0]["set"] = json!("engine_room");
    job
}

/// A copy of a job with these lighting passes in its first scene.
pub fn with_passes(job: &Value, passes: Value) -> Value {
    let mut job = job.clone();
    job["documents"]["timeline"]["scenes"][0]["passes"] = passes;
    job
}

/// The bare room with actors standing in rows, all in view. They are drawn anew on every frame.
pub fn crowd(actor_count: u32) -> Value {
    const ACTORS_PER_ROW: u32 = 10;

    let mut actors = Vec::new();
    for index in 0..actor_count {
        let x_m = (index % ACTORS_PER_ROW) as f32 * 0.6 - 2.7;
        let z_m = -2.0 - (index / ACTORS_PER_ROW) as f32;
        let character = if index % 2 == 0 { "otto" } else { "chief" };
        let id = format!("actor{index}");
        actors.push(json!({"id": id, "character": character, "positionM": [x_m, 0.0, z_m]}));
    }

    let mut job = Room::BARE.job();
    job["documents"]["characters"] = json!(["library:otto", "library:chief"]);
    job["documents"]["timeline"]["scenes"][0]["actors"] = actors.into();
    job
}

/// A job of the room with a door in it, which swings through 40° each way.
pub fn with_swinging_door(room: &Value) -> Value {
    let door = json!({
        "id": "door", "piece": "prim.box", "color": WOOD,
        "positionM": [-2, 1.05, -1], "sizeM": [0.9, 2.1, 0.06], "pivotM": [-0.45, 0, 0],
        "scripts": [{"name": "swing", "args": [40, 0.5, "y"]}]
    });
    let mut job = room.clone();
    if let Some(elements) = job["documents"]["sets"][0]["elements"].as_array_mut() {
        elements.push(door);
    }
    job
}
