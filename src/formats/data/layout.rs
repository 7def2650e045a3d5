//! Finding the headings and the dates from the first rows of a file.

use std::borrow::Cow;

use super::date::{Written, plain_day};
use super::headings::{self, Headed};
use crate::formats::spreadsheet::{Row, is_number};

/// What a reader expects of a file, by which its headings are told from its values.
#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub is_heading: &'a dyn Fn(&str) -> bool,
    /// Whether a cell is a word that stands for a value.
    pub is_word: &'a dyn Fn(&str) -> bool,
    /// What the rows hold, and one such row, for the error about a file that has none.
    pub content: &'a str,
    pub example: &'a str,
}

pub struct FileLayout {
    /// The line of the headings, if there are any.
    pub heading_line: Option<u64>,
    /// The line of the units below them, if there is one.
    pub units_line: Option<u64>,
    /// The line on which the rows below the headings start.
    pub first_line: u64,
    /// One for each column; empty where it has none.
    pub headings: Vec<String>,
    /// The same, each with the part of it that stands in the row above.
    pub full_headings: Vec<String>,
    /// The columns that make up a date: none, one, a date and a time, or year, month and day.
    pub date: Vec<usize>,
}

impl FileLayout {
    /// `None` if the rows hold no values.
    pub fn find(sample: &[Row], vocabulary: Vocabulary) -> Option<Self> {
        let header = vocabulary.header_index(sample);
        let units = header.map(|header| header + 1).filter(|&at| vocabulary.is_units(&sample[at]));
        let start = match units.or(header) {
            Some(last) => last + 1 + more_headings(&sample[last + 1..]),
            None => sample.iter().position(|row| vocabulary.has_values(row))?,
        };
        let body = &sample[start..];
        let first = body.first()?;
        let headings = match header {
            Some(header) => sample[header].cells().map(str::to_owned).collect(),
            None => vec![String::new(); first.width()],
        };
        // Titles and `Name,ACME` start in the first column. The upper half of headings does not.
        let upper = header.and_then(|header| sample[..header].last()).filter(|row| {
            row.cell(0).is_empty()
                && !vocabulary.has_values(row)
                && start == units.or(header).unwrap_or(0) + 1
        });
        let full = |(column, heading): (usize, &String)| {
            format!("{} {heading}", upper.map_or("", |row| row.cell(column))).trim().to_owned()
        };
        Some(Self {
            heading_line: header.map(|header| sample[header].line),
            units_line: units.map(|units| sample[units].line),
            first_line: first.line,
            full_headings: headings.iter().enumerate().map(full).collect(),
            date: date_columns(&headings, body),
            headings,
        })
    }

    /// The same where spaces part the cells, and so cut a heading such as `Adj Close` in two. A date
    /// and one number need no headings, so above those such a row passes for a title.
    pub fn find_between_spaces(sample: &[Row], vocabulary: Vocabulary) -> Option<Self> {
        let layout = Self::find(sample, vocabulary)?;
        let body = &sample[sample.partition_point(|row| row.line < layout.first_line)..];
        let is_pair = |row: &Row| row.width() == 2 && is_spelled_date(row.cell(0));
        match layout.headings.len() > 2 && body.iter().all(is_pair) {
            true => Self::find(body, vocabulary),
            false => Some(layout),
        }
    }

    #[inline]
    pub fn date_text<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        match self.date[..] {
            [column] => row.cell(column).into(),
            _ => Vec::from_iter(self.date.iter().map(|&column| row.cell(column))).join(" ").into(),
        }
    }

    /// Whether `row` has a date that cannot be taken for a number.
    pub fn is_dated(&self, row: &Row) -> bool {
        is_spelled_date(&self.date_text(row))
    }

    /// Whether `row` gives the headings again, as where two downloads were joined.
    pub fn is_repeated_by(&self, row: &Row) -> bool {
        row.cells().eq(&self.headings)
    }
}

fn is_spelled_date(cell: &str) -> bool {
    plain_day(cell.as_bytes()).is_some() || !is_number(cell) && Written::parse(cell).is_some()
}

impl Vocabulary<'_> {
    fn has_values(&self, row: &Row) -> bool {
        row.cells().any(|cell| is_number(cell) || is_spelled_date(cell) || (self.is_word)(cell))
    }

    fn is_units(&self, row: &Row) -> bool {
        row.is_units() && !self.has_values(row)
    }

    /// The row with most known headings, else the row of words that best covers the values below.
    fn header_index(&self, sample: &[Row]) -> Option<usize> {
        let has_values = |row: &Row| self.has_values(row);
        let last_values = sample.iter().rposition(has_values)?;
        let score = |index: usize| {
            let row = &sample[index];
            if row.cells().any(is_spelled_date) {
                return None;
            }
            let next = &sample[index + 1 + usize::from(self.is_units(&sample[index + 1]))];
            let known = row.cells().filter(|cell| (self.is_heading)(cell)).count();
            let covers = has_values(next) && !next.overflows(row.width());
            let filled = row.cells().filter(|cell| !cell.is_empty()).count();
            // A lone word above a wider table is its title, whatever the word.
            let known = if filled == 1 && !covers { 0 } else { known };
            let is_first = || !sample[..index].iter().any(has_values);
            let fits = known > 0 || covers && !has_values(row) && (filled > 1 || is_first());
            fits.then_some((known, filled, std::cmp::Reverse(index)))
        };
        (0..last_values).filter_map(score).max().map(|(.., index)| index.0)
    }
}

/// yfinance follows its headings with a row of tickers and a row that names the dates.
fn more_headings(below: &[Row]) -> usize {
    let names_dates =
        |row: &Row| headings::meaning(row.cell(0)) == Some(Headed::Date) && !row.overflows(1);
    let is_unnamed =
        |at: usize| below[at].cell(0).is_empty() && below.get(at + 1).is_some_and(names_dates);
    let continues = |&at: &usize| {
        names_dates(&below[at])
            || is_unnamed(at)
            || ["Ticker", "Symbols"].contains(&below[at].cell(0))
    };
    (0..below.len()).take_while(continues).count()
}

/// Whether `test` holds for at least half of the column's cells that have a digit.
pub fn mostly(body: &[Row], column: usize, test: impl Fn(&str) -> bool) -> bool {
    let cells = body.iter().map(|row| row.cell(column));
    let cells = cells.filter(|cell| cell.bytes().any(|byte| byte.is_ascii_digit()));
    let (all, hits) =
        cells.fold((0, 0), |(all, hits), cell| (all + 1, hits + usize::from(test(cell))));
    all > 0 && 2 * hits >= all
}

/// Whether the column numbers its rows, from 0 or 1.
pub fn counts_rows(body: &[Row], column: usize) -> bool {
    let mut numbers = body.iter().map_while(|row| row.cell(column).parse::<usize>().ok());
    let first = numbers.next().filter(|first| *first <= 1);
    first.is_some_and(|first| numbers.zip(first + 1..).all(|(number, due)| number == due))
}

/// Whether the column is of whole numbers as large as Unix time, which only rise or only fall.
fn counts_time(body: &[Row], column: usize) -> bool {
    let times = Vec::from_iter(body.iter().map_while(|row| row.cell(column).parse::<i64>().ok()));
    let is_large = |time: &i64| time.unsigned_abs() >= 100_000_000;
    // Small times pass for dates only if they are whole hours.
    let is_time = |time: &i64| is_large(time) || time % 1800 == 0;
    times.len() > 1
        && times.iter().all(is_time)
        && times.iter().any(|time| time.unsigned_abs() >= 1_000_000)
        && (times.is_sorted() || times.iter().rev().is_sorted())
        && times[0] != times[times.len() - 1]
}

fn date_columns(headings: &[String], body: &[Row]) -> Vec<usize> {
    use Headed::{Date, Day, Month, Time, Year};
    let meanings = Vec::from_iter(headings.iter().map(|heading| headings::meaning(heading)));
    let headed = |meaning| meanings.iter().position(|found| *found == Some(meaning));
    let is_date = |cell: &str| Written::parse(cell).is_some();
    let is_packed = |cell: &str| cell.len() == 8 && cell.parse::<u32>().is_ok() && is_date(cell);
    // Six digits are a time of day as often as a date.
    let holds_dates = |&column: &usize| {
        mostly(body, column, |cell| is_date(cell) && !(cell.len() == 6 && is_number(cell)))
            || counts_time(body, column)
    };
    let parts: Vec<usize> = [Year, Month, Day].into_iter().map_while(headed).collect();
    let may_be_time =
        headings.len() > 1 && meanings[0].is_none_or(|first| first == Headed::Counter);
    let column = (headed(Date).filter(|&column| !counts_rows(body, column)))
        .or_else(|| (0..headings.len()).find(|&column| mostly(body, column, is_spelled_date)))
        .or_else(|| [Time, Day].into_iter().filter_map(headed).find(holds_dates))
        .or_else(|| mostly(body, 0, is_packed).then_some(0))
        .or_else(|| (may_be_time && counts_time(body, 0)).then_some(0));
    let Some(column) = column else {
        let month = headed(Month).filter(|_| parts.is_empty());
        let is_month = |cell: &str| cell.len() > 5 && is_date(cell);
        let month = month.filter(|&column| mostly(body, column, is_month));
        return if parts.first().is_some_and(holds_dates) { parts } else { Vec::from_iter(month) };
    };
    let is_time = |cell: &str| Written::parse(&format!("2000-01-01 {cell}")).is_some();
    let is_clock = |cell: &str| cell.contains(':') && is_time(cell);
    let time = (headed(Time).filter(|&time| mostly(body, time, is_time)))
        .or_else(|| mostly(body, column + 1, is_clock).then_some(column + 1));
    let has_time = mostly(body, column, |cell| cell.contains(':'));
    [column].into_iter().chain(time.filter(|&time| time != column && !has_time)).collect()
}
