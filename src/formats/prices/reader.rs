//! Reading each row as a price, a row to skip with a warning, or a mistake.

use super::columns::PriceFile;
use super::series::Series;
use super::{checks, order};
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::data::headings::{self, Meaning};
use crate::formats::data::{
    self, DataFile, DateNotation, Moment, NotedRows, Options, has_digit, quoted,
};
use crate::formats::spreadsheet::{DecimalMark, Row, is_number};

/// What to read of a file.
pub struct Request<'a> {
    /// Prices are multiplied by ten to this power: 2 gives cents.
    pub power: i32,
    /// The columns to read beside the prices.
    pub others: &'a [usize],
    /// Whether the rows before `from` are kept.
    pub keeps_earlier: bool,
}

/// A series, oldest first, and what was read in a sentence.
pub struct Reading {
    pub series: Series,
    /// The first row that is not before `from`. At least one more follows it.
    pub first: usize,
    pub note: String,
}

pub fn read(prices: &PriceFile, options: &Options, request: &Request) -> Result<Reading> {
    let (file, price) = (&prices.data, prices.price);
    let undated = file.layout.date.is_empty();
    if let Some(bound) = options.bound.filter(|_| undated) {
        return Err(bound
            .error(format_args!("needs dates, and {} has none", file.name))
            .help("remove the key, or add a column headed Date"));
    }
    let columns = [&[price], request.others].concat();
    let mark = options.decimal.map_or_else(|| data::decimal_mark(file, &columns, "price"), Ok)?;
    let notation = DateNotation::settle(file, options.date_order)?;
    let mut found = Found::default();
    found.series.others.resize(request.others.len(), Vec::new());
    let mut reader = Reader { file, price, mark, notation: &notation, options, request, found };
    file.walk(|row| reader.read(row).map(|()| true))?;
    let Found { mut series, priceless, notes, short, span, .. } = reader.found;
    let warnings = [
        priceless.warning("skipped", "with no price"),
        notes.warning("skipped", "of notes or totals"),
        short.warning("used", "that may be cut off in mid-price"),
        undated.then(|| "no dates, so the first row is taken as the oldest".into()),
    ];
    series.warnings =
        prices.warnings.iter().cloned().chain(warnings.into_iter().flatten()).collect();
    order::oldest_first(&mut series, file, &notation)?;
    let first = series.dates.iter().take_while(|date| date.civil < options.from).count();
    let count = text::counted((series.prices.len() - first) as u64, "price");
    if series.prices.len() - first < 2 {
        let error = Error::input(format!("found {count}, and a history needs at least two"));
        return Err(error.at(&Place::named(&file.name)).help(match span {
            Some([first, last]) if options.bound.is_some() => {
                let [first, last] = [first, last].map(|it| it.text(false));
                format!("widen `from` and `to`: the file runs from {first} to {last}")
            }
            _ => format!("add rows, or set `column`: {} was read", file.describe(price)),
        }));
    }
    let is_adjusted = prices.meaning() == Some(Meaning::AdjustedClose);
    series.warnings.extend(checks::warnings(&series, is_adjusted));
    let dates = series.dates.get(first).zip(series.dates.last()).map(|(first, last)| {
        let [first, last] = [first, last].map(|it| it.text(series.is_intraday()));
        format!("from {first} to {last}")
    });
    let (column, dates) = (file.describe(price), dates.unwrap_or("without dates".into()));
    Ok(Reading { series, first, note: format!("read {count} in {column}, {dates}") })
}

#[derive(Default)]
struct Found {
    series: Series,
    priceless: NotedRows,
    notes: NotedRows,
    short: NotedRows,
    /// The earliest and the latest date, in or out of the range asked for.
    span: Option<[Moment; 2]>,
    /// A number without a date is a total at the foot of the table, and this error anywhere else.
    unless_footer: Option<Error>,
}

struct Reader<'a> {
    file: &'a DataFile<'a>,
    price: usize,
    mark: DecimalMark,
    notation: &'a DateNotation,
    options: &'a Options<'a>,
    request: &'a Request<'a>,
    found: Found,
}

impl Reader<'_> {
    fn read(&mut self, row: &Row) -> Result<()> {
        let (file, cell) = (self.file, row.cell(self.price));
        let moment = self.notation.moment(file, row)?;
        let undated = file.layout.date.is_empty();
        if moment.is_none() && (!undated || !has_digit(cell) || headings::is_summary(row.cell(0))) {
            return self.skip(row);
        }
        file.check_shape(row)?;
        if let Some(moment) = moment {
            self.found.unless_footer.take().map_or(Ok(()), Err)?;
            let [first, last] = self.found.span.get_or_insert([moment; 2]);
            (first.civil, last.civil) =
                (first.civil.min(moment.civil), last.civil.max(moment.civil));
            let is_early = moment.civil < self.options.from && !self.request.keeps_earlier;
            if is_early || moment.civil > self.options.to {
                return Ok(());
            }
        }
        if !has_digit(cell) {
            self.found.priceless.add(row.line);
            return Ok(());
        }
        let locate = |error: Error| error.at(&Place::line(&file.name, row.line));
        let price = self.price(cell).map_err(locate)?;
        let next_heading = file.layout.headings.get(row.width());
        if row.width() == self.price + 1 && next_heading.is_some_and(|it| !it.is_empty()) {
            self.found.short.add(row.line);
        }
        let series = &mut self.found.series;
        for (values, &column) in series.others.iter_mut().zip(self.request.others) {
            let cell = row.cell(column);
            let value =
                if has_digit(cell) { data::quantity(cell, self.mark) } else { Ok(f64::NAN) };
            values.push(value.map_err(|error| locate(error.within(file.describe(column))))?);
        }
        series.prices.push(price);
        series.dates.extend(moment);
        series.lines.push(row.line as u32);
        Ok(())
    }

    /// Passes over a row that is no day's price, unless it looks meant as one.
    fn skip(&mut self, row: &Row) -> Result<()> {
        let layout = &self.file.layout;
        let date = layout.date_text(row);
        if is_number(row.cell(self.price)) && !headings::is_summary(row.cell(0)) {
            let error = || {
                let cause = match date.trim() {
                    "" => "this price has no date".to_owned(),
                    date => format!("{} is not a date", quoted(date)),
                };
                self.file
                    .error(row.line, cause)
                    .help("write the date as 2024-01-31, or remove the row")
            };
            if has_digit(&date) {
                return Err(error());
            }
            self.found.unless_footer.get_or_insert_with(error);
        }
        if !layout.is_repeated_by(row) {
            let Found { priceless, notes, .. } = &mut self.found;
            if layout.date.is_empty() { priceless } else { notes }.add(row.line);
        }
        Ok(())
    }

    fn price(&self, cell: &str) -> Result<f64> {
        let problem = match data::number(cell, self.mark, self.request.power, "price")? {
            price if price < 0.0 => "is negative",
            price if price < 10i64.pow(13 + self.request.power as u32) as f64 => {
                return Ok(price.abs());
            }
            _ => "is $10^13 or more",
        };
        Err(Error::input(format!("the price {} {problem}", quoted(cell)))
            .help("correct it, or set `column` to the prices"))
    }
}
