//! One strategy against another, run by run on the same luck.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use super::sum::Moments;
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::sim::game::{End, Outcome, RunResult, SmallResults};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paired {
    only_own_won: u64,
    only_baseline_won: u64,
    /// Own final worth less the baseline's.
    pub(super) gains: Sample,
    /// This and what follows is missing from shards of formats 1 and 2.
    #[serde(default)]
    only_own_ruined: u64,
    #[serde(default)]
    only_baseline_ruined: u64,
    /// Own drawdown less the baseline's.
    #[serde(default)]
    pub(super) drawdowns: Moments,
}

/// The runs in which something happened to only one of the two.
pub(super) struct Discordant {
    pub own: u64,
    pub baseline: u64,
}

impl Paired {
    /// Takes the results of the two on one run.
    #[inline]
    pub fn add(&mut self, own: &RunResult, baseline: &RunResult) {
        self.count([own.outcome, baseline.outcome], [own.end, baseline.end]);
        // Nobody asks which runs gained most, so they need no number.
        self.gains.add(0, &(&own.final_worth - &baseline.final_worth));
        self.drawdowns.add(&(&own.drawdown - &baseline.drawdown));
    }

    /// The same for the runs of `own`, which the `baseline` has in the same lanes.
    pub fn add_all(&mut self, own: &SmallResults, baseline: &SmallResults, path: VectorPath) {
        path.run(
            #[inline(always)]
            |_| {
                let count = own.count.min(LANES);
                let [mut gains, mut drawdowns] = [Column::filled(0); 2];
                let mut counts = Self::default();
                for lane in 0..count {
                    let ends = [own.end[lane], baseline.end[lane]];
                    counts.count([own.outcome[lane], baseline.outcome[lane]], ends);
                    gains[lane] = own.final_worth[lane] - baseline.final_worth[lane];
                    drawdowns[lane] = own.drawdown[lane] - baseline.drawdown[lane];
                }
                self.merge(counts);
                self.gains.add_all(&[0; LANES], &gains[..count]);
                self.drawdowns.add_all(count, &drawdowns[..count]);
            },
        );
    }

    /// Takes the `outcomes` and the `ends` of one run, the baseline's second.
    #[inline(always)]
    fn count(&mut self, outcomes: [Outcome; 2], ends: [End; 2]) {
        let [own_won, baseline_won] = outcomes.map(|outcome| outcome == Outcome::Won);
        self.only_own_won += u64::from(own_won & !baseline_won);
        self.only_baseline_won += u64::from(baseline_won & !own_won);
        let [own_ruined, baseline_ruined] = ends.map(|end| end == End::Ruin);
        self.only_own_ruined += u64::from(own_ruined & !baseline_ruined);
        self.only_baseline_ruined += u64::from(baseline_ruined & !own_ruined);
    }

    pub fn merge(&mut self, other: Self) {
        self.only_own_won += other.only_own_won;
        self.only_baseline_won += other.only_baseline_won;
        self.only_own_ruined += other.only_own_ruined;
        self.only_baseline_ruined += other.only_baseline_ruined;
        self.gains.merge(other.gains);
        self.drawdowns.merge(other.drawdowns);
    }

    pub(super) fn wins(&self) -> Discordant {
        Discordant { own: self.only_own_won, baseline: self.only_baseline_won }
    }

    pub(super) fn ruin(&self) -> Discordant {
        Discordant { own: self.only_own_ruined, baseline: self.only_baseline_ruined }
    }

    /// Whether ruin and drawdown were paired in every run.
    pub(super) fn is_complete(&self) -> bool {
        self.drawdowns.count == self.gains.moments.count
    }
}
