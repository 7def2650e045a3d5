//! [`Chances`]: all that is known of a strategy whose every possible run has been worked out.

use crate::base::money::{Fraction, parse_number};
use crate::base::total::Total;
use crate::sim::game::{End, Outcome};

/// What rounding may have done to a sum of chances, as a share of it.
const NOISE: f64 = 1e-12;

/// Money is in the game's smallest unit. A mean is missing where play that never ends has none.
#[derive(Clone, Debug)]
pub struct Chances {
    pub states: u64,
    pub rates: [f64; Outcome::ALL.len()],
    pub ends: [f64; End::ALL.len()],
    /// That of play which never ends, where there is no day limit. It counts as ended by the days.
    pub endless: f64,
    pub finals: Outcomes,
    /// Those of each of the game's own figures.
    pub own: Vec<Outcomes>,
    /// Only if it was asked for.
    pub drawdown: Option<f64>,
    pub days: Option<f64>,
    pub days_to_win: Option<f64>,
    pub staked: Option<f64>,
    pub corrected: Option<f64>,
    /// For each day from 0, the chances of being ruined and of having reached the target by then. It
    /// ends where next to no play goes on.
    pub by_day: Vec<[f64; 2]>,
}

/// The values that a figure can have, in rising order, each with its chance.
#[derive(Clone, Debug)]
pub struct Outcomes(pub Vec<(f64, f64)>);

impl Outcomes {
    /// Values that are no number are left out, and the figures are those of the others.
    pub fn new(all: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut all = Vec::from_iter(all.filter(|(value, _)| value.is_finite()));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let merged =
            |same: &[(f64, f64)]| (same[0].0, Total::of(same.iter().map(|(_, chance)| *chance)));
        Self(all.chunk_by(|one, next| one.0 == next.0).map(merged).collect())
    }

    fn mean_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        let weighted = Total::of(self.0.iter().map(|&(value, chance)| chance * term(value)));
        weighted / Total::of(self.0.iter().map(|(_, chance)| *chance))
    }

    /// How far the mean is above `level`. That is 0 where rounding could explain the rest.
    pub fn mean_above(&self, level: f64) -> f64 {
        let gap = self.mean_of(|value| value - level);
        if gap.abs() <= 10.0 * NOISE * self.mean_of(|value| (value - level).abs()) {
            0.0
        } else {
            gap
        }
    }

    pub fn deviation(&self) -> f64 {
        let mean = self.mean_of(|value| value);
        if self.0.len() == 1 {
            0.0
        } else {
            self.mean_of(|value| (value - mean) * (value - mean)).sqrt()
        }
    }

    /// The lowest value that at least `percent` of the runs do not pass.
    pub fn quantile(&self, percent: u64) -> Option<f64> {
        let all = Total::of(self.0.iter().map(|(_, chance)| *chance));
        let (wanted, mut below) = (all * (percent as f64 / 100.0 - NOISE), Total::default());
        let reaches = |(_, chance): &&(f64, f64)| {
            below.add(*chance);
            below.value() >= wanted
        };
        self.0.iter().find(reaches).map(|(value, _)| *value)
    }
}

/// `value` to the twelve digits that rounding has left alone, so that a fair coin's half is a half.
pub fn trusted_digits(value: f64) -> Fraction {
    parse_number(&format!("{value:.11e}")).unwrap_or_default()
}
