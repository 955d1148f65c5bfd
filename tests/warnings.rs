//! Warnings about staging, such as a speaker who cannot be seen. Each names its frames and ids, and
//! can be silenced by an `allow` list.
//!
//! `load` fails on any warning, so a call to it alone checks that a job has none.

use crate::support::{Probe, add_element, load, load_warned, scene, studio};
use serde_json::{Value, json};

/// Checks that the job has just this warning, with all of `words` in its message. It must have none
/// once the code is allowed on its scene, or at any one of `places`, which are JSON pointers into
/// the scene.
#[track_caller]
fn assert_warns(job: &Value, code: &str, words: &[&str], places: &[&str]) {
    let warnings = load_warned(job).warnings();

    let [warning] = &warnings[..] else {
        panic!("{warnings:?}")
    };
    assert_eq!(warning.code.to_string(), code);
    assert!(warning.line.is_some());
    for word in words {
        assert!(warning.message.contains(word), "{}", warning.message);
    }

    let whole_scene = "";
    for place in places.iter().chain([&whole_scene]) {
        let mut silenced = job.clone();
        scene(&mut silenced).pointer_mut(place).unwrap()["allow"] = json!([code]);
        load(&silenced);
    }
}

/// Pip, who speaks on frames 10 to 29.
fn speaker_at(x_m: f32) -> Value {
    let speech = json!([{"startFrame": 10, "frames": 20}]);
    studio(json!([{"id": "pip", "positionM": [x_m, 0, 0], "speech": speech}]))
}

/// Adds a tall box, as the set's second element.
fn add_crate(job: &mut Value, position_m: [f32; 3]) {
    let element = json!({
        "id": "crate", "piece": "prim.box", "positionM": position_m, "sizeM": [1, 3, 0.5],
    });
    add_element(job, element);
}

#[test]
fn a_speaker_off_screen() {
    assert_warns(
        &speaker_at(9.0),
        "staging.speaker_off_screen",
        &["`pip`", "10-29", "`wide`"],
        &["/actors/0", "/actors/0/speech/0", "/shots/0"],
    );
}

#[test]
fn a_speaker_hidden_by_the_set_or_by_another_but_not_by_glass() {
    let mut job = speaker_at(0.0);
    add_crate(&mut job, [0.0, 1.0, 1.0]);
    assert_warns(
        &job,
        "staging.speaker_hidden",
        &["`pip`", "`crate`", "10-29"],
        &["/actors/0/speech/0"],
    );

    job["documents"]["sets"][0]["elements"][1]["opacity"] = json!(0.3);
    load(&job);

    let actors = scene(&mut job)["actors"].as_array_mut().unwrap();
    actors.push(json!({"id": "otto", "positionM": [0, 0, 1.5]}));
    assert_warns(&job, "staging.speaker_hidden", &["`pip`", "`otto`"], &[]);
}

#[test]
fn an_actor_walking_through_an_element_unless_it_has_moved_away() {
    let path = json!([{"frame": 0, "value": [-2.01, 0, 0]}, {"frame": 80, "value": [1.99, 0, 0]}]);
    let mut job = studio(json!([{"id": "pip", "positionM": path}]));
    add_crate(&mut job, [0.0, 1.0, 0.0]);
    assert_warns(
        &job,
        "staging.through_element",
        &["`pip`", "`crate`", "30-50"],
        &["/actors/0"],
    );

    let slide = json!([{"frame": 0, "value": [0, 1, 0]}, {"frame": 20, "value": [0, 1, -2]}]);
    scene(&mut job)["elements"] = json!({"crate": {"positionM": slide}});
    load(&job);
}

#[test]
fn a_camera_inside_an_element_but_not_in_its_opening() {
    let mut job = studio(json!([]));
    add_crate(&mut job, [0.0, 1.5, 5.0]);
    assert_warns(
        &job,
        "staging.camera_inside",
        &["`wide`", "`crate`", "0-239"],
        &["/shots/0"],
    );

    let element = &mut job["documents"]["sets"][0]["elements"][1];
    element["piece"] = json!("prim.panel");
    element["params"] = json!({"openingDiameter": 0.5});
    load(&job);
}

#[test]
fn a_hand_that_cannot_reach_a_target_or_a_prop() {
    let touch = json!({"id": "touch", "startFrame": 0, "frames": 40, "target": [0, 3, 0]});
    let job = studio(json!([{"id": "pip", "gestures": [touch]}]));
    assert_warns(
        &job,
        "gesture.out_of_reach",
        &["`pip`", "frame 20"],
        &["/actors/0/gestures/0"],
    );

    let hold = json!({"prop": "mug", "startFrame": 30, "frames": 210});
    let mut job = studio(json!([{"id": "pip", "holds": [hold]}]));
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [2, 0.5, 0]}]);
    assert_warns(
        &job,
        "gesture.out_of_reach",
        &["`pip`", "`mug`", "frame 30"],
        &["/actors/0/holds/0"],
    );
}

/// *The line* runs through two actors in conversation. A cut across it swaps them left for right.
#[test]
fn a_cut_that_crosses_the_line() {
    let speaker = |id: &str, x_m: f32, start_frame: u32| {
        let speech = json!([{"startFrame": start_frame, "frames": 30}]);
        json!({"id": id, "positionM": [x_m, 0, 0], "speech": speech})
    };
    let mut job = studio(json!([speaker("pip", -0.6, 0), speaker("suki", 0.6, 50)]));
    scene(&mut job)["shots"] = json!([
        {"id": "front"},
        {"id": "reverse", "startFrame": 45, "camera": {"positionM": [1, 1.5, -5]}},
    ]);

    assert_warns(
        &job,
        "staging.crossed_line",
        &["frame 45", "`front`", "`reverse`", "`pip`", "`suki`"],
        &["/shots/1"],
    );
}
