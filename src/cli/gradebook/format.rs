//! A grade book as the bytes of a CSV file, written back the way that it came.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::book::Book;
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::spreadsheet::{Row, Rows, is_number};

/// Headings in lower case without spaces, the best first.
const NAME_HEADINGS: &str = "lastname surname familyname nachname familienname nomdefamille \
    apellido apellidos cognome last name nom nombre nome naam studentname fullname student";
const GRADE_HEADINGS: &str =
    "grade finalgrade lettergrade grades mark marks score result points note nota voto cijfer";

/// How the file is written.
pub struct FileStyle {
    separator: u8,
    declares_separator: bool,
    utf16: bool,
    marked: bool,
    crlf: bool,
}

impl Default for FileStyle {
    fn default() -> Self {
        Self {
            separator: b',',
            declares_separator: false,
            utf16: false,
            marked: false,
            crlf: false,
        }
    }
}

impl FileStyle {
    /// Reads a file that errors call `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<(Self, Book)> {
        let is_heading =
            |cell: &str| rank(NAME_HEADINGS, cell).or(rank(GRADE_HEADINGS, cell)).is_some();
        let mut reader = Rows::open(name, bytes, &is_heading)?;
        let rows = reader.take(usize::MAX)?;
        let encoding = text::encoding_of(bytes);
        let utf16 = [UTF_16LE, UTF_16BE].contains(&encoding);
        if utf16 && encoding.decode(bytes).2 {
            return Err(Error::input("the file is cut short or damaged")
                .at(&Place::named(name))
                .help("open it in a spreadsheet, check it, and save it again as CSV"));
        }
        if rows.is_empty() {
            return Ok(Default::default());
        }
        if reader.separator() == b' ' {
            return Err(no_headings(name, &rows[0]));
        }
        let format = Self {
            separator: reader.separator(),
            declares_separator: reader.declares_separator(),
            utf16,
            marked: Encoding::for_bom(bytes).is_some(),
            crlf: text::decode(bytes).contains("\r\n"),
        };
        Ok((format, book_of(name, &rows)?))
    }

    pub fn write(&self, book: &Book) -> std::io::Result<Vec<u8>> {
        use csv::Terminator::{Any, CRLF};
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .terminator(if self.crlf { CRLF } else { Any(b'\n') })
            .flexible(true)
            .from_writer(Vec::new());
        book.rows.iter().try_for_each(|row| writer.write_record(row))?;
        let table = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
        let table = String::from_utf8_lossy(&table);
        // Excel reads letters beyond ASCII only after a byte-order mark, which `sep=` would undo.
        let mark = if self.utf16 || self.marked || !table.is_ascii() { "\u{feff}" } else { "" };
        let mut file = mark.to_owned();
        if self.declares_separator && table.is_ascii() {
            file.extend(["sep=", &char::from(self.separator).to_string()]);
            file.push_str(if self.crlf { "\r\n" } else { "\n" });
        }
        file.push_str(&table);
        if self.utf16 {
            return Ok(file.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        Ok(file.into_bytes())
    }
}

fn rank(headings: &str, cell: &str) -> Option<usize> {
    let bare = text::slug(cell).replace('_', "");
    headings.split(' ').position(|heading| heading == bare)
}

/// The columns of the names and of the grades, if `row` is the headings.
fn columns(row: &Row) -> Option<(usize, usize)> {
    let best = |headings| {
        let ranked =
            row.cells().zip(0..).filter_map(|(cell, at)| Some((rank(headings, cell)?, at)));
        ranked.min().map(|(_, column)| column)
    };
    best(NAME_HEADINGS).zip(best(GRADE_HEADINGS))
}

/// A name and a grade, as a list typed without headings starts.
fn is_bare_entry(row: &Row) -> bool {
    let (name, grade) = (row.cell(0), row.cell(1));
    let is_letter = matches!(grade.as_bytes(), [b'A'..=b'F'] | [b'A'..=b'F', b'+' | b'-']);
    let is_name = name.contains(char::is_alphabetic) && !name.contains(char::is_numeric);
    is_name && !row.overflows(2) && (is_letter || is_number(grade.trim_end_matches('%')))
}

fn book_of(file: &str, rows: &[Row]) -> Result<Book> {
    let headed = rows.iter().zip(1..).find_map(|(row, below)| Some((below, columns(row)?)));
    let bare = || is_bare_entry(&rows[0]).then_some((0usize, (0, 1)));
    let (first_student, (name_column, grade_column)) =
        headed.or_else(bare).ok_or_else(|| no_headings(file, &rows[0]))?;
    let top = &rows[first_student.saturating_sub(1)];
    for column in [name_column, grade_column].into_iter().filter(|_| first_student > 0) {
        let heading = top.cell(column);
        if top.cells().filter(|cell| cell.eq_ignore_ascii_case(heading)).count() > 1 {
            return Err(Error::input(format!("several columns are headed `{heading}`"))
                .at(&Place::line(file, top.line))
                .help("rename all but the one to use"));
        }
    }
    if let Some(row) = rows[first_student..].iter().find(|row| row.overflows(top.width())) {
        let cause =
            format!("this row has {} cells, and the table has {}", row.width(), top.width());
        return Err(Error::input(cause).at(&Place::line(file, row.line)).help(
            "put \"quotes\" round a cell with a comma in it, and give each column a heading",
        ));
    }
    let rows = rows.iter().map(|row| row.untrimmed().map(str::to_owned).collect()).collect();
    Ok(Book { rows, first_student, name_column, grade_column })
}

fn no_headings(file: &str, first: &Row) -> Error {
    Error::input("this is not a grade book: no row has headings for both name and grade")
        .at(&Place::line(file, first.line))
        .help("start it with a row such as `name,grade`, or name a new file")
}
