//! The rows of a table with their line numbers, read as a stream in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use csv::{ByteRecord, StringRecord};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell::{is_failed_formula, is_unit};
use super::dialect::CsvDialect;
use crate::base::error::{Error, Place, Result};
use crate::base::text;

const BUFFER_BYTES: usize = 64 << 10;
const ROW_BYTES: usize = 4 << 20;

/// A row that has something in it.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: u64,
    cells: StringRecord,
}

impl Row {
    /// The cell without surrounding spaces. It is empty if the row ends before it, or if it shows
    /// a failed formula, such as `#DIV/0!`.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", value_of)
    }

    /// What the cell shows, even if that is a failed formula.
    pub fn shown(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", trim)
    }

    /// The cell as it stands, for a reader that tries the plainest spelling first.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        self.cells.as_byte_record().get(column).unwrap_or_default()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(value_of)
    }

    pub fn untrimmed(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Whether something is written to the right of the first `width` cells.
    pub fn overflows(&self, width: usize) -> bool {
        (width..self.width()).any(|column| !self.cell(column).is_empty())
    }

    pub fn has_line_break(&self) -> bool {
        self.cells.as_slice().as_bytes().contains(&b'\n')
    }

    /// Whether this could be a row of units, such as `,USD,%`, if it stands just below the headings.
    pub fn is_units(&self) -> bool {
        self.cells.iter().map(trim).all(is_unit)
    }

    fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| trim(cell).is_empty())
    }
}

#[inline]
fn value_of(cell: &str) -> &str {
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
    csv: csv::Reader<UnifiedLines<Box<dyn Read + 'a>>>,
}

impl<'a> Rows<'a> {
    /// Starts on a table that errors call `name`.
    pub(super) fn new(
        name: &str,
        source: impl Read + 'a,
        encoding: &'static Encoding,
        dialect: CsvDialect,
    ) -> Result<Self> {
        // UTF-8 goes through untouched, and is checked row by row.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        let mut lines = UnifiedLines::new(Box::new(decoded) as Box<dyn Read>);
        if dialect.declared {
            lines.skip_first().map_err(|cause| Error::cannot_read(name.as_ref(), &cause))?;
        }
        let csv = csv::ReaderBuilder::new()
            .delimiter(dialect.separator)
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(BUFFER_BYTES)
            .from_reader(lines);
        Ok(Self { name: name.to_owned(), dialect, csv })
    }

    /// The byte between cells. A space stands for any run of spaces.
    pub fn separator(&self) -> u8 {
        self.dialect.separator
    }

    /// Reads the next row into `row`, whose memory it reuses. False at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            let mut record = std::mem::take(&mut row.cells).into_byte_record();
            let Some(line) = self.read_record(&mut record)? else { return Ok(false) };
            *row = Row { line, cells: decode(record) };
            if self.dialect.separator == b' ' {
                row.cells = row.untrimmed().map(trim).filter(|cell| !cell.is_empty()).collect();
            }
            if !row.is_blank() && !text::is_fence(row.cell(0)) {
                return Ok(true);
            }
        }
    }

    /// The next rows, up to `most` of them.
    pub fn take(&mut self, most: usize) -> Result<Vec<Row>> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        while rows.len() < most && self.read(&mut row)? {
            rows.push(row.clone());
        }
        Ok(rows)
    }

    /// Gives the line on which the record starts.
    fn read_record(&mut self, record: &mut ByteRecord) -> Result<Option<u64>> {
        let before = self.csv.position().line();
        self.csv.get_mut().row_bytes = 0;
        match self.csv.read_byte_record(record) {
            Ok(true) => {}
            Ok(false) => return Ok(None),
            Err(_) if self.csv.get_ref().row_bytes > ROW_BYTES => {
                return Err(Error::input(format!("a row is longer than {} MB", ROW_BYTES >> 20))
                    .at(&Place::line(&self.name, before))
                    .help(
                        "look for a \" that is never closed, and check that this is a CSV file",
                    ));
            }
            Err(cause) => return Err(Error::cannot_read(self.name.as_ref(), &cause.into())),
        }
        let after = self.csv.position().line();
        let inner_breaks = || memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
        // Every line ends in a line feed, so only an open quote makes a record reach the end.
        if self.csv.get_ref().ended {
            return Err(Error::input("a \" opens a cell and nothing closes it")
                .at(&Place::line(&self.name, after - inner_breaks()))
                .help("close the quote or remove it; if the file was cut short, get it again"));
        }
        Ok(Some(if after == before + 1 { before } else { after - 1 - inner_breaks() }))
    }
}

/// Row by row, since the first byte that is not UTF-8 may come gigabytes into a file.
fn decode(record: ByteRecord) -> StringRecord {
    StringRecord::from_byte_record(record).unwrap_or_else(|error| {
        let record = error.into_byte_record();
        record.iter().map(text::decode).collect()
    })
}

/// Text in which every line, the last included, ends in one line feed.
struct UnifiedLines<R> {
    source: BufReader<R>,
    /// The last byte taken from the source.
    last: u8,
    ended: bool,
    /// Bytes handed out since the current row began.
    row_bytes: usize,
}

impl<R: Read> UnifiedLines<R> {
    fn new(source: R) -> Self {
        let source = BufReader::with_capacity(BUFFER_BYTES, source);
        Self { source, last: b'\n', ended: false, row_bytes: 0 }
    }

    /// Leaves the line's end, so that it still counts.
    fn skip_first(&mut self) -> io::Result<()> {
        loop {
            let bytes = self.source.fill_buf()?;
            match memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len()) {
                0 => return Ok(()),
                length => self.source.consume(length),
            }
        }
    }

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
        if self.row_bytes > ROW_BYTES {
            return Err(io::ErrorKind::InvalidData.into());
        }
        loop {
            let length = match self.source.read(buffer)? {
                0 if matches!(self.last, b'\n' | b'\r') => {
                    self.ended = true;
                    return Ok(0);
                }
                0 => {
                    self.last = b'\n';
                    return b"\n".as_slice().read(buffer);
                }
                length => self.unify(&mut buffer[..length]),
            };
            if length > 0 {
                self.row_bytes += length;
                return Ok(length);
            }
        }
    }
}
