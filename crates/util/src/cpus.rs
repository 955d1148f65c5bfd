//! The one place that counts CPUs.

use crate::address_space;
use std::num::NonZeroUsize;

/// Where Slurm states its allotment, most specific first. The first is set only for a job that was
/// submitted with `--cpus-per-task`.
const SLURM_VARIABLES: [&str; 2] = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"];

/// The address space that a thread needs: for its stack, for the heap that the allocator reserves
/// for it, and for the frame that it draws.
const ADDRESS_SPACE_PER_THREAD_MB: u64 = 512;

/// How many threads to work on: the number asked for, or else one for each CPU granted, as far as a
/// cap on address space leaves room for them.
pub fn thread_count(asked: Option<NonZeroUsize>) -> usize {
    if let Some(asked) = asked {
        return asked.get();
    }
    let with_room = address_space::cap_mb().map_or(usize::MAX, |cap_mb| {
        (cap_mb / ADDRESS_SPACE_PER_THREAD_MB) as usize
    });
    granted().get().min(with_room).max(1)
}

/// The CPUs that this process may use.
///
/// The operating system's count follows affinity masks and cgroup quotas. A Slurm cluster need
/// enforce neither, so its own allotment is obeyed too.
pub fn granted() -> NonZeroUsize {
    let available = std::thread::available_parallelism().ok();
    let allotted = SLURM_VARIABLES
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    let counts = available.into_iter().chain(allotted);
    counts.min().unwrap_or(NonZeroUsize::MIN)
}
