//! [`Budget`]: how much work an exact answer may take, and the [`Effort`] that is spent of it.

use std::cell::{Cell, OnceCell};
use std::sync::{Mutex, MutexGuard};

use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::base::sync::lock;
use crate::base::{limits, text};
use crate::sim::strategy::Progress;

/// Only one thread at a time has a chain of more states than this, which bounds the memory.
const LARGE: usize = 1_000_000;
static LARGE_CHAIN: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub struct Budget {
    pub states: usize,
    /// The times that a state is stepped through a day.
    pub transitions: u64,
    /// The multiplications that carry chances or values along those.
    pub steps: u64,
}

impl Budget {
    pub const FULL: Self = Self {
        states: limits::EXACT_STATES,
        transitions: limits::EXACT_TRANSITIONS,
        steps: limits::EXACT_STEPS,
    };
    /// About a second.
    pub const QUICK: Self =
        Self { states: 1_000_000, transitions: 10_000_000, steps: 1_000_000_000 };

    /// A part of that, in which to look at so many `states`.
    pub fn for_states(states: usize) -> Self {
        Self { states, transitions: 4 * states as u64, ..Self::QUICK }
    }
}

pub struct Effort<'a> {
    pub budget: Budget,
    progress: Progress<'a>,
    steps: Cell<u64>,
    turn: OnceCell<MutexGuard<'static, ()>>,
}

impl<'a> Effort<'a> {
    pub fn new(budget: Budget, progress: Progress<'a>) -> Self {
        Self { budget, progress, steps: Cell::new(0), turn: OnceCell::new() }
    }

    pub fn path(&self) -> VectorPath {
        self.progress.path
    }

    /// Notes that there are so many `states` by now. It fails if the work is to stop.
    pub fn hold(&self, states: usize) -> Result<()> {
        if states > LARGE {
            self.turn.get_or_init(|| lock(&LARGE_CHAIN));
        }
        (self.progress.report)(0.0)
    }

    /// Counts so many more `steps`, after which a `share` of the work is done.
    pub fn spend(&self, steps: usize, share: f64) -> Result<()> {
        self.steps.set(self.steps.get() + steps as u64);
        self.expect(0)?;
        (self.progress.report)(share)
    }

    /// Refuses at once if so many more `steps` would be too many.
    pub fn expect(&self, steps: u64) -> Result<()> {
        if self.steps.get().saturating_add(steps) <= self.budget.steps {
            return Ok(());
        }
        let limit = text::grouped(self.budget.steps);
        Err(Error::input(format!("the exact answer is past the limit of {limit} multiplications"))
            .help("give fewer --days, or make the states fewer, as with a larger `stake_step`"))
    }
}
