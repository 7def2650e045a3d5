//! The games. One in Rust is a folder with a [`GameKind`], and a line in [`ALL`]; any other is a
//! [`GameFile`]. A [`GameSource`] is either, before a scenario has set it up.
//!
//! The games share their `common` names, the [`rows`] of a record, and the [`referee`] of a ledger.

mod built_in;
mod common;
mod file;
pub mod investment;
mod kind;
mod options;
pub mod portfolio;
pub mod referee;
mod referees;
pub mod risk;
pub mod rows;
mod running;
mod solver;
mod source;
pub mod stock;

pub use built_in::ALL;
pub use file::GameFile;
pub use kind::{GameKind, RustBot};
pub use referees::referee_of;
pub use solver::{Optimal, Problem};
pub use source::GameSource;
