//! The rows that a file gave for one asset, as columns.

use crate::base::error::Error;
use crate::formats::data::Moment;

/// What a column beside the prices is read for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BarRole {
    Open,
    High,
    Low,
    /// The close to which the open, the high and the low belong, where the price is an adjusted one.
    Unadjusted,
    Volume,
    Dividends,
    /// With the slug of its heading.
    Other(String),
}

impl BarRole {
    /// Whether it is money for each unit of the asset, as the price is.
    pub fn is_like_a_price(&self) -> bool {
        !matches!(self, Self::Volume | Self::Other(_))
    }
}

pub struct PriceColumn {
    pub role: BarRole,
    /// Its place in the file.
    pub place: usize,
    /// NaN where a value is missing.
    pub values: Vec<f64>,
    /// The first cell that is no number. It is a mistake only once somebody needs the column.
    pub fault: Option<Error>,
}

#[derive(Default)]
pub struct PriceSeries {
    pub prices: Vec<f64>,
    pub columns: Vec<PriceColumn>,
    /// One for each price, or none.
    pub dates: Vec<Moment>,
    /// The [`Moment::day_key`] of each, on which the checks of a large file are far quicker.
    pub days: Vec<i32>,
    pub lines: Vec<u32>,
    pub warnings: Vec<String>,
}

impl PriceSeries {
    pub fn column(&self, role: &BarRole) -> Option<&PriceColumn> {
        self.columns.iter().find(|column| column.role == *role)
    }

    /// Removes the first column that has `role`, and gives it.
    pub fn take(&mut self, role: &BarRole) -> Option<PriceColumn> {
        let at = self.columns.iter().position(|column| column.role == *role)?;
        Some(self.columns.remove(at))
    }

    /// Keeps just `rows`, in that order.
    pub fn select(&mut self, rows: &[u32]) {
        fn select<T: Copy>(column: &mut Vec<T>, rows: &[u32]) {
            if !column.is_empty() {
                *column = rows.iter().map(|&row| column[row as usize]).collect();
            }
        }
        self.columns.iter_mut().for_each(|column| select(&mut column.values, rows));
        select(&mut self.prices, rows);
        select(&mut self.dates, rows);
        select(&mut self.days, rows);
        select(&mut self.lines, rows);
    }

    /// Leaves out the rows that are not `kept`. Their dividends are paid on the next row that is.
    pub fn retain(&mut self, kept: &[bool]) {
        if kept.iter().fold(true, |all, is_kept| all & is_kept) {
            return;
        }
        for column in self.columns.iter_mut().filter(|column| column.role == BarRole::Dividends) {
            carry_forward(&mut column.values, kept);
        }
        let rows = (0..kept.len() as u32).filter(|&row| kept[row as usize]);
        self.select(&Vec::from_iter(rows));
    }

    /// The first row that is not before `from`.
    pub fn first_from(&self, from: jiff::civil::DateTime) -> usize {
        self.dates.iter().take_while(|date| date.civil < from).count()
    }

    /// Whether some day has several prices.
    pub fn is_intraday(&self) -> bool {
        self.day_steps().fold(false, |any, step| any | (step == 0))
    }

    /// From each row to the next, at least the days between them.
    pub fn day_steps(&self) -> impl Iterator<Item = i32> {
        self.days.iter().zip(self.days.iter().skip(1)).map(|(earlier, later)| later - earlier)
    }
}

/// Adds the `payments` of each row that is not `kept` to those of the next.
pub fn carry_forward(payments: &mut [f64], kept: &[bool]) {
    for row in (1..payments.len()).filter(|&row| !kept[row - 1]) {
        payments[row] += payments[row - 1];
    }
}
