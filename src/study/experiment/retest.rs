//! The winner of a search beside the parameters that it started from, on luck that it never saw.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Grid, HistoryPart, RunContext, Trial};
use crate::base::error::Result;
use crate::base::money::Fraction;
use crate::sim::engine::{self, BlockSink, Job, Recorder};
use crate::sim::game::{RunResult, View};
use crate::sim::stats::{Figure, Row, Score, Summary, Verdict};
use crate::study::scenario::Scenario;

/// The runs whose results are held at once, to be paired.
const STAGE: u64 = 1 << 15;

/// `scenario` on luck that no choice was made on. The seed is far from those that people try next.
pub(super) fn with_fresh_luck(scenario: Scenario, runs: u64) -> Scenario {
    Scenario { seed: scenario.seed.wrapping_add(1_000_000), runs, ..scenario }
}

pub struct Retest {
    /// The starting parameters, then the winner, in the winner's game.
    pub summary: Summary,
    pub scores: Vec<Score>,
    /// What each of the two played.
    pub scenarios: [Scenario; 2],
    /// For a history: the rows that were searched, and those that were held out.
    pub rows_of_history: Option<[u64; 2]>,
    /// Whether the two played every run alike.
    pub is_unchanged: bool,
    /// The winner against the start, on the objective. `None` without luck to allow for.
    pub verdict: Option<Verdict>,
    /// The winner's mean final worth against the money that it starts with, likewise.
    pub edge: Option<Verdict>,
    /// A lower bound on that mean, in dollars, which allows for disasters that no run met.
    pub least_mean: Fraction,
}

impl Retest {
    pub(super) fn play(
        grid: &Grid,
        best: &Trial,
        objective: Figure,
        context: RunContext,
    ) -> Result<Self> {
        let at = |part| grid.at(&best.point, &[best.strategy], part);
        let (searched, winner) = (at(HistoryPart::Searched)?, at(HistoryPart::HeldOut)?);
        let start = grid.as_given(best.strategy, HistoryPart::HeldOut)?;
        let runs = winner.runs.max(start.runs);
        let [start, winner] = [start, winner].map(|own| with_fresh_luck(own, runs));
        let (mut scores, is_unchanged) = play_paired([&start, &winner], context)?;
        scores[0].label = format!("{} (as given)", start.entrants[0].label);
        scores[1].label = grid.name(&best.point, best.strategy);

        let mut context = winner.context();
        context.game_has_luck |= start.has_luck();
        let summary = Summary::new(context, &scores);
        let length = |scenario: &Scenario| u64::from(scenario.entrants[0].day_limit) + 1;
        let rows_of_history =
            winner.game.follows_history().then(|| [&searched, &winner].map(length));
        // A history is one draw of luck, however many runs a random strategy plays on it.
        let can_judge = summary.has_luck() && rows_of_history.is_none();
        let verdict =
            can_judge.then(|| summary.verdict(&summary.rows[1], &summary.rows[0], objective));
        let least_mean = summary.context.currency.dollars(&scores[1].tally.least_mean());
        let edge = can_judge.then(|| edge(&summary.rows[1], &least_mean, &winner));
        let scenarios = [start, winner];
        Ok(Self {
            scenarios,
            summary,
            scores,
            rows_of_history,
            is_unchanged,
            verdict,
            edge,
            least_mean,
        })
    }

    pub fn start(&self) -> &Row {
        &self.summary.rows[0]
    }

    pub fn winner(&self) -> &Row {
        &self.summary.rows[1]
    }
}

/// Only the mean can show an edge: a martingale's median and win rate look good on a fair coin.
fn edge(row: &Row, least_mean: &Fraction, scenario: &Scenario) -> Verdict {
    let schema = scenario.game.schema();
    let start = schema.currency.dollars(&schema.start);
    let low = match scenario.game.no_bet_gains() {
        true => least_mean.min(&start),
        false => least_mean,
    };
    let high = row.bounds(Figure::MeanFinal).map_or(&start, |[_, high]| high).max(low);
    Verdict::of(Figure::MeanFinal, Some(&[low, high]), Some(&[&start, &start]))
}

/// The two may differ in their rules, so they cannot share a job, and are paired here. Also gives
/// whether all their runs were alike.
fn play_paired(scenarios: [&Scenario; 2], context: RunContext) -> Result<(Vec<Score>, bool)> {
    let (mut scores, mut are_alike) = (vec![Score::default(); 2], true);
    for first in (0..scenarios[0].runs).step_by(STAGE as usize) {
        let runs = first..scenarios[0].runs.min(first + STAGE);
        let kept = [ResultRecorder::default(), ResultRecorder::default()];
        for ((scenario, score), kept) in scenarios.iter().zip(&mut scores).zip(&kept) {
            let (runs, recorder) = (runs.clone(), Some(kept as &dyn Recorder));
            let job = Job {
                runs,
                recorder,
                samples_paths: true,
                ..scenario.job(context.path, context.monitor)
            };
            score.merge(engine::play(&job)?.remove(0));
        }
        let [baseline, own] = kept.map(ResultRecorder::in_order);
        are_alike &= own == baseline;
        own.iter()
            .zip(&baseline)
            .for_each(|(own, baseline)| scores[1].paired.add(&own.1, &baseline.1));
    }
    Ok((scores, are_alike))
}

/// Keeps the result of each run.
#[derive(Default)]
struct ResultRecorder(Mutex<Vec<(u64, RunResult)>>);

impl ResultRecorder {
    fn in_order(self) -> Vec<(u64, RunResult)> {
        let mut results = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|(run, _)| *run);
        results
    }
}

impl Recorder for ResultRecorder {
    fn traced_runs(&self) -> u64 {
        0
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(Block { all: self, own: Vec::new() })
    }
}

struct Block<'a> {
    all: &'a ResultRecorder,
    own: Vec<(u64, RunResult)>,
}

impl BlockSink for Block<'_> {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, _: u32, _: &dyn View, _: usize) -> Result<()> {
        Ok(())
    }

    fn end(&mut self, _: usize, run: u64, result: &RunResult) {
        self.own.push((run, result.clone()));
    }

    fn finish(&mut self) -> Result<()> {
        self.all.0.lock().unwrap_or_else(PoisonError::into_inner).append(&mut self.own);
        Ok(())
    }
}
