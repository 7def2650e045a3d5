//! Strategies that failed in mid-play, and the scores of the others without them.

use serde::{Deserialize, Serialize};

/// Why a strategy has no figures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Forfeit {
    /// No run before this one failed. Of several forfeits the earliest is told.
    pub from_run: u64,
    pub reason: String,
}
