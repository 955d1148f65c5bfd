//! A report folder says how the last command ended, whatever it held before, and keeps the user's
//! own files.

use super::jobs::{approved, blue, red, write_png};
use crate::support::scene;
use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder};
use serde_json::json;

const REPORT_FILES: [&str; 2] = ["junit.xml", "report.html"];

fn approved_still() -> WorkFolder {
    approved(&blue(1), json!([{"job": "job.json"}]))
}

/// The text of each element with this tag in a report's `junit.xml`.
fn junit_texts(folder: &WorkFolder, report: &str, tag: &str) -> Vec<String> {
    let xml = folder.read_text(&format!("{report}/junit.xml"));
    let junit = roxmltree::Document::parse(&xml).unwrap();
    let elements = junit.descendants().filter(|node| node.has_tag_name(tag));
    elements.map(|node| node.text().unwrap().into()).collect()
}

/// Asserts that both of a report's files show one failure, with `words` in its reason.
#[track_caller]
fn assert_reports(folder: &WorkFolder, report: &str, words: &str) {
    let failures = junit_texts(folder, report, "failure");
    assert!(
        failures.len() == 1 && failures[0].contains(words),
        "{failures:?}"
    );
    assert!(
        folder
            .read_text(&format!("{report}/junit.xml"))
            .contains("failures=\"1\"")
    );

    let page = folder.read_text(&format!("{report}/report.html"));
    assert!(
        page.contains("1 of 1 differ") && page.contains(words),
        "{page:.3000}"
    );
}

#[test]
fn a_difference_has_its_reason_and_its_picture_in_the_report_until_it_is_mended() {
    let folder = approved_still();
    folder.write("r/notes.diff.png", "the user's");
    for backend in ["cpu", "wgpu"] {
        let check = format!("golden check suite.json --report r --backend {backend}");
        folder.write("job.json", red(1).to_string());

        assert_eq!(folder.run(&check).status, 1);

        assert_reports(&folder, "r", "pixels");
        assert_eq!(folder.read_text("r/report.html").matches("<img").count(), 3);
        let attachments = junit_texts(&folder, "r", "system-out");
        assert!(
            attachments[0].starts_with("[[ATTACHMENT|"),
            "{attachments:?}"
        );
        assert!(
            attachments[0].ends_with("r/job.diff.png]]"),
            "{attachments:?}"
        );

        folder.write("job.json", blue(1).to_string());
        folder.run(&check).ok();
        assert!(junit_texts(&folder, "r", "failure").is_empty());
        assert_eq!(
            folder.files("r"),
            ["junit.xml", "notes.diff.png", "report.html"]
        );
    }
}

#[test]
fn an_attachment_is_named_from_gitlabs_project_folder() {
    let folder = WorkFolder::with_empty_job();
    write_png(&folder, "tests/a.png", 1);
    write_png(&folder, "tests/b.png", 2);
    let mut diff = folder.command(PROGRAM);
    diff.args(["diff", "a.png", "b.png", "--report", "r"]);
    diff.current_dir(folder.path("tests"));

    CommandOutput::of(diff.env("CI_PROJECT_DIR", folder.path("").canonicalize().unwrap()));

    let attachments = junit_texts(&folder, "tests/r", "system-out");
    assert_eq!(attachments, ["[[ATTACHMENT|tests/r/b.diff.png]]"]);
}

#[test]
fn every_way_of_failing_replaces_the_last_report_with_the_error() {
    let folder = approved_still();
    let mut bad_job = blue(1);
    scene(&mut bad_job)["set"] = json!("viod");
    folder.write("bad.json", bad_job.to_string());
    folder.write("bad_job.json", r#"{"jobs": [{"job": "bad.json"}]}"#);
    folder.write("cut_short.json", r#"{"jobs": ["#);
    write_png(&folder, "a.png", 1);
    write_png(&folder, "b.png", 2);

    for (command, status, words) in [
        ("golden check bad_job.json", 2, "viod"),
        ("golden check cut_short.json", 2, "file.syntax"),
        ("golden check absent.json", 2, "absent.json"),
        (
            "golden check suite.json --adapter absent",
            3,
            "no graphics adapter matches",
        ),
        ("golden update bad_job.json", 2, "viod"),
        (
            "golden update suite.json --backend wgpu",
            2,
            "writes goldens",
        ),
        ("diff a.png absent.png", 2, "absent.png"),
    ] {
        assert_eq!(folder.run("diff a.png b.png --report r").status, 1);

        assert_eq!(
            folder.run(&format!("{command} --report r")).status,
            status,
            "{command}"
        );

        assert_reports(&folder, "r", words);
        assert_eq!(folder.files("r"), REPORT_FILES);
    }
}

#[cfg(unix)]
#[test]
fn a_check_that_is_killed_leaves_a_report_that_fails() {
    let folder = approved_still();
    folder.run("golden check suite.json --report r").ok();

    // Opening the pipe for writing returns once the check has started to read its suite.
    let script = r#"
        mkfifo pipe.json
        "$0" golden check pipe.json --report r &
        exec 3> pipe.json
        kill -9 $!"#;
    folder.shell(script).ok();

    assert_reports(&folder, "r", "did not finish");
}

#[test]
fn the_default_report_follows_the_last_check_and_goes_when_that_passes() {
    let folder = approved_still();
    folder.write("job.json", red(1).to_string());
    assert_eq!(folder.run("golden check suite.json").status, 1);
    assert_eq!(folder.files("golden-report").len(), 2 + 3);

    folder.write("job.json", "{");
    assert_eq!(folder.run("golden check suite.json").status, 2);
    assert_reports(&folder, "golden-report", "file.syntax");
    assert_eq!(folder.files("golden-report"), REPORT_FILES);

    folder.write("job.json", blue(1).to_string());
    assert_eq!(
        folder.run("golden check suite.json").ok(),
        "0 of 1 picture differ\n"
    );
    assert!(!folder.path("golden-report").exists());
}

#[test]
fn a_report_replaces_no_file_of_the_users_unless_it_is_forced() {
    let folder = approved_still();
    folder.write("job.json", red(1).to_string());
    let theirs = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="unit" tests="0" failures="0" errors="0" time="0.1"/>
</testsuites>"#;

    for (report, name) in [
        ("a", "junit.xml"),
        ("b", "report.html"),
        ("c", "job.diff.png"),
    ] {
        let file = format!("{report}/{name}");
        folder.write(&file, theirs);
        let check = format!("golden check suite.json --report {report}");

        for _ in 0..2 {
            folder.run(&check).assert_refused("output.exists");
            assert_eq!(folder.read_text(&file), theirs);
        }

        assert_eq!(folder.run(&format!("{check} --force")).status, 1);
        assert_reports(&folder, report, "pixels differ");
    }
}
