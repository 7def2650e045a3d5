//! Watching and stopping work from another thread.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use crate::base::error::{Error, Result};
use crate::base::sync::lock;

/// Is told what is being done, and the share of it that is done. An error stops the work.
pub type Watcher = Arc<dyn Fn(&str, f64) -> Result<()> + Send + Sync>;

#[derive(Default)]
pub struct Monitor {
    verb: Mutex<Option<&'static str>>,
    done: AtomicU64,
    expected: AtomicU64,
    /// The bits of the share that a solver has done, while one is at work.
    solved: AtomicU64,
    /// Set when the work must stop or, where there is a watcher, ask whether it must.
    alert: Arc<AtomicBool>,
    watcher: Option<Watcher>,
    /// The error with which the watcher has stopped the work.
    refusal: OnceLock<Error>,
}

impl Monitor {
    /// The steps of progress in one run of one strategy, so that long runs show progress too.
    pub(super) const STEPS_PER_RUN: u64 = 256;

    /// Work stops soon after `interrupt` is set.
    pub fn stopped_by(interrupt: &Arc<AtomicBool>) -> Self {
        Self { alert: interrupt.clone(), ..Self::default() }
    }

    pub fn watched_by(watcher: Watcher) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// Names what is done from now on, in place of "playing".
    pub fn name_stage(&self, verb: &'static str) {
        *lock(&self.verb) = Some(verb);
    }

    /// Forgets all progress, and announces so many `steps`.
    pub fn restart(&self, steps: u64) {
        self.done.store(0, Relaxed);
        self.expected.store(steps, Relaxed);
    }

    /// Announces `runs` more runs, counting each strategy's.
    pub fn expect(&self, runs: u64) {
        let more =
            |steps: u64| Some(steps.saturating_add(runs.saturating_mul(Self::STEPS_PER_RUN)));
        let _ = self.expected.fetch_update(Relaxed, Relaxed, more);
    }

    pub fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Relaxed);
    }

    /// Counts so many `runs` as done.
    pub fn finish_runs(&self, runs: u64) {
        self.advance(runs.saturating_mul(Self::STEPS_PER_RUN));
    }

    /// Notes the `share` of a solver's work that is done, and fails if the work is to stop.
    pub fn solve(&self, share: f64) -> Result<()> {
        self.solved.store(share.to_bits(), Relaxed);
        self.check()
    }

    /// What is being done, and the share of it that is done, from 0 to 1.
    pub fn stage(&self) -> (&'static str, f64) {
        let played = self.done.load(Relaxed) as f64 / self.expected.load(Relaxed).max(1) as f64;
        match (*lock(&self.verb), self.solved.load(Relaxed)) {
            (verb @ Some(_), _) | (verb, 0) => (verb.unwrap_or("playing"), played.min(1.0)),
            (None, bits) => ("solving", f64::from_bits(bits)),
        }
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.alert.load(Relaxed) { self.ask_watcher() } else { Ok(()) }
    }

    /// Has the thread that next calls [`Self::check`] ask the watcher.
    pub fn remind(&self) {
        self.alert.store(true, Relaxed);
    }

    #[cold]
    pub fn ask_watcher(&self) -> Result<()> {
        if let Some(watcher) = self.watcher.as_ref().filter(|_| self.refusal.get().is_none()) {
            self.alert.store(false, Relaxed);
            let (verb, done) = self.stage();
            let Err(error) = watcher(verb, done) else { return Ok(()) };
            self.refusal.get_or_init(|| error);
            self.remind();
        }
        Err(Error::interrupted())
    }

    pub fn refusal(&self) -> Option<Error> {
        self.refusal.get().cloned()
    }
}
