//! [`Forfeiting`]: a strategy whose errors are forfeits, as a program's are, and so stop no rival.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::sim::game::{FieldSet, OrderRanges, RunResult, Turn, View};
use crate::sim::strategy::{Decision, Needs, Player, PlayerConfig, Strategy, StrategyGraph};

/// A strategy, or why it could not be read.
pub struct Forfeiting(pub Result<Arc<dyn Strategy>>);

fn forfeit(error: &Error) -> Error {
    Error::forfeit(text::printable(&error.brief()))
}

impl Strategy for Forfeiting {
    fn needs(&self) -> Needs {
        let (reads, most_lanes) = (FieldSet::default(), usize::MAX);
        let broken = Needs {
            has_graph: false,
            reads,
            most_lanes,
            has_luck: false,
            narrated: false,
            external: true,
        };
        // Joined to the game, a graph's errors could not be told from the game's.
        let alone = |needs| Needs { external: true, has_graph: false, ..needs };
        self.0.as_ref().map_or(broken, |strategy| alone(strategy.needs()))
    }

    fn rules(&self) -> Result<Option<Arc<StrategyGraph>>> {
        self.0.as_ref().map_err(forfeit)?.rules()
    }

    fn order_ranges(&self) -> Option<OrderRanges> {
        self.0.as_ref().ok()?.order_ranges()
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        let player = self.0.as_ref().map_err(forfeit)?.player(config);
        Ok(Box::new(ForfeitingPlayer(player.map_err(|error| forfeit(&error))?)))
    }
}

struct ForfeitingPlayer<'a>(Box<dyn Player + 'a>);

impl Player for ForfeitingPlayer<'_> {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        self.0.reset(runs).map_err(|error| forfeit(&error))
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        self.0.decide(turn, view).map_err(|error| forfeit(&error))
    }

    fn end(&mut self, lane: usize, view: &dyn View, result: &RunResult) -> Result<()> {
        self.0.end(lane, view, result).map_err(|error| forfeit(&error))
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.0.move_lane(from, to);
    }
}
