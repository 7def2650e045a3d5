//! Bots that decide for all the runs of a batch at once, and the [`Player`] that is made of them.

use std::ops::Range;
use std::sync::Arc;

use super::{Decision, Moves, Needs, OrderColumns, Player, PlayerConfig, Snapshot, Strategy};
use crate::base::error::Result;
use crate::base::lanes::{LANES, VectorPath};
use crate::sim::game::{FieldSet, Game, Turn, View};
use crate::sim::stats::quoted;

/// The player of one batch. Each batch gets a new one.
pub trait BatchBot {
    fn decide(&mut self, today: &Arc<Snapshot>) -> Result<Moves>;
}

type MakeBot = dyn Fn(Range<u64>) -> Result<Box<dyn BatchBot>> + Send + Sync;

pub struct BatchStrategy {
    pub label: String,
    pub game: Arc<dyn Game>,
    /// Is given the runs of a batch.
    pub make: Box<MakeBot>,
}

impl Strategy for BatchStrategy {
    fn needs(&self) -> Needs {
        Needs {
            has_graph: false,
            reads: FieldSet::ALL,
            most_lanes: usize::MAX,
            has_luck: false,
            narrated: false,
            external: true,
        }
    }

    fn surveys(&self) -> bool {
        true
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(BatchPlayer {
            strategy: self,
            path: config.path,
            bot: None,
            today: Snapshot::new(&self.game, config.seed, config.day_limit, 0).into(),
            orders: OrderColumns::new(self.game.schema(), 0),
        }))
    }
}

struct BatchPlayer<'a> {
    strategy: &'a BatchStrategy,
    path: VectorPath,
    bot: Option<Box<dyn BatchBot>>,
    /// Shared, so that a bot may hold on to it. It is then copied before it changes.
    today: Arc<Snapshot>,
    orders: OrderColumns,
}

impl Player for BatchPlayer<'_> {
    fn reset(&mut self, runs: Range<u64>) -> Result<()> {
        let (BatchStrategy { game, make, .. }, lanes) = (self.strategy, runs.clone().count());
        self.today = Snapshot::new(game, self.today.seed, self.today.day_limit, lanes).into();
        self.orders = OrderColumns::new(game.schema(), lanes);
        self.bot = Some(make(runs)?);
        Ok(())
    }

    fn survey(&mut self, day: u32, runs: &[u64], view: &dyn View) -> Result<()> {
        let today = Arc::make_mut(&mut self.today);
        // Each run that ends leaves a lane fewer, and only then do runs move.
        if today.runs.len() != runs.len() || day == 1 {
            runs.clone_into(&mut today.runs);
        }
        today.days[..runs.len()].fill(day);
        today.spans.clear();
        for (tile, runs) in runs.chunks(LANES).enumerate() {
            today.copy_tile(view, tile);
            let (live, first, mut start) = (view.asked(tile), tile * LANES, 0);
            let ended = self.path.run(
                #[inline(always)]
                |cpu| cpu.lanes_where(|lane| live[lane] == 0.0),
            );
            let ended = Vec::from_iter(ended.filter(|&lane| lane < runs.len()));
            for end in ended.into_iter().rev().chain([runs.len()]) {
                today.spans.extend((start < end).then_some(first + start..first + end));
                start = end + 1;
            }
        }

        let (BatchStrategy { label, game, .. }, today) = (self.strategy, &self.today);
        let Some(bot) = &mut self.bot else { return Ok(()) };
        let moves =
            bot.decide(today).and_then(|moves| moves.check(today, |_| true).map(|()| moves));
        let moves = moves.map_err(|error| error.within(quoted(label)))?;
        self.orders.take(game.schema(), &moves, today.numbered_spans());
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, _view: &dyn View) -> Result<Decision<'_>> {
        Ok(Decision::Orders(self.orders.of_tile(turn.tile)))
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}
}
