//! What `reelwright farm` asks of Slurm and Open Job Description (OpenJD), and what becomes of its
//! tasks when the job or the cluster does not stand still.

use super::jobs::blue;
use crate::support::scene;
use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder};
use serde_json::{Value, json};

/// Stands in for Slurm. `task N` runs a task of `farm.sh`, and `task 0 merge` its merge.
const MOCK_SLURM: &str = r#"
    sbatch() { printf '%s\n' "$@" >> submitted; [[ "$*" != *${REFUSED:-no such option}* ]]; }
    scontrol() { cat job.txt; }
    export -f sbatch scontrol
    task() { SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$1 bash farm.sh "${@:2}"; }
"#;

fn in_mock_slurm(folder: &WorkFolder, script: &str) -> CommandOutput {
    folder.shell(&format!("{MOCK_SLURM}{script}"))
}

/// Writes `farm.sh` for `job.json`, and returns its text.
fn write_script(folder: &WorkFolder, flags: &str) -> String {
    let script = folder
        .run(format!("farm slurm job.json {flags}").trim_end())
        .ok();
    folder.write("farm.sh", &script);
    script
}

/// Writes `template.json` for `job.json`, has OpenJD check it, and returns it.
fn write_template(folder: &WorkFolder, flags: &str) -> Value {
    let template = folder.run(&format!("farm openjd job.json {flags}")).ok();
    folder.write("template.json", &template);
    folder.shell("openjd check template.json").ok();
    serde_json::from_str(&template).unwrap()
}

fn with_movie(frames: u32) -> Value {
    let mut job = blue(frames);
    job["output"]["movie"] = json!("ep.gif");
    job
}

#[test]
fn a_merge_names_the_frames_that_a_job_gained_in_the_queue() {
    for (flags, status, printed) in [
        ("", 1, "4-5\n"),
        ("--scene one", 1, "4-5\n"),
        ("--shot wide --frames 2-3", 0, "2 pictures"),
    ] {
        let folder = WorkFolder::with(&with_movie(4));
        write_script(&folder, flags);
        folder.write("job.json", with_movie(6).to_string());

        let merge = in_mock_slurm(&folder, "task 0 > log && task 0 merge");

        assert_eq!(merge.status, status, "{flags}: {}", merge.err);
        assert!(merge.out.starts_with(printed), "{flags}: {}", merge.out);
    }

    let folder = WorkFolder::with(&with_movie(4));
    write_template(&folder, "--chunk 4");
    folder.write("job.json", with_movie(6).to_string());
    let run = folder.shell("openjd run template.json");
    assert_ne!(run.status, 0);
    let expected = "openjd_fail: these frames are missing or altered: 4-5";
    assert!(run.out.contains(expected), "{}", run.out);
}

#[test]
fn the_merge_is_submitted_with_the_options_of_the_array() {
    let folder = WorkFolder::with(&blue(1));
    write_script(&folder, "");
    folder.write("100% logs/a.log", "");
    folder.write(
        "job.txt",
        "JobId=8 ArrayJobId=7 ArrayTaskId=0 JobName=reelwright
   Priority=1 Nice=0 Account=(null) QOS=urgent WCKey=*default
   RunTime=00:00:01 TimeLimit=1-02:00:00 TimeMin=N/A
   ReqNodeList=(null) ExcNodeList=n[3-4]
   MinCPUsNode=1 MinMemoryNode=1.50G MinTmpDiskNode=0
   Features=fast&(ssd|nvme) DelayBoot=00:00:00
   Reservation=premiere
   Comment=the $(last) cut 
   StdOut=100% logs/a.log
   MailUser=pip MailType=END,FAIL",
    );

    in_mock_slurm(&folder, "SLURM_JOB_ID=8 SLURM_JOB_PARTITION=render task 0").ok();

    let submitted = folder.read_text("submitted");
    let options: Vec<&str> = submitted.lines().skip(3).collect();
    let expected = [
        "--partition=render",
        "--qos=urgent",
        "--reservation=premiere",
        "--mem=1536",
        "--time=1-02:00:00",
        "--constraint=fast&(ssd|nvme)",
        "--exclude=n[3-4]",
        "--mail-user=pip",
        "--mail-type=END,FAIL",
        "--comment=the $(last) cut",
        "--output=100%% logs/reelwright-%A_%a.log",
        "farm.sh",
        "merge",
    ];
    assert_eq!(options, expected);
}

#[test]
fn a_requeued_task_keeps_its_log_and_submits_a_merge_only_if_there_is_none() {
    let folder = WorkFolder::with(&blue(1));
    let script = write_script(&folder, "");
    assert!(script.contains("\n#SBATCH --open-mode=append\n"));

    assert_ne!(in_mock_slurm(&folder, "REFUSED=merge task 0").status, 0);
    for restart in 1..=2 {
        in_mock_slurm(&folder, &format!("SLURM_RESTART_COUNT={restart} task 0")).ok();

        let submissions = folder.read_text("submitted").matches("afterany:7").count();
        assert_eq!(submissions, 2, "one that was refused, and one that was not");
    }
}

#[test]
fn chunks_on_wgpu_ask_for_a_gpu_and_are_told_their_adapter_and_root() {
    let folder = WorkFolder::with(&blue(1));
    assert!(!write_script(&folder, "--backend auto").contains("gpu"));

    let script = write_script(&folder, "--adapter llvmpipe --root .");

    assert!(script.contains("\n#SBATCH --gres=gpu:1\n"), "{script}");
    assert_eq!(script.matches("'--root=/").count(), 2, "{script}");
    in_mock_slurm(&folder, "REFUSED=--gres=none task 0").ok();
    assert!(
        folder
            .result_in("out")
            .engine
            .adapter
            .starts_with("llvmpipe")
    );
    let submitted = folder.read_text("submitted");
    assert_eq!(submitted.matches("afterany:7").count(), 2, "{submitted}");

    let steps = &write_template(&folder, "--backend wgpu")["steps"];
    let one_gpu = json!({"amounts": [{"name": "amount.worker.gpu", "min": 1}]});
    assert_eq!(steps[0]["hostRequirements"], one_gpu);
    assert_eq!(steps[1]["hostRequirements"], Value::Null);
    for step in steps.as_array().unwrap() {
        let cancelation = &step["script"]["actions"]["onRun"]["cancelation"];
        assert_eq!(cancelation["mode"], "NOTIFY_THEN_TERMINATE");
    }
}

#[test]
fn frames_with_gaps_are_cut_into_full_chunks() {
    let folder = WorkFolder::with(&blue(4200));
    write_template(&folder, "--frames 0-47x2 --chunk 12");

    let log = folder.shell("openjd run template.json").ok();

    let finished_tasks = log.matches("openjd_progress: 100").count();
    assert_eq!(finished_tasks, 2 + 1, "two chunks and a merge: {log}");
    assert_eq!(folder.result_in("out").outputs.len(), 24);

    // There are more chunks than one step may list, and the merge waits for them all.
    let template = write_template(&folder, "--frames 0-4199x2 --chunk 2");
    assert_eq!(
        template["steps"][2]["dependencies"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn no_name_starts_a_line_of_a_script_or_is_filled_in_by_a_template() {
    const TWO_LINES: &str = "a\n#SBATCH --comment=x\r\n#PBS -N x";
    const BRACES: &str = "{{Task.Param.Frames}} }}{{{ %A";

    let mut job = blue(1);
    job["output"]["dir"] = json!(TWO_LINES);
    let folder = WorkFolder::with(&job);
    assert_eq!(folder.run("farm slurm job.json").status, 2);

    let farm = |scheduler: &str, name: &str| {
        let mut job = blue(1);
        scene(&mut job)["id"] = json!(name);
        let file = format!("{name}.json");
        folder.write(&file, job.to_string());
        let mut command = folder.command(PROGRAM);
        CommandOutput::of(command.args(["farm", scheduler, &file, "--scene", name]))
    };

    let script = farm("slurm", TWO_LINES).ok();
    let is_smuggled =
        |line: &str| line.starts_with("#PBS") || line.starts_with("#SBATCH --comment");
    assert!(
        !script.contains('\r') && !script.lines().any(is_smuggled),
        "{script}"
    );
    folder.write("farm.sh", script);
    in_mock_slurm(&folder, "task 0 && task 0 merge && rm -r out").ok();

    farm("openjd", TWO_LINES).assert_refused("control character");
    folder.write("template.json", farm("openjd", BRACES).ok());
    folder.shell("openjd run template.json").ok();
    assert_eq!(folder.result_in("out").outputs.len(), 1);
}

#[test]
fn a_forced_farm_loses_no_chunk_and_replaces_the_movie() {
    let folder = WorkFolder::with(&with_movie(4));
    folder.write("out/ep.gif", "in the way");
    folder.write("out/frame_000003.png", "in the way");
    write_script(&folder, "--chunk 2 --force");

    let tasks = "task 0 && task 1 && SLURM_RESTART_COUNT=1 task 0 && task 0 merge";
    in_mock_slurm(&folder, tasks).ok();

    assert!(folder.read("out/ep.gif").starts_with(b"GIF"));
    assert_eq!(folder.result_in("out").outputs.len(), 4 + 1);
    folder.run("verify out").ok();
}
