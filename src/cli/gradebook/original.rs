//! The bytes of a grade book as they came. A save changes the grades that were given, and no other byte.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::book::Book;
use super::headings;
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::spreadsheet::Table;

const MARK: &str = "\u{feff}";

pub struct Original {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    separator: char,
    line_end: &'static str,
    /// One for each row that the book had when it was read.
    rows: Vec<OriginalRow>,
    /// Where new students go: at the end, or before a Markdown fence that closes the table.
    end: usize,
}

struct OriginalRow {
    /// Its first byte.
    start: usize,
    grade: Option<String>,
}

/// The file of [`Book::default`].
impl Default for Original {
    fn default() -> Self {
        Self::read("", b"name,grade\n").expect("these are the headings of a grade book").0
    }
}

impl Original {
    /// Reads a file that errors call `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<(Self, Book)> {
        let table = Table::of_text(name, bytes, &headings::is_known)?;
        let (encoding, mut rows) = (table.encoding, table.rows()?.take(usize::MAX)?);
        let (text, is_damaged) = encoding.decode_with_bom_removal(bytes);
        if is_damaged && is_wide(encoding) {
            return Err(Error::input("the file is cut short or damaged")
                .at(&Place::named(name))
                .help("open it in a spreadsheet, check it, and save it again as CSV"));
        }
        match rows.first() {
            None => return Ok(Default::default()),
            Some(first) if table.separator() == b' ' => return Err(headings::missing(name, first)),
            Some(_) => {}
        }
        let book = headings::book_of(name, &mut rows)?;
        let lines = line_starts(bytes, encoding);
        let rows = Vec::from_iter(rows.iter().zip(&book.rows).map(|(row, cells)| OriginalRow {
            start: lines[row.line as usize - 1],
            grade: cells.get(book.grade_column).cloned(),
        }));
        let is_fence = |start: &usize| {
            let opening = &bytes[*start..bytes.len().min(start + 6)];
            text::is_fence(&encoding.decode_without_bom_handling(opening).0)
        };
        let mut below = lines.into_iter().filter(|start| *start > rows[rows.len() - 1].start);
        let end = below.rfind(is_fence).unwrap_or(bytes.len());
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end));
        let (separator, line_end) = (table.separator().into(), line_end.unwrap_or("\n"));
        Ok((Self { bytes: bytes.to_vec(), encoding, separator, line_end, rows, end }, book))
    }

    /// The file with the grades that `book` has changed, and the students that it has added.
    pub fn write(&self, book: &Book) -> Result<Vec<u8>> {
        let mut file = self.bytes[..self.rows[0].start].to_vec();
        for (index, (row, cells)) in self.rows.iter().zip(&book.rows).enumerate() {
            let end = self.rows.get(index + 1).map_or(self.end, |next| next.start);
            let bytes = &self.bytes[row.start..end];
            let grade = cells.get(book.grade_column);
            match grade.filter(|_| grade != row.grade.as_ref()) {
                Some(grade) => file.extend(self.with_cell(bytes, book.grade_column, grade)?),
                None => file.extend(bytes),
            }
        }
        let added = &book.rows[self.rows.len()..];
        let is_ended = ["\n", "\r"].iter().any(|end| file.ends_with(&encode(end, self.encoding)));
        if !added.is_empty() && !is_ended {
            file.extend(encode(self.line_end, self.encoding));
        }
        file.extend(self.encoded(&self.lines_of(added))?);
        file.extend(&self.bytes[self.end..]);
        // ASCII has no encoding of its own to keep, and Excel reads UTF-8 only after the mark.
        if self.bytes.is_ascii() && !file.is_ascii() {
            file.splice(0..0, MARK.bytes());
        }
        Ok(file)
    }

    /// All of `book` in UTF-8, for when the file's encoding cannot hold it.
    pub fn write_afresh(&self, book: &Book) -> Vec<u8> {
        [MARK, &self.lines_of(&book.rows)].concat().into_bytes()
    }

    /// `text` in the file's encoding, if that has all its letters.
    pub fn encoded(&self, text: &str) -> Result<Vec<u8>> {
        let is_lacking = |text: &&str| self.encoding.encode(text).2;
        if let Some(letter) = text.split_inclusive(|_| true).find(is_lacking) {
            let name = self.encoding.name();
            return Err(Error::failure(format!("the file is in {name}, which has no `{letter}`")));
        }
        Ok(encode(text, self.encoding))
    }

    /// The `bytes` that start with a row, with `cell` in one of its columns.
    fn with_cell(&self, bytes: &[u8], column: usize, cell: &str) -> Result<Vec<u8>> {
        let text = self.encoding.decode_without_bom_handling_and_without_replacement(bytes);
        let mut text = text
            .ok_or_else(|| Error::failure(format!("a row is not in {}", self.encoding.name())))?
            .into_owned();
        let (span, missing) = cell_span(&text, self.separator, column);
        let separators = String::from(self.separator).repeat(missing);
        text.replace_range(span, &(separators + &self.quoted(cell)));
        self.encoded(&text)
    }

    fn lines_of(&self, rows: &[Vec<String>]) -> String {
        let line = |cells: &Vec<String>| {
            let cells = Vec::from_iter(cells.iter().map(|cell| self.quoted(cell)));
            cells.join(&String::from(self.separator)) + self.line_end
        };
        rows.iter().map(line).collect()
    }

    fn quoted(&self, cell: &str) -> String {
        if cell.contains([self.separator, '"', '\r', '\n']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell.to_owned()
        }
    }
}

fn is_wide(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// `encoding_rs` writes every encoding but UTF-16.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    if is_wide(encoding) {
        text.encode_utf16().flat_map(order).collect()
    } else {
        encoding.encode(text).0.into_owned()
    }
}

/// The first byte of each line. In no encoding is the code of a line's end a part of a letter.
fn line_starts(bytes: &[u8], encoding: &'static Encoding) -> Vec<usize> {
    let [feed, back] = ["\n", "\r"].map(|end| encode(end, encoding));
    let first = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let starts_line = |&at: &usize| {
        let (before, after) = bytes.split_at(at);
        at == first
            || before.ends_with(&feed)
            || before.ends_with(&back) && !after.starts_with(&feed)
    };
    (first..bytes.len()).step_by(feed.len()).filter(starts_line).collect()
}

/// Where a cell is in the row that `text` starts with, and how many cells too short the row is.
fn cell_span(text: &str, separator: char, column: usize) -> (Range<usize>, usize) {
    let end_of = |start: usize| {
        let mut at = start;
        // A doubled quote closes the cell and opens it again.
        while let Some(length) = text[at..].strip_prefix('"').and_then(|rest| rest.find('"')) {
            at += length + 2;
        }
        text[at..].find([separator, '\r', '\n']).map_or(text.len(), |length| at + length)
    };
    let mut span = 0..end_of(0);
    for passed in 0..column {
        if !text[span.end..].starts_with(separator) {
            return (span.end..span.end, column - passed);
        }
        span = span.end + 1..end_of(span.end + 1);
    }
    (span, 0)
}
