//! Playing a grid of parameters.

use super::answer::{Answer, Json};
use crate::base::error::Result;
use crate::output::folder::{
    Destination, OutputFolder, REPORT_HTML, RESULT_FILES, SWEEP_CSV, Unfinished,
};
use crate::output::points::{self, Points};
use crate::output::sweep::{SweepReport, json_points};
use crate::study::experiment::{Grid, Precision, RunContext, Sweep, Trial};

/// `precision` comes with the text that it was read from. Unless it `wants_json`, the answer's JSON
/// has no points.
pub fn sweep(
    grid: &Grid,
    precision: Option<(Precision, &str)>,
    wants_json: bool,
    destination: &Destination,
    context: RunContext,
) -> Result<Answer> {
    context.monitor.name_stage("checking");
    let sweep = Sweep::new(grid, precision.map(|it| it.0), context)?;
    let points = Points::new(grid);
    let mut files = start_files(destination, grid, (SWEEP_CSV, &points.header()))?;
    let (mut json, mut is_first) = (Json::of(String::new()), true);
    let mut sink = |trials: &[Trial]| {
        if files.is_none() && !wants_json {
            return Ok(());
        }
        let records = points.records(trials, |_, _| true);
        if wants_json {
            json.add_to_middle(&json_points(&records, std::mem::take(&mut is_first)))?;
        }
        files.as_mut().map_or(Ok(()), |(_, file)| file.write(&points::csv(&records)))
    };
    context.monitor.name_stage("sweeping");
    let swept = sweep.play(&mut sink)?;

    let report = SweepReport { grid, swept: &swept };
    if let Some((mut folder, _)) = files {
        let flags = precision.map(|(precision, typed)| {
            let cap = precision.is_capped.then(|| format!(" --runs {}", grid.base.runs));
            format!(" --precision {}{}", typed.replace(' ', ""), cap.unwrap_or_default())
        });
        let command = points::command("sweep", grid, &flags.unwrap_or_default());
        folder.write(REPORT_HTML, report.page(command))?;
        folder.commit()?;
    }
    if wants_json {
        json.frame = report.json_frame();
    }
    Ok(Answer { terminal: report.terminal(), json, warnings: report.warnings() })
}

/// The folder, with the scenario in it and the file `rows` begun with `header`.
pub(super) fn start_files(
    destination: &Destination,
    grid: &Grid,
    (rows, header): (&str, &[u8]),
) -> Result<Option<(OutputFolder, Unfinished)>> {
    let Some(mut folder) = destination.open(RESULT_FILES, &grid.sources())? else {
        return Ok(None);
    };
    folder.copy_all(grid.saved(RESULT_FILES)?)?;
    let mut file = folder.create(rows)?;
    file.write(header)?;
    Ok(Some((folder, file)))
}
