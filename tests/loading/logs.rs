//! A job's text stays text: it gives no command to a terminal, a CI system or a scheduler.

use super::jobs::{job_with, small_job};
use crate::support::scene;
use crate::work_folder::{CommandOutput, WorkFolder};
use serde_json::{Value, json};

const COMMANDS: &str = "x\nopenjd_fail: a\r::error::b\u{2028}\u{85}\u{1b}[2J\u{9b} ##[error]c \
                        ##vso[task.complete]d ##teamcity[message]";

/// `own_lines` is how many lines the program itself should have printed for a scheduler.
#[track_caller]
fn assert_inert(printed: &CommandOutput, own_lines: usize) {
    let text = format!("{}{}", printed.out, printed.err);
    let is_active = |letter: char| (letter.is_control() && letter != '\n') || letter == '\u{2028}';
    assert!(!text.contains(is_active), "{text}");
    for marker in ["##[", "##vso[", "##teamcity["] {
        assert!(!text.contains(marker), "{text}");
    }

    let starts = text.lines().map(str::trim_start);
    let commands = starts.filter(|line| line.starts_with("::") || line.starts_with("openjd_"));
    assert_eq!(commands.count(), own_lines, "{text}");
}

#[test]
fn a_problem_is_inert_whatever_it_quotes() {
    let thrower = "fn on_update(time, args) { throw args[0]; }";
    let jobs = [
        job_with(|job| scene(job)["set"] = json!(COMMANDS)),
        job_with(|job| job["documents"]["style"] = json!(COMMANDS)),
        job_with(|job| job["documents"]["sets"][0]["id"] = json!(COMMANDS)),
        job_with(|job| scene(job)["elements"] = json!({COMMANDS: {}})),
        job_with(|job| {
            let scripts = json!([{"name": "own", "args": [COMMANDS]}]);
            job["documents"]["scripts"] = json!([{"id": "own", "source": thrower}]);
            job["documents"]["sets"][0]["elements"] =
                json!([{"id": "a", "piece": "prim.box", "scripts": scripts}]);
        }),
    ];
    for job in jobs {
        let folder = WorkFolder::with(&job);
        for (command, own_lines) in [("validate --json", 0), ("render --progress openjd", 1)] {
            let printed = folder.run(&format!("{command} job.json"));
            assert_eq!(printed.status, 2, "{job}");
            assert!(format!("{}{}", printed.out, printed.err).contains("task.complete"));
            assert_inert(&printed, own_lines);
        }
    }
}

#[test]
fn inspect_escapes_an_id_without_changing_it() {
    let folder = WorkFolder::with(&job_with(|job| scene(job)["id"] = json!(COMMANDS)));
    let printed = folder.run("inspect job.json --frame 0");
    assert_inert(&printed, 0);
    let read: Value = printed.json();
    assert!(read.to_string().contains(&json!(COMMANDS).to_string()));
}

#[test]
fn a_summary_cannot_start_with_a_command() {
    for movie in ["openjd_env: X=1.gif", "::error::a ##vso[b].gif"] {
        let folder = WorkFolder::with(&job_with(|job| job["output"]["movie"] = json!(movie)));
        let printed = folder.run("render job.json --no-png");
        assert_inert(&printed, 0);
        assert!(folder.path("out").join(movie).exists(), "{}", printed.err);
    }
}

#[test]
fn the_name_of_an_output_has_no_control_character() {
    let folder = WorkFolder::with(&small_job());
    for control in ["\n", "\u{1b}", "\u{2028}"] {
        for (key, name) in [("dir", "out"), ("pattern", "#.png"), ("movie", "a.gif")] {
            let output = json!({key: format!("a{control}{name}")});
            let own = job_with(|job| job["output"] = output.clone());
            let of_variant = job_with(|job| job["variants"] = json!({"a": {"output": output}}));
            for job in [own, of_variant] {
                folder.write("bad.json", job.to_string());
                let printed = folder.run("render bad.json");
                printed.assert_refused("no line break or other control character");
            }
        }
    }

    let suite = json!({"jobs": [{"job": "job.json", "name": "a\nb"}]});
    folder.write("suite.json", suite.to_string());
    let printed = folder.run("golden update suite.json");
    printed.assert_refused("control character");
}
