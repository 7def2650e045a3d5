//! What a game is to the engine, to a strategy and to the writers.
//!
//! [`Game`] is a game as a scenario sets it up. It deals [`BatchState`]s, each of which plays a batch
//! of runs in lockstep. A strategy gets only the table's [`View`].

mod batch;
mod figures;
mod optimum;
mod orders;
mod outcome;
pub mod scalar;
mod schema;
mod trace;

use std::any::Any;
use std::sync::Arc;

pub use batch::{BatchConfig, BatchState, Cells, DayEvent, Ledgers, Turn, View};
pub use figures::{Best, OwnFigure, OwnValues, Unit};
pub use optimum::{Objective, Optimum};
pub use orders::{Choice, MOST, Orders};
pub use outcome::{End, Outcome, RunResult};
pub use schema::{Action, Choices, Field, FieldSet, Kind, Reading, Schema};
pub use trace::{Role, TraceColumn};

use crate::formats::document::{File, Node};

/// A game with all its numbers settled.
pub trait Game: Any + Send + Sync {
    fn schema(&self) -> &Schema;

    /// Whether two runs of a strategy without luck of its own can differ.
    fn has_luck(&self) -> bool;

    /// Whether the rules prove that no bet gains on average, so that no strategy can.
    fn no_bet_gains(&self) -> bool {
        false
    }

    /// Whether a corrected move is one that was dropped whole, and not just brought within limits.
    fn ignores_orders(&self) -> bool {
        false
    }

    /// The day limit, given the one that the scenario asks for.
    fn day_limit(&self, asked: Option<u32>) -> u32;

    /// Whether the days follow a record of the past, so that fresh luck means later days.
    fn follows_history(&self) -> bool {
        false
    }

    /// The same game, opening `days` later in its history.
    fn skipping(&self, _days: u32) -> Option<Arc<dyn Game>> {
        None
    }

    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_>;

    /// The table `rules` with every default written out. It names a file by [`File::name`] alone.
    fn resolved(&self) -> Node;

    /// The files that [`Self::resolved`] names.
    fn files(&self) -> Vec<File> {
        Vec::new()
    }

    /// What the user should know about these rules, in sentences without absolute paths.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
