//! What is said of a log of bets beside the test of its edge.

use super::numbers;
use super::tabular::Cell;
use crate::base::money::Fraction;
use crate::base::text;
use crate::sim::stats::{ClosingLine, Record};

/// A gain for each dollar, such as `+2.5%`.
pub fn percent(gain: f64) -> String {
    format!("{:+.1}%", 100.0 * gain)
}

/// The same as JSON has it.
pub fn cell(gain: f64) -> Cell {
    Fraction::from_float(gain)
        .map_or(Cell::Empty, |gain| Cell::Literal(numbers::decimal(&gain, 0, 6)))
}

/// The sentence on closing-line value.
pub fn closing_line(ClosingLine { bets, value, interval }: ClosingLine) -> String {
    let interval = interval.map(|[low, high]| format!(" ({} to {})", percent(low), percent(high)));
    format!(
        "Over {} with closing odds, the closing-line value was {}{}. Only what exceeds the margin \
         in those odds points to an edge.",
        text::counted(bets, "bet"),
        percent(value),
        interval.unwrap_or_default()
    )
}

/// The keys that a log adds to `data`.
pub fn cells(record: Record) -> Vec<(&'static str, Cell)> {
    let mut cells = Vec::from_iter(record.open_bets.map(|open| ("open_bets", Cell::literal(open))));
    if let Some(ClosingLine { bets, value, interval }) = record.closing_line {
        let end = |side: usize| interval.map_or(Cell::Empty, |ends| cell(ends[side]));
        cells.extend([
            ("closing_line_bets", Cell::literal(bets)),
            ("closing_line_value", cell(value)),
            ("closing_line_low", end(0)),
            ("closing_line_high", end(1)),
        ]);
    }
    cells
}
