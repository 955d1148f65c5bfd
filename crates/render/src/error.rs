//! How a command can fail.
//!
//! Inside this crate a failure is one [`Diagnostic`]. At the public API it becomes an [`Error`],
//! which also says whose fault it is: the job's or the machine's. The program's exit status depends
//! on which.

use reelwright_spec::result::RenderResult;
use reelwright_spec::{Code, Diagnostic, Diagnostics};

/// A value, or the one problem that prevented it.
pub type Outcome<T> = Result<T, Box<Diagnostic>>;

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job, or what was asked of it, is wrong. Nothing was written.
    #[error("{}", .0.render(false))]
    BadJob(Diagnostics),
    /// The back end could not start or failed while drawing, or a file could not be written.
    #[error("{}", .0.message)]
    Backend(Box<Diagnostic>),
    /// A run failed part of the way through.
    #[error(transparent)]
    Run(#[from] RunError),
}

impl Error {
    /// Treats warnings as errors, as `--strict` does: it fails if there are any.
    pub fn deny_warnings(warnings: &[Diagnostic]) -> Result<(), Error> {
        if warnings.is_empty() {
            return Ok(());
        }
        Err(Error::BadJob(warnings.iter().cloned().collect()))
    }

    /// The error for a run that could not start. `result` is the one that it had begun.
    pub(crate) fn at_start(problem: Box<Diagnostic>, result: &RenderResult) -> Error {
        match problem.code {
            Code::OutputExists => problem.into(),
            _ => RunError::new(problem, result.clone()).into(),
        }
    }

    /// Whether the machine failed, so that the same job might succeed on another.
    pub fn is_machine_failure(&self) -> bool {
        match self {
            Error::BadJob(_) => false,
            Error::Backend(_) => true,
            Error::Run(failure) => failure.problem.code != Code::Script,
        }
    }
}

impl From<Diagnostics> for Error {
    fn from(problems: Diagnostics) -> Error {
        Error::BadJob(problems)
    }
}

impl From<Box<Diagnostic>> for Error {
    fn from(problem: Box<Diagnostic>) -> Error {
        match problem.code {
            Code::Backend | Code::Unwritable => Error::Backend(problem),
            _ => Error::BadJob((*problem).into()),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(problem: Diagnostic) -> Error {
        Box::new(problem).into()
    }
}

/// A failure in the middle of a run: of the disk, the back end or the movie's encoder, or of a
/// script on a frame that was not tried beforehand.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problem.message)]
#[non_exhaustive]
pub struct RunError {
    /// What went wrong.
    pub problem: Box<Diagnostic>,
    /// What had been written by then, with the status `failed`.
    pub result: Box<RenderResult>,
}

impl RunError {
    pub(crate) fn new(problem: Box<Diagnostic>, mut result: RenderResult) -> RunError {
        result.fail(&problem);
        RunError {
            problem,
            result: Box::new(result),
        }
    }
}

/// A problem with a command's arguments or files, which has no location in any JSON document.
pub fn refusal(code: Code, message: impl Into<String>, help: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::new(code, "", message).with_help(help).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_disk_and_the_back_end_are_blamed_on_the_machine() {
        let is_machines = |code| Error::from(Diagnostic::new(code, "", "")).is_machine_failure();
        assert!(is_machines(Code::Unwritable));
        assert!(is_machines(Code::Backend));
        assert!(!is_machines(Code::Unreadable));
        assert!(!is_machines(Code::Script));
    }
}
