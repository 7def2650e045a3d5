//! Every claim that a command makes is decided here. The rest of the product only words it.
//!
//! [`Claims`] are all those of one kind that a command makes. They share one chance of 5% that any
//! is false, so each needs the more evidence the more there are (the Bonferroni correction).

mod record;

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
    fn alpha(self) -> f64 {
        ALPHA / self.count as f64
    }
}
