//! [`TileResults`]: the result of each run, read off the columns of a kernel's tile.

use super::model_kernel::ModelKernel;
use super::run_figures::CARRY;
use crate::base::lanes::{Column, pick, whole};
use crate::base::money::Amount;
use crate::sim::game::{End, Outcome, OwnValues, RunResult, Schema};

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

    /// A run that is still live has run out of days.
    #[inline(always)]
    pub fn of(&self, lane: usize) -> RunResult {
        let amount = |column: &Column| Amount::new(whole(column[lane]));
        let (met, unless_met) =
            (whole(self.end[lane]), pick(self.live[lane].to_bits() == 0, End::Quit, End::Days));
        let end = pick(met < 0, unless_met, End::ALL[met.max(0) as usize]);
        let start = self.break_even.map_or(Amount::new(self.start), amount);
        RunResult {
            outcome: Outcome::of(end, &amount(self.worth), &start, self.compiled.has_target),
            end,
            days: self.days[lane].to_bits() as u32,
            final_worth: amount(self.worth),
            peak: amount(self.peak),
            drawdown: amount(self.drawdown),
            staked: match self.staked_carry.filter(|carry| carry[lane] != 0.0) {
                None => Amount::new(self.staked[lane] as i64),
                Some(carry) => with_carry(self.staked[lane], carry[lane]),
            },
            corrected: self.corrected[lane].to_bits() as u32,
            figures: if self.compiled.figures.is_empty() {
                OwnValues::default()
            } else {
                self.figures(lane)
            },
        }
    }

    #[inline(never)]
    fn figures(&self, lane: usize) -> OwnValues {
        let outputs = self.compiled.figures.iter();
        outputs.map(|&output| self.all[self.compiled.kernel.column_of(output)][lane]).collect()
    }
}

#[cold]
fn with_carry(staked: f64, carry: f64) -> Amount {
    &Amount::truncated(staked) + &(&Amount::truncated(carry) * &Amount::truncated(CARRY))
}
