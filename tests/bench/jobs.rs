//! The jobs that are timed.

use serde_json::{Value, json};

pub const ROOM_FRAMES: u32 = 48;

fn cuboid(position_m: [f32; 3], size_m: [f32; 3], color: &str) -> Value {
    json!({"piece": "prim.box", "positionM": position_m, "sizeM": size_m, "color": color})
}

fn cylinder(position_m: [f32; 3], width_m: f32, length_m: f32, axis: &str, color: &str) -> Value {
    json!({"piece": "prim.cylinder", "positionM": position_m, "sizeM": [width_m, length_m, width_m], "color": color, "params": {"axis": axis}})
}

/// Eighteen pieces against the back wall: a post, a console with its screen and knobs, pipes, a drum and crates.
fn bay(x_m: f32, scale: f32, lift_m: f32) -> Vec<Value> {
    let at = |x: f32, y: f32, z: f32| [x_m + x * scale, lift_m + y * scale, -3.0 + z * scale];
    let block = |position_m, size: [f32; 3], color| {
        cuboid(position_m, size.map(|side| side * scale), color)
    };
    let rod = |position_m, width: f32, length: f32, axis, color| {
        cylinder(position_m, width * scale, length * scale, axis, color)
    };
    let mut pieces = vec![
        block(at(-0.55, 1.7, 0.08), [0.12, 3.4, 0.16], "#8892a4"),
        block(at(0.0, 0.45, 0.4), [0.9, 0.9, 0.7], "#52688c"),
        block(at(0.0, 1.45, 0.06), [0.8, 0.6, 0.12], "#52688c"),
        block(at(0.0, 1.45, 0.13), [0.68, 0.48, 0.03], "#94e0c8"),
        rod(at(0.0, 2.3, 0.25), 0.16, 1.1, "x", "#d8a848"),
        rod(at(0.0, 2.7, 0.25), 0.24, 1.1, "x", "#8892a4"),
        rod(at(0.4, 2.3, 0.25), 0.22, 0.08, "x", "#cc5048"),
        rod(at(-0.2, 0.35, 1.7), 0.45, 0.7, "y", "#cc5048"),
        block(at(0.2, 0.2, 2.9), [0.5, 0.4, 0.5], "#c49860"),
        block(at(0.15, 0.53, 2.9), [0.3, 0.26, 0.3], "#c49860"),
    ];
    for x in [-0.3, -0.1, 0.1, 0.3] {
        pieces.extend([
            rod(at(x, 0.92, 0.55), 0.09, 0.05, "y", "#cc5048"),
            rod(at(x, 0.65, 0.76), 0.12, 0.04, "z", "#d8a848"),
        ]);
    }
    pieces
}

fn dolly(frames: u32) -> Value {
    let positions = json!([{"frame": 0, "value": [1.4, 1.7, 4.6], "ease": "linear"}, {"frame": frames - 1, "value": [-0.6, 1.5, 3.8]}]);
    json!({"positionM": positions, "lookAtM": [{"frame": 0, "value": [0, 1.2, -2]}], "lensMm": [{"frame": 0, "value": 32}]})
}

/// A floor, a wall and `rows` of `bays`, with shadows, ink, vignette and grain, under a moving camera. It keeps to what
/// the three.js runner reads.
pub fn room(bays: u32, rows: u32, frames: u32) -> Value {
    let mut elements = vec![
        cuboid([0.0, -0.05, 0.0], [16.0, 0.1, 14.0], "#8c7058"),
        cuboid([0.0, 3.0, -3.05], [16.0, 6.0, 0.1], "#70989c"),
    ];
    let scale = 8.0 / bays as f32;
    for (row, index) in (0..rows).flat_map(|row| (0..bays).map(move |index| (row, index))) {
        elements.extend(bay(
            (index as f32 + 0.5 - bays as f32 / 2.0) * 1.1 * scale,
            scale,
            row as f32 * 3.4 * scale,
        ));
    }
    elements
        .iter_mut()
        .enumerate()
        .for_each(|(index, element)| element["id"] = json!(format!("piece{index}")));
    let lighting = json!({
        "id": "day",
        "key": {"direction": [-0.45, -0.75, -0.5], "color": "#fff0dc", "energy": 1, "shadows": true},
        "fill": {"direction": [0.7, -0.3, -0.6], "color": "#a0b8ff", "energy": 0.2},
        "ambient": {"color": "#b8c0e0", "energy": 0.35}
    });
    json!({
        "output": {"width": 1920, "height": 1080},
        "documents": {
            "style": {
                "shading": {"bands": 3, "shadowTint": "#4c5080", "rim": 0.25},
                "line": {"setWeightPx1080": 3, "color": "#1c1420"},
                "post": {"grain": 0.03, "vignette": 0.25}
            },
            "sets": [{"id": "room", "exterior": true, "elements": elements, "lighting": [lighting]}],
            "timeline": {"durationFrames": frames, "seed": 1, "scenes": [{"id": "one", "set": "room", "shots": [{"id": "dolly", "camera": dolly(frames)}]}]}
        }
    })
}

/// The cold open's engine room with nobody in it, under a moving camera.
pub fn engine_room() -> Value {
    let mut job = room(0, 0, ROOM_FRAMES);
    let documents = &mut job["documents"];
    (documents["style"], documents["sets"]) =
        (json!("library:primetime"), json!(["library:engine_room"]));
    documents["timeline"]["scenes"][0]["set"] = json!("engine_room");
    job
}

pub fn with_passes(job: &Value, passes: Value) -> Value {
    let mut job = job.clone();
    job["documents"]["timeline"]["scenes"][0]["passes"] = passes;
    job
}

/// Actors on a bare floor, all in frame, on ones.
pub fn crowd(actors: u32) -> Value {
    let actor = |index: u32| {
        let position_m = [
            (index % 10) as f32 * 0.6 - 2.7,
            0.0,
            -2.0 - (index / 10) as f32,
        ];
        json!({"id": format!("actor{index}"), "character": (["otto", "chief"][index as usize % 2]), "positionM": position_m})
    };
    let mut job = room(0, 0, ROOM_FRAMES);
    job["documents"]["characters"] = json!(["library:otto", "library:chief"]);
    job["documents"]["timeline"]["scenes"][0]["actors"] = (0..actors).map(actor).collect();
    job
}

/// Scenes of twelve seconds, each in a room of its own with one actor, at 320×180.
pub fn serial(scenes: u32) -> Value {
    const FRAMES: u32 = 288;
    let mut job = room(1, 1, FRAMES);
    let documents = &mut job["documents"];
    let set = |index: u32| {
        let mut set = room(2 + index % 3, 1, FRAMES)["documents"]["sets"][0].take();
        set["id"] = json!(format!("room{index}"));
        set
    };
    let scene = |index: u32| {
        let (actors, camera) = (
            json!([{"id": "otto"}]),
            json!({"positionM": [0, 1.5, 6], "lookAtM": [0, 1, 0]}),
        );
        json!({"id": format!("scene{index}"), "set": format!("room{index}"), "startFrame": index * FRAMES, "actors": actors,
            "shots": [{"id": "wide", "camera": camera}]})
    };
    (documents["sets"], documents["characters"]) =
        ((0..scenes).map(set).collect(), json!(["library:otto"]));
    documents["timeline"] = json!({"durationFrames": scenes * FRAMES, "scenes": (0..scenes).map(scene).collect::<Vec<_>>()});
    documents["style"]["timing"] = json!({"characterStep": 2});
    job["output"] = json!({"width": 320, "height": 180});
    job
}

/// The example of a wave, with this many times its pegs, seen from far enough back to show as many times as many.
pub fn wider(wave: &Value, times: u32) -> Value {
    let (mut job, stretch) = (wave.clone(), f64::from(times).sqrt());
    let columns = if times == 10 { 100 } else { 40 };
    job["documents"]["sets"][0]["scripts"][0]["args"] =
        json!([columns, 1000 * times / columns, 0.5]);
    job["documents"]["timeline"]["scenes"][0]["shots"][0]["camera"]["positionM"] =
        json!([7.0, 7.0, 13.0].map(|metres| metres * stretch));
    job
}

/// The same example for a million frames, with a title that fades every four seconds.
pub fn with_titles_for_hours(wave: &Value) -> Value {
    const EVERY: u32 = 96;
    let ops = (0..=10_000).map(|index| index * EVERY).flat_map(|frame| {
        [
            json!({"frame": frame, "op": "draw", "layer": "title", "text": "Meanwhile"}),
            json!({"frame": frame, "op": "animate", "layer": "title", "to": {"alpha": 0}, "frames": 48, "thenErase": true}),
        ]
    });
    let mut job = wave.clone();
    (
        job["documents"]["timeline"]["durationFrames"],
        job["documents"]["timeline"]["overlays"],
    ) = (json!(1_000_000), ops.collect());
    job
}
