//! The rows of a table with their line numbers, read as a stream in bounded memory.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

use csv_core::ReadRecordResult;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell::{is_failed_formula, is_unit};
use super::dialect::CsvDialect;
use crate::base::error::{Error, Place, Result};
use crate::base::text;

/// The sizes of the first block of lines and of the largest. Many readers want only a few rows.
const BLOCK_BYTES: [usize; 2] = [1 << 10, 16 << 10];
const ROW_BYTES: usize = 4 << 20;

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
    has_line_break: bool,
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

    fn set<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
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

    #[inline(never)]
    fn drop_empty_cells(&mut self) {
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
    fn is_idle(&self) -> bool {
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
    let cell = trim(cell);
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

/// A reader of rows. Blank rows, a Markdown fence and a `sep=` line are passed over.
pub struct Rows<'a> {
    name: String,
    dialect: CsvDialect,
    blocks: Blocks<'a>,
    /// The line that they have come to.
    line: u64,
    /// Once a row has needed it.
    parser: Option<Box<Parser>>,
}

/// Some of the lines that follow a row, for a reader that is quicker at the plainest of them.
pub struct LinesAhead<'a> {
    pub text: &'a [u8],
    /// The number of the first.
    pub line: u64,
}

/// A text as blocks of whole lines.
struct Blocks<'a> {
    source: BufReader<UnifiedLines<Box<dyn Read + 'a>>>,
    separator: u8,
    block: Arc<String>,
    /// How much of it has been read.
    at: usize,
}

impl Blocks<'_> {
    /// What is left of the block, or else the next. It is empty at the end.
    #[inline]
    fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.at == self.block.len() {
            self.read_block()?;
        }
        Ok(&self.block.as_bytes()[self.at..])
    }

    #[inline(never)]
    fn read_block(&mut self) -> io::Result<()> {
        let size = (4 * self.block.len()).clamp(BLOCK_BYTES[0], BLOCK_BYTES[1]);
        let mut bytes = Vec::with_capacity(size + BLOCK_BYTES[0]);
        self.source.by_ref().take(size as u64).read_to_end(&mut bytes)?;
        self.source.by_ref().take(ROW_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|mixed| decode_cells(mixed.as_bytes(), self.separator));
        (self.block, self.at) = (text.into(), 0);
        Ok(())
    }
}

/// What reads any row, with the room for its cells and for their ends.
struct Parser {
    csv: csv_core::Reader,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

impl<'a> Rows<'a> {
    /// Starts on a table that errors call `name`.
    pub(super) fn new(
        name: &str,
        source: impl Read + 'a,
        encoding: &'static Encoding,
        dialect: CsvDialect,
    ) -> Result<Self> {
        // UTF-8 goes through untouched, and is checked block by block.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        let lines = UnifiedLines { source: Box::new(decoded) as Box<dyn Read>, last: b'\n' };
        let mut source = BufReader::with_capacity(BLOCK_BYTES[0], lines);
        if dialect.declared {
            source.skip_until(b'\n').map_err(|cause| unreadable(name, &cause))?;
        }
        let blocks = Blocks { source, separator: dialect.separator, block: Arc::default(), at: 0 };
        let line = 1 + u64::from(dialect.declared);
        Ok(Self { name: name.to_owned(), dialect, blocks, line, parser: None })
    }

    /// The byte between cells. A space stands for any run of spaces.
    pub fn separator(&self) -> u8 {
        self.dialect.separator
    }

    /// Reads the next row into `row`, whose memory it reuses. False at the end.
    #[inline(always)]
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            if self.blocks.ahead().map_err(|cause| unreadable(&self.name, &cause))?.is_empty() {
                return Ok(false);
            }
            row.line = self.line;
            match split_bare(&self.blocks, row) {
                Some(next) => (self.blocks.at, self.line) = (next, self.line + 1),
                None => self.parse(row)?,
            }
            row.has_line_break = self.line > row.line + 1;
            if self.dialect.separator == b' ' {
                row.drop_empty_cells();
            }
            if !row.is_idle() {
                return Ok(true);
            }
        }
    }

    /// Shows `take` the lines ahead, and goes on after the whole rows that it has taken from them.
    #[inline(always)]
    pub fn skim<T>(&mut self, take: impl FnOnce(&mut LinesAhead) -> T) -> T {
        let Blocks { block, at, .. } = &mut self.blocks;
        let mut lines = LinesAhead { text: &block.as_bytes()[*at..], line: self.line };
        let result = take(&mut lines);
        (*at, self.line) = (block.len() - lines.text.len(), lines.line);
        result
    }

    /// The next rows, up to `most` of them.
    pub fn take(&mut self, most: usize) -> Result<Vec<Row>> {
        let (mut rows, mut row) = (Vec::with_capacity(most.min(512)), Row::default());
        while rows.len() < most && self.read(&mut row)? {
            rows.push(row.clone());
        }
        Ok(rows)
    }

    /// Reads a row that starts on a line which is not empty.
    #[inline(never)]
    fn parse(&mut self, row: &mut Row) -> Result<()> {
        let Parser { csv, cells, ends } = &mut **self.parser.get_or_insert_with(|| {
            let mut csv = csv_core::ReaderBuilder::new();
            csv.delimiter(self.dialect.separator).terminator(csv_core::Terminator::Any(b'\n'));
            Box::new(Parser { csv: csv.build(), cells: vec![0; 256], ends: vec![0; 16] })
        });
        let refuse = |cause: String| Error::input(cause).at(&Place::line(&self.name, row.line));
        let (first_line, mut taken, mut length, mut width) = (csv.line(), 0, 0, 0);
        loop {
            let ahead = self.blocks.ahead().map_err(|cause| unreadable(&self.name, &cause))?;
            // Every line ends in a line feed, so only an open quote makes a row reach the end.
            if ahead.is_empty() {
                return Err(refuse("a \" opens a cell and nothing closes it".into()).help(
                    "close the quote or remove it; if the file was cut short, get it again",
                ));
            }
            let (result, read, written, ended) =
                csv.read_record(ahead, &mut cells[length..], &mut ends[width..]);
            self.blocks.at += read;
            (taken, length, width) = (taken + read, length + written, width + ended);
            match result {
                _ if taken > ROW_BYTES => {
                    return Err(refuse(format!("a row is longer than {} MB", ROW_BYTES >> 20))
                        .help(
                            "look for a \" that is never closed, and check that this is a CSV file",
                        ));
                }
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => cells.resize(2 * cells.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        self.line += csv.line() - first_line;
        let starts = std::iter::once(&0).chain(&*ends);
        // Only quotes and separators have been taken out of the block, so this is still UTF-8.
        let cells = String::from_utf8_lossy(&cells[..length]);
        row.set(starts.zip(&ends[..width]).map(|(&start, &end)| &cells[start..end]));
        Ok(())
    }
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::cannot_read(name.as_ref(), cause)
}

/// Makes `row` of the next line of the block, and gives the start of the one after it, if it has no
/// quote. Nearly all rows of prices are such, and this about halves the time to read one.
#[inline(always)]
fn split_bare(
    &Blocks { ref block, at: start, separator, .. }: &Blocks,
    row: &mut Row,
) -> Option<usize> {
    row.ends.clear();
    // Digits, and most of what stands between them, are passed over by one comparison.
    let highest = separator.max(b'"');
    for (at, &byte) in
        (start..).zip(&block.as_bytes()[start..]).filter(|(_, byte)| **byte <= highest)
    {
        match byte {
            b'"' => break,
            b'\n' => {
                row.ends.push(at);
                row.start = start;
                if !Arc::ptr_eq(&row.text, block) {
                    row.text = block.clone();
                }
                return Some(at + 1);
            }
            _ if byte == separator => row.ends.push(at),
            _ => {}
        }
    }
    None
}

/// Cell by cell, since the first byte that is not UTF-8 may come gigabytes into a file.
fn decode_cells(lines: &[u8], separator: u8) -> String {
    let is_mark = |byte: &u8| [separator, b'\n', b'"'].contains(byte);
    let parts = lines.chunk_by(|one, next| is_mark(one) == is_mark(next));
    parts.map(|part| str::from_utf8(part).map_or_else(|_| text::decode(part), Into::into)).collect()
}

/// Text in which every line, the last included, ends in one line feed.
struct UnifiedLines<R> {
    source: R,
    /// The last byte taken from the source.
    last: u8,
}

impl<R: Read> UnifiedLines<R> {
    /// Rewrites the line ends of `bytes` in place, and gives the new length.
    fn unify(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && memchr::memchr(b'\r', bytes).is_none() {
            self.last = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(byte != b'\n' || self.last != b'\r');
            self.last = byte;
        }
        kept
    }
}

impl<R: Read> Read for UnifiedLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match self.source.read(buffer)? {
                0 if matches!(self.last, b'\n' | b'\r') => return Ok(0),
                0 => {
                    self.last = b'\n';
                    return b"\n".as_slice().read(buffer);
                }
                length => self.unify(&mut buffer[..length]),
            };
            if length > 0 {
                return Ok(length);
            }
        }
    }
}
