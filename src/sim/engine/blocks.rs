//! Hands out a job's runs in blocks, in order, until they are used up or one fails.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Job;
use super::pairing::Pairing;
use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::base::sync::lock;

/// Enough runs that tiles stay full as runs end, and few enough for the second-level cache.
const WIDEST: u64 = 16 * LANES as u64;
/// A narrower block spends too much of its time on tiles that are partly empty.
const NARROW: u64 = 3 * LANES as u64;
/// Calling a player that surveys a batch costs more than missing the cache does.
const WIDEST_SURVEYED: u64 = 80 * LANES as u64;
/// The most results that a recorder holds of a block, over all its strategies.
const MOST_RESULTS: u64 = 32_768;
/// A small job is still cut into about this many blocks, to share it between cores.
const FEWEST_BLOCKS: u64 = 16;

pub struct Blocks {
    left: Mutex<Range<u64>>,
    width: u64,
    /// The width beyond which there would be too few blocks.
    fair_width: u64,
    /// No block takes more than one share in so many of what is left, unless it is narrow.
    sharers: u64,
    traced_runs: u64,
    traced_width: u64,
    /// The first run of the earliest block that has failed.
    failed_at: AtomicU64,
    failure: Mutex<Option<Error>>,
    /// For each entrant, the first run of the earliest block in which it has forfeited.
    out_at: Vec<AtomicU64>,
}

impl Blocks {
    /// The cut does not depend on the number of threads, so neither does the error that is reported.
    pub fn new(job: &Job, pairings: &[Pairing]) -> Self {
        let is_surveyed = pairings.iter().any(|pairing| pairing.entrant.strategy.surveys());
        match is_surveyed {
            true => Self::cut(1, WIDEST_SURVEYED, job, pairings),
            false => Self::cut(FEWEST_BLOCKS, WIDEST, job, pairings),
        }
    }

    /// Blocks as wide as can be, which keeps tiles full. The last ones narrow, so that all the
    /// `threads` finish together.
    pub fn for_threads(threads: u64, job: &Job, pairings: &[Pairing]) -> Self {
        Self { sharers: threads, ..Self::cut(threads, WIDEST, job, pairings) }
    }

    /// Cuts a small job into about `count` blocks.
    fn cut(count: u64, widest: u64, job: &Job, pairings: &[Pairing]) -> Self {
        let entrants = || pairings.iter().map(|pairing| pairing.entrant);
        let narrowest = entrants().map(|entrant| entrant.strategy.needs().most_lanes).min();
        let grain = narrowest.unwrap_or(LANES).min(LANES) as u64;
        let shared = job.run_count().div_ceil(count).next_multiple_of(grain);
        let mut width = shared.min(widest).min(grain * LANES as u64);
        if job.recorder.is_some() {
            width = width.min(MOST_RESULTS / pairings.len().max(1) as u64);
        }
        let width = width.max(1);
        Self {
            left: job.runs.clone().into(),
            width,
            fair_width: shared,
            sharers: 1,
            traced_runs: job.recorder.map_or(0, |recorder| recorder.traced_runs()),
            traced_width: job
                .recorder
                .map_or(1, |recorder| recorder.traced_block())
                .clamp(1, width),
            failed_at: u64::MAX.into(),
            failure: None.into(),
            out_at: pairings.iter().map(|_| u64::MAX.into()).collect(),
        }
    }

    /// Makes the widest blocks up to twice as wide, for runs whose states and luck take half the room.
    /// Such blocks are soon over, so the threads get as many of one width, and none narrows.
    pub fn widen(&mut self) {
        if self.width == WIDEST {
            let runs = lock(&self.left).clone().count() as u64;
            let count =
                runs.div_ceil(self.fair_width.min(2 * WIDEST)).next_multiple_of(self.sharers);
            (self.width, self.sharers) = (runs.div_ceil(count).next_multiple_of(LANES as u64), 1);
        }
    }

    /// About how many blocks are left.
    pub fn count(&self) -> u64 {
        let left = lock(&self.left);
        let traced = self.traced_runs.clamp(left.start, left.end) - left.start;
        traced.div_ceil(self.traced_width) + (left.end - left.start - traced).div_ceil(self.width)
    }

    pub fn next(&self) -> Option<Range<u64>> {
        let mut left = lock(&self.left);
        let start = left.start;
        let end = if self.is_traced(start) {
            self.traced_runs.min(start + self.traced_width)
        } else {
            let share = (left.end - start).div_ceil(self.sharers).next_multiple_of(LANES as u64);
            start + self.width.min(share.max(NARROW))
        };
        left.start = end.min(left.end);
        Some(start..left.start).filter(|block| !block.is_empty() && !self.is_moot(block))
    }

    pub fn is_traced(&self, run: u64) -> bool {
        run < self.traced_runs
    }

    /// Whether an earlier block has failed.
    #[inline]
    pub fn is_moot(&self, block: &Range<u64>) -> bool {
        self.failed_at.load(Relaxed) < block.start
    }

    pub fn fail(&self, block: &Range<u64>, error: Error) {
        let mut failure = lock(&self.failure);
        if self.failed_at.fetch_min(block.start, Relaxed) > block.start {
            *failure = Some(error);
        }
    }

    /// Earlier blocks play on, so that the first forfeit is found on any number of threads.
    pub fn put_out(&self, entrant: usize, from_run: u64) {
        self.out_at[entrant].fetch_min(from_run, Relaxed);
    }

    #[inline]
    pub fn is_out(&self, entrant: usize, run: u64) -> bool {
        self.out_at[entrant].load(Relaxed) <= run
    }

    pub fn into_failure(self) -> Result<()> {
        lock(&self.failure).take().map_or(Ok(()), Err)
    }
}
