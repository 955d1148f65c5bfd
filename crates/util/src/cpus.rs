//! The one place that counts CPUs.

use std::num::NonZeroUsize;

/// Where Slurm states its allotment, most specific first. The first is set only for a job that was
/// submitted with `--cpus-per-task`.
const SLURM_VARIABLES: [&str; 2] = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"];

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
    let allotted = SLURM_VARIABLES
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    let counts = available.into_iter().chain(allotted);
    counts.min().unwrap_or(NonZeroUsize::MIN)
}
