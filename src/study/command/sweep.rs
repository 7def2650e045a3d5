//! `sweep`: playing a grid of parameters.

use crate::base::error::Result;
use crate::study::experiment::{Grid, Precision, RunContext, Sweep, Swept, Trial};

/// Keeps the trials of a sweep or of a search.
pub trait TrialSink {
    /// Is told of `grid` once that has been checked, and before it is played.
    fn start(&mut self, grid: &Grid) -> Result<()>;

    /// Takes the next `trials`, in an order that the threads do not affect.
    fn add(&mut self, grid: &Grid, trials: &[Trial]) -> Result<()>;

    /// Whether a page will be drawn of them.
    fn wants_charts(&self) -> bool;
}

/// Checks and plays every point of `grid`.
pub fn sweep(
    grid: &Grid,
    precision: Option<Precision>,
    sink: &mut dyn TrialSink,
    context: RunContext,
) -> Result<Swept> {
    context.monitor.name_stage("checking");
    let sweep = Sweep::new(grid, precision, context)?;
    sink.start(grid)?;
    context.monitor.name_stage("sweeping");
    sweep.play(&mut |trials| sink.add(grid, trials))
}
