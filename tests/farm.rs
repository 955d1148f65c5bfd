//! The jobs that `farm` prints. `slow.rs` runs the Slurm one on a real cluster.
#![cfg(unix)]

use crate::desk::{Desk, PROGRAM, Ran, hashes};
use crate::support::*;
use serde_json::json;

/// Whatever a shell, Slurm, a template or ffmpeg might take for syntax.
pub const ODD: &str = "é 'a' \"b\" 100% %A $HOME `touch run` $(touch run) {{Param.X}};#";

/// Two episodes in oddly named files, with their oddly named movies.
pub fn two_episodes(frames: u32) -> (Desk, [String; 2]) {
    let (desk, names) = (
        Desk::with(&json!({})),
        [format!("-{ODD}/one.json"), format!("{ODD}.json")],
    );
    for (name, frames) in names.iter().zip([frames, 7]) {
        let mut job = episode(frames);
        (job["backend"], job["output"]["movie"]) = (json!("auto"), json!(format!("{ODD}.mkv")));
        desk.write(name, job.to_string());
    }
    (desk, names.map(|name| format!("./{name}")))
}

pub fn farm(desk: &Desk, engine: &str, jobs: &[String], flags: &str) -> String {
    Ran::of(
        desk.command(PROGRAM)
            .args(["farm", engine])
            .args(jobs)
            .args(["--out", &format!("farm {ODD}")])
            .args(flags.split(' ')),
    )
    .ok()
}

pub fn assert_as_one_run(desk: &Desk, jobs: &[String], flags: &str) {
    Ran::of(
        desk.command(PROGRAM)
            .arg("render")
            .args(jobs)
            .args(["--out", "single", "--backend", "cpu"])
            .args(flags.split(' ')),
    )
    .ok();
    for episode in ["one", ODD] {
        let [farmed, single] = [format!("farm {ODD}"), "single".into()]
            .map(|out| desk.result_in(&format!("{out}/{episode}")));
        assert_eq!(
            (hashes(&farmed), farmed.job_sha256),
            (hashes(&single), single.job_sha256)
        );
        assert_eq!(
            desk.files(&format!("farm {ODD}/{episode}")),
            desk.files(&format!("single/{episode}"))
        );
    }
    assert!(!desk.path("run").exists());
}

#[test]
fn the_open_job_description_runs_and_reports_its_progress() {
    let (desk, jobs) = two_episodes(20);
    desk.write(
        "template.json",
        farm(&desk, "openjd", &jobs, "--chunk 8 --size 64x36 --burn-in"),
    );
    let log = Ran::of(desk.command("openjd").args(["run", "template.json"])).ok();
    assert_eq!(
        log.matches("openjd_progress: 100").count(),
        4 + 2,
        "four chunks and two merges: {log}"
    );
    assert_eq!(
        String::from_utf8(desk.read("template.json"))
            .unwrap()
            .matches("--backend=cpu")
            .count(),
        2
    );
    assert_as_one_run(&desk, &jobs, "--size 64x36 --burn-in");

    desk.write(
        "part.json",
        farm(
            &desk,
            "openjd",
            &jobs[..1],
            "--frames 0-8x4,11-12 --threads 2",
        ),
    );
    Ran::of(desk.command("openjd").args(["check", "part.json"])).ok();
    desk.write(
        &jobs[0],
        "{\"documents\": {\"sets\": [\"a\\nopenjd_env: A=1\"]}}",
    );
    let failed = Ran::of(desk.command("openjd").args(["run", "template.json"]));
    assert!(
        failed.status != 0 && failed.out.contains("openjd_fail: "),
        "{}",
        failed.out
    );
}

#[test]
fn the_sbatch_script_is_sound_shell_whose_tasks_cover_every_frame() {
    let (desk, jobs) = two_episodes(20);
    let script = farm(&desk, "slurm", &jobs, "--chunk 8 --threads 1");
    assert!(
        script.contains("#SBATCH --array=0-3\n") && script.contains("#SBATCH --cpus-per-task=1\n"),
        "{script}"
    );
    desk.write("farm.sh", script);
    // Its notes on what single quotes keep from expanding are the point here.
    Ran::of(
        desk.command("shellcheck")
            .args(["--exclude=SC2016,SC2317,SC2329", "farm.sh"]),
    )
    .ok();
    let tasks = "sbatch() { echo \"$@\" >> submitted; }; export -f sbatch; export SLURM_ARRAY_JOB_ID=7; set -e
        for task in 3 0 2; do SLURM_ARRAY_TASK_ID=$task bash farm.sh; done
        ! SLURM_ARRAY_TASK_ID=0 bash farm.sh merge > missing
        SLURM_ARRAY_TASK_ID=1 bash farm.sh; SLURM_ARRAY_TASK_ID=0 bash farm.sh merge";
    desk.shell(tasks).ok();
    assert!(desk.read("missing").starts_with(b"8-15\n"));
    assert_eq!(
        desk.read("submitted"),
        b"--job-name=reelwright-merge --array=0 --dependency=afterany:7 farm.sh merge\n"
    );
    assert_as_one_run(&desk, &jobs, "--strict");
}

#[test]
fn an_array_keeps_within_slurms_limit_and_sheets_are_refused() {
    let desk = Desk::with(&episode(2500));
    let script = desk.run("farm slurm job.json --chunk 1").ok();
    assert!(
        script.contains("--array=0-999\n")
            && script.contains("index += 1000")
            && script.contains("'0 2499'")
    );
    desk.write(
        "sheet.json",
        json!({"kind": "model_sheet", "documents": {"characters": ["library:pip"]}}).to_string(),
    );
    assert_eq!(
        ["sheet.json", "job.json --chunk 0"]
            .map(|rest| desk.run(&format!("farm slurm {rest}")).status),
        [2; 2]
    );
}
