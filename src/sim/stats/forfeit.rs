//! Strategies that failed in mid-play, and the scores of the others without them.

use serde::{Deserialize, Serialize};

use super::Score;
use crate::base::limits;

/// Why a strategy has no figures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Forfeit {
    /// No run before this one failed. Of several forfeits the earliest is told.
    pub from_run: u64,
    pub reason: String,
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
