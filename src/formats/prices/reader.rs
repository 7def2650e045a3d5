//! One walk through a file, which reads each row as a price, a row to skip, or a mistake.

use super::columns::{Chosen, PriceFile};
use super::dividends::Dividends;
use super::plain_rows::PlainRows;
use super::series::{BarRole, PriceColumn, PriceSeries};
use super::source::Source;
use crate::base::error::{Error, Place, Result};
use crate::formats::data::headings;
use crate::formats::data::{
    self, DataFile, DateNotation, Moment, NotedRows, Options, has_digit, quoted,
};
use crate::formats::spreadsheet::{DecimalMark, Row, is_number};

/// A file that has no plain rows is slowed little by looking for one this seldom.
const LINES_BETWEEN_TRIES: u64 = 32;

/// One asset that is read from a file.
pub struct Wanted<'a> {
    pub source: &'a Source<'a>,
    pub chosen: Chosen,
    pub dividends: Dividends<'a>,
    /// The columns to read beside its prices and its dividends.
    pub columns: Vec<(BarRole, usize)>,
}

impl<'a> Wanted<'a> {
    /// Chooses the columns of its prices and of its dividends.
    pub fn new(prices: &PriceFile, source: &'a Source<'a>) -> Result<Self> {
        let chosen = prices.choose(source)?;
        let dividends = Dividends::find(prices, &chosen, source)?;
        Ok(Self { source, chosen, dividends, columns: Vec::new() })
    }

    /// Every column to read beside its prices, with those of the dividends last.
    fn all_columns(&self) -> impl Iterator<Item = (BarRole, usize)> {
        let dividends = self.dividends.columns.iter().map(|&column| (BarRole::Dividends, column));
        self.columns.iter().cloned().chain(dividends)
    }
}

/// How all the assets of a file are read.
#[derive(Clone, Copy)]
pub struct Manner {
    /// Prices are multiplied by ten to this power: 2 gives cents.
    pub power: i32,
    /// Whether the rows before `from` are kept.
    pub keeps_earlier: bool,
}

/// One asset's rows, in the order of the file.
#[derive(Default)]
pub struct FoundRows {
    /// A row that has a dividend and no price has NaN.
    pub series: PriceSeries,
    pub priceless: NotedRows,
    pub notes: NotedRows,
    /// The earliest and the latest date, in or out of the range, if one is asked for.
    pub span: Option<[Moment; 2]>,
    /// Whether a row after `to` has a price above 0.
    pub goes_on: bool,
    /// Whether the last row that was read is the file's last, and may end in the middle of its price.
    pub may_be_cut_off: bool,
    /// Whether an earlier row stops at its price, though the headings go on.
    has_short_rows: bool,
    /// A number without a date is a total at the foot of the table, and this error anywhere else.
    unless_footer: Option<Error>,
}

impl FoundRows {
    /// Whether no earlier row waits to be judged by the next.
    fn is_settled(&self) -> bool {
        !self.may_be_cut_off && self.unless_footer.is_none()
    }
}

/// What is found for each asset that is `wanted`, and how the dates were written.
pub fn read(
    prices: &PriceFile,
    manner: Manner,
    wanted: &[Wanted],
) -> Result<(Vec<FoundRows>, DateNotation)> {
    let (file, options) = (&prices.data, &wanted[0].source.options);
    if let Some(bound) = options.bound.filter(|_| file.layout.date.is_empty()) {
        return Err(bound
            .error(format_args!("needs dates, and {} has none", file.name))
            .help("remove the key, or add a column headed Date"));
    }
    let (mark, doubt) = match options.decimal {
        Some(mark) => (mark, None),
        None => decimal_mark(file, wanted)?,
    };
    let notation = DateNotation::as_needed(file, options.date_order)?;
    let (room, too_high) = (file.likely_rows(), 10i64.pow(13 + manner.power as u32) as f64);
    let start = |asset: &Wanted| {
        let column = |(role, place): (BarRole, usize)| {
            let fault = doubt.clone().filter(|_| !role.is_like_a_price());
            PriceColumn { role, place, values: Vec::with_capacity(room), fault }
        };
        let series = PriceSeries {
            prices: Vec::with_capacity(room),
            columns: asset.all_columns().map(column).collect(),
            dates: Vec::with_capacity(room),
            days: Vec::new(),
            lines: Vec::with_capacity(room),
            warnings: Vec::new(),
        };
        let found = FoundRows { series, ..FoundRows::default() };
        SeriesReader { prices, price: asset.chosen.price, mark, options, manner, too_high, found }
    };
    let mut readers = Vec::from_iter(wanted.iter().map(start));
    let reads_dates = wanted.iter().flat_map(Wanted::all_columns).any(|(_, column)| column == 0);
    let can_skim = manner.power == 0 && options.bound.is_none() && !reads_dates;
    let mut plain = PlainRows::new(file, mark).filter(|_| can_skim);
    let mut next_try = 0;
    file.skim(|row, ahead| {
        let moment = notation.moment(file, row)?;
        let mut has_values = false;
        for reader in &mut readers {
            if reader.is_note(row, moment) {
                reader.skip(row)?;
                continue;
            }
            if !std::mem::replace(&mut has_values, true) {
                file.check_shape(row)?;
            }
            reader.read(row, moment)?;
        }
        if let Some(plain) = plain.as_mut().filter(|_| row.line >= next_try)
            && readers.iter().all(|reader| reader.found.is_settled())
        {
            let first = ahead.line;
            let assets = readers.iter_mut().map(|reader| (reader.price, &mut reader.found.series));
            plain.read(ahead, &mut Vec::from_iter(assets), too_high);
            if ahead.line == first && !ahead.text.is_empty() {
                next_try = first + LINES_BETWEEN_TRIES;
            }
        }
        Ok(true)
    })?;
    let mut found = Vec::from_iter(readers.into_iter().map(|reader| reader.found));
    for FoundRows { series, .. } in &mut found {
        series.days = series.dates.iter().map(|date| date.day_key()).collect();
    }
    Ok((found, notation))
}

/// The file's decimal mark. Where only columns that are no prices leave it open, that doubt is given
/// beside it, since nobody may need them.
fn decimal_mark(file: &DataFile, wanted: &[Wanted]) -> Result<(DecimalMark, Option<Error>)> {
    let by = |counts: fn(&BarRole) -> bool| {
        let beside = wanted.iter().flat_map(Wanted::all_columns);
        let beside = beside.filter(|(role, _)| counts(role)).map(|(_, column)| column);
        let columns = wanted.iter().map(|asset| asset.chosen.price).chain(beside);
        data::decimal_mark(file, &Vec::from_iter(columns), "price")
    };
    match by(|_| true) {
        Ok(mark) => Ok((mark, None)),
        Err(doubt) => Ok((by(BarRole::is_like_a_price)?, Some(doubt))),
    }
}

struct SeriesReader<'a> {
    prices: &'a PriceFile<'a>,
    price: usize,
    mark: DecimalMark,
    options: &'a Options<'a>,
    manner: Manner,
    /// $10^13, in the unit of the prices.
    too_high: f64,
    found: FoundRows,
}

impl SeriesReader<'_> {
    #[inline(always)]
    fn is_note(&self, row: &Row, moment: Option<Moment>) -> bool {
        let is_dated = !self.prices.data.layout.date.is_empty();
        moment.is_none()
            && (is_dated || !has_digit(row.cell(self.price)) || headings::is_summary(row.cell(0)))
    }

    #[inline(always)]
    fn read(&mut self, row: &Row, moment: Option<Moment>) -> Result<()> {
        let (file, cell) = (&self.prices.data, row.cell(self.price));
        let was_cut_off = std::mem::take(&mut self.found.may_be_cut_off);
        self.found.has_short_rows |= was_cut_off && self.is_in_mid_row();
        if let Some(error) = self.found.unless_footer.as_ref().filter(|_| moment.is_some()) {
            return Err(error.clone());
        }
        let mut is_earlier = false;
        if let Some(moment) = moment.filter(|_| self.options.bound.is_some()) {
            let [first, last] = self.found.span.get_or_insert([moment; 2]);
            (first.civil, last.civil) =
                (first.civil.min(moment.civil), last.civil.max(moment.civil));
            if moment.civil > self.options.to {
                self.found.goes_on |= cell.contains(|digit| matches!(digit, '1'..='9'));
                return Ok(());
            }
            is_earlier = moment.civil < self.options.from;
            if is_earlier && !self.manner.keeps_earlier {
                return Ok(());
            }
        }
        let locate = |error: Error| error.at(&Place::line(&file.name, row.line));
        let price = match self.mark.short(cell, self.manner.power) {
            Some(price) if price < self.too_high => price,
            _ => match self.price(cell) {
                // Earlier rows only fill windows, and can do without this one.
                Err(_) if is_earlier => f64::NAN,
                read => read.map_err(locate)?,
            },
        };
        if price.is_nan() {
            self.found.priceless.add(row.line);
            let pays = |column: &PriceColumn| {
                column.role == BarRole::Dividends && has_digit(row.cell(column.place))
            };
            if !self.found.series.columns.iter().any(pays) {
                return Ok(());
            }
        }
        self.found.may_be_cut_off = self.may_be_cut_off(row, price);
        let series = &mut self.found.series;
        for column in &mut series.columns {
            let cell = row.cell(column.place);
            let value = match column.role.is_like_a_price() {
                _ if !has_digit(cell) => Ok(f64::NAN),
                true if self.manner.power != 0 => {
                    data::number(cell, self.mark, self.manner.power, "value")
                }
                _ => data::quantity(cell, self.mark),
            };
            column.values.push(value.unwrap_or_else(|error| {
                column
                    .fault
                    .get_or_insert_with(|| locate(error.within(file.describe(column.place))));
                f64::NAN
            }));
        }
        series.prices.push(price);
        moment.inspect(|&moment| series.dates.push(moment));
        series.lines.push(row.line as u32);
        Ok(())
    }

    /// Whether the headings go on after the price.
    #[inline]
    fn is_in_mid_row(&self) -> bool {
        let next = self.prices.data.layout.headings.get(self.price + 1);
        next.is_some_and(|heading| !heading.is_empty())
    }

    /// Whether a download may have stopped in the `price` of `row`, if no other row follows. Where the
    /// price ends every row, only its having lost a whole digit shows that.
    #[inline(always)]
    fn may_be_cut_off(&self, row: &Row, price: f64) -> bool {
        if row.width() != self.price + 1 || price.is_nan() {
            return false;
        }
        if self.is_in_mid_row() {
            return !self.found.has_short_rows;
        }
        let has_lost_a_digit = |before: &f64| price > 0.0 && 5.0 * price < *before;
        self.prices.ends_in_a_digit
            && self.found.series.prices.last().is_some_and(has_lost_a_digit)
            && !row.cell(self.price).contains(self.mark.symbol())
    }

    /// Passes over a row that is no day's price, unless it looks meant as one.
    fn skip(&mut self, row: &Row) -> Result<()> {
        let file = &self.prices.data;
        let date = file.layout.date_text(row);
        self.found.may_be_cut_off = false;
        if is_number(row.cell(self.price)) && !headings::is_summary(row.cell(0)) {
            let error = || {
                let cause = match date.trim() {
                    "" => "this price has no date".to_owned(),
                    date => format!("{} is not a date", quoted(date)),
                };
                file.error(row.line, cause).help("write the date as 2024-01-31, or remove the row")
            };
            if has_digit(&date) {
                return Err(error());
            }
            self.found.unless_footer.get_or_insert_with(error);
        }
        if !file.layout.is_repeated_by(row) {
            let FoundRows { priceless, notes, .. } = &mut self.found;
            if file.layout.date.is_empty() { priceless } else { notes }.add(row.line);
        }
        Ok(())
    }

    /// NaN if `cell` has none.
    fn price(&self, cell: &str) -> Result<f64> {
        if !has_digit(cell) {
            return Ok(f64::NAN);
        }
        let problem = match data::number(cell, self.mark, self.manner.power, "price")? {
            price if price < 0.0 => "is negative",
            price if price < self.too_high => return Ok(price.abs()),
            _ => "is $10^13 or more",
        };
        Err(Error::input(format!("the price {} {problem}", quoted(cell)))
            .help("correct it, leave out its date with `from` or `to`, or set `column`"))
    }
}
