//! [`GameKind`]: what a game in Rust registers.

use std::sync::Arc;

use super::solver::Solver;
use crate::base::error::Result;
use crate::formats::document::Node;
use crate::players::person::Host;
use crate::sim::game::Game;
use crate::sim::strategy::{BotStrategy, Params};

/// A game in Rust, before a scenario has set it up.
pub struct GameKind {
    pub name: &'static str,
    pub about: &'static str,
    /// The strategies that play when a scenario names none.
    pub usual: &'static [&'static str],
    /// The built-in strategies that are not rule files under `strategies/`.
    pub bots: &'static [RustBot],
    pub solver: Option<Solver>,
    /// Puts into a scenario's `rules` the defaults that a dotted key may reach into.
    pub fill_in: fn(&mut Node) -> Result<()>,
    /// Reads a scenario's `rules`, once filled in.
    pub load: fn(&Node) -> Result<Arc<dyn Game>>,
    /// Makes a scenario's `rules` play the file that `--data` names, given as the entry `file`.
    pub use_data: Option<fn(&mut Node, Node) -> Result<()>>,
    /// Its words, if a person can play it.
    pub host: Option<&'static Host>,
}

/// A built-in strategy that is written in Rust.
pub struct RustBot {
    pub name: &'static str,
    pub about: &'static str,
    pub defaults: &'static [(&'static str, i64)],
    pub make: fn(&Arc<dyn Game>, Params) -> Result<BotStrategy>,
}
