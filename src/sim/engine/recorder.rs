//! How rows leave the engine.

use std::ops::Range;

use crate::base::error::Result;
use crate::sim::game::{RunResult, View};

/// Takes the days and the results of a job's runs.
pub trait Recorder: Sync {
    /// The runs below this number are told day by day.
    fn traced_runs(&self) -> u64;

    /// The most traced runs that a notebook can hold at once.
    fn traced_block(&self) -> u64;

    /// Whether it reads [`View::news`].
    fn wants_news(&self) -> bool {
        false
    }

    /// A notebook for one worker.
    fn sink(&self) -> Box<dyn BlockSink + '_>;
}

/// Takes one block of runs at a time. Entrants come in order, and so do a run's days, but the runs
/// of a block are mixed. A notebook that is dropped within a block must let the later ones go.
pub trait BlockSink {
    /// Blocks begin in order across all notebooks. A block is traced whole or not at all.
    fn begin(&mut self, runs: Range<u64>);

    /// The run in `lane` of `view` has played `day`, or stands at day 0.
    fn day(
        &mut self,
        entrant: usize,
        run: u64,
        day: u32,
        view: &dyn View,
        lane: usize,
    ) -> Result<()>;

    fn end(&mut self, entrant: usize, run: u64, result: &RunResult);

    /// May wait for the blocks before this one.
    fn finish(&mut self) -> Result<()>;
}
