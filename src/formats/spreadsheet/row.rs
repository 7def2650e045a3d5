//! A [`Row`] of a table, and what its cells hold.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::Blocks;
use super::cell::{is_failed_formula, is_unit};
use crate::base::text;

/// A row that has something in it.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Has the cells from `start` on, with one byte after each. Most rows share their block of lines.
    text: Arc<String>,
    start: usize,
    /// Where each ends.
    ends: Vec<usize>,
    pub(super) has_line_break: bool,
}

impl Row {
    #[inline]
    fn range(&self, column: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(column)?;
        Some(self.ends.get(column.wrapping_sub(1)).map_or(self.start, |before| before + 1)..end)
    }

    #[inline(always)]
    fn get(&self, column: usize) -> &str {
        self.range(column).map_or("", |range| &self.text[range])
    }

    pub(super) fn set<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        if Arc::get_mut(&mut self.text).is_none() {
            self.text = Arc::default();
        }
        let text = Arc::make_mut(&mut self.text);
        text.clear();
        self.start = 0;
        self.ends.clear();
        for cell in cells {
            text.push_str(cell);
            self.ends.push(text.len());
            text.push(',');
        }
    }

    /// Becomes the next line of the block, and gives the start of the one after it, if it has no
    /// quote. Nearly all rows of prices are such, and this about halves the time to read one.
    #[inline(always)]
    pub(super) fn split_bare(
        &mut self,
        &Blocks { ref block, at: start, separator, .. }: &Blocks,
    ) -> Option<usize> {
        self.ends.clear();
        // Digits, and most of what stands between them, are passed over by one comparison.
        let highest = separator.max(b'"');
        for (at, &byte) in
            (start..).zip(&block.as_bytes()[start..]).filter(|(_, byte)| **byte <= highest)
        {
            match byte {
                b'"' => break,
                b'\n' => {
                    self.ends.push(at);
                    self.start = start;
                    if !Arc::ptr_eq(&self.text, block) {
                        self.text = block.clone();
                    }
                    return Some(at + 1);
                }
                _ if byte == separator => self.ends.push(at),
                _ => {}
            }
        }
        None
    }

    #[inline(never)]
    pub(super) fn drop_empty_cells(&mut self) {
        let spaced = self.clone();
        self.set(spaced.untrimmed().map(trim).filter(|cell| !cell.is_empty()));
    }

    /// The cell without surrounding spaces. It is empty if the row ends before it, or if it shows
    /// a failed formula, such as `#DIV/0!`.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &str {
        value_of(self.get(column))
    }

    /// What the cell shows, even if that is a failed formula.
    pub fn shown(&self, column: usize) -> &str {
        trim(self.get(column))
    }

    /// The cell as it stands, for a reader that tries the plainest spelling first.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.range(column).map_or(&[], |range| &self.text.as_bytes()[range])
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.untrimmed().map(value_of)
    }

    pub fn untrimmed(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.get(column))
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    /// Whether something is written to the right of the first `width` cells.
    pub fn overflows(&self, width: usize) -> bool {
        (width..self.width()).any(|column| !self.cell(column).is_empty())
    }

    #[inline]
    pub fn has_line_break(&self) -> bool {
        self.has_line_break
    }

    /// Whether this could be a row of units, such as `,USD,%`, if it stands just below the headings.
    pub fn is_units(&self) -> bool {
        self.untrimmed().map(trim).all(is_unit)
    }

    /// Whether it is blank, or a Markdown fence.
    #[inline(always)]
    pub(super) fn is_idle(&self) -> bool {
        let starts_plainly = self.bytes(0).first().is_some_and(u8::is_ascii_alphanumeric);
        !starts_plainly && self.is_blank_or_fence()
    }

    fn is_blank_or_fence(&self) -> bool {
        self.untrimmed().all(|cell| trim(cell).is_empty()) || text::is_fence(self.cell(0))
    }
}

#[inline(always)]
fn value_of(cell: &str) -> &str {
    let is_digit = |end: Option<&u8>| end.is_some_and(u8::is_ascii_digit);
    let is_bare = is_digit(cell.as_bytes().first()) && is_digit(cell.as_bytes().last());
    if is_bare { cell } else { value_of_any(cell) }
}

fn value_of_any(cell: &str) -> &str {
    // After a space, as in `"a", "b"`, the parser takes quotes for part of the cell.
    let quoted = cell.strip_prefix(" \"").and_then(|rest| rest.strip_suffix('"'));
    let cell = trim(quoted.filter(|inner| !inner.contains('"')).unwrap_or(cell));
    if is_failed_formula(cell) { "" } else { cell }
}

#[inline]
fn trim(cell: &str) -> &str {
    let (first, last) = (cell.as_bytes().first(), cell.as_bytes().last());
    let is_bare = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
    if is_bare(first) && is_bare(last) { cell } else { without_blanks(cell) }
}

fn without_blanks(cell: &str) -> &str {
    cell.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{1a}')
    })
}
