//! More of a job than its tallies: the result of each run, or each day of one run.

use std::ops::Range;
use std::sync::Mutex;

use super::job::{Entrant, Job};
use super::play::play;
use super::recorder::{BlockSink, Recorder};
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::sim::game::{RunResult, View};
use crate::sim::stats::Score;

/// Is shown each day of one run, from day 0: the day, the view and the lane.
pub type Onlooker<'a> = &'a mut (dyn FnMut(u32, &dyn View, usize) -> Result<()> + Send);

/// Plays `job`, and gives each entrant's score and its results in the order of the runs.
pub fn play_keeping(job: Job) -> Result<Vec<(Score, Vec<RunResult>)>> {
    keep(job, None)
}

/// Plays the first of the runs of `job` with `entrant` alone, under the eyes of `onlooker`.
pub fn watch(job: &Job, entrant: &Entrant, onlooker: Onlooker) -> Result<RunResult> {
    let (runs, entrants) = (job.runs.start..job.runs.start + 1, std::slice::from_ref(entrant));
    let (_, mut results) = keep(Job { runs, entrants, ..job.clone() }, Some(onlooker))?.remove(0);
    Ok(results.remove(0))
}

fn keep(job: Job, onlooker: Option<Onlooker>) -> Result<Vec<(Score, Vec<RunResult>)>> {
    let keeper = Keeper { kept: Mutex::default(), onlooker: onlooker.map(Mutex::new) };
    let scores = play(&Job { recorder: Some(&keeper), ..job })?;
    let mut all = std::mem::take(&mut *lock(&keeper.kept));
    all.sort_unstable_by_key(|kept| kept.run);
    let mut by_entrant = Vec::from_iter(scores.into_iter().map(|score| (score, Vec::new())));
    all.into_iter().for_each(|kept| by_entrant[kept.entrant].1.push(kept.result));
    Ok(by_entrant)
}

struct KeptRun {
    entrant: usize,
    run: u64,
    result: RunResult,
}

struct Keeper<'a> {
    kept: Mutex<Vec<KeptRun>>,
    onlooker: Option<Mutex<Onlooker<'a>>>,
}

impl Recorder for Keeper<'_> {
    fn traced_runs(&self) -> u64 {
        if self.onlooker.is_some() { u64::MAX } else { 0 }
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn wants_news(&self) -> bool {
        self.onlooker.is_some()
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(KeeperSink { keeper: self, own: Vec::new() })
    }
}

struct KeeperSink<'a, 'b> {
    keeper: &'a Keeper<'b>,
    own: Vec<KeptRun>,
}

impl BlockSink for KeeperSink<'_, '_> {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        self.keeper.onlooker.as_ref().map_or(Ok(()), |onlooker| lock(onlooker)(day, view, lane))
    }

    fn end(&mut self, entrant: usize, run: u64, result: &RunResult) {
        self.own.push(KeptRun { entrant, run, result: result.clone() });
    }

    fn finish(&mut self) -> Result<()> {
        lock(&self.keeper.kept).append(&mut self.own);
        Ok(())
    }
}
