//! A small table of finished cells, for the terminal and the report alike.

use maud::Markup;
use unicode_width::UnicodeWidthStr;

use super::report;
use super::terminal::{BOLD, GAP, WIDTH};
use crate::base::text;

const SHORT_NAME: usize = 12;

pub struct TextTable {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The first columns, which hold names.
    pub names: usize,
}

impl TextTable {
    /// Where lines would be too long, long first names get lines of their own, and then the last
    /// figures are left out, but never the first two.
    pub fn text(&self) -> String {
        let shown = |cell: &String| text::printable(&text::shorten(cell, WIDTH));
        let lines = [&self.titles].into_iter().chain(&self.rows);
        let lines: Vec<Vec<String>> = lines.map(|line| line.iter().map(shown).collect()).collect();
        let widths = self.widths(&lines);
        let padded = |(column, (cell, width)): (usize, (&String, &usize))| {
            let cell = if cell.width() > *width { "" } else { cell };
            let padding = " ".repeat(width - cell.width());
            if column < self.names { format!("{cell}{padding}") } else { padding + cell }
        };
        let joined = |line: &Vec<String>| {
            let cells: Vec<String> = line.iter().zip(&widths).enumerate().map(padded).collect();
            cells.join(GAP).trim_end().to_owned()
        };
        let mut out = format!("{BOLD}{}{BOLD:#}\n", joined(&lines[0]));
        for (above, line) in lines.iter().zip(&lines[1..]) {
            if line[0].width() > widths[0] && line[0] != above[0] {
                out += &format!("{}\n", line[0]);
            }
            out += &(joined(line) + "\n");
        }
        out
    }

    fn widths(&self, lines: &[Vec<String>]) -> Vec<usize> {
        let of = |column: usize| lines.iter().map(move |line| line[column].width());
        let mut widths: Vec<usize> =
            (0..self.titles.len()).map(|column| of(column).max().unwrap_or(0)).collect();
        let fits = |widths: &[usize]| {
            widths.iter().map(|width| width + GAP.len()).sum::<usize>() <= WIDTH + GAP.len()
        };
        if !fits(&widths) {
            widths[0] = of(0).filter(|&width| width <= SHORT_NAME).max().unwrap_or(0);
        }
        while widths.len() > self.names + 2 && !fits(&widths) {
            widths.pop();
        }
        widths
    }

    pub fn html(&self) -> Markup {
        report::table(&Vec::from_iter(self.titles.iter().map(String::as_str)), self.rows.clone())
    }
}
