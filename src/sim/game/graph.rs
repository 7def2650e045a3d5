//! A game's day as a graph, which the engine joins to a strategy's and to the figures of a run.

use std::sync::Arc;

use super::{CASH, DayTurns, Draw, End, Fault, OWN_COLUMNS, Saying, Trade, WORTH};
use crate::base::money::CEILING_CENTS;
use crate::sim::kernel::{Builder, Graph, Id, Mask};

/// The rules of a game in whole cents, written for one live run that acts.
///
/// The graph's states are all that a run remembers. The engine keeps them as they are once the run
/// has ended or quit, and drops whatever nobody reads. A value that is said to be *of the states*
/// may use states, [`Given::Peak`], [`Given::Days`] and the run's number, but no window and nothing
/// of today: the engine works it out in the morning and again in the evening.
pub struct GameGraph {
    pub graph: Graph,
    /// The day's luck. An input of the graph that carries none of them is the same in every run.
    pub draws: Vec<Draw>,
    /// Of the states.
    pub cash: Id,
    /// Of the states, without the peak. It starts at the schema's `start`, and stays within the ceiling.
    pub worth: Id,
    /// What a strategy reads in the columns from [`OWN_COLUMNS`] on. These are of the
    /// states, but may also use the day and today's inputs.
    pub fields: Vec<Id>,
    /// Of the states. The first that holds ends the run, before day 1 or after any day.
    pub ends: Vec<(End, Mask)>,
    /// The cents put at risk today, from 0 to the ceiling.
    pub staked: Id,
    /// Whether one of today's orders had to be changed.
    pub corrected: Mask,
    /// Of the states: the game's own columns of the trace. For a day's flow, see [`Builder::kept`].
    pub trace: Vec<Id>,
    /// Of the states: each fill that the last day may have had, in order.
    pub trades: Vec<Trade<Id>>,
    /// The text that a number stands for in a column of text.
    pub text: Arc<dyn Fn(f64) -> String + Send + Sync>,
    /// Of the states: a value for each of the schema's `figures`.
    pub figures: Vec<Id>,
    /// Of the states: the worth that is neither a gain nor a loss, if that is not the start.
    pub break_even: Option<Id>,
    pub faults: Vec<Fault>,
    /// One for each action, in a game whose best play can be searched for.
    pub amounts: Vec<Amounts>,
    pub turns: Option<DayTurns>,
    pub sayings: Vec<Saying>,
}

/// What an action can be played with.
#[derive(Clone, Copy)]
pub enum Amounts {
    /// Multiples of `step`, in cents if they are money. `played` is what the rules make of the order.
    Steps {
        played: Id,
        step: f64,
    },
    /// Only what other actions can do too.
    Repeated,
    Any,
}

impl GameGraph {
    /// The check for a `target` in cents, or else for the ceiling.
    pub fn goal(g: &Builder, worth: Id, target: Option<i64>) -> (End, Mask) {
        let end = if target.is_some() { End::Target } else { End::Ceiling };
        (end, g.at_most(target.unwrap_or(CEILING_CENTS) as f64, worth))
    }

    /// Of the states: a value for each of the schema's columns but the last, which is `corrected`.
    pub fn ledger(&self) -> Vec<Id> {
        [&[self.cash, self.worth][..], &self.trace].concat()
    }

    /// How many columns a strategy can read.
    pub fn columns(&self) -> usize {
        OWN_COLUMNS + self.fields.len()
    }

    /// One of them. The peak is not in the graph, since the engine keeps it.
    pub fn column(&self, column: usize) -> Option<Id> {
        match column {
            CASH => Some(self.cash),
            WORTH => Some(self.worth),
            _ => column.checked_sub(OWN_COLUMNS).map(|field| self.fields[field]),
        }
    }
}

/// What the engine gives a game's graph.
#[derive(Clone, Copy)]
pub enum Given {
    /// The highest worth so far.
    Peak,
    /// The days played so far.
    Days,
    /// The mask of the runs that act today. A game need not heed it, but it saves the engine the
    /// work of holding still each state that the game leaves alone in the other runs.
    Acts,
    /// The number of the choice that the strategy picks.
    Choice,
    /// The strategy's amount for the action of this number, as [`super::Orders::amounts`] has it.
    Order(usize),
}

impl Given {
    /// The number of the graph's parameter that stands for it.
    pub fn parameter(self) -> usize {
        match self {
            Self::Peak => 0,
            Self::Days => 1,
            Self::Choice => 2,
            Self::Acts => 3,
            Self::Order(action) => 4 + action,
        }
    }

    /// What the graph's parameter of this number stands for.
    pub fn of_parameter(parameter: usize) -> Self {
        let mut fixed = [Self::Peak, Self::Days, Self::Choice, Self::Acts].into_iter();
        let found = fixed.find(|given| given.parameter() == parameter);
        found.unwrap_or_else(|| Self::Order(parameter - Self::Order(0).parameter()))
    }

    /// Its value in the graph that `g` makes.
    pub fn value(self, g: &Builder) -> Id {
        g.parameter(self.parameter(), false)
    }
}
