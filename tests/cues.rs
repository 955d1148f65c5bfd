//! Times that depend on other times: cues, scenes that follow one another, and lines that are as
//! long as their sound.
//!
//! A *cue* stands in for a frame number. `"hi.end+2"` is two frames after the line `hi` ends.

use crate::support::{actor, errors_in, inspect, load, load_with, scene, show, studio};
use reelwright::{Code, Overrides};
use reelwright_compile::Show;
use serde_json::{Value, json};

/// A job in which one actor speaks these lines.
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
            for frame in key_frames {
                found.push((actor.id.clone(), frame));
            }
            for line in &actor.lines {
                found.push((line.origin.path.clone(), line.frames.start));
            }
        }
    }
    found
}

/// The bundled interview, with a length given to the second actor's first line, and with one more
/// scene at its end.
fn interview_with_line_of(frames: u32) -> Value {
    let mut job = show("interview");
    scene(&mut job)["actors"][1]["speech"][0]["frames"] = json!(frames);

    let scenes = job["documents"]["timeline"]["scenes"].as_array_mut();
    scenes.unwrap().push(json!({
        "id": "after", "set": "office", "frames": 20, "localFrames": true,
        "shots": [{"id": "a"}, {"id": "b", "startFrame": 8}],
    }));
    job
}

#[test]
fn lengthening_one_line_shifts_every_later_frame_by_exactly_that_much() {
    let short = load(&interview_with_line_of(40));
    let long = load(&interview_with_line_of(57));

    let short_numbers = frame_numbers(short.show());
    let long_numbers = frame_numbers(long.show());
    let line_path = "/documents/timeline/scenes/0/actors/1/speech/0";
    let (_, line_start) = short_numbers
        .iter()
        .find(|(path, _)| path == line_path)
        .unwrap();
    let line_end = line_start + 40;
    let later = short_numbers.iter().filter(|(_, frame)| *frame >= line_end);

    assert_eq!(long_numbers.len(), short_numbers.len());
    // After that line come 6 moments of Mabel's, 7 of Dex's, 3 cuts, the next scene with its 2
    // shots, and the episode's end.
    assert_eq!(later.count(), 20);
    for ((path, before), (_, after)) in short_numbers.iter().zip(&long_numbers) {
        let shift = if *before >= line_end { 17 } else { 0 };
        assert_eq!(after - before, shift, "{path}");
    }
    for frame in line_end..short.show().duration_frames {
        let shot = &inspect(&short, frame)["shot"];
        assert_eq!(shot, &inspect(&long, frame + 17)["shot"], "frame {frame}");
    }
}

#[test]
fn scenes_in_their_own_files_follow_one_another_with_local_frames() {
    let folder = tempfile::tempdir().unwrap();
    let actors = json!([{
        "id": "plain",
        "speech": [{"id": "hi", "startFrame": 5, "frames": 10}],
        "visible": [{"frame": 0, "value": true}, {"frame": "hi.end+2", "value": false}],
    }]);
    let mut files = Vec::new();
    for (id, frames) in [
        ("a", json!(30)),
        ("b", json!("hi.end+5")),
        ("c", Value::Null),
    ] {
        let scene = json!({
            "id": id, "set": "studio", "frames": frames, "localFrames": true,
            "actors": actors, "shots": [{"id": "wide"}],
        });
        let file = folder.path().join(id);
        std::fs::write(&file, scene.to_string()).unwrap();
        files.push(file);
    }
    let mut job = studio(json!([]));
    job["documents"]["timeline"] = json!({"scenes": files});

    let player = load(&job);

    let second = &inspect(&player, 30)["timing"];
    assert_eq!(
        second["scene"],
        json!({"id": "b", "startFrame": 30, "frames": 20})
    );
    let third = &inspect(&player, 50)["timing"];
    assert_eq!(third["lines"][0]["startFrame"], 55);
    assert_eq!(third["durationFrames"], 77);
    let is_visible = |frame| actor(&player, 0, frame).0.visible;
    assert_eq!([46, 47].map(is_visible), [true, false]);
}

#[test]
fn a_line_is_as_long_as_its_audio_in_any_format_which_counts_toward_the_hash() {
    let load_with_sound = |name: &str| {
        let file = format!("tests/sounds/{name}");
        load(&talking(
            json!([{"startFrame": 0, "text": "Hi.", "audio": file}]),
        ))
    };

    // Each is 1.02 s of one tone. The MP3 has no record of its encoder's padding, which is played
    // too.
    for (name, expected_frames) in [
        ("tone.wav", 25..=25),
        ("tone.flac", 25..=25),
        ("tone.ogg", 25..=25),
        ("tone.mp3", 25..=30),
    ] {
        let report = inspect(&load_with_sound(name), 0);
        let frames = report["timing"]["lines"][0]["frames"].as_u64().unwrap();
        assert!(expected_frames.contains(&frames), "{name}: {frames}");
    }

    let hash = |name| load_with_sound(name).show().job_sha256;
    assert_ne!(hash("tone.wav"), hash("tone.flac"));

    let errors = errors_in(&talking(json!([
        {"startFrame": 0, "audio": "Cargo.toml"},
        {"startFrame": 9, "audio": "tests/sounds/tone.wave"},
    ])));
    let codes: Vec<_> = errors.iter().map(|error| error.code).collect();
    assert_eq!(codes, [Code::Syntax, Code::Unreadable]);
}

#[test]
fn a_circular_cue_is_one_error_that_shows_the_chain() {
    let job = talking(json!([
        {"id": "a", "startFrame": "b.end", "frames": 5},
        {"id": "b", "startFrame": "a.start+3", "frames": 5},
        {"startFrame": "a.end"},
    ]));

    let errors = errors_in(&job);

    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].code, Code::Cycle);
    let message = &errors[0].message;
    assert!(
        message.ends_with("a.start → b.end → b.start → a.start"),
        "{message}"
    );
}

#[test]
fn an_unknown_cue_is_one_error_that_shows_what_waits_for_it() {
    let job = talking(json!([
        {"id": "hello", "startFrame": 0},
        {"id": "b", "startFrame": "helo.end+2"},
        {"startFrame": "b.end"},
    ]));

    let errors = errors_in(&job);

    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].code, Code::UnknownReference);
    assert!(errors[0].message.ends_with("b.start → helo.end+2"));
    assert!(errors[0].help.as_ref().unwrap().contains("hello"));
}

#[test]
fn a_cue_that_cannot_be_a_frame_is_refused_where_it_is_written() {
    let before_frame_zero = json!([{"id": "nod", "startFrame": "a.start-11"}]);
    let ends_before_it_starts = json!([{"id": "nod", "startFrame": "a.end", "frames": "a.start"}]);
    let misspelt = json!([{"id": "nod", "startFrame": "a.middle"}]);
    let two_keys_at_once = json!([
        {"frame": 15, "value": "sit"},
        {"frame": "a.end", "value": "lie"},
    ]);

    for (field, value, place) in [
        ("gestures", before_frame_zero, "gestures/0/startFrame"),
        ("gestures", ends_before_it_starts, "gestures/0/frames"),
        ("gestures", misspelt, "gestures/0/startFrame"),
        ("posture", two_keys_at_once, "posture/1/frame"),
    ] {
        let mut job = talking(json!([{"id": "a", "startFrame": 10, "frames": 5}]));
        scene(&mut job)["actors"][0][field] = value;

        let errors = errors_in(&job);

        let paths: Vec<_> = errors.into_iter().map(|error| error.path).collect();
        assert_eq!(
            paths,
            [format!("/documents/timeline/scenes/0/actors/0/{place}")]
        );
    }
}

#[test]
fn a_chain_of_thousands_of_lines_written_backwards_resolves() {
    let mut lines = Vec::new();
    for index in (0..5000).rev() {
        let start = match index {
            0 => json!(0),
            _ => json!(format!("l{}.end", index - 1)),
        };
        lines.push(json!({"id": format!("l{index}"), "startFrame": start, "frames": 2}));
    }
    let mut job = talking(Value::Array(lines));
    job["documents"]["timeline"]["durationFrames"] = Value::Null;

    let player = load_with(&job, &Overrides::default());

    assert_eq!(player.show().duration_frames, 10_012);
}
