//! Made-up runs for the tests of the statistics and of their writers.

mod calibration;
mod intervals;
mod model;
mod own;
mod verdicts;

use super::{Context, Score, Summary};
use crate::base::money::{Amount, Currency};
use crate::sim::game::{End, Outcome, RunResult};

pub const START: i64 = 100;

pub fn context(has_luck: bool) -> Context {
    Context {
        seed: Some(1),
        start: Some(Amount::new(START)),
        game_has_luck: has_luck,
        ..Context::bare("made-up", Currency::Units)
    }
}

/// A run that is won above [`START`], and ruined at 0 or below.
pub fn ending(worth: Amount, days: u32) -> RunResult {
    let end = if worth <= Amount::ZERO { End::Ruin } else { End::Days };
    RunResult {
        outcome: Outcome::of(end, &worth, &Amount::new(START), false),
        end,
        days,
        peak: worth.abs(),
        drawdown: worth.abs(),
        staked: &worth.abs() * &Amount::new(3),
        corrected: days / 2,
        final_worth: worth,
        figures: Default::default(),
    }
}

/// Scores of `runs` runs of ten days, where `worth` gives the result of a strategy and a run.
pub fn scores(
    labels: &[&str],
    runs: u64,
    mut worth: impl FnMut(usize, u64) -> Amount,
) -> Vec<Score> {
    let mut scores: Vec<Score> = labels.iter().map(|label| Score::new(label)).collect();
    for run in 0..runs {
        let results: Vec<RunResult> =
            (0..labels.len()).map(|s| ending(worth(s, run), 10)).collect();
        for (score, result) in scores.iter_mut().zip(&results) {
            score.tally.add(run, result);
            score.paired.add(result, &results[0]);
            score.paths.record(run, 0, &Amount::new(START));
            score.paths.end(run, result);
        }
    }
    scores
}

/// The summary of strategies named `a`, `b` and so on, in a game of luck.
pub fn summary(strategies: usize, runs: u64, mut worth: impl FnMut(usize, u64) -> i64) -> Summary {
    let labels = &["a", "b", "c", "d", "e", "f"][..strategies];
    Summary::new(context(true), &scores(labels, runs, |s, run| Amount::new(worth(s, run))))
}
