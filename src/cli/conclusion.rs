//! The end of `run` and of `merge`, which must tell a result alike.

use super::streams;
use crate::base::error::Result;
use crate::output::{summary, terminal};
use crate::study::command::Results;
use crate::study::scenario::Scenario;

/// How a result is printed.
pub enum Form<'a> {
    Json,
    /// With the command that replays the strategy of a label.
    Table(&'a dyn Fn(&str) -> String),
    /// Below a person's games, of which one alone needs no table.
    AfterPlay,
}

/// Prints the result, and fails if a strategy did.
pub fn conclude(scenario: &Scenario, results: &Results, form: Form) -> Result<()> {
    let table = |replay| terminal::summary(&results.summary, scenario.rank_by, replay);
    let printed = match form {
        Form::Json => streams::print_bytes(summary::json(&results.summary).as_bytes()),
        Form::Table(replay) => streams::print(&table(Some(replay))),
        Form::AfterPlay if scenario.runs > 1 => streams::print(&format!("\n{}", table(None))),
        Form::AfterPlay => Ok(()),
    };
    // A closed pipe ends the command quietly, but must not hide a failure.
    if printed.is_ok() || !results.failed.is_empty() {
        // Cautions about statistics mean nothing to somebody who has played one game.
        let warnings = match scenario.is_one_game_in_person() {
            true => results.failure_notices(),
            false => &results.summary.warnings,
        };
        warnings.iter().for_each(|warning| streams::warn(warning));
    }
    results.check().and(printed)
}
