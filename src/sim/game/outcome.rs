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
    pub fn number(self) -> f64 {
        f64::from(self as u8)
    }

    /// The reverse of [`Self::number`].
    #[inline]
    pub fn of_number(number: f64) -> Option<Self> {
        (number >= 0.0).then(|| Self::ALL[number as usize])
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

/// A [`RunResult`] without figures of the game's own, whose amounts are at most 2^53 in size.
#[derive(Clone, Copy, Debug)]
pub struct SmallResult {
    pub outcome: Outcome,
    pub end: End,
    pub days: u32,
    pub final_worth: i64,
    pub peak: i64,
    pub drawdown: i64,
    pub staked: i64,
    pub corrected: u32,
}

impl SmallResult {
    /// Holds a place until a run has ended.
    pub const NONE: Self = Self {
        outcome: Outcome::Tied,
        end: End::Days,
        days: 0,
        final_worth: 0,
        peak: 0,
        drawdown: 0,
        staked: 0,
        corrected: 0,
    };

    /// So many amounts, or differences of two, add up within an `i64`.
    pub const MOST_ADDED: usize = 256;

    /// `None` unless `result` is small.
    #[inline]
    pub fn of(result: &RunResult) -> Option<Self> {
        let small =
            |amount: &Amount| amount.to_i64().filter(|small| small.unsigned_abs() <= 1 << 53);
        result.figures.is_empty().then_some(Self {
            outcome: result.outcome,
            end: result.end,
            days: result.days,
            final_worth: small(&result.final_worth)?,
            peak: small(&result.peak)?,
            drawdown: small(&result.drawdown)?,
            staked: small(&result.staked)?,
            corrected: result.corrected,
        })
    }
}

impl From<SmallResult> for RunResult {
    #[inline]
    fn from(small: SmallResult) -> Self {
        let SmallResult { outcome, end, days, corrected, .. } = small;
        let [final_worth, peak, drawdown, staked] =
            [small.final_worth, small.peak, small.drawdown, small.staked].map(Amount::new);
        let figures = OwnValues::default();
        Self { outcome, end, days, final_worth, peak, drawdown, staked, corrected, figures }
    }
}
