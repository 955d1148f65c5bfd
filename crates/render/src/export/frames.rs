//! Evaluates an export's frames in parallel, for a writer that must take them in order.

use crate::error::{Outcome, refusal};
use crate::options::RunOptions;
use crate::workers::Workers;
use reelwright_compile::Show;
use reelwright_spec::{Code, Diagnostic, limits};
use std::ops::Range;

/// Frames are evaluated in batches of this many for each thread, which bounds their memory.
const BATCH_FRAMES_PER_THREAD: usize = 4;

/// The frames of an export, and the threads to evaluate them on.
pub struct ExportFrames<'a> {
    pub range: Range<u32>,
    pub threads: usize,
    options: &'a RunOptions<'a>,
}

impl<'a> ExportFrames<'a> {
    /// The frames that the show was loaded for. They must have no gaps.
    pub fn new(show: &Show, options: &'a RunOptions<'a>) -> Outcome<ExportFrames<'a>> {
        if !show.has_timeline() {
            let message = "this job has no `timeline`, and so no frames";
            let help = "give it a scene and a shot";
            return Err(refusal(Code::MissingField, message, help));
        }

        let listed = show.frames();
        let range = listed[0]..listed[listed.len() - 1] + 1;
        if range.len() != listed.len() {
            let message = "an export plays every frame, and these have gaps";
            let help = "give one range, such as `--frames 0-47`";
            return Err(refusal(Code::InvalidValue, message, help));
        }

        Ok(ExportFrames {
            range,
            threads: options.thread_count(show),
            options,
        })
    }

    /// Calls `evaluate` for each frame on any thread, and gives the values to `add` in order.
    ///
    /// `add` returns how many bytes the export holds so far, so that an export which is too large
    /// is refused before it fills the memory.
    pub fn feed<T: Send>(
        &self,
        evaluate: impl Fn(u32) -> Outcome<T> + Sync,
        mut add: impl FnMut(T) -> usize,
    ) -> Outcome<()> {
        let workers = Workers::new(self.threads)?;
        let frames = Vec::from_iter(self.range.clone());

        let mut done = 0;
        for batch in frames.chunks(BATCH_FRAMES_PER_THREAD * self.threads) {
            for value in workers.map(batch.len(), |index| evaluate(batch[index]))? {
                if add(value) > limits::EXPORT_BYTES {
                    return Err(too_large(done));
                }
                done += 1;
            }
            self.options.report_progress(done, frames.len());
        }
        Ok(())
    }
}

fn too_large(frames_done: usize) -> Box<Diagnostic> {
    let message = format!(
        "after {frames_done} frames this export is past the limit of {} bytes",
        limits::EXPORT_BYTES
    );
    let help = "export a shot or a scene at a time";
    refusal(Code::TooLarge, message, help)
}
