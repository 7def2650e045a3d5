//! The winner of a search beside the parameters that it started from, on luck that it never saw.

use super::{Grid, LuckTests, RecordPart, RunContext, Split, Trial};
use crate::base::error::{Error, Result};
use crate::base::money::Fraction;
use crate::sim::engine::{Job, play_keeping};
use crate::sim::stats::{Claims, Context, Figure, OnAverage, Row, Score, Summary, Verdict};
use crate::study::scenario::Scenario;

/// The runs whose results are held at once, to be paired.
const STAGE: u64 = 1 << 15;

/// The two rows of a re-test have half of the command's chance of a false claim on a mean.
const SHARES: usize = 4;

/// `scenario` on luck that no choice was made on. The seed is far from those that people try next.
pub(super) fn with_fresh_luck(scenario: Scenario, runs: u64) -> Scenario {
    Scenario { seed: scenario.seed.wrapping_add(1_000_000), runs, ..scenario }
}

/// `error`, which came up in the `fresh` scenario. Its run is not that of the user's own seed.
fn in_retest(error: Error, fresh: &Scenario) -> Error {
    error.within(format_args!("in the re-test, on seed {}", fresh.seed))
}

/// The row of `strategy` at `point`, whose scenario on fresh luck is `fresh`.
pub(super) fn retest_row(
    grid: &Grid,
    point: &[usize],
    strategy: usize,
    fresh: &Scenario,
    context: RunContext,
) -> Result<Row> {
    let locate = |error| in_retest(grid.locate(error, point, &[strategy]), fresh);
    context.row(fresh, grid.claims()).map_err(locate)
}

pub struct Retest {
    /// The starting parameters, then the winner, in the winner's game.
    pub summary: Summary,
    pub scores: Vec<Score>,
    /// What each of the two played.
    pub scenarios: [Scenario; 2],
    /// For a record of the past: the rows that were searched, and those that were held out.
    pub rows_of_record: Option<[u64; 2]>,
    /// Whether the two played every run alike.
    pub is_unchanged: bool,
    /// The winner against the start, on the objective. `None` without luck to allow for.
    pub verdict: Option<Verdict>,
    /// A lower bound on the winner's mean final worth, in dollars, which allows for unseen losses.
    pub least_mean: Fraction,
}

impl Retest {
    pub(super) fn play(
        grid: &Grid,
        best: &Trial,
        objective: Figure,
        split: Split,
        context: RunContext,
    ) -> Result<Self> {
        let at = |part| grid.at(&best.point, &[best.strategy], part);
        let (searched, winner) =
            (at(RecordPart::Searched(split))?, at(RecordPart::HeldOut(split))?);
        let start = grid.as_given(best.strategy, RecordPart::HeldOut(split))?;
        let runs = match winner.context().runs_overlap() {
            true => winner.runs.min(start.runs),
            false => winner.runs.max(start.runs),
        };
        let [start, winner] = [start, winner].map(|own| with_fresh_luck(own, runs));
        let locate = |error: Error, side: usize| match side {
            0 => in_retest(error.within("as given"), &start),
            _ => in_retest(grid.locate(error, &best.point, &[best.strategy]), &winner),
        };
        let (mut scores, is_unchanged) = play_paired([&start, &winner], locate, context)?;
        let (claims, contexts) = (Claims::among(SHARES), [start.context(), winner.context()]);
        let least_mean = Row::least_mean(&scores[1], &contexts[1], claims).unwrap_or_default();
        let labels = [
            format!("{} (as given)", start.entrants[0].label),
            grid.name(&best.point, best.strategy),
        ];
        let mut rows = Vec::new();
        for ((score, own), label) in scores.iter_mut().zip(&contexts).zip(labels) {
            rows.push(Row::new(score, own, claims).map(|row| row.labelled(label.clone())));
            score.label = label;
        }
        let [_, told] = contexts;
        let mut summary =
            Summary::compared(Context { rank_by: Some(objective), ..told }, rows, &scores);
        let mut tests = LuckTests::play(&winner, &[0], context)?;
        tests.tests.iter_mut().for_each(|test| test.strategy.clone_from(&scores[1].label));
        tests.add_to(&mut summary);
        let rows = searched.game.rows().zip(winner.game.rows());
        let rows_of_record = rows.map(|(searched, held_out)| [searched.lines(), held_out.lines()]);
        // A history is one draw of luck, however many runs a random strategy plays on it.
        let can_judge = summary.has_luck() && !winner.game.follows_history();
        let verdict =
            can_judge.then(|| summary.verdict(&summary.rows[1], &summary.rows[0], objective));
        let scenarios = [start, winner];
        Ok(Self { scenarios, summary, scores, rows_of_record, is_unchanged, verdict, least_mean })
    }

    pub fn start(&self) -> &Row {
        &self.summary.rows[0]
    }

    pub fn winner(&self) -> &Row {
        &self.summary.rows[1]
    }

    /// What the winner does to its money. `None` without luck to allow for, and on a record, where
    /// only a test of luck can show an edge.
    pub fn on_average(&self) -> Option<OnAverage> {
        let has_chances = self.summary.has_luck() || self.summary.context.is_exact;
        let is_judged = has_chances && self.summary.context.record.is_none();
        is_judged.then_some(self.winner().on_average)
    }
}

/// The two may differ in their rules, so they cannot share a job, and are paired here. Also gives
/// whether all their runs were alike. `locate` gets an error with the number of its scenario.
fn play_paired(
    scenarios: [&Scenario; 2],
    locate: impl Fn(Error, usize) -> Error,
    context: RunContext,
) -> Result<(Vec<Score>, bool)> {
    if scenarios[0].is_exact {
        let [start, winner] = [0, 1].map(|side| {
            context.exact_scores(scenarios[side], true).map_err(|error| locate(error, side))
        });
        let scores = [start?, winner?].concat();
        let figures = |score: &Score| {
            score.chances.as_ref().map(|own| (own.rates, own.days, own.finals.0.clone()))
        };
        let are_alike = figures(&scores[0]) == figures(&scores[1]);
        return Ok((scores, are_alike));
    }
    let mut scores = Vec::from(scenarios.map(|own| Score::new(&own.entrants[0].label)));
    let mut are_alike = true;
    for first in (0..scenarios[0].runs).step_by(STAGE as usize) {
        let runs = first..scenarios[0].runs.min(first + STAGE);
        let mut play = |side: usize| {
            let job =
                Job { runs: runs.clone(), samples_paths: true, ..context.job(scenarios[side]) };
            let (score, results) =
                play_keeping(job).map_err(|error| locate(error, side))?.remove(0);
            scores[side].merge(score);
            Ok(results)
        };
        let (baseline, own) = (play(0)?, play(1)?);
        are_alike &= own == baseline;
        own.iter().zip(&baseline).for_each(|(own, baseline)| scores[1].paired.add(own, baseline));
    }
    Ok((scores, are_alike))
}
