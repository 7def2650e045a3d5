//! [`TileResults`]: the result of each run, read off the columns of a kernel's tile.

use super::model_kernel::ModelKernel;
use super::run_figures::CARRY;
use crate::base::lanes::{Column, LANES, large_whole, pick, whole};
use crate::base::money::Amount;
use crate::sim::game::{End, Outcome, RunResult, Schema, SmallResult, SmallResults};

/// The columns are those of the same names in [`ModelKernel`], found once for all the tile's runs.
pub struct TileResults<'a> {
    compiled: &'a ModelKernel,
    all: &'a [Column],
    start: f64,
    has_target: bool,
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
            start: schema.start.to_f64(),
            has_target: compiled.has_target,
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
        let start = self.break_even.map_or(self.start, |start| start[lane]);
        let mut result = RunResult::from(self.small(lane, start));
        if let Some(carry) = self.staked_carry.filter(|carry| carry[lane] != 0.0) {
            result.staked += &(&Amount::truncated(carry[lane]) * &Amount::truncated(CARRY));
        }
        let figure = |&output: &usize| self.all[self.compiled.kernel.column_of(output)][lane];
        result.figures = self.compiled.figures.iter().map(figure).collect();
        result
    }

    /// Writes the results of the tile's `runs` to `out`, but for the game's own figures. Gives false
    /// if a run has staked too much for that.
    pub fn write_small(&self, runs: &[u64], out: &mut SmallResults) -> bool {
        let has_carry = self.staked_carry.is_some_and(|carry| carry.iter().any(|&it| it != 0.0));
        if has_carry {
            return false;
        }
        let starts = self.break_even.copied().unwrap_or(Column::filled(self.start));
        out.count = runs.len();
        out.run[..runs.len()].copy_from_slice(runs);
        self.compiled.kernel.path().run(
            #[inline(always)]
            |_| self.write_all(&starts, out),
        );
        true
    }

    #[inline(always)]
    fn write_all(&self, starts: &Column, out: &mut SmallResults) {
        for lane in 0..LANES {
            out.set(lane, self.small(lane, starts[lane]));
        }
    }

    /// It has no branch, so that a loop over the lanes vectorises. A run wins by passing `start`.
    #[inline(always)]
    fn small(&self, lane: usize, start: f64) -> SmallResult {
        // A run that is still live has run out of days.
        let unless_met = pick(self.live[lane].to_bits() == 0, End::Quit, End::Days);
        let end = End::of_number_or(self.end[lane], unless_met);
        let final_worth = whole(self.worth[lane]);
        SmallResult {
            outcome: Outcome::of(end, &final_worth, &whole(start), self.has_target),
            end,
            days: self.days[lane].to_bits() as u32,
            final_worth,
            peak: whole(self.peak[lane]),
            drawdown: whole(self.drawdown[lane]),
            staked: large_whole(self.staked[lane]),
            corrected: self.corrected[lane].to_bits() as u32,
        }
    }
}
