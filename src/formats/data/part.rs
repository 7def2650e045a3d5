//! [`Part`]: some rows and columns of a table, as a table of their own.

use super::layout::FileLayout;
use crate::formats::spreadsheet::Row;

/// It is read as any file is, and its errors name the lines of the whole.
pub struct Part {
    /// The places of its columns in the whole.
    columns: Vec<usize>,
    pub(super) separator: u8,
    pub(super) text: Vec<u8>,
    /// For each line of the text, that of the whole.
    pub(super) lines: Vec<u32>,
}

impl Part {
    /// With the headings of those `columns` of the `whole`, and no rows yet.
    pub fn new(whole: &FileLayout, separator: char, columns: Vec<usize>) -> Self {
        let separator = if separator == ' ' { b'\t' } else { separator as u8 };
        let mut part = Self { columns, separator, text: Vec::new(), lines: Vec::new() };
        part.write(whole.heading_line.unwrap_or(0), |column| &whole.headings[column]);
        part
    }

    pub fn push(&mut self, row: &Row) {
        self.write(row.line, |column| row.cell(column));
    }

    /// A cell keeps to one line, so that the lines can be counted.
    fn write<'a>(&mut self, line: u64, cell: impl Fn(usize) -> &'a str) {
        for cell in self.columns.iter().map(|&column| cell(column)) {
            match cell.bytes().any(|byte| [self.separator, b'"', b'\n'].contains(&byte)) {
                true => self.text.extend(
                    format!("\"{}\"", cell.replace('"', "\"\"").replace('\n', " ")).bytes(),
                ),
                false => self.text.extend_from_slice(cell.as_bytes()),
            }
            self.text.push(self.separator);
        }
        self.text.pop();
        self.text.push(b'\n');
        self.lines.push(line as u32);
    }
}
