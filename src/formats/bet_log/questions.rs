//! Asking about the columns without a role, where a log lacks one that they might have.

use super::columns::{LogColumns, cells, has_loss, is_likely_odds};
use super::evidence;
use super::headings::{LogHeading, LogRole};
use super::settings::{Settings, answers, flag_for_column};
use super::words::{self, BetOutcome};
use crate::base::error::Result;
use crate::formats::data::{DataFile, quoted};

/// A word for a result has no more letters than this.
const LONGEST_RESULT: usize = 16;
/// An error offers no more columns than this.
const MOST_OFFERED: usize = 8;

impl LogColumns {
    /// Refuses a file from which no gain can be had.
    pub fn check_is_enough(&self, data: &DataFile) -> Result<()> {
        if self.headings.iter().any(LogHeading::is_of_statement) {
            let cause = "this is the statement of an account, which has several rows for one bet";
            return Err(data
                .file_error(cause)
                .help("export the list of settled bets, or the profit and loss of each market"));
        }
        let has_result = self.has_any(&[LogRole::Result, LogRole::Status]);
        let has_odds = self.has_any(&[LogRole::Odds, LogRole::ToWin]);
        if self.has_money() || self.of(LogRole::Multiple).is_some() || has_result && has_odds {
            return Ok(());
        }
        let (role, mut candidates) = if has_result {
            (LogRole::Odds, self.others_with(data, &is_likely_odds))
        } else {
            let is_headed_so = |column: &usize| {
                [LogRole::Result, LogRole::Status]
                    .iter()
                    .any(|&role| self.headings[*column].rank(role).is_some())
            };
            let mut candidates = self.others_with(data, &|cell| !words::is_amount(cell));
            candidates.retain(is_headed_so);
            candidates.extend(self.others_with(data, &|cell| BetOutcome::of_cell(cell).is_some()));
            (LogRole::Result, candidates)
        };
        // Where no column looks the part, any of short words may hold results.
        let is_short =
            |cell: &str| !words::is_amount(cell) && cell.chars().count() <= LONGEST_RESULT;
        if role == LogRole::Result && candidates.is_empty() {
            candidates = self.others_with(data, &is_short);
        }
        // A column with a loss in it is the likeliest to hold profits.
        let mut amounts = self.others_with(data, &words::is_amount);
        amounts.sort_by_key(|&column| !has_loss(data, column));
        let mut offered = offers(data, role, &candidates);
        offered.extend(offers(data, LogRole::Profit, &amounts));
        let cause = format!("the file has no column `{}`, and none of profits", role.name());
        let remedy = "give a log the columns Odds, Stake and Result, or else Profit";
        Err(data.file_error(cause).help(format!("{remedy}\n{}", answers(offered)).trim_end()))
    }

    /// Where the gains would be worked out, asks about any column that might record them.
    pub fn ask_for_money(&self, data: &DataFile, settings: &Settings) -> Result<()> {
        let mut candidates = self.others_with(data, &words::is_amount);
        let shown = evidence::payments(self, data);
        candidates
            .retain(|column| self.headings[*column].speaks_of_payment() || shown.contains(column));
        let (false, Some(&first)) = (self.has_money(), candidates.first()) else { return Ok(()) };
        // A column that shows nothing for a lost bet holds no profits.
        let mut profits = candidates.clone();
        profits.retain(|column| !shown.contains(column) || has_loss(data, *column));
        let mut offered = offers(data, LogRole::Profit, &profits);
        offered.extend(offers(data, LogRole::Return, &candidates));
        offered.push(("to work the gains out".into(), settings.flag_to_ignore(data, &candidates)));
        let cause = format!("{} may say what each bet paid", data.describe(first));
        Err(data.file_error(cause).help(answers(offered)))
    }

    /// Where the stakes have no column, asks about any that might be it.
    pub fn ask_for_stake(&self, data: &DataFile, settings: &Settings) -> Result<()> {
        if self.has_any(&[LogRole::Stake, LogRole::Liability]) {
            return Ok(());
        }
        // Only a heading that speaks of a stake is in doubt where other columns give the stakes, or
        // among the many numbers of a trade.
        let has_profit = self.of(LogRole::Profit).is_some();
        let are_trades = has_profit && self.are_of_trades(data);
        let needs_heading = self.imply_stakes() || are_trades;
        // MetaTrader's size counts lots.
        let has_positions = are_trades && !self.imply_stakes() && !self.are_metatraders();
        let is_stake = |cell: &str| words::is_amount(cell) && !cell.contains(['-', '+', '(']);
        let mut candidates = self.others_with(data, &|cell| is_stake(cell.trim_end_matches('%')));
        candidates.retain(|&column| {
            let heading = &self.headings[column];
            let is_share_of_bankroll = heading.is_in_percent && has_profit;
            heading.speaks_of_stake() && !is_share_of_bankroll
                || has_positions && heading.speaks_of_position()
                || !needs_heading && heading.may_be_stake()
        });
        let mut amounts = self.others_with(data, &is_stake);
        amounts.retain(|column| candidates.contains(column));
        let mut offered = offers(data, LogRole::Stake, &amounts);
        if !candidates.is_empty() {
            let flag = settings.flag_to_ignore(data, &candidates);
            offered.push(("if the file has no stakes".into(), flag));
        } else if has_profit || self.imply_stakes() || self.of(LogRole::Return).is_none() {
            return Ok(());
        }
        let error = data.file_error("no heading says which column holds the stakes");
        Err(error.help(match offered.is_empty() {
            true => "add a column Stake, without which a return tells no profit".into(),
            false => answers(offered),
        }))
    }
}

/// For each of `columns`, the answer that it has `role`: when that is right, and its flag.
pub fn offers(data: &DataFile, role: LogRole, columns: &[usize]) -> Vec<(String, String)> {
    let offer = |&column: &usize| {
        let first = quoted(cells(data, column).first().unwrap_or(&""));
        let (described, name) = (data.describe(column), role.name());
        let when = format!("if {described}, which starts with {first}, holds the {name}");
        (when, flag_for_column(data, name, column))
    };
    columns.iter().take(MOST_OFFERED).map(offer).collect()
}
