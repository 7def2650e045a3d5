//! Giving each column of a log its role.

use super::headings::{LogHeading, LogRole, ROLES};
use super::words;
use crate::formats::data::{DataFile, Odds};
use crate::formats::spreadsheet::DecimalMark;

/// Decimal odds under a vague heading are no longer than this, where a share's price may be.
const LONGEST_VAGUE_ODDS: f64 = 1001.0;

/// What each column of a log is read for.
pub struct LogColumns {
    /// One for each column of the file.
    pub headings: Vec<LogHeading>,
    pub(super) by_role: [Option<usize>; ROLES.len()],
    /// The costs beside the commission.
    pub fees: Vec<usize>,
    /// Those that have no role and are not ignored.
    pub others: Vec<usize>,
}

impl LogColumns {
    /// The column that has `role`.
    pub fn of(&self, role: LogRole) -> Option<usize> {
        self.by_role[role as usize]
    }

    pub fn has_any(&self, roles: &[LogRole]) -> bool {
        roles.iter().any(|&role| self.of(role).is_some())
    }

    /// Whether the file says what its bets gained or returned.
    pub fn has_money(&self) -> bool {
        self.has_any(&[LogRole::Profit, LogRole::Return])
    }

    /// Whether the stakes can be worked out from other columns.
    pub fn imply_stakes(&self) -> bool {
        let has = |role| self.of(role).is_some();
        has(LogRole::Odds) && self.has_any(&[LogRole::Profit, LogRole::ToWin])
            || has(LogRole::Profit) && has(LogRole::Multiple)
    }

    /// Such as "odds in column 2 (`Price`), result in column 3 (`W/L`)".
    pub fn describe(&self, data: &DataFile) -> String {
        let roles = ROLES.iter().filter_map(|&(role, name, _)| Some((self.of(role)?, name)));
        let mut read = Vec::from_iter(roles.chain(self.fees.iter().map(|&fee| (fee, "fees"))));
        read.sort_unstable();
        let describe = |&(column, name): &(usize, &str)| {
            format!("{} in {}", name.replace('_', " "), data.describe(column))
        };
        Vec::from_iter(read.iter().map(describe)).join(", ")
    }

    /// Whether the file is a statement of MetaTrader's.
    pub fn are_metatraders(&self) -> bool {
        self.headings.iter().any(LogHeading::is_metatraders_stop)
            && self.headings.iter().any(|heading| heading.has("swap"))
    }

    /// Whether a heading is a trader's, or the rows buy and sell and no heading is a stake's.
    pub fn are_of_trades(&self, data: &DataFile) -> bool {
        let has_sides = |(column, heading): (usize, &LogHeading)| {
            let cells = || cells(data, column);
            (heading.rank(LogRole::Side).is_some() || heading.is("action buysell"))
                && !cells().is_empty()
                && most_of(&cells(), &words::is_trade_side)
        };
        self.headings.iter().any(LogHeading::is_of_trades)
            || self.headings.iter().enumerate().any(has_sides)
                && !self.headings.iter().any(|heading| heading.has("stake wager"))
    }

    /// The columns without a role whose cells mostly pass `test`.
    pub fn others_with(&self, data: &DataFile, test: &dyn Fn(&str) -> bool) -> Vec<usize> {
        let passes = |&column: &usize| {
            let cells = cells(data, column);
            !cells.is_empty() && most_of(&cells, test) && !is_counter(data, column)
        };
        self.others.iter().copied().filter(passes).collect()
    }
}

/// The first cells of `column` that hold anything.
pub fn cells<'a>(data: &'a DataFile, column: usize) -> Vec<&'a str> {
    let rows = data.sample.iter().filter(|row| !data.layout.is_repeated_by(row));
    rows.map(|row| row.cell(column)).filter(|cell| !words::is_missing(cell)).collect()
}

/// Whether one of the first cells of `column` is negative.
pub fn has_loss(data: &DataFile, column: usize) -> bool {
    cells(data, column).iter().any(|cell| cell.starts_with(['-', '−', '(']))
}

/// Whether at least half of `cells` pass `test`, which is so if there are none.
pub(super) fn most_of(cells: &[&str], test: &dyn Fn(&str) -> bool) -> bool {
    2 * cells.iter().filter(|cell| test(cell)).count() >= cells.len()
}

/// `cell` as odds, with either decimal mark.
pub(super) fn odds(cell: &str) -> Option<Odds> {
    Odds::read(&cell.replace(',', "."), DecimalMark::Point).ok()
}

/// False for a handicap such as `+3.5`, a probability, and the price of most shares.
pub fn is_likely_odds(cell: &str) -> bool {
    match odds(cell) {
        Some(Odds::Decimal(odds)) => {
            (1.0..=LONGEST_VAGUE_ODDS).contains(&odds) && !cell.starts_with('+')
        }
        other => other.is_some(),
    }
}

/// Whether `column` numbers the rows, upwards or downwards.
pub(super) fn is_counter(data: &DataFile, column: usize) -> bool {
    let numbers: Option<Vec<u64>> =
        cells(data, column).iter().map(|cell| cell.parse().ok()).collect();
    let counts = |numbers: Vec<u64>| {
        let goes = |[earlier, later]: [usize; 2]| {
            numbers.windows(2).all(|pair| pair[later].checked_sub(pair[earlier]) == Some(1))
        };
        numbers.len() > 2 && (goes([0, 1]) || goes([1, 0]))
    };
    data.layout.headings[column].contains('#') || numbers.is_some_and(counts)
}
