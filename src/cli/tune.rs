//! `wagerlab tune`: search for the best parameters, and re-test them.

use clap::Args;

use super::flags::{MachineFlags, OutputFlags};
use super::streams;
use super::vary::{self, VaryFlags};
use crate::base::error::{Error, Place, Result};
use crate::output::folder::{HOLDOUT_CSV, REPORT_HTML, TUNE_CSV, TUNE_JSON};
use crate::output::points::{self, Points};
use crate::output::summary;
use crate::output::tune::TuneReport;
use crate::sim::stats::Figure;
use crate::study::experiment::{self, Grid, RunContext, Trial};

/// Search for the best parameters, and re-test them on fresh luck
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab tune coin-flip -s fraction --vary fraction=0..1 --set rules.cap=none --days 100
  wagerlab tune stock-history -s crossover --vary fast=2..20 --vary slow=20..100 --out tuned")]
pub struct Tune {
    #[command(flatten)]
    vary: VaryFlags,
    /// win_rate, ruin_rate, mean_final, median_final or mean_days_to_win [default: win_rate with a target, else median_final]
    #[arg(long, value_name = "FIGURE")]
    objective: Option<String>,
    #[arg(long, hide = true, allow_negative_numbers = true)]
    precision: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Tune {
    pub fn execute(self) -> Result<()> {
        if self.precision.is_some() {
            return Err(Error::input(
                "--precision would give the points of a search different runs",
            )
            .help("give --runs, so that all meet the same luck"));
        }
        let machine = self.machine.start()?;
        let mut grid = self.vary.grid()?;
        let objective = self.objective(&grid)?;
        let context = RunContext { path: machine.path, monitor: &machine.monitor };
        let tune = experiment::Tune::new(&mut grid, objective, context)?;
        let grid = tune.grid();
        let points = Points::new(grid);
        let mut files = vary::start_files(&self.output, grid, (TUNE_CSV, &points.header()))?;
        let mut sink = |trials: &[Trial]| {
            let Some((_, file)) = &mut files else { return Ok(()) };
            file.write(&points::csv(
                &points.records(trials, |key, trial| grid.affects(key, trial.strategy)),
            ))
        };
        let tuned = machine.watch("tuning", || tune.play(&mut sink))?;

        let report = TuneReport { grid, tuned: &tuned };
        if let Some((mut folder, _)) = files {
            let command =
                points::command("tune", grid, &format!(" --objective {}", objective.name()));
            folder.write(HOLDOUT_CSV, summary::csv(&tuned.retest.summary))?;
            folder.write(TUNE_JSON, report.json())?;
            folder.write(REPORT_HTML, report.page(&command))?;
            folder.commit()?;
        }
        if self.output.json {
            streams::print_bytes(report.json().as_bytes())?;
        } else {
            streams::print(&report.terminal())?;
        }
        report.warnings().iter().for_each(|warning| streams::warn(warning));
        Ok(())
    }

    fn objective(&self, grid: &Grid) -> Result<Figure> {
        let usual = grid.base.rank_by.unwrap_or(grid.base.context().usual_figure());
        match &self.objective {
            Some(typed) => experiment::Tune::objective(typed)
                .map_err(|error| error.at(&Place::named(format!("--objective {typed}")))),
            None => experiment::Tune::objective(usual.name())
                .map_err(|error| error.help("`rank_by` cannot be tuned for, so give --objective")),
        }
    }
}
