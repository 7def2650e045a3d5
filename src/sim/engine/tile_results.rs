//! [`TileResults`]: the result of each run, read off the columns of a kernel's tile.

use super::model_kernel::ModelKernel;
use super::run_figures::CARRY;
use crate::base::lanes::{Column, pick, whole};
use crate::base::money::Amount;
use crate::sim::game::{End, Outcome, RunResult, Schema, SmallResult};

/// The columns are those of the same names in [`ModelKernel`], found once for all the tile's runs.
pub struct TileResults<'a> {
    compiled: &'a ModelKernel,
    all: &'a [Column],
    start: i64,
    live: &'a Column,
    end: &'a Column,
    days: &'a Column,
    worth: &'a Column,
    peak: &'a Column,
    drawdown: &'a Column,
    staked: &'a Column,
    staked_carry: Option<&'a Column>,
    corrected: &'a Column,
    break_even: Option<&'a Column>,
}

impl<'a> TileResults<'a> {
    /// `all` are the tile's own columns, brought up to date.
    #[inline(always)]
    pub fn new(schema: &Schema, compiled: &'a ModelKernel, all: &'a [Column]) -> Self {
        let column = |output| &all[compiled.kernel.column_of(output)];
        Self {
            compiled,
            all,
            start: whole(schema.start.to_f64()),
            live: column(compiled.live),
            end: column(compiled.end),
            days: column(compiled.days),
            worth: column(compiled.worth),
            peak: column(compiled.peak),
            drawdown: column(compiled.drawdown),
            staked: column(compiled.staked),
            staked_carry: compiled.staked_carry.map(column),
            corrected: column(compiled.corrected),
            break_even: compiled.break_even.map(column),
        }
    }

    pub fn of(&self, lane: usize) -> RunResult {
        let mut result = RunResult::from(self.small(lane));
        if let Some(carry) = self.staked_carry.filter(|carry| carry[lane] != 0.0) {
            result.staked += &(&Amount::truncated(carry[lane]) * &Amount::truncated(CARRY));
        }
        let figure = |&output: &usize| self.all[self.compiled.kernel.column_of(output)][lane];
        result.figures = self.compiled.figures.iter().map(figure).collect();
        result
    }

    /// Whether [`Self::small`] is all of a run's result.
    #[inline(always)]
    pub fn is_small(&self, lane: usize) -> bool {
        self.compiled.figures.is_empty() && self.staked_carry.is_none_or(|carry| carry[lane] == 0.0)
    }

    /// A run that is still live has run out of days.
    #[inline(always)]
    pub fn small(&self, lane: usize) -> SmallResult {
        let (met, unless_met) =
            (whole(self.end[lane]), pick(self.live[lane].to_bits() == 0, End::Quit, End::Days));
        let end = pick(met < 0, unless_met, End::ALL[met.max(0) as usize]);
        let start = self.break_even.map_or(self.start, |start| whole(start[lane]));
        let final_worth = whole(self.worth[lane]);
        SmallResult {
            outcome: Outcome::of(end, &final_worth, &start, self.compiled.has_target),
            end,
            days: self.days[lane].to_bits() as u32,
            final_worth,
            peak: whole(self.peak[lane]),
            drawdown: whole(self.drawdown[lane]),
            staked: self.staked[lane] as i64,
            corrected: self.corrected[lane].to_bits() as u32,
        }
    }
}
