//! The work of each command, for the command line and the library alike.
//!
//! A [`Runner`] plays a scenario, and [`sweep`], [`tune`], [`solve`] and [`analyze`] each give an
//! [`Answer`]. All write their own folder and print nothing; a caller follows them through the monitor.

mod analyze;
mod answer;
mod run;
mod solve;
mod sweep;
mod tune;

pub use analyze::{analyze, replaced_by_analysis};
pub use answer::{Answer, Json};
pub use run::Runner;
pub use solve::solve;
pub use sweep::sweep;
pub use tune::{TuneOptions, tune};
