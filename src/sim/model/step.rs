//! [`Model`]: the step from one day to the next, as values of a graph that is still open.

use super::turns::TurnControls;
use crate::sim::game::{End, Fault, GameGraph, Given, Saying};
use crate::sim::kernel::{Builder, Copier, Id, Mask, Op, Range, State};

/// The graph's states are all that lasts, and its inputs are the draws. A run that has ended stands
/// still. Whatever an engine does not ask for is dropped when the graph is compiled.
pub struct Model<'a> {
    pub g: Builder,
    pub game: &'a GameGraph,
    /// The game's states, in its order.
    pub game_states: Vec<State>,
    /// The state that holds while the run goes on.
    pub live: Id,
    /// The state that counts the days played, in the bits of an integer.
    pub days: Id,
    /// The state that is the highest worth so far.
    pub peak: Id,
    /// The number of the end that `lose_when` or `win_when` has given.
    pub users_end: Id,
    pub flows: Flows,
    pub inputs: OutsideStates,
    /// Only where a step is one turn of a day.
    pub turns: Option<TurnControls<Id>>,
}

/// What happens in the course of today.
pub struct Flows {
    /// Whether the run plays today.
    pub acts: Mask,
    /// The cents put at risk. This is 0, and `corrected` does not hold, in a run that does not act.
    pub staked: Id,
    pub corrected: Mask,
    /// The worth and the peak of the evening.
    pub worth: Id,
    pub peak: Id,
    /// They count only in a run that acts.
    pub faults: Vec<Fault>,
    /// What each action is played with, where the game's amounts come in steps.
    pub amounts: Vec<Option<Id>>,
    /// That of each of the game's draws, where it has one.
    pub weights: Vec<Option<Id>>,
    /// They too count only in a run that acts.
    pub sayings: Vec<Saying>,
}

/// The states that are set from outside the graph.
#[derive(Default)]
pub struct OutsideStates {
    /// Which point of a sweep a lane plays, if the strategy stands for several.
    pub point: Option<Id>,
    pub player: Option<PlayerInputs<Id>>,
}

/// Where a player outside the graph puts each day's decision.
pub struct PlayerInputs<T> {
    pub choice: T,
    pub quit: T,
    pub orders: Vec<T>,
}

impl Model<'_> {
    /// Adds a state that holds while the run is live and has yet to end its last day.
    pub fn has_days_left(&self) -> Id {
        let g = &self.g;
        let state = |value: Id| g.graph().states.iter().find(|state| state.value == value).copied();
        let [live, days] = [self.live, self.days].map(|own| state(own).expect("these are states"));
        let goes_on = g.state(live.initial, Range::ANY);
        let has_time = g.less(counted(g, days.next), f64::from(g.day_limit()));
        g.set(goes_on, g.and(Mask(goes_on.value), g.and(Mask(live.next), has_time)).0);
        goes_on.value
    }

    /// A reader of the game's values as they stand between two days.
    pub fn morning(&self) -> Morning<'_> {
        let (g, days) = (&self.g, counted(&self.g, self.days));
        let mut copier = Copier::new(&self.game.graph, g);
        self.game_states.iter().for_each(|state| copier.bind_state(state.index, state.value));
        copier.bind_parameter(Given::Peak.parameter(), self.peak);
        copier.bind_parameter(Given::Days.parameter(), days);
        // The next morning of each run, even of one that has ended.
        copier.bind_day(g.add(days, 1.0));
        Morning { model: self, copier }
    }
}

/// Gives values that are made of a model's states alone.
pub struct Morning<'a> {
    model: &'a Model<'a>,
    copier: Copier<'a>,
}

impl Morning<'_> {
    /// The model's value for one of the game's graph.
    pub fn value(&mut self, of_game: Id) -> Id {
        self.copier.copy(of_game)
    }

    /// One of the columns that a strategy reads.
    pub fn column(&mut self, column: usize) -> Id {
        self.model.game.column(column).map_or(self.model.peak, |id| self.value(id))
    }

    /// The number of the end that the run has met. The game's ruin comes first, then the user's
    /// ends, and then the game's others.
    pub fn end(&mut self) -> Id {
        let Model { g, game, users_end, .. } = self.model;
        let mut own = g.constant(End::NONE);
        for &(end, holds) in game.ends.iter().rev() {
            own = g.select(self.copier.copy_mask(holds), end.number(), own);
        }
        let stands = g.or(g.equal(*users_end, End::NONE), g.equal(own, End::Ruin.number()));
        g.select(stands, own, *users_end)
    }
}

/// The number that the bits of a `count` of days stand for.
pub fn counted(g: &Builder, count: Id) -> Id {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let number = g.subtract(g.apply(Op::Xor, &[count, g.constant(SHIFT)]), SHIFT);
    g.floor(g.assume(number, 0.0, g.day_limit().into()))
}
