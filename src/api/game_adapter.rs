//! A library user's game as the engine knows games.

use super::{Day, Game, Outline, Unit};
use crate::base::error::{Error, Result};
use crate::base::luck::Key;
use crate::base::money::{Amount, CEILING_CENTS};
use crate::formats::document::Node;
use crate::games::GameKind;
use crate::sim::game::scalar::{self, MakeBatch, ScalarBatch, ScalarGame};
use crate::sim::game::{BatchConfig, BatchState, Dynamics, End, OWN_COLUMNS, Schema};

/// Such a game has nothing built in, and its rules come as a value.
pub const KIND: GameKind = GameKind {
    name: "",
    about: "",
    usual: &[],
    bots: &[],
    solver: None,
    fill_in: |_| Ok(()),
    load: |rules| Err(no_rules(rules)),
    use_data: None,
    host: None,
};

fn no_rules(rules: &Node) -> Error {
    rules.error("cannot be set for a game of your own").help("make them fields of its type")
}

pub struct GameAdapter<G: Game> {
    game: G,
    outline: Outline<G::State>,
    actions: Vec<String>,
    schema: Schema,
}

pub struct RunState<State> {
    state: State,
    cash: i64,
    /// Today's, for each action.
    orders: Vec<i64>,
}

impl<G: Game> GameAdapter<G> {
    pub fn new(game: G) -> Result<Self> {
        let outline = game.outline();
        let start = outline.start.saturating_add(game.holdings(&game.start()));
        let schema = outline.schema(Amount::new(start))?;
        let actions = outline.actions.iter().map(|(name, _)| name.clone()).collect();
        Ok(Self { game, outline, actions, schema })
    }

    fn cents(&self, run: &RunState<G::State>) -> i64 {
        run.cash.saturating_add(self.game.holdings(&run.state)).min(CEILING_CENTS)
    }
}

impl<G: Game> ScalarGame for GameAdapter<G> {
    type State = RunState<G::State>;
    type DaySchedule = ();

    fn luck(&self, seed: u64) -> Vec<Key> {
        self.outline.luck.iter().map(|source| Key::of_event(seed, source)).collect()
    }

    fn start(&self) -> Self::State {
        let orders = vec![0; self.actions.len()];
        RunState { state: self.game.start(), cash: self.outline.start, orders }
    }

    fn cash(&self, run: &Self::State) -> Amount {
        Amount::new(run.cash)
    }

    fn worth(&self, run: &Self::State) -> Amount {
        Amount::new(self.cents(run))
    }

    fn column(&self, run: &Self::State, column: usize) -> Amount {
        Amount::new((self.outline.fields[column - OWN_COLUMNS].read)(&run.state))
    }

    fn check(&self, run: &Self::State) -> Option<End> {
        let worth = self.cents(run);
        match self.outline.target {
            _ if self.game.is_ruined(&run.state, worth) => Some(End::Ruin),
            Some(target) => (worth >= target).then_some(End::Target),
            None => (worth == CEILING_CENTS).then_some(End::Ceiling),
        }
    }

    fn schedule(&self, _number: u32, _agenda: &mut ()) {}

    fn morning(&self, run: &mut Self::State, _: &(), _day: &mut scalar::RunDay) -> Result<()> {
        run.orders.fill(0);
        Ok(())
    }

    fn amount(&self, _run: &Self::State, action: usize, ordered: f64) -> Amount {
        Amount::new(match self.outline.actions[action].1 {
            Unit::Money => (ordered * 100.0).round_ties_even() as i64,
            Unit::Count => ordered as i64,
        })
    }

    fn act(
        &self,
        run: &mut Self::State,
        action: usize,
        amount: &Amount,
        _day: &mut scalar::RunDay,
    ) {
        run.orders[action] = amount.to_i64().unwrap_or(i64::MAX);
    }

    fn evening(&self, run: &mut Self::State, _: &(), inner: &mut scalar::RunDay) -> Result<()> {
        let (RunState { state, cash, orders }, Outline { luck, flows, .. }) = (run, &self.outline);
        let mut day = Day { inner, cash, orders, actions: &self.actions, sources: luck, flows };
        self.game.play(state, &mut day)
    }
}

impl<G: Game> MakeBatch for GameAdapter<G> {
    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_> {
        Box::new(ScalarBatch::new(self, &self.schema, config))
    }
}

impl<G: Game> crate::sim::game::Game for GameAdapter<G> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        !self.outline.luck.is_empty()
    }

    fn ignores_orders(&self) -> bool {
        true
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or(self.outline.days)
    }

    fn dynamics(&self, _day_limit: u32) -> Dynamics<'_> {
        Dynamics::Scalar(self)
    }

    fn resolved(&self) -> Node {
        let target = self.outline.target.map(|cents| Node::of_cents("target", cents));
        Node::of_table("rules", [Some(Node::of_cents("start", self.outline.start)), target])
    }
}
