//! Runs that share a folder; `merge` and `verify`; and several jobs at once.

use crate::desk::{Desk, hashes};
use crate::support::*;
use reelwright::{RenderResult, Status};
use serde_json::json;

#[test]
fn runs_that_overlap_merge_into_what_one_run_makes() {
    let mut job = episode(120);
    job["output"]["movie"] = json!("ep.mkv");
    let desk = Desk::with(&job);
    let parts = ["0-79", "0-79", "40-119 --force", "0-119x3 --force"];
    let runs =
        parts.map(|frames| desk.start(&format!("render job.json --no-movie --frames {frames}")));
    assert!(
        runs.map(|mut run| run.wait().unwrap().success()) == [true; 4]
            && !desk.path("out/ep.mkv").exists()
    );
    let (merged, single) = (
        desk.result("merge job.json"),
        desk.result("render job.json --out single"),
    );
    assert_eq!(
        (hashes(&merged), &merged.job_sha256, &merged.engine),
        (hashes(&single), &single.job_sha256, &single.engine)
    );
    assert!(
        desk.result_in("out") == merged
            && merged.outputs.len() == 121
            && desk.temporaries("out") == 0
    );
    assert_eq!(
        desk.run("verify out").ok(),
        "121 of 121 files match result.json\n"
    );
}

#[test]
fn missing_frames_are_printed_as_a_list_that_can_be_fed_back() {
    let desk = Desk::with(&episode(30));
    assert_eq!(desk.run("merge job.json").out, "0-29\n");
    desk.result("render job.json --frames 0-9,20-29x2");
    desk.write("out/frame_000004.png", "altered");
    let ran = desk.run("merge job.json --movie ep.gif");
    assert_eq!((ran.status, ran.out.as_str()), (1, "4,10-19,21-29x2\n"));
    let partial = desk.result_in("out");
    assert!(
        partial.status == Status::Failed
            && partial.outputs.len() == 14
            && !desk.path("out/ep.gif").exists()
    );
    assert_eq!(
        desk.result(&format!("render job.json --frames {}", ran.out.trim()))
            .timing
            .drawn,
        16
    );
    assert_eq!(
        desk.result("merge job.json --movie ep.gif").outputs.len(),
        31
    );
}

#[test]
fn parts_of_another_job_or_back_end_are_refused_until_they_are_drawn_again() {
    for (flags, cause) in [
        ("--size 64x36", "another job"),
        ("--burn-in", "another job"),
        ("--backend wgpu", "another back end"),
    ] {
        let desk = Desk::with(&episode(10));
        desk.result("render job.json --frames 0-6");
        let last = desk.result(&format!("render job.json --frames 7-9 {flags}"));
        let ran = desk.run("merge job.json");
        assert!(
            ran.status == 2 && ran.err.contains("frames 7-9") && ran.err.contains(cause),
            "{}",
            ran.err
        );
        assert_eq!(desk.result_in("out"), last);
        desk.result("render job.json --frames 7-9");
        assert_eq!(desk.result("merge job.json").outputs.len(), 10);
    }
}

#[test]
fn verify_names_every_missing_and_altered_file() {
    let desk = Desk::with(&episode(4));
    assert_eq!(desk.run("verify out").status, 2);
    desk.result("render job.json --movie ep.gif");
    desk.shell("rm out/frame_00000[02].png; echo >> out/ep.gif; cp out/frame_000001.png out/frame_000003.png").ok();
    let ran = desk.run("verify out");
    let lines = "missing: frame_000000.png\nmissing: frame_000002.png\naltered: frame_000003.png\naltered: ep.gif\n";
    assert_eq!(
        (ran.status, ran.out),
        (1, format!("{lines}1 of 5 files match result.json\n"))
    );
}

#[test]
fn several_jobs_are_all_checked_first_and_each_gets_a_folder() {
    let desk = Desk::with(&episode(2));
    ["two.json", "a/job.json"]
        .iter()
        .for_each(|name| desk.write(name, episode(3).to_string()));
    desk.write("bad.json", "{}");
    assert_eq!(
        ["job.json bad.json --out all", "job.json two.json"]
            .map(|jobs| desk.run(&format!("render {jobs}")).status),
        [2; 2]
    );
    assert!(!desk.path("all").exists() && !desk.path("out").exists());
    let results: Vec<RenderResult> =
        serde_json::from_str(&desk.run("render job.json two.json --out all --json").ok()).unwrap();
    assert_eq!(
        results,
        [desk.result_in("all/job"), desk.result_in("all/two")]
    );
    desk.write("b/job.json", episode(1).to_string());
    desk.run("render a/job.json b/job.json --out alike").ok();
    assert_eq!(
        ["alike/a", "alike/b"].map(|folder| desk.result_in(folder).outputs.len()),
        [3, 1]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn threads_follow_the_cpus_that_are_granted() {
    let desk = Desk::with(&episode(1));
    let threads = |prefix: &str| {
        let printed = desk
            .shell(&format!("{prefix} \"$0\" render job.json --json"))
            .ok();
        serde_json::from_str::<RenderResult>(&printed)
            .unwrap()
            .timing
            .threads
    };
    let all = std::thread::available_parallelism().unwrap().get();
    let first_cpu =
        "taskset -c \"$(awk -F'[^0-9]+' '/Cpus_allowed_list/ {print $2}' /proc/self/status)\"";
    assert_eq!(
        [
            "",
            first_cpu,
            "SLURM_CPUS_PER_TASK=1",
            "SLURM_CPUS_ON_NODE=1",
            "SLURM_CPUS_PER_TASK=999"
        ]
        .map(threads),
        [all, 1, 1, 1, all]
    );
}
