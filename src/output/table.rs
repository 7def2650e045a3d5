//! A small table of finished cells, for the terminal and the report alike.

use maud::Markup;
use unicode_width::UnicodeWidthStr;

use super::report;
use super::terminal::{BOLD, GAP, WIDTH};
use crate::text;

const LONGEST_CELL: usize = 48;

pub struct Table {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The first columns, which hold names.
    pub names: usize,
}

impl Table {
    /// The last figures are left out where a line would be too long, but never the first two.
    pub fn text(&self) -> String {
        let shown = |cell: &String| text::printable(&text::shorten(cell, LONGEST_CELL));
        let lines = [&self.titles].into_iter().chain(&self.rows);
        let lines: Vec<Vec<String>> = lines.map(|line| line.iter().map(shown).collect()).collect();
        let width =
            |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..self.titles.len()).map(width).collect();
        let total = |widths: &[usize]| widths.iter().map(|width| width + GAP.len()).sum::<usize>();
        while widths.len() > self.names + 2 && total(&widths) > WIDTH + GAP.len() {
            widths.pop();
        }
        let padded = |(column, (cell, width)): (usize, (&String, &usize))| {
            let padding = " ".repeat(width - cell.width());
            if column < self.names { format!("{cell}{padding}") } else { padding + cell }
        };
        let joined = |line: &Vec<String>| {
            let cells: Vec<String> = line.iter().zip(&widths).enumerate().map(padded).collect();
            cells.join(GAP).trim_end().to_owned()
        };
        let rows: String = lines[1..].iter().map(|line| joined(line) + "\n").collect();
        format!("{BOLD}{}{BOLD:#}\n{rows}", joined(&lines[0]))
    }

    pub fn html(&self) -> Markup {
        report::table(&Vec::from_iter(self.titles.iter().map(String::as_str)), self.rows.clone())
    }
}
