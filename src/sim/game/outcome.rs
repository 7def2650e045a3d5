//! How a run ends, and the figures that it leaves.

use super::OwnValues;
use crate::base::lanes::pick;
use crate::base::money::Amount;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The game's own losing condition.
    Ruin,
    /// The target was reached.
    Target,
    /// Worth reached $10^13, past which cents would not stay exact.
    Ceiling,
    /// The share price fell to 0.
    Delisted,
    /// The days were used up.
    Days,
    /// The strategy quit.
    Quit,
}

impl End {
    pub const ALL: [Self; 6] =
        [Self::Ruin, Self::Target, Self::Ceiling, Self::Delisted, Self::Days, Self::Quit];

    /// In a graph, the number of a run that has met no end.
    pub const NONE: f64 = -1.0;

    /// What stands for it in a graph.
    #[inline(always)]
    pub fn number(self) -> f64 {
        f64::from(self as u8)
    }

    /// The reverse of [`Self::number`].
    #[inline]
    pub fn of_number(number: f64) -> Option<Self> {
        (number >= 0.0).then(|| Self::ALL[number as usize])
    }

    /// The same without a branch or a table, so that a loop over lanes vectorises.
    #[inline(always)]
    pub fn of_number_or(number: f64, otherwise: Self) -> Self {
        Self::ALL.into_iter().fold(otherwise, |found, end| pick(number == end.number(), end, found))
    }

    /// The word in the `end` column.
    pub fn name(self) -> &'static str {
        ["ruin", "target", "ceiling", "delisted", "days", "quit"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    Lost,
    Tied,
}

impl Outcome {
    pub const ALL: [Self; 3] = [Self::Won, Self::Lost, Self::Tied];

    #[inline]
    pub fn of<T: Ord>(end: End, final_worth: &T, start: &T, has_target: bool) -> Self {
        // Without a branch, which would miss about as often as a coin toss is called wrong.
        let unless_lost = pick((final_worth > start) & !has_target, Self::Won, Self::Tied);
        let by_worth = pick(final_worth < start, Self::Lost, unless_lost);
        pick(end == End::Target, Self::Won, pick(end == End::Ruin, Self::Lost, by_worth))
    }

    pub fn name(self) -> &'static str {
        ["won", "lost", "tied"][self as usize]
    }
}

/// A row of `runs.csv`. Money is in the game's smallest unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunResult {
    pub outcome: Outcome,
    pub end: End,
    pub days: u32,
    pub final_worth: Amount,
    pub peak: Amount,
    pub drawdown: Amount,
    pub staked: Amount,
    pub corrected: u32,
    /// One for each of the schema's `figures`.
    pub figures: OwnValues,
}
