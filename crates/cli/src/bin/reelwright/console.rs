//! Writes to the terminal.
//!
//! Standard output carries only results, so that it can be piped: the functions for it are called
//! `print`. Progress and problems go to standard error, through those called `tell` and `warn`.
//!
//! All of them but [`print_verbatim`] pass their text through [`printable`], so that nothing from a
//! job acts as a command to a terminal, a CI system or a scheduler.

pub use reelwright::printable::one_line;

use anyhow::Context;
use reelwright::CastReport;
use reelwright::{Diagnostic, Diagnostics, Severity, Status, printable};
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// Prints some lines. A name in them that may have a line break should go through [`one_line`].
pub fn print(text: &str) -> anyhow::Result<()> {
    print_verbatim(&printable::lines(text))
}

/// Prints text that must not change, such as a script, whose maker has quoted what is in it.
///
/// A reader that stops early, as `head` does, is not an error.
pub fn print_verbatim(text: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print_json_text(&serde_json::to_string_pretty(value)?)
}

pub fn print_json_text(json: &str) -> anyhow::Result<()> {
    print_verbatim(&printable::json(json))
}

/// Prints what `--json` says of a job that was checked, and not rendered.
pub fn print_verdict(
    errors: &[Diagnostic],
    warnings: &[Diagnostic],
    cast: &[CastReport],
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Verdict<'a> {
        status: Status,
        errors: &'a [Diagnostic],
        warnings: &'a [Diagnostic],
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        cast: &'a [CastReport<'a>],
    }

    let status = match errors {
        [] => Status::Ok,
        _ => Status::Failed,
    };
    print_json(&Verdict {
        status,
        errors,
        warnings,
        cast,
    })
}

/// Prints what `--json` says of a file or folder: a status, its path, and the fields of `details`.
pub fn print_file_report<T: Serialize>(
    status: Status,
    path: &Path,
    details: T,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct FileReport<'a, T> {
        status: Status,
        path: &'a Path,
        #[serde(flatten)]
        details: T,
    }

    print_json(&FileReport {
        status,
        path,
        details,
    })
}

/// Writes a message to standard error, as one line.
pub fn tell(text: &str) {
    tell_verbatim(&printable::lines(&one_line(text.trim_end())));
}

/// Rendered problems are already printable, and may have escape codes of ours for their colours.
fn tell_verbatim(text: &str) {
    // If standard error is closed, the failure cannot be reported anywhere.
    writeln!(io::stderr(), "{}", text.trim_end()).ok();
}

pub fn tell_error(problem: &Diagnostic) {
    tell_verbatim(&problem.render(Severity::Error, has_color()));
}

pub fn tell_problems(problems: &Diagnostics) {
    tell_verbatim(&problems.render(has_color()));
}

pub fn warn<'a>(warnings: impl IntoIterator<Item = &'a Diagnostic>) {
    for warning in warnings {
        tell_verbatim(&warning.render(Severity::Warning, has_color()));
    }
}

/// Whether to colour what goes to standard error. It follows the convention of `NO_COLOR`.
fn has_color() -> bool {
    let is_declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stderr().is_terminal() && !is_declined
}

/// Such as "1 frame" or "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
