//! How a command ends: its exit status, and what it says when it fails.

use crate::console::{self, print_json, print_verdict, tell};
use crate::progress::tell_openjd;
use reelwright::{Code, Diagnostic, Error};
use std::process::ExitCode;

/// The program's exit statuses. After a signal, the status is 128 plus the signal's number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitStatus {
    Done = 0,
    /// The command ran to its end, and what it checked is not as it should be.
    FoundDifference = 1,
    /// The job or the command line is wrong. clap uses this status too.
    BadJob = 2,
    MachineFailed = 3,
}

impl ExitStatus {
    /// The status of a check.
    pub fn of_check(has_passed: bool) -> ExitStatus {
        if has_passed {
            ExitStatus::Done
        } else {
            ExitStatus::FoundDifference
        }
    }
}

impl From<ExitStatus> for ExitCode {
    fn from(status: ExitStatus) -> ExitCode {
        ExitCode::from(status as u8)
    }
}

/// The formats in which a failure is also reported on standard output: JSON, and the lines that an
/// Open Job Description scheduler reads.
#[derive(Clone, Copy, Default)]
pub struct Reporting {
    pub json: bool,
    pub openjd: bool,
}

impl Reporting {
    pub fn json_if(json: bool) -> Reporting {
        Reporting {
            json,
            openjd: false,
        }
    }
}

/// The error for a command that cannot be obeyed as it is written.
pub fn bad_usage(message: impl Into<String>, help: &str) -> anyhow::Error {
    let problem = Diagnostic::new(Code::InvalidValue, "", message).with_help(help);
    Error::BadJob(problem.into()).into()
}

/// Says why a command failed, and gives the status to exit with.
pub fn report_failure(failure: &anyhow::Error, reporting: Reporting) -> ExitStatus {
    let error = failure.downcast_ref::<Error>();
    match error {
        Some(Error::BadJob(problems)) if reporting.json => {
            if let Err(unprinted) = print_verdict(&problems.errors, &problems.warnings, &[]) {
                tell(&format!("{unprinted:#}"));
            }
        }
        Some(Error::BadJob(problems)) => console::tell_problems(problems),
        Some(Error::Run(run)) => {
            if reporting.json {
                // If this cannot be printed either, the first failure is the one to report.
                print_json(&run.result).ok();
            }
            console::tell_error(&run.problem);
        }
        Some(Error::Backend(problem)) => console::tell_error(problem),
        _ => tell(&format!("error: {failure:#}")),
    }

    if reporting.openjd {
        tell_openjd("fail", &headline(failure));
    }
    // Anything but the API's own error is a failure to print or to set up signals.
    if error.is_none_or(Error::is_machine_failure) {
        ExitStatus::MachineFailed
    } else {
        ExitStatus::BadJob
    }
}

/// A failure in one sentence: for a bad job, only its first error.
fn headline(failure: &anyhow::Error) -> String {
    if let Some(Error::BadJob(problems)) = failure.downcast_ref()
        && let Some(first) = problems.errors.first()
    {
        return first.message.clone();
    }
    failure.to_string()
}
