//! How the [`Runs`] of a tally give the [`Measure`] of each figure.

use num_traits::Zero;

use super::interval::{self, ALPHA, Estimate};
use super::sample::Entry;
use super::sketch::{self, Bucket};
use super::sum::Sum;
use super::tally::Distribution;
use super::{Context, Tally, rank};
use crate::base::money::{Amount, Fraction, ratio, whole};
use crate::sim::game::OwnValues;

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
    /// For a quantile, the edges of its bucket: what the sketch cannot tell from `value`.
    edges: Option<[Fraction; 2]>,
}

impl Measure {
    /// Whether the two are equal, as far as the sketches can tell.
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        match (&self.edges, &other.edges) {
            (Some(own), Some(other)) => own[0] <= other[1] && other[0] <= own[1],
            _ => self.value == other.value,
        }
    }
}

pub struct Runs<'a> {
    pub tally: &'a Tally,
    pub context: &'a Context,
    /// Those of final worth, in order.
    pub buckets: Vec<&'a Bucket>,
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
        Measure { value, interval, is_trusted: is_trusted || !self.has_luck, bounds, edges: None }
    }

    fn per_dollar(&self) -> i64 {
        self.context.currency.per_dollar()
    }

    pub fn bare(&self, value: Fraction) -> Measure {
        self.measure(Estimate::bare(value), true)
    }

    /// `amount` is in the game's smallest unit.
    pub fn money(&self, amount: Fraction) -> Measure {
        let (above, below) = amount.into_raw();
        self.bare(ratio(above, below * self.per_dollar()))
    }

    pub fn worth(&self, (_, worth): &Entry) -> Measure {
        self.bare(self.context.currency.dollars(worth))
    }

    pub fn mean(&self, sum: &Sum) -> Fraction {
        ratio(sum.total(), self.tally.runs())
    }

    pub fn rate(&self, hits: u64) -> Measure {
        let runs = self.tally.runs();
        let interval = self.has_luck.then(|| interval::wilson(hits, runs).map(interval::exactly));
        self.measure(Estimate { value: ratio(hits.into(), runs), interval }, true)
    }

    pub fn mean_final(&self) -> Option<Measure> {
        let mut mean = self.mean_of(&self.tally.finals, self.per_dollar())?;
        if let Some([low, _]) = &mut mean.bounds {
            *low -= self.disaster() * interval::unseen(ALPHA);
        }
        Some(mean)
    }

    /// The dollars that the mean final worth would lose if one more run lost all. A strategy that
    /// never stakes and always keeps its start has nothing to lose.
    pub fn disaster(&self) -> Fraction {
        let Self { tally, context, .. } = self;
        let keeps = |worth: &Amount| context.start.as_ref().is_none_or(|start| start == worth);
        let lowest = tally.finals.sample.lowest();
        let is_idle = tally.staked.total().is_zero()
            && tally.is_all_alike()
            && lowest.is_some_and(|(_, worth)| keeps(worth));
        if is_idle || !self.has_luck {
            return Fraction::zero();
        }
        let fall = self.mean(&tally.finals.sample.moments.sum) - whole(tally.floor().to_big());
        fall / whole(tally.runs()) / whole(self.per_dollar())
    }

    pub fn mean_days_to_win(&self) -> Option<Measure> {
        Some(self.measure(self.tally.days_to_win.mean(ALPHA)?, self.won >= FEWEST_WINS))
    }

    pub fn quantile(&self, percent: u64) -> Option<Measure> {
        self.quantile_of((&self.tally.finals, &self.buckets), self.per_dollar(), percent)
    }

    /// The mean and the median of the game's own figure number `index`.
    pub fn own(&self, index: usize) -> [Option<Measure>; 2] {
        let Some(values) = self.tally.own.get(index) else { return [None, None] };
        let median = self.quantile_of((values, &values.sketch.buckets()), OwnValues::SCALE, 50);
        [self.mean_of(values, OwnValues::SCALE), median]
    }

    fn mean_of(&self, Distribution { sample, .. }: &Distribution, scale: i64) -> Option<Measure> {
        Some(self.measure(sample.moments.mean(ALPHA)?.over(scale), sample.is_reliable()))
    }

    /// Only the median has an interval. It reaches to the outer edges of its buckets.
    fn quantile_of(
        &self,
        (values, buckets): (&Distribution, &[&Bucket]),
        scale: i64,
        percent: u64,
    ) -> Option<Measure> {
        let count = values.sample.moments.count;
        let scaled = |amount: Amount| ratio(amount.to_big(), scale);
        let edge = |rank, side: usize| {
            Some(scaled(values.edges(sketch::at_rank(buckets, rank)?)[side].clone()))
        };
        let ranks = interval::median_ranks(count).filter(|_| percent == 50);
        let interval = ranks.and_then(|[low, high]| Some([edge(low, 0)?, edge(high, 1)?]));
        let bucket = sketch::at_rank(buckets, rank(percent, count))?;
        let estimate = Estimate { value: scaled(bucket.value.clone()), interval };
        Some(Measure {
            edges: Some(values.edges(bucket).map(scaled)),
            ..self.measure(estimate, true)
        })
    }
}
