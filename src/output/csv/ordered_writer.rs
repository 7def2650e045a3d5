//! Lets workers at a resource in the order of their runs. One that is early waits, which bounds
//! the memory of what is not yet written.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::sync::lock;

pub struct OrderedWriter<T> {
    state: Mutex<State<T>>,
    moved: Condvar,
}

struct State<T> {
    resource: T,
    /// The first run that has not passed.
    next: u64,
    /// A run that will never pass.
    stuck_at: u64,
}

impl<T> OrderedWriter<T> {
    pub fn new(resource: T, first_run: u64) -> Self {
        Self {
            state: State { resource, next: first_run, stuck_at: u64::MAX }.into(),
            moved: Condvar::new(),
        }
    }

    /// Waits until the runs before `run` have passed, does `work`, and makes it the turn of `next`.
    pub fn pass(&self, run: u64, next: u64, work: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
        let is_early = |state: &mut State<T>| state.next < run && run <= state.stuck_at;
        let mut state = self
            .moved
            .wait_while(lock(&self.state), is_early)
            .unwrap_or_else(PoisonError::into_inner);
        if state.next < run {
            return Err(Error::interrupted());
        }
        work(&mut state.resource)?;
        state.next = next;
        self.moved.notify_all();
        Ok(())
    }

    /// `run` will never pass, so those behind it stop waiting.
    pub fn give_up(&self, run: u64) {
        let mut state = lock(&self.state);
        state.stuck_at = state.stuck_at.min(run);
        self.moved.notify_all();
    }
}
