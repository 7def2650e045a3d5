//! Whether a record of bets shows an edge.

use std::collections::BTreeMap;

use super::gaffke;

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

    /// Takes in the bets of a later span of the record.
    pub fn join(&mut self, later: Self) {
        for (gain, times) in later.gains {
            *self.gains.entry(gain).or_default() += times;
        }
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

    /// The interval that misses the true mean with the chance `alpha`.
    pub fn interval(&self, alpha: f64) -> [f64; 2] {
        [(1.0, self.payouts[0]), (-1.0, self.payouts[1])].map(|(sign, extreme)| {
            let sample = Vec::from_iter(self.sample().map(|(gain, times)| (sign * gain, times)));
            let floor = sample.iter().map(|(gain, _)| *gain).fold(sign * extreme, f64::min);
            sign * gaffke::lower_bound(&sample, floor, alpha / 2.0)
        })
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
            edge.interval(0.05)[0] > 0.0
        };
        assert_eq!([20, 73, 78].map(is_shown), [false, false, true]);
    }
}
