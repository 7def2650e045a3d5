//! A file as the text of a table: which encoding it has, and what parts its cells.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};

use super::rows::{CsvDialect, Rows};
use super::workbook::{self, SheetChoice};
use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};

/// The start of a file, from which its separator is judged.
const HEAD_BYTES: usize = 64 << 10;

/// A table in memory, whose rows can be read any number of times.
pub struct Table<'a> {
    /// What errors call it.
    name: String,
    bytes: Cow<'a, [u8]>,
    pub encoding: &'static Encoding,
    dialect: CsvDialect,
}

impl<'a> Table<'a> {
    /// The table in a text file, or on a `sheet` of a workbook. `is_heading` knows the headings
    /// that the caller expects, which is the best evidence for the separator.
    pub fn open(
        name: &str,
        bytes: &'a [u8],
        sheet: &SheetChoice,
        is_heading: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        if !workbook::is_workbook(bytes) {
            return Self::of_text(name, bytes, is_heading);
        }
        let csv = workbook::to_csv(bytes, sheet).map_err(|error| error.at(&Place::named(name)))?;
        let dialect = CsvDialect { separator: b',', declared: false };
        Ok(Self { name: name.to_owned(), bytes: csv.into(), encoding: UTF_8, dialect })
    }

    /// Like [`Self::open`], but refuses a workbook.
    pub fn of_text(name: &str, bytes: &'a [u8], is_heading: &dyn Fn(&str) -> bool) -> Result<Self> {
        let encoding = text::encoding_of(bytes);
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        let mut sample = encoding.decode(head).0;
        if memchr::memchr(b'\r', sample.as_bytes()).is_some() {
            sample = sample.replace('\r', "\n").into();
        }
        refuse_other_formats(head, &sample).map_err(|error| error.at(&Place::named(name)))?;
        let dialect = CsvDialect::of(&sample, is_heading);
        Ok(Self { name: name.to_owned(), bytes: bytes.into(), encoding, dialect })
    }

    /// A table that was written as plain CSV in UTF-8, with this `separator`.
    pub fn of_csv(name: &str, bytes: &'a [u8], separator: u8) -> Self {
        let dialect = CsvDialect { separator, declared: false };
        Self { name: name.to_owned(), bytes: bytes.into(), encoding: UTF_8, dialect }
    }

    /// The byte between cells. A space stands for any run of spaces.
    pub fn separator(&self) -> u8 {
        self.dialect.separator
    }

    /// About how many rows it has, up to as many as are worth making room for at once.
    pub fn likely_rows(&self) -> usize {
        memchr::memchr_iter(b'\n', &self.bytes[..self.bytes.len().min(1 << 20)])
            .count()
            .min(1 << 14)
    }

    /// Starts at the first row.
    pub fn rows(&self) -> Result<Rows<'_>> {
        Rows::new(&self.name, &*self.bytes, self.encoding, self.dialect)
    }

    /// The rows of a file that may be larger than memory, unless it is a workbook.
    pub fn stream(
        name: &str,
        source: impl Read + 'a,
        sheet: &SheetChoice,
        is_heading: &dyn Fn(&str) -> bool,
    ) -> Result<Rows<'a>> {
        let mut source = BufReader::new(source);
        let head =
            read_head(&mut source).map_err(|cause| Error::cannot_read(name.as_ref(), &cause))?;
        let Table { bytes, encoding, dialect, .. } = Table::open(name, &head, sheet, is_heading)?;
        Rows::new(name, Cursor::new(bytes.into_owned()).chain(source), encoding, dialect)
    }
}

/// The first lines of a text, which are whole so that no letter is cut in two, or all of a workbook.
fn read_head(source: &mut impl BufRead) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    if workbook::is_workbook(&head) {
        source.take(limits::WORKBOOK_BYTES).read_to_end(&mut head)?;
    } else {
        source.take(HEAD_BYTES as u64).read_until(b'\n', &mut head)?;
    }
    Ok(head)
}

fn refuse_other_formats(head: &[u8], sample: &str) -> Result<()> {
    let start: String = sample.trim_start().chars().take(9).collect();
    let starts = |marks: &[&str]| marks.iter().any(|mark| start.to_lowercase().starts_with(mark));
    let format = match head {
        _ if workbook::is_workbook(head) => "a workbook or an archive",
        [0x1f, 0x8b, ..] => "a compressed file",
        _ if starts(&["%pdf"]) => "a PDF file",
        _ if starts(&["<!doctype", "<html", "<?xml", "<table"]) => "a web page or XML",
        _ if starts(&["{", "[{", "[\n"]) => "JSON or rich text",
        _ if memchr::memchr(0, sample.as_bytes()).is_some() => {
            "a binary file, or UTF-16 without its byte-order mark"
        }
        _ => return Ok(()),
    };
    Err(Error::input(format!("this is {format}, not a CSV file"))
        .help("open it, and save or export the table as CSV"))
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::*;
    use crate::formats::spreadsheet::Row;

    fn read(bytes: &[u8]) -> Result<Vec<String>> {
        let mut rows = Table::stream("t.csv", bytes, &SheetChoice::default(), &|_| false)?;
        let show = |row: &Row| format!("{}:{}", row.line, Vec::from_iter(row.cells()).join("/"));
        Ok(rows.take(usize::MAX)?.iter().map(show).collect())
    }

    #[test]
    fn rows_know_their_line_in_any_encoding_and_with_any_line_ends() {
        for end in ["\n", "\r\n", "\r"] {
            let table = "sep=;\na;é\n\n;\n\"b\nc\"; d \n\n\ne;f".replace('\n', end);
            let marked = format!("\u{feff}{table}");
            let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
            for bytes in [
                table.clone().into_bytes(),
                marked.clone().into_bytes(),
                WINDOWS_1252.encode(&table).0.into_owned(),
                wide(u16::to_be_bytes),
                wide(u16::to_le_bytes),
            ] {
                assert_eq!(read(&bytes).unwrap(), ["2:a/é", "5:b\nc/d", "9:e/f"]);
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(500))]
        #[test]
        fn rows_with_and_without_quotes_are_those_of_a_plain_parser(
            text in "((\"[a;\n]{0,3}(\"\")?\"|[1é ]{1,2}\"?|);?|\n){0,30}z\n",
        ) {
            let mut plain = csv::ReaderBuilder::new();
            plain.delimiter(b';').has_headers(false).flexible(true);
            let records = plain.from_reader(text.as_bytes()).into_records().flatten();
            let records = records.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
            let expected = records.map(|row| Vec::from_iter(row.iter().map(String::from)));
            let cells = |row: &Row| Vec::from_iter(row.untrimmed().map(String::from));
            let expected = Vec::from_iter(expected);
            match Table::of_csv("t.csv", text.as_bytes(), b';').rows().unwrap().take(usize::MAX) {
                Ok(rows) => assert_eq!(Vec::from_iter(rows.iter().map(cells)), expected),
                // The plain parser closes an open quote at the end.
                Err(_) => assert!(expected.concat().concat().ends_with("z\n")),
            }
        }
    }

    #[test]
    fn a_late_windows_letter_is_read() {
        let bytes = [b"a,b\r\n".repeat(50_000), b"caf\xe9,c".to_vec()].concat();
        assert_eq!(read(&bytes).unwrap().last().unwrap(), "50001:café/c");
    }

    #[test]
    fn a_letter_at_the_end_of_the_head_is_not_cut_in_two() {
        let table = "a".repeat(HEAD_BYTES - 2) + "\né,c\n";
        assert_eq!(read(table.as_bytes()).unwrap()[1], "2:é/c");
    }

    #[test]
    fn a_fence_is_no_row_and_a_failed_formula_is_an_empty_cell() {
        let table = "```csv\na,b\n#DIV/0!,#1\n#N/A,#WERT!\n```\n";
        assert_eq!(read(table.as_bytes()).unwrap(), ["2:a/b", "3:/#1", "4:/"]);
    }

    #[test]
    fn what_is_no_table_is_refused() {
        let refusal = |bytes: &[u8]| read(bytes).unwrap_err().to_string();
        assert!(refusal(b"a,b\n\nc,\"d\ne,f\n").contains("line 3: a \" opens"));
        assert!(refusal(&vec![b'x'; 8 << 20]).contains("line 1: a row is longer"));
        assert!(refusal(b"PK\x03\x04").contains("workbook"));
        assert!(refusal(b"a\0,\0b\0").contains("UTF-16 without its byte-order mark"));
    }
}
