//! Times the making of a Gaussian splat scan: photographing the library's `bridge` set from many
//! places, and fitting splats to those pictures.
//!
//! The fit's quality is its *PSNR*, or peak signal-to-noise ratio, in decibels. Higher is closer.

use crate::measure::cost_of;
use crate::programs::THREADS;
use crate::setup::{Setup, example_show};
use anyhow::Result;
use serde_json::Value;
use std::process::Command;

pub fn run(setup: &Setup) -> Result<()> {
    let threads = ["--threads", &THREADS.to_string()];

    let mut capture = splat_command(setup, "capture");
    capture.arg(example_show("lighthouse.json"));
    capture.args(["--set", "bridge", "--out", "bridge"]);
    let capture_cost = cost_of(capture.args(threads))?;

    let mut train = splat_command(setup, "train");
    train.args(["bridge", "--out", "bridge.ply"]);
    let train_cost = cost_of(train.args(threads))?;
    println!(
        "the bridge: captured in {:.0} s, and fitted in {:.0} s and {:.0} MB",
        capture_cost.sec, train_cost.sec, train_cost.peak_mb
    );

    let mut describe = splat_command(setup, "info");
    let printed = describe.args(["bridge.ply", "--json"]).output()?;
    let info: Value = serde_json::from_slice(&printed.stdout)?;
    println!(
        "    {} splats; PSNR {}",
        info["count"], info["fit"]["psnrDb"]
    );
    Ok(())
}

/// `reelwright splat SUBCOMMAND`, to be run in the scratch folder.
fn splat_command(setup: &Setup, subcommand: &str) -> Command {
    let mut command = Command::new(&setup.programs.reelwright);
    command
        .current_dir(&setup.scratch)
        .args(["splat", subcommand]);
    command
}
