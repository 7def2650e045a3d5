//! `run`: from a [`Scenario`] to its [`Results`].

use super::charts::Charts;
use super::first_run::TraceFiles;
use super::results::Results;
use super::shard::Shard;
use crate::base::error::{Error, Result};
use crate::sim::engine::{self, Job, Monitor, Recorder};
use crate::sim::stats::Score;
use crate::study::experiment::{Precision, RunContext};
use crate::study::scenario::Scenario;

#[derive(Clone, Copy, Default)]
pub struct RunOptions {
    /// Plays as many runs as this needs, in place of the scenario's.
    pub precision: Option<Precision>,
    /// Plays only these of the runs, for a merge.
    pub shard: Option<Shard>,
}

/// Keeps the rows of a run.
pub trait RowSink {
    /// Is told of `scenario` before anything is played.
    fn describe(&mut self, scenario: &Scenario) -> Result<()>;

    /// Is told of `job` before it is played, and gives the taker of its rows.
    fn start(&mut self, scenario: &Scenario, job: &Job) -> Result<&dyn Recorder>;

    /// Is told how many `runs` the scenario turned out to have, and gives the files of the rows.
    fn finish(&mut self, scenario: &Scenario, runs: u64) -> Result<TraceFiles>;

    /// Keeps beside the rows what a merge needs of a `shard`.
    fn keep_shard(
        &mut self,
        shard: Shard,
        scenario: &Scenario,
        scores: &[Score],
        monitor: &Monitor,
    ) -> Result<()>;
}

/// Plays `scenario` on the current rayon pool. A whole run whose `rows` are kept gets charts too.
pub fn run(
    scenario: &Scenario,
    options: RunOptions,
    mut rows: Option<&mut dyn RowSink>,
    context: RunContext,
) -> Result<(Results, Option<Charts>)> {
    let RunOptions { precision, shard } = options;
    precision.map_or(Ok(()), |_| Precision::check(scenario))?;
    if scenario.is_exact && shard.is_some() {
        return Err(
            Error::input("an exact answer has no runs to share out").help("leave out --shard")
        );
    }
    rows.as_mut().map_or(Ok(()), |rows| rows.describe(scenario))?;
    if scenario.is_exact {
        let scores = context.exact_scores(scenario, true)?;
        return Ok((Results::new(scenario.context(), scores), rows.map(|_| Charts::default())));
    }
    let runs = shard.map_or(0..scenario.runs, |shard| shard.of(scenario.runs));
    let job = Job { runs, ..context.job(scenario) };
    let recorder = rows.as_mut().map(|rows| rows.start(scenario, &job)).transpose()?;
    let job = Job { recorder, samples_paths: recorder.is_some(), ..job };
    let play = |job: &Job, earlier: &[Score]| {
        job.monitor.expect(job.run_count() * job.entrants.len() as u64);
        engine::play_on(job, earlier)
    };
    let (scores, runs) = match precision {
        Some(precision) => precision.play(&job, scenario.has_luck(), play)?,
        None => (play(&job, &[])?, scenario.runs),
    };
    let files = rows.as_mut().map(|rows| rows.finish(scenario, runs)).transpose()?;

    let mut setting = scenario.context();
    if let Some(shard) = shard {
        setting.notes.push(shard.note(scenario.runs));
        match rows {
            Some(rows) => rows.keep_shard(shard, scenario, &scores, context.monitor)?,
            None => setting.warnings.push("Without --out, this shard is not saved.".into()),
        }
        return Ok((Results::new(setting, scores), None));
    }
    let mut results = Results::new(setting, scores);
    results.test_luck(scenario, context, true)?;
    results.review(scenario, files.as_ref().unwrap_or(&TraceFiles::default()), context.monitor)?;
    let charts =
        files.map(|files| results.charts(scenario, &files, context.monitor)).transpose()?;
    Ok((results, charts))
}
