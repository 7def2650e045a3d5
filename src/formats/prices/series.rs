//! The rows that a file gave, as columns.

use crate::formats::data::Moment;

#[derive(Default)]
pub struct Series {
    pub prices: Vec<f64>,
    /// The other columns asked for, with NaN where a value is missing.
    pub others: Vec<Vec<f64>>,
    /// One for each price, or none.
    pub dates: Vec<Moment>,
    pub lines: Vec<u32>,
    pub warnings: Vec<String>,
}

impl Series {
    /// Keeps just `rows`, in that order.
    pub fn select(&mut self, rows: &[u32]) {
        fn select<T: Copy>(column: &mut Vec<T>, rows: &[u32]) {
            *column = rows.iter().map(|&row| column[row as usize]).collect();
        }
        self.others.iter_mut().chain([&mut self.prices]).for_each(|it| select(it, rows));
        select(&mut self.dates, rows);
        select(&mut self.lines, rows);
    }

    /// Whether some day has several prices.
    pub fn is_intraday(&self) -> bool {
        self.dates.windows(2).any(|pair| pair[0].civil.date() == pair[1].civil.date())
    }
}
