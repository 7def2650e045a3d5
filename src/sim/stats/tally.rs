//! One strategy's runs, added up.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::sketch::Sketch;
use super::sum::{Moments, Sum};
use super::{checkpoint, interval};
use crate::base::money::Amount;
use crate::sim::game::{End, Outcome, RunResult};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    outcomes: [u64; Outcome::ALL.len()],
    /// For each kind of end, the runs that met it after one checkpoint and by the next.
    endings: [Vec<u64>; End::ALL.len()],
    longest: u32,
    pub(super) finals: Sample,
    pub(super) sketch: Sketch,
    pub(super) days_to_win: Moments,
    pub(super) drawdown: Sum,
    pub(super) staked: Sum,
    pub(super) days: Sum,
    pub(super) corrected: Sum,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, run: u64, result: &RunResult) {
        self.outcomes[result.outcome as usize] += 1;
        self.count_endings(result.end, checkpoint::index(result.days), 1);
        self.longest = self.longest.max(result.days);
        self.finals.add(run, &result.final_worth);
        self.sketch.add(run, &result.final_worth, 1);
        self.days_to_win.add_if(result.outcome == Outcome::Won, result.days);
        self.drawdown.add(&result.drawdown);
        self.staked.add(&result.staked);
        self.days.add_small(result.days.into());
        self.corrected.add_small(result.corrected.into());
    }

    #[inline]
    fn count_endings(&mut self, end: End, checkpoint: usize, runs: u64) {
        let counts = &mut self.endings[end as usize];
        if counts.len() <= checkpoint {
            counts.resize(checkpoint + 1, 0);
        }
        counts[checkpoint] += runs;
    }

    pub fn merge(&mut self, other: Self) {
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(own, more)| *own += more);
        for (end, counts) in End::ALL.into_iter().zip(other.endings) {
            for (checkpoint, runs) in counts.into_iter().enumerate() {
                self.count_endings(end, checkpoint, runs);
            }
        }
        self.longest = self.longest.max(other.longest);
        self.finals.merge(other.finals);
        self.sketch.merge(other.sketch);
        self.days_to_win.merge(other.days_to_win);
        self.drawdown.merge(other.drawdown);
        self.staked.merge(other.staked);
        self.days.merge(other.days);
        self.corrected.merge(other.corrected);
    }

    /// The buckets of its sketch, which take nearly all of its memory.
    pub fn size(&self) -> usize {
        self.sketch.size()
    }

    pub fn runs(&self) -> u64 {
        self.finals.moments.count
    }

    pub fn with_outcome(&self, outcome: Outcome) -> u64 {
        self.outcomes[outcome as usize]
    }

    pub fn with_end(&self, end: End) -> u64 {
        self.endings[end as usize].iter().sum()
    }

    pub fn total_days(&self) -> num_bigint::BigInt {
        self.days.total()
    }

    /// The days of the longest run.
    pub fn longest(&self) -> u32 {
        self.longest
    }

    /// Days from 0 to the longest run's last, each with the runs that had met `end` by then.
    pub fn ended_by_day(&self, end: End) -> Vec<(u32, u64)> {
        let mut counts = self.endings[end as usize].iter();
        let mut ended = 0;
        let so_far = |day| {
            ended += counts.next().unwrap_or(&0);
            (day, ended)
        };
        checkpoint::days_to(self.longest).map(so_far).collect()
    }

    /// Final worths in rising order, each with the number of runs within 0.1% of it.
    pub fn spread(&self) -> Vec<(&Amount, u64)> {
        self.sketch.buckets().into_iter().map(|bucket| (&bucket.value, bucket.count)).collect()
    }

    pub(super) fn is_all_alike(&self) -> bool {
        let worths = self.finals.lowest().zip(self.finals.highest());
        worths.is_some_and(|(low, high)| low.1 == high.1) && self.outcomes.contains(&self.runs())
    }

    pub(super) fn win_rate_half_width(&self) -> f64 {
        let (won, runs) = (self.with_outcome(Outcome::Won), self.runs());
        if runs == 0 {
            return 1.0;
        }
        let ([low, high], rate) = (interval::wilson(won, runs), won as f64 / runs as f64);
        (rate - low).max(high - rate)
    }
}
