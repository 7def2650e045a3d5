//! Each command whole, for the library and the command line: `study` runs it, and `output` writes
//! what that finds.

use std::path::Path;

use crate::base::error::Result;
use crate::formats::spreadsheet::SheetChoice;
use crate::output::folder::{Destination, OutputFolder, RUNS_CSV, SUMMARY_JSON, TRACE_CSV};
use crate::output::writer::{AnalysisFiles, Printout, RunFiles, SolutionFiles, TrialFiles};
use crate::sim::engine::Monitor;
use crate::study::analysis::Sources;
use crate::study::command::{self, Results, RowSink, RunOptions, TuneOptions};
use crate::study::experiment::{Grid, Precision, RunContext};
use crate::study::scenario::{Draft, Scenario};

/// Plays `scenario`, and completes the `folder` if there is one.
pub fn run(
    scenario: &Scenario,
    options: RunOptions,
    folder: Option<OutputFolder>,
    context: RunContext,
) -> Result<Results> {
    let mut files = folder.map(RunFiles::new);
    let rows = files.as_mut().map(|files| files as &mut dyn RowSink);
    let (results, charts) = command::run(scenario, options, rows, context)?;
    files.map_or(Ok(()), |files| files.complete(scenario, &results, charts))?;
    Ok(results)
}

/// Plays every point of `grid`. `precision` comes with the text that it was read from.
pub fn sweep(
    grid: &Grid,
    precision: Option<(Precision, &str)>,
    wants_json: bool,
    destination: &Destination,
    context: RunContext,
) -> Result<Printout> {
    let mut files = TrialFiles::of_sweep(destination, wants_json);
    let swept =
        command::sweep(grid, precision.map(|(precision, _)| precision), &mut files, context)?;
    files.complete_sweep(grid, &swept, precision)
}

/// Searches `grid` for its best point, or for the value that reaches a goal.
pub fn tune(
    grid: &mut Grid,
    options: &TuneOptions,
    destination: &Destination,
    context: RunContext,
) -> Result<Printout> {
    let mut files = TrialFiles::of_search(destination);
    let found = command::tune(grid, options, &mut files, context)?;
    files.complete_search(grid, &found, options.goal.as_deref())
}

/// Works out the best possible play.
pub fn solve(draft: Draft, destination: &Destination, context: RunContext) -> Result<Printout> {
    let scenario = draft.resolve_for_solver()?;
    let files = SolutionFiles::open(destination, &scenario)?;
    files.complete(&scenario, command::solve(&scenario, context)?)
}

/// Works out the figures of the file or the folder at `path`.
pub fn analyze(
    path: &Path,
    sheet: &SheetChoice,
    rank_by: Option<&str>,
    destination: &Destination,
    monitor: &Monitor,
) -> Result<Printout> {
    let sources = Sources { sheet: sheet.clone(), ..Sources::find(path, [RUNS_CSV, TRACE_CSV])? };
    let files = AnalysisFiles::open(destination, path, &sources)?;
    files.complete(command::analyze(&sources, SUMMARY_JSON, rank_by, monitor)?, rank_by.is_some())
}
