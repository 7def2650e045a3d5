//! Scenarios: a TOML file and flags in, a game with its strategies out.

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
pub use rows::{check_can_shuffle, on_rows};
pub use saved::{SCENARIO_FILE, files_of_saved, is_from_earlier_release, read_saved};

pub use resolved::Scenario;
use resolved::have_luck;
