//! Watching and stopping work from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::base::error::{Error, Result};

#[derive(Default)]
pub struct Monitor {
    done: AtomicU64,
    expected: AtomicU64,
    /// The bits of the share that a solver has done, while one is at work.
    solved: AtomicU64,
    interrupt: Option<&'static AtomicBool>,
}

impl Monitor {
    /// The steps of progress in one run of one strategy, so that long runs show progress too.
    pub(super) const STEPS_PER_RUN: u64 = 256;

    /// Work stops soon after `interrupt` is set.
    pub fn stopped_by(interrupt: &'static AtomicBool) -> Self {
        Self { interrupt: Some(interrupt), ..Self::default() }
    }

    /// Announces `runs` more runs, counting each strategy's.
    pub fn expect(&self, runs: u64) {
        let more =
            |steps: u64| Some(steps.saturating_add(runs.saturating_mul(Self::STEPS_PER_RUN)));
        let _ = self.expected.fetch_update(Relaxed, Relaxed, more);
    }

    pub(super) fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// The share of the announced work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / self.expected.load(Relaxed).max(1) as f64).min(1.0)
    }

    pub(super) fn solve(&self, share: f64) -> Result<()> {
        self.solved.store(share.to_bits(), Relaxed);
        self.check()
    }

    /// What a single job is doing, and the share of it that is done.
    pub fn stage(&self) -> (&'static str, f64) {
        match self.solved.load(Relaxed) {
            0 => ("playing", self.progress()),
            bits => ("solving", f64::from_bits(bits)),
        }
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.interrupt {
            Some(interrupt) if interrupt.load(Relaxed) => Err(Error::interrupted()),
            _ => Ok(()),
        }
    }
}
