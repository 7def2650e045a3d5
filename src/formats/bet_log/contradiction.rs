//! A bet whose result says one thing and whose amount says another, such as a loss that pays.

use super::LogFile;
use super::conventions::is_alike;
use super::entry::LogEntry;
use super::headings::LogRole;
use super::settings::{Trust, answers, flag, flag_for_column};
use super::words::BetOutcome;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};

/// An entry with its money, in cents.
pub struct PaidEntry<'a> {
    pub entry: &'a LogEntry,
    /// What the file's amounts say that it gained.
    pub profit: f64,
    pub stake: f64,
    /// What a win would gain, if the odds say.
    pub win: Option<f64>,
}

impl PaidEntry<'_> {
    /// Which of the two to go by, or `None` if they agree.
    pub fn trust(&self, source: &LogFile) -> Result<Option<Trust>> {
        let Some(ended) = self.contradicted_result() else { return Ok(None) };
        let shown = self.is_plainly_lost().then_some(Trust::Result);
        source.settings.trust.or(shown).map(Some).ok_or_else(|| {
            let roles = [LogRole::Profit, LogRole::Return, LogRole::Multiple];
            let amounts = [self.entry.profit, self.entry.returned, self.entry.multiple];
            let role =
                roles.into_iter().zip(amounts).find_map(|(role, amount)| amount.map(|_| role));
            let cause = format!(
                "this bet is {ended}, but {} says that it {} {}",
                source.describe(role.unwrap_or(LogRole::Profit)),
                if self.profit > 0.0 { "gained" } else { "lost" },
                Currency::Cents.pretty(&Amount::new(self.profit.abs().round() as i64))
            );
            // Without odds, nothing has shown whether a return includes the stake.
            let may_lack_stake = role == Some(LogRole::Return)
                && self.win.is_none()
                && self.profit < 0.0
                && self.entry.returned > Some(0.0);
            let by_result = match source.columns.of(LogRole::Return).filter(|_| may_lack_stake) {
                Some(column) => (
                    "if the column is what a win gains beside its stake",
                    flag_for_column(source.data, "to_win", column),
                ),
                None => ("if the result of every such bet is right", flag("trust", "result")),
            };
            let offered = answers([by_result, ("if its amount is right", flag("trust", "amount"))]);
            source.data.error(self.entry.line.into(), cause).help(format!("correct it\n{offered}"))
        })
    }

    /// The entry without the amounts that contradict its result.
    pub fn by_result(&self) -> LogEntry {
        let mut entry = LogEntry { returned: None, ..self.entry.clone() };
        let has_stake = entry.stake.or(entry.liability).is_some();
        let has_terms = has_stake && (self.win.is_some() || self.is_plainly_lost());
        // Where the terms cannot say how much, only the sign is taken to be wrong.
        let is_kept = !has_terms && entry.outcome != Some(BetOutcome::Void);
        let mend = |amount: Option<f64>| amount.filter(|_| is_kept).map(|amount| -amount);
        entry.profit = mend(entry.profit);
        entry.multiple = mend(entry.multiple).filter(|_| entry.profit.is_none());
        entry
    }

    /// How the bet ended by its word, if its money cannot go with that.
    fn contradicted_result(&self) -> Option<&'static str> {
        let entry = self.entry;
        let share = entry.outcome?.share().filter(|_| entry.cash_out.is_none())?;
        // Costs or a dead heat may turn a win into a loss, but not into that of the whole stake.
        let has_costs = entry.commission.is_some() || entry.fees != 0.0 || entry.doubt.is_some();
        let is_explained = has_costs && -self.profit < self.stake - 0.5;
        let (gains, loses) = (self.profit >= 0.5, self.profit <= -0.5 && !is_explained);
        match share {
            // A trade that broke even may be a little ahead or behind.
            0.0 => (self.win.is_some() && (gains || loses)).then_some("void"),
            ..0.0 => gains.then_some("lost"),
            _ => loses.then_some("won"),
        }
    }

    /// Whether the row itself bears out a loss: nothing came back, or the profit is the stake, and
    /// so lacks only its minus.
    fn is_plainly_lost(&self) -> bool {
        let entry = self.entry;
        let is_stake = entry.stake.or(entry.liability).is_some()
            && (self.profit - self.stake).abs() < 1.0
            && !self.win.is_some_and(|win| is_alike(self.profit, win));
        let has_loss = entry.outcome == Some(BetOutcome::Lost) && entry.profit.is_some();
        has_loss && (is_stake || entry.returned == Some(0.0))
    }
}
