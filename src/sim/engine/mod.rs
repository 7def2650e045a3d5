//! Plays strategies through seeded runs on all cores. It does no input or output and knows no game.
//!
//! A [`Job`] is cut into [`Blocks`] of runs. A [`Worker`] plays a block with each [`Pairing`] of the
//! game and a strategy in turn, so paired figures need no storage, and since tallies are exact, the
//! split cannot show in a result. A pairing has `join` make one kernel of the two, and hands batches
//! to the `day_loop`. [`play_each`] plays many jobs together, and [`Slots`] are runs that
//! the caller steps.

mod blocks;
mod day_loop;
mod endings;
mod game_facts;
mod join;
mod kernel_batch;
mod monitor;
mod pairing;
mod recorder;
mod shared;
mod slots;
mod together;
mod variants;
mod worker;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use endings::Endings;
pub use monitor::{Monitor, Watcher};
pub use recorder::{BlockSink, Recorder};
pub use slots::Slots;
pub use together::{can_share, play_each};

use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::game::Game;
use crate::sim::stats::Score;
use crate::sim::strategy::{Progress, Strategy};
use blocks::Blocks;
use pairing::Pairing;
use shared::SharedTallies;
use worker::{Mode, Worker};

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
    /// Lets each strategy do its long work, such as solving the game. Playing does this first.
    pub fn prepare(&self) -> Result<()> {
        let progress = Progress { path: self.path, report: &|done| self.monitor.solve(done) };
        self.entrants.iter().try_for_each(|entrant| entrant.strategy.prepare(progress))?;
        self.monitor.solve(0.0)
    }
}

/// Plays `job` on the current rayon pool, and gives a score for each entrant. If one of them
/// fails, so does the whole.
pub fn play(job: &Job) -> Result<Vec<Score>> {
    job.prepare()?;
    let pairings = Pairing::all([job]);
    share_out(job, &pairings, Blocks::new(job, &pairings), Mode::Strict)
}

/// Like [`play`], but an external entrant's forfeit goes into its score, and the others play on.
/// One that has forfeited in the `earlier` scores, which may be none, is not started again.
pub fn play_on(job: &Job, earlier: &[Score]) -> Result<Vec<Score>> {
    job.prepare()?;
    let pairings = Pairing::all([job]);
    let blocks = Blocks::new(job, &pairings);
    for (entrant, _) in earlier.iter().enumerate().filter(|(_, score)| score.forfeit.is_some()) {
        blocks.put_out(entrant, 0);
    }
    share_out(job, &pairings, blocks, Mode::Forfeits)
}

fn share_out(job: &Job, pairings: &[Pairing], blocks: Blocks, mode: Mode) -> Result<Vec<Score>> {
    let workers = blocks.count().clamp(1, rayon::current_num_threads() as u64) as usize;
    let shared = SharedTallies::new(pairings.len(), workers);
    let shares: Vec<_> = (0..workers)
        .into_par_iter()
        .with_max_len(1)
        .map(|_| Worker::new(job, pairings, &blocks, &shared, mode).work())
        .collect();
    blocks.into_failure()?;
    let merged = shares.into_iter().reduce(|mut scores, share| {
        scores.iter_mut().zip(share).for_each(|(score, more)| score.merge(more));
        scores
    });
    let mut scores = merged.unwrap_or_default();
    shared.give_to(&mut scores);
    Ok(scores)
}
