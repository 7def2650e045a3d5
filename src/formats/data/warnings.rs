//! Warnings about rows of one kind.

use crate::base::text;

const LINES_SHOWN: usize = 5;

/// How many rows are of some kind, and the lines of the first few.
#[derive(Clone, Default)]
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

    /// Such as "skipped 2 rows with no price (lines 4, 9)", if there are such rows.
    pub fn warning(&self, before: &str, after: &str) -> Option<String> {
        let lines: Vec<String> = self.first.iter().map(u64::to_string).collect();
        let (count, lines) = (text::counted(self.count, "row"), lines.join(", "));
        let noun = if self.count == 1 { "line" } else { "lines" };
        let more = if self.count > LINES_SHOWN as u64 { ", …" } else { "" };
        (self.count > 0).then(|| format!("{before} {count} {after} ({noun} {lines}{more})"))
    }
}

impl FromIterator<u32> for NotedRows {
    fn from_iter<I: IntoIterator<Item = u32>>(lines: I) -> Self {
        let mut rows = Self::default();
        lines.into_iter().for_each(|line| rows.add(line.into()));
        rows
    }
}
