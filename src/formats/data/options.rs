//! The keys of a scenario that say how to read a file of data.

use jiff::civil::{DateTime, Time};

use super::date::{DateOrder, Written};
use crate::base::error::Result;
use crate::formats::document::Node;
use crate::formats::spreadsheet::{DecimalMark, SheetChoice};

pub struct Options<'a> {
    pub sheet: SheetChoice,
    pub column: Option<&'a Node>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// The key `from` or `to`, if either is given.
    pub bound: Option<&'a Node>,
    pub from: DateTime,
    pub to: DateTime,
}

impl<'a> Options<'a> {
    /// `source` is the table with the key `file`, and `range` the one with `from` and `to`.
    pub fn read(source: &'a Node, range: &'a Node) -> Result<Self> {
        let from = range.read("from", |node| bound(node, Time::MIN))?.unwrap_or(DateTime::MIN);
        let to = range.read("to", |node| bound(node, Time::MAX))?.unwrap_or(DateTime::MAX);
        if let Some(node) = range.get("to").filter(|_| to < from) {
            return Err(node.error("is before `from`").help("give the earlier date as `from`"));
        }
        Ok(Self {
            sheet: SheetChoice::of_table(source)?,
            column: source.get("column"),
            date_order: source.read("date_order", date_order)?,
            decimal: source.read("decimal", decimal)?,
            bound: range.get("from").or(range.get("to")),
            from,
            to,
        })
    }
}

/// A date, at `time` unless it gives its own.
fn bound(node: &Node, time: Time) -> Result<DateTime> {
    let written = Written::parse(node.text()?).filter(|written| written.has_day);
    let moment = written.and_then(|day| Some(day.evident()?.to_datetime(day.time.unwrap_or(time))));
    moment.ok_or_else(|| {
        node.error("must be a date that reads only one way")
            .help("write year, month and day, such as \"2024-01-31\"")
    })
}

fn date_order(node: &Node) -> Result<DateOrder> {
    let text = node.text()?;
    DateOrder::ALL.into_iter().find(|order| order.key().eq_ignore_ascii_case(text)).ok_or_else(
        || {
            node.error("must give the order of day, month and year")
                .help("write \"dmy\", \"mdy\" or \"ymd\"")
        },
    )
}

pub fn decimal(node: &Node) -> Result<DecimalMark> {
    match node.text()?.to_lowercase().as_str() {
        "." | "point" | "dot" => Ok(DecimalMark::Point),
        "," | "comma" => Ok(DecimalMark::Comma),
        _ => Err(node.error("must be a decimal mark").help("write \".\" or \",\"")),
    }
}
