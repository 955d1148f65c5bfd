//! What a bake is lent: threads, and somewhere to keep its result. Neither changes a byte of it.

use reelwright_util::Digest;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Keeps bakes between runs.
pub trait Store: Sync {
    /// Exactly the bytes that were saved under this key, or nothing.
    fn load(&self, key: Digest) -> Option<Vec<u8>>;
    /// It may fail to keep them.
    fn save(&self, key: Digest, bytes: &[u8]);
}

#[derive(Clone, Copy, Default)]
pub struct BakeOptions<'a> {
    pub store: Option<&'a dyn Store>,
    /// How many threads trace, the calling one included. With 0, the default, that one works alone.
    pub threads: usize,
}

impl BakeOptions<'_> {
    /// What `make` gives for each number under `count`, in order.
    ///
    /// The threads are its own, and not rayon's: those are likely to be waiting for this very bake.
    pub(crate) fn share<T: Send>(&self, count: usize, make: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            numbers
                .take_while(|&number| number < count)
                .map(|number| (number, make(number)))
                .collect::<Vec<_>>()
        };
        let mut made = std::thread::scope(|scope| {
            // A thread that cannot be started only leaves more for the others.
            let helpers: Vec<_> = (1..self.threads.min(count))
                .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work))
                .collect();
            let mut made = work();
            for helper in helpers {
                made.extend(
                    helper
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
            made
        });
        made.sort_by_key(|(number, _)| *number);
        made.into_iter().map(|(_, value)| value).collect()
    }
}
