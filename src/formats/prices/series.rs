//! The prices that a file gave, and the warnings about its rows.

use jiff::civil::DateTime;

use crate::base::text;

const LINES_SHOWN: usize = 5;

/// Prices in cents, with a date and a line for each if the file has dates.
#[derive(Default)]
pub struct Series {
    pub prices: Vec<f64>,
    pub dates: Vec<DateTime>,
    pub lines: Vec<u64>,
    pub warnings: Vec<String>,
}

impl Series {
    /// Adds a warning such as "skipped 2 rows with no price (lines 4, 9)", if there are such rows.
    pub fn warn(&mut self, rows: &NotedRows, before: &str, after: &str) {
        if rows.count > 0 {
            let lines: Vec<String> = rows.first.iter().map(u64::to_string).collect();
            let (count, lines) = (text::counted(rows.count, "row"), lines.join(", "));
            let noun = if rows.count == 1 { "line" } else { "lines" };
            let more = if rows.count > LINES_SHOWN as u64 { ", …" } else { "" };
            self.warnings.push(format!("{before} {count} {after} ({noun} {lines}{more})"));
        }
    }
}

/// How many rows are of some kind, and the lines of the first few.
#[derive(Default)]
pub struct NotedRows {
    count: u64,
    first: Vec<u64>,
}

impl NotedRows {
    pub fn add(&mut self, line: u64) {
        self.count += 1;
        if self.first.len() < LINES_SHOWN {
            self.first.push(line);
        }
    }
}
