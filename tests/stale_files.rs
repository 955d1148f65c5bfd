//! A render of the whole job clears away its own files that the job no longer has, and `verify`
//! names any that are still there.
#![cfg(unix)]

use crate::folder_jobs::*;
use crate::support::*;
use crate::work_folder::{WorkFolder, wait_until};
use serde_json::{Value, json};

const SHORT_CUT: Cut = Cut {
    frames: 2,
    ..FIRST_CUT
};

const SPOKEN_CUT: Cut = Cut {
    has_line: true,
    ..FIRST_CUT
};

#[test]
fn a_whole_run_or_merge_clears_what_the_job_no_longer_has() {
    let renamed = Cut {
        pattern: "new_##.png",
        movie: "new.gif",
        ..SPOKEN_CUT
    };
    for edit in [SHORT_CUT, FIRST_CUT, renamed] {
        for commands in [
            &["render job.json"][..],
            &[
                "render job.json --no-movie --frames 0",
                "render job.json --no-movie",
                "merge job.json",
            ],
        ] {
            let folder = SPOKEN_CUT.rendered();
            folder.result("render job.json --frames 1-2");
            edit.save_as(&folder, "job.json");

            for command in commands {
                folder.result(command);
            }

            assert_clean(&folder, "job.json");
        }
    }
}

#[test]
fn a_part_clears_nothing_and_verify_names_what_is_stale() {
    let folder = FIRST_CUT.rendered();
    SHORT_CUT.save_as(&folder, "job.json");

    let part = folder.result("render job.json --frames 0 --no-movie");

    let stale = ["ep.apng", "frame_1.png", "frame_2.png", "frame_3.png"];
    let listed: Vec<_> = part.stale_outputs.iter().map(|file| &file.path).collect();
    assert_eq!(listed, stale);
    let expected = stale.map(|name| format!("stale: {name}"));
    assert_eq!(faults_in_out(&folder), expected);
    // A copy of the folder that has no journals says the same.
    folder.shell("rm -r out/.reelwright").ok();
    assert_eq!(faults_in_out(&folder), expected);
}

#[test]
fn only_a_runs_own_unchanged_files_are_cleared() {
    let folder = FIRST_CUT.rendered();
    folder.result("render job.json --movie take1.gif");
    folder.result("preview contact_sheet job.json");
    folder.write("out/frame_3.png", "retouched");
    folder.write("out/frame_9.png", "mine");
    folder.write("out/ep.vtt", "mine");
    SHORT_CUT.save_as(&folder, "job.json");

    folder.result("render job.json");

    assert!(!folder.path("out/frame_2.png").exists());
    for name in ["frame_3.png", "frame_9.png", "ep.vtt", "contact_sheet.png"] {
        assert!(folder.path("out").join(name).exists(), "{name}");
    }
    // A movie that was named on the command line may be the only copy of its version.
    assert_eq!(faults_in_out(&folder), ["stale: take1.gif"]);
    folder.shell("rm out/take1.gif").ok();
    folder.run("verify out").ok();

    // The retouched frame is now the user's.
    FIRST_CUT.save_as(&folder, "job.json");
    assert_kept_from(&folder, "render job.json").assert_says("frame_3.png");
}

#[test]
fn a_journal_cannot_lead_a_run_to_remove_a_file_outside() {
    let folder = FIRST_CUT.rendered();
    let forge = r"cp out/frame_3.png mine.png
        sed -i 's|frame_3.png|../mine.png|' out/.reelwright/*.jsonl out/result.json";
    folder.shell(forge).ok();
    SHORT_CUT.save_as(&folder, "job.json");

    folder.result("render job.json");

    assert!(folder.path("mine.png").exists());
}

#[test]
fn captions_go_with_the_line_whoever_named_the_movie() {
    for flags in ["--movie a.gif", "--frames 0-1", "--no-png"] {
        let folder = WorkFolder::with(&SPOKEN_CUT.job());
        let has_captions = || {
            folder
                .files("out")
                .iter()
                .any(|name| name.ends_with(".vtt"))
        };
        folder.result(&format!("render job.json {flags}"));
        assert!(has_captions());

        FIRST_CUT.save_as(&folder, "job.json");
        folder.result(&format!("render job.json {flags}"));

        assert!(!has_captions(), "{flags}");
        folder.run("verify out").ok();
    }
}

#[test]
fn an_old_movie_or_old_frames_stay_and_do_not_verify() {
    let frames = (0..4).map(|frame| format!("stale: frame_{frame}.png"));
    for (flag, expected) in [
        ("--no-movie", vec!["stale: ep.apng".into()]),
        ("--no-png", frames.collect()),
    ] {
        let folder = FIRST_CUT.rendered();
        folder.result(&format!("render job.json {flag}"));
        folder.run("verify out").ok();

        RED_CUT.save_as(&folder, "job.json");
        folder.result(&format!("render job.json {flag}"));

        assert_eq!(faults_in_out(&folder), expected);
        folder.result("render job.json");
        assert_clean(&folder, "job.json");
    }
}

#[test]
fn frames_of_two_sizes_do_not_verify() {
    let folder = WorkFolder::with(&FIRST_CUT.job());
    folder.result("render job.json --size 32x18");

    folder.result("render job.json --no-movie --frames 0-2");

    assert_eq!(
        faults_in_out(&folder),
        ["stale: ep.apng", "stale: frame_3.png"]
    );
}

#[test]
fn verify_still_knows_the_whole_folder_after_a_touch_up() {
    for touch_up in [
        "render job.json --frames 1 --no-movie",
        "preview contact_sheet job.json",
    ] {
        let folder = FIRST_CUT.rendered();
        folder.shell("rm out/frame_2.png").ok();
        let result = folder.result(touch_up);
        assert_eq!(result.outputs.len(), 1);
        folder.shell("rm out/frame_3.png; echo >> out/ep.apng").ok();

        let expected = [
            "missing: frame_2.png",
            "missing: frame_3.png",
            "altered: ep.apng",
        ];
        assert_eq!(faults_in_out(&folder), expected);
        folder.shell("rm -r out/.reelwright").ok();
        assert_eq!(faults_in_out(&folder), expected);
    }
}

#[test]
fn stills_and_previews_clear_their_own_kind() {
    let mut job = FIRST_CUT.job();
    job["kind"] = json!("stills");
    job["frames"] = json!("0,3");
    job["output"]["movie"] = Value::Null;
    job["documents"]["sets"] = json!([{"id": "studio"}, {"id": "yard"}]);
    let folder = WorkFolder::with(&job);
    folder.result("render job.json");
    folder.result("preview set_views job.json");

    job["frames"] = json!("0,2");
    job["documents"]["sets"] = json!([{"id": "studio"}]);
    folder.write("job.json", job.to_string());
    folder.result("render job.json");
    folder.result("preview set_views job.json");

    let mut left = folder.files("out");
    left.retain(|name| !name.starts_with("set_studio"));
    assert_eq!(left, ["frame_0.png", "frame_2.png", "result.json"]);
}

#[test]
fn new_music_needs_no_new_frames() {
    let mut job = episode(4);
    job["output"]["movie"] = json!("ep.mkv");
    job["documents"]["timeline"]["audio"] = json!([{"file": "take.wav"}]);
    let folder = WorkFolder::with(&job);
    let record_take = |pitch_hz: u32| {
        let tone = format!("sine=frequency={pitch_hz}:duration=0.1");
        folder
            .shell(&format!("ffmpeg -v error -y -f lavfi -i {tone} take.wav"))
            .ok();
    };
    record_take(440);
    folder.result("render job.json --no-movie");

    record_take(880);
    job["documents"]["timeline"]["audio"][0]["gainDb"] = json!(-3);
    folder.write("job.json", job.to_string());
    folder.result("merge job.json");
    assert_clean(&folder, "job.json");

    record_take(660);
    folder.result("render job.json --no-png");
    assert_clean(&folder, "job.json");

    job["documents"]["style"]["post"]["grain"] = json!(0.2);
    folder.write("job.json", job.to_string());
    folder.run("merge job.json").assert_refused("frames 0-3");
}

#[cfg(target_os = "linux")]
#[test]
fn a_later_run_clears_the_parts_of_killed_runs_and_not_of_living_ones() {
    let folder = WorkFolder::with(&episode(100_000));
    let start_movie = || {
        let before = folder.files("out/.reelwright");
        let run = folder.start("render job.json --movie ep.apng --no-png --threads 1");
        let is_new_part = |name: &String| name.ends_with(".part") && !before.contains(name);
        wait_until("a part", || {
            folder.files("out/.reelwright").iter().any(is_new_part)
        });
        run
    };
    folder.result("render job.json --frames 0");

    let mut runs = [start_movie(), start_movie(), start_movie()];
    folder.result("render job.json --frames 0");
    assert!(folder.temporaries("out") >= 3);
    for run in &mut runs {
        run.kill().unwrap();
        run.wait().unwrap();
    }

    let mut last = start_movie();
    last.kill().unwrap();
    last.wait().unwrap();
    let verify = folder.run("verify out");
    assert_eq!(verify.status, 1);
    assert!(verify.out.contains("did not finish"), "{}", verify.out);

    folder.result("render job.json --frames 0");
    assert_eq!(folder.temporaries("out"), 0);
}

#[test]
fn a_limit_on_file_size_fails_any_command_and_leaves_nothing() {
    let mut job = night_watch();
    job["output"] = json!({"width": 160, "height": 90});
    let folder = WorkFolder::with(&job);
    let suite = json!({"goldens": "made", "jobs": [{"job": "job.json", "frames": "0"}]});
    folder.write("suite.json", suite.to_string());

    for command in [
        "golden update suite.json",
        "export gltf job.json --frames 0 --out made/a.glb",
    ] {
        let run = folder.shell(&format!("ulimit -f 1; \"$0\" {command}"));

        assert_eq!(run.status, 3, "{command}: {}", run.err);
        assert_eq!(folder.files("made"), [""; 0], "{command}");
    }
}

/// Rewrites `out` as release 0.1.0 would have left it: with another hash of the job, no word of
/// whose the folder is, and the movie only in `result.json`.
fn as_first_release(folder: &WorkFolder) {
    let job_sha256 = "1".repeat(64);
    let mut result = serde_json::to_value(folder.result_in("out")).unwrap();
    result.as_object_mut().unwrap().remove("job");
    result["jobSha256"] = json!(job_sha256);
    result["engine"]["build"] = json!("older");

    let begun = json!({"begun": {"jobSha256": job_sha256, "engine": result["engine"]}});
    let mut journal = format!("{begun}\n");
    for file in result["outputs"].as_array().unwrap() {
        if file.get("frame").is_some() {
            journal += &format!("{}\n", json!({"wrote": {"file": file, "picture": "2"}}));
        }
    }
    folder.shell("rm out/.reelwright/*").ok();
    folder.write("out/.reelwright/run-0.jsonl", journal + "\"ended\"\n");
    folder.write("out/result.json", result.to_string());
}

#[test]
fn a_folder_of_the_first_release_is_taken_over_with_nothing_lost() {
    let folder = WorkFolder::with(&FIRST_CUT.job());
    folder.result("render job.json --movie take1.gif");
    as_first_release(&folder);
    let before = files_in(&folder, "out");
    folder.run("verify out").ok();
    assert_kept_from(&folder, "render job.json --size 32x18");
    assert_kept_from(&folder, "render job.json --variant tall --out out");

    folder.result("render job.json --frames 1 --no-movie");

    assert!(files_in(&folder, "out") == before);
    let verified = folder.run("verify out").ok();
    assert_eq!(verified, "5 of 5 files match result.json\n");
    assert_kept_from(&folder, "render job.json --size 32x18 --frames 3");
    RED_CUT.save_as(&folder, "two.json");
    assert_kept_from(&folder, "render two.json");

    SHORT_CUT.save_as(&folder, "job.json");
    folder.result("render job.json");
    folder.shell("rm out/take1.gif").ok();
    assert_clean(&folder, "job.json");
}

#[test]
fn an_edit_shows_in_a_folder_of_the_first_release_too() {
    let folder = FIRST_CUT.rendered();
    as_first_release(&folder);
    RED_CUT.save_as(&folder, "job.json");

    folder.result("render job.json --no-movie");

    assert_eq!(faults_in_out(&folder), ["stale: ep.apng"]);
    folder.result("render job.json");
    assert_clean(&folder, "job.json");
}
