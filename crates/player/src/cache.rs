//! Keeps the few values that were last asked for.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Slot<V> = Arc<OnceLock<Arc<V>>>;

pub struct Cache<K, V> {
    capacity: usize,
    /// The most recently used is last.
    slots: Mutex<Vec<(K, Slot<V>)>>,
}

impl<K: PartialEq, V> Cache<K, V> {
    pub fn new(capacity: usize) -> Cache<K, V> {
        Cache {
            capacity,
            slots: Mutex::default(),
        }
    }

    pub fn clear(&mut self) {
        self.slots = Mutex::default();
    }

    /// Drops the values whose keys are not wanted, and gives those keys.
    pub fn retain(&self, is_wanted: impl Fn(&K) -> bool) -> Vec<K> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        slots
            .extract_if(.., |slot| !is_wanted(&slot.0))
            .map(|slot| slot.0)
            .collect()
    }

    /// The value for `key`. It is made outside the lock, once, while any other thread that wants it waits.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = slots
            .iter()
            .position(|slot| slot.0 == key)
            .map(|index| slots.remove(index).1)
            .unwrap_or_default();
        slots.push((key, slot.clone()));
        if slots.len() > self.capacity {
            slots.remove(0);
        }
        drop(slots);
        slot.get_or_init(|| Arc::new(make())).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_value_is_dropped() {
        let cache = Cache::new(2);
        let values = [("a", 1), ("b", 2), ("a", 3), ("c", 4), ("a", 5), ("b", 6)]
            .map(|(key, value)| *cache.get(key, || value));
        assert_eq!(values, [1, 2, 1, 4, 1, 6]);
    }
}
