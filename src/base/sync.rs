//! Sharing between threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks `mutex` even after a panic. One in a user's bot is passed on, and need not cause a second.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
