//! A result, as a library user sees it.

use std::fmt;

use crate::base::error::{Error, Result};
use crate::output::results::Results;
use crate::output::summary;
use crate::output::terminal;
use crate::sim::stats::{Figure, quoted};

/// The figures of a [`Scenario`](crate::Scenario). It displays as the ranked table.
pub struct Summary {
    pub(super) results: Results,
    pub(super) rank_by: Option<Figure>,
}

impl Summary {
    /// The labels of the strategies that have figures, in the order in which they were named.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.results.summary.rows.iter().map(|row| row.label.as_str())
    }

    /// A strategy's figure, by its column in `summary.csv`, such as `win_rate` or `mean_final_low`.
    /// Money is in dollars, and `true` is 1. It is `None` if it cannot be computed.
    pub fn figure(&self, label: &str, column: &str) -> Result<Option<f64>> {
        if self.failed().any(|failed| failed == label) {
            return Err(Error::failure(format!("{} failed and has no figures", quoted(label)))
                .help("the summary's warnings say why"));
        }
        let summary = &self.results.summary;
        let row = summary.rows.iter().find(|row| row.label == label);
        let row = row.ok_or_else(|| Error::unknown("strategy", label, self.labels()))?;
        let cells = &summary::record(row, summary.context.currency).0[1..];
        let unknown = || Error::unknown("figure", column, cells.iter().map(|(name, _)| name));
        let text = cells.iter().find(|(name, _)| *name == column).ok_or_else(unknown)?.1.field();
        Ok(text.parse().ok().or(text.parse::<bool>().ok().map(f64::from)))
    }

    /// The labels of the programs and entries of a folder that failed, which have no figures.
    pub fn failed(&self) -> impl Iterator<Item = &str> {
        self.results.failed.iter().map(|(label, _)| label.as_str())
    }

    /// What a reader must know before believing the figures.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.results.summary.warnings.iter().map(String::as_str)
    }

    /// The text of `summary.json`, which also has the paired verdicts.
    pub fn to_json(&self) -> String {
        summary::json(&self.results.summary)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let styled = terminal::summary(&self.results.summary, self.rank_by, None);
        anstream::adapter::strip_str(&styled).fmt(f)
    }
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}
