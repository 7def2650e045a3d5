//! Results that fit machine words, as nearly all do: one [`SmallResult`], and [`SmallResults`] in columns.

use super::{End, Outcome, OwnValues, RunResult};
use crate::base::lanes::{Column, LANES};
use crate::base::money::Amount;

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

/// The results of up to a tile of runs, in any order. So few amounts, or differences of two, add up
/// within an `i64`.
#[derive(Clone)]
pub struct SmallResults {
    /// The lanes that are in use.
    pub count: usize,
    pub run: Column<u64>,
    pub outcome: Column<Outcome>,
    pub end: Column<End>,
    pub days: Column<u32>,
    pub final_worth: Column<i64>,
    pub peak: Column<i64>,
    pub drawdown: Column<i64>,
    pub staked: Column<i64>,
    pub corrected: Column<u32>,
}

impl SmallResults {
    pub const NONE: Self = Self {
        count: 0,
        run: Column::filled(0),
        outcome: Column::filled(Outcome::Tied),
        end: Column::filled(End::Days),
        days: Column::filled(0),
        final_worth: Column::filled(0),
        peak: Column::filled(0),
        drawdown: Column::filled(0),
        staked: Column::filled(0),
        corrected: Column::filled(0),
    };

    pub fn is_full(&self) -> bool {
        self.count == LANES
    }

    #[inline(always)]
    pub fn push(&mut self, run: u64, result: SmallResult) {
        self.run[self.count] = run;
        self.set(self.count, result);
        self.count += 1;
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> SmallResult {
        SmallResult {
            outcome: self.outcome[lane],
            end: self.end[lane],
            days: self.days[lane],
            final_worth: self.final_worth[lane],
            peak: self.peak[lane],
            drawdown: self.drawdown[lane],
            staked: self.staked[lane],
            corrected: self.corrected[lane],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, result: SmallResult) {
        (self.outcome[lane], self.end[lane]) = (result.outcome, result.end);
        (self.days[lane], self.corrected[lane]) = (result.days, result.corrected);
        (self.final_worth[lane], self.peak[lane]) = (result.final_worth, result.peak);
        (self.drawdown[lane], self.staked[lane]) = (result.drawdown, result.staked);
    }
}
