//! [`Job`]: a game, its entrants and their runs, as the engine is asked to play them.

use std::ops::Range;
use std::sync::Arc;

use super::monitor::Monitor;
use super::recorder::Recorder;
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::game::{Endings, Game};
use crate::sim::strategy::{Progress, Strategy};

/// A strategy as it takes part.
#[derive(Clone)]
pub struct Entrant {
    pub label: String,
    pub strategy: Arc<dyn Strategy>,
    pub day_limit: u32,
}

#[derive(Clone)]
pub struct Job<'a> {
    pub game: &'a dyn Game,
    pub endings: Option<&'a Endings>,
    /// The first is the baseline of the paired figures.
    pub entrants: &'a [Entrant],
    pub seed: u64,
    pub runs: Range<u64>,
    pub path: VectorPath,
    /// Whether to keep the sample of worth over the days that a report draws.
    pub samples_paths: bool,
    pub recorder: Option<&'a dyn Recorder>,
    pub monitor: &'a Monitor,
}

impl Job<'_> {
    /// The runs that each entrant plays.
    pub fn run_count(&self) -> u64 {
        self.runs.end - self.runs.start
    }

    /// Lets each strategy do its long work, such as solving the game. Playing does this first.
    pub fn prepare(&self) -> Result<()> {
        let progress = Progress { path: self.path, report: &|done| self.monitor.solve(done) };
        self.entrants.iter().try_for_each(|entrant| entrant.strategy.prepare(progress))?;
        self.monitor.solve(0.0)
    }
}
