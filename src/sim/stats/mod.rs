//! Exact, mergeable tallies of runs, and the figures that follow from them.
//!
//! A [`Score`] gathers a strategy's runs in whole numbers, so neither their order nor their split
//! among threads and shards can show: its [`Tally`], its [`Paired`] differences and its [`Paths`].
//! A [`Summary`] is what the scores say in their [`Context`]. It has a [`Row`] for each strategy, with a
//! [`Measure`] of each [`Figure`], and a [`Comparison`] of each with the first. A [`LuckTest`] is the
//! evidence of a record of the past, and [`Claims`] decide which of all this is more than luck. An exact
//! answer has [`Chances`] in place of a tally.

mod account;
mod chances;
mod checkpoint;
mod claims;
mod closing_line;
mod comparison;
mod context;
mod dates;
mod edge;
mod exact_row;
mod figure;
mod figure_table;
mod figures;
mod gaffke;
mod interval;
mod luck_test;
mod measure;
mod own_measure;
mod paired;
mod paths;
mod record;
mod review;
mod row;
mod sample;
mod score;
mod shortfall;
mod sketch;
mod sum;
mod summary;
mod tally;
mod timing;
mod unseen;
mod warnings;

pub use crate::sim::game::Unit;
pub use account::{Account, Balance};
pub use chances::{Chances, Outcomes, trusted_digits};
pub use claims::{Claims, Grounds, OnAverage, OnRecord, Verdict};
pub use closing_line::ClosingLine;
pub use comparison::{Comparison, Difference};
pub use context::{Contender, Context};
pub use dates::Dates;
pub use edge::{Edge, Wager};
pub use figure::Figure;
pub use interval::{Estimate, exactly};
pub use luck_test::{Finding, LuckTest};
pub use measure::Measure;
pub use paired::Paired;
pub use paths::Paths;
pub use record::Record;
pub use review::{FailedStarts, Review, WorstStretch};
pub use row::{NotableRun, Row};
pub use score::{Forfeit, Score, settle, widest_half_width};
pub use shortfall::Shortfall;
use sketch::rank;
pub use summary::Summary;
pub use tally::Tally;
pub use timing::{Rank, Scores, Timing, TimingScore};
pub use warnings::{NO_BET_GAINS, joined, listed, quoted};

#[cfg(test)]
pub mod tests;
