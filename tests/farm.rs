//! `reelwright farm`, which prints a job for a render farm: an Open Job Description (OpenJD)
//! template, or a Slurm `sbatch` script. Each task renders one chunk of frames, and a last task
//! merges the chunks. `slow.rs` runs the Slurm script on a real cluster.
#![cfg(unix)]

use crate::support::*;
use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder, hashes};
use serde_json::json;

/// A name made of whatever a shell, Slurm, a template or ffmpeg might take for syntax. If it is
/// ever run as a command, it makes a file called `run`.
const AWKWARD_NAME: &str = "é 'a' \"b\" 100% %A $HOME `touch run` $(touch run) {{Param.X}};#";

/// Writes two jobs, whose files and movies have awkward names, and returns their paths.
pub fn two_episodes(first_duration_frames: u32) -> (WorkFolder, [String; 2]) {
    let folder = WorkFolder::with_empty_job();
    let paths = [
        format!("./-{AWKWARD_NAME}/one.json"),
        format!("./{AWKWARD_NAME}.json"),
    ];
    for (path, frames) in paths.iter().zip([first_duration_frames, 7]) {
        let mut job = episode(frames);
        job["backend"] = json!("auto");
        job["output"]["movie"] = json!(format!("{AWKWARD_NAME}.mkv"));
        folder.write(path, job.to_string());
    }
    (folder, paths)
}

/// What `reelwright farm` prints for a scheduler, `openjd` or `slurm`.
pub fn farm(folder: &WorkFolder, scheduler: &str, jobs: &[String], flags: &str) -> String {
    let mut command = folder.command(PROGRAM);
    command.args(["farm", scheduler]).args(jobs);
    command.args(["--out", &format!("farm {AWKWARD_NAME}")]);
    CommandOutput::of(command.args(flags.split(' '))).ok()
}

/// Asserts that the farm made the files that one `render` of [`two_episodes`] makes.
pub fn assert_as_one_run(folder: &WorkFolder, jobs: &[String], flags: &str) {
    let mut command = folder.command(PROGRAM);
    command.arg("render").args(jobs);
    command.args(["--out", "single", "--backend", "cpu"]);
    CommandOutput::of(command.args(flags.split(' '))).ok();

    for episode in ["one", AWKWARD_NAME] {
        let farmed_folder = format!("farm {AWKWARD_NAME}/{episode}");
        let single_folder = format!("single/{episode}");
        let farmed = folder.result_in(&farmed_folder);
        let single = folder.result_in(&single_folder);

        assert_eq!(hashes(&farmed), hashes(&single));
        assert_eq!(farmed.job_sha256, single.job_sha256);
        assert_eq!(folder.files(&farmed_folder), folder.files(&single_folder));
    }
    assert!(!folder.path("run").exists(), "a name was run as a command");
}

#[test]
fn the_open_job_description_runs_and_reports_its_progress() {
    let (folder, jobs) = two_episodes(20);
    let openjd = |arguments: [&str; 2]| CommandOutput::of(folder.command("openjd").args(arguments));
    let template = farm(&folder, "openjd", &jobs, "--chunk 8 --size 64x36 --burn-in");
    folder.write("template.json", &template);

    let log = openjd(["run", "template.json"]).ok();

    let finished_tasks = log.matches("openjd_progress: 100").count();
    assert_eq!(finished_tasks, 4 + 2, "four chunks and two merges: {log}");
    assert_eq!(template.matches("--backend=cpu").count(), 2);
    assert_as_one_run(&folder, &jobs, "--size 64x36 --burn-in");

    let some_frames = farm(
        &folder,
        "openjd",
        &jobs[..1],
        "--frames 0-8x4,11-12 --threads 2",
    );
    folder.write("part.json", some_frames);
    openjd(["check", "part.json"]).ok();

    // The job is now wrong, and its error quotes a line that looks like a message to OpenJD.
    folder.write(
        &jobs[0],
        r#"{"documents": {"sets": ["a\nopenjd_env: A=1"]}}"#,
    );
    let failed = openjd(["run", "template.json"]);
    assert_ne!(failed.status, 0, "{}", failed.out);
    assert!(failed.out.contains("openjd_fail: "), "{}", failed.out);
}

#[test]
fn the_sbatch_script_is_sound_shell_whose_tasks_cover_every_frame() {
    let (folder, jobs) = two_episodes(20);

    let script = farm(&folder, "slurm", &jobs, "--chunk 8 --threads 1");

    assert!(script.contains("#SBATCH --array=0-3\n"), "{script}");
    assert!(script.contains("#SBATCH --cpus-per-task=1\n"), "{script}");
    folder.write("farm.sh", script);
    // The script means its single quotes to keep `$` from expanding, which shellcheck remarks on.
    let arguments = ["--exclude=SC2016,SC2317,SC2329", "farm.sh"];
    CommandOutput::of(folder.command("shellcheck").args(arguments)).ok();

    // Stand in for Slurm: run the tasks out of order, and merge once before task 1 has run.
    let run_tasks = r#"
        sbatch() { echo "$@" >> submitted; }; export -f sbatch
        export SLURM_ARRAY_JOB_ID=7; set -e
        for task in 3 0 2; do SLURM_ARRAY_TASK_ID=$task bash farm.sh; done
        ! SLURM_ARRAY_TASK_ID=0 bash farm.sh merge > missing
        SLURM_ARRAY_TASK_ID=1 bash farm.sh; SLURM_ARRAY_TASK_ID=0 bash farm.sh merge"#;
    folder.shell(run_tasks).ok();

    assert!(folder.read("missing").starts_with(b"8-15\n"));
    assert_eq!(
        folder.read_text("submitted"),
        "--job-name=reelwright-merge --array=0 --dependency=afterany:7 farm.sh merge\n"
    );
    assert_as_one_run(&folder, &jobs, "--strict");
}

#[test]
fn an_array_keeps_within_slurms_limit_and_sheets_are_refused() {
    let folder = WorkFolder::with(&episode(2500));

    let script = folder.run("farm slurm job.json --chunk 1").ok();

    // There are more chunks than tasks, so each task takes every thousandth chunk.
    for text in ["--array=0-999\n", "index += 1000", "'0 2499'"] {
        assert!(script.contains(text), "{text}");
    }

    let sheet = json!({"kind": "model_sheet", "documents": {"characters": ["library:pip"]}});
    folder.write("sheet.json", sheet.to_string());
    assert_eq!(folder.run("farm slurm sheet.json").status, 2);
    assert_eq!(folder.run("farm slurm job.json --chunk 0").status, 2);
}
