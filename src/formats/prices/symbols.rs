//! Files that hold several tickers: long ones, with a column of symbols, yfinance's, with a row of
//! them, and wide ones, with a column for each.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::columns::PriceFile;
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::data::headings::{self, Headed};
use crate::formats::data::{DataFile, Part, counts_rows, has_digit, mostly};
use crate::formats::spreadsheet::{Row, is_number};

/// What assets a file may hold.
pub enum Symbols {
    /// It has the bars of these tickers, two or more.
    Tickers(Vec<String>),
    /// The headings of the columns that may be prices, and of those that are taken for something else.
    Columns { prices: Vec<String>, others: Vec<String> },
}

impl Symbols {
    pub fn of(source: &Source) -> Result<Self> {
        let file = source.file()?;
        let prices = PriceFile::open(&file, &source.options)?;
        let tickers = match (ticker_row(&prices.data), symbol_column(&prices.data)) {
            (Some(row), _) => {
                by_columns(&prices.data, row).into_iter().map(|(ticker, _)| ticker).collect()
            }
            (_, Some(column)) => overlapping(&prices.data, column)?,
            _ => Vec::new(),
        };
        Ok(if tickers.len() > 1 { Self::Tickers(tickers) } else { columns(&prices) })
    }
}

/// What is the same for `aapl` and `AAPL`.
pub(super) fn in_capitals(symbol: &str) -> Cow<'_, str> {
    let has_small = symbol.bytes().any(|byte| byte.is_ascii_lowercase());
    if has_small { symbol.to_ascii_uppercase().into() } else { symbol.into() }
}

/// Each ticker's part of `file`, by its name [`in_capitals`]. There are none if it does not tell tickers apart.
pub(super) fn split(file: &DataFile) -> Result<FxHashMap<String, Part>> {
    let part = |columns| Part::new(&file.layout, file.separator, columns);
    if let Some(row) = ticker_row(file) {
        let with_dates = |own: &[usize]| part([&file.layout.date[..], own].concat());
        let mut parts = Vec::from_iter(
            by_columns(file, row).into_iter().map(|(ticker, own)| (ticker, with_dates(&own), own)),
        );
        file.walk(|row| {
            file.check_shape(row)?;
            let has_bar = |own: &[usize]| own.iter().any(|&column| has_digit(row.cell(column)));
            parts
                .iter_mut()
                .filter(|(.., own)| has_bar(own))
                .for_each(|(_, part, _)| part.push(row));
            Ok(true)
        })?;
        return Ok(parts
            .into_iter()
            .map(|(ticker, part, _)| (in_capitals(&ticker).into_owned(), part))
            .collect());
    }
    let mut parts = FxHashMap::<String, Part>::default();
    let Some(column) = symbol_column(file) else { return Ok(parts) };
    file.walk(|row| {
        file.check_shape(row)?;
        let Some(symbol) = symbol_in(file, row, column)? else { return Ok(true) };
        let symbol = &*in_capitals(symbol);
        if !parts.contains_key(symbol) {
            parts.insert(
                symbol.to_owned(),
                part(file.columns().filter(|&own| own != column).collect()),
            );
        }
        parts.get_mut(symbol).into_iter().for_each(|part| part.push(row));
        Ok(true)
    })?;
    Ok(parts)
}

/// The row beside the headings that says whose each column is.
fn ticker_row<'a>(file: &'a DataFile) -> Option<&'a Row> {
    let (headings, line) = (&file.layout.headings, file.layout.heading_line?);
    let is_close =
        |heading: &&String| headings::meaning(heading).is_some_and(|kind| kind <= Headed::Close);
    let is_repeated = |close: &String| headings.iter().filter(|own| *own == close).count() > 1;
    let is_it = |row: &&Row| {
        row.line.abs_diff(line) == 1
            && (1..headings.len())
                .all(|column| row.cell(column).is_empty() == headings[column].is_empty())
    };
    file.above.iter().find(is_it).filter(|_| headings.iter().filter(is_close).any(is_repeated))
}

/// Each ticker of that `row`, with its columns.
fn by_columns(file: &DataFile, row: &Row) -> Vec<(String, Vec<usize>)> {
    let (mut tickers, mut places) = (Vec::<(String, Vec<usize>)>::new(), FxHashMap::default());
    let is_owned =
        |&column: &usize| !file.layout.date.contains(&column) && !row.cell(column).is_empty();
    for column in file.columns().filter(is_owned) {
        let place = *places.entry(row.cell(column)).or_insert(tickers.len());
        tickers.extend((place == tickers.len()).then(|| (row.cell(column).to_owned(), Vec::new())));
        tickers[place].1.push(column);
    }
    tickers
}

/// `Stock` above numbers is a price, but a `Ticker` or a `Code` may be a number.
fn symbol_column(file: &DataFile) -> Option<usize> {
    let is_fraction =
        |cell: &str| is_number(cell) && !cell.bytes().all(|byte| byte.is_ascii_digit());
    let is_one = |&column: &usize| {
        let heading = &file.layout.headings[column];
        let is_numeric =
            if headings::meaning(heading) == Some(Headed::Price) { is_number } else { is_fraction };
        headings::is_symbol(heading) && !mostly(&file.sample, column, is_numeric)
    };
    let is_a_name = |&column: &usize| text::slug(&file.layout.headings[column]) == "name";
    file.columns().filter(is_one).min_by_key(is_a_name).filter(|_| !file.layout.date.is_empty())
}

/// `None` for a note, or for the headings again.
fn symbol_in<'a>(file: &DataFile, row: &'a Row, column: usize) -> Result<Option<&'a str>> {
    match (has_digit(&file.layout.date_text(row)), row.cell(column)) {
        (false, symbol) if symbol.is_empty() || file.layout.is_repeated_by(row) => Ok(None),
        (_, "") => Err(file
            .error(row.line, "this row has no symbol")
            .help("fill it in, or remove the row")),
        (_, symbol) => Ok(Some(symbol)),
    }
}

/// The symbols of a `column` in their order, if any two share a date. One share may change its name.
fn overlapping(file: &DataFile, column: usize) -> Result<Vec<String>> {
    let (mut symbols, mut first_on) =
        (FxHashMap::<String, usize>::default(), FxHashMap::<String, usize>::default());
    let (mut as_written, mut do_overlap) = (Vec::new(), false);
    file.walk(|row| {
        let (symbol, date) = (row.cell(column), file.layout.date_text(row));
        if symbol.is_empty() || !has_digit(&date) {
            return Ok(true);
        }
        let number = symbols.get(&*in_capitals(symbol)).copied().unwrap_or(symbols.len());
        if number == symbols.len() {
            symbols.insert(in_capitals(symbol).into_owned(), number);
            as_written.push(symbol.to_owned());
        }
        do_overlap = do_overlap || *first_on.entry(date.into_owned()).or_insert(number) != number;
        Ok(!do_overlap || symbols.len() <= MOST_SYMBOLS)
    })?;
    if do_overlap && symbols.len() > MOST_SYMBOLS {
        let problem =
            format!("the file is past the limit of {} symbols", text::grouped(MOST_SYMBOLS));
        return Err(Error::input(problem).help("keep the rows of those that you want to play"));
    }
    Ok(if do_overlap { as_written } else { Vec::new() })
}

/// A file may hold more than can be played, if only some are chosen.
const MOST_SYMBOLS: usize = 10 * limits::ASSETS;

/// A file with one close is one asset, whatever else it has.
fn columns(prices: &PriceFile) -> Symbols {
    let file = &prices.data;
    let has_numbers = |column: usize| {
        mostly(&file.sample, column, is_number)
            || file
                .sample
                .iter()
                .all(|row| !has_digit(row.cell(column)) && row.cell(column).len() < 5)
    };
    let is_counter = |column: usize| {
        file.sample.len() > 3
            && counts_rows(&file.sample, column)
            && file.sample.iter().all(|row| row.cell(column).parse::<u32>().is_ok())
    };
    let heading = |column: usize| &file.layout.full_headings[column];
    let numeric = file.columns().filter(|&column| {
        !file.layout.date.contains(&column)
            && !heading(column).is_empty()
            && has_numbers(column)
            && !is_counter(column)
    });
    let best = file
        .columns()
        .filter_map(|column| prices.meaning(column))
        .min()
        .filter(|&best| best <= Headed::NamedClose);
    let is_price = |&column: &usize| match best {
        Some(best) => prices.meaning(column) == Some(best),
        None => ![headings::is_no_price, headings::is_index, headings::is_rate]
            .iter()
            .any(|is_other| is_other(heading(column))),
    };
    let (prices, others): (Vec<usize>, Vec<usize>) = numeric.partition(is_price);
    let [prices, others] = [prices, others]
        .map(|columns| columns.into_iter().map(|column| heading(column).clone()).collect());
    Symbols::Columns { prices, others }
}
