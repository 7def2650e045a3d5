//! What a strategy is to the engine.
//!
//! A [`Strategy`] is shared by all threads. It offers a [`StrategyGraph`] if it has one, and else makes
//! a [`Player`] for each batch, which decides for a tile at a time. A [`Bot`] decides for one run,
//! and a [`BatchBot`] for a whole batch, from its [`Snapshot`] to its [`Moves`].

mod batch;
mod bot;
mod by_turns;
mod graph;
mod moves;
mod params;
mod player;
mod snapshot;
mod solution;
mod spec;

use std::sync::Arc;

pub use batch::{BatchBot, BatchStrategy};
pub use bot::{Bot, BotStrategy, Move, Observation, Start};
pub use graph::{Decided, GraphPlayer, StrategyGraph, StrategyKernel};
pub use moves::{Moves, OrderColumns};
pub use params::Params;
pub use snapshot::Snapshot;
pub use solution::{MapAxis, Picture, PolicyMap, PolicyTable, Progress};
pub use spec::Spec;

use super::game::Optimum;
use crate::base::error::Result;
use crate::sim::game::OrderRanges;
pub use player::Decision;
pub use player::Needs;
pub use player::Player;
pub use player::PlayerConfig;

/// A way to play one game, shared by all threads.
pub trait Strategy: Send + Sync {
    fn needs(&self) -> Needs;

    /// Does once, where it can be watched and stopped, any long work that players would need.
    fn prepare(&self, _effort: Progress) -> Result<()> {
        Ok(())
    }

    /// What the user should know about how it was set up.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The solver's answer that it plays, once it is prepared.
    fn solution(&self) -> Option<&dyn Solution> {
        None
    }

    /// Its day as a graph, if it has one. Beside a game that has one too, it needs no player.
    fn graph(&self) -> Result<Option<Arc<StrategyGraph>>> {
        Ok(None)
    }

    /// The same, even where a game that is sampled must not be joined to it.
    fn rules(&self) -> Result<Option<Arc<StrategyGraph>>> {
        self.graph()
    }

    /// All that it may order, if that is known.
    fn order_ranges(&self) -> Option<OrderRanges> {
        Some(self.graph().ok()??.order_ranges())
    }

    /// Whether its players are to be shown each day of all tiles at once, by [`Player::survey`].
    fn surveys(&self) -> bool {
        false
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>>;
}

pub trait Solution: Strategy {
    fn optimum(&self) -> Optimum;

    /// Whether it may decide otherwise on another day. It remembers nothing of a run.
    fn reads_day(&self) -> bool {
        true
    }

    /// How it plays, in a few sentences.
    fn sentences(&self) -> Vec<String>;

    fn table(&self) -> PolicyTable;

    /// `None` if it never acts.
    fn picture(&self) -> Option<Picture>;
}
