//! [`TrialFiles`]: the folder and the printout of a sweep or of a search.

use super::printout::{Json, Printout};
use crate::base::error::Result;
use crate::base::text;
use crate::output::document::Document;
use crate::output::folder::{
    Destination, HOLDOUT_CSV, OutputFolder, REPORT_HTML, RESULT_FILES, SWEEP_CSV, TUNE_CSV,
    TUNE_JSON, Unfinished,
};
use crate::output::goal::GoalReport;
use crate::output::points::{self, Points};
use crate::output::sweep::{SweepReport, json_points};
use crate::output::tune::TuneReport;
use crate::output::{page, rules, summary, terminal};
use crate::sim::stats::Summary;
use crate::study::command::{Found, TrialSink};
use crate::study::experiment::{Grid, Precision, Swept, Trial};

pub struct TrialFiles<'a> {
    destination: &'a Destination,
    /// A sweep gives every key in every row, and a search only those that affect the strategy.
    is_sweep: bool,
    /// The file of the trials and its folder, once they are begun.
    files: Option<(Unfinished, OutputFolder)>,
    /// The trials of a sweep, if they are wanted as JSON, and whether there are any yet.
    json: Option<(Json, bool)>,
}

impl<'a> TrialFiles<'a> {
    /// Unless it `wants_json`, the printout has none.
    pub fn of_sweep(destination: &'a Destination, wants_json: bool) -> Self {
        let json = wants_json.then(|| (Json::of(String::new()), false));
        Self { destination, is_sweep: true, files: None, json }
    }

    pub fn of_search(destination: &'a Destination) -> Self {
        Self { destination, is_sweep: false, files: None, json: None }
    }

    /// Completes those of a sweep. `precision` comes with the text that it was read from.
    pub fn complete_sweep(
        self,
        grid: &Grid,
        swept: &Swept,
        precision: Option<(Precision, &str)>,
    ) -> Result<Printout> {
        let report = SweepReport { grid, swept };
        let mut document = report.document(self.files.is_some());
        if let Some(mut folder) = self.files.map(|(_, folder)| folder) {
            let flags = precision.map(|(precision, typed)| {
                let cap = precision.is_capped.then(|| format!(" --runs {}", grid.base.runs));
                format!(" --precision {}{}", typed.replace(' ', ""), cap.unwrap_or_default())
            });
            let command = points::command("sweep", grid, &flags.unwrap_or_default());
            rules::add_of_grid(&mut document, grid, &command);
            folder.write(REPORT_HTML, page::render(&document))?;
            folder.commit()?;
        }
        let json = match self.json {
            Some((points, _)) => points.framed(report.json_frame()),
            None => Json::of(String::new()),
        };
        Ok(Printout { terminal: terminal::render(&document), json, warnings: report.warnings() })
    }

    /// Completes those of a search. `typed_goal` is the text that a goal was read from.
    pub fn complete_search(
        self,
        grid: &Grid,
        found: &Found,
        typed_goal: Option<&str>,
    ) -> Result<Printout> {
        let has_charts = self.files.is_some();
        match found {
            Found::Best { tuned, checks, charts } => {
                let mut flags = format!(" --objective {}", tuned.objective.name());
                flags.extend(checks.folds.map(|folds| format!(" --folds {folds}")));
                flags.extend(checks.shuffles.map(|shuffles| format!(" --shuffles {shuffles}")));
                let report = TuneReport { grid, tuned };
                let document = report.document(has_charts.then_some(charts));
                self.write_search(grid, &flags, (document, report.json()), &tuned.retest.summary)
            }
            Found::Goal { goal, answers } => {
                let flag = format!(" --goal {}", text::shell_word(typed_goal.unwrap_or_default()));
                let report = GoalReport { grid, goal, answers };
                self.write_search(
                    grid,
                    &flag,
                    (report.document(has_charts), report.json()),
                    &report.summary(),
                )
            }
        }
    }

    /// `flags` are those of the search, for the command that reproduces it.
    fn write_search(
        self,
        grid: &Grid,
        flags: &str,
        (mut document, json): (Document, String),
        retest: &Summary,
    ) -> Result<Printout> {
        if let Some(mut folder) = self.files.map(|(_, folder)| folder) {
            folder.write(HOLDOUT_CSV, summary::csv(retest))?;
            folder.write(TUNE_JSON, &json)?;
            rules::add_of_grid(&mut document, grid, &points::command("tune", grid, flags));
            folder.write(REPORT_HTML, page::render(&document))?;
            folder.commit()?;
        }
        Ok(Printout::new(terminal::render(&document), json, document.warnings))
    }
}

impl TrialSink for TrialFiles<'_> {
    fn start(&mut self, grid: &Grid) -> Result<()> {
        let Some(mut folder) = self.destination.open(RESULT_FILES, &grid.sources())? else {
            return Ok(());
        };
        folder.copy_all(grid.saved(RESULT_FILES)?)?;
        let mut file = folder.create(if self.is_sweep { SWEEP_CSV } else { TUNE_CSV })?;
        file.write(&Points::new(grid).header())?;
        self.files = Some((file, folder));
        Ok(())
    }

    fn add(&mut self, grid: &Grid, trials: &[Trial]) -> Result<()> {
        if self.files.is_none() && self.json.is_none() {
            return Ok(());
        }
        let points = Points::new(grid);
        let records =
            points.records(trials, |key, trial| self.is_sweep || grid.affects(key, trial.strategy));
        if let Some((json, has_points)) = &mut self.json {
            json.add_to_middle(&json_points(&records, !std::mem::replace(has_points, true)))?;
        }
        self.files.as_mut().map_or(Ok(()), |(file, _)| file.write(&points::csv(&records)))
    }

    fn wants_charts(&self) -> bool {
        self.files.is_some()
    }
}
