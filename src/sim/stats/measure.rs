//! How the [`Runs`] of a tally give the [`Measure`] of each figure.

use num_traits::Zero;

use super::figure::OWN_PERCENTILES;
use super::interval::{self, ALPHA, Estimate};
use super::sample::RunAmount;
use super::sketch::{self, Bucket};
use super::sum::{Moments, Sum};
use super::tally::Spread;
use super::unseen::Unseen;
use super::{Contender, Context, Tally, rank};
use crate::base::money::{Amount, Fraction, compare, minus, over, plus, ratio, to_f64};
use crate::sim::game::{End, Outcome, OwnValues, Prospects};

/// The days of fewer wins than this may all be alike by chance.
const FEWEST_WINS: u64 = 20;

/// One figure of one strategy. Money is in dollars, and rates run from 0 to 1.
/// A sweep holds thousands of them, so what only some have is boxed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    pub value: Fraction,
    /// False for a mean that a few runs decide.
    pub is_trusted: bool,
    /// `None` without luck, where the value is all that the figure may be.
    doubt: Option<Box<Doubt>>,
    /// For a quantile whose bucket has several runs, its edges: what the sketch cannot tell from
    /// `value`.
    edges: Option<Box<[Fraction; 2]>>,
}

/// What luck leaves open of a figure.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Doubt {
    interval: Option<[Fraction; 2]>,
    bounds: Option<[Fraction; 2]>,
}

impl Measure {
    /// A figure that luck has no part in.
    pub(super) fn exact(value: Fraction) -> Self {
        Self { value, is_trusted: true, doubt: None, edges: None }
    }

    /// The 95% interval, as it is shown.
    pub fn interval(&self) -> Option<&[Fraction; 2]> {
        self.doubt.as_ref()?.interval.as_ref()
    }

    /// All that the figure may truly be. Without these, no claim can rest on it.
    pub fn bounds(&self) -> Option<[&Fraction; 2]> {
        match &self.doubt {
            Some(doubt) => Some(doubt.bounds.as_ref()?.each_ref()),
            None => Some([&self.value; 2]),
        }
    }

    fn edges(&self) -> [&Fraction; 2] {
        self.edges.as_deref().map_or([&self.value; 2], <[_; 2]>::each_ref)
    }

    /// Whether the two are equal, as far as the sketches can tell.
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        let (own, other) = (self.edges(), other.edges());
        compare(own[0], other[1]).is_le() && compare(other[0], own[1]).is_le()
    }
}

/// A tally with all that is known of its game and its strategy.
pub struct Runs<'a> {
    pub tally: &'a Tally,
    pub context: &'a Context,
    /// Those of final worth, in order.
    pub buckets: Vec<&'a Bucket>,
    pub prospects: Prospects,
    pub unseen: Unseen,
    pub has_luck: bool,
    pub won: u64,
    pub lost: u64,
    pub ruined: u64,
    /// Whether money is taken out.
    withdraws: bool,
}

impl<'a> Runs<'a> {
    /// `None` without runs.
    pub fn new(tally: &'a Tally, context: &'a Context, contender: Contender) -> Option<Self> {
        let may_differ = context.game_has_luck || contender.has_luck || !tally.is_all_alike();
        Some(Self {
            tally,
            context,
            buckets: tally.finals.sketch.buckets(),
            prospects: contender.prospects,
            unseen: Unseen::new(tally, context, &contender.prospects)?,
            has_luck: may_differ && !context.runs_overlap(),
            won: tally.with_outcome(Outcome::Won),
            lost: tally.with_outcome(Outcome::Lost),
            ruined: tally.with_end(End::Ruin),
            withdraws: contender.withdraws || context.has_income(tally),
        })
    }

    fn measure(&self, Estimate { value, interval }: Estimate, is_trusted: bool) -> Measure {
        let doubt = self
            .has_luck
            .then(|| Box::new(Doubt { bounds: interval.clone().filter(|_| is_trusted), interval }));
        Measure { value, is_trusted: is_trusted || !self.has_luck, doubt, edges: None }
    }

    fn per_dollar(&self) -> i64 {
        self.context.currency.per_dollar()
    }

    /// A figure that has no interval.
    pub fn bare(&self, value: Fraction) -> Measure {
        self.measure(Estimate::bare(value), true)
    }

    /// `amount` is in the game's smallest unit.
    pub fn money(&self, amount: Fraction) -> Measure {
        self.bare(over(amount, self.per_dollar()))
    }

    pub fn worth(&self, (_, worth): &RunAmount) -> Measure {
        self.bare(self.context.currency.dollars(worth))
    }

    /// `sum` over the number of runs.
    pub fn mean(&self, sum: &Sum) -> Fraction {
        ratio(sum.total(), self.tally.runs())
    }

    /// The share of the runs that `hits` are, with Wilson's interval.
    pub fn rate(&self, hits: u64) -> Measure {
        let runs = self.tally.runs();
        let interval = self.has_luck.then(|| interval::wilson(hits, runs).map(interval::exactly));
        self.measure(Estimate { value: ratio(hits.into(), runs), interval }, true)
    }

    /// The mean of `moments` over `scale`, with an interval only where one would be shown.
    fn estimate(&self, moments: &Moments, scale: i64) -> Option<Estimate> {
        if self.has_luck {
            return Some(moments.mean(ALPHA)?.over(scale));
        }
        let below = i128::from(moments.count) * i128::from(scale);
        (below > 0).then(|| Estimate::bare(ratio(moments.sum.total(), below)))
    }

    pub fn mean_final(&self) -> Option<Measure> {
        let estimate = self.estimate(&self.tally.finals.sample.moments, self.per_dollar())?;
        let mut mean = self.measure(estimate, self.unseen.is_mean_reliable);
        if let Some([low, high]) = mean.doubt.as_mut().and_then(|doubt| doubt.bounds.as_mut()) {
            let [below, above] = self.unseen.allowance(ALPHA);
            (*low, *high) = (minus(low, &below), plus(high, &above));
        }
        Some(mean)
    }

    pub fn mean_drawdown(&self) -> Measure {
        let Tally { drawdown, .. } = self.tally;
        let estimate = self.tally.products().and_then(|products| {
            let (count, squares) = (self.tally.runs(), products.drawdown_squared.clone());
            self.estimate(&Moments { count, sum: drawdown.clone(), squares }, self.per_dollar())
        });
        let Some(estimate) = estimate else { return self.money(self.mean(drawdown)) };
        let mut mean = self.measure(estimate, true);
        if let Some(doubt) = &mut mean.doubt {
            // The runs that decide the mean worth, or a loss that none met, decide this too.
            let [loss, _] = self.unseen.allowance(ALPHA);
            let bounds = doubt.bounds.take().filter(|_| self.unseen.is_mean_reliable);
            doubt.bounds = bounds.map(|[low, high]| [low, plus(&high, &loss)]);
        }
        mean
    }

    /// All gains over all stakes, with the interval of a ratio by the delta method. `None` without
    /// a stake, or where a change of worth is not all gain.
    pub fn yield_on_stakes(&self) -> Option<Estimate> {
        let start = self.context.start.as_ref().filter(|_| !self.context.has_flows)?.to_big();
        let stakes = Some(self.tally.staked.total()).filter(|stakes| !stakes.is_zero())?;
        let Moments { count: runs, sum: finals, squares } = &self.tally.finals.sample.moments;
        let gains = finals.total() - &start * runs;
        let value = ratio(gains.clone(), stakes.clone());
        let products = self.tally.products().filter(|_| self.has_luck && *runs > 1);
        let interval = products.and_then(|products| {
            let gains_squared = squares.total() - (finals.total() + &gains) * &start;
            let staked_by_gain = products.staked_by_final.total() - &start * &stakes;
            // The sum of (gain - yield * staked)^2 over the runs, times stakes^2 to keep it whole.
            let scatter = gains_squared * stakes.pow(2) - 2 * staked_by_gain * &gains * &stakes
                + products.staked_squared.total() * gains.pow(2);
            let variance = to_f64(&Fraction::new_raw(scatter * runs, stakes.pow(4) * (runs - 1)));
            let reach = variance.sqrt() * interval::student(ALPHA, runs - 1);
            let reach = reach.is_finite().then(|| interval::exactly(reach))?;
            Some([minus(&value, &reach), plus(&value, &reach)])
        });
        Some(Estimate { value, interval })
    }

    /// The share of the runs that paid every withdrawal, if there are any.
    pub fn success_rate(&self) -> Option<Measure> {
        self.withdraws.then(|| self.rate(self.tally.runs() - self.ruined))
    }

    pub fn mean_days_to_win(&self) -> Option<Measure> {
        Some(self.measure(self.tally.days_to_win.mean(ALPHA)?, self.won >= FEWEST_WINS))
    }

    /// Of final worth.
    pub fn quantile(&self, percent: u64) -> Option<Measure> {
        self.quantile_of(&self.tally.finals, &self.buckets, self.per_dollar(), percent)
    }

    /// The mean and the median of the game's own figure number `index`.
    pub fn own(&self, index: usize) -> [Option<Measure>; 2] {
        let Some(values) = self.tally.own.get(index) else { return [None, None] };
        let median = self.quantile_of(values, &values.sketch.buckets(), OwnValues::SCALE, 50);
        [self.mean_of(values, OwnValues::SCALE), median]
    }

    /// Its [`OWN_PERCENTILES`].
    pub fn own_percentiles(&self, index: usize) -> [Option<Measure>; OWN_PERCENTILES.len()] {
        let Some(values) = self.tally.own.get(index) else { return Default::default() };
        let buckets = values.sketch.buckets();
        OWN_PERCENTILES.map(|percent| self.quantile_of(values, &buckets, OwnValues::SCALE, percent))
    }

    fn mean_of(&self, Spread { sample, .. }: &Spread, scale: i64) -> Option<Measure> {
        Some(self.measure(self.estimate(&sample.moments, scale)?, sample.is_reliable()))
    }

    /// Only the median has an interval. It reaches to the outer edges of its buckets.
    fn quantile_of(
        &self,
        values: &Spread,
        buckets: &[&Bucket],
        scale: i64,
        percent: u64,
    ) -> Option<Measure> {
        let count = values.sample.moments.count;
        let scaled = |amount: Amount| ratio(amount.to_big(), scale);
        let edge = |rank, side: usize| {
            Some(scaled(values.edges(sketch::at_rank(buckets, rank)?)[side].clone()))
        };
        let ranks = interval::median_ranks(count).filter(|_| percent == 50 && self.has_luck);
        let interval = ranks.and_then(|[low, high]| Some([edge(low, 0)?, edge(high, 1)?]));
        let bucket = sketch::at_rank(buckets, rank(percent, count))?;
        let estimate = Estimate { value: scaled(bucket.value.clone()), interval };
        Some(Measure {
            edges: (bucket.count > 1).then(|| Box::new(values.edges(bucket).map(scaled))),
            ..self.measure(estimate, true)
        })
    }
}
