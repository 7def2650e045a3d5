//! [`Charts`]: the days that a page draws and a score does not keep.

use std::collections::HashMap;
use std::sync::Arc;

use super::first_run::{TraceFiles, first_run};
use super::history::{Backtest, Traded};
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::base::line::Line;
use crate::sim::engine::{self, Entrant, Job, Monitor, play_keeping};
use crate::sim::game::Game;
use crate::sim::stats::{Figure, Paths, Row, Score, Summary};
use crate::study::scenario::Scenario;

/// More lines or panels than this can no longer be told apart.
pub const MOST_DRAWN: usize = 12;
/// Of a line by start date. More runs than this are drawn by the lowest and highest of each stretch.
const MOST_POINTS: usize = 600;
/// The runs whose results are held at once.
const STAGE: u64 = 1 << 15;

/// Each map is by a strategy's label.
#[derive(Default)]
pub struct Charts {
    /// If the game follows a history of prices.
    pub history: Option<Backtest>,
    /// In place of a score's own: with all the days of a single run, or for a strategy that was named
    /// too late to get a sample.
    pub paths: HashMap<String, Paths>,
    /// For rolling runs, some of them with their final worth in the smallest unit.
    pub by_start: HashMap<String, Vec<(u32, f64)>>,
    /// The game, whose record has the dates of those starts.
    pub game: Option<Arc<dyn Game>>,
}

/// A strategy of a summary, with what is needed to play it again.
pub(super) struct Replayable<'a> {
    /// As the summary has it, which may not be the entrant's own.
    pub label: &'a str,
    pub scenario: &'a Scenario,
    pub entrant: &'a Entrant,
}

/// A strategy that gets charts.
struct Charted<'a> {
    /// In the ranking.
    place: usize,
    row: &'a Row,
    score: &'a Score,
    /// With it as the only entrant.
    job: Job<'a>,
}

impl Charts {
    /// Those of the best of `players` by `figure`.
    pub(super) fn play(
        players: &[Replayable],
        summary: &Summary,
        scores: &[Score],
        figure: Figure,
        files: &TraceFiles,
        monitor: &Monitor,
    ) -> Result<Self> {
        let Some(Replayable { scenario: Scenario { game, .. }, .. }) = players.last() else {
            return Ok(Self::default());
        };
        let mut drawn = Vec::new();
        for (place, row) in summary.ranked(figure).into_iter().take(MOST_DRAWN).enumerate() {
            if let Some(score) = scores.iter().find(|score| score.label == row.label)
                && let Some(Replayable { scenario, entrant, .. }) =
                    players.iter().find(|player| player.label == row.label)
            {
                let entrants = std::slice::from_ref(*entrant);
                let job = Job { entrants, ..scenario.job(VectorPath::fastest(), monitor) };
                drawn.push(Charted { place, row, score, job });
            }
        }
        let history = history(&**game, &drawn, files)?;
        let mut charts = Self { history, game: Some(game.clone()), ..Self::default() };
        let is_rolling = summary.context.runs_overlap() && summary.runs > 1;
        for Charted { row, score, job, .. } in drawn {
            let (label, can_play) = (row.label.clone(), !job.entrants[0].strategy.needs().external);
            if is_rolling && can_play {
                let all_runs = Job { runs: 0..row.runs, ..job.clone() };
                charts.by_start.insert(label.clone(), finals(all_runs)?);
            }
            if charts.history.is_some() {
                continue;
            }
            if row.is_one_run(&score.tally) {
                let mut paths = score.paths.clone();
                paths.first = Line::default();
                first_run(&job, files, |day| paths.first.push(day.worth.clone()))?;
                charts.paths.insert(label, paths);
            } else if score.paths.runs() == 0 && can_play {
                let job = Job { runs: 0..row.runs.min(Paths::RUNS), samples_paths: true, ..job };
                charts.paths.insert(label, engine::play(&job)?.remove(0).paths);
            }
        }
        Ok(charts)
    }
}

fn history(game: &dyn Game, drawn: &[Charted], files: &TraceFiles) -> Result<Option<Backtest>> {
    let Some(mut backtest) = Backtest::of(game) else { return Ok(None) };
    for Charted { place, row, job, .. } in drawn {
        let is_sample = row.best.final_worth != row.worst.final_worth;
        let label = row.label.clone() + if is_sample { " (run 0)" } else { "" };
        backtest.add(Traded { label, series: *place, ..Traded::default() }, job, files)?;
    }
    Ok(backtest.finished(game))
}

/// Runs with their final worth in the smallest unit, in order.
fn finals(job: Job) -> Result<Vec<(u32, f64)>> {
    let mut all = Vec::new();
    for first in job.runs.clone().step_by(STAGE as usize) {
        let stage = Job { runs: first..job.runs.end.min(first + STAGE), ..job.clone() };
        all.extend(play_keeping(stage)?[0].1.iter().map(|result| result.final_worth.to_f64()));
    }
    let stretch = if all.len() <= MOST_POINTS { 1 } else { all.len().div_ceil(MOST_POINTS / 2) };
    let mut kept = Vec::new();
    for first in (0..all.len()).step_by(stretch) {
        let runs = first..all.len().min(first + stretch);
        let order = |a: &usize, b: &usize| all[*a].total_cmp(&all[*b]);
        kept.extend(runs.clone().min_by(order).into_iter().chain(runs.max_by(order)));
    }
    kept.sort_unstable();
    kept.dedup();
    Ok(kept.into_iter().map(|run| (run as u32, all[run])).collect())
}
