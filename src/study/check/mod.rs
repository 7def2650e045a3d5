//! Checking ledgers that other programs wrote.
//!
//! A [`Checker`] has a `reader` part each file into runs and take its rows to the game's referee,
//! with their numbers read as `claims`. It sums up in a [`Checked`], with a [`LuckVerdict`].

mod checker;
mod claims;
mod finding;
mod luck;
mod reader;

pub use checker::{Checker, ledgers_at};
pub use finding::{Checked, Finding, Impossible};
pub use luck::{Fit, LuckVerdict};
