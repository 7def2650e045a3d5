//! Lets workers at a file in the order of their runs. One that is early waits, which bounds
//! the memory of what is not yet written.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::sync::lock;
use crate::output::folder::Unfinished;

pub struct OrderedWriter {
    state: Mutex<Turns>,
    moved: Condvar,
}

struct Turns {
    file: Unfinished,
    /// The first run that has not passed.
    next: u64,
    /// A run that will never pass.
    stuck_at: u64,
}

impl OrderedWriter {
    pub fn new(file: Unfinished, first_run: u64) -> Self {
        Self {
            state: Turns { file, next: first_run, stuck_at: u64::MAX }.into(),
            moved: Condvar::new(),
        }
    }

    /// Waits until the runs before `run` have passed, does `work`, and makes it the turn of `next`.
    pub fn pass(
        &self,
        run: u64,
        next: u64,
        work: impl FnOnce(&mut Unfinished) -> Result<()>,
    ) -> Result<()> {
        let is_early = |state: &mut Turns| state.next < run && run <= state.stuck_at;
        let waited = self.moved.wait_while(lock(&self.state), is_early);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if state.next < run {
            return Err(Error::interrupted());
        }
        work(&mut state.file)?;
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
