//! The bars of one asset, with every digit that a float holds.

use super::columns::PriceFile;
use super::reader::{self, Reading, Request};
use super::series::Series;
use crate::base::error::{Place, Result};
use crate::base::{limits, text};
use crate::formats::data::headings::Meaning;
use crate::formats::data::{Moment, NotedRows, Options, mostly, quantity, quoted};
use crate::formats::document::{File, Node};
use crate::formats::spreadsheet::DecimalMark;

/// Columns of one length, oldest first. Prices are in the file's own unit, and not negative.
#[derive(Debug)]
pub struct Bars {
    /// Empty if the file has no dates.
    pub dates: Vec<Moment>,
    pub close: Vec<f64>,
    /// These three are scaled to an adjusted close. Where one is missing, it is the close.
    pub open: Option<Vec<f64>>,
    pub high: Option<Vec<f64>>,
    pub low: Option<Vec<f64>>,
    /// NaN where it is missing, as in `others`.
    pub volume: Option<Vec<f64>>,
    /// The other columns asked for, each under the slug of its heading.
    pub others: Vec<(String, Vec<f64>)>,
    /// The line of each row.
    pub lines: Vec<u32>,
    /// The first row that is not before `from`. At least one more follows it.
    pub first: usize,
    /// Whether some day has several bars.
    pub intraday: bool,
    /// Which column, how many rows and what dates were read.
    pub note: String,
    pub warnings: Vec<String>,
    pub file: File,
}

impl Bars {
    /// The keys that [`Self::read`] reads of an asset.
    pub const KEYS: &[&str] = &["file", "sheet", "column", "date_order", "decimal"];

    /// Reads the file that the table `asset` names, up to the key `to` of the table `range`.
    /// `wants` chooses the other columns of numbers by the slugs of their headings.
    pub fn read(asset: &Node, range: &Node, wants: &dyn Fn(&str) -> bool) -> Result<Self> {
        let options = Options::read(asset, range)?;
        let file = asset.require("file", "\"prices.csv\"")?.file(limits::PRICE_FILE_BYTES)?;
        Self::of_file(file, &options, wants)
    }

    /// The ISO date of a row, with the time if a day has several. Empty if the file has no dates.
    pub fn date(&self, row: usize) -> String {
        self.dates.get(row).map(|moment| moment.text(self.intraday)).unwrap_or_default()
    }

    /// Where `row` is, for an error about its values.
    pub fn place(&self, row: usize) -> Place {
        Place::line(self.file.path.display(), self.lines[row].into())
    }

    pub(super) fn of_file(
        file: File,
        options: &Options,
        wants: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let prices = PriceFile::open(&file, options)?;
        let (bar, available) = (bar_columns(&prices), number_columns(&prices));
        let wanted = Vec::from_iter(available.iter().filter(|(name, _)| wants(name)));
        let others = bar.iter().flatten().chain(wanted.iter().map(|(_, column)| column));
        let others = Vec::from_iter(others.copied());
        let request = Request { power: 0, others: &others, keeps_earlier: true };
        let Reading { series, first, note } = reader::read(&prices, options, &request)?;
        let intraday = series.is_intraday();
        let Series { prices: close, others: values, dates, lines, mut warnings } = series;
        let rows = |test: &dyn Fn(usize) -> bool| -> NotedRows {
            (0..lines.len()).filter(|&row| test(row)).map(|row| lines[row]).collect()
        };
        let heading = |column: usize| quoted(&prices.data.label(column));

        let mut values = values.into_iter();
        let [open, high, low, unadjusted, volume] = bar.map(|it| it.and_then(|_| values.next()));
        let mut extremes = [open, high, low];
        for (values, column) in extremes.iter_mut().zip(bar) {
            let Some((values, column)) = values.as_mut().zip(column) else { continue };
            for (row, base) in unadjusted.iter().flatten().enumerate() {
                // An open at the close stays exactly at it.
                let is_close = values[row] == *base;
                values[row] = if is_close { close[row] } else { values[row] * (close[row] / base) };
            }
            let is_missing = |value: f64| !(value > 0.0 && value.is_finite());
            let missing = rows(&|row| is_missing(values[row]));
            let before = format!("the close stands in for {} in", heading(column));
            warnings.extend(missing.warning(&before, "where it is missing or not above 0"));
            let filled = values.iter_mut().zip(&close).filter(|(value, _)| is_missing(**value));
            filled.for_each(|(value, close)| *value = *close);
        }
        let [open, high, low] = extremes;
        if let (Some(high), Some(low)) = (&high, &low) {
            let open = open.as_ref().unwrap_or(&close);
            let outside = rows(&|row| {
                open[row].min(close[row]) < low[row] || open[row].max(close[row]) > high[row]
            });
            warnings
                .extend(outside.warning("has", "whose open or close is beyond its high or low"));
        }
        let others = Vec::from_iter(wanted.iter().map(|(name, _)| name.clone()).zip(values));
        let named = others.iter().map(|(name, values)| (name.as_str(), values));
        for (name, values) in named.chain(volume.as_ref().map(|values| ("volume", values))) {
            let missing = rows(&|row| values[row].is_nan());
            warnings.extend(missing.warning("has", &format!("with no {}", quoted(name))));
        }
        warnings.extend(rows(&|row| close[row] == 0.0).warning("has", "with a price of 0"));
        let named = |text: &String| format!("{}: {text}", file.name());
        Ok(Self {
            note: named(&note),
            warnings: warnings.iter().map(named).collect(),
            dates,
            close,
            open,
            high,
            low,
            volume,
            others,
            lines,
            first,
            intraday,
            file,
        })
    }
}

/// The open, the high, the low, the close to which those belong if it is another, and the volume.
fn bar_columns(prices: &PriceFile) -> [Option<usize>; 5] {
    use Meaning::{AdjustedClose, Close, High, Low, Open, Volume};
    // A column such as `CPI` or `Open`, chosen by name, is not what the others are the bar of.
    let is_close =
        prices.meaning().is_some_and(|it| it <= Meaning::Price && prices.only(it).is_some());
    let mut bar = [Open, High, Low, Close, Volume].map(|it| prices.only(it).filter(|_| is_close));
    if prices.meaning() != Some(AdjustedClose) {
        bar[3] = None;
    } else if bar[3].is_none() || bar[..3] == [None; 3] {
        bar[..4].fill(None);
    }
    bar
}

/// The columns of numbers whose headings have a slug of their own.
fn number_columns(prices: &PriceFile) -> Vec<(String, usize)> {
    let data = &prices.data;
    let is_quantity = |cell: &str| {
        [DecimalMark::Point, DecimalMark::Comma].iter().any(|&mark| quantity(cell, mark).is_ok())
    };
    // An average is empty in its first rows.
    let is_empty = |cell: &str| ["", "nan", "na", "#n/a"].contains(&cell.to_lowercase().as_str());
    let starts_empty = |column| data.sample.iter().all(|row| is_empty(row.cell(column)));
    let slugs = Vec::from_iter(data.layout.full_headings.iter().map(|it| text::slug(it)));
    let mut uses = rustc_hash::FxHashMap::default();
    slugs.iter().for_each(|slug| *uses.entry(slug).or_insert(0) += 1);
    data.columns()
        .filter(|&it| {
            !slugs[it].is_empty() && uses[&slugs[it]] == 1 && !data.layout.date.contains(&it)
        })
        .filter(|&column| mostly(&data.sample, column, is_quantity) || starts_empty(column))
        .map(|column| (slugs[column].clone(), column))
        .collect()
}
