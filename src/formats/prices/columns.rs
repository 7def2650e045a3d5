//! Choosing the column of prices, and the columns that go with it.

use crate::base::error::{Error, Result};
use crate::formats::data::headings::{self, Meaning};
use crate::formats::data::{DataFile, Options, Vocabulary, counts_rows, mostly, quoted};
use crate::formats::document::File;
use crate::formats::spreadsheet::{DecimalMark, Row, is_number};

const BAR: [&str; 5] = ["Open", "High", "Low", "Close", "Volume"];

/// A file of prices, and which column holds them.
pub struct PriceFile<'a> {
    pub data: DataFile<'a>,
    pub price: usize,
    /// What was assumed in choosing it.
    pub warnings: Vec<String>,
    meanings: Vec<Option<Meaning>>,
}

impl<'a> PriceFile<'a> {
    /// Heeds the keys `sheet` and `column` of the `options`.
    pub fn open(file: &'a File, options: &Options) -> Result<Self> {
        let key = options.column;
        let vocabulary = Vocabulary {
            is_heading: &headings::is_known,
            is_word: &|_| false,
            content: "prices",
            example: "2024-01-31,187.50",
        };
        let mut data = DataFile::open(file, &options.sheet, vocabulary)?;
        let mut warnings = Vec::from_iter(name_bare_bars(&mut data).filter(|_| key.is_none()));
        // `Price` below `Real` is some other figure, but a close below a ticker is still a close.
        let meaning = |column: usize| match headings::meaning(&data.layout.headings[column]) {
            Some(Meaning::Last | Meaning::Price) => {
                headings::meaning(&data.layout.full_headings[column])
            }
            meaning => meaning,
        };
        let meanings = Vec::from_iter(data.columns().map(meaning));
        let price = match key {
            Some(key) => data.named(key)?,
            None => likeliest(&data, &meanings)?,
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
        if key.is_none() && meanings[price] >= Some(Meaning::Open) {
            let heading = quoted(&data.layout.headings[price]);
            warnings.push(format!("no close, so {heading} is taken as the price"));
        }
        Ok(Self { data, price, warnings, meanings })
    }

    pub fn meaning(&self) -> Option<Meaning> {
        self.meanings[self.price]
    }

    /// The column with that meaning, if just one has it.
    pub fn only(&self, meaning: Meaning) -> Option<usize> {
        let mut found = self.data.columns().filter(|&it| self.meanings[it] == Some(meaning));
        found.next().filter(|_| found.next().is_none())
    }
}

/// The best kind of price by its heading, else the only column of numbers.
fn likeliest(data: &DataFile, meanings: &[Option<Meaning>]) -> Result<usize> {
    let others = data.columns().filter(|column| !data.layout.date.contains(column));
    let has_numbers = |column: usize| mostly(&data.sample, column, is_number);
    // A heading such as `Stock` or `Last` may stand above words. A close never does.
    let kinds = others.clone().filter_map(|column| {
        meanings[column].filter(|it| *it < Meaning::Last || has_numbers(column))
    });
    let mut found: Vec<usize> = match kinds.min().filter(|best| *best <= Meaning::Price) {
        Some(best) => others.filter(|&column| meanings[column] == Some(best)).collect(),
        None => others.filter(|&column| has_numbers(column)).collect(),
    };
    if found.len() > 1 && counts_rows(&data.sample, found[0]) {
        let is_no_price = meanings[found[0]] > Some(Meaning::Price);
        if data.layout.headings[found[0]].is_empty() || is_no_price {
            found.remove(0);
        }
    }
    let line = data.layout.heading_line.unwrap_or(data.layout.first_line);
    let error = |cause: String| -> Error { data.error(line, cause) };
    match found[..] {
        [column] => Ok(column),
        [] => Err(error("no column holds prices".into())
            .help("give each price a cell of its own, below a heading such as Close")),
        _ => {
            let labels = Vec::from_iter(found.iter().take(12).map(|&it| data.label(it))).join(", ");
            Err(error(format!("several columns could be the price: {labels}")).help(format!(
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
