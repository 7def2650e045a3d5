//! The decimal mark of each column of a log. Betfair Italy writes odds as `1.62`, and money as `4,50`.

use super::LogFile;
use super::columns::LogColumns;
use super::headings::LogRole;
use super::settings::{answers, flag};
use crate::base::error::Result;
use crate::formats::data::{self, CutNumbers};
use crate::formats::document::Folder;
use crate::formats::spreadsheet::{DecimalMark, MarkSurvey};

/// The columns of numbers, with first those that best show the decimal mark of money.
pub const NUMBERS: [LogRole; 9] = [
    LogRole::Profit,
    LogRole::Stake,
    LogRole::Return,
    LogRole::Multiple,
    LogRole::Liability,
    LogRole::ToWin,
    LogRole::CashOut,
    LogRole::Odds,
    LogRole::Commission,
];

/// For each column of the file, the mark that its own cells prove, or else that of the money.
pub fn of_columns(source: &LogFile) -> Result<Vec<DecimalMark>> {
    let LogFile { data, columns, settings } = source;
    let odds = [LogRole::Odds, LogRole::ClosingOdds].map(|role| columns.of(role));
    let numbers = Vec::from_iter(NUMBERS.iter().filter_map(|&role| columns.of(role)));
    let read = columns_of_numbers(columns);
    let mut surveys = Vec::from_iter(data.columns().map(|_| MarkSurvey::default()));
    data.walk(|row| {
        for &column in &read {
            surveys[column].see(row.line, row.cell(column).trim_end_matches(['%', ' ']));
        }
        Ok(true)
    })?;
    let shown = numbers.iter().find_map(|&column| surveys[column].proven());
    let usual = settings.options.decimal.or(shown).map_or_else(|| of_file(source, &numbers), Ok)?;
    let own = |(column, survey): (usize, &MarkSurvey)| {
        // Odds of `1.909` are no thousands.
        let has_point =
            |(_, cell): (u64, &str)| cell.contains('.') && !cell.starts_with(['+', '-']);
        let is_point = odds.contains(&Some(column)) && survey.doubt().is_some_and(has_point);
        survey.proven().unwrap_or(if is_point { DecimalMark::Point } else { usual })
    };
    Ok(surveys.iter().enumerate().map(own).collect())
}

/// Refuses numbers that a decimal comma has cut in two, or warns of them in an earlier release's `folder`.
pub fn cut_numbers(source: &LogFile, folder: &Folder) -> Result<Option<String>> {
    let LogFile { data, columns, settings } = source;
    CutNumbers::after(data, &columns_of_numbers(columns)).refuse(
        settings.options.decimal,
        &flag("decimal", "point"),
        folder,
    )
}

/// All the columns that are read as numbers.
fn columns_of_numbers(columns: &LogColumns) -> Vec<usize> {
    let roles = NUMBERS.into_iter().chain([LogRole::ClosingOdds]);
    roles.filter_map(|role| columns.of(role)).chain(columns.fees.iter().copied()).collect()
}

/// The mark where none of the columns of `numbers` proves one.
fn of_file(source: &LogFile, numbers: &[usize]) -> Result<DecimalMark> {
    data::decimal_mark(source.data, numbers, "value").map_err(|error| {
        let answer = |mark| (format!("if the decimals follow a {mark}"), flag("decimal", mark));
        match error.message().contains("ambiguous") {
            true => error.help(answers(["point", "comma"].map(answer))),
            false => error,
        }
    })
}
