//! Stops a call whose steps are each very slow, as copying a long list is. Counting its steps would take minutes.
//!
//! The clock only ever turns a call into an error, and is forgiving: a stretch of steps that runs at an ordinary pace
//! counts for nothing, and one in which the process was suspended counts for little.

use std::cell::Cell;
use std::time::{Duration, Instant};

const STRETCH_STEPS: u64 = 256;
/// A stretch takes some microseconds. It is charged its time if that is over the first of these, up to the second.
const CHARGED: [Duration; 2] = [Duration::from_micros(500), Duration::from_millis(10)];
const ALLOWANCE: Duration = Duration::from_secs(2);

thread_local! {
    /// When the last stretch ended, and what the call has been charged.
    static ACCOUNT: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// Whether a call that has come to this step must be stopped.
pub fn is_overdue(step: u64) -> bool {
    if !step.is_multiple_of(STRETCH_STEPS) {
        return false;
    }
    let now = Instant::now();
    let (since, charged) = ACCOUNT
        .get()
        .filter(|_| step > STRETCH_STEPS)
        .unwrap_or((now, Duration::ZERO));
    let taken = now - since;
    let charged = if taken > CHARGED[0] {
        charged + taken.min(CHARGED[1])
    } else {
        charged
    };
    ACCOUNT.set(Some((now, charged)));
    charged > ALLOWANCE
}
