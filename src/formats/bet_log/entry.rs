//! A bet as its row gives it.

use super::LogFile;
use super::cells::RowCells;
use super::headings::LogRole;
use super::settings::{answers, flag_for_column};
use super::words::{self, BetKind, BetOutcome};
use crate::base::error::{Error, Result};

/// What a row says of a bet that is over. Money is in cents, which need not be whole.
#[derive(Clone, Default)]
pub struct LogEntry {
    pub line: u32,
    pub outcome: Option<BetOutcome>,
    pub kind: BetKind,
    /// Decimal, and as the backer has them.
    pub odds: Option<f64>,
    pub closing_odds: Option<f64>,
    pub stake: Option<f64>,
    pub liability: Option<f64>,
    pub profit: Option<f64>,
    pub returned: Option<f64>,
    pub to_win: Option<f64>,
    pub cash_out: Option<f64>,
    pub multiple: Option<f64>,
    /// The part of the stake that was a free bet, if the file gives an amount.
    pub free_stake: Option<f64>,
    pub commission: Option<Commission>,
    pub fees: f64,
    pub place_terms: Option<f64>,
    /// An unread column whose cell may change what the bet paid.
    pub doubt: Option<usize>,
    /// In lower case, and empty if the row names none.
    pub event: String,
    /// The word for the outcome, kept only if it alone does not settle the bet.
    pub word: String,
}

/// A cell of commission that is not 0.
#[derive(Clone, Copy)]
pub struct Commission {
    pub number: f64,
    pub has_percent_sign: bool,
    pub has_currency: bool,
}

impl LogEntry {
    /// Whether its word or its money says that it lost.
    pub fn shows_loss(&self) -> bool {
        let short = self.returned.map(|returned| returned - self.stake.unwrap_or(0.0));
        matches!(self.outcome, Some(BetOutcome::Lost | BetOutcome::HalfLost))
            || [self.profit, self.multiple, short].into_iter().flatten().any(|gain| gain < 0.0)
    }

    /// Takes in the money and the costs of a row.
    pub fn read_amounts(&mut self, cells: RowCells) -> Result<()> {
        let (LogFile { data, columns, .. }, row) = (cells.source, cells.row);
        self.stake = cells.amount(LogRole::Stake)?;
        if let Some(column) =
            columns.of(LogRole::Stake).filter(|_| self.stake.is_some_and(|stake| stake < 0.0))
        {
            let answer = ("if the column holds profits", flag_for_column(data, "profit", column));
            let remedy = format!("correct it\n{}", answers([answer]));
            return Err(Error::input("a stake cannot be negative").help(remedy));
        }
        self.liability = cells.amount(LogRole::Liability)?.map(f64::abs);
        self.profit = cells.amount(LogRole::Profit)?;
        self.returned = cells.amount(LogRole::Return)?;
        self.to_win = cells.amount(LogRole::ToWin)?;
        let multiple = cells.cell(LogRole::Multiple).map(words::without_unit);
        let number = |cell, role: LogRole| RowCells::number(cell, cells.mark(role), 0, role.name());
        self.multiple = multiple.map(|cell| number(cell, LogRole::Multiple)).transpose()?;
        match cells.marked(LogRole::CashOut) {
            Some(cell) if words::answer(cell).is_some() => {
                self.outcome = Some(BetOutcome::CashedOut)
            }
            Some(cell) => {
                self.cash_out = Some(cells.cents(cell, cells.mark(LogRole::CashOut), "cash-out")?)
            }
            None => {}
        }
        if let Some(cell) = cells.marked(LogRole::Commission) {
            let digits = cell.trim_end_matches('%').trim_end();
            self.commission = Some(Commission {
                number: number(digits, LogRole::Commission)?.abs(),
                has_percent_sign: digits != cell,
                has_currency: digits.contains(|c: char| c.is_alphabetic() || "$£€".contains(c)),
            });
        }
        for &column in columns.fees.iter().filter(|&&fee| !words::says_nothing(row.cell(fee))) {
            match cells.cents(row.cell(column), cells.marks[column], "fee") {
                // A swap is interest, which may go either way.
                Ok(swap) if columns.headings[column].has("swap") => self.fees -= swap,
                Ok(fee) => self.fees += fee.abs(),
                Err(_) => self.doubt = Some(column),
            }
        }
        Ok(())
    }
}
