//! The figure that a sweep or a search goes by.

use super::grid::Grid;
use super::retest::with_fresh_luck;
use super::{RunContext, rows};
use crate::sim::stats::{Figure, OnAverage};

impl RunContext<'_> {
    /// The figure by which the points of `grid` are ranked, which a search must know before it begins.
    pub fn figure_of(self, grid: &Grid) -> Figure {
        const PILOT_RUNS: u64 = 2000;
        // A mistake in the starting point is left to the points themselves, which may not have it.
        let gains = || {
            let pilot = with_fresh_luck(grid.base.clone(), grid.base.runs.min(PILOT_RUNS));
            self.monitor.expect(pilot.runs * pilot.entrants.len() as u64);
            let rows = rows(&pilot, &self.scores(&pilot).unwrap_or_default(), grid.claims());
            rows.iter().any(|row| row.on_average == OnAverage::Gains)
        };
        grid.base.rank_by.unwrap_or_else(|| grid.base.context().usual_figure(gains))
    }
}
