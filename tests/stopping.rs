//! Renders that are killed, interrupted, or let down by their disk.
//!
//! A render writes each file as a `.part` in `.reelwright`, renames it when it is whole, and then
//! records it in a *journal* there, from which a later render resumes.
#![cfg(unix)]

use crate::support::*;
use crate::work_folder::{PROGRAM, WorkFolder, hashes, signal, wait_until};
use reelwright::{Code, RenderResult, Status};
use serde_json::json;
use std::fs::File;
use std::time::UNIX_EPOCH;

#[test]
fn a_kill_loses_at_most_the_frames_in_flight_and_leaves_no_partial_file() {
    let folder = WorkFolder::with(&episode(1200));
    let clean = folder.result("render job.json --out clean");

    for kill_after_files in [1, 150, 400] {
        let mut run = folder.start("render job.json --threads 2 --movie ep.apng");
        wait_until("frames", || folder.files("out").len() >= kill_after_files);
        run.kill().unwrap();

        assert!(run.wait().unwrap().code().is_none(), "it was still running");
        for name in folder.files("out") {
            let written = folder.read(&format!("out/{name}"));
            assert!(written == folder.read(&format!("clean/{name}")), "{name}");
        }
    }
    let written_count = folder.files("out").len();

    // A kill may also cut the journal's last line short.
    let names = folder.files("out/.reelwright");
    let journal_name = names.iter().find(|name| name.ends_with("jsonl")).unwrap();
    let journal_path = format!("out/.reelwright/{journal_name}");
    let mut journal = folder.read(&journal_path);
    journal.extend(br#"{"wrote":{"fi"#);
    folder.write(&journal_path, journal);

    let resumed = folder.result("render job.json");

    // Each of the two threads may have written a frame that it had yet to record.
    let drawn = resumed.timing.drawn;
    assert!(
        drawn <= 1200 - written_count + 2,
        "{drawn} after {written_count}"
    );
    assert_eq!(hashes(&resumed), hashes(&clean));
}

#[test]
fn a_signal_ends_a_run_with_its_status_and_what_it_has_written() {
    for (signal_name, status, flags) in [("INT", 130, ""), ("TERM", 143, " --movie ep.mkv")] {
        let folder = WorkFolder::with(&episode(100_000));
        let mut run = folder.start(&format!("render job.json{flags}"));
        wait_until("frames", || folder.files("out").len() > 4);

        signal(signal_name, run.id());

        assert_eq!(run.wait().unwrap().code(), Some(status));
        let result = folder.result_in("out");
        assert_eq!(result.status, Status::Interrupted);
        assert!((4..50_000).contains(&result.outputs.len()));
        assert!(result.errors.is_empty());
        assert_eq!(folder.temporaries("out"), 0);
        assert!(!folder.path("out/ep.mkv").exists());

        // A line with a colon would name a missing or altered file.
        let verify = folder.run("verify out");
        assert_eq!(verify.status, 1, "{}", verify.out);
        assert!(!verify.out.contains(':'), "{}", verify.out);
        assert!(verify.out.contains("did not finish"), "{}", verify.out);
    }
}

/// An ffmpeg that reads nothing, so that a render blocks on its pipe and would never end of itself.
/// It exits once the test's folder is gone.
const STUCK_FFMPEG: &str = r#"#!/bin/sh
[ "$2" = -encoders ] && echo ' V ffv1' && exit
while [ -d "$PWD" ]; do /bin/sleep 0.1; done
"#;

#[test]
fn a_signal_does_not_wait_for_a_picture_or_an_encoder_that_is_stuck() {
    let folder = WorkFolder::with(&episode(2000));
    folder.write("script", STUCK_FFMPEG);
    folder.shell("install script ffmpeg").ok();
    let mut command = folder.command(PROGRAM);
    command.args(["render", "job.json", "--movie", "ep.mkv"]);
    let mut run = command.env("PATH", folder.path("")).spawn().unwrap();
    wait_until("the pipe to fill", || folder.files("out").len() > 4);

    signal("TERM", run.id());

    assert_eq!(run.wait().unwrap().code(), Some(143));
    assert_eq!(folder.result_in("out").status, Status::Interrupted);
    assert_eq!(folder.temporaries("out"), 0);
}

#[test]
fn a_disk_that_takes_no_more_ends_the_run_at_once_and_says_why() {
    let mut job = episode(500);
    job["output"] = json!({"width": 320, "height": 180});
    let folder = WorkFolder::with(&job);

    // No file may pass 16 KiB, which is less than one frame.
    let run = folder.shell("ulimit -f 16; \"$0\" render job.json --json --threads 2");

    let result: RenderResult = run.json();
    assert_eq!(run.status, 3);
    assert_eq!(result.status, Status::Failed);
    assert_eq!(result.errors[0].code, Code::Unwritable);
    assert!(result.timing.drawn <= 2);
    run.assert_says("frame_00000");
    run.assert_says("free space");
    assert_eq!(folder.files("out"), ["result.json"]);
    assert_eq!(folder.temporaries("out"), 0);

    // A file stands where the journals' folder should go.
    folder.write("taken/.reelwright", "");
    let result: RenderResult = folder.run("render job.json --json --out taken").json();
    assert_eq!(result.errors[0].code, Code::Unwritable);
    assert_eq!(result.timing.drawn, 0);
}

#[test]
fn no_file_is_removed_but_a_runs_own() {
    let folder = WorkFolder::with(&episode(3));
    let users_files = [
        "out/frame_000009.png",
        "out/run-1.part",
        "out/.reelwright/notes.part",
        "out/.reelwright/run-1.jsonl",
        "out/deep/a",
    ];
    let abandoned_part = "out/.reelwright/run-1-a.part";
    for name in users_files.into_iter().chain([abandoned_part]) {
        folder.write(name, "mine");
        let file = File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    let recent_part = "out/.reelwright/run-2-a.part";
    folder.write(recent_part, "in flight");

    folder.result("render job.json");
    folder.result("render job.json --force");
    folder.result("merge job.json");

    for name in users_files {
        assert_eq!(folder.read_text(name), "mine", "{name}");
    }
    assert!(folder.path(recent_part).exists());
    assert!(
        !folder.path(abandoned_part).exists(),
        "a part that a killed run left long ago is cleared"
    );
}
