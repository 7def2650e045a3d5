//! `runs.csv`: a result in each row.

use super::reading::FileContents;
use super::result_table::ResultTable;
use super::scoreboard::{RunRow, Scoreboard};
use crate::base::error::Result;
use crate::base::{limits, text};
use crate::sim::game::{OwnFigure, RunResult};

/// Of the game's `own` figures, those that the table has are read. Any other column is a reader's.
pub fn read(
    table: &mut ResultTable,
    board: &mut Scoreboard,
    own: &[OwnFigure],
) -> Result<FileContents> {
    let [run, strategy, outcome, end, days] =
        table.find(["run", "strategy", "outcome", "end", "days"])?;
    let [worth, peak, drawdown, staked, corrected] =
        table.find(["final", "peak", "drawdown", "staked", "corrected"])?;
    let mut figures = own.to_vec();
    figures.retain(|figure| table.columns.contains(&text::slug(&figure.name)));
    let own = figures.iter().map(|figure| table.column(&text::slug(&figure.name)));
    let own = own.collect::<Result<Vec<_>>>()?;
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
            figures: own.iter().map(|&column| cells.figure(column)).collect::<Result<_>>()?,
        };
        let strategy = board.strategy(&cells.label(strategy)?)?;
        board.add(RunRow { run, strategy, line: cells.row.line, result })
    })?;
    let mut contents = FileContents::new(table, board)?;
    contents.figures = figures;
    Ok(contents)
}
