//! Claims on a mean: that a strategy makes money, loses it or breaks even.
//!
//! Where the rules give each bet's edge, they decide. Otherwise the runs do, with room left for the
//! largest prize and the deepest debt that they may have missed.

use num_traits::{Signed, Zero};

use super::Claims;
use crate::base::money::{Amount, Fraction, to_f64, whole};
use crate::sim::game::Expected;
use crate::sim::stats::gaffke;
use crate::sim::stats::measure::Runs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnAverage {
    Gains,
    Loses,
    Even,
    Undecided,
}

impl OnAverage {
    /// The word in the column `on_average`.
    pub fn name(self) -> &'static str {
        ["gains", "loses", "even", "undecided"][self as usize]
    }
}

/// What settles a claim on a mean, or keeps it open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grounds {
    Rules,
    Runs,
    /// The runs lost money, but less than one prize that they missed would bring.
    UnseenPrize,
    /// The runs made money, but less than one loss that they missed would take.
    UnseenLoss,
}

impl Claims {
    /// What `runs` do to the starting money, as one of these claims.
    pub(in crate::sim::stats) fn on_average(self, runs: &Runs) -> (OnAverage, Grounds) {
        let context = runs.context;
        // More runs do not make a record longer, and money paid in is no gain.
        let is_judged = context.record.is_none() && !context.has_flows;
        let Some(start) = context.start.as_ref().filter(|_| is_judged) else {
            return (OnAverage::Undecided, Grounds::Runs);
        };
        let expected = runs.prospects.expected;
        if !runs.has_luck || runs.unseen.is_idle {
            let signs = [OnAverage::Loses, OnAverage::Even, OnAverage::Gains];
            let worth = runs.tally.finals.sample.lowest().map_or(start, |(_, worth)| worth);
            return (signs[(worth.cmp(start) as i8 + 1) as usize], Grounds::Runs);
        }
        if let Some(proved) = expected.and_then(|expected| proved(&expected, runs)) {
            return (proved, Grounds::Rules);
        }
        match self.shown(runs, start) {
            (OnAverage::Gains, _) if expected.is_some_and(|expected| !expected.may_gain()) => {
                (OnAverage::Undecided, Grounds::Runs)
            }
            shown => shown,
        }
    }

    /// What the runs alone show.
    fn shown(self, runs: &Runs, start: &Amount) -> (OnAverage, Grounds) {
        let (currency, alpha) = (runs.context.currency, self.alpha());
        let mean = runs.tally.finals.sample.moments.mean(alpha);
        let interval = mean.and_then(|mean| mean.over(currency.per_dollar()).interval);
        let Some([low, high]) = interval else { return (OnAverage::Undecided, Grounds::Runs) };
        let (level, [below, above]) = (currency.dollars(start), runs.unseen.allowance(alpha));
        let [gains, loses] = match runs.unseen.is_mean_reliable {
            true => [&low - below > level, &high + above < level],
            false => {
                [false, true].map(|is_loss| self.is_shown_whatever_the_tail(runs, start, is_loss))
            }
        };
        let (middle, [fall, rise]) = ((&low + &high) / whole(2), &runs.unseen.one_run);
        let riding = currency.dollars(&Amount::truncated(runs.prospects.riding));
        match () {
            () if gains && riding.is_positive() && &low - riding <= level => {
                (OnAverage::Undecided, Grounds::Runs)
            }
            () if gains => (OnAverage::Gains, Grounds::Runs),
            () if loses => (OnAverage::Loses, Grounds::Runs),
            () if low > level && &middle - fall <= level => {
                (OnAverage::Undecided, Grounds::UnseenLoss)
            }
            () if high < level && &middle + rise >= level => {
                (OnAverage::Undecided, Grounds::UnseenPrize)
            }
            () => (OnAverage::Undecided, Grounds::Runs),
        }
    }

    /// By Gaffke's bound. A heavy tail has no ceiling that could be assumed.
    fn is_shown_whatever_the_tail(self, runs: &Runs, start: &Amount, is_loss: bool) -> bool {
        let (sign, bound) = match runs.prospects.ceiling {
            _ if !is_loss => (1.0, to_f64(&runs.unseen.floor)),
            Some(ceiling) => (-1.0, ceiling),
            None => return false,
        };
        let sample = runs.tally.finals.cautious_sample(sign);
        gaffke::is_above(&sample, sign * bound, sign * start.to_f64(), self.alpha() / 2.0)
    }

    /// The least that the mean final worth of `runs` may be, in the game's smallest unit.
    pub(in crate::sim::stats) fn least_mean(self, runs: &Runs) -> Fraction {
        let (sample, floor) = (runs.tally.finals.cautious_sample(1.0), to_f64(&runs.unseen.floor));
        let least = gaffke::lower_bound(&sample, floor, self.alpha() / 2.0).floor();
        Fraction::from_float(least).unwrap_or_else(|| runs.unseen.floor.clone())
    }
}

/// No system changes the sign of an edge: the mean gain is the edge times the mean stakes.
fn proved(expected: &Expected, runs: &Runs) -> Option<OnAverage> {
    let [staked, days] = [&runs.tally.staked, &runs.tally.days].map(|sum| to_f64(&runs.mean(sum)));
    let [least, most] = expected.gain(staked, days);
    match (expected.may_gain(), expected.may_lose()) {
        (false, false) if expected.rounding.is_zero() => Some(OnAverage::Even),
        (false, _) if most < 0.0 => Some(OnAverage::Loses),
        // The stakes are those of a sample, so the edge must be worth twice what rounding can take.
        (true, false) if least > expected.rounding * days => Some(OnAverage::Gains),
        _ => None,
    }
}
