//! Reading each row as a price, a row to skip with a warning, or a mistake.

use jiff::civil::DateTime;

use super::date::Written;
use super::notation::Notation;
use super::options::Options;
use super::series::{NotedRows, Series};
use super::table::{PriceTable, quoted};
use super::{headings, order};
use crate::base::error::{Error, Place, Result};
use crate::base::money::CEILING_CENTS;
use crate::base::text;
use crate::formats::spreadsheet::{Row, is_number};

pub fn read(table: &PriceTable, notation: &Notation, options: &Options) -> Result<Series> {
    let undated = table.layout.date.is_empty();
    if let Some(bound) = options.bound.filter(|_| undated) {
        return Err(bound
            .error(format_args!("needs dates, and {} has none", table.name))
            .help("remove the key, or add a column headed Date"));
    }
    let mut reader = Reader { table, notation, options, found: Found::default() };
    table.walk(|row| reader.read(row).map(|()| true))?;
    let Found { mut series, priceless, notes, short, cheap, worthless, span, .. } = reader.found;
    series.warn(&priceless, "skipped", "with no price");
    series.warn(&notes, "skipped", "of notes or totals");
    series.warn(&short, "used", "that may be cut off in mid-price");
    series.warn(&cheap, "quotes are in whole cents, which is coarse for", "under $1");
    let delisted = "with a price of 0, where the share is delisted and the run ends; \
        empty the cell if the price is just missing";
    series.warn(&worthless, "has", delisted);
    let heading = &table.layout.headings[table.layout.price];
    if options.column.is_none() && headings::meaning(heading) == Some(headings::Meaning::Other) {
        series.warnings.push(format!("no close, so {} is taken as the price", quoted(heading)));
    }
    if undated {
        series.warnings.push("no dates, so the first row is taken as the oldest".into());
    }
    order::oldest_first(&mut series, table, notation)?;
    if series.prices.len() >= 2 {
        return Ok(series);
    }
    let found = text::counted(series.prices.len() as u64, "price");
    let error = Error::input(format!("found {found}, and a history needs at least two"));
    Err(error.at(&Place::named(&table.name)).help(match span {
        Some((first, last)) if options.bound.is_some() => {
            format!("widen `from` and `to`: the file runs from {} to {}", first.date(), last.date())
        }
        _ => format!("add rows, or set `column`: column {} was read", table.layout.price + 1),
    }))
}

#[derive(Default)]
struct Found {
    series: Series,
    priceless: NotedRows,
    notes: NotedRows,
    short: NotedRows,
    cheap: NotedRows,
    worthless: NotedRows,
    /// The earliest and the latest date, in or out of the range asked for.
    span: Option<(DateTime, DateTime)>,
    /// A number without a date is a total at the foot of the table, and this error anywhere else.
    unless_footer: Option<Error>,
}

struct Reader<'a> {
    table: &'a PriceTable<'a>,
    notation: &'a Notation,
    options: &'a Options<'a>,
    found: Found,
}

impl Reader<'_> {
    fn read(&mut self, row: &Row) -> Result<()> {
        let layout = &self.table.layout;
        let cell = row.cell(layout.price);
        let moment = self.moment(row)?;
        let undated = layout.date.is_empty();
        if moment.is_none() && (!undated || !has_digit(cell) || headings::is_summary(row.cell(0))) {
            return self.skip(row);
        }
        self.check_shape(row)?;
        if let Some(moment) = moment {
            self.found.unless_footer.take().map_or(Ok(()), Err)?;
            let (first, last) = self.found.span.unwrap_or((moment, moment));
            self.found.span = Some((first.min(moment), last.max(moment)));
            if !self.options.includes(moment) {
                return Ok(());
            }
        }
        if !has_digit(cell) || cell == "#DIV/0!" {
            self.found.priceless.add(row.line);
            return Ok(());
        }
        let cents =
            self.cents(cell).map_err(|it| it.at(&Place::line(&self.table.name, row.line)))?;
        let next_heading = layout.headings.get(row.width());
        if row.width() == layout.price + 1 && next_heading.is_some_and(|it| !it.is_empty()) {
            self.found.short.add(row.line);
        }
        if cents <= 0.5 {
            self.found.worthless.add(row.line);
        } else if cents < 100.0 {
            self.found.cheap.add(row.line);
        }
        self.found.series.prices.push(cents);
        self.found.series.dates.extend(moment);
        self.found.series.lines.extend(moment.map(|_| row.line));
        Ok(())
    }

    fn moment(&self, row: &Row) -> Result<Option<DateTime>> {
        let text = self.table.layout.date_text(row);
        let Some(written) = Written::parse(&text) else { return Ok(None) };
        let Some(date) = written.date(self.notation.order) else {
            let order = self.notation.order.key();
            let cause = format!("{} is not a date in the order \"{order}\"", quoted(&text));
            return Err(self
                .table
                .error(row.line, cause)
                .help("correct it, or change `date_order`"));
        };
        Ok(Some(date.to_datetime(written.time.unwrap_or_default())))
    }

    /// Passes over a row that is no day's price, unless it looks meant as one.
    fn skip(&mut self, row: &Row) -> Result<()> {
        let layout = &self.table.layout;
        let date = layout.date_text(row);
        if is_number(row.cell(layout.price)) && !headings::is_summary(row.cell(0)) {
            let error = || {
                let cause = match date.trim() {
                    "" => "this price has no date".to_owned(),
                    date => format!("{} is not a date", quoted(date)),
                };
                self.table
                    .error(row.line, cause)
                    .help("write the date as 2024-01-31, or remove the row")
            };
            if has_digit(&date) {
                return Err(error());
            }
            self.found.unless_footer.get_or_insert_with(error);
        }
        if !row.cells().eq(&layout.headings) {
            let tally = if layout.date.is_empty() {
                &mut self.found.priceless
            } else {
                &mut self.found.notes
            };
            tally.add(row.line);
        }
        Ok(())
    }

    /// Refuses a row whose cells may have slipped, or that has swallowed other rows.
    fn check_shape(&self, row: &Row) -> Result<()> {
        let (width, separator) = (self.table.layout.headings.len(), self.table.separator);
        if row.overflows(width) || separator == ' ' && row.width() < width {
            let cause = format!("this row has {} cells, and the table has {width}", row.width());
            return Err(self.table.error(row.line, cause).help(format!(
                "put \"quotes\" round any cell with `{separator}` in it, and give each column a heading"
            )));
        }
        let is_row = |line: &str| {
            line.split(separator).count() >= width && line.split(separator).any(is_number)
        };
        if row.has_line_break() && row.cells().flat_map(|cell| cell.lines().skip(1)).any(is_row) {
            let error = self.table.error(row.line, "a \" opens a cell that takes in the next rows");
            return Err(error.help("close the quote, or remove it"));
        }
        Ok(())
    }

    fn cents(&self, cell: &str) -> Result<f64> {
        let refuse = |problem: &str| Error::input(format!("the price {} {problem}", quoted(cell)));
        let mark = self.notation.decimal;
        let Some(plain) = mark.plain(cell) else {
            if mark.other().plain(cell).is_none() {
                return Err(refuse("is not a number").help("correct it, or leave the cell empty"));
            }
            return Err(refuse(&format!("does not have the decimal mark `{}`", mark.symbol()))
                .help("write every price the same way, and check `decimal` if it is set"));
        };
        // Moving the exponent is exact, where multiplying by 100 would round a second time.
        let shifted = match plain.split_once('e') {
            Some((digits, power)) => format!("{digits}e{}", power.parse().unwrap_or(0) + 2),
            None => [&plain, "e2"].concat(),
        };
        match shifted.parse::<f64>() {
            Ok(cents) if cents < 0.0 => {
                Err(refuse("is negative").help("correct it, or set `column` to the prices"))
            }
            Ok(cents) if cents < CEILING_CENTS as f64 => Ok(cents.abs()),
            _ => Err(refuse("is $10^13 or more").help("correct it, or set `column` to the prices")),
        }
    }
}

fn has_digit(cell: &str) -> bool {
    cell.chars().any(char::is_numeric)
}
