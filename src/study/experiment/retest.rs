//! The winner of a search beside the parameters that it started from, on luck that it never saw.

use super::{Grid, LuckTests, Part, RunContext, Split, Trial, play_keeping};
use crate::base::error::Result;
use crate::base::money::Fraction;
use crate::sim::engine::Job;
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
    /// For a record of the past: the rows that were searched, and those that were held out.
    pub rows_of_record: Option<[u64; 2]>,
    /// Whether the two played every run alike.
    pub is_unchanged: bool,
    /// The winner against the start, on the objective. `None` without luck to allow for.
    pub verdict: Option<Verdict>,
    /// The winner's mean final worth against the money that it starts with, likewise. On a record
    /// it is `None` too, since only the summary's test of luck can show an edge there.
    pub edge: Option<Verdict>,
    /// A lower bound on that mean, in dollars, which allows for disasters that no run met.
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
        let (searched, winner) = (at(Part::Searched(split))?, at(Part::HeldOut(split))?);
        let start = grid.as_given(best.strategy, Part::HeldOut(split))?;
        let runs = match winner.context().runs_overlap() {
            true => winner.runs.min(start.runs),
            false => winner.runs.max(start.runs),
        };
        let [start, winner] = [start, winner].map(|own| with_fresh_luck(own, runs));
        let (mut scores, is_unchanged) = play_paired([&start, &winner], context)?;
        scores[0].label = format!("{} (as given)", start.entrants[0].label);
        scores[1].label = grid.name(&best.point, best.strategy);

        let mut told = winner.context();
        told.game_has_luck |= start.has_luck();
        let mut summary = Summary::new(told, &scores);
        let mut tests = LuckTests::play(&winner, &[0], context)?;
        tests.tests.iter_mut().for_each(|test| test.strategy.clone_from(&scores[1].label));
        tests.add_to(&mut summary);
        let rows = searched.game.rows().zip(winner.game.rows());
        let rows_of_record = rows.map(|(searched, held_out)| [searched.lines(), held_out.lines()]);
        // A history is one draw of luck, however many runs a random strategy plays on it.
        let can_judge = summary.has_luck() && !winner.game.follows_history();
        let verdict =
            can_judge.then(|| summary.verdict(&summary.rows[1], &summary.rows[0], objective));
        let least_mean = summary.context.currency.dollars(&scores[1].tally.least_mean());
        let edge =
            (can_judge && rows.is_none()).then(|| edge(&summary.rows[1], &least_mean, &winner));
        let scenarios = [start, winner];
        Ok(Self {
            scenarios,
            summary,
            scores,
            rows_of_record,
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
        let mut play = |side: usize| {
            let job =
                Job { runs: runs.clone(), samples_paths: true, ..context.job(scenarios[side]) };
            let (score, results) = play_keeping(job)?.remove(0);
            scores[side].merge(score);
            Ok(results)
        };
        let (baseline, own) = (play(0)?, play(1)?);
        are_alike &= own == baseline;
        own.iter().zip(&baseline).for_each(|(own, baseline)| scores[1].paired.add(own, baseline));
    }
    Ok((scores, are_alike))
}
