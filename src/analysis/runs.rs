//! `runs.csv`: a result in each row.

use super::reading::Reading;
use super::scoreboard::{Entry, Scoreboard};
use super::sheet::Sheet;
use crate::error::Result;
use crate::game::RunResult;
use crate::limits;

pub fn read(sheet: &mut Sheet, board: &mut Scoreboard) -> Result<Reading> {
    let [run, strategy, outcome, end, days] =
        sheet.find(["run", "strategy", "outcome", "end", "days"])?;
    let [worth, peak, drawdown, staked, corrected] =
        sheet.find(["final", "peak", "drawdown", "staked", "corrected"])?;
    sheet.each(|cells| {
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
        };
        let strategy = board.strategy(cells.label(strategy)?)?;
        board.add(Entry { run, strategy, line: cells.row.line, result })
    })?;
    Reading::new(sheet, board)
}
