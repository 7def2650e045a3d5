//! Every claim that a command makes is decided here. The rest of the product only words it.
//!
//! [`Claims`] are all those of one kind that a command makes. They share one chance of 5% that any
//! is false, so each needs the more evidence the more there are (the Bonferroni correction).
//!
//! | Kind | Answer | Evidence |
//! |---|---|---|
//! | Makes money, loses money | [`OnAverage`] | The edges and bounds of the rules, and the runs. |
//! | Better | [`Verdict`] | Paired runs, or else bounds that do not touch. |
//! | Real edge, real timing | [`OnRecord`] | The recorded bets, or shuffles of the record. |

mod lead;
mod mean;
mod record;
mod rivals;

pub use lead::Verdict;
pub use mean::{Grounds, OnAverage};
pub use record::OnRecord;

use super::interval::ALPHA;

/// The claims of one kind that one command makes.
#[derive(Clone, Copy, Debug)]
pub struct Claims {
    count: usize,
}

impl Claims {
    /// For a command that makes `count` of them.
    pub fn among(count: usize) -> Self {
        Self { count: count.max(1) }
    }

    /// How many share the chance of error.
    pub fn count(self) -> usize {
        self.count
    }

    /// The chance of error that each may take.
    pub(super) fn alpha(self) -> f64 {
        ALPHA / self.count as f64
    }
}
