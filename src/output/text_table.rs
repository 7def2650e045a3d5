//! [`TextTable`]: finished cells, which the terminal and the report each lay out.

use super::ranking::Ranking;

pub struct TextTable {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The first columns, which hold names.
    pub names: usize,
}

/// A table with the line above it, and a note on how to read it.
pub struct TitledTable {
    pub title: String,
    pub table: TextTable,
    pub note: String,
}

impl TextTable {
    /// `joint` stands between a strategy's place and its label.
    pub fn ranked(Ranking { rows, columns, .. }: &Ranking, joint: &str) -> Self {
        let width = rows.len().to_string().len();
        let row = |(at, label): (usize, &String)| {
            let figures = columns.iter().map(|column| column.cells[at].clone());
            [format!("{:>width$}{joint}{label}", at + 1)].into_iter().chain(figures).collect()
        };
        let titles = columns.iter().map(|column| column.title.to_string());
        Self {
            titles: ["strategy".to_owned()].into_iter().chain(titles).collect(),
            rows: rows.iter().map(|row| &row.label).enumerate().map(row).collect(),
            names: 1,
        }
    }
}
