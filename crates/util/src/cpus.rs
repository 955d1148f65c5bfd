//! The one place that counts CPUs.

use std::num::NonZeroUsize;

/// How many threads to work on: the number asked for, or else one for each CPU granted.
pub fn thread_count(asked: Option<NonZeroUsize>) -> usize {
    asked.unwrap_or_else(granted).get()
}

/// The CPUs that this process may use.
///
/// The operating system's count follows affinity masks and cgroup quotas. A Slurm cluster need
/// enforce neither, so its own allotment is obeyed too.
pub fn granted() -> NonZeroUsize {
    let available = std::thread::available_parallelism().ok();
    let allotted = std::env::var("SLURM_CPUS_PER_TASK")
        .ok()
        .and_then(|count| count.parse().ok());
    let counts = available.into_iter().chain(allotted);
    counts.min().unwrap_or(NonZeroUsize::MIN)
}
