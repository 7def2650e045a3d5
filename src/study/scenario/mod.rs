//! Scenarios: a TOML file and flags in, a game with its strategies out.
//!
//! A [`Draft`] is a scenario as written, open to changes. Resolving it turns each strategy's spec into
//! an `entry`: one of the [`catalog`], a user's file or program, an [`OwnBot`], a `person` or `optimal`.
//! A folder of them is a `tournament`. The result is a [`Scenario`], which gives the engine its jobs,
//! and is `saved` with its results.

pub mod catalog;
mod data;
mod draft;
mod entry;
pub mod heading;
mod lineup;
mod optimal;
mod own_bot;
mod parameters;
mod person;
mod resolved;
mod rows;
mod saved;
mod tournament;
mod tournament_rules;

pub use draft::Draft;
pub use own_bot::OwnBot;
pub use resolved::Scenario;
use resolved::have_luck;
pub use rows::{check_can_shuffle, on_rows};
pub use saved::{SCENARIO_FILE, files_of_saved, is_from_earlier_release, read_saved};
