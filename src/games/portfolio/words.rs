//! A day of `portfolio` in words, for a replay and for a person.

use anstyle::Style;

use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::players::replay::{DayRow, signed};
use crate::sim::game::{Reason, Trade};

/// A price or a quantity, with eight digits at most after the first that counts.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.8e}").parse().unwrap_or(value);
    text::grouped(if value.fract() == 0.0 { value + 0.0 } else { rounded })
}

/// For a replay.
pub fn words(row: &DayRow) -> Vec<(Style, String)> {
    let close = row.shown("close").parse().map(|close| format!("close {:>9}", number(close)));
    let parts = [
        format!("{:<9}", row.title()),
        row.shown("date"),
        close.unwrap_or_default(),
        format!("cash {:>11}", row.shown("cash")),
        format!("worth {:>11}", row.shown("worth")),
    ];
    let line = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("  ");
    let events = events(row).into_iter().map(|event| format!("  {event}"));
    [line].into_iter().chain(events).map(|line| (Style::new(), line)).collect()
}

/// Each fill, and all else that changed the cash.
pub fn events(row: &DayRow) -> Vec<String> {
    let mut events = Vec::from_iter(row.trades.iter().map(|(trade, date)| fill(row, trade, date)));
    events.extend(row.is_corrected().then(|| "an order was cut to the limits".to_owned()));
    let flow = if row.amount("flow").is_negative() { "withdrawal" } else { "deposit" };
    for (name, amount) in ["dividends", "interest", "flow"].map(|name| (name, row.amount(name))) {
        let name = if name == "flow" { flow } else { name };
        events.extend(
            (!amount.is_zero()).then(|| format!("{name} {}", signed(&amount, Currency::Cents))),
        );
    }
    events
}

fn fill(row: &DayRow, trade: &Trade, date: &str) -> String {
    let verb = if trade.units < 0.0 { "sold" } else { "bought" };
    let (units, price) = (number(trade.units.abs()), number(trade.price));
    let ticker = text::printable(&row.schema.tickers[trade.asset]);
    let mut words = format!("{verb} {units} {ticker} at {price}");
    if !date.is_empty() {
        words += &format!(" on {date}");
    }
    if trade.fee > 0.0 {
        words += &format!(", fee {}", Currency::Cents.pretty(&Amount::truncated(trade.fee)));
    }
    if trade.reason != Reason::Order.number() {
        words += &format!(" ({})", Reason::name(trade.reason));
    }
    words
}
