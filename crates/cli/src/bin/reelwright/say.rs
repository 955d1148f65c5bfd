//! Standard output carries results only; progress and problems go to standard error.

use anyhow::Context;
use reelwright::{Code, Diagnostic, Error, Severity};
use serde::Serialize;
use std::io::{IsTerminal, Write};

/// The error for a command that cannot be obeyed as it is written.
pub fn bad_usage(message: impl Into<String>, help: &str) -> anyhow::Error {
    Error::BadJob(
        Diagnostic::new(Code::InvalidValue, "", message)
            .with_help(help)
            .into(),
    )
    .into()
}

/// Text from a file, which must not send codes to the terminal or start a line of its own.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn colored() -> bool {
    std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn warn(warnings: &[Diagnostic]) {
    warnings
        .iter()
        .for_each(|warning| tell(&warning.render(Severity::Warning, colored())));
}

/// With standard error closed there is nobody left to tell, so a failure here is dropped.
pub fn tell(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", text.trim_end());
}

/// A reader that stops early, as `head` does, is no failure.
pub fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// What `--json` says of a job that is checked and not rendered.
pub fn print_verdict(errors: &[Diagnostic], warnings: &[Diagnostic]) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Verdict<'a> {
        status: reelwright::Status,
        errors: &'a [Diagnostic],
        warnings: &'a [Diagnostic],
    }
    print_json(&Verdict {
        status: if errors.is_empty() {
            reelwright::Status::Ok
        } else {
            reelwright::Status::Failed
        },
        errors,
        warnings,
    })
}
