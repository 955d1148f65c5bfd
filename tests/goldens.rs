//! Checks the project's *goldens*: stored frames that must not change by one pixel.
//!
//! `REELWRIGHT_UPDATE=1` writes them anew. Look at each one before you commit it.

use crate::support::*;
use crate::work_folder::{CommandOutput, PROGRAM};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The file that lists the jobs and the frames to check.
pub fn suite() -> PathBuf {
    repository().join("goldens/suite.json")
}

/// Runs `reelwright golden check` or `update`, which must succeed without a warning.
fn run_golden(action: &str, backend: &str) {
    let report = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("goldens-{backend}"));
    let mut command = Command::new(PROGRAM);
    command.args(["golden", action, "--backend", backend]);
    command.arg("--report").arg(report).arg(suite());

    let run = CommandOutput::of(&mut command);

    assert!(!run.err.contains("warning["), "{}", run.err);
    run.ok();
}

#[test]
fn frames_match_their_goldens_on_both_back_ends() {
    run_golden(if updating() { "update" } else { "check" }, "cpu");
    run_golden("check", "wgpu");
}
