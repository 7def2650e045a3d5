//! What the result and the status of a row say, together, of how its bet ended.

use super::LogFile;
use super::cells::RowCells;
use super::headings::LogRole;
use super::settings::{answers, flag};
use super::words::{self, BetOutcome};
use crate::base::error::Result;
use crate::formats::data::quoted;

impl LogFile<'_> {
    /// What `word` means in this file.
    pub fn outcome(&self, word: &str) -> Option<BetOutcome> {
        let key = words::key(word);
        // Bet-Analytix heads its results `State`, and means "pending" by a P.
        let is_pending =
            key == "p" && self.heading(LogRole::Status).is_some_and(|heading| heading.is("state"));
        let usual = || if is_pending { Some(BetOutcome::Open) } else { BetOutcome::of_cell(word) };
        self.own_outcome(&key).or_else(usual)
    }

    /// What the user says that the word with this `key` means.
    pub fn own_outcome(&self, key: &str) -> Option<BetOutcome> {
        let own = self.settings.words.iter().find(|(own, _)| own == key);
        own.map(|(_, outcome)| *outcome)
    }
}

impl<'a> RowCells<'a> {
    /// What the row says of its outcome. A status overrules a result where the bet did not run out,
    /// and where the result is a 0 or a no, which only fails to say won.
    pub fn word(&self) -> Option<&'a str> {
        use BetOutcome::{CashedOut, Lost, Open, Settled, Void, Won};
        let (result, status) = (self.cell(LogRole::Result), self.cell(LogRole::Status));
        let says = |cell: Option<&str>| cell.and_then(|cell| self.source.outcome(cell));
        let is_users = |word| self.source.own_outcome(&words::key(word)).is_some();
        match (says(result), says(status)) {
            (_, None | Some(Settled)) => result.or(status),
            (_, Some(CashedOut | Void)) | (None | Some(Settled), _) => status,
            (_, Some(Open)) if status.is_some_and(is_users) => status,
            (Some(Lost), Some(other)) if other != Won && result.is_some_and(is_no) => status,
            _ => result,
        }
    }

    /// Whether the row is the exit of a trade that has none yet, as TradingView lists the last one.
    pub fn is_open_exit(&self) -> bool {
        let columns = self.source.columns;
        let mut others = columns.others.iter().copied().chain(columns.of(LogRole::Date));
        self.cell(LogRole::Side).is_some_and(words::is_exit)
            && others.any(|column| self.row.cell(column).eq_ignore_ascii_case("open"))
    }
}

/// Asks about a status such as `Accepted` that stands beside both wins and noes, since it may stay
/// as it is when a bet is settled.
pub fn check_statuses(source: &LogFile) -> Result<()> {
    let [Some(result), Some(status)] =
        [LogRole::Result, LogRole::Status].map(|role| source.columns.of(role))
    else {
        return Ok(());
    };
    let (mut beside_wins, mut beside_noes) = (Vec::new(), Vec::new());
    source.data.walk(|row| {
        let (result, status) = (row.cell(result), row.cell(status));
        let key = words::key(status);
        let seen = match source.outcome(result) {
            Some(BetOutcome::Won) => &mut beside_wins,
            Some(BetOutcome::Lost) if is_no(result) => &mut beside_noes,
            _ => return Ok(true),
        };
        let is_open = source.own_outcome(&key).is_none()
            && matches!(source.outcome(status), Some(BetOutcome::Open | BetOutcome::Placed));
        if !is_open || seen.contains(&key) {
            return Ok(true);
        }
        seen.push(key.clone());
        if !(beside_wins.contains(&key) && beside_noes.contains(&key)) {
            return Ok(true);
        }
        let key = format!("words.{key}");
        let cause = format!("{} stands beside bets that won and bets that did not", quoted(status));
        Err(source.data.error(row.line, cause).help(answers([
            ("if all such bets are open", flag(&key, "open")),
            ("if they are over, and a no is a loss", flag(&key, "settled")),
        ])))
    })
}

/// Whether `result` is a 0 or a no, and no word for a loss.
fn is_no(result: &str) -> bool {
    !words::is_missing(result) && words::says_nothing(result)
}
