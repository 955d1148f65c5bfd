//! The `reelwright` program: arguments and messages, on top of the `reelwright` crate's public API.
//!
//! `cli` lists the commands. Each has a file in `commands`, with its arguments and what it prints,
//! and `flags` has the arguments that several share.

mod cli;
mod commands;
mod console;
mod exit;
mod flags;
mod idle_gpu;
mod progress;
mod signals;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = cli::Cli::parse().command;
    match run(&command) {
        Ok(status) => status.into(),
        Err(error) => exit::report_failure(&error, command.reporting()).into(),
    }
}

fn run(command: &cli::Command) -> anyhow::Result<exit::ExitStatus> {
    // With this caught, a write past the limit on a file's size fails as on a full disk.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    command.run()
}
