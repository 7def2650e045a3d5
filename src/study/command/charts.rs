//! [`Charts`]: the days that a page draws and a score does not keep.

use std::collections::{BTreeMap, HashMap};

use super::first_run::{TraceFiles, first_run};
use super::history::Backtest;
use super::leaders::Leader;
use super::returns::Returns;
use super::review::typical_days;
use super::running_profit::RunningProfit;
use crate::base::error::Result;
use crate::base::line::Line;
use crate::sim::engine::{self, Job};
use crate::sim::game::End;
use crate::sim::stats::{Context, Paths};

/// Each map is by a strategy's label.
#[derive(Default)]
pub struct Charts {
    /// If the game follows a history of prices.
    pub history: Option<Backtest>,
    /// Of all strategies, if the game has assets.
    pub returns: Option<Returns>,
    /// If it follows a log of bets.
    pub profits: Vec<RunningProfit>,
    /// In place of a score's own: with all the days of a single run, or for a strategy that was named
    /// too late to get a sample.
    pub paths: HashMap<String, Paths>,
    /// The dollars that the typical run has paid in by each day, less those taken out.
    pub paid_in: HashMap<String, Line<f64>>,
    /// For rolling runs, the final worth of each in the smallest unit.
    pub by_start: HashMap<String, Line<f64>>,
    /// For runs on a calendar, how many were ruined on each day. A tally has only its checkpoints.
    pub ruins: HashMap<String, BTreeMap<u32, u64>>,
}

impl Charts {
    pub(super) fn play(leaders: &[Leader], context: &Context, files: &TraceFiles) -> Result<Self> {
        let history = Backtest::of(leaders, context.has_flows, files)?;
        let profits = RunningProfit::of(leaders, files)?;
        let has_own_charts = history.is_some() || !profits.is_empty();
        let mut charts = Self { history, profits, ..Self::default() };
        for leader in leaders {
            charts.add_results(leader, context)?;
            if !has_own_charts {
                charts.add_days(leader, context, files)?;
            }
        }
        Ok(charts)
    }

    fn add_results(&mut self, leader: &Leader, context: &Context) -> Result<()> {
        let (row, is_on_calendar) = (leader.row, context.clock.years(0).is_some());
        let is_wanted = context.runs_overlap() || is_on_calendar && row.ruined > 0;
        if !(is_wanted && row.runs > 1 && leader.can_play()) {
            return Ok(());
        }
        let (mut finals, mut ruins) = (Line::default(), BTreeMap::new());
        leader.each_result(|_, result| {
            finals.push(result.final_worth.to_f64());
            if result.end == End::Ruin {
                *ruins.entry(result.days).or_default() += 1;
            }
        })?;
        self.by_start.extend(context.runs_overlap().then(|| (row.label.clone(), finals)));
        self.ruins.insert(row.label.clone(), ruins);
        Ok(())
    }

    fn add_days(&mut self, leader: &Leader, context: &Context, files: &TraceFiles) -> Result<()> {
        let Leader { row, score, job, .. } = leader;
        if row.is_one_run(&score.tally) {
            let mut paths = score.paths.clone();
            paths.first = Line::default();
            first_run(job, files, |day| paths.first.push(day.worth.clone()))?;
            self.paths.insert(row.label.clone(), paths);
        } else if score.paths.runs() == 0 && leader.can_play() {
            let runs = 0..row.runs.min(Paths::RUNS);
            let job = Job { runs, samples_paths: true, ..job.clone() };
            self.paths.insert(row.label.clone(), engine::play(&job)?.remove(0).paths);
        }
        if context.has_flows && !context.has_inflation {
            let days = typical_days(leader, files)?;
            let sums = days.iter().scan(days.first().map_or(0.0, |day| day.worth), |sum, day| {
                *sum += day.flow;
                Some(*sum)
            });
            self.paid_in.insert(row.label.clone(), Line::of(sums));
        }
        Ok(())
    }
}
