//! Variations of the library's `wave.json`, in which a script makes a grid of 1,000 pegs bob.

use serde_json::{Value, json};

/// How many pegs the example has.
const EXAMPLE_PEGS: u32 = 1000;
const PEG_SPACING_M: f64 = 0.5;
/// A camera position from which that many are seen.
const CAMERA_POSITION_M: [f64; 3] = [7.0, 7.0, 13.0];

/// The wave with a grid of another size. The camera moves back, so that the same fraction of the
/// pegs is in view.
pub fn wave_of_size(wave: &Value, columns: u32, rows: u32) -> Value {
    // The area in view grows with the square of the camera's distance.
    let distance_factor = (f64::from(columns * rows) / f64::from(EXAMPLE_PEGS)).sqrt();
    let position_m = CAMERA_POSITION_M.map(|metres| metres * distance_factor);

    let mut job = wave.clone();
    let documents = &mut job["documents"];
    documents["sets"][0]["scripts"][0]["args"] = json!([columns, rows, PEG_SPACING_M]);
    documents["timeline"]["scenes"][0]["shots"][0]["camera"]["positionM"] = json!(position_m);
    job
}

/// The wave for a million frames, which is over eleven hours. A title appears and fades every four
/// seconds, which makes 20,000 overlay ops before frame 960,000.
pub fn with_titles_for_hours(wave: &Value) -> Value {
    const FRAMES_BETWEEN_TITLES: usize = 96;
    const LAST_TITLE_FRAME: u32 = 960_000;

    let mut ops = Vec::new();
    for frame in (0..=LAST_TITLE_FRAME).step_by(FRAMES_BETWEEN_TITLES) {
        ops.push(json!({"frame": frame, "op": "draw", "layer": "title", "text": "Meanwhile"}));
        ops.push(json!({
            "frame": frame, "op": "animate", "layer": "title",
            "to": {"alpha": 0}, "frames": 48, "thenErase": true
        }));
    }

    let mut job = wave.clone();
    let timeline = &mut job["documents"]["timeline"];
    timeline["durationFrames"] = json!(1_000_000);
    timeline["overlays"] = ops.into();
    job
}
