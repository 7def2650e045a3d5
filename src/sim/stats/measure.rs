//! How the [`Runs`] of a tally give the [`Measure`] of each figure.

use num_traits::Signed;

use super::interval::{self, ALPHA, Estimate};
use super::sample::Entry;
use super::sketch::{self, Bucket};
use super::sum::Sum;
use super::{Tally, rank};
use crate::base::money::{Currency, Fraction, whole};

/// The days of fewer wins than this may all be alike by chance.
const FEWEST_WINS: u64 = 20;

/// One figure of one strategy. Money is in dollars, and rates run from 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    pub value: Fraction,
    /// The 95% interval, as it is shown.
    pub interval: Option<[Fraction; 2]>,
    /// False for a mean that a few runs decide.
    pub is_trusted: bool,
    /// All that the figure may truly be. Without these, no claim can rest on it.
    pub bounds: Option<[Fraction; 2]>,
}

pub struct Runs<'a> {
    pub tally: &'a Tally,
    pub buckets: Vec<&'a Bucket>,
    pub currency: Currency,
    pub has_luck: bool,
    pub won: u64,
    pub lost: u64,
    pub ruined: u64,
}

impl Runs<'_> {
    fn measure(&self, estimate: Estimate, is_trusted: bool) -> Measure {
        let Estimate { value, interval } = estimate.given_luck(self.has_luck);
        let bounds = match self.has_luck {
            true => interval.clone().filter(|_| is_trusted),
            false => Some([value.clone(), value.clone()]),
        };
        Measure { value, interval, is_trusted: is_trusted || !self.has_luck, bounds }
    }

    pub fn bare(&self, value: Fraction) -> Measure {
        self.measure(Estimate::bare(value), true)
    }

    /// `amount` is in the game's smallest unit.
    pub fn money(&self, amount: Fraction) -> Measure {
        self.bare(amount / whole(self.currency.per_dollar()))
    }

    pub fn worth(&self, (_, worth): &Entry) -> Measure {
        self.bare(self.currency.dollars(worth))
    }

    pub fn mean(&self, sum: &Sum) -> Fraction {
        Fraction::new(sum.total(), self.tally.runs().into())
    }

    pub fn rate(&self, hits: u64) -> Measure {
        let runs = self.tally.runs();
        let interval = Some(interval::wilson(hits, runs).map(interval::exactly));
        self.measure(Estimate { value: Fraction::new(hits.into(), runs.into()), interval }, true)
    }

    pub fn mean_final(&self) -> Option<Measure> {
        let mean = self.tally.finals.moments.mean(ALPHA)?.over(self.currency.per_dollar());
        Some(self.measure(mean, self.tally.finals.is_reliable()))
    }

    pub fn mean_days_to_win(&self) -> Option<Measure> {
        Some(self.measure(self.tally.days_to_win.mean(ALPHA)?, self.won >= FEWEST_WINS))
    }

    /// Only the median has an interval.
    pub fn quantile(&self, percent: u64) -> Option<Measure> {
        let at = |rank| Some(self.currency.dollars(&sketch::at_rank(&self.buckets, rank)?.value));
        let ranks = interval::median_ranks(self.tally.runs()).filter(|_| percent == 50);
        let interval = ranks.and_then(|[low, high]| Some([at(low)?, at(high)?]));
        let value = at(rank(percent, self.tally.runs()))?;
        let mut measure = self.measure(Estimate { value, interval }, true);
        if let Some([_, high]) = measure.bounds.as_mut().filter(|_| self.has_luck) {
            // A median is known only to 0.1%, however narrow its interval.
            *high += high.abs() / whole(1000);
        }
        Some(measure)
    }
}
