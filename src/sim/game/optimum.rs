//! What the best possible play of a game achieves.

use serde::{Deserialize, Serialize};

/// What a solver aims for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Objective {
    WinRate,
    MeanFinal,
    /// The fewest days to the target.
    Days,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optimum {
    pub objective: Objective,
    /// A rate, dollars or days. `None` if no way to the target was found.
    pub value: Option<f64>,
    /// Whether no play does better. Either way, the solution does at least this well.
    pub exact: bool,
}
