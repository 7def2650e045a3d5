//! Sharing between threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Locks `mutex` even after a panic. One in a user's bot is passed on, and need not cause a second.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether the command line has started rayon's global pool. A library must never start it, since
/// its threads would be missing from a process that is forked later.
pub static HAS_GLOBAL_POOL: AtomicBool = AtomicBool::new(false);

/// What `work` gives for each of `items`, in order. It uses a pool only if there is one already.
pub fn map_all<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    let has_pool =
        rayon::current_thread_index().is_some() || HAS_GLOBAL_POOL.load(Ordering::Relaxed);
    match has_pool && items.len() > 1 {
        true => items.into_par_iter().map(work).collect(),
        false => items.into_iter().map(work).collect(),
    }
}
