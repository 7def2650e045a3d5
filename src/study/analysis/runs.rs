//! `runs.csv`: a result in each row.

use super::reading::FileContents;
use super::result_table::ResultTable;
use super::scoreboard::{Entry, Scoreboard};
use crate::base::error::Result;
use crate::base::limits;
use crate::sim::game::RunResult;

pub fn read(table: &mut ResultTable, board: &mut Scoreboard) -> Result<FileContents> {
    let [run, strategy, outcome, end, days] =
        table.find(["run", "strategy", "outcome", "end", "days"])?;
    let [worth, peak, drawdown, staked, corrected] =
        table.find(["final", "peak", "drawdown", "staked", "corrected"])?;
    table.each(|cells| {
        let run = cells.count(run, limits::RUNS)?;
        let result = RunResult {
            outcome: cells.outcome(outcome)?,
            end: cells.end(end)?,
            days: cells.count(days, limits::DAYS.into())? as u32,
            final_worth: cells.money(worth)?,
            peak: cells.money(peak)?,
            drawdown: cells.size(drawdown)?,
            staked: cells.size(staked)?,
            corrected: cells.count(corrected, limits::DAYS.into())? as u32,
            figures: Default::default(),
        };
        let strategy = board.strategy(&cells.label(strategy)?)?;
        board.add(Entry { run, strategy, line: cells.row.line, result })
    })?;
    FileContents::new(table, board)
}
