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
    match command.run() {
        Ok(status) => status.into(),
        Err(error) => exit::report_failure(&error, command.reporting()).into(),
    }
}
