//! What a sweep, a search, the solver or an analysis has found.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::execution::{self, Execution};
use super::kept::KeptFolder;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::output::folder::{Destination, RESULT_FILES};
use crate::output::writer::{self, Printout};
use crate::study::experiment::RunContext;

/// What a sweep, a search, the solver or an analysis has found. It displays as the command's text.
pub struct Report {
    text: String,
    warnings: Vec<String>,
    json: Mutex<writer::Json>,
    kept: Option<KeptFolder>,
    /// What an analysis has read, which saving it must not replace.
    pub(super) source: Option<PathBuf>,
    execution: Execution,
}

impl Report {
    pub(super) fn of(
        execution: &Execution,
        work: impl FnOnce(&Destination, RunContext) -> Result<Printout> + Send,
    ) -> Result<Self> {
        let (destination, kept) = execution.destination(true)?;
        let Printout { terminal, json, warnings } =
            execution.perform(|context| work(&destination, context))?;
        let text = anstream::adapter::strip_str(&terminal).to_string();
        let (json, execution) = (json.into(), execution.clone());
        Ok(Self { text, warnings, json, kept, source: None, execution })
    }

    /// What a reader must know before believing the figures.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// What the command prints with `--json`. That of a large sweep is read from the disk.
    pub fn to_json(&self) -> Result<String> {
        let mut bytes = Vec::new();
        lock(&self.json).read(|piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// With [`keep`](crate::Scenario::keep), a folder that holds the files as long as this lives.
    pub fn kept(&self) -> Option<&Path> {
        self.kept.as_ref().map(KeptFolder::path)
    }

    /// Writes the kept files to `folder`, as `--out` and `--force` would have.
    pub fn save(&self, folder: impl AsRef<Path>, force: bool) -> Result<()> {
        let (kept, folder) = (self.kept().ok_or_else(execution::not_kept)?, folder.as_ref());
        let replaced = |source: &PathBuf| writer::replaced_by_analysis(folder, source);
        let replaces = self.source.as_ref().map_or(Ok(RESULT_FILES), replaced)?;
        let destination = execution::destination(folder, force);
        self.execution.perform(|context| destination.copy(kept, replaces, context.monitor))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
