//! One strategy against another, run by run on the same luck.

use serde::{Deserialize, Serialize};

use super::sample::Sample;
use crate::sim::game::{Outcome, RunResult};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paired {
    pub(super) only_own_won: u64,
    pub(super) only_baseline_won: u64,
    /// Own final worth less the baseline's.
    pub(super) gains: Sample,
}

impl Paired {
    #[inline]
    pub fn add(&mut self, own: &RunResult, baseline: &RunResult) {
        let [own_won, baseline_won] = [own, baseline].map(|run| run.outcome == Outcome::Won);
        self.only_own_won += u64::from(own_won & !baseline_won);
        self.only_baseline_won += u64::from(baseline_won & !own_won);
        // Nobody asks which runs gained most, so they need no number.
        self.gains.add(0, &(&own.final_worth - &baseline.final_worth));
    }

    pub fn merge(&mut self, other: Self) {
        self.only_own_won += other.only_own_won;
        self.only_baseline_won += other.only_baseline_won;
        self.gains.merge(other.gains);
    }
}
