//! Exact, mergeable tallies of runs, and the figures that follow from them.
//!
//! A [`Score`] gathers a strategy's runs in whole numbers, so neither their order nor their split
//! among threads and shards can show. A [`Summary`] is what the scores say, and
//! [`Claims`] decide which of it is more than luck.

mod checkpoint;
mod claims;
mod closing_line;
mod comparison;
mod context;
mod edge;
mod figure;
mod forfeit;
mod gaffke;
mod interval;
mod luck_test;
mod measure;
mod paired;
mod paths;
mod record;
mod row;
mod sample;
mod shortfall;
mod sketch;
mod sum;
mod summary;
mod tally;
mod timing;
mod unseen;
mod warnings;

use serde::{Deserialize, Serialize};

pub use crate::sim::game::Unit;
pub use claims::{Claims, Grounds, OnAverage, OnRecord, Verdict};
pub use closing_line::ClosingLine;
pub use comparison::{Comparison, Difference};
pub use context::{Contender, Context};
pub use edge::{Edge, Event};
pub use figure::Figure;
pub use forfeit::{Forfeit, settle};
pub use interval::Estimate;
pub use luck_test::{Finding, LuckTest};
pub use measure::Measure;
pub use paired::Paired;
pub use paths::Paths;
pub use record::Record;
pub use row::{NotableRun, Row};
pub use shortfall::Shortfall;
pub use summary::Summary;
pub use tally::Tally;
pub use timing::{Rank, Scores, Timing, TimingScore};
pub use warnings::{NO_BET_GAINS, joined, listed, quoted};

/// The quantiles of worth that bands give, in percent.
const PERCENTILES: [u64; 5] = [5, 25, 50, 75, 95];

/// All that is kept of one strategy's runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    pub label: String,
    pub tally: Tally,
    /// Against the first strategy, whose own is not read.
    pub paired: Paired,
    /// Against the second strategy, the third and so on, as far as one may become the baseline.
    pub reserves: Vec<Paired>,
    pub paths: Paths,
    /// Once this is set, the rest means nothing: see [`settle`].
    pub forfeit: Option<Forfeit>,
}

impl Score {
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    /// Takes in other runs of the same strategy.
    pub fn merge(&mut self, other: Self) {
        self.tally.merge(other.tally);
        self.paired.merge(other.paired);
        self.reserves.resize_with(self.reserves.len().max(other.reserves.len()), Paired::default);
        self.reserves.iter_mut().zip(other.reserves).for_each(|(own, more)| own.merge(more));
        self.paths.merge(other.paths);
        self.forfeit = self.forfeit.take().into_iter().chain(other.forfeit).min();
    }
}

/// The furthest that any win rate's interval reaches to either side.
pub fn widest_half_width(scores: &[Score]) -> f64 {
    let standing = scores.iter().filter(|score| score.forfeit.is_none());
    standing.map(|score| score.tally.win_rate_half_width()).fold(0.0, f64::max)
}

/// The rank, from 1, of the quantile `percent` among `count` values.
fn rank(percent: u64, count: u64) -> u64 {
    (percent * count).div_ceil(100)
}

#[cfg(test)]
pub mod tests;
