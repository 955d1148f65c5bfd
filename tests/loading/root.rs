//! `--root`, which confines what documents name. In each test the root is the folder `show`.

use super::jobs::{job_with, jobs_that_read, small_job};
use crate::work_folder::{CommandOutput, WorkFolder};
use reelwright::{Code, Error, Job, Overrides};
use serde_json::{Value, json};

const OUTSIDE: &str = "file.outside_root";

/// A folder with `style.json` outside the root, and links in the root that lead out and in.
fn folder_with_links() -> WorkFolder {
    let folder = WorkFolder::with_empty_job();
    folder.write("style.json", "{}");
    folder.write("show/own/style.json", "{}");
    folder.write("show-private/style.json", "{}");
    let links = "ln -s .. show/up && ln -s ../style.json show/file && ln -s ../absent show/broken \
                 && ln -s own show/inner && ln -s loop show/loop && ln -s show alias";
    folder.shell(links).ok();
    folder
}

fn run_job(folder: &WorkFolder, job: &Value, command: &str) -> CommandOutput {
    folder.write("show/job.json", job.to_string());
    folder.run(&format!("{command} show/job.json --root show"))
}

fn with_style(file: &str) -> Value {
    job_with(|job| job["documents"]["style"] = json!(file))
}

#[test]
fn every_field_that_names_a_file_is_confined() {
    let folder = folder_with_links();
    let mut overrides = Overrides::default();
    overrides.root = Some(folder.path("show"));
    folder.write(
        "show/model.gltf",
        json!({"asset": {"version": "2.0"}, "buffers": [{"uri": "../style.json", "byteLength": 2}]}).to_string(),
    );
    let mut jobs = jobs_that_read("../style.json");
    let with_linked_buffer = jobs_that_read("model.gltf").into_iter();
    jobs.extend(with_linked_buffer.filter(|job| job.to_string().contains("mesh.gltf")));

    for job in jobs {
        let loaded = Job::from_json(&job.to_string(), folder.path("show"), &overrides);
        let Err(Error::BadJob(problems)) = loaded else {
            panic!("{job} loads")
        };
        let codes: Vec<_> = problems.errors.iter().map(|error| error.code).collect();
        assert_eq!(codes, [Code::OutsideRoot], "{job}");
    }
}

#[test]
fn every_way_out_is_refused_in_the_same_words_whether_the_file_exists_or_not() {
    let folder = folder_with_links();
    let absolute = folder.path("style.json").display().to_string();
    let ways_out = [
        "../style.json",
        "../stlye.json",
        "..\\style.json",
        "../show-private/style.json",
        "../show-private/../show/own/style.json",
        "../absent/../show/own/style.json",
        "../show-private/../show/job.json",
        "absent/../../style.json",
        "up/style.json",
        "file",
        "broken",
        "loop",
        &absolute,
    ];
    for file in ways_out {
        let printed: Value = run_job(&folder, &with_style(file), "validate --json").json();
        let error = &printed["errors"][0];
        assert_eq!(error["code"], OUTSIDE, "{file}");
        let message = error["message"].as_str().unwrap();
        assert!(message.ends_with("` leads outside the root folder"));
    }
}

#[test]
fn what_stays_inside_is_read_by_any_name_and_without_a_root_anything_is() {
    let folder = folder_with_links();
    let absolute = folder.path("show/own/style.json").display().to_string();
    for file in ["inner/style.json", "../show/own/style.json", &absolute] {
        run_job(&folder, &with_style(file), "validate").ok();
    }
    folder.run("validate alias/job.json --root show").ok();
    folder.run("validate show/job.json --root alias").ok();

    run_job(&folder, &with_style("../style.json"), "validate").assert_refused(OUTSIDE);
    folder.run("validate show/job.json").ok();
    let no_root = folder.run("validate show/job.json --root absent");
    no_root.assert_refused("is not a folder");
}

#[test]
fn every_command_that_loads_a_job_takes_a_root() {
    let folder = folder_with_links();
    for command in [
        "render",
        "merge",
        "inspect --frame 0",
        "preview contact_sheet",
        "farm slurm",
        "export riv --out a.riv",
        "export gltf --out a.glb",
        "splat capture --out capture",
    ] {
        run_job(&folder, &with_style("../style.json"), command).assert_refused(OUTSIDE);
    }

    let script = run_job(&folder, &small_job(), "farm slurm").ok();
    assert!(script.contains("--root="), "{script}");
}

#[test]
fn nothing_is_written_outside_unless_the_command_line_says_so() {
    let folder = folder_with_links();
    let before = folder.files("");
    for dir in ["../other", "up/other", "broken", "new/../../other"] {
        let job = job_with(|job| job["output"]["dir"] = json!(dir));
        run_job(&folder, &job, "render").assert_refused(OUTSIDE);

        let job = job_with(|job| job["variants"] = json!({"tall": {"output": {"dir": dir}}}));
        run_job(&folder, &job, "render --variant tall").assert_refused(OUTSIDE);
    }

    let job = job_with(|job| job["variants"] = json!({"tall": {}}));
    for (link, command) in [
        ("out", "render"),
        ("out/tall", "render --variant tall"),
        ("out/.reelwright", "render"),
        ("out/.reelwright", "render --out show/out"),
    ] {
        let script = format!(
            "rm -rf show/out && mkdir -p $(dirname show/{link}) && \
             ln -s $PWD/show-private show/{link}"
        );
        folder.shell(&script).ok();
        run_job(&folder, &job, command).assert_refused(OUTSIDE);
    }
    assert_eq!(folder.files(""), before);
    assert_eq!(folder.files("show-private"), ["style.json"]);

    run_job(&folder, &job, "render --out mine").ok();
    assert!(folder.path("mine/frame_000001.png").exists());
}

#[test]
fn the_job_itself_may_be_outside_but_not_behind_a_link_that_leads_out() {
    let folder = folder_with_links();
    folder.write("job.json", with_style("show/own/style.json").to_string());
    folder.run("validate job.json --root show").ok();

    let beside_the_job = folder.run("render job.json --root show");
    beside_the_job.assert_refused(OUTSIDE);
    let behind_a_link = folder.run("validate show/up/job.json --root show");
    behind_a_link.assert_refused(OUTSIDE);
}

#[test]
fn a_suite_is_confined_and_so_are_its_jobs() {
    let folder = folder_with_links();
    folder.write("job.json", small_job().to_string());
    folder.write("show/good.json", small_job().to_string());
    folder.write("show/bad.json", with_style("../style.json").to_string());
    let update = |suite: Value| {
        folder.write("show/suite.json", suite.to_string());
        folder.run("golden update show/suite.json --root show")
    };

    update(json!({"jobs": [{"job": "../job.json"}]})).assert_refused(OUTSIDE);
    update(json!({"jobs": [{"job": "bad.json"}]})).assert_refused(OUTSIDE);
    update(json!({"goldens": "up/new", "jobs": [{"job": "good.json"}]})).assert_refused(OUTSIDE);
    update(json!({"jobs": [{"job": "good.json"}]})).ok();
}
