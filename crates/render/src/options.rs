//! How the caller controls a long piece of work, and hears how it is going.

use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_spec::result::RenderResult;
use reelwright_spec::{Code, Diagnostic};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

/// How to run a job. Nothing here changes a byte of a picture.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct RunOptions<'a> {
    /// The threads to work on, in place of the number that the job was loaded with.
    pub threads: Option<NonZeroUsize>,
    /// Draws every picture, and replaces whatever is in the way: another job's output, finished
    /// work under a draft, or files that no run wrote.
    pub force: bool,
    /// Called at the start and after each picture, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Set it from anywhere to end the run with the status `interrupted`.
    pub stop: Option<&'a AtomicBool>,
    /// Called as soon as a stopped run has written its result. The run itself returns only when
    /// its threads have finished their pictures, so a program that must end at once can end here.
    pub stopped: Option<&'a (dyn Fn(&RenderResult) + Sync)>,
}

/// How far a run has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pictures that are written.
    pub done: usize,
    /// The pictures that the run will write.
    pub total: usize,
}

impl RunOptions<'_> {
    pub(crate) fn thread_count(&self, show: &Show) -> usize {
        self.threads.map_or(show.threads, NonZeroUsize::get)
    }

    pub(crate) fn report_progress(&self, done: usize, total: usize) {
        if let Some(progress) = self.progress {
            progress(Progress { done, total });
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }

    /// Fails once the run is stopped. The error only unwinds the workers: no result reports it.
    pub(crate) fn ensure_running(&self) -> Outcome<()> {
        if self.is_stopped() {
            return Err(Diagnostic::new(Code::Backend, "", "the run was stopped").into());
        }
        Ok(())
    }
}
