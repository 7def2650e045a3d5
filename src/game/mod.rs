//! What a game is to the engine, to a strategy and to the writers.
//!
//! [`Rules`] is a game as a scenario sets it up. It deals [`Table`]s, each of which plays a batch
//! of runs in lockstep. A strategy gets only the table's [`View`].

mod layout;
mod optimum;
mod orders;
mod outcome;
pub mod solo;
mod table;

use std::any::Any;
use std::sync::Arc;

pub use layout::{Action, Choices, Field, FieldSet, Kind, Layout, Reading};
pub use optimum::{Objective, Optimum};
pub use orders::{Choice, MOST, Orders};
pub use outcome::{End, Outcome, RunResult};
pub use table::{Cells, Format, Happening, Ledgers, Setup, Table, Turn, View};

use crate::document::{File, Node};

/// A game with all its numbers settled.
pub trait Rules: Any + Send + Sync {
    fn layout(&self) -> &Layout;

    /// Whether two runs of a strategy without luck of its own can differ.
    fn has_luck(&self) -> bool;

    /// The day limit, given the one that the scenario asks for.
    fn day_limit(&self, asked: Option<u32>) -> u32;

    /// Whether the days follow a record of the past, so that fresh luck means later days.
    fn follows_history(&self) -> bool {
        false
    }

    /// The same game, opening `days` later in its history.
    fn skipping(&self, _days: u32) -> Option<Arc<dyn Rules>> {
        None
    }

    fn table(&self, setup: &Setup) -> Box<dyn Table + '_>;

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
