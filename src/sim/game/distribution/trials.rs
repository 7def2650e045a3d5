//! [`LuckTrial`]: what to count of a draw, to test a ledger's luck against its chances.

use super::{Distribution, chance_above};
use crate::base::money::CEILING_CENTS;

/// With more outcomes than this, each is too rare to be counted by itself.
const MOST_COUNTED: u64 = 100;
/// The shares of the outcomes that are counted together where there are more.
const COUNTED_SHARES: [f64; 3] = [0.1, 0.9, 0.5];
/// The moves of a price that are counted: those past so many standard deviations from the mean one.
const COUNTED_MOVES: [(f64, &str); 5] = [
    (0.0, "better than its mean move"),
    (1.0, "better than its mean move by a standard deviation"),
    (-1.0, "worse than its mean move by a standard deviation"),
    (2.0, "better than its mean move by two standard deviations"),
    (-2.0, "worse than its mean move by two standard deviations"),
];
/// A price that is multiplied keeps fractions of a cent, which blur moves of fewer cents than this.
const LEAST_SPREAD: f64 = 5.0;

/// Something that a draw brought about, or did not.
pub struct LuckTrial {
    /// As in "6 came up as `die`".
    pub what: String,
    pub chance: f64,
    pub came_about: bool,
}

impl Distribution {
    /// The chance that it gives the same value as an `other` draw, if both have few values.
    pub fn chance_of_same(&self, other: &Self) -> Option<f64> {
        let in_both = |outcome: u64| {
            let value = self.first_value() + outcome as f64;
            let theirs = other.allows(value).then(|| (value - other.first_value()) as u64)?;
            Some(self.chance_of(&(outcome..outcome + 1)) * other.chance_of(&(theirs..theirs + 1)))
        };
        (self.outcomes().max(other.outcomes()) <= MOST_COUNTED)
            .then(|| (0..self.outcomes()).filter_map(in_both).sum())
    }

    /// What to count of the draw `name` that had this `value`. A continuous one lies on an edge only
    /// because it was rounded, from either side alike, so the caller says in turns that `ties_fall`.
    pub fn trials(&self, name: &str, value: f64, ties_fall: bool) -> Vec<LuckTrial> {
        let below = |edge: f64, chance: f64, counts_tie: bool| LuckTrial {
            what: format!("a number below {edge} came up as `{name}`"),
            chance,
            came_about: value < edge || counts_tie && value == edge,
        };
        let (first, count) = (self.first_value(), self.outcomes());
        match self {
            Self::Uniform => COUNTED_SHARES.map(|edge| below(edge, edge, ties_fall)).into(),
            Self::Normal => {
                let edges = [-2.0, 2.0, -1.0, 1.0, 0.0];
                edges.map(|edge| below(edge, chance_above(-edge), ties_fall)).into()
            }
            Self::Integer { .. } | Self::Pick { .. } if count > MOST_COUNTED => {
                let ends = COUNTED_SHARES.map(|share| (share * count as f64) as u64);
                ends.map(|end| below(first + end as f64, self.chance_of(&(0..end)), false)).into()
            }
            Self::Integer { .. } | Self::Pick { .. } => {
                let trial = |outcome: u64| LuckTrial {
                    what: format!("{} came up as `{name}`", first + outcome as f64),
                    chance: self.chance_of(&(outcome..outcome + 1)),
                    came_about: value == first + outcome as f64,
                };
                // Of two outcomes, the count of one is that of the other.
                (u64::from(count == 2)..count).map(trial).collect()
            }
            Self::Step { .. } | Self::Growth { .. } | Self::Recorded { .. } => Vec::new(),
        }
    }

    /// Whether a ledger shows it only by the price that it leads to.
    pub fn moves_a_price(&self) -> bool {
        matches!(self, Self::Step { .. } | Self::Growth { .. } | Self::Recorded { .. })
    }

    /// What to count of a move of the price `name` between two quotes, in cents.
    pub fn trials_of_move(&self, name: &str, before: f64, after: f64) -> Vec<LuckTrial> {
        let (mean, sd, adds) = match *self {
            Self::Step { mean, sd } => (mean, sd, true),
            Self::Growth { drift, volatility, .. } if before * volatility >= LEAST_SPREAD => {
                (drift, volatility, false)
            }
            _ => return Vec::new(),
        };
        let trial = |(deviations, words): (f64, &str)| {
            let step = mean + sd * deviations;
            // Half way between two quotes, so that rounding decides nothing.
            let edge = if adds { before + step } else { before * libm::exp(step) }.floor() + 0.5;
            let step = if adds { edge - before } else { libm::log(edge / before) };
            let above = chance_above((step - mean) / sd);
            let (chance, came_about) =
                if deviations < 0.0 { (1.0 - above, after < edge) } else { (above, after > edge) };
            let what = format!("the {name} did {words}");
            (0.0..=CEILING_CENTS as f64).contains(&edge).then_some(LuckTrial {
                what,
                chance,
                came_about,
            })
        };
        COUNTED_MOVES.into_iter().filter_map(trial).collect()
    }
}
