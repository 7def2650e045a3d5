//! A strategy in play. The engine asks a [`Player`] for a [`Decision`] on each tile and day.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::base::money::Amount;
use crate::sim::game::{FieldSet, Orders, RunResult, Turn, View};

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
