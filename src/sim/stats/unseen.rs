//! What the runs of a strategy may have missed, and how far that could move their mean.

use num_traits::Zero;

use super::interval::{self, ALPHA, exactly};
use super::sum::Moments;
use super::{Context, Tally};
use crate::base::money::{
    Amount, CEILING_CENTS, Fraction, minus, over, plus, ratio, times, to_f64, whole,
};
use crate::sim::game::{Expected, Prospects};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unseen {
    /// The lowest final worth that is allowed for, in the game's smallest unit.
    pub floor: Fraction,
    /// Whether the strategy stayed out of every run, in a game that then leaves its money alone.
    pub is_idle: bool,
    /// False where a few runs decide the mean, whether they were met or not.
    pub is_mean_reliable: bool,
    /// The dollars that the mean would fall if one more run ended at the floor, and rise if one
    /// ended at the ceiling.
    pub one_run: [Fraction; 2],
    /// The dollars that it can fall and rise in all, where the bets' edges say.
    most: [Option<Fraction>; 2],
}

impl Unseen {
    /// `None` without runs.
    pub fn new(tally: &Tally, context: &Context, prospects: &Prospects) -> Option<Self> {
        let sample = &tally.finals.sample;
        let ((_, lowest), (_, highest)) = (sample.lowest()?, sample.highest()?);
        let start = context.start.as_ref().unwrap_or(lowest);
        let is_left_alone = match prospects.expected {
            Some(expected) => expected.per_day == [0.0; 2],
            None => prospects.floor == prospects.ceiling && prospects.prize == 0.0,
        };
        let is_idle = is_left_alone
            && tally.staked.total().is_zero()
            && tally.is_all_alike()
            && lowest == start;
        let [floor, ceiling] = match is_idle {
            true => [start, start].map(|start| whole(start.to_big())),
            false => extremes(prospects, start, [lowest, highest]),
        };
        let (mean, per_dollar) =
            (ratio(sample.moments.sum.total(), tally.runs()), context.currency.per_dollar());
        let distances = [minus(&mean, &floor), minus(&ceiling, &mean)];
        let one_run = distances.map(|distance| over(distance, tally.runs() * per_dollar as u64));
        let expected =
            prospects.expected.filter(|expected| context.start.is_some() && !expected.rides);
        let gap =
            expected.map(|expected| Gap::new(&expected, tally, to_f64(&mean) - start.to_f64()));
        let most = [0, 1].map(|side| Some(exactly(gap?.most[side]? / per_dollar as f64)));
        let is_mean_reliable = sample.is_reliable() && !gap.is_some_and(|gap| gap.is_too_wide);
        Some(Self { floor, is_idle, is_mean_reliable, one_run, most })
    }

    /// The dollars by which the true mean may lie below and above an interval that misses with the
    /// chance `alpha`, through runs of a kind that the sample has none of.
    pub fn allowance(&self, alpha: f64) -> [Fraction; 2] {
        let runs = interval::unseen(alpha);
        [0, 1].map(|side| {
            let by_extreme = times(&self.one_run[side], &runs);
            self.most[side].clone().filter(|most| *most < by_extreme).unwrap_or(by_extreme)
        })
    }
}

/// The floor and the ceiling of the rules, or else those that are assumed: that a run may lose all
/// and owe a day's debt, and may gain twice what any run gained or lost, and a day's prize besides.
fn extremes(prospects: &Prospects, start: &Amount, seen: [&Amount; 2]) -> [Fraction; 2] {
    let [lowest, highest] = seen;
    let ceiling = match prospects.ceiling {
        Some(ceiling) => exactly(ceiling),
        // The one streak that pays for all the rest leaves no trace in a sample that missed it.
        None if prospects.compounds && highest <= start => whole(CEILING_CENTS),
        None => {
            let furthest = (highest - start).abs().max((lowest - start).abs());
            plus(&whole(start.to_big() + furthest.to_big() * 2), &exactly(prospects.prize))
        }
    };
    let [lowest, highest] = seen.map(|worth| whole(worth.to_big()));
    [exactly(prospects.floor.unwrap_or(-prospects.debt)).min(lowest), ceiling.max(highest)]
}

/// How the mean gain of the runs stands to what the bets' edges make of their stakes.
#[derive(Clone, Copy)]
struct Gap {
    /// How far the true mean can be below and above that of the runs.
    most: [Option<f64>; 2],
    /// Whether luck cannot explain it, so that the runs have missed what decides the mean.
    is_too_wide: bool,
}

impl Gap {
    fn new(expected: &Expected, tally: &Tally, gain: f64) -> Self {
        let [staked, days] =
            [&tally.staked, &tally.days].map(|sum| to_f64(&ratio(sum.total(), tally.runs())));
        let [least, most] = expected.gain(staked, days);
        let deviation = tally.finals.sample.moments.deviation().map_or(0.0, |sd| to_f64(&sd));
        // Twice the reach of the mean's interval.
        let reach = |sd: f64| 2.0 * interval::normal(ALPHA) * sd / (tally.runs() as f64).sqrt();
        let by_luck = reach(deviation) + Expected::TOLERANCE * (staked + days);
        let (below, above) = (gain - least, most - gain);
        // The mean of the stakes is luck too, and near a target far more so than that of the worth.
        let [luck_below, luck_above] =
            expected.per_stake.map(|edge| by_luck + edge.abs() * reach(stakes_deviation(tally)));
        // Runs that were missed would have staked more too, which only an edge of their sign heeds.
        let limit = |gap: f64, is_open: bool| (gap <= by_luck || !is_open).then_some(gap.max(0.0));
        Self {
            most: [limit(below, expected.may_lose()), limit(above, expected.may_gain())],
            is_too_wide: below < -luck_below || above < -luck_above,
        }
    }
}

/// 0 where a shard of an earlier format does not tell.
fn stakes_deviation(tally: &Tally) -> f64 {
    let deviation = tally.products().and_then(|products| {
        let (sum, squares) = (tally.staked.clone(), products.staked_squared.clone());
        Moments { count: tally.runs(), sum, squares }.deviation()
    });
    deviation.map_or(0.0, |deviation| to_f64(&deviation))
}
