//! Each staging warning names its frames and ids, and can be silenced.

use crate::support::*;
use serde_json::{Value, json};

/// The job has this one warning, and none once it is allowed at each of `places` in its scene.
fn assert_warns(mut job: Value, code: &str, words: &[&str], places: &[&str]) {
    let warnings = load_warned(&job).warnings().to_vec();
    assert_eq!(
        warnings
            .iter()
            .map(|warning| warning.code.to_string())
            .collect::<Vec<_>>(),
        [code]
    );
    assert!(
        warnings[0].line.is_some() && words.iter().all(|word| warnings[0].message.contains(word)),
        "{}",
        warnings[0].message
    );
    for place in places.iter().chain(&[""]) {
        scene(&mut job).pointer_mut(place).unwrap()["allow"] = json!([code]);
        load(&job);
        scene(&mut job).pointer_mut(place).unwrap()["allow"] = json!([]);
    }
}

fn speaker_at(x: f32) -> Value {
    studio(
        json!([{"id": "pip", "positionM": [x, 0, 0], "speech": [{"startFrame": 10, "frames": 20}]}]),
    )
}

fn block(job: &mut Value, position_m: [f32; 3]) {
    add_element(
        job,
        json!({"id": "crate", "piece": "prim.box", "positionM": position_m, "sizeM": [1, 3, 0.5]}),
    );
}

#[test]
fn a_speaker_off_screen() {
    assert_warns(
        speaker_at(9.0),
        "staging.speaker_off_screen",
        &["`pip`", "10-29", "`wide`"],
        &["/actors/0", "/actors/0/speech/0", "/shots/0"],
    );
}

#[test]
fn a_speaker_hidden_by_the_set_or_by_another_but_not_by_glass() {
    let mut job = speaker_at(0.0);
    block(&mut job, [0.0, 1.0, 1.0]);
    assert_warns(
        job.clone(),
        "staging.speaker_hidden",
        &["`pip`", "`crate`", "10-29"],
        &["/actors/0/speech/0"],
    );
    job["documents"]["sets"][0]["elements"][1]["opacity"] = json!(0.3);
    load(&job);
    scene(&mut job)["actors"]
        .as_array_mut()
        .unwrap()
        .push(json!({"id": "otto", "positionM": [0, 0, 1.5]}));
    assert_warns(job, "staging.speaker_hidden", &["`pip`", "`otto`"], &[]);
}

#[test]
fn an_actor_walking_through_an_element_unless_it_has_moved_away() {
    let mut job = studio(
        json!([{"id": "pip", "positionM": [{"frame": 0, "value": [-2.01, 0, 0]}, {"frame": 80, "value": [1.99, 0, 0]}]}]),
    );
    block(&mut job, [0.0, 1.0, 0.0]);
    assert_warns(
        job.clone(),
        "staging.through_element",
        &["`pip`", "`crate`", "30-50"],
        &["/actors/0"],
    );
    scene(&mut job)["elements"] = json!({"crate": {"positionM": [{"frame": 0, "value": [0, 1, 0]}, {"frame": 20, "value": [0, 1, -2]}]}});
    load(&job);
}

#[test]
fn a_camera_inside_an_element_but_not_in_its_opening() {
    let mut job = studio(json!([]));
    block(&mut job, [0.0, 1.5, 5.0]);
    assert_warns(
        job.clone(),
        "staging.camera_inside",
        &["`wide`", "`crate`", "0-239"],
        &["/shots/0"],
    );
    let element = &mut job["documents"]["sets"][0]["elements"][1];
    (element["piece"], element["params"]) = (json!("prim.panel"), json!({"openingDiameter": 0.5}));
    load(&job);
}

#[test]
fn a_hand_that_cannot_reach_a_target_or_a_prop() {
    let job = studio(
        json!([{"id": "pip", "gestures": [{"id": "touch", "startFrame": 0, "frames": 40, "target": [0, 3, 0]}]}]),
    );
    assert_warns(
        job,
        "gesture.out_of_reach",
        &["`pip`", "frame 20"],
        &["/actors/0/gestures/0"],
    );
    let mut job =
        studio(json!([{"id": "pip", "holds": [{"prop": "mug", "startFrame": 30, "frames": 210}]}]));
    scene(&mut job)["props"] = json!([{"id": "mug", "positionM": [2, 0.5, 0]}]);
    assert_warns(
        job,
        "gesture.out_of_reach",
        &["`pip`", "`mug`", "frame 30"],
        &["/actors/0/holds/0"],
    );
}

#[test]
fn a_cut_that_crosses_the_line() {
    let speaker = |id: &str, x: f32, start: u32| {
        json!({"id": id, "positionM": [x, 0, 0],
        "speech": [{"startFrame": start, "frames": 30}]})
    };
    let mut job = studio(json!([speaker("pip", -0.6, 0), speaker("suki", 0.6, 50)]));
    scene(&mut job)["shots"] = json!([{"id": "front"}, {"id": "reverse", "startFrame": 45, "camera": {"positionM": [1, 1.5, -5]}}]);
    assert_warns(
        job,
        "staging.crossed_line",
        &["frame 45", "`front`", "`reverse`", "`pip`", "`suki`"],
        &["/shots/1"],
    );
}
