//! Settling how dates are written, once for their whole column.

use std::sync::OnceLock;

use jiff::civil::Date;

use super::date::{DateOrder, Written, plain_day};
use super::date_number::{NumberSurvey, Numbering};
use super::file::{DataFile, quoted};
use super::headings::{self, Headed};
use super::moment::Moment;
use crate::base::error::{Error, Result};
use crate::formats::spreadsheet::Row;

/// Up to here the survey goes on though it is settled, to show both sides of a contradiction.
const THOROUGH_LINES: u64 = 100_000;

/// How the dates of one file are to be read.
pub struct DateNotation {
    numbering: Numbering,
    /// Once a date has needed it.
    order: OnceLock<Result<SettledOrder>>,
}

#[derive(Clone, Copy)]
struct SettledOrder {
    order: DateOrder,
    /// Whether it matters and was worked out, not given.
    is_inferred: bool,
}

impl DateNotation {
    /// Surveys the dates of `file`. Refuses them if their order is in doubt and is not `given`.
    pub fn settle(file: &DataFile, given: Option<DateOrder>) -> Result<Self> {
        let notation = Self::as_needed(file, given)?;
        notation.order(file)?;
        Ok(notation)
    }

    /// The same, but it leaves the order to the first date that depends on it. Most files have none.
    pub fn as_needed(file: &DataFile, given: Option<DateOrder>) -> Result<Self> {
        let mut numbers = NumberSurvey::default();
        // Columns of year and month are numbers too, but say what they are.
        let may_count = |&&column: &&usize| {
            headings::meaning(&file.layout.headings[column]) != Some(Headed::Year)
                && file.sample.iter().any(|row| plain_day(row.cell(column).as_bytes()).is_none())
        };
        if let Some(&column) = file.layout.date.first().filter(may_count) {
            file.walk(|row| {
                numbers.see(row.cell(column));
                Ok(!numbers.is_empty() || row.line < file.layout.first_line + 1000)
            })?;
        }
        let order = given.map(|order| Ok(SettledOrder { order, is_inferred: false }));
        let order = order.map(OnceLock::from).unwrap_or_default();
        Ok(Self { numbering: numbers.verdict(given.is_some()), order })
    }

    fn order(&self, file: &DataFile) -> Result<DateOrder> {
        let survey = || {
            let mut orders = OrderSurvey::default();
            let has_order = matches!(self.numbering, Numbering::ByCell | Numbering::SixDigits);
            if has_order && !file.layout.date.is_empty() {
                file.walk(|row| {
                    orders.see(row.line, &file.layout.date_text(row), self.numbering);
                    Ok(row.line < THOROUGH_LINES || !orders.is_settled())
                })?;
            }
            Ok(SettledOrder { order: orders.verdict(file)?, is_inferred: orders.unclear.is_some() })
        };
        Ok(self.order.get_or_init(survey).clone()?.order)
    }

    /// The value of `date_order` that the dates showed, if they needed one.
    pub fn inferred_order(&self) -> Option<&'static str> {
        let settled = self.order.get()?.as_ref().ok()?;
        settled.is_inferred.then(|| settled.order.key())
    }

    /// `None` if the row has no date in any order.
    #[inline(always)]
    pub fn moment(&self, file: &DataFile, row: &Row) -> Result<Option<Moment>> {
        if let [column] = file.layout.date[..]
            && let Some(day) = plain_day(row.bytes(column))
        {
            return Ok(Some(Moment { civil: day.into(), offset: 0 }));
        }
        self.other_moment(file, row)
    }

    fn other_moment(&self, file: &DataFile, row: &Row) -> Result<Option<Moment>> {
        let text = &*file.layout.date_text(row);
        let Some(written) = self.numbering.read(text) else { return Ok(None) };
        let in_order = || {
            let order = self.order(file)?;
            written.date(order).ok_or_else(|| {
                let (date, order) = (quoted(text), order.key());
                let cause = format!("{date} is not a date in the order \"{order}\"");
                file.error(row.line, cause).help("correct it, or change `date_order`")
            })
        };
        let date = written.evident().map_or_else(in_order, Ok)?;
        let civil = date.to_datetime(written.time.unwrap_or_default());
        Ok(Some(Moment { civil, offset: written.offset }))
    }
}

/// A date for an error to show.
struct DateExample {
    line: u64,
    text: String,
    written: Written,
}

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

    fn see(&mut self, line: u64, text: &str, numbering: Numbering) {
        // A year of four digits in front leaves no doubt, and most large files have one.
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if digits >= 4 && digits != 6 && numbering == Numbering::ByCell {
            return;
        }
        let Some(written) = numbering.read(text).filter(|date| date.evident().is_none()) else {
            return;
        };
        let witness = || DateExample { line, text: text.to_owned(), written };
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

    fn verdict(&self, file: &DataFile) -> Result<DateOrder> {
        use DateOrder::{Dmy, Mdy, Ymd};
        let Some(unclear) = &self.unclear else { return Ok(Dmy) };
        // Nearly any 31/01/24 can be read year first. That is a real doubt only where it brings
        // the dates much closer together.
        let year_last = [Dmy, Mdy].into_iter().filter_map(|order| self.span(order)).min();
        if self.span(Ymd).is_some_and(|span| year_last.is_none_or(|other| 2 * span < other)) {
            return Err(ambiguous(file, unclear, &DateOrder::ALL));
        }
        match (&self.against, &self.swappable) {
            ([None, None, _], Some(date)) => Err(ambiguous(file, date, &[Dmy, Mdy])),
            ([None, ..], _) => Ok(Dmy),
            ([_, None, _], _) => Ok(Mdy),
            ([Some(one), Some(other), _], _) => Err(conflict(file, one, other)),
        }
    }
}

fn ambiguous(
    file: &DataFile,
    DateExample { line, text, written }: &DateExample,
    orders: &[DateOrder],
) -> Error {
    let choice = |&order: &DateOrder| {
        Some(format!("date_order = \"{}\" for {}", order.key(), written.date(order)?))
    };
    let choices: Vec<String> = orders.iter().filter_map(choice).collect();
    let cause = "is ambiguous: no row shows the order of day, month and year";
    file.error(*line, format!("the date {} {cause}", quoted(text)))
        .help(format!("beside the key `file`, add {}", choices.join(", or ")))
}

fn conflict(file: &DataFile, one: &DateExample, other: &DateExample) -> Error {
    let (earlier, later) = if one.line < other.line { (one, other) } else { (other, one) };
    let cause = if earlier.line == later.line {
        format!("{} is not a date", quoted(&later.text))
    } else {
        let (this, that, line) = (quoted(&later.text), quoted(&earlier.text), earlier.line);
        format!("no one order of day and month reads both {this} and {that} on line {line}")
    };
    file.error(later.line, cause).help("write every date the same way, best as 2024-01-31")
}
