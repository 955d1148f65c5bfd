//! Splitting work: several renders into one output folder, `merge` (which checks that they add up
//! to the whole job and makes its movie), `verify` (which checks files against `result.json`), and
//! several jobs in one command.

use crate::support::*;
use crate::work_folder::{WorkFolder, hashes};
use reelwright::{RenderResult, Status};
use serde_json::json;

#[test]
fn runs_that_overlap_merge_into_what_one_run_makes() {
    let mut job = episode(120);
    job["output"]["movie"] = json!("ep.mkv");
    let folder = WorkFolder::with(&job);

    let parts = ["0-79", "0-79", "40-119 --force", "0-119x3 --force"];
    let runs =
        parts.map(|frames| folder.start(&format!("render job.json --no-movie --frames {frames}")));
    let succeeded = runs.map(|mut run| run.wait().unwrap().success());
    assert_eq!(succeeded, [true; 4]);
    assert!(!folder.path("out/ep.mkv").exists());

    let merged = folder.result("merge job.json");

    let single = folder.result("render job.json --out single");
    assert_eq!(hashes(&merged), hashes(&single));
    assert_eq!(merged.job_sha256, single.job_sha256);
    assert_eq!(merged.engine, single.engine);
    assert_eq!(folder.result_in("out"), merged);
    assert_eq!(merged.outputs.len(), 121);
    assert_eq!(folder.temporaries("out"), 0);
    assert_eq!(
        folder.run("verify out").ok(),
        "121 of 121 files match result.json\n"
    );
}

#[test]
fn missing_frames_are_printed_as_a_list_that_can_be_fed_back() {
    let folder = WorkFolder::with(&episode(30));
    assert_eq!(folder.run("merge job.json").out, "0-29\n");
    folder.result("render job.json --frames 0-9,20-29x2");
    folder.write("out/frame_000004.png", "altered");

    let merge = folder.run("merge job.json --movie ep.gif");

    assert_eq!(merge.status, 1);
    assert_eq!(merge.out, "4,10-19,21-29x2\n");
    let partial = folder.result_in("out");
    assert_eq!(partial.status, Status::Failed);
    assert_eq!(partial.outputs.len(), 14);
    assert!(!folder.path("out/ep.gif").exists());

    let rest = folder.result(&format!("render job.json --frames {}", merge.out.trim()));
    assert_eq!(rest.timing.drawn, 16);
    let complete = folder.result("merge job.json --movie ep.gif");
    assert_eq!(complete.outputs.len(), 31);
}

#[test]
fn parts_of_another_job_or_back_end_are_refused_until_they_are_drawn_again() {
    for (flags, cause) in [
        ("--size 64x36", "another job"),
        ("--burn-in", "another job"),
        ("--backend wgpu", "another back end"),
    ] {
        let folder = WorkFolder::with(&episode(10));
        folder.result("render job.json --frames 0-6");
        let odd_part = folder.result(&format!("render job.json --frames 7-9 {flags}"));

        let merge = folder.run("merge job.json");

        merge.assert_refused("frames 7-9");
        merge.assert_says(cause);
        assert_eq!(folder.result_in("out"), odd_part);

        folder.result("render job.json --frames 7-9");
        assert_eq!(folder.result("merge job.json").outputs.len(), 10);
    }
}

#[test]
fn verify_names_every_missing_and_altered_file() {
    let folder = WorkFolder::with(&episode(4));
    assert_eq!(folder.run("verify out").status, 2);
    folder.result("render job.json --movie ep.gif");
    let damage = "
        rm out/frame_00000[02].png
        echo >> out/ep.gif
        cp out/frame_000001.png out/frame_000003.png";
    folder.shell(damage).ok();

    let verify = folder.run("verify out");

    assert_eq!(verify.status, 1);
    assert_eq!(
        verify.out,
        "missing: frame_000000.png\n\
         missing: frame_000002.png\n\
         altered: frame_000003.png\n\
         altered: ep.gif\n\
         1 of 5 files match result.json\n"
    );
}

#[test]
fn several_jobs_are_all_checked_first_and_each_gets_a_folder() {
    let folder = WorkFolder::with(&episode(2));
    folder.write("two.json", episode(3).to_string());
    folder.write("a/job.json", episode(3).to_string());
    folder.write("bad.json", "{}");

    assert_eq!(folder.run("render job.json bad.json --out all").status, 2);
    // Without `--out`, these two would write to the same folder.
    assert_eq!(folder.run("render job.json two.json").status, 2);
    assert!(!folder.path("all").exists());
    assert!(!folder.path("out").exists());

    let printed = folder.run("render job.json two.json --out all --json").ok();
    let results: Vec<RenderResult> = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        results,
        [folder.result_in("all/job"), folder.result_in("all/two")]
    );

    // Jobs with the same file name are told apart by their folders.
    folder.write("b/job.json", episode(1).to_string());
    folder.run("render a/job.json b/job.json --out alike").ok();
    assert_eq!(folder.result_in("alike/a").outputs.len(), 3);
    assert_eq!(folder.result_in("alike/b").outputs.len(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_follow_the_cpus_that_are_granted() {
    let folder = WorkFolder::with(&episode(1));
    let all_cpus = std::thread::available_parallelism().unwrap().get();
    let on_first_allowed_cpu =
        r#"taskset -c "$(awk -F'[^0-9]+' '/Cpus_allowed_list/ {print $2}' /proc/self/status)""#;

    for (prefix, threads) in [
        ("", all_cpus),
        (on_first_allowed_cpu, 1),
        ("SLURM_CPUS_PER_TASK=1", 1),
        ("SLURM_CPUS_ON_NODE=1", 1),
        ("SLURM_CPUS_PER_TASK=999", all_cpus),
    ] {
        let script = format!("{prefix} \"$0\" render job.json --json");
        let result: RenderResult = serde_json::from_str(&folder.shell(&script).ok()).unwrap();
        assert_eq!(result.timing.threads, threads, "{prefix}");
    }
}
