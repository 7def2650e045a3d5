//! `solve`: working out the best possible play.

use crate::base::error::Result;
use crate::sim::strategy::Solution;
use crate::study::experiment::RunContext;
use crate::study::scenario::Scenario;

/// Solves a `scenario` that has been resolved for the solver.
pub fn solve<'a>(scenario: &'a Scenario, context: RunContext) -> Result<&'a dyn Solution> {
    context.job(scenario).prepare()?;
    Ok(scenario.solution().expect("`optimal` was entered and prepared"))
}
