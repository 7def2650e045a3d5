//! A [`Plan`], and the [`PlanMove`]s that it is made of.

use crate::base::money::Amount;
use crate::games::investment::Action;

/// One action of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlanMove {
    pub day: u32,
    pub action: Action,
    /// An order of `count.to_f64()` means exactly this count.
    pub count: Amount,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The days played when the target is reached.
    pub days: u32,
    /// The cash by then.
    pub cash: Amount,
    /// By day, and within a day as in [`Action::ALL`], with each action at most once.
    pub moves: Vec<PlanMove>,
}
