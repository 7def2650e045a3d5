//! Telling what a column holds from how its numbers go with the stakes and the results, whatever
//! the language of its heading.

use super::columns::LogColumns;
use super::headings::LogRole;
use super::words::{self, BetOutcome};
use crate::formats::data::{self, DataFile};
use crate::formats::spreadsheet::{DecimalMark, Row};

/// The columns without a role that lose the stake of a lost bet, or that return more than the stake
/// of a won bet and nothing of a lost one.
pub fn payments(columns: &LogColumns, data: &DataFile) -> Vec<usize> {
    let ended_in = |outcome| {
        let says = move |row: &Row, role| {
            columns.of(role).and_then(|column| BetOutcome::of_cell(row.cell(column)))
                == Some(outcome)
        };
        let rows = data.sample.iter();
        let rows = rows.filter(move |row| says(row, LogRole::Result) || says(row, LogRole::Status));
        rows.filter_map(|row| Some((row, number(row, columns.of(LogRole::Stake)?)?)))
    };
    let is_payment = |&column: &usize| {
        let holds = |outcome, test: fn(f64, f64) -> bool| {
            let amount = |row| number(row, column).unwrap_or(0.0);
            mostly(ended_in(outcome).map(|(row, stake)| test(amount(row), stake)))
        };
        holds(BetOutcome::Lost, |amount, stake| amount < 0.0 && is_near(-amount, stake))
            || holds(BetOutcome::Lost, |amount, _| amount == 0.0)
                && holds(BetOutcome::Won, |amount, stake| amount > stake)
    };
    columns.others.iter().copied().filter(is_payment).collect()
}

/// The columns without a role that hold the decimal odds at which the wins were paid.
pub fn odds(columns: &LogColumns, data: &DataFile) -> Vec<usize> {
    let paid_odds = |row: &Row| {
        let amount = |role| number(row, columns.of(role)?);
        let stake = amount(LogRole::Stake).filter(|stake| *stake > 0.0)?;
        let returned =
            amount(LogRole::Profit).map(|profit| profit + stake).or(amount(LogRole::Return))?;
        Some(returned / stake).filter(|odds| *odds > 1.0)
    };
    let is_odds = |&column: &usize| {
        let odds = |row| number(row, column).unwrap_or(0.0);
        let wins = || data.sample.iter().filter_map(|row| Some((odds(row), paid_odds(row)?)));
        // A column that was worked out from the result is not above 1 for a loss.
        let mut others = data.sample.iter().filter(|row| paid_odds(row).is_none());
        wins().count() > 1
            && mostly(wins().map(|(odds, paid)| is_near(odds - 1.0, paid - 1.0)))
            && others.any(|row| odds(row) > 1.0)
    };
    columns.others.iter().copied().filter(is_odds).collect()
}

/// With either decimal mark.
fn number(row: &Row, column: usize) -> Option<f64> {
    let cell = words::without_unit(row.cell(column));
    let read = |mark| data::number(cell, mark, 0, "value").ok();
    read(DecimalMark::Point).or_else(|| read(DecimalMark::Comma))
}

fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() <= 0.02 * other.abs()
}

/// False where there is nothing to go by.
fn mostly(findings: impl Iterator<Item = bool>) -> bool {
    findings.map(|holds| if holds { 1 } else { -1 }).sum::<i64>() > 0
}
