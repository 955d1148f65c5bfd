//! Locks a mutex whether or not it is poisoned.
//!
//! A panic on one worker is passed on to the caller when the workers are joined. Until then the
//! others must still be able to wind down, and the result of the run must still be written.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
