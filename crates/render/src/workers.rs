//! The pool of threads that a command works on.
//!
//! Work is shared at two levels. Each thread takes whole *tasks*, such as frames, from a numbered
//! list. Within a task, the rasteriser and the splat code share out tiles through rayon, which
//! finds this same pool. So a thread with no task left helps the others, a single picture uses
//! every thread, and the pool's size is the only limit that `--threads` has to set.

use crate::error::{Outcome, refusal};
use crate::lock::lock;
use reelwright_spec::Code;
use reelwright_util::heap;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, Mutex, OnceLock};

/// The stack of each thread. In an unoptimised build, which a program that uses this crate makes by
/// default, the rasteriser's inlined shaders need more than Rust's usual 2 MB.
const STACK_BYTES: usize = 8 << 20;

/// A pool of threads.
pub struct Workers(rayon::ThreadPool);

impl Workers {
    /// Starts a pool of `threads` threads.
    pub fn new(threads: usize) -> Outcome<Workers> {
        heap::keep_freed_memory();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build();
        pool.map(Workers).map_err(|error| {
            let message = format!("cannot start {threads} threads: {error}");
            refusal(Code::Backend, message, "lower `--threads`")
        })
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs one task, so that whatever it shares out through rayon stays in this pool.
    pub fn install<T: Send>(&self, task: impl FnOnce() -> T + Send) -> T {
        self.0.install(task)
    }

    /// Runs `task` for each index under `count`, starting them in order, until one fails.
    ///
    /// Each thread calls `new_state` once, for buffers that it uses again in each of its tasks.
    pub(crate) fn run_with<State>(
        &self,
        count: usize,
        new_state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, usize) -> Outcome<()> + Sync,
    ) -> Outcome<()> {
        self.run_and_finish(count, new_state, task, |_| Ok(()))
    }

    /// As [`Workers::run_with`]. A thread that finds no task left then calls `finish`.
    pub(crate) fn run_and_finish<State>(
        &self,
        count: usize,
        new_state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, usize) -> Outcome<()> + Sync,
        finish: impl Fn(&mut State) -> Outcome<()> + Sync,
    ) -> Outcome<()> {
        let next_index = AtomicUsize::new(0);
        let first_failure = OnceLock::new();
        let all_started = Barrier::new(self.threads());

        self.0.broadcast(|_| {
            // A thread that had not started could first steal a tile of some frame, start its own
            // loop inside that tile, and then deadlock, waiting for that frame to reach the movie.
            all_started.wait();

            let mut state = new_state();
            let mut work = || {
                while first_failure.get().is_none() {
                    let index = next_index.fetch_add(1, Ordering::Relaxed);
                    if index >= count {
                        return finish(&mut state);
                    }
                    task(&mut state, index)?;
                }
                Ok(())
            };
            if let Err(problem) = work() {
                first_failure.get_or_init(|| problem);
            }
        });
        first_failure.into_inner().map_or(Ok(()), Err)
    }

    /// What `task` gives for each index under `count`, in order of index.
    pub(crate) fn map<T: Send>(
        &self,
        count: usize,
        task: impl Fn(usize) -> Outcome<T> + Sync,
    ) -> Outcome<Vec<T>> {
        self.map_with(count, || (), |(), index| task(index))
    }

    /// As [`Workers::map`], with a state for each thread as in [`Workers::run_with`].
    pub(crate) fn map_with<State, T: Send>(
        &self,
        count: usize,
        new_state: impl Fn() -> State + Sync,
        task: impl Fn(&mut State, usize) -> Outcome<T> + Sync,
    ) -> Outcome<Vec<T>> {
        let values = Mutex::new(BTreeMap::new());
        self.run_with(count, new_state, |state, index| {
            let value = task(state, index)?;
            lock(&values).insert(index, value);
            Ok(())
        })?;
        let values = std::mem::take(&mut *lock(&values));
        Ok(values.into_values().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_in_order() {
        let squares = Workers::new(3).unwrap().map(5, |index| Ok(index * index));
        assert_eq!(squares.unwrap(), [0, 1, 4, 9, 16]);
    }

    #[test]
    fn rayon_inside_a_task_has_only_the_pools_threads() {
        let workers = Workers::new(3).unwrap();
        let seen = workers.map(2, |_| Ok(rayon::current_num_threads()));
        assert_eq!(seen.unwrap(), [3, 3]);
    }

    #[test]
    fn no_task_is_started_after_a_failure() {
        let started = AtomicUsize::new(0);
        let outcome = Workers::new(1).unwrap().map(9, |index| {
            started.fetch_add(1, Ordering::Relaxed);
            match index {
                2 => Err(refusal(Code::Backend, "broken", "")),
                _ => Ok(()),
            }
        });
        assert_eq!(outcome.unwrap_err().message, "broken");
        assert_eq!(started.into_inner(), 3);
    }
}
