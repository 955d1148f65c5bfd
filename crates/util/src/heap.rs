//! Keeps the allocator from holding on to memory once for each worker thread.
//!
//! glibc gives each thread an *arena* to allocate from, and memory that is freed can be used again
//! only in the arena that it came from. If workers built large values such as sets themselves, each
//! worker's arena would grow to hold one. The arena of a thread that has ended goes to the next new
//! thread, so values that are built on short-lived threads all share one.

use std::{panic, thread};

/// As much stack as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Calls `make` on a new thread and waits for it, so no more CPUs are in use than before. If no
/// thread can be started, `make` is called on this one.
pub fn apart<V: Send>(make: impl Fn() -> V + Sync) -> V {
    thread::scope(|scope| {
        let Ok(thread) = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, &make)
        else {
            return make();
        };
        thread
            .join()
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
