//! Whether what a strategy did on a record of the past is more than luck.
//!
//! More runs do not make a record longer, so neither test rests on their number. An [`Edge`] is
//! judged on the recorded bets, and [`Timing`] by the place of the result among its shuffles.

use std::collections::BTreeMap;

use super::gaffke;
use super::interval::ALPHA;
use crate::base::money::Fraction;

#[derive(Clone, Debug)]
pub struct LuckTest {
    pub strategy: String,
    pub finding: Finding,
}

#[derive(Clone, Debug)]
pub enum Finding {
    Edge(Edge),
    Timing(Timing),
}

impl Finding {
    /// Takes in the same test of a later span of the record.
    pub fn join(&mut self, later: Self) {
        match (self, later) {
            (Self::Edge(own), Self::Edge(later)) => {
                later.gains.into_iter().for_each(|(it, n)| *own.gains.entry(it).or_default() += n)
            }
            (Self::Timing(own), Self::Timing(later)) => {
                // The later span started with the real worth, of which each shuffle had a share.
                let earlier = own.actual.max(0.01);
                for (at, own) in own.shuffled.iter_mut().enumerate() {
                    *own = *own / earlier * later.shuffled.get(at).unwrap_or(&later.actual);
                }
                own.profit += later.profit;
                own.actual = later.actual;
            }
            _ => {}
        }
    }
}

/// The gain per dollar staked, on each row on which a strategy bet.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// How often each gain was made, by its bits.
    gains: BTreeMap<u64, u64>,
    /// The least and the most that a dollar can gain.
    payouts: [f64; 2],
}

impl Edge {
    pub fn new(payouts: [f64; 2]) -> Self {
        Self { gains: BTreeMap::new(), payouts }
    }

    pub fn add(&mut self, gain: f64) {
        *self.gains.entry(gain.to_bits()).or_default() += 1;
    }

    fn sample(&self) -> impl Iterator<Item = (f64, u64)> {
        self.gains.iter().map(|(&bits, &times)| (f64::from_bits(bits), times))
    }

    pub fn bets(&self) -> u64 {
        self.gains.values().sum()
    }

    pub fn mean(&self) -> f64 {
        let total: f64 = self.sample().map(|(gain, times)| gain * times as f64).sum();
        total / self.bets().max(1) as f64
    }

    /// The 95% interval of the true mean.
    pub fn interval(&self) -> [f64; 2] {
        [(1.0, self.payouts[0]), (-1.0, self.payouts[1])].map(|(sign, extreme)| {
            let sample = Vec::from_iter(self.sample().map(|(gain, times)| (sign * gain, times)));
            let floor = sample.iter().map(|(gain, _)| *gain).fold(sign * extreme, f64::min);
            sign * gaffke::lower_bound(&sample, floor, ALPHA / 2.0)
        })
    }

    pub fn is_shown(&self) -> bool {
        self.interval()[0] > 0.0
    }
}

/// A strategy's final worth on the record, and on each shuffle of it, in dollars.
#[derive(Clone, Debug)]
pub struct Timing {
    pub actual: f64,
    pub shuffled: Vec<f64>,
    /// What the record's run gained, deposits aside.
    pub profit: f64,
}

impl Timing {
    pub fn rank(&self) -> Rank {
        let as_good = self.shuffled.iter().filter(|&&worth| worth >= self.actual).count();
        Rank { as_good: as_good as u32, shuffles: self.shuffled.len() as u32 }
    }
}

/// Where a result stands among those on shuffles.
#[derive(Clone, Copy, Debug)]
pub struct Rank {
    /// The shuffles that did at least as well.
    pub as_good: u32,
    pub shuffles: u32,
}

impl Rank {
    /// The record counts as one more shuffle, which makes this exact for any number of them.
    pub fn p_value(self) -> Fraction {
        Fraction::new((self.as_good + 1).into(), (self.shuffles + 1).into())
    }

    /// Whether luck is ruled out, with one chance of error shared among so many `tests`.
    pub fn is_significant(self, tests: usize) -> bool {
        f64::from(self.as_good + 1) * tests as f64 <= ALPHA * f64::from(self.shuffles + 1)
    }

    /// Whether any result could be.
    pub fn has_enough_shuffles(self, tests: usize) -> bool {
        Self { as_good: 0, ..self }.is_significant(tests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_at_short_odds_is_no_edge_until_it_is_long() {
        // The chance of n wins at fair odds of 1.05 is 1.05^-n, which falls below 2.5% at n = 76.
        let is_shown = |wins| {
            let mut edge = Edge::new([-1.0, 0.05]);
            (0..wins).for_each(|_| edge.add(0.05));
            edge.is_shown()
        };
        assert_eq!([20, 73, 78].map(is_shown), [false, false, true]);
    }

    #[test]
    fn ties_count_against_the_record_and_spans_compound() {
        let span =
            |actual, shuffled: [f64; 3]| Timing { actual, shuffled: shuffled.into(), profit: 0.0 };
        let first = span(200.0, [100.0, 200.0, 400.0]);
        assert_eq!(first.rank().p_value(), Fraction::new(3.into(), 4.into()));
        let mut joined = Finding::Timing(first);
        joined.join(Finding::Timing(span(300.0, [400.0, 100.0, 200.0])));
        let Finding::Timing(Timing { actual, shuffled, .. }) = joined else { panic!() };
        assert_eq!((actual, shuffled), (300.0, vec![200.0, 100.0, 400.0]));
    }
}
