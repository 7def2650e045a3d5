//! The result of each run of a job, for the studies that need more than a tally.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::base::error::Result;
use crate::base::money::Amount;
use crate::sim::engine::{self, BlockSink, Job, Recorder};
use crate::sim::game::{Cells, RunResult, View};
use crate::sim::stats::Score;

/// Is shown each day of one run: the day, the view and the lane.
pub type Watcher<'a> = &'a mut (dyn FnMut(u32, &dyn View, usize) + Send);

/// Plays `job`, and gives each entrant's score and its results in the order of the runs.
pub fn play_keeping(job: Job) -> Result<Vec<(Score, Vec<RunResult>)>> {
    play(job, None)
}

/// Plays run 0 of the first entrant under the eyes of `watcher`.
pub fn play_watched(job: Job, watcher: Watcher) -> Result<RunResult> {
    let job = Job { runs: 0..1, entrants: &job.entrants[..1], ..job };
    Ok(play(job, Some(watcher))?.remove(0).1.remove(0))
}

fn play(job: Job, watcher: Option<Watcher>) -> Result<Vec<(Score, Vec<RunResult>)>> {
    let keeper = Keeper { results: Mutex::default(), watcher: watcher.map(Mutex::new) };
    let scores = engine::play(&Job { recorder: Some(&keeper), ..job })?;
    let mut all = keeper.results.into_inner().unwrap_or_else(PoisonError::into_inner);
    all.sort_unstable_by_key(|(_, run, _)| *run);
    let mut kept = Vec::from_iter(scores.into_iter().map(|score| (score, Vec::new())));
    all.into_iter().for_each(|(entrant, _, result)| kept[entrant].1.push(result));
    Ok(kept)
}

/// Each with its entrant and its run.
type Results = Vec<(usize, u64, RunResult)>;

struct Keeper<'a> {
    results: Mutex<Results>,
    watcher: Option<Mutex<Watcher<'a>>>,
}

impl Recorder for Keeper<'_> {
    fn traced_runs(&self) -> u64 {
        self.watcher.is_some().into()
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(Block { keeper: self, own: Vec::new() })
    }
}

struct Block<'a, 'b> {
    keeper: &'a Keeper<'b>,
    own: Results,
}

impl BlockSink for Block<'_, '_> {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if let Some(watcher) = &self.keeper.watcher {
            watcher.lock().unwrap_or_else(PoisonError::into_inner)(day, view, lane);
        }
        Ok(())
    }

    fn end(&mut self, entrant: usize, run: u64, result: &RunResult) {
        self.own.push((entrant, run, result.clone()));
    }

    fn finish(&mut self) -> Result<()> {
        self.keeper.results.lock().unwrap_or_else(PoisonError::into_inner).append(&mut self.own);
        Ok(())
    }
}

/// A row of the trace, with NaN for text.
#[derive(Default)]
pub(super) struct Numbers(pub Vec<f64>);

impl Cells for Numbers {
    fn money(&mut self, amount: &Amount) {
        self.0.push(amount.to_f64());
    }

    fn count(&mut self, count: &Amount) {
        self.0.push(count.to_f64());
    }

    fn text(&mut self, _: &str) {
        self.0.push(f64::NAN);
    }
}
