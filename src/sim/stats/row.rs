//! The figures of one strategy.

use num_bigint::BigInt;

use super::interval::{self, ALPHA, Estimate};
use super::sum::Sum;
use super::{PERCENTILES, Score, rank, sketch};
use crate::base::money::{Amount, Currency, Fraction, whole};
use crate::sim::game::{End, Outcome};

/// A run that is worth replaying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableRun {
    pub run: u64,
    pub final_worth: Fraction,
}

/// Money is in dollars, and rates run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub label: String,
    pub runs: u64,
    pub won: u64,
    pub lost: u64,
    pub tied: u64,
    pub ruined: u64,
    pub at_ceiling: u64,
    /// False where nothing was left to chance and all runs are alike. There are then no intervals.
    pub has_luck: bool,
    pub win_rate: Estimate,
    pub loss_rate: Estimate,
    pub ruin_rate: Estimate,
    pub mean_final: Estimate,
    pub mean_reliable: bool,
    pub sd_final: Option<Fraction>,
    pub p05_final: Fraction,
    pub p25_final: Fraction,
    pub median_final: Estimate,
    pub p75_final: Fraction,
    pub p95_final: Fraction,
    pub mean_drawdown: Fraction,
    pub mean_staked: Fraction,
    pub mean_days: Fraction,
    pub mean_days_to_win: Option<Estimate>,
    pub total_days: BigInt,
    pub corrected: BigInt,
    pub best: NotableRun,
    /// The run that ended with the median.
    pub typical: NotableRun,
    pub worst: NotableRun,
}

/// Below this, a few runs can outweigh the rest even where the tail is light.
const SMALL_SAMPLE: u64 = 1000;

impl Row {
    /// Whether the mean is unreliable, and the size of the sample is to blame.
    pub fn has_too_few_runs(&self) -> bool {
        !self.mean_reliable && self.runs < SMALL_SAMPLE
    }

    pub fn has_heavy_tail(&self) -> bool {
        !self.mean_reliable && self.runs >= SMALL_SAMPLE
    }

    /// `None` without runs. `luck` says whether the game or a strategy is known to have any.
    pub fn new(score: &Score, currency: Currency, luck: bool) -> Option<Self> {
        let tally = &score.tally;
        let (runs, per_dollar) = (tally.runs(), currency.per_dollar());
        let mean_final = tally.finals.moments.mean(ALPHA)?.over(per_dollar);
        let has_luck = luck || !tally.is_all_alike();
        let rate = |hits: u64| {
            let interval = has_luck.then(|| interval::wilson(hits, runs).map(interval::exactly));
            Estimate { value: Fraction::new(hits.into(), runs.into()), interval }
        };
        let mean = |sum: &Sum| Fraction::new(sum.total(), runs.into());
        let notable =
            |run: u64, worth: &Amount| NotableRun { run, final_worth: currency.dollars(worth) };
        let buckets = tally.sketch.buckets();
        let at_rank = |rank| sketch::at_rank(&buckets, rank).map(|at| notable(at.run, &at.value));
        let [p05, p25, median, p75, p95] = PERCENTILES.map(|percent| at_rank(rank(percent, runs)));
        let around_median = interval::median_ranks(runs)
            .filter(|_| has_luck)
            .and_then(|[low, high]| Some([at_rank(low)?.final_worth, at_rank(high)?.final_worth]));
        let [won, lost, tied] = Outcome::ALL.map(|outcome| tally.with_outcome(outcome));
        let (typical, ruined) = (median?, tally.with_end(End::Ruin));
        Some(Self {
            label: score.label.clone(),
            runs,
            won,
            lost,
            tied,
            ruined,
            at_ceiling: tally.with_end(End::Ceiling),
            has_luck,
            win_rate: rate(won),
            loss_rate: rate(lost),
            ruin_rate: rate(ruined),
            mean_final: mean_final.given_luck(has_luck),
            mean_reliable: !has_luck || tally.finals.is_reliable(),
            sd_final: tally.finals.moments.deviation().map(|sd| sd / whole(per_dollar)),
            p05_final: p05?.final_worth,
            p25_final: p25?.final_worth,
            median_final: Estimate { value: typical.final_worth.clone(), interval: around_median },
            p75_final: p75?.final_worth,
            p95_final: p95?.final_worth,
            mean_drawdown: mean(&tally.drawdown) / whole(per_dollar),
            mean_staked: mean(&tally.staked) / whole(per_dollar),
            mean_days: mean(&tally.days),
            mean_days_to_win: tally.days_to_win.mean(ALPHA).map(|days| days.given_luck(has_luck)),
            total_days: tally.days.total(),
            corrected: tally.corrected.total(),
            best: tally.finals.highest().map(|(run, worth)| notable(*run, worth))?,
            typical,
            worst: tally.finals.lowest().map(|(run, worth)| notable(*run, worth))?,
        })
    }
}
