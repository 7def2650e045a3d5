//! `returns.csv`: a row for each day, and a column for each strategy.

use super::tabular::{self, Cell};
use crate::base::text;
use crate::study::command::Returns;

/// Ten decimals keep a cent of $100 million. A day without a date has its number.
pub fn csv(Returns { dates, strategies }: &Returns) -> Vec<u8> {
    let first = if dates.iter().any(String::is_empty) { "day" } else { "date" };
    let labels = strategies.iter().map(|(label, _)| text::to_cell(label));
    let row = |(day, date): (usize, &String)| {
        let cell = |(_, own): &(_, Vec<Option<f64>>)| {
            own.get(day)
                .copied()
                .flatten()
                .map_or(Cell::Empty, |share| Cell::literal((share * 1e10).round() / 1e10 + 0.0))
        };
        let date = if date.is_empty() { Cell::literal(day + 1) } else { Cell::literal(date) };
        [date].into_iter().chain(strategies.iter().map(cell)).collect()
    };
    tabular::csv(
        &Vec::from_iter([first.into()].into_iter().chain(labels)),
        dates.iter().enumerate().map(row),
    )
}
