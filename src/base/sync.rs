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

fn has_pool() -> bool {
    rayon::current_thread_index().is_some() || HAS_GLOBAL_POOL.load(Ordering::Relaxed)
}

/// Does both, and `other` on a thread of its own if it `is_long` and the pool has several. That is no
/// thread of the pool, since one that waits there takes up other work, which may need a lock it holds.
pub fn side_by_side<T, U: Send>(
    own: impl FnOnce() -> T,
    other: impl FnOnce() -> U + Send,
    is_long: bool,
) -> (T, U) {
    if !(is_long && has_pool() && rayon::current_num_threads() > 1) {
        return (own(), other());
    }
    std::thread::scope(|scope| {
        let other = scope.spawn(other);
        (own(), other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// What `work` gives for each of `items`, in order. It uses a pool only if there is one already.
pub fn map_all<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match has_pool() && items.len() > 1 {
        true => items.into_par_iter().map(work).collect(),
        false => items.into_iter().map(work).collect(),
    }
}
