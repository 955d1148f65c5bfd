//! Ensures that a run writes its `result.json` however it ends: finished, failed or stopped.
//!
//! A farm's scheduler kills a task soon after it has asked it to stop, and one frame can take
//! longer than that. So the work is done on another thread, and the calling thread stays free to
//! write the result the moment that the run is stopped.

use super::tally::Tally;
use crate::error::{Outcome, RunError};
use crate::options::RunOptions;
use crate::output::FolderWriter;
use reelwright_spec::result::{OutputFile, RenderResult, Status};
use reelwright_spec::{Code, Diagnostic};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How often the stop flag is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long the pictures in flight have to finish after a stop.
const GRACE_PERIOD: Duration = Duration::from_millis(300);

enum Ending {
    /// With the files of the movie, if the run made one.
    Finished(Vec<OutputFile>),
    Failed(Box<Diagnostic>),
    Stopped,
}

/// Does `work`, then completes `result` from the tally and writes it to the folder.
pub fn supervise(
    mut result: RenderResult,
    writer: &FolderWriter,
    tally: &Tally,
    work: impl FnOnce() -> Outcome<Vec<OutputFile>> + Send,
) -> Result<RenderResult, RunError> {
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(work()));
        let ending = wait(&receiver, tally.options);
        tally.fill(&mut result);
        conclude(ending, result, writer, tally.options)
    })
}

/// Waits until the work ends, or until the grace period after a stop has passed.
fn wait(receiver: &Receiver<Outcome<Vec<OutputFile>>>, options: &RunOptions) -> Ending {
    loop {
        let was_stopped = options.is_stopped();
        let timeout = if was_stopped {
            GRACE_PERIOD
        } else {
            POLL_INTERVAL
        };

        return match receiver.recv_timeout(timeout) {
            Ok(Ok(movie_files)) => Ending::Finished(movie_files),
            // A terminal's Ctrl-C kills ffmpeg too, and that is no failure of the machine.
            Ok(Err(_)) if options.is_stopped() => Ending::Stopped,
            Ok(Err(problem)) => Ending::Failed(problem),
            Err(RecvTimeoutError::Timeout) if was_stopped => Ending::Stopped,
            Err(RecvTimeoutError::Timeout) => continue,
            // The work panicked. The scope passes that on once the result is written.
            Err(RecvTimeoutError::Disconnected) => {
                Ending::Failed(Diagnostic::new(Code::Backend, "", "a thread crashed").into())
            }
        };
    }
}

/// Sets the status of `result` from how the work ended, and writes `result.json`.
fn conclude(
    ending: Ending,
    mut result: RenderResult,
    writer: &FolderWriter,
    options: &RunOptions,
) -> Result<RenderResult, RunError> {
    let has_finished = matches!(ending, Ending::Finished(_));
    match ending {
        Ending::Finished(movie_files) => result.outputs.extend(movie_files),
        Ending::Stopped => result.status = Status::Interrupted,
        Ending::Failed(problem) => {
            result.fail(&problem);
            // If this cannot be written either, the first failure is still the one to report.
            writer.end(&mut result, has_finished).ok();
            return Err(RunError::new(problem, result));
        }
    }

    if let Err(problem) = writer.end(&mut result, has_finished) {
        return Err(RunError::new(problem, result));
    }
    if result.status == Status::Interrupted {
        // The callback may end the process, and then no destructor would remove the temporary
        // files.
        writer.folder.discard_pending();
        if let Some(stopped) = options.stopped {
            stopped(&result);
        }
    }
    Ok(result)
}
