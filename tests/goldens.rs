//! Frames that must not change by one pixel. `REELWRIGHT_UPDATE=1` writes them anew: look at each before you commit it.

use crate::desk::{PROGRAM, Ran};
use crate::support::*;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn suite() -> PathBuf {
    repository().join("goldens/suite.json")
}

fn golden(action: &str, backend: &str) {
    let report = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("goldens-{backend}"));
    let ran = Ran::of(
        Command::new(PROGRAM)
            .args(["golden", action, "--backend", backend, "--report"])
            .args([report, suite()]),
    );
    assert!(!ran.err.contains("warning["), "{}", ran.err);
    ran.ok();
}

#[test]
fn frames_match_their_goldens_on_both_back_ends() {
    golden(if updating() { "update" } else { "check" }, "cpu");
    golden("check", "wgpu");
}
