//! [`Balance`]: whether each day of a trace follows from the one before, by the roles of its columns.

use crate::base::money::{Amount, Currency};
use crate::base::text;

#[derive(Default)]
pub struct Balance {
    /// The cash of the row before.
    cash: Amount,
    faults: u64,
    /// What is wrong with the first row that does not balance.
    first: String,
}

/// What one row says of the cash.
#[derive(Default)]
pub struct CashDay {
    pub cash: Amount,
    /// The sum of its flows.
    pub change: Amount,
    /// What was put at risk out of the morning's cash.
    pub stakes: Amount,
}

impl Balance {
    /// Takes the next row, which is in `line` of the file. Day 0 begins a run.
    #[inline]
    pub fn add(&mut self, day: u32, today: CashDay, line: u64, currency: Currency) {
        let before = std::mem::replace(&mut self.cash, today.cash);
        let (right, is_overdrawn) =
            (&before + &today.change, !today.stakes.is_zero() && today.stakes > before);
        if day == 0 || right == self.cash && !is_overdrawn {
            return;
        }
        self.faults += 1;
        if self.faults == 1 {
            let [before, stakes, right, cash] =
                [&before, &today.stakes, &right, &self.cash].map(|amount| currency.pretty(amount));
            let fault = match is_overdrawn {
                true => format!("{stakes} is staked out of {before}"),
                false => {
                    format!("the cash is {cash}, but the day's flows take {before} to {right}")
                }
            };
            self.first = format!("In line {}, {fault}.", text::grouped(line));
        }
    }

    pub fn warning(&self, file: &str) -> Option<String> {
        let (rows, first) = (text::counted(self.faults, "row"), &self.first);
        (self.faults > 0).then(|| {
            format!("{file} does not balance in {rows}. {first} `wagerlab check` tests a ledger against all the rules.")
        })
    }
}
