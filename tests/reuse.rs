//! A render into a folder that already holds frames draws only those that are missing or out of
//! date, and ends with the same files as a render into an empty folder.
//!
//! It learns what the folder holds from the *journals* that earlier runs left in `.reelwright`.

use crate::support::*;
use crate::work_folder::{WorkFolder, hashes};
use reelwright::RenderResult;
use reelwright_light::BakeOptions;
use reelwright_player::PosedFrame;
use serde_json::{Value, json};

/// The frames that a run drew rather than reused.
fn drawn_frames(result: &RenderResult) -> Vec<u32> {
    let drawn = result.outputs.iter().filter(|output| !output.reused);
    let frames: Vec<_> = drawn.filter_map(|output| output.frame).collect();
    assert_eq!(
        frames.len(),
        result.timing.drawn,
        "what is said to be reused was not drawn"
    );
    frames
}

/// Asserts that `out` holds what a render with `flags` makes when it reuses nothing.
fn assert_same_as_clean_render(folder: &WorkFolder, result: &RenderResult, flags: &str) {
    let clean = folder.result(&format!("render job.json --out clean --force{flags}"));
    assert_eq!(hashes(result), hashes(&clean));
    folder.run("verify out").ok();
}

#[test]
fn an_empty_cut_altered_stale_or_missing_file_is_drawn_again_and_no_other() {
    let folder = WorkFolder::with(&episode(8));
    let first = folder.result("render job.json");
    assert_eq!(drawn_frames(&first).len(), 8);
    assert_eq!(drawn_frames(&folder.result("render job.json")).len(), 0);

    let file = |frame: u32| format!("out/frame_00000{frame}.png");
    let mut altered = folder.read(&file(3));
    altered[100] ^= 1;
    folder.write(&file(1), "");
    folder.write(&file(2), &folder.read(&file(2))[..500]);
    folder.write(&file(3), altered);
    folder.write(&file(4), folder.read(&file(5)));
    std::fs::remove_file(folder.path(&file(6))).unwrap();

    let repaired = folder.result("render job.json");
    assert_eq!(drawn_frames(&repaired), [1, 2, 3, 4, 6]);
    assert_eq!(hashes(&repaired), hashes(&first));

    let forced = folder.result("render job.json --force");
    assert_eq!(drawn_frames(&forced).len(), 8);
    let journals = folder.files("out/.reelwright");
    assert_eq!(
        journals.len(),
        1,
        "journals that say nothing more are not kept"
    );
}

#[test]
fn frames_of_another_size_back_end_or_build_are_not_kept() {
    let folder = WorkFolder::with(&episode(2));
    // Each run differs from the one before it.
    for flags in [
        " --size 64x36",
        " --size 64x36 --backend wgpu",
        " --size 64x36",
        " --size 64x36 --burn-in",
        "",
    ] {
        let result = folder.result(&format!("render job.json{flags}"));
        assert_eq!(drawn_frames(&result), [0, 1], "{flags}");
    }

    let journal = format!("out/.reelwright/{}", folder.files("out/.reelwright")[0]);
    let of_older_build = folder
        .read_text(&journal)
        .replace(reelwright_render::BUILD, "older");
    folder.write(&journal, of_older_build);
    assert_eq!(drawn_frames(&folder.result("render job.json")), [0, 1]);

    let mut transparent = episode(2);
    transparent["output"]["transparent"] = json!(true);
    folder.write("job.json", transparent.to_string());
    assert_eq!(drawn_frames(&folder.result("render job.json")), [0, 1]);
}

/// A close-up of an actor who speaks twice: first from the cue file `one.tsv`, then from text.
/// Only the mouth acts, since a pose would be held past the end of each line.
fn two_lines(second_line: &str) -> Value {
    let mut job = episode(60);
    job["documents"]["style"] = json!({});
    scene(&mut job)["actors"] = json!([{"id": "pip", "acting": 0, "speech": [
        {"startFrame": 4, "frames": 12, "lipSync": "one.tsv"},
        {"startFrame": 36, "frames": 12, "text": second_line}
    ]}]);
    aim(&mut job, [0.0, 1.0, 1.0], [0.0, 1.0, 0.0], 35.0);
    job
}

#[test]
fn an_edit_to_one_line_or_one_cue_file_draws_just_the_frames_that_it_changes() {
    let folder = WorkFolder::with(&two_lines("Hello"));
    folder.write("one.tsv", "0.0\tD\n0.25\tF\n0.5\tX\n");
    let mut before = folder.result("render job.json");

    for (file, contents, near_the_line) in [
        ("job.json", two_lines("Oops, bye").to_string(), 30..56),
        ("one.tsv", "0.0\tD\n0.25\tB\n0.5\tX\n".into(), 0..24),
    ] {
        folder.write(file, contents);

        let after = folder.result("render job.json");

        let drawn = drawn_frames(&after);
        let differs = |index: usize| before.outputs[index].sha256 != after.outputs[index].sha256;
        let changed: Vec<u32> = (0..60).filter(|&frame| differs(frame as usize)).collect();
        assert!(changed.len() > 3, "{changed:?}");
        assert!(
            changed.iter().all(|frame| drawn.contains(frame)),
            "{changed:?} {drawn:?}"
        );
        assert!(
            drawn.iter().all(|frame| near_the_line.contains(frame)),
            "{drawn:?}"
        );
        assert_ne!(after.job_sha256, before.job_sha256);
        assert_same_as_clean_render(&folder, &after, "");
        before = after;
    }
}

#[test]
fn a_pose_digest_changes_with_every_edit_that_changes_the_draw_list() {
    let mut job = studio(json!([{
        "id": "plain",
        "speech": [{"startFrame": 100, "text": "Later."}],
        "gestures": [{"id": "wave", "startFrame": 0}]
    }]));
    job["documents"]["style"] = json!({"shading": {}, "line": {}});
    let digests = |job: &Value| {
        let options = BakeOptions {
            store: None,
            threads: 1,
        };
        let both = |posed: &PosedFrame| (posed.digest().unwrap(), posed.draw_list().digest());
        load(job).with_posed_frame(10, &options, both).unwrap()
    };
    let (pose, list) = digests(&job);

    let actor = "/documents/timeline/scenes/0/actors/0";
    let character_count = job["documents"]["characters"].as_array().unwrap().len();
    let character = format!("/documents/characters/{}", character_count - 1);
    for (parent, key, value) in [
        (actor, "facingDeg", json!(40)),
        (actor, "expression", json!("angry")),
        (actor, "gestures", json!([{"id": "cheer", "startFrame": 0}])),
        (&character, "palette", json!({"hair": "#00ff00"})),
        (&character, "head", json!({"hair": "bun"})),
        (&character, "rig", json!({"template": "biped_3d.v1"})),
        ("/documents/style/line", "weightPx1080", json!(9)),
        ("/documents/style/shading", "shadowTint", json!("#ff0000")),
        ("/documents/sets/0/elements/0", "color", json!("#ff0000")),
    ] {
        let mut edited = job.clone();
        edited.pointer_mut(parent).unwrap()[key] = value;
        let (new_pose, new_list) = digests(&edited);
        assert_ne!(new_list, list, "{key}");
        assert_ne!(new_pose, pose, "{key}");
    }

    scene(&mut job)["actors"][0]["speech"][0]["text"] = json!("Much later.");
    assert_eq!(digests(&job), (pose, list));
}

#[test]
fn identical_frames_are_drawn_once_wherever_they_fall() {
    // Nothing moves, and eight shots alternate between two cameras.
    let mut job = episode(40);
    job["documents"]["style"] = json!({});
    let shot = |index: u32| {
        let camera = json!({"positionM": [0, 1 + index % 2, 5]});
        json!({"id": format!("s{index}"), "startFrame": index * 5, "camera": camera})
    };
    scene(&mut job)["shots"] = (0..8).map(shot).collect();

    // A GPU has several pictures in flight, which must each reach the right frames.
    for (backend, threads) in [("cpu", 1), ("cpu", 4), ("wgpu", 1), ("wgpu", 4)] {
        job["backend"] = json!(backend);
        let folder = WorkFolder::with(&job);
        let render = format!("render job.json --threads {threads} --movie ep.apng");

        let with_pngs = folder.result(&render);
        assert_eq!(drawn_frames(&with_pngs), [0, 5]);
        assert_same_as_clean_render(&folder, &with_pngs, " --movie ep.apng");

        // With no PNG to copy from, each thread may have to draw each shot.
        let movie_only = folder.result(&format!("{render} --no-png --out alone"));
        assert!(movie_only.timing.drawn <= 8 * threads);
        assert_eq!(movie_only.outputs[0], with_pngs.outputs[40]);
    }
}

#[test]
fn a_movie_made_from_kept_frames_is_the_same_movie() {
    for (transparent, movie) in [(false, "ep.gif"), (true, "ep.apng"), (true, "ep.mkv")] {
        let mut job = two_lines("Hi");
        job["output"]["transparent"] = json!(transparent);
        job["documents"]["sets"][0] = json!({"id": "studio"});
        let folder = WorkFolder::with(&job);
        folder.write("one.tsv", "0.0\tD\n0.5\tX\n");
        folder.result("render job.json --frames 0-9x3");

        let flags = format!(" --frames 0-9 --movie {movie}");
        let result = folder.result(&format!("render job.json{flags}"));

        assert_eq!(drawn_frames(&result), [1, 2, 4, 5, 7, 8]);
        assert_same_as_clean_render(&folder, &result, &flags);
    }
}
