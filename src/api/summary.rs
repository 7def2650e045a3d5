//! A result, as a library user sees it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;

use super::Run;
use super::commands;
use super::execution::{self, Execution};
use super::kept::KeptFolder;
use crate::base::error::{Error, Result};
use crate::output::folder::{REPORT_HTML, RESULT_FILES};
use crate::output::writer::results_page;
use crate::output::{exact, results, summary, terminal};
use crate::sim::engine::{Entrant, Job, play_keeping};
use crate::sim::stats::{Claims, Row, quoted};
use crate::study::command::{Results, RunOptions, TraceFiles};
use crate::study::experiment::{Precision, RunContext};
use crate::study::scenario::{Draft, Scenario};

/// The figures of a [`Scenario`](crate::Scenario). It displays as the ranked table.
pub struct Summary {
    results: Results,
    /// Besides those of `summary.json`.
    warnings: Vec<String>,
    kept: Option<KeptFolder>,
    /// With its files in memory and its seed drawn, so that it can be played again.
    scenario: AssertUnwindSafe<Scenario>,
    execution: AssertUnwindSafe<Execution>,
}

fn is_external(entrant: &Entrant) -> bool {
    entrant.strategy.needs().external
}

impl Summary {
    pub(super) fn play(
        draft: &Draft,
        precision: Option<Precision>,
        execution: &Execution,
        context: RunContext,
    ) -> Result<Self> {
        let mut scenario = draft.resolve()?;
        let (destination, kept) =
            execution.destination(scenario.entrants.iter().any(is_external))?;
        let folder = destination.open(RESULT_FILES, &scenario.sources())?;
        let results =
            commands::run(&scenario, RunOptions { precision, shard: None }, folder, context)?;
        let mut warnings = draft.folder_warnings();
        if let Some(precision) = precision {
            warnings.extend(precision.warning(&scenario, &results.scores).map(str::to_owned));
            scenario.runs = results.summary.runs;
        }
        let (scenario, execution) =
            (AssertUnwindSafe(scenario), AssertUnwindSafe(execution.clone()));
        Ok(Self { results, warnings, kept, scenario, execution })
    }

    /// The labels of the strategies that have figures, in the order in which they were named.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.results.summary.rows.iter().map(|row| row.label.as_str())
    }

    /// A strategy's figure, by its column in `summary.csv`, such as `win_rate` or `mean_final_low`.
    /// Money is in dollars, and `true` is 1. It is `None` if it cannot be computed.
    pub fn figure(&self, label: &str, column: &str) -> Result<Option<f64>> {
        let cells =
            &summary::record(self.row(label)?, self.results.summary.context.currency).0[1..];
        let unknown = || Error::unknown("figure", column, cells.iter().map(|(name, _)| name));
        let text = cells.iter().find(|(name, _)| *name == column).ok_or_else(unknown)?.1.field();
        Ok(text.parse().ok().or(text.parse::<bool>().ok().map(f64::from)))
    }

    /// What a strategy does to its money on average, as the column `on_average` has it: `gains`,
    /// `loses`, `even` or `undecided`.
    pub fn on_average(&self, label: &str) -> Result<&'static str> {
        Ok(self.row(label)?.on_average.name())
    }

    fn row(&self, label: &str) -> Result<&Row> {
        if self.failed().any(|failed| failed == label) {
            return Err(Error::failure(format!("{} failed and has no figures", quoted(label)))
                .help("the summary's warnings say why"));
        }
        let row = self.results.summary.rows.iter().find(|row| row.label == label);
        row.ok_or_else(|| Error::unknown("strategy", label, self.labels()))
    }

    /// Each run of a strategy. A summary holds none, so they are played again; a bot or a program
    /// that then plays otherwise is an error.
    pub fn runs(&self, label: &str) -> Result<Vec<Run>> {
        let (row, scenario, context) =
            (self.row(label)?, &*self.scenario, &self.results.summary.context);
        if scenario.is_exact {
            return Err(Error::input("an exact answer has no runs").help("read its `distribution`"));
        }
        let entrants = Vec::from_iter(
            scenario.entrants.iter().filter(|entrant| entrant.label == label).cloned(),
        );
        let (score, results) = self.execution.perform(|RunContext { path, monitor }| {
            monitor.expect(scenario.runs);
            Ok(play_keeping(Job { entrants: &entrants, ..scenario.job(path, monitor) })?.remove(0))
        })?;
        let cells = |row: &Row| summary::cells(row, context.currency);
        let claims = Claims::among(self.results.summary.rows.len());
        if Row::new(&score, context, claims).is_none_or(|again| cells(&again) != cells(row)) {
            return Err(Error::failure(format!("{} has played its runs otherwise", quoted(label)))
                .help("seed its random numbers, or call `out` and read runs.csv"));
        }
        let run = |(result, number)| Run { number, result, game: scenario.game.clone() };
        Ok(results.into_iter().zip(0..).map(run).collect())
    }

    /// Each final worth of a strategy in dollars, rising, with its chance. Only an
    /// [`exact`](crate::Scenario::exact) answer has them.
    pub fn distribution(&self, label: &str) -> Result<Vec<(f64, f64)>> {
        self.row(label)?;
        let score = self.results.scores.iter().find(|score| score.label == label);
        let chances = score.and_then(|score| score.chances.as_ref()).ok_or_else(|| {
            Error::input("a sample of runs has no exact distribution").help("call `exact`")
        })?;
        let per_dollar = self.results.summary.context.currency.per_dollar() as f64;
        Ok(chances.finals.0.iter().map(|&(worth, chance)| (worth / per_dollar, chance)).collect())
    }

    /// The labels of the programs and entries of a folder that failed, which have no figures.
    pub fn failed(&self) -> impl Iterator<Item = &str> {
        self.results.failed.iter().map(|(label, _)| label.as_str())
    }

    /// What a reader must know before believing the figures.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.results.summary.warnings.iter().chain(&self.warnings).map(String::as_str)
    }

    /// The text of `summary.json`, which also has the paired verdicts.
    pub fn to_json(&self) -> String {
        summary::json(&self.results.summary)
    }

    /// The text of `summary.csv`.
    pub fn to_csv(&self) -> String {
        summary::csv(&self.results.summary)
    }

    /// The text of `report.html`. The days of a program are drawn only if the files were kept.
    pub fn to_html(&self) -> Result<String> {
        match self.kept().map(|kept| kept.join(REPORT_HTML)) {
            Some(path) => {
                std::fs::read_to_string(&path).map_err(|cause| Error::cannot_read(&path, &cause))
            }
            None => self.execution.perform(|context| {
                let charts =
                    self.results.charts(&self.scenario, &TraceFiles::default(), context.monitor)?;
                Ok(results_page(&self.scenario, &self.results, &charts))
            }),
        }
    }

    /// The folder in which [`keep`](crate::Scenario::keep) has had to put the files. It lasts as
    /// long as this summary.
    pub fn kept(&self) -> Option<&Path> {
        self.kept.as_ref().map(KeptFolder::path)
    }

    /// Writes the files to `folder`, as `--out` and `--force` would have. Unless they were kept, the
    /// runs are played again, from the files as they were read.
    pub fn save(&self, folder: impl AsRef<Path>, force: bool) -> Result<()> {
        let destination = execution::destination(folder.as_ref(), force);
        self.execution.perform(|context| match self.kept() {
            Some(kept) => destination.copy(kept, RESULT_FILES, context.monitor),
            None if self.scenario.entrants.iter().any(is_external) => Err(execution::not_kept()),
            None => {
                let folder = destination.open(RESULT_FILES, &self.scenario.sources())?;
                commands::run(&self.scenario, RunOptions::default(), folder, context).map(drop)
            }
        })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut document =
            results::document(&self.results.summary, self.scenario.rank_by, None, None);
        document.sections.extend(exact::offer(&self.results, &self.scenario));
        let styled = terminal::render(&document);
        anstream::adapter::strip_str(&styled).fmt(f)
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
