//! Choosing the column of prices, and the columns that go with it.

use rustc_hash::FxHashMap;

use super::series::BarRole;
use super::source::Source;
use crate::base::error::Result;
use crate::base::text;
use crate::formats::data::headings::{self, Headed};
use crate::formats::data::{
    CutNumbers, DataFile, Options, Part, Vocabulary, counts_rows, mostly, quantity, quoted,
};
use crate::formats::document::File;
use crate::formats::spreadsheet::{DecimalMark, Row, is_number};

const BAR: [&str; 5] = ["Open", "High", "Low", "Close", "Volume"];

const VOCABULARY: Vocabulary = Vocabulary {
    is_heading: &headings::is_known,
    is_word: &|_| false,
    content: "prices",
    example: "2024-01-31,187.50",
};

/// A file of prices, and what its headings mean.
pub struct PriceFile<'a> {
    pub data: DataFile<'a>,
    /// The columns that are headed as dividends.
    pub dividends: Vec<usize>,
    /// Whether it has the columns of corporate actions that yfinance writes. Yahoo adjusts every price
    /// for splits, and yfinance by default puts the adjusted close in the place of the plain one.
    pub is_from_yfinance: bool,
    /// Whether the last line has no end, as when a download stops.
    pub ends_in_a_digit: bool,
    /// What was assumed of a file without headings.
    bare_warning: Option<String>,
    cut_numbers: CutNumbers,
    meanings: Vec<Option<Headed>>,
}

/// The column of one asset's prices, and what the file says of them.
pub struct Chosen {
    pub price: usize,
    pub is_split_adjusted: bool,
    pub includes_dividends: bool,
    /// What was assumed in choosing it.
    pub warnings: Vec<String>,
}

impl<'a> PriceFile<'a> {
    /// Heeds the key `sheet` of the `options`.
    pub fn open(file: &'a File, options: &Options) -> Result<Self> {
        let data = DataFile::open(file, &options.sheet, VOCABULARY)?;
        Ok(Self::new(data, file.bytes.last().is_some_and(u8::is_ascii_digit)))
    }

    /// One ticker's `part` of this file.
    pub fn of_part<'b>(&self, part: &'b Part) -> Result<PriceFile<'b>> {
        Ok(PriceFile::new(DataFile::of_part(&self.data.name, part, VOCABULARY)?, false))
    }

    fn new(mut data: DataFile<'a>, ends_in_a_digit: bool) -> Self {
        let cut_numbers = CutNumbers::in_prices(&data);
        let bare_warning = name_bare_bars(&mut data);
        let (headings, full_headings) = (&data.layout.headings, &data.layout.full_headings);
        // `Price` below `Real` is some other figure, but a close below a ticker is still a close.
        let meaning = |column: usize| match headings::meaning(&headings[column]) {
            Some(Headed::Last | Headed::Price) => headings::meaning(&full_headings[column]),
            meaning => meaning,
        };
        let has_dividends = |&column: &usize| headings::is_dividend(&full_headings[column]);
        Self {
            meanings: data.columns().map(meaning).collect(),
            dividends: data.columns().filter(has_dividends).collect(),
            is_from_yfinance: ["Dividends", "Stock Splits"]
                .iter()
                .all(|heading| !data.headed(heading).is_empty()),
            ends_in_a_digit,
            bare_warning,
            cut_numbers,
            data,
        }
    }

    /// The column that the key `column` of `source` names, or else the likeliest.
    pub fn choose(&self, source: &Source) -> Result<Chosen> {
        let (data, key) = (&self.data, source.options.column);
        let (decimal, setting) = (source.options.decimal, source.flag("decimal", "point"));
        let mut warnings =
            Vec::from_iter(self.cut_numbers.refuse(decimal, &setting, source.folder())?);
        let price = match key {
            Some(key) => data.named(key)?,
            None => likeliest(data, &self.meanings).map_err(|error| source.offering_all(error))?,
        };
        if let Some(key) = key.filter(|_| data.layout.date.contains(&price)) {
            return Err(key.error("names the dates").help("name the column of prices"));
        }
        let is_price = |row: &&Row| is_number(row.cell(price)) && data.layout.is_dated(row);
        if let Some(row) = data.above.iter().find(is_price) {
            return Err(data
                .error(row.line, "this row of prices is above the headings")
                .help("move the headings to the top, or remove this row"));
        }
        if key.is_none() {
            warnings.extend(self.bare_warning.clone());
            warnings.extend(self.in_place_of_a_close(price, source)?);
        }
        let is_adjusted = self.meanings[price] == Some(Headed::AdjustedClose);
        let has_adjusted = self.meanings.contains(&Some(Headed::AdjustedClose));
        // With `back_adjust`, yfinance adjusts all of the bar but its close, which then lies above it.
        let is_auto_adjusted = self.is_from_yfinance && !has_adjusted && !self.closes_above_high();
        Ok(Chosen {
            price,
            is_split_adjusted: is_adjusted || self.is_from_yfinance,
            includes_dividends: is_adjusted || is_auto_adjusted,
            warnings,
        })
    }

    /// Refuses the only column of numbers if its heading says that it holds no prices.
    fn in_place_of_a_close(&self, price: usize, source: &Source) -> Result<Option<String>> {
        let (heading, meaning) = (&self.data.layout.full_headings[price], self.meanings[price]);
        if meaning == Some(Headed::Volume) || headings::is_no_price(heading) {
            let cause = format!("the file has no prices: its only numbers are {}", quoted(heading));
            let flag = source.flag("column", &(price + 1).to_string());
            let remedy =
                format!("export a column such as Close, or if these are prices, add {flag}");
            return source.refuse(self.data.heading_error(cause).help(remedy)).map(Some);
        }
        let warning = || format!("no close, so {} is taken as the price", quoted(heading));
        Ok((meaning >= Some(Headed::Open)).then(warning))
    }

    /// Whether the close is above the high in most of the first rows.
    fn closes_above_high(&self) -> bool {
        let Some((close, high)) = self.only(Headed::Close).zip(self.only(Headed::High)) else {
            return false;
        };
        let value = |row: &Row, column| quantity(row.cell(column), DecimalMark::Point).ok();
        let is_above = |row: &&Row| {
            value(row, close).zip(value(row, high)).is_some_and(|(close, high)| close > high)
        };
        2 * self.data.sample.iter().filter(is_above).count() > self.data.sample.len()
    }

    pub fn meaning(&self, column: usize) -> Option<Headed> {
        self.meanings[column]
    }

    /// The column with that meaning, if just one has it.
    pub fn only(&self, meaning: Headed) -> Option<usize> {
        let mut found =
            self.data.columns().filter(|&column| self.meanings[column] == Some(meaning));
        found.next().filter(|_| found.next().is_none())
    }

    /// The other columns of the bar whose close is the column `price`.
    pub fn bar_columns(&self, price: usize) -> Vec<(BarRole, usize)> {
        use Headed::{AdjustedClose, Close, High, Low, Open, Price, Volume};
        // A column such as `CPI` or `Open`, chosen by name, is not what the others are the bar of.
        let meaning = self.meanings[price].filter(|&own| own <= Price && self.only(own).is_some());
        let found = |(role, meaning): (BarRole, Headed)| Some((role, self.only(meaning)?));
        let parts = [(BarRole::Open, Open), (BarRole::High, High), (BarRole::Low, Low)];
        let mut bar = Vec::from_iter(parts.into_iter().filter_map(found));
        match (meaning, found((BarRole::Unadjusted, Close))) {
            (None, _) => return Vec::new(),
            (Some(AdjustedClose), Some(plain)) if !bar.is_empty() => bar.push(plain),
            (Some(AdjustedClose), _) => bar.clear(),
            _ => {}
        }
        bar.extend(found((BarRole::Volume, Volume)));
        bar
    }

    /// The columns of numbers whose headings have a slug of their own, which no part of a bar has.
    pub fn other_columns(&self) -> Vec<(BarRole, usize)> {
        let data = &self.data;
        let is_quantity = |cell: &str| {
            [DecimalMark::Point, DecimalMark::Comma]
                .iter()
                .any(|&mark| quantity(cell, mark).is_ok())
        };
        // An average is empty in its first rows.
        let is_empty =
            |cell: &str| ["", "nan", "na", "#n/a"].contains(&cell.to_lowercase().as_str());
        let starts_empty = |column| data.sample.iter().all(|row| is_empty(row.cell(column)));
        let slugs =
            Vec::from_iter(data.layout.full_headings.iter().map(|heading| text::slug(heading)));
        let mut uses = FxHashMap::default();
        slugs.iter().for_each(|slug| *uses.entry(slug).or_insert(0) += 1);
        let is_free = |slug: &String| {
            !["", "open", "high", "low", "close", "price", "volume"].contains(&slug.as_str())
                && uses[slug] == 1
        };
        data.columns()
            .filter(|&column| is_free(&slugs[column]) && !data.layout.date.contains(&column))
            .filter(|&column| mostly(&data.sample, column, is_quantity) || starts_empty(column))
            .map(|column| (BarRole::Other(slugs[column].clone()), column))
            .collect()
    }
}

/// The best kind of price by its heading, else the only column of numbers.
fn likeliest(data: &DataFile, meanings: &[Option<Headed>]) -> Result<usize> {
    let others = data.columns().filter(|column| !data.layout.date.contains(column));
    let has_numbers = |column: usize| mostly(&data.sample, column, is_number);
    // A heading such as `Stock` or `Last` may stand above words. A close never does.
    let kinds = others.clone().filter_map(|column| {
        meanings[column].filter(|meaning| *meaning < Headed::Last || has_numbers(column))
    });
    let mut found: Vec<usize> = match kinds.min().filter(|best| *best <= Headed::Price) {
        Some(best) => others.filter(|&column| meanings[column] == Some(best)).collect(),
        None => others.filter(|&column| has_numbers(column)).collect(),
    };
    let may_be_a_price =
        |&column: &usize| !headings::is_dividend(&data.layout.full_headings[column]);
    if found.iter().any(may_be_a_price) {
        found.retain(may_be_a_price);
    }
    if found.len() > 1 && counts_rows(&data.sample, found[0]) {
        let is_no_price = meanings[found[0]] > Some(Headed::Price);
        if data.layout.headings[found[0]].is_empty() || is_no_price {
            found.remove(0);
        }
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(data
            .heading_error("no column holds prices")
            .help("give each price a cell of its own, below a heading such as Close")),
        _ => {
            // A share that was listed later has no numbers in the first rows.
            let starts_empty = |&column: &usize| {
                !data.layout.headings[column].is_empty()
                    && data.sample.iter().all(|row| row.cell(column).is_empty())
            };
            let all = found.iter().copied().chain(data.columns().filter(starts_empty));
            let labels = Vec::from_iter(all.map(|column| data.label(column))).join(", ");
            let labels = text::shorten(&labels, 300);
            let cause = format!("several columns could be the price: {labels}");
            Err(data.heading_error(cause).help(format!(
                "beside the key `file`, set `column` to the heading or position of the prices:{}",
                data.first_cells(&found)
            )))
        }
    }
}

/// Gives headings to a file that has none, if an open, a high, a low and a close follow its dates.
/// Answers with a warning, unless the file has the very shape that MetaTrader or Binance exports.
fn name_bare_bars(data: &mut DataFile) -> Option<String> {
    let open = data.layout.date.last().filter(|_| data.layout.heading_line.is_none())? + 1;
    let (first, width) = (&data.sample[0], data.columns().len());
    let is_metatrader = (open, width) == (2, 7) && first.cell(0).find('.') == Some(4);
    let is_binance = (open, width) == (1, 12) && first.cell(6).ends_with("999");
    let is_bar = |row: &Row| {
        [DecimalMark::Point, DecimalMark::Comma].into_iter().any(|mark| {
            let value = |at: usize| mark.plain(row.cell(open + at))?.parse::<f64>().ok();
            matches!([0, 1, 2, 3].map(value), [Some(open), Some(high), Some(low), Some(close)]
                if low <= open.min(close) && open.max(close) <= high)
        })
    };
    let is_known = is_metatrader || is_binance;
    if !is_known && !data.sample.iter().all(is_bar) {
        return None;
    }
    for headings in [&mut data.layout.headings, &mut data.layout.full_headings] {
        headings[open..].iter_mut().zip(BAR).for_each(|(heading, name)| *heading = name.into());
    }
    let (from, to) = (open + 1, open + 4);
    (!is_known).then(|| {
        format!("no headings, so columns {from} to {to} are taken as open, high, low and close")
    })
}
