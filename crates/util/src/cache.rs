//! The one cache, which holds values of any type under one budget of bytes.
//!
//! A value is found by a digest of all that it was made from. So a cached value is always the one
//! that would have been made afresh, and the cache never changes a byte of output.
//!
//! A value leaves the cache when the budget is full, or when frames have stopped asking for it.
//! Without the second rule, a long episode would fill any budget with drawings that are never
//! shown again.

use crate::{Digest, address_space};
use quick_cache::sync::DefaultLifecycle;
use quick_cache::{DefaultHashBuilder, OptionsBuilder, Weighter};
use std::any::{Any, TypeId};
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// The budget when none is given, and the process's address space has no cap.
pub const DEFAULT_BUDGET_MB: u32 = 2048;

/// Under such a cap, the default budget is at most the cap divided by this.
const CAP_DIVISOR: u64 = 4;

/// Only sizes the first allocation of the table.
const EXPECTED_ENTRIES: usize = 256;

/// What the table and the reference counts take for each entry, roughly.
const ENTRY_OVERHEAD_BYTES: usize = 128;

/// Each thread's next frame starts after about one frame of every other thread. Twice that allows
/// for frames that take different times.
const IDLE_FRAMES_PER_THREAD: u64 = 2;

/// Two seconds, and one minute, at 24 frames a second.
const IDLE_FRAMES_FOR_CUTAWAY: u64 = 48;
const IDLE_FRAMES_ACROSS_SCENES: u64 = 1440;

/// The budget when none is given.
pub fn default_budget_mb() -> u32 {
    let room_mb = address_space::cap_mb().map_or(u64::MAX, |cap_mb| cap_mb / CAP_DIVISOR);
    room_mb.min(DEFAULT_BUDGET_MB.into()) as u32
}

/// A value that can say how much memory dropping it would free.
pub trait HeapBytes {
    /// The bytes that it holds on the heap. An estimate is enough.
    fn heap_bytes(&self) -> usize;
}

impl<T: HeapBytes> HeapBytes for Vec<T> {
    fn heap_bytes(&self) -> usize {
        let items: usize = self.iter().map(T::heap_bytes).sum();
        self.capacity() * size_of::<T>() + items
    }
}

impl<T: HeapBytes> HeapBytes for Option<T> {
    fn heap_bytes(&self) -> usize {
        self.as_ref().map_or(0, T::heap_bytes)
    }
}

impl<T: HeapBytes> HeapBytes for Arc<T> {
    fn heap_bytes(&self) -> usize {
        size_of::<T>() + T::heap_bytes(self)
    }
}

/// How long a value stays in the cache after it was last asked for, if the budget has room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Until every thread has had time to start its next frame. It suits what each frame asks for
    /// until it changes for good, such as a set's meshes.
    NextFrame,
    /// As `NextFrame`, but it is one of a series, which the digest names. A thread that goes on to
    /// the next of the series drops it first, so that the two do not take memory together. It suits
    /// what may change on every frame, such as a set with moving parts.
    UntilReplaced(Digest),
    /// For a short cutaway to another shot. It suits what comes in and out of view.
    Cutaway,
    /// For a scene or two on another set. It suits what is slow to make, such as a lightmap.
    AcrossScenes,
}

/// A handle to the cache. Clones share its values and its budget.
#[derive(Clone)]
pub struct Cache(Option<Arc<Store>>);

struct Store {
    entries: quick_cache::sync::Cache<(TypeId, Digest), Arc<Entry>, ByBytes>,
    frames_started: AtomicU64,
}

struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    keep: Keep,
    /// What `Store::frames_started` was when it was last asked for.
    last_used: AtomicU64,
    last_thread: Mutex<ThreadId>,
}

impl Entry {
    fn last_thread(&self) -> MutexGuard<'_, ThreadId> {
        self.last_thread
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<(TypeId, Digest), Arc<Entry>> for ByBytes {
    fn weight(&self, _: &(TypeId, Digest), entry: &Arc<Entry>) -> u64 {
        entry.bytes as u64
    }
}

impl Cache {
    /// A cache of at most this many bytes. With 0 it keeps nothing.
    pub fn new(budget_bytes: u64) -> Cache {
        if budget_bytes == 0 {
            return Cache(None);
        }
        // Shards would each get a part of the budget, and refuse any value larger than that part.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(EXPECTED_ENTRIES)
            .weight_capacity(budget_bytes)
            .build()
            .expect("both required options are given");
        let entries = quick_cache::sync::Cache::with_options(
            options,
            ByBytes,
            DefaultHashBuilder::default(),
            DefaultLifecycle::default(),
        );
        Cache(Some(Arc::new(Store {
            entries,
            frames_started: AtomicU64::new(0),
        })))
    }

    /// A cache of at most this many mebibytes.
    pub fn with_budget_mb(budget_mb: u32) -> Cache {
        Cache::new(u64::from(budget_mb) << 20)
    }

    /// Whether its budget is above 0.
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// The bytes that it holds now.
    pub fn used_bytes(&self) -> u64 {
        self.0.as_ref().map_or(0, |store| store.entries.weight())
    }

    /// The value of type `T` under `key`, which must cover all that `make` reads.
    ///
    /// Other threads that want the same value wait while it is made. So `make` must not hand work
    /// to the rayon pool that they run in: use [`Cache::get_or_race`] for that.
    pub fn get_or_make<T>(&self, key: Digest, keep: Keep, make: impl FnOnce() -> T) -> Arc<T>
    where
        T: HeapBytes + Send + Sync + 'static,
    {
        let Some(store) = &self.0 else {
            return Arc::new(make());
        };
        let key = (TypeId::of::<T>(), key);
        let make_entry = || Ok::<_, Infallible>(store.make_entry(keep, make));
        let Ok(entry) = store.entries.get_or_insert_with(&key, make_entry);
        store.use_entry(&entry)
    }

    /// As [`Cache::get_or_make`], but no thread waits, and so two may make the same value.
    pub fn get_or_race<T>(&self, key: Digest, keep: Keep, make: impl FnOnce() -> T) -> Arc<T>
    where
        T: HeapBytes + Send + Sync + 'static,
    {
        let Some(store) = &self.0 else {
            return Arc::new(make());
        };
        let key = (TypeId::of::<T>(), key);
        if let Some(entry) = store.entries.get(&key) {
            return store.use_entry(&entry);
        }
        let entry = store.make_entry(keep, make);
        store.entries.insert(key, entry.clone());
        store.use_entry(&entry)
    }

    /// Notes that one of `threads` threads is starting a frame, and drops the values that have gone
    /// unused for longer than their [`Keep`] allows.
    pub fn start_frame(&self, threads: usize) {
        let Some(store) = &self.0 else { return };
        let now = store.frames_started.fetch_add(1, Ordering::Relaxed) + 1;
        let until_next_frame = IDLE_FRAMES_PER_THREAD * threads as u64;

        store.entries.retain(|_, entry| {
            let idle_frames = now.saturating_sub(entry.last_used.load(Ordering::Relaxed));
            match entry.keep {
                Keep::NextFrame | Keep::UntilReplaced(_) => idle_frames <= until_next_frame,
                Keep::Cutaway => idle_frames <= until_next_frame + IDLE_FRAMES_FOR_CUTAWAY,
                Keep::AcrossScenes => idle_frames <= until_next_frame + IDLE_FRAMES_ACROSS_SCENES,
            }
        });
    }
}

impl Default for Cache {
    fn default() -> Cache {
        Cache::with_budget_mb(default_budget_mb())
    }
}

impl std::fmt::Debug for Cache {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Cache({} bytes)", self.used_bytes())
    }
}

impl Store {
    fn make_entry<T>(&self, keep: Keep, make: impl FnOnce() -> T) -> Arc<Entry>
    where
        T: HeapBytes + Send + Sync + 'static,
    {
        let this_thread = thread::current().id();
        if let Keep::UntilReplaced(_) = keep {
            self.entries.retain(|(value_type, _), entry| {
                let in_series = *value_type == TypeId::of::<T>() && entry.keep == keep;
                !(in_series && *entry.last_thread() == this_thread)
            });
        }

        let value = make();
        Arc::new(Entry {
            last_thread: Mutex::new(this_thread),
            bytes: ENTRY_OVERHEAD_BYTES + size_of::<T>() + value.heap_bytes(),
            value: Arc::new(value),
            keep,
            last_used: AtomicU64::new(self.frames_started.load(Ordering::Relaxed)),
        })
    }

    fn use_entry<T: Send + Sync + 'static>(&self, entry: &Entry) -> Arc<T> {
        let now = self.frames_started.load(Ordering::Relaxed);
        entry.last_used.store(now, Ordering::Relaxed);
        *entry.last_thread() = thread::current().id();
        let value = entry.value.clone().downcast();
        value.expect("an entry's key holds the type of its value")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A value that claims a size, and remembers which call made it.
    struct Sample {
        bytes: usize,
        call: u32,
    }

    impl HeapBytes for Sample {
        fn heap_bytes(&self) -> usize {
            self.bytes
        }
    }

    /// Asks for a value of 1000 bytes, and says which call made it.
    fn ask(cache: &Cache, name: &str, keep: Keep, call: u32) -> u32 {
        let make = || Sample { bytes: 1000, call };
        let key = Digest::of(name.as_bytes());
        cache.get_or_make(key, keep, make).call
    }

    #[test]
    fn a_value_is_made_once_for_its_key() {
        let cache = Cache::default();
        assert_eq!(ask(&cache, "a", Keep::AcrossScenes, 1), 1);
        assert_eq!(ask(&cache, "b", Keep::AcrossScenes, 2), 2);
        assert_eq!(ask(&cache, "a", Keep::AcrossScenes, 3), 1);
    }

    #[test]
    fn a_budget_of_nothing_keeps_nothing() {
        let cache = Cache::new(0);
        assert_eq!(ask(&cache, "a", Keep::AcrossScenes, 1), 1);
        assert_eq!(ask(&cache, "a", Keep::AcrossScenes, 2), 2);
    }

    #[test]
    fn the_budget_is_never_passed() {
        let cache = Cache::new(10_000);
        for call in 0..100 {
            ask(&cache, &call.to_string(), Keep::AcrossScenes, call);
            assert!((1000..=10_000).contains(&cache.used_bytes()));
        }
    }

    #[test]
    fn the_next_of_a_series_replaces_only_its_own_threads_value() {
        let cache = Cache::default();
        let series = Keep::UntilReplaced(Digest::of(b"door"));
        thread::scope(|scope| {
            scope.spawn(|| ask(&cache, "shut", series, 1));
        });
        ask(&cache, "ajar", series, 2);
        ask(&cache, "open", series, 3);
        assert_eq!(ask(&cache, "shut", series, 4), 1);
        assert_eq!(ask(&cache, "ajar", series, 5), 5);
    }

    #[test]
    fn a_value_that_frames_stop_asking_for_is_dropped() {
        let cache = Cache::default();
        ask(&cache, "used", Keep::NextFrame, 1);
        ask(&cache, "idle", Keep::NextFrame, 2);
        ask(&cache, "slow to make", Keep::AcrossScenes, 3);
        for _ in 0..3 {
            cache.start_frame(1);
            assert_eq!(ask(&cache, "used", Keep::NextFrame, 4), 1);
        }
        assert_eq!(ask(&cache, "idle", Keep::NextFrame, 5), 5);
        assert_eq!(ask(&cache, "slow to make", Keep::AcrossScenes, 6), 3);
    }
}
