//! [`Narrator`]: listens to the engine, and tells each day.

use std::fmt::Write;
use std::ops::Range;

use anstyle::Style;

use super::day_row::{DayRow, DescribeDay};
use super::phrases::{HEADING, verdict};
use crate::base::error::Result;
use crate::base::text;
use crate::sim::engine::{BlockSink, Recorder};
use crate::sim::game::{RunResult, Schema, View};

/// The story is passed on in pieces of about this size.
const PIECE_BYTES: usize = 16 << 10;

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
