//! The library's public face. A program that follows the manual must keep working, so it is a thin,
//! opaque layer.
//!
//! A [`Scenario`] is played to a [`Summary`] of [`Run`]s, or swept, tuned or solved to a [`Report`].
//! Both go through `commands`, as the command line does. A user's [`Bot`], [`BatchBot`] or [`Game`]
//! gets an adapter to the engine's own traits.

mod analysis;
mod batch;
mod batch_bot;
mod bot;
pub(crate) mod commands;
mod execution;
mod experiments;
mod game;
mod game_adapter;
mod kept;
mod observations;
mod outline;
mod report;
mod run;
mod scenario;
mod summary;

pub use analysis::Analysis;
pub use batch::Batch;
pub use batch_bot::{BatchBot, BatchStart};
pub use bot::{Bot, Start, Today};
pub use experiments::Search;
pub use game::{Day, Game};
pub use observations::{Moves, Observations, Quantity};
pub use outline::{Outline, Unit};
pub use report::Report;
pub use run::Run;
pub use scenario::Scenario;
pub use summary::Summary;
