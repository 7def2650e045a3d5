//! Text in columns: [`columns`] measures the rows, and [`line`] sets one of them.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::text;

pub const GAP: &str = "  ";

pub struct TableColumn {
    pub width: usize,
    pub flush_right: bool,
    pub style: Style,
}

/// The columns of `rows`, each as wide as its widest cell.
pub fn columns<R: AsRef<[String]>>(
    rows: &[R],
    flush_right: impl Fn(usize) -> bool,
) -> Vec<TableColumn> {
    let column = |at: usize| {
        let widths = rows.iter().map(|row| text::printable(&row.as_ref()[at]).width());
        TableColumn {
            width: widths.max().unwrap_or(0),
            flush_right: flush_right(at),
            style: Style::new(),
        }
    };
    (0..rows.first().map_or(0, |row| row.as_ref().len())).map(column).collect()
}

/// A cell that is too wide for its column pushes the rest along.
pub fn line(cells: &[String], columns: &[TableColumn]) -> String {
    let padded = |(cell, TableColumn { width, flush_right, style }): (&String, &TableColumn)| {
        let cell = text::printable(cell);
        let room = " ".repeat(width.saturating_sub(cell.width()));
        let [before, after] = if *flush_right { [&room, ""] } else { ["", &room] };
        format!("{before}{style}{cell}{style:#}{after}")
    };
    Vec::from_iter(cells.iter().zip(columns).map(padded)).join(GAP).trim_end().to_owned()
}
