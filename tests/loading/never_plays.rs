//! Whatever is timed where it can never play is named.
//!
//! Each job has two scenes, and the second, which is the one that is edited, has frames 48 to 95.

use super::jobs::small_job;
use crate::movies::wav_file;
use crate::support::{Probe, errors_in, load, load_warned, try_load_in};
use crate::work_folder::WorkFolder;
use reelwright::{Code, Overrides};
use serde_json::{Value, json};

const SCENE: &str = "/documents/timeline/scenes/1";

/// A job whose second scene has `value` as its `key`.
fn second_scene_with(key: &str, value: Value) -> Value {
    let scene = |id: &str| {
        json!({
            "id": id, "set": "void", "frames": 48, "shots": [{"id": "wide"}],
            "props": [{"id": "mug"}], "allow": ["gesture.out_of_reach"],
        })
    };
    let mut job = small_job();
    job["documents"]["props"] = json!(["library:mug"]);
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "day"}]);
    job["documents"]["sets"][0]["elements"] =
        json!([{"id": "wall", "piece": "prim.box", "positionM": [0, 1, -5]}]);
    job["documents"]["timeline"] = json!({"scenes": [scene("one"), scene("two")]});
    job.pointer_mut(SCENE).unwrap()[key] = value;
    job
}

fn actor_with(key: &str, value: Value) -> Value {
    second_scene_with("actors", json!([{"id": "pip", key: value}]))
}

/// Asserts that a job has one warning, at `path` within the second scene.
#[track_caller]
fn assert_named(job: &Value, path: &str) {
    let warnings = load_warned(job).warnings();
    let found: Vec<_> = warnings.iter().map(|warning| &warning.path).collect();
    assert_eq!(found, [&format!("{SCENE}/{path}")], "{warnings:?}");
    assert_eq!(warnings[0].code, Code::NoEffect);
}

#[test]
fn a_line_outside_its_scene_is_an_error_and_one_that_the_end_cuts_off_is_a_warning() {
    let line_at = |frame: u32| actor_with("speech", json!([{"startFrame": frame, "frames": 24}]));

    let early = &errors_in(&line_at(24))[0];
    assert_eq!(early.path, format!("{SCENE}/actors/0/speech/0/startFrame"));
    assert!(early.help.as_ref().unwrap().contains("localFrames"));
    assert_eq!(errors_in(&line_at(96))[0].code, Code::InvalidValue);

    load(&line_at(25));
    load(&line_at(72));
    assert_named(&line_at(73), "actors/0/speech/0");

    let mut local = line_at(24);
    local.pointer_mut(SCENE).unwrap()["localFrames"] = json!(true);
    load(&local);
}

#[test]
fn a_span_outside_its_scene_is_named() {
    for (list, item) in [
        ("gestures", json!({"id": "wave"})),
        ("gaits", json!({"id": "run"})),
        ("floats", json!({"heightM": 0.2})),
        ("holds", json!({"prop": "mug"})),
    ] {
        let starting_at = |frame: u32| {
            let mut item = item.clone();
            item["startFrame"] = json!(frame);
            item["frames"] = json!(10);
            actor_with(list, json!([item]))
        };
        for frame in [38, 96] {
            assert_named(
                &starting_at(frame),
                &format!("actors/0/{list}/0/startFrame"),
            );
        }
        for frame in [39, 95] {
            load(&starting_at(frame));
        }
    }
}

#[test]
fn an_effect_plays_for_as_long_as_its_particles_live() {
    let starting_at = |frame: u32| {
        let event = json!({"effect": "fx.puff", "startFrame": frame});
        let emitter = json!({"kind": "smoke", "lifeSec": 1});
        let mut job = second_scene_with("fx", json!([event]));
        job["documents"]["fx"] = json!([{"id": "puff", "durationSec": 0.5, "emitters": [emitter]}]);
        job
    };
    assert_named(&starting_at(96), "fx/0/startFrame");
    assert_named(&starting_at(12), "fx/0/startFrame");
    load(&starting_at(30));
}

#[test]
fn a_key_that_changes_no_frame_is_named() {
    let keys = |frames: &[u32], key: &str, value: Value| -> Value {
        let key_at = |frame| json!({"frame": frame, key: value});
        frames.iter().map(key_at).collect()
    };

    let late = [48, 96];
    for (field, key, value) in [
        ("expression", "value", json!("happy")),
        ("look", "target", json!("camera")),
        ("visible", "value", json!(true)),
        ("visemes", "value", json!("A")),
    ] {
        let job = actor_with(field, keys(&late, key, value));
        assert_named(&job, &format!("actors/0/{field}/1/frame"));
    }
    let lighting = second_scene_with("lighting", keys(&late, "preset", json!("day")));
    assert_named(&lighting, "lighting/1/frame");

    let turning = |frames: &[u32]| {
        let tracks = json!({"wall": {"yawDeg": keys(frames, "value", json!(1))}});
        second_scene_with("elements", tracks)
    };
    load(&turning(&[0, 200]));
    assert_named(&turning(&[0, 24]), "elements/wall/yawDeg/0/frame");
    assert_named(&turning(&[48, 96, 120]), "elements/wall/yawDeg/2/frame");

    let growth = keys(&[100, 110], "value", json!(0.5));
    let mark = json!({"element": "wall", "kind": "crack", "sizeM": growth});
    let damage = second_scene_with("damage", json!([mark]));
    assert_named(&damage, "damage/0/sizeM/0/frame");

    let camera = json!({"lensMm": keys(&[48, 60], "value", json!(35))});
    let shots = json!([{"id": "a"}, {"id": "b", "startFrame": 72, "camera": camera}]);
    let zoom = second_scene_with("shots", shots);
    assert_named(&zoom, "shots/1/camera/lensMm/0/frame");
}

#[test]
fn a_walk_that_the_end_cuts_off_and_an_op_before_its_scene_are_named() {
    let arriving_at = |frame: u32| {
        let from = json!({"frame": 48, "value": [0, 0, 0]});
        actor_with(
            "positionM",
            json!([from, {"frame": frame, "value": [1, 0, 0]}]),
        )
    };
    load(&arriving_at(96));
    assert_named(&arriving_at(97), "actors/0/positionM");

    let title = json!({"frame": 6, "op": "draw", "layer": "title", "text": "Two"});
    assert_named(
        &second_scene_with("overlays", json!([title])),
        "overlays/0/frame",
    );
}

#[test]
fn a_scene_still_plays_under_the_transition_that_ends_it() {
    let mut job = second_scene_with("shots", json!([{"id": "a"}]));
    let late_wave = json!([{"id": "pip", "gestures": [{"id": "wave", "startFrame": 50}]}]);
    job["documents"]["timeline"]["scenes"][0]["actors"] = late_wave;
    assert_eq!(load_warned(&job).warnings().len(), 1);

    job.pointer_mut(SCENE).unwrap()["shots"][0]["in"] = json!({"kind": "dissolve", "frames": 12});
    load(&job);
}

#[test]
fn a_sound_that_is_not_heard_in_its_scene_is_named_but_music_may_run_past_the_end() {
    let folder = WorkFolder::with_empty_job();
    folder.write("second.wav", wav_file(8000, std::iter::repeat_n(0.0, 8000)));
    let warning_count = |owner: &str, frame: u32| {
        let mut job = second_scene_with("actors", json!([]));
        let sound = json!({"file": "second.wav", "startFrame": frame});
        job.pointer_mut(owner).unwrap()["audio"] = json!([sound]);
        let loaded = try_load_in(&folder.path(""), &job, &Overrides::default());
        loaded.unwrap().warnings().len()
    };

    let frames = [24, 25, 95, 96];
    let on_timeline = frames.map(|frame| warning_count("/documents/timeline", frame));
    assert_eq!(on_timeline, [0, 0, 0, 1]);
    assert_eq!(
        frames.map(|frame| warning_count(SCENE, frame)),
        [1, 0, 0, 1]
    );
}
