//! [`Dates`]: the date of a day of a run, where runs play a record as it stands.

use std::fmt;
use std::sync::Arc;

use crate::sim::game::{Game, Order, Rows};

#[derive(Clone)]
pub struct Dates {
    game: Arc<dyn Game>,
    rows: Rows,
}

impl Dates {
    /// `None` unless `game` has a record with dates, and does not resample it.
    pub fn of(game: &Arc<dyn Game>) -> Option<Self> {
        let rows = game.rows().filter(|rows| !rows.order.resamples())?;
        game.date_of(rows.first).map(|_| Self { game: game.clone(), rows })
    }

    /// The date on which `day` of `run` ends. Day 0 gives the one on which the run begins.
    pub fn of_day(&self, run: u64, day: u32) -> String {
        let Rows { order, first, are_moves, .. } = self.rows;
        let later = if order == Order::Rolling { run as u32 } else { 0 };
        let row = if are_moves { day } else { day.saturating_sub(1) };
        self.game.date_of(first + later + row).unwrap_or_default()
    }

    /// `from 2001-01-02 to 2010-12-31`, of the days of `run` up to `last`.
    pub fn period(&self, run: u64, last: u32) -> String {
        format!("from {} to {}", self.of_day(run, 0), self.of_day(run, last))
    }
}

impl fmt::Debug for Dates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.fmt(f)
    }
}
