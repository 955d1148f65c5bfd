//! Shares out ray tracing that a frame is waiting for.
//!
//! It starts its own threads. The threads of a rayon pool are likely to be waiting for this very
//! work, and a rayon thread that waited on a second pool could start another frame that needs it too.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// What `make` gives for each index below `count`, in order. `threads` includes the calling one, and
/// 0 is the same as 1.
pub(crate) fn map_in_parallel<T: Send>(
    threads: usize,
    count: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let next_index = AtomicUsize::new(0);
    let work = || {
        let mut results = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return results;
            }
            results.push((index, make(index)));
        }
    };

    let mut results = thread::scope(|scope| {
        // A thread that cannot be started only leaves more work for the others.
        let workers: Vec<_> = (1..threads.min(count))
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let mut results = work();
        for worker in workers {
            results.extend(
                worker
                    .join()
                    .unwrap_or_else(|cause| panic::resume_unwind(cause)),
            );
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, value)| value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_in_order_for_any_number_of_threads() {
        for threads in [0, 1, 3, 9] {
            assert_eq!(
                map_in_parallel(threads, 5, |index| index * index),
                [0, 1, 4, 9, 16]
            );
        }
    }
}
