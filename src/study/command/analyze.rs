//! `analyze`: the figures of files that a run has left.

use crate::base::error::Result;
use crate::sim::engine::Monitor;
use crate::sim::stats::Figure;
use crate::study::analysis::{Analysis, Sources};
use crate::study::meter::Meter;

/// Reads `sources`, and the file `summary` beside them if there is one. A figure to `rank_by`
/// overrides the one that they name.
pub fn analyze(
    sources: &Sources,
    summary: &str,
    rank_by: Option<&str>,
    monitor: &Monitor,
) -> Result<Analysis> {
    let mut analysis =
        sources.analyze(summary, &Meter::new(monitor, "reading", sources.bytes()))?;
    if let Some(name) = rank_by {
        analysis.rank_by = Some(Figure::named(name, &analysis.summary.context.figures)?);
    }
    analysis.summary.context.rank_by = analysis.rank_by;
    Ok(analysis)
}
