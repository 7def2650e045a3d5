//! A file whose layout is known, to be walked row by row.

use std::ops::Range;

use super::layout::{FileLayout, Vocabulary};
use super::part::Part;
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::document::{File, Node};
use crate::formats::spreadsheet::{LinesAhead, Row, SheetChoice, Table, is_number};

const SAMPLE_ROWS: usize = 300;

pub struct DataFile<'a> {
    pub name: String,
    pub layout: FileLayout,
    pub separator: char,
    /// The titles and headings.
    pub above: Vec<Row>,
    /// The first rows below the headings; at least one.
    pub sample: Vec<Row>,
    table: Table<'a>,
    /// Only in a [`Part`]: the line of the whole for each of its own.
    lines: &'a [u32],
}

impl<'a> DataFile<'a> {
    /// Finds the layout of a text file, or of a `sheet` of a workbook.
    pub fn open(file: &'a File, sheet: &SheetChoice, vocabulary: Vocabulary) -> Result<Self> {
        let name = file.path.display().to_string();
        let table = Table::open(&name, &file.bytes, sheet, vocabulary.is_heading)?;
        Self::of_table(name, table, &[], vocabulary)
    }

    /// The same for a `part` of the file of that `name`.
    pub fn of_part(name: &str, part: &'a Part, vocabulary: Vocabulary) -> Result<Self> {
        Self::of_table(
            name.to_owned(),
            Table::of_csv(name, &part.text, part.separator),
            &part.lines,
            vocabulary,
        )
    }

    fn of_table(
        name: String,
        table: Table<'a>,
        lines: &'a [u32],
        vocabulary: Vocabulary,
    ) -> Result<Self> {
        let mut above = table.rows()?.take(SAMPLE_ROWS)?;
        above.iter_mut().for_each(|row| renumber(row, lines));
        let find = match table.separator() {
            b' ' => FileLayout::find_between_spaces,
            _ => FileLayout::find,
        };
        let layout = find(&above, vocabulary).ok_or_else(|| {
            let error = Error::input(format!("the file has no rows of {}", vocabulary.content));
            let is_lump = |row: &Row| row.width() == 1 && row.cell(0).contains([',', ';', '\t']);
            let remedy = match above.len() > 1 && above.iter().all(is_lump) {
                true => "each row is one cell: remove the quotes round the rows, or in a \
                         spreadsheet use Text to Columns"
                    .to_owned(),
                false => format!("give a table with rows such as: {}", vocabulary.example),
            };
            error.at(&Place::named(&name)).help(remedy)
        })?;
        let sample = above.split_off(above.partition_point(|row| row.line < layout.first_line));
        above.retain(|row| Some(row.line) != layout.units_line);
        let separator = table.separator().into();
        Ok(Self { name, layout, separator, above, sample, table, lines })
    }

    /// Shows `visit` each row below the headings, for as long as it answers true.
    pub fn walk(&self, mut visit: impl FnMut(&Row) -> Result<bool>) -> Result<()> {
        self.skim(|row, _| visit(row))
    }

    /// The same, but `visit` may also take rows from the lines ahead, which it is then not shown.
    pub fn skim(&self, mut visit: impl FnMut(&Row, &mut LinesAhead) -> Result<bool>) -> Result<()> {
        let mut rows = self.table.rows()?;
        let mut row = Row::default();
        while rows.read(&mut row)? {
            renumber(&mut row, self.lines);
            let goes_on = match self.lines {
                _ if row.line < self.layout.first_line => true,
                [] => rows.skim(|ahead| visit(&row, ahead))?,
                // The lines of a part have other numbers.
                _ => visit(&row, &mut LinesAhead { text: &[], line: 0 })?,
            };
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    pub fn likely_rows(&self) -> usize {
        self.table.likely_rows()
    }

    /// An error about one `line` of the file.
    pub fn error(&self, line: u64, cause: impl Into<String>) -> Error {
        Error::input(cause).at(&Place::line(&self.name, line))
    }

    /// An error that points at the headings, or at the first row if there are none.
    pub fn heading_error(&self, cause: impl Into<String>) -> Error {
        self.error(self.layout.heading_line.unwrap_or(self.layout.first_line), cause)
    }

    /// An error about the file as a whole.
    pub fn file_error(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).at(&Place::named(&self.name))
    }

    /// Refuses a row whose cells may have slipped, or that has swallowed other rows.
    #[inline]
    pub fn check_shape(&self, row: &Row) -> Result<()> {
        match row.width() == self.layout.headings.len() && !row.has_line_break() {
            true => Ok(()),
            false => self.check_odd_shape(row),
        }
    }

    fn check_odd_shape(&self, row: &Row) -> Result<()> {
        let (width, separator) = (self.layout.headings.len(), self.separator);
        if row.overflows(width) || separator == ' ' && row.width() < width {
            let cause = format!("this row has {} cells, and the table has {width}", row.width());
            let remedy = match row.untrimmed().any(|cell| cell.starts_with(" \"")) {
                true => format!("remove the space between each `{separator}` and the \" after it"),
                false => format!(
                    "put \"quotes\" round any cell with `{separator}` in it, and give each column a heading"
                ),
            };
            return Err(self.error(row.line, cause).help(remedy));
        }
        let is_row = |line: &str| {
            line.split(separator).count() >= width && line.split(separator).any(is_number)
        };
        if row.has_line_break() && row.cells().flat_map(|cell| cell.lines().skip(1)).any(is_row) {
            let error = self.error(row.line, "a \" opens a cell that takes in the next rows");
            return Err(error.help("close the quote, or remove it"));
        }
        Ok(())
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.layout.headings.len()
    }

    /// The columns that `name` is the heading of: exactly, else in any case and punctuation.
    pub fn headed(&self, name: &str) -> Vec<usize> {
        let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            let (short, full) = (&self.layout.headings, &self.layout.full_headings);
            self.columns().filter(|&column| same(&short[column]) || same(&full[column])).collect()
        };
        let exact = matching(&|heading| heading == name);
        if exact.is_empty() { matching(&|heading| is_same_heading(heading, name)) } else { exact }
    }

    /// The one column that has the heading `name`, or that position.
    pub fn find(&self, name: &str) -> Result<usize> {
        let position = name.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        match (&self.headed(name)[..], position.filter(|column| self.columns().contains(column))) {
            (&[column], _) | ([], Some(column)) => Ok(column),
            ([], None) => {
                let known = self.columns().take(40).map(|column| self.label(column));
                Err(Error::unknown("column", name, known))
            }
            (found, _) => Err(Error::input(format!("several columns are headed {}", quoted(name)))
                .help(format!("give the position of one: {}", self.first_cells(found)))),
        }
    }

    /// The column that a key of a scenario names.
    pub fn named(&self, key: &Node) -> Result<usize> {
        self.find(key.text()?.trim()).map_err(|error| error.at(&key.place))
    }

    /// How a key can name a column: by its heading if no other has it, else by position.
    pub fn label(&self, column: usize) -> String {
        let heading = &self.layout.full_headings[column];
        if heading.is_empty() || self.headed(heading).len() > 1 {
            return (column + 1).to_string();
        }
        text::shorten(heading, 60).into_owned()
    }

    /// Such as "column 5 (`Close`)".
    pub fn describe(&self, column: usize) -> String {
        match self.layout.full_headings[column].as_str() {
            "" => format!("column {}", column + 1),
            heading => format!("column {} ({})", column + 1, quoted(heading)),
        }
    }

    /// What each of `columns` starts with, for a user to choose by. It favours none of them.
    pub fn first_cells(&self, columns: &[usize]) -> String {
        let show = |&column: &usize| {
            let first =
                self.sample.iter().map(|row| row.cell(column)).find(|cell| !cell.is_empty());
            format!("\n{} starts with {}", self.describe(column), quoted(first.unwrap_or("")))
        };
        columns.iter().take(12).map(show).collect()
    }
}

#[inline]
fn renumber(row: &mut Row, lines: &[u32]) {
    row.line = lines.get(row.line as usize - 1).map_or(row.line, |&line| line.into());
}

/// Whether two headings differ only in letter case, spaces and punctuation.
pub fn is_same_heading(one: &str, other: &str) -> bool {
    let bare = |heading: &str| text::slug(heading).replace('_', "");
    let one = bare(one);
    !one.is_empty() && one == bare(other)
}

/// A cell as a message shows it.
pub fn quoted(cell: &str) -> String {
    format!("`{}`", text::printable(&text::shorten(cell, 40)))
}
