//! Settling the decimal mark and the order of day and month, each once for its whole column.

use jiff::civil::Date;

use super::date::{DateOrder, Written};
use super::options::Options;
use super::table::{PriceTable, quoted};
use crate::base::error::{Error, Result};
use crate::formats::spreadsheet::{DecimalMark, MarkSurvey, is_number};

/// Up to here the survey goes on though it is settled, to show both sides of a contradiction.
const THOROUGH_LINES: u64 = 100_000;

pub struct Notation {
    pub decimal: DecimalMark,
    pub order: DateOrder,
    /// Whether the order matters and was worked out, not given.
    pub order_inferred: bool,
}

impl Notation {
    pub fn settle(table: &PriceTable, options: &Options) -> Result<Self> {
        let (mut marks, mut orders) = (MarkSurvey::default(), OrderSurvey::default());
        let needs_order = options.date_order.is_none() && !table.layout.date.is_empty();
        table.walk(|row| {
            let price = row.cell(table.layout.price);
            let needs_mark = options.decimal.or(marks.proven()).is_none();
            if needs_mark {
                marks.see(row.line, price);
            }
            if needs_order {
                orders.see(row.line, &table.layout.date_text(row));
            }
            Ok(needs_mark || needs_order && (row.line < THOROUGH_LINES || !orders.is_settled()))
        })?;
        Ok(Self {
            decimal: options.decimal.map_or_else(|| decimal_mark(table, &marks), Ok)?,
            order: options.date_order.map_or_else(|| orders.verdict(table), Ok)?,
            order_inferred: orders.unclear.is_some(),
        })
    }
}

/// By the prices, else by the other columns, else by the habit of files with commas between cells.
fn decimal_mark(table: &PriceTable, prices: &MarkSurvey) -> Result<DecimalMark> {
    let (None, Some((line, cell))) = (prices.proven(), prices.doubt()) else {
        return Ok(prices.proven().unwrap_or(DecimalMark::Point));
    };
    let mut others = MarkSurvey::default();
    for row in table.sample.iter().filter(|row| is_number(row.cell(table.layout.price))) {
        let cells = row.cells().enumerate().filter(|(at, _)| !table.layout.date.contains(at));
        cells.for_each(|(_, cell)| others.see(row.line, cell));
    }
    let by_habit = (table.separator == ',' && cell.contains('.')).then_some(DecimalMark::Point);
    others.proven().or(by_habit).ok_or_else(|| {
        let [point, comma] = [DecimalMark::Point, DecimalMark::Comma]
            .map(|mark| mark.plain(cell).unwrap_or_default());
        let cause = format!("the price {} is ambiguous: it is {point} or {comma}", quoted(cell));
        table.error(line, cause).help(format!(
            "in [rules.market], add decimal = \".\" for {point}, or decimal = \",\" for {comma}"
        ))
    })
}

/// A date with its line and its text.
struct DateExample(u64, String, Written);

/// What the dates of a column show about their order.
#[derive(Default)]
struct OrderSurvey {
    /// The first date that each order cannot read.
    against: [Option<DateExample>; 3],
    /// The earliest and the latest date in each order.
    spans: [Option<(Date, Date)>; 3],
    /// The first date that depends on the order at all.
    unclear: Option<DateExample>,
    /// The first date whose day and month can be swapped.
    swappable: Option<DateExample>,
}

impl OrderSurvey {
    fn is_settled(&self) -> bool {
        self.against.iter().flatten().count() >= 2 && self.against[2].is_some()
    }

    fn see(&mut self, line: u64, text: &str) {
        // A year of four digits in front leaves no doubt, and most large files have one.
        if text.bytes().take_while(u8::is_ascii_digit).count() >= 4 {
            return;
        }
        let Some(written) = Written::parse(text).filter(|it| it.evident().is_none()) else {
            return;
        };
        let witness = || DateExample(line, text.to_owned(), written);
        self.unclear.get_or_insert_with(witness);
        let readings = DateOrder::ALL.map(|order| written.date(order));
        if readings[0] != readings[1] {
            self.swappable.get_or_insert_with(witness);
        }
        for (order, reading) in readings.into_iter().enumerate() {
            if let Some(date) = reading {
                let (first, last) = self.spans[order].unwrap_or((date, date));
                self.spans[order] = Some((first.min(date), last.max(date)));
            } else {
                self.against[order].get_or_insert_with(witness);
            }
        }
    }

    /// The hours that the dates cover in `order`, if it reads them all.
    fn span(&self, order: DateOrder) -> Option<i64> {
        let span = self.spans[order as usize].filter(|_| self.against[order as usize].is_none());
        span.map(|(first, last)| last.duration_since(first).as_hours())
    }

    fn verdict(&self, table: &PriceTable) -> Result<DateOrder> {
        use DateOrder::{Dmy, Mdy, Ymd};
        let Some(unclear) = &self.unclear else { return Ok(Dmy) };
        // Nearly any 31/01/24 can be read year first. That is a real doubt only where it brings
        // the dates much closer together.
        let year_last = [Dmy, Mdy].into_iter().filter_map(|it| self.span(it)).min();
        if self.span(Ymd).is_some_and(|span| year_last.is_none_or(|other| 2 * span < other)) {
            return Err(ambiguous(table, unclear, &DateOrder::ALL));
        }
        match (&self.against, &self.swappable) {
            ([None, None, _], Some(date)) => Err(ambiguous(table, date, &[Dmy, Mdy])),
            ([None, ..], _) => Ok(Dmy),
            ([_, None, _], _) => Ok(Mdy),
            ([Some(one), Some(other), _], _) => Err(conflict(table, one, other)),
        }
    }
}

fn ambiguous(
    table: &PriceTable,
    DateExample(line, text, written): &DateExample,
    orders: &[DateOrder],
) -> Error {
    let choice = |&order: &DateOrder| {
        Some(format!("date_order = \"{}\" for {}", order.key(), written.date(order)?))
    };
    let choices: Vec<String> = orders.iter().filter_map(choice).collect();
    let cause = "is ambiguous: no row shows the order of day, month and year";
    table
        .error(*line, format!("the date {} {cause}", quoted(text)))
        .help(format!("in [rules.market], add {}", choices.join(", or ")))
}

fn conflict(table: &PriceTable, one: &DateExample, other: &DateExample) -> Error {
    let (earlier, later) = if one.0 < other.0 { (one, other) } else { (other, one) };
    let cause = if earlier.0 == later.0 {
        format!("{} is not a date", quoted(&later.1))
    } else {
        let (this, that, line) = (quoted(&later.1), quoted(&earlier.1), earlier.0);
        format!("no one order of day and month reads both {this} and {that} on line {line}")
    };
    table.error(later.0, cause).help("write every date the same way, best as 2024-01-31")
}
