//! Timing that ripples: cues, scenes that follow one another, and lines as long as their sound.

use crate::support::*;
use reelwright::{Code, Diagnostic, Overrides};
use reelwright_compile::Show;
use serde_json::{Value, json};

fn errors(job: &Value) -> Vec<Diagnostic> {
    try_load(job, &Overrides::default())
        .err()
        .expect("the job is bad")
        .errors
}

fn talking(speech: Value) -> Value {
    studio(json!([{"id": "plain", "speech": speech}]))
}

/// The frame of every key and every start in a show, each with a name for its place.
fn frame_numbers(show: &Show) -> Vec<(String, u32)> {
    let mut found = vec![("end".to_owned(), show.duration_frames)];
    for scene in show.scenes() {
        found.push((scene.origin.path.clone(), scene.frames.start));
        for shot in &scene.shots {
            found.push((shot.origin.path.clone(), shot.frames.start));
        }
        for actor in &scene.actors {
            let mut key_frames = Vec::new();
            key_frames.extend(actor.position_m.keys().iter().map(|key| key.frame));
            key_frames.extend(actor.posture.keys().iter().map(|key| key.frame));
            key_frames.extend(actor.expression.keys().iter().map(|key| key.frame));
            key_frames.extend(actor.look.keys().iter().map(|key| key.frame));
            key_frames.extend(actor.gestures.iter().map(|cue| cue.frames.start));
            key_frames.extend(actor.holds.iter().map(|hold| hold.first_frame));
            found.extend(key_frames.into_iter().map(|frame| (actor.id.clone(), frame)));
            for line in &actor.lines {
                found.push((line.origin.path.clone(), line.frames.start));
            }
        }
    }
    found
}

#[test]
fn lengthening_one_line_shifts_every_later_frame_by_exactly_that_much() {
    let with_take = |frames: u32| {
        let mut job = show("interview");
        scene(&mut job)["actors"][1]["speech"][0]["frames"] = json!(frames);
        let after = json!({"id": "after", "set": "office", "frames": 20, "localFrames": true,
            "shots": [{"id": "a"}, {"id": "b", "startFrame": 8}]});
        job["documents"]["timeline"]["scenes"]
            .as_array_mut()
            .unwrap()
            .push(after);
        job
    };
    let numbers = |job: &Value| frame_numbers(load(job).show());
    let (short, long) = (numbers(&with_take(40)), numbers(&with_take(57)));
    let take_ends = short
        .iter()
        .find(|number| number.0 == "/documents/timeline/scenes/0/actors/1/speech/0")
        .unwrap()
        .1
        + 40;
    assert_eq!(
        (
            long.len(),
            short.iter().filter(|number| number.1 >= take_ends).count()
        ),
        (short.len(), 19)
    );
    for ((path, before), (_, after)) in short.iter().zip(&long) {
        assert_eq!(
            after - before,
            if *before >= take_ends { 17 } else { 0 },
            "{path}"
        );
    }
    let players = [40, 57].map(|frames| load(&with_take(frames)));
    let end = players[0].show().duration_frames;
    for frame in take_ends..end {
        assert_eq!(
            inspect(&players[0], frame)["shot"],
            inspect(&players[1], frame + 17)["shot"],
            "frame {frame}"
        );
    }
}

#[test]
fn scenes_in_their_own_files_follow_one_another_with_local_frames() {
    let folder = tempfile::tempdir().unwrap();
    let actors = json!([{"id": "plain", "speech": [{"id": "hi", "startFrame": 5, "frames": 10}],
        "visible": [{"frame": 0, "value": true}, {"frame": "hi.end+2", "value": false}]}]);
    let file = |id: &str, frames: Value| {
        let scene = json!({"id": id, "set": "studio", "frames": frames, "localFrames": true, "actors": actors,
            "shots": [{"id": "wide"}]});
        std::fs::write(folder.path().join(id), scene.to_string()).unwrap();
        folder.path().join(id)
    };
    let mut job = studio(json!([]));
    job["documents"]["timeline"] = json!({"scenes": [file("a", json!(30)), file("b", json!("hi.end+5")), file("c", Value::Null)]});
    let player = load(&job);
    let timing = |frame| inspect(&player, frame)["timing"].clone();
    assert_eq!(
        timing(30)["scene"],
        json!({"id": "b", "startFrame": 30, "frames": 20})
    );
    assert_eq!(
        [
            &timing(50)["lines"][0]["startFrame"],
            &timing(50)["durationFrames"]
        ],
        [55, 77]
    );
    assert_eq!(
        [46, 47].map(|frame| actor(&player, 0, frame).0.visible),
        [true, false]
    );
}

#[test]
fn a_line_is_as_long_as_its_audio_in_any_format_which_counts_toward_the_hash() {
    let with = |name: &str| {
        load(&talking(
            json!([{"startFrame": 0, "text": "Hi.", "audio": format!("tests/sounds/{name}")}]),
        ))
    };
    // Each is 1.02 s of one tone. The MP3 has no record of its encoder's padding, which is played too.
    for (name, frames) in [
        ("tone.wav", 25..=25),
        ("tone.flac", 25..=25),
        ("tone.ogg", 25..=25),
        ("tone.mp3", 25..=30),
    ] {
        let length = inspect(&with(name), 0)["timing"]["lines"][0]["frames"]
            .as_u64()
            .unwrap();
        assert!(frames.contains(&length), "{name}: {length}");
    }
    assert_ne!(
        with("tone.wav").show().job_sha256,
        with("tone.flac").show().job_sha256
    );
    let problems = errors(&talking(
        json!([{"startFrame": 0, "audio": "Cargo.toml"}, {"startFrame": 9, "audio": "tests/sounds/tone.wave"}]),
    ));
    assert_eq!(
        problems
            .iter()
            .map(|problem| problem.code)
            .collect::<Vec<_>>(),
        [Code::Syntax, Code::Unreadable]
    );
}

#[test]
fn a_circular_cue_is_one_error_that_shows_the_chain() {
    let speech = json!([{"id": "a", "startFrame": "b.end", "frames": 5}, {"id": "b", "startFrame": "a.start+3",
        "frames": 5}, {"startFrame": "a.end"}]);
    let problems = errors(&talking(speech));
    assert_eq!((problems.len(), problems[0].code), (1, Code::Cycle));
    assert!(
        problems[0]
            .message
            .ends_with("a.start → b.end → b.start → a.start"),
        "{}",
        problems[0].message
    );
}

#[test]
fn an_unknown_cue_is_one_error_that_shows_what_waits_for_it() {
    let problems = errors(&talking(
        json!([{"id": "hello", "startFrame": 0}, {"id": "b", "startFrame": "helo.end+2"}, {"startFrame": "b.end"}]),
    ));
    assert_eq!(
        (problems.len(), problems[0].code),
        (1, Code::UnknownReference)
    );
    assert!(
        problems[0].message.ends_with("b.start → helo.end+2")
            && problems[0].help.as_ref().unwrap().contains("hello")
    );
}

#[test]
fn a_cue_that_cannot_be_a_frame_is_refused_where_it_is_written() {
    let cases = [
        (
            "gestures",
            json!([{"id": "nod", "startFrame": "a.start-11"}]),
            "gestures/0/startFrame",
        ),
        (
            "gestures",
            json!([{"id": "nod", "startFrame": "a.end", "frames": "a.start"}]),
            "gestures/0/frames",
        ),
        (
            "gestures",
            json!([{"id": "nod", "startFrame": "a.middle"}]),
            "gestures/0/startFrame",
        ),
        (
            "posture",
            json!([{"frame": 15, "value": "sit"}, {"frame": "a.end", "value": "lie"}]),
            "posture/1/frame",
        ),
    ];
    for (key, value, place) in cases {
        let mut job = talking(json!([{"id": "a", "startFrame": 10, "frames": 5}]));
        scene(&mut job)["actors"][0][key] = value;
        let paths: Vec<_> = errors(&job)
            .into_iter()
            .map(|problem| problem.path)
            .collect();
        assert_eq!(
            paths,
            [format!("/documents/timeline/scenes/0/actors/0/{place}")]
        );
    }
}

#[test]
fn a_chain_of_thousands_of_lines_written_backwards_resolves() {
    let line = |index: u32| {
        json!({"id": format!("l{index}"),
        "startFrame": if index == 0 { json!(0) } else { json!(format!("l{}.end", index - 1)) }, "frames": 2})
    };
    let mut job = talking((0..5000).rev().map(line).collect());
    job["documents"]["timeline"]["durationFrames"] = Value::Null;
    let loaded = try_load(&job, &Overrides::default())
        .ok()
        .unwrap();
    assert_eq!(loaded.show().duration_frames, 10_012);
}
