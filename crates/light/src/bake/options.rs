//! The resources that a lightmap bake may use: threads, and somewhere to keep its result between
//! runs.
//!
//! Neither changes a byte of the result.

use reelwright_util::Digest;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Keeps the slow part of each bake between runs.
pub trait Store: Sync {
    /// Exactly the bytes that were saved under this key, or nothing.
    fn load(&self, key: Digest) -> Option<Vec<u8>>;

    /// Tries to keep some bytes. It may fail, and need not say so.
    fn save(&self, key: Digest, bytes: &[u8]);
}

/// How a bake is run. The default is on the calling thread alone, with nothing kept.
#[derive(Clone, Copy, Default)]
pub struct BakeOptions<'a> {
    pub store: Option<&'a dyn Store>,
    /// How many threads trace rays, the calling one included. 0 is the same as 1.
    pub threads: usize,
}

impl BakeOptions<'_> {
    /// What `make` gives for each index below `count`, in order.
    ///
    /// This starts its own threads. The threads of a rayon pool are likely to be waiting for this
    /// very bake, and a rayon thread that waited on a second pool could start another frame that
    /// needs the bake too.
    pub(super) fn map_in_parallel<T: Send>(
        &self,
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
            let workers: Vec<_> = (1..self.threads.min(count))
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_in_order_on_any_number_of_threads() {
        for threads in [0, 1, 3, 9] {
            let options = BakeOptions {
                store: None,
                threads,
            };
            assert_eq!(
                options.map_in_parallel(5, |index| index * index),
                [0, 1, 4, 9, 16]
            );
        }
    }
}
