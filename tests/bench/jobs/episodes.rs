//! Episodes of many scenes, which show how the cost of a render grows with an episode's length.

use super::room::Room;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ops::Range;

/// Twelve seconds.
const SMALL_SCENE_FRAMES: u32 = 288;

/// Thirty seconds.
pub const DIALOGUE_SCENE_FRAMES: u32 = 720;

/// The two actors of a dialogue scene, who speak by turns.
const SPEAKERS: [&str; 2] = ["otto", "chief"];

pub const DIALOGUE_LINES: usize = 14;

const LINES: [&str; DIALOGUE_LINES] = [
    "Chief, the pressure is rising again.",
    "Did you open the second valve?",
    "I opened all of them an hour ago.",
    "Then where is the steam going?",
    "Into the galley, by the sound of it.",
    "Show me the gauge on the far wall.",
    "It has gone right round twice.",
    "That gauge is a clock, Otto.",
    "Then we are late for supper.",
    "Close the valves and fetch a spoon.",
    "What shall I tell the cook?",
    "Tell him the rice is done.",
    "And the bread, and the cat?",
    "Just tell him about the rice.",
];

/// An episode that is cheap enough to render whole: 320×180, with one idle actor and one still
/// camera in each scene.
pub fn small_episode(scene_count: u32) -> Value {
    let mut sets = Vec::new();
    let mut scenes = Vec::new();
    for index in 0..scene_count {
        let set_id = format!("room{index}");
        let room = Room {
            bays_per_row: 2 + index % 3,
            ..Room::STANDARD
        };
        sets.push(room.set(&set_id));
        scenes.push(json!({
            "id": format!("scene{index}"),
            "set": set_id,
            "startFrame": index * SMALL_SCENE_FRAMES,
            "actors": [{"id": "otto"}],
            "shots": [{"id": "wide", "camera": {"positionM": [0, 1.5, 6], "lookAtM": [0, 1, 0]}}]
        }));
    }

    let mut job = Room::BARE.job();
    job["output"] = json!({"width": 320, "height": 180});
    let documents = &mut job["documents"];
    documents["style"]["timing"] = json!({"characterStep": 2});
    documents["sets"] = sets.into();
    documents["characters"] = json!(["library:otto"]);
    documents["timeline"] =
        json!({"durationFrames": scene_count * SMALL_SCENE_FRAMES, "scenes": scenes});
    job
}

/// An episode at 1920×1080 whose scenes are as much work to prepare as a real show's. Each has two
/// actors who walk and talk, and an automatically framed shot for each line. The scenes go round
/// `set_count` sets in turn.
///
/// A scene depends only on its number, so `49..50` gives the last scene of `0..50` by itself.
pub fn dialogue_episode(scene_numbers: Range<u32>, set_count: u32) -> Value {
    let set_numbers: BTreeSet<u32> = scene_numbers
        .clone()
        .map(|number| number % set_count)
        .collect();
    let mut job = Room::BARE.job();
    let documents = &mut job["documents"];
    documents["characters"] = json!(SPEAKERS.map(|id| format!("library:{id}")));
    documents["sets"] = set_numbers.into_iter().map(dialogue_set).collect();
    let scenes: Value = scene_numbers
        .map(|number| dialogue_scene(number, number % set_count))
        .collect();
    documents["timeline"] = json!({"seed": 1, "scenes": scenes});
    job
}

/// One dialogue scene, in which a line and the scene both last `added_frames` longer than usual.
pub fn dialogue_with_longer_take(line: usize, added_frames: u32) -> Value {
    const TAKE_FRAMES: u32 = 40;

    let mut job = dialogue_episode(0..1, 1);
    let scene = &mut job["documents"]["timeline"]["scenes"][0];
    scene["frames"] = json!(DIALOGUE_SCENE_FRAMES + added_frames);
    let speaker = &mut scene["actors"][line % SPEAKERS.len()];
    speaker["speech"][line / SPEAKERS.len()]["frames"] = json!(TAKE_FRAMES + added_frames);
    job
}

/// The standard room, moved sideways by a centimetre for each number. No two sets then have the
/// same geometry, so a cache cannot share work between them.
fn dialogue_set(set_number: u32) -> Value {
    let mut set = Room::STANDARD.set(&format!("room{set_number}"));
    for element in set["elements"].as_array_mut().into_iter().flatten() {
        let x_m = &mut element["positionM"][0];
        let moved_x_m = x_m.as_f64().unwrap_or(0.0) + f64::from(set_number) * 0.01;
        *x_m = json!(moved_x_m as f32);
    }
    set
}

fn dialogue_scene(scene_number: u32, set_number: u32) -> Value {
    let actors: Value = (0..SPEAKERS.len()).map(actor).collect();
    let shots: Value = (0..LINES.len()).map(shot_for_line).collect();
    json!({
        "id": format!("scene{scene_number}"),
        "set": format!("room{set_number}"),
        "frames": DIALOGUE_SCENE_FRAMES,
        "localFrames": true,
        "actors": actors,
        "shots": shots
    })
}

/// One of [`SPEAKERS`]. It walks in from its own side, and later crosses the room with the other.
fn actor(speaker: usize) -> Value {
    let side = if speaker == 0 { -1.0 } else { 1.0 };
    let partner = format!("actor:{}", SPEAKERS[1 - speaker]);
    let own_lines = (speaker..LINES.len()).step_by(SPEAKERS.len());
    let speech: Value = own_lines.map(spoken_line).collect();

    json!({
        "id": SPEAKERS[speaker],
        "positionM": [
            {"frame": 0, "value": [2.5 * side, 0, 1.5]},
            {"frame": 48, "value": [0.7 * side, 0, 1.5]},
            {"frame": "line5.start", "value": [0.7 * side, 0, 1.5]},
            {"frame": "line5.end", "value": [0.7 * side + 1.8, 0, 1.5]}
        ],
        "facingDeg": [
            {"frame": 0, "value": "travel"},
            {"frame": 48, "value": -60.0 * side},
            {"frame": "line5.start", "value": "travel"},
            {"frame": "line5.end", "value": partner}
        ],
        "look": partner,
        "speech": speech,
        "gestures": [{"id": "explain", "startFrame": format!("line{}.start", 2 + speaker)}]
    })
}

/// One of [`LINES`], which starts half a second after the line before it ends.
fn spoken_line(line: usize) -> Value {
    let start = match line {
        0 => json!(24),
        _ => json!(format!("line{}.end+12", line - 1)),
    };
    json!({"id": format!("line{line}"), "startFrame": start, "text": LINES[line]})
}

/// Shots take turns to show both actors, the speaker over the listener's shoulder, and a close-up.
fn shot_for_line(line: usize) -> Value {
    let speaker = format!("actor:{}", SPEAKERS[line % 2]);
    let listener = format!("actor:{}", SPEAKERS[1 - line % 2]);
    let framing = match line % 3 {
        0 => json!({"subjects": [speaker, listener], "size": "full"}),
        1 => json!({"subjects": [speaker], "over": listener}),
        _ => json!({"subjects": [speaker], "size": "close"}),
    };

    let start = match line {
        0 => json!(0),
        _ => json!(format!("line{line}.start-4")),
    };
    json!({"id": format!("shot{line}"), "startFrame": start, "camera": {"frame": framing}})
}
