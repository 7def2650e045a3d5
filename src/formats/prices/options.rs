//! The keys of a scenario that say how to read a price file.

use jiff::civil::{DateTime, Time};

use super::date::{DateOrder, Written};
use crate::base::error::Result;
use crate::formats::document::Node;
use crate::formats::spreadsheet::DecimalMark;

pub struct Options<'a> {
    pub column: Option<&'a Node>,
    pub date_order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// The key `from` or `to`, if either is given.
    pub bound: Option<&'a Node>,
    from: DateTime,
    to: DateTime,
}

impl<'a> Options<'a> {
    pub fn read(market: &'a Node) -> Result<Self> {
        let from = market.read("from", |node| bound(node, Time::MIN))?.unwrap_or(DateTime::MIN);
        let to = market.read("to", |node| bound(node, Time::MAX))?.unwrap_or(DateTime::MAX);
        if let Some(node) = market.get("to").filter(|_| to < from) {
            return Err(node.error("is before `from`").help("give the earlier date as `from`"));
        }
        Ok(Self {
            column: market.get("column"),
            date_order: market.read("date_order", date_order)?,
            decimal: market.read("decimal", decimal)?,
            bound: market.get("from").or(market.get("to")),
            from,
            to,
        })
    }

    pub fn includes(&self, moment: DateTime) -> bool {
        (self.from..=self.to).contains(&moment)
    }
}

/// A date, at `time` unless it gives its own.
fn bound(node: &Node, time: Time) -> Result<DateTime> {
    let written = Written::parse(node.text()?).filter(|written| written.has_day);
    let moment = written.and_then(|it| Some(it.evident()?.to_datetime(it.time.unwrap_or(time))));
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

fn decimal(node: &Node) -> Result<DecimalMark> {
    match node.text()?.to_lowercase().as_str() {
        "." | "point" | "dot" => Ok(DecimalMark::Point),
        "," | "comma" => Ok(DecimalMark::Comma),
        _ => Err(node.error("must be a decimal mark").help("write \".\" or \",\"")),
    }
}
