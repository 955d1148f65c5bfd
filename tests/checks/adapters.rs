//! Choosing a back end and an adapter, on a machine whose only GPUs are `mock_driver.c`.

use super::jobs::{approved, blue};
use crate::support::{episode, repository};
use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder};
use reelwright::{BackendUsed, Code, RenderResult, Status};
use serde_json::{Value, json};

/// A folder with a job, in which commands see only the mock GPUs.
struct MockMachine {
    folder: WorkFolder,
    /// The value of `VK_DRIVER_FILES`.
    manifests: String,
}

impl MockMachine {
    /// Each GPU is a name, and the compiler's flags for its faults.
    fn new(folder: WorkFolder, gpus: &[(&str, &str)]) -> MockMachine {
        let mut manifests = Vec::new();
        for (name, faults) in gpus {
            let library = folder.path(&format!("{name}.so"));
            let mut compiler = folder.command("cc");
            compiler.args(["-shared", "-fPIC", &format!("-DNAME=\"{name}\"")]);
            compiler
                .args(faults.split_whitespace())
                .arg("-o")
                .arg(&library);
            CommandOutput::of(compiler.arg(repository().join("tests/checks/mock_driver.c"))).ok();

            let manifest = json!({
                "file_format_version": "1.0.0",
                "ICD": {"library_path": library, "api_version": "1.3.0"}
            });
            let file = format!("{name}.json");
            folder.write(&file, manifest.to_string());
            manifests.push(folder.path(&file).display().to_string());
        }
        let manifests = manifests.join(":");
        MockMachine { folder, manifests }
    }

    fn with(job: &Value, gpus: &[(&str, &str)]) -> MockMachine {
        MockMachine::new(WorkFolder::with(job), gpus)
    }

    fn run_with(&self, arguments: &str, adapter_name: &str) -> CommandOutput {
        let mut command = self.folder.command(PROGRAM);
        command.env("VK_DRIVER_FILES", &self.manifests);
        command.env("VK_ICD_FILENAMES", &self.manifests);
        command.env("WGPU_ADAPTER_NAME", adapter_name);
        CommandOutput::of(command.args(arguments.split_whitespace()))
    }

    fn run(&self, arguments: &str) -> CommandOutput {
        self.run_with(arguments, "")
    }

    /// The first word of the name of the GPU that draws the job with these flags, or else `cpu`.
    #[track_caller]
    fn drawn_by(&self, flags: &str, adapter_name: &str) -> String {
        let arguments = format!("render job.json --force --json {flags}");
        let printed = self.run_with(&arguments, adapter_name).ok();
        let engine = serde_json::from_str::<RenderResult>(&printed)
            .unwrap()
            .engine;
        match engine.backend {
            BackendUsed::Cpu => "cpu".into(),
            _ => engine.adapter.split(' ').next().unwrap().into(),
        }
    }
}

#[test]
fn the_cpu_draws_by_default_and_a_batch_says_once_that_a_gpu_is_idle() {
    let machine = MockMachine::with(&blue(1), &[("Alpha", "")]);
    machine.folder.write("two.json", blue(2).to_string());
    let mut chosen = blue(1);
    chosen["backend"] = json!("cpu");
    machine.folder.write("chosen.json", chosen.to_string());

    let batch = machine.run("render job.json two.json --out both --strict --json");

    assert_eq!(
        batch.err.matches("the GPU `Alpha").count(),
        1,
        "{}",
        batch.err
    );
    for result in batch.json::<Vec<RenderResult>>() {
        assert_eq!(result.engine.backend, BackendUsed::Cpu);
        assert!(result.warnings.is_empty());
    }
    batch.ok();
    for quiet in [
        "render job.json --backend cpu",
        "merge job.json",
        "render chosen.json --out chosen",
    ] {
        let run = machine.run(quiet);
        assert!(!run.err.contains("GPU"), "{quiet}: {}", run.err);
        run.ok();
    }
    assert_eq!(machine.drawn_by("--backend auto", ""), "Alpha");
}

#[test]
fn a_broken_driver_does_not_harm_a_run_on_the_cpu() {
    for fault in ["-DCRASHES", "-DHANGS"] {
        let machine = MockMachine::with(&blue(1), &[("Alpha", fault)]);
        assert_eq!(machine.drawn_by("", ""), "cpu");
    }
}

#[test]
fn an_adapter_is_chosen_by_its_number_its_name_or_wgpus_variable() {
    let machine = MockMachine::with(&blue(1), &[("Alpha", ""), ("Beta", "")]);
    let doctor = machine.run("doctor").ok();
    let second = machine.drawn_by("--adapter 1", "");
    assert!(doctor.contains(&format!("wgpu: 1: {second} ")), "{doctor}");

    let part_of_name = second[1..].to_uppercase();
    assert_eq!(machine.drawn_by("--backend wgpu", &part_of_name), second);
    assert_ne!(machine.drawn_by("--adapter 0", &part_of_name), second);

    for (flags, variable) in [("--adapter 2", ""), ("--backend wgpu", "Gamma")] {
        let run = machine.run_with(&format!("render job.json {flags}"), variable);
        assert_eq!(run.status, 3);
        run.assert_says(&format!("1: `{second} "));
    }
}

#[test]
fn an_adapter_that_will_not_do_is_passed_over() {
    for fault in ["-DWONT_OPEN", "-DMAX_SIDE=2048"] {
        // Drivers are listed in no promised order, so each in turn is the faulty one.
        for (faults, sound) in [([fault, ""], "Beta"), (["", fault], "Alpha")] {
            let gpus = [("Alpha", faults[0]), ("Beta", faults[1])];
            let machine = MockMachine::with(&blue(1), &gpus);
            assert_eq!(machine.drawn_by("--backend wgpu --size 2100x8", ""), sound);
        }
    }
}

#[test]
fn a_job_that_does_not_fit_is_refused_in_plain_words_and_auto_draws_it_on_the_cpu() {
    for (fault, size, words) in [
        (
            "-DMAX_SIDE=2048",
            "2100x8",
            "2100x8, and the adapter's limit is 2048 pixels a side",
        ),
        ("-DMAX_BLOCK_MB=0", "64x36", "Not enough memory"),
        (
            "-DMAX_BLOCK_MB=260",
            "4200x4200",
            "too little free memory to draw it at 4200x4200",
        ),
    ] {
        let machine = MockMachine::with(&blue(1), &[("Alpha", fault)]);

        let run = machine.run(&format!("render job.json --backend wgpu --size {size}"));

        assert_eq!(run.status, 3);
        run.assert_says(words);
        assert_eq!(
            machine.drawn_by(&format!("--backend auto --size {size}"), ""),
            "cpu"
        );
    }

    // A suite's pictures have many sizes, so there it is each picture that falls back.
    let entries = json!([{"job": "job.json"}, {"job": "job.json", "name": "x", "size": "2100x8"}]);
    let machine = MockMachine::new(approved(&blue(1), entries), &[("Alpha", "-DMAX_SIDE=2048")]);
    machine.run("golden check suite.json --backend auto").ok();
    assert_eq!(
        machine.run("golden check suite.json --backend wgpu").status,
        3
    );
}

#[test]
fn a_device_that_is_lost_during_a_wait_exits_3_with_a_result() {
    let machine = MockMachine::with(&episode(40), &[("Alpha", "-DLOST_AFTER=6")]);
    let render = "render job.json --backend wgpu --threads 3 --movie ep.gif";

    let run = machine.run(&format!("{render} --json"));

    assert_eq!(run.status, 3, "{}", run.err);
    assert!(!run.err.contains("panicked"), "{}", run.err);
    let result: RenderResult = run.json();
    assert_eq!(result.status, Status::Failed);
    assert_eq!(result.errors[0].code, Code::Backend);
    assert!(!result.outputs.is_empty(), "it is lost midway");

    let task = machine.run(&format!("{render} --progress openjd"));
    let expected = "openjd_fail: the graphics device failed: it was lost";
    assert!(task.out.contains(expected), "{}", task.out);
}
