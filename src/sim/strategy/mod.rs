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
mod snapshot;
mod solution;
mod spec;

use std::ops::Range;
use std::sync::Arc;

pub use batch::{BatchBot, BatchStrategy};
pub use bot::{Bot, BotStrategy, Move, Observation, Start};
pub use graph::{Decided, GraphPlayer, StrategyGraph, StrategyKernel};
pub use moves::{Moves, OrderColumns};
pub use params::Params;
pub use snapshot::Snapshot;
pub use solution::{Picture, PolicyTable, Progress, Solution};
pub use spec::Spec;

use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::base::money::Amount;
use crate::sim::game::{FieldSet, OrderRanges, Orders, RunResult, Turn, View};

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

/// What the engine must know before a strategy plays.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub reads: FieldSet,
    /// Whether it offers a [`Strategy::graph`].
    pub has_graph: bool,
    /// The most runs that a player takes at once.
    pub most_lanes: usize,
    /// Whether it may play two runs differently that the game deals alike.
    pub has_luck: bool,
    /// Whether it reads [`View::news`] and [`View::ledger`].
    pub narrated: bool,
    /// Whether it is somebody else's code, which may not play the same twice. Such a player is started
    /// once for each worker, and may fail with a forfeit, which costs only its own figures.
    pub external: bool,
}

/// What a player is told before its first run.
#[derive(Clone, Copy)]
pub struct PlayerConfig {
    pub seed: u64,
    pub day_limit: u32,
    pub path: VectorPath,
}

pub enum Decision<'a> {
    /// Ends the day.
    Orders(Orders<'a>),
    /// One action, after which the player is asked again on the same day. For one lane only.
    Step { action: usize, count: Amount },
    /// None yet. The player is asked again, unless the work has been stopped meanwhile.
    Pending,
}

/// A strategy in play, deciding for a whole tile in one call.
pub trait Player {
    /// Forgets everything, and takes `runs` in lanes 0 and up.
    fn reset(&mut self, runs: Range<u64>) -> Result<()>;

    /// Sees `day` of the `runs` in all lanes, before it is asked to decide for any tile.
    fn survey(&mut self, _day: u32, _runs: &[u64], _view: &dyn View) -> Result<()> {
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>>;

    /// The run in `lane` is over.
    fn end(&mut self, _lane: usize, _view: &dyn View, _result: &RunResult) -> Result<()> {
        Ok(())
    }

    /// The run in lane `from` goes on in lane `to`.
    fn move_lane(&mut self, from: usize, to: usize);

    /// An external player has played its last run. It can still be found to have failed.
    fn leave(&mut self) -> Result<()> {
        Ok(())
    }
}
