//! [`Score`]: all that is kept of one strategy's runs, or the [`Forfeit`] that leaves it none.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chances::Chances;
use super::paired::Paired;
use super::paths::Paths;
use super::tally::Tally;
use crate::base::limits;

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
    /// In an exact answer, which has no runs to tally.
    #[serde(skip)]
    pub chances: Option<Arc<Chances>>,
}

/// Why a strategy has no figures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Forfeit {
    /// No run before this one failed. Of several forfeits the earliest is told.
    pub from_run: u64,
    pub reason: String,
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

/// Parts `scores` into those that count, paired with the first of them, and the forfeits by label.
pub fn settle(scores: Vec<Score>) -> (Vec<Score>, Vec<(String, Forfeit)>) {
    let baseline = scores.iter().position(|score| score.forfeit.is_none()).unwrap_or(0);
    let (mut standing, mut forfeits) = (Vec::new(), Vec::new());
    for mut score in scores {
        // An earlier release's shards hold more, which do not cover the runs of the other shards.
        let mut reserves =
            std::mem::take(&mut score.reserves).into_iter().take(limits::FAILED_BASELINES);
        if let Some(reserve) = baseline.checked_sub(1) {
            score.paired = reserves.nth(reserve).unwrap_or_default();
        }
        match score.forfeit.take() {
            Some(forfeit) => forfeits.push((score.label, forfeit)),
            None => standing.push(score),
        }
    }
    (standing, forfeits)
}
