//! Reading the files that a run has left.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Report;
use super::commands;
use super::execution::Execution;
use crate::base::error::Result;
use crate::formats::spreadsheet::SheetChoice;

/// What `wagerlab analyze` takes. Its settings are those of a [`Scenario`](crate::Scenario).
#[derive(Clone)]
#[must_use]
pub struct Analysis {
    path: PathBuf,
    sheet: SheetChoice,
    rank_by: Option<String>,
    execution: Execution,
}

impl Analysis {
    /// Of a `trace.csv`, a `runs.csv` or their folder.
    pub fn of(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            sheet: SheetChoice::default(),
            rank_by: None,
            execution: Execution::default(),
        }
    }

    /// The sheet to read, if the file is a workbook with several.
    pub fn sheet(self, name: &str) -> Self {
        Self { sheet: SheetChoice::of_flag(Some(name.to_owned())), ..self }
    }

    /// The figure to rank by, such as `ruin_rate`.
    pub fn rank_by(self, figure: &str) -> Self {
        Self { rank_by: Some(figure.to_owned()), ..self }
    }

    /// Calls `watcher` about ten times a second. An error from it stops the work.
    pub fn watch(
        mut self,
        watcher: impl Fn(&str, f64) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self.execution.watcher = Some(Arc::new(watcher));
        self
    }

    /// Reads the files. Its own are always kept, for [`Report::save`].
    pub fn run(&self) -> Result<Report> {
        let execution = Execution { keeps: true, ..self.execution.clone() };
        let mut report = Report::of(&execution, |destination, context| {
            commands::analyze(
                &self.path,
                &self.sheet,
                self.rank_by.as_deref(),
                destination,
                context.monitor,
            )
        })?;
        report.source = std::path::absolute(&self.path).ok();
        Ok(report)
    }
}
