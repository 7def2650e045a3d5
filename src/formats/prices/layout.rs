//! Finding the headings, the dates and the prices from the first rows of a file.

use std::borrow::Cow;

use super::date::Written;
use super::headings::{self, Meaning};
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::document::Node;
use crate::formats::spreadsheet::{Row, is_number};

/// MetaTrader 4 writes these columns and no headings.
const METATRADER: [&str; 7] = ["Date", "Time", "Open", "High", "Low", "Close", "Volume"];

pub struct FileLayout {
    /// The line on which the rows below the headings start.
    pub first_line: u64,
    /// One for each column; empty where it has none.
    pub headings: Vec<String>,
    /// The columns that make up a date: none, one, a date and a time, or year, month and day.
    pub date: Vec<usize>,
    pub price: usize,
}

impl FileLayout {
    /// `name` is the file's, and `column` the key that chooses the prices.
    pub fn find(name: &str, sample: &[Row], column: Option<&Node>) -> Result<Self> {
        let header = header_index(sample);
        let start = match header {
            Some(header) => header + 1 + more_headings(&sample[header + 1..]),
            None => sample.iter().position(has_values).unwrap_or(sample.len()),
        };
        let (above, body) = sample.split_at(start);
        let Some(first) = body.first() else {
            return Err(Error::input("the file has no rows of prices")
                .at(&Place::named(name))
                .help("give a CSV file with a row for each day, such as: 2024-01-31,187.50"));
        };
        let headings = match header {
            Some(header) => sample[header].cells().map(str::to_owned).collect(),
            None if is_metatrader(first) => METATRADER.map(str::to_owned).into(),
            None => vec![String::new(); first.width()],
        };
        let place = Place::line(name, header.map_or(first.line, |header| sample[header].line));
        let columns = Columns::new(&headings, body);
        let date = columns.date();
        let price = match column {
            Some(column) => columns.named(column, &date)?,
            None => columns.price(&date).map_err(|error| error.at(&place))?,
        };
        let layout = Self { first_line: first.line, headings, date, price };
        match above.iter().find(|row| layout.is_dated_price(row)) {
            Some(row) => Err(Error::input("this row of prices is above the headings")
                .at(&Place::line(name, row.line))
                .help("move the headings to the top, or remove this row")),
            None => Ok(layout),
        }
    }

    pub fn date_text<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        match self.date[..] {
            [column] => row.cell(column).into(),
            _ => Vec::from_iter(self.date.iter().map(|&column| row.cell(column))).join(" ").into(),
        }
    }

    fn is_dated_price(&self, row: &Row) -> bool {
        is_number(row.cell(self.price)) && is_spelled_date(&self.date_text(row))
    }
}

/// A date that cannot be taken for a number.
fn is_spelled_date(cell: &str) -> bool {
    !is_number(cell) && Written::parse(cell).is_some()
}

fn has_values(row: &Row) -> bool {
    row.cells().any(|cell| is_number(cell) || is_spelled_date(cell))
}

fn is_metatrader(row: &Row) -> bool {
    row.width() == METATRADER.len()
        && row.cell(0).find('.') == Some(4)
        && row.cell(1).contains(':')
        && row.cells().skip(2).all(is_number)
}

/// The row with most known headings, else the row of words that best covers the values below it.
fn header_index(sample: &[Row]) -> Option<usize> {
    let last_values = sample.iter().rposition(has_values)?;
    let score = |index: usize| {
        let (row, next) = (&sample[index], &sample[index + 1]);
        if row.cells().any(is_spelled_date) {
            return None;
        }
        let known = row.cells().filter(|cell| headings::is_known(cell)).count();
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

/// yfinance follows its headings with a row of tickers and a row that names the dates.
fn more_headings(below: &[Row]) -> usize {
    let continues = |row: &&Row| match headings::meaning(row.cell(0)) {
        Some(Meaning::Date) => !row.overflows(1),
        _ => row.cell(0) == "Ticker",
    };
    below.iter().take_while(continues).count()
}

/// The columns of the first rows.
struct Columns<'a> {
    headings: &'a [String],
    meanings: Vec<Option<Meaning>>,
    body: &'a [Row],
}

impl<'a> Columns<'a> {
    fn new(headings: &'a [String], body: &'a [Row]) -> Self {
        Self { headings, meanings: headings.iter().map(|it| headings::meaning(it)).collect(), body }
    }

    fn all(&self) -> std::ops::Range<usize> {
        0..self.headings.len()
    }

    fn headed(&self, meaning: Meaning) -> Option<usize> {
        self.meanings.iter().position(|it| *it == Some(meaning))
    }

    /// Whether `test` holds for at least half of the cells that have a digit.
    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let cells = self.body.iter().map(|row| row.cell(column));
        let cells: Vec<&str> =
            cells.filter(|it| it.contains(|c: char| c.is_ascii_digit())).collect();
        !cells.is_empty() && 2 * cells.iter().filter(|cell| test(cell)).count() >= cells.len()
    }

    /// Whether the column numbers its rows, from 0 or 1.
    fn counts_rows(&self, column: usize) -> bool {
        let mut numbers = self.body.iter().map_while(|row| row.cell(column).parse::<usize>().ok());
        let first = numbers.next().filter(|first| *first <= 1);
        first.is_some_and(|first| numbers.zip(first + 1..).all(|(number, due)| number == due))
    }

    fn date(&self) -> Vec<usize> {
        use Meaning::{Date, Day, Month, Time, Year};
        let is_date = |cell: &str| Written::parse(cell).is_some();
        let is_packed =
            |cell: &str| cell.len() == 8 && cell.parse::<u32>().is_ok() && is_date(cell);
        let holds_dates = |&column: &usize| self.mostly(column, is_date);
        let parts = [Year, Month, Day].into_iter().map_while(|it| self.headed(it));
        let parts: Vec<usize> = parts.collect();
        let column = (self.headed(Date).filter(|&column| !self.counts_rows(column)))
            .or_else(|| self.all().find(|&column| self.mostly(column, is_spelled_date)))
            .or_else(|| [Time, Day].iter().filter_map(|&it| self.headed(it)).find(holds_dates))
            .or_else(|| self.mostly(0, is_packed).then_some(0));
        let Some(column) = column else {
            return if parts.first().is_some_and(holds_dates) { parts } else { Vec::new() };
        };
        let is_time = |cell: &str| Written::parse(&format!("2000-01-01 {cell}")).is_some();
        let is_clock = |cell: &str| cell.contains(':') && is_time(cell);
        let time = (self.headed(Time).filter(|&time| self.mostly(time, is_time)))
            .or_else(|| self.mostly(column + 1, is_clock).then_some(column + 1));
        let has_time = self.mostly(column, |cell| cell.contains(':'));
        [column].into_iter().chain(time.filter(|&time| time != column && !has_time)).collect()
    }

    /// The best kind of price by its heading, else the only column of numbers.
    fn price(&self, date: &[usize]) -> Result<usize> {
        let others = self.all().filter(|column| !date.contains(column));
        // A heading such as `Stock` or `Last` may stand above words. A close never does.
        let kinds = others.clone().filter_map(|column| {
            self.meanings[column].filter(|it| *it < Meaning::Last || self.mostly(column, is_number))
        });
        let mut found: Vec<usize> = match kinds.min().filter(|best| *best <= Meaning::Price) {
            Some(best) => others.filter(|&column| self.meanings[column] == Some(best)).collect(),
            None => others.filter(|&column| self.mostly(column, is_number)).collect(),
        };
        if found.len() > 1 && self.counts_rows(found[0]) {
            let meaning = self.meanings[found[0]];
            if self.headings[found[0]].is_empty() || meaning.is_some_and(|it| it > Meaning::Price) {
                found.remove(0);
            }
        }
        self.only(&found)
    }

    /// The column with the heading or the position that `key` gives.
    fn named(&self, key: &Node, date: &[usize]) -> Result<usize> {
        let name = key.text()?.trim();
        let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            self.all().filter(|&column| same(&self.headings[column])).collect()
        };
        let bare = |heading: &str| text::slug(heading).replace('_', "");
        let position = name.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        let ways = [
            matching(&|heading| heading == name),
            matching(&|heading| !bare(name).is_empty() && bare(heading) == bare(name)),
            position.filter(|column| self.all().contains(column)).into_iter().collect(),
        ];
        let Some(found) = ways.iter().find(|found| !found.is_empty()) else {
            let known = self.all().take(40).map(|column| self.label(column));
            return Err(Error::unknown("column", name, known).at(&key.place));
        };
        let column = self.only(found).map_err(|error| error.at(&key.place))?;
        if date.contains(&column) {
            return Err(key.error("names the dates").help("name the column of prices"));
        }
        Ok(column)
    }

    /// How the key `column` can name a column: by its heading if no other has it, else by position.
    fn label(&self, column: usize) -> String {
        let heading = &self.headings[column];
        if heading.is_empty() || self.headings.iter().filter(|it| *it == heading).count() > 1 {
            return (column + 1).to_string();
        }
        text::shorten(heading, 60).into_owned()
    }

    fn only(&self, found: &[usize]) -> Result<usize> {
        match *found {
            [column] => Ok(column),
            [] => Err(Error::input("no column holds prices")
                .help("give each price a cell of its own, below a heading such as Close")),
            [first, ..] => {
                let labels: Vec<String> = found.iter().take(12).map(|&it| self.label(it)).collect();
                let cause = format!("several columns could be the price: {}", labels.join(", "));
                Err(Error::input(cause).help(format!(
                    "choose by heading or by position in [rules.market], such as: column = \"{}\"",
                    self.label(first)
                )))
            }
        }
    }
}
