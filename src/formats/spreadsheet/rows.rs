//! The rows of a table with their line numbers, read as a stream in bounded memory.

use std::io::{self, Read};

use csv_core::ReadRecordResult;
use encoding_rs::Encoding;

use super::blocks::{Blocks, ROW_BYTES};
use super::row::Row;
use crate::base::error::{Error, Place, Result};

/// How the cells of a row are set apart.
#[derive(Clone, Copy, Debug)]
pub struct CsvDialect {
    /// A space stands for any run of spaces.
    pub separator: u8,
    /// Whether the first line is Excel's `sep=;`.
    pub declared: bool,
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
        let mut blocks = Blocks::new(source, encoding, dialect.separator);
        if dialect.declared {
            blocks.skip_first_line().map_err(|cause| unreadable(name, &cause))?;
        }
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
            match row.split_bare(&self.blocks) {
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
