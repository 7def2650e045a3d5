//! One run, told day by day as it is played.

mod day_row;

use std::fmt::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};

pub use day_row::{DayRow, describe_plainly};

use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::sim::engine::{BlockSink, Recorder};
use crate::sim::game::{DayEvent, End, RunResult, Schema, View};

pub const HEADING: Style = Style::new().bold();
/// The story is passed on in pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;

/// A game's words for one day, as lines. [`plain_words`] suit any game.
pub type DescribeDay = fn(&DayRow) -> Vec<(Style, String)>;

/// Green for a gain and red for a loss.
pub fn tone(change: &Amount) -> Style {
    match change {
        _ if change.is_zero() => Style::new(),
        _ if change.is_negative() => AnsiColor::Red.on_default(),
        _ => AnsiColor::Green.on_default(),
    }
}

/// `+$5.00`, `-$5.00` or `$0.00`.
pub fn signed(change: &Amount, currency: Currency) -> String {
    format!("{}{}", if *change > Amount::ZERO { "+" } else { "" }, currency.pretty(change))
}

/// A cause, with its change of cash and the new balance if there is one.
pub fn news_line(news: &DayEvent, currency: Currency) -> (Style, String) {
    let DayEvent { what, cash_change, cash_after, .. } = news;
    let (change, balance) = (signed(cash_change, currency), currency.pretty(cash_after));
    let line = match cash_change.is_zero() {
        true => format!("  {what}"),
        false => format!("  {what:<37} {change:>14}  balance {balance}"),
    };
    (tone(cash_change), line)
}

/// `lost (ruin)`.
pub fn verdict(result: &RunResult) -> String {
    let cause = if result.end == End::Days { "day limit" } else { result.end.name() };
    format!("{} ({cause})", result.outcome.name())
}

/// Tells the days of a job that has one run and one entrant, in text with colours.
pub struct Narrator<'a> {
    pub schema: &'a Schema,
    pub words: DescribeDay,
    /// Comes before the opening position.
    pub heading: String,
    pub listener: &'a (dyn Fn(&str) -> Result<()> + Sync),
}

impl Recorder for Narrator<'_> {
    fn traced_runs(&self) -> u64 {
        u64::MAX
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn wants_news(&self) -> bool {
        true
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(NarratorSink { narrator: self, untold: String::new(), date: String::new() })
    }
}

struct NarratorSink<'a> {
    narrator: &'a Narrator<'a>,
    untold: String,
    /// Of the last day told.
    date: String,
}

impl NarratorSink<'_> {
    fn write(&mut self, style: Style, line: &str) {
        let _ = writeln!(self.untold, "{style}{}{style:#}", text::printable(line));
    }
}

impl BlockSink for NarratorSink<'_> {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if day == 0 {
            self.untold.push_str(&self.narrator.heading);
        }
        let mut row = DayRow::new(self.narrator.schema, day, view, lane);
        row.morning = std::mem::replace(&mut self.date, row.shown("date"));
        for (style, line) in (self.narrator.words)(&row) {
            self.write(style, &line);
        }
        if self.untold.len() < PIECE_BYTES { Ok(()) } else { self.finish() }
    }

    fn end(&mut self, _: usize, _: u64, result: &RunResult) {
        let currency = self.narrator.schema.currency;
        let [worth, peak, drawdown, staked] =
            [&result.final_worth, &result.peak, &result.drawdown, &result.staked]
                .map(|amount| currency.pretty(amount));
        let days = text::counted(result.days.into(), "day");
        self.write(HEADING, &format!("Result: {} with {worth} after {days}.", verdict(result)));
        self.write(
            Style::new(),
            &format!("Peak {peak}, deepest fall {drawdown}, staked {staked}."),
        );
    }

    fn finish(&mut self) -> Result<()> {
        (self.narrator.listener)(&std::mem::take(&mut self.untold))
    }
}

/// The days before a failure are the ones that explain it.
impl Drop for NarratorSink<'_> {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
