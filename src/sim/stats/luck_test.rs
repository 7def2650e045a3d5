//! Whether what a strategy did on a record of the past is more than luck.
//!
//! More runs do not make a record longer, so neither test rests on their number. An [`Edge`] is
//! judged on the recorded bets, and [`Timing`] by the place of the result among its shuffles.

use super::edge::Edge;
use super::timing::Timing;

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
            (Self::Edge(own), Self::Edge(later)) => own.join(later),
            (Self::Timing(own), Self::Timing(later)) => own.join(later),
            _ => {}
        }
    }
}
