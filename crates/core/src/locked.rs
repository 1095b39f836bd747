use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after another thread's panic, so that one panic does not cause more.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
