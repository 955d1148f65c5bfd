//! A job can name any file. One that is not what it is named as is never quoted, or waited for.

use super::jobs::{job_with, jobs_that_read, small_job};
use crate::work_folder::WorkFolder;
use reelwright::{Error, Job, Overrides, Scenes};
use serde_json::{Value, json};

/// All that is said of a job in `show`, for people and as JSON, in lower case.
fn all_that_is_said(folder: &WorkFolder, job: &Value) -> String {
    let loaded = Job::from_json(&job.to_string(), folder.path("show"), &Overrides::default());
    let problems = match loaded.and_then(|job| job.check(Scenes::All)) {
        Ok(warnings) => warnings.into_iter().collect(),
        Err(Error::BadJob(problems)) => problems,
        Err(other) => panic!("{other}"),
    };
    format!("{problems}{}", json!(problems)).to_lowercase()
}

#[test]
fn a_private_file_outside_the_jobs_folder_is_named_and_not_quoted() {
    let folder = WorkFolder::with_empty_job();
    folder.write("show/job.json", "");
    folder.shell("ln -s ../keys show/link").ok();
    for contents in [
        "TOKEN=hunter2\n",
        "hunter2 hunter2\n",
        "0.5\thunter2\n",
        "hunter2 --> b\n",
        "\"hunter2\"",
        "[\"hunter2\"]",
        "{\"hunter2\" 1}",
        r#"{"id": "a", "hunter2": "hunter2", "asset": "hunter2", "buffers": "hunter2"}"#,
    ] {
        folder.write("keys", contents);
        for name in ["../keys", "link"] {
            for job in jobs_that_read(name) {
                let said = all_that_is_said(&folder, &job);
                assert!(said.contains(name) && !said.contains("hunter2"), "{said}");
            }
        }
    }
}

#[test]
fn only_a_document_is_quoted_wherever_it_is() {
    let folder = WorkFolder::with_empty_job();
    let said_of = |file: &str, contents: &str| {
        folder.write(&format!("show/{file}"), contents);
        let job = job_with(|job| job["documents"]["style"] = json!(file));
        all_that_is_said(&folder, &job)
    };

    assert!(!said_of(".env", "TOKEN=hunter2").contains("hunter2"));
    assert!(!said_of("keys.json", r#"{"token": "hunter2"}"#).contains("hunter2"));
    assert!(said_of("style.json", r#"/* a */ {"squash" 7}"#).contains(r#""squash" 7"#));
    assert!(said_of("../style.json", r#"{"squash": 7}"#).contains(r#""squash": 7"#));

    folder.write("suite.json", r#"{"jobs": [{"job": "show/keys.json"}]}"#);
    let checked = folder.run("golden check suite.json");
    checked.assert_refused("keys.json");
    assert!(!checked.err.contains("hunter2"), "{}", checked.err);
}

#[test]
fn a_pipe_is_refused_unopened_unless_it_is_the_job() {
    let folder = WorkFolder::with(&small_job());
    folder.write("suite.json", r#"{"jobs": [{"job": "pipe"}]}"#);
    folder.shell("mkfifo pipe").ok();
    folder.shell("cat job.json | $0 validate /dev/stdin").ok();

    let checked = folder.shell("timeout 60 $0 golden check suite.json");
    checked.assert_refused("not a plain file");
    for job in jobs_that_read("pipe") {
        folder.write("job.json", job.to_string());
        let validated = folder.shell("timeout 60 $0 validate job.json");
        validated.assert_refused("not a plain file");
    }
}
