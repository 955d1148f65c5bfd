//! Runs that are killed, interrupted, or let down by their disk.
#![cfg(unix)]

use crate::desk::{Desk, hashes, signal, wait_until};
use crate::support::*;
use reelwright::{Code, RenderResult, Status};
use serde_json::json;

#[test]
fn a_kill_loses_at_most_the_frames_in_flight_and_leaves_no_partial_file() {
    let desk = Desk::with(&episode(1200));
    let clean = desk.result("render job.json --out clean");
    for least in [1, 150, 400] {
        let mut run = desk.start("render job.json --threads 2 --movie ep.apng");
        wait_until("frames", || desk.files("out").len() >= least);
        run.kill().unwrap();
        assert!(run.wait().unwrap().code().is_none(), "it was still running");
        assert!(
            desk.files("out").iter().all(
                |name| desk.read(&format!("out/{name}")) == desk.read(&format!("clean/{name}"))
            )
        );
    }
    let written = desk.files("out").len();
    // A kill may also cut the journal's last line short.
    let journal = format!(
        "out/.reelwright/{}",
        desk.files("out/.reelwright")
            .iter()
            .find(|name| name.ends_with("jsonl"))
            .unwrap()
    );
    desk.write(
        &journal,
        [&desk.read(&journal)[..], b"{\"wrote\":{\"fi"].concat(),
    );
    let resumed = desk.result("render job.json");
    assert!(
        resumed.timing.drawn <= 1200 - written + 2,
        "{} after {written}",
        resumed.timing.drawn
    );
    assert_eq!(hashes(&resumed), hashes(&clean));
}

#[test]
fn a_signal_ends_a_run_with_its_status_and_what_it_has_written() {
    for (name, status, flags) in [("INT", 130, ""), ("TERM", 143, " --movie ep.mkv")] {
        let desk = Desk::with(&episode(100_000));
        let mut run = desk.start(&format!("render job.json{flags}"));
        wait_until("frames", || desk.files("out").len() > 4);
        signal(name, run.id());
        assert_eq!(run.wait().unwrap().code(), Some(status));
        let result = desk.result_in("out");
        assert!(
            result.status == Status::Interrupted
                && (4..50_000).contains(&result.outputs.len())
                && result.errors.is_empty()
        );
        assert!(desk.temporaries("out") == 0 && !desk.path("out/ep.mkv").exists());
        let verified = desk.run("verify out");
        assert!(
            verified.status == 1
                && !verified.out.contains(':')
                && verified.out.contains("did not finish"),
            "{}",
            verified.out
        );
    }
}

#[test]
fn a_signal_does_not_wait_for_a_picture_or_an_encoder_that_is_stuck() {
    let desk = Desk::with(&episode(2000));
    // This ffmpeg reads nothing, so the run blocks on its pipe, and would never end of itself.
    desk.write(
        "script",
        "#!/bin/sh\n[ \"$2\" = -encoders ] && echo ' V ffv1' && exit\nwhile [ -d \"$PWD\" ]; do /bin/sleep 0.1; done\n",
    );
    desk.shell("install script ffmpeg").ok();
    let mut run = desk
        .command(crate::desk::PROGRAM)
        .args(["render", "job.json", "--movie", "ep.mkv"])
        .env("PATH", desk.path(""))
        .spawn()
        .unwrap();
    wait_until("the pipe to fill", || desk.files("out").len() > 4);
    signal("TERM", run.id());
    assert_eq!(
        (
            run.wait().unwrap().code(),
            desk.result_in("out").status,
            desk.temporaries("out")
        ),
        (Some(143), Status::Interrupted, 0)
    );
}

#[test]
fn a_disk_that_takes_no_more_ends_the_run_at_once_and_says_why() {
    let mut job = episode(500);
    job["output"] = json!({"width": 320, "height": 180});
    let desk = Desk::with(&job);
    let ran = desk.shell("ulimit -f 16; \"$0\" render job.json --json --threads 2");
    let result: RenderResult = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(
        (ran.status, result.status, result.errors[0].code),
        (3, Status::Failed, Code::Unwritable)
    );
    assert!(
        result.timing.drawn <= 2
            && ran.err.contains("frame_00000")
            && ran.err.contains("free space"),
        "{}",
        ran.err
    );
    assert_eq!(
        (desk.files("out").join(" "), desk.temporaries("out")),
        ("result.json".into(), 0)
    );

    desk.write("taken/.reelwright", "");
    let result: RenderResult =
        serde_json::from_str(&desk.run("render job.json --json --out taken").out).unwrap();
    assert_eq!(
        (result.errors[0].code, result.timing.drawn),
        (Code::Unwritable, 0)
    );
}

#[test]
fn no_file_is_removed_but_a_runs_own() {
    let desk = Desk::with(&episode(3));
    let others = [
        "out/frame_000009.png",
        "out/run-1.part",
        "out/.reelwright/notes.part",
        "out/.reelwright/run-1.jsonl",
        "out/deep/a",
    ];
    for name in others.into_iter().chain(["out/.reelwright/run-1-a.part"]) {
        desk.write(name, "mine");
        std::fs::File::options()
            .write(true)
            .open(desk.path(name))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    desk.write("out/.reelwright/run-2-a.part", "in flight");
    [
        "render job.json",
        "render job.json --force",
        "merge job.json",
    ]
    .iter()
    .for_each(|command| _ = desk.result(command));
    assert!(
        others.iter().all(|name| desk.read(name) == b"mine")
            && desk.path("out/.reelwright/run-2-a.part").exists()
    );
    assert!(
        !desk.path("out/.reelwright/run-1-a.part").exists(),
        "a part that a killed run left long ago is cleared"
    );
}
