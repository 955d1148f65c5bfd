//! Stops a call whose steps are each very slow, as copying a long list is. Reaching the limit on
//! its steps would take minutes.
//!
//! The clock only ever turns a call into an error, and it is forgiving. Steps that run at an
//! ordinary pace count for nothing, and a pause of the whole process counts for little.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The clock is read once for each batch of this many steps.
const BATCH_STEPS: u64 = 256;
/// An ordinary batch takes some microseconds. Only one that takes longer than this counts as slow.
const SLOW_BATCH: Duration = Duration::from_micros(500);
/// The most that one batch can add to a call's slow time.
const MAX_PER_BATCH: Duration = Duration::from_millis(10);
const MAX_SLOW_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
struct Progress {
    last_batch_end: Instant,
    slow_time: Duration,
}

thread_local! {
    /// Of the call that is running on this thread.
    static PROGRESS: Cell<Option<Progress>> = const { Cell::new(None) };
}

/// Whether a call that has come to this step must be stopped.
pub(super) fn is_overdue(step: u64) -> bool {
    if !step.is_multiple_of(BATCH_STEPS) {
        return false;
    }
    let now = Instant::now();
    let mut slow_time = Duration::ZERO;

    // On a call's first batch, whatever is stored belongs to an earlier call.
    if let Some(progress) = PROGRESS.get().filter(|_| step > BATCH_STEPS) {
        slow_time = progress.slow_time;
        let batch_time = now - progress.last_batch_end;
        if batch_time > SLOW_BATCH {
            slow_time += batch_time.min(MAX_PER_BATCH);
        }
    }
    PROGRESS.set(Some(Progress {
        last_batch_end: now,
        slow_time,
    }));
    slow_time > MAX_SLOW_TIME
}
