//! A walk forward: each span of a record is played with the winner of a search of all before it.
//!
//! A span is played as it happened, and starts in cash with the worth that the last one left.

use std::ops::Range;

use super::luck_test::LuckTests;
use super::timing::profit;
use super::{Grid, RecordPart, RunContext, Split, Trial};
use crate::base::error::{Error, Result};
use crate::base::money::Amount;
use crate::sim::engine::{Job, play_keeping};
use crate::sim::game::{End, Order};
use crate::sim::stats::Finding;
use crate::study::scenario::Scenario;

#[derive(Default)]
pub struct WalkForward {
    pub folds: Vec<Fold>,
    /// The test of luck of the joined spans, if the game has one and the winners call for it.
    pub finding: Option<Finding>,
    /// Whether the test of a span was void, and so that of them all.
    is_void: bool,
}

pub struct Fold {
    /// The winner of its search.
    pub best: Trial,
    /// The rows that were played, among all of the record.
    pub rows: Range<u32>,
    /// At the end of the span: of the winners, and of the starting parameters.
    pub accounts: [Bankroll; 2],
}

#[derive(Clone)]
pub struct Bankroll {
    pub worth: Amount,
    /// Whether the game has ended, so that no later span is played.
    pub is_over: bool,
}

impl WalkForward {
    /// Plays the span that `split` holds out with `best`, and with the `baseline` strategy as given.
    pub(super) fn add(
        &mut self,
        grid: &Grid,
        best: Trial,
        baseline: usize,
        split: Split,
        context: RunContext,
    ) -> Result<()> {
        let split = Split { order: Some(Order::History), ..split };
        let span = grid.at(&best.point, &[best.strategy], RecordPart::HeldOut(split))?.game.rows();
        let earlier = self.folds.last().map(|fold| fold.accounts.clone());
        let fold = self.folds.len() + 1;
        let seed = grid.base.seed.wrapping_add(1_000_000 + self.folds.len() as u64);
        let mut play = |side: usize| {
            let earlier = earlier.as_ref().map(|accounts| &accounts[side]);
            if let Some(over) = earlier.filter(|account| account.is_over) {
                return Ok(over.clone());
            }
            let start = earlier.and_then(|account| account.worth.to_i64());
            let part = RecordPart::HeldOut(Split { start, ..split });
            let scenario = match side {
                0 => grid.at(&best.point, &[best.strategy], part)?,
                _ => grid.as_given(baseline, part)?,
            };
            let scenario = Scenario { seed, ..scenario };
            let job = Job { runs: 0..1, ..context.job(&scenario) };
            let locate = |error: Error| {
                let located = match side {
                    0 => grid.locate(error, &best.point, &[best.strategy]),
                    _ => error.within("as given"),
                };
                located.within(format_args!("in fold {fold}"))
            };
            let result = play_keeping(job).map_err(locate)?.remove(0).1.remove(0);
            if side == 0 {
                self.test(&scenario, context).map_err(locate)?;
            }
            Ok(Bankroll { is_over: result.end != End::Days, worth: result.final_worth })
        };
        let accounts = [play(0)?, play(1)?];
        let rows = span.map_or(0..0, |span| span.first..span.first + span.count);
        self.folds.push(Fold { best, rows, accounts });
        Ok(())
    }

    fn test(&mut self, scenario: &Scenario, context: RunContext) -> Result<()> {
        let mut tested = LuckTests::play(scenario, &[0], context)?;
        self.is_void |= tested.is_any_void;
        match (&mut self.finding, tested.tests.pop().map(|test| test.finding)) {
            (joined, _) if self.is_void => *joined = None,
            (Some(joined), Some(later)) => joined.join(later),
            // A span in which nothing is timed adds to no score.
            (Some(Finding::Timing(joined)), None) => joined.profit += profit(scenario, context)?,
            (joined @ None, first) => *joined = first,
            (Some(Finding::Edge(_)), None) => {}
        }
        Ok(())
    }
}
