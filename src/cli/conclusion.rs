//! The end of `run` and of `merge`, which must tell a result alike.

use super::streams;
use crate::base::error::Result;
use crate::output::{exact, results, summary, terminal};
use crate::study::command::Results;
use crate::study::scenario::Scenario;

/// How a result is printed.
pub enum PrintAs<'a> {
    Json,
    /// With the command that replays the strategy of a label.
    Table(&'a dyn Fn(&str) -> String),
    /// Below a person's games, of which one alone needs no table.
    AfterPlay,
}

/// Prints the result, and fails if a strategy did.
pub fn conclude(scenario: &Scenario, results: &Results, form: PrintAs) -> Result<()> {
    let table = |replay| {
        let mut document = results::document(&results.summary, scenario.rank_by, None, replay);
        document.sections.extend(exact::offer(results, scenario));
        terminal::render(&document)
    };
    let printed = match form {
        PrintAs::Json => streams::print_bytes(summary::json(&results.summary).as_bytes()),
        PrintAs::Table(replay) => streams::print(&table(Some(replay))),
        PrintAs::AfterPlay if scenario.runs > 1 => streams::print(&format!("\n{}", table(None))),
        PrintAs::AfterPlay => Ok(()),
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
