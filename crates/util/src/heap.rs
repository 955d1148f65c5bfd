//! Helps the system's allocator to use freed memory again.
//!
//! What is here suits glibc's allocator, and does no harm with others.

use std::{hint, panic, thread};

/// After [`keep_freed_memory`], each arena keeps up to twice this.
const KEPT_BLOCK_BYTES: usize = 16 << 20;

/// As much stack as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// Has the allocator keep the memory that one frame frees, for the next.
///
/// glibc gives memory back to the system as soon as a little is free, and every frame would then
/// wait for fresh pages. It raises that threshold when it sees a large block freed: see
/// `M_MMAP_THRESHOLD` in mallopt(3). The block is never touched, and so takes no memory.
pub fn keep_freed_memory() {
    drop(hint::black_box(Vec::<u8>::with_capacity(KEPT_BLOCK_BYTES)));
}

/// Calls `make` on a new thread and waits for it, so no more CPUs are in use than before. If no
/// thread can be started, `make` is called on this one.
///
/// glibc gives each thread an *arena* to allocate from, and memory that is freed can be used again
/// only in the arena that it came from. If workers built large values such as sets themselves, each
/// worker's arena would grow to hold one. The arena of a thread that has ended goes to the next new
/// thread, so values that are built on short-lived threads all share one.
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
