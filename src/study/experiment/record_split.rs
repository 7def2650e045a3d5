//! A record of the past in two parts: one to search, and a later one to re-test on.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::sim::game::{Game, Order, Rows};

/// The share of a record's rows that a search may see, in percent.
const SEARCHED_PERCENT: u64 = 70;

/// What is played of a game whose luck is a record. Any other game is played whole.
#[derive(Clone, Copy)]
pub enum RecordPart {
    Whole,
    Searched(Split),
    HeldOut(Split),
}

#[derive(Clone, Copy, Default)]
pub struct Split {
    /// Which fold, from 1, and of how many. Without one, the last 30% are held out.
    pub fold: Option<[u32; 2]>,
    /// In place of the game's own order. Every row of the part is then played.
    pub order: Option<Order>,
    /// Whether the runs are to be scored for a test of timing. It needs an `order`.
    pub tests_timing: bool,
    /// The cents to start with, in place of the scenario's.
    pub start: Option<i64>,
}

impl RecordPart {
    pub(super) fn start(self) -> Option<i64> {
        match self {
            Self::Whole => None,
            Self::Searched(split) | Self::HeldOut(split) => split.start,
        }
    }

    /// The rows of this part of `game` and their day limit, given the days that were `asked` for.
    pub(super) fn of(self, game: &dyn Game, asked: Option<u32>) -> Result<Option<(Rows, u32)>> {
        let (Self::Searched(split) | Self::HeldOut(split), Some(rows)) = (self, game.rows()) else {
            return Ok(None);
        };
        let days = game.day_limit(asked);
        let rows = if rows.order == Order::History { rows.span(0..days) } else { rows };
        let [searched, held_out] = split.of(rows, days)?;
        let part = if matches!(self, Self::Searched(_)) { searched } else { held_out };
        Ok(Some(match (split.order, rows.order) {
            (Some(order), _) => {
                (Rows { order, tests_timing: split.tests_timing, ..part }, part.count)
            }
            (None, Order::Bootstrap { .. }) => (part, days),
            (None, _) => (part, days.min(part.count)),
        }))
    }
}

impl Split {
    fn of(self, rows: Rows, days: u32) -> Result<[Rows; 2]> {
        // A rolling run must fit in each part that is played so.
        let least = if rows.order == Order::Rolling { days } else { 1 };
        let share = |above: u64, below: u64| (u64::from(rows.count) * above / below) as u32;
        let (end, held_out) = match self.fold.map(|fold| fold.map(u64::from)) {
            Some([fold, folds]) => {
                let first = share(fold, folds + 1);
                (first, first..share(fold + 1, folds + 1))
            }
            None => {
                let first = (rows.lines() * SEARCHED_PERCENT / 100) as u32;
                let first = first.min(rows.count.saturating_sub(least));
                // The two parts have no price in common.
                (first.saturating_sub(rows.are_moves.into()), first..rows.count)
            }
        };
        if end >= least && !held_out.is_empty() && rows.lines() >= 4 {
            return Ok([rows.span(0..end), rows.span(held_out)]);
        }
        let all = text::counted(rows.lines(), "row");
        Err(match (self.fold, rows.order) {
            (Some([_, folds]), _) => {
                Error::input(format!("{all} of history are too few for {folds} folds"))
                    .help("ask for fewer --folds, or for rolling runs fewer --days")
            }
            (_, Order::Rolling) => Error::input(format!(
                "{all} of history are too few to search and re-test runs of {}",
                text::counted(days.into(), "day")
            ))
            .help("give --days of less than half the rows"),
            _ => Error::input(format!("{all} of history are too few to search and re-test"))
                .help("give at least 4, and far more for an answer that means something"),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]
        #[test]
        fn the_search_ends_before_the_retest_begins(
            (count, days, folds) in (1..400usize, 1..100u32, 0..6u32),
            (is_rolling, are_moves) in any::<(bool, bool)>(),
        ) {
            let order = if is_rolling { Order::Rolling } else { Order::Shuffle };
            let rows = Rows { first: 7, are_moves, ..Rows::new(order, count) };
            let mut last_end = None;
            for fold in 1..=folds.max(1) {
                let split = Split { fold: (folds > 0).then_some([fold, folds]), ..Split::default() };
                let Ok([searched, held_out]) = split.of(rows, days) else { return Ok(()) };
                prop_assert!(searched.first == 7 && 7 + searched.count <= held_out.first);
                prop_assert!(!is_rolling || searched.count >= days);
                prop_assert!(last_end.is_none_or(|end| end == held_out.first));
                last_end = Some(held_out.first + held_out.count);
            }
            prop_assert_eq!(last_end, Some(7 + count as u32));
        }
    }
}
