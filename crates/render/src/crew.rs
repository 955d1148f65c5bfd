//! The threads that share a list of pictures.

use crate::Outcome;
use reelwright_spec::{Code, Diagnostic};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, OnceLock};

/// The CPUs that this process may use. Its affinity and its cgroup's quota count, and so does what Slurm has allotted,
/// which a cluster need not enforce.
pub fn granted() -> usize {
    let allotted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    std::thread::available_parallelism()
        .ok()
        .into_iter()
        .chain(allotted)
        .min()
        .map_or(1, NonZeroUsize::get)
}

pub struct Crew(rayon::ThreadPool);

impl Crew {
    pub fn new(threads: Option<NonZeroUsize>) -> Outcome<Crew> {
        let threads = threads.map_or_else(granted, usize::from);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map(Crew)
            .map_err(|error| {
                Diagnostic::new(
                    Code::Backend,
                    "",
                    format!("cannot start {threads} threads: {error}"),
                )
                .with_help("lower `--threads`")
                .into()
            })
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs work that shares itself out through rayon.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// What `make` gives for each number under `count`, in order.
    pub fn map<T: Send>(
        &self,
        count: usize,
        make: impl Fn(usize) -> Outcome<T> + Sync,
    ) -> Outcome<Vec<T>> {
        let (sender, made) = std::sync::mpsc::channel();
        self.share(count, || {
            |index| make(index).map(|value| _ = sender.send((index, value)))
        })?;
        Ok(made
            .try_iter()
            .collect::<std::collections::BTreeMap<_, _>>()
            .into_values()
            .collect())
    }

    /// Each thread makes a worker, and gives it the next number under `count` until there are none, or one has failed.
    /// A thread that runs out helps the others with their tiles, so a single still uses every core too.
    pub fn share<W: FnMut(usize) -> Outcome<()>>(
        &self,
        count: usize,
        worker: impl Fn() -> W + Sync,
    ) -> Outcome<()> {
        let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
        // A thread that had not begun could begin in the middle of another's tile, and then wait on that one's frame.
        let all_begun = Barrier::new(self.threads());
        self.0.broadcast(|_| {
            all_begun.wait();
            let mut work = worker();
            while failure.get().is_none() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count {
                    break;
                }
                _ = work(index).map_err(|problem| failure.set(problem));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
