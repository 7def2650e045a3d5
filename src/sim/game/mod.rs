//! What a game is to the engine, to a strategy and to the writers.
//!
//! A [`Game`] is a game with a scenario's rules filled in. Its [`Schema`] gives its names, and its
//! [`Dynamics`] say how a day goes. The engine keeps runs in play in a [`BatchState`], of which a
//! strategy sees only the [`View`].
//!
//! The dynamics are most often a [`GameGraph`], each of whose [`Draw`]s keeps its [`Distribution`].
//! A [`Stepper`] plays such a graph for one run, with luck that its caller chooses.

mod batch;
mod bracket;
mod clock;
mod day_turns;
mod distribution;
mod draw;
mod endings;
mod fault;
mod figures;
mod forks;
mod graph;
mod kind;
mod normal;
mod optimum;
mod orders;
mod outcome;
mod prospects;
mod rows;
mod saying;
pub mod scalar;
mod schema;
mod small_results;
mod stepper;
mod trace;
mod trade;
mod turns;

use std::any::Any;
use std::sync::Arc;

pub use batch::{BatchConfig, BatchState, Cells, DayEvent, Ledgers, Turn, View};
pub use bracket::Bracket;
pub use clock::Clock;
pub use day_turns::{DayTurns, TurnLuck};
pub use distribution::Distribution;
pub use draw::Draw;
pub use endings::{Endings, EndingsGraph};
pub use fault::{Fault, FaultCheck};
pub use figures::{Best, OwnFigure, OwnValues, Unit};
pub use graph::{Amounts, GameGraph, Given};
pub use kind::Kind;
pub use optimum::{Objective, Optimum};
pub use orders::{Choice, MOST, Orders};
pub use outcome::{End, Outcome, RunResult};
pub use prospects::{Expected, OrderRanges, Prospects};
pub use rows::{Bets, Listings, LuckCheck, Order, Rows};
pub use saying::{Audience, Said, Saying};
pub use schema::{
    Action, CASH, Choices, Field, FieldSet, ListField, OWN_COLUMNS, PEAK, Reading, Schema, WORTH,
};
pub use small_results::{SmallResult, SmallResults};
pub use stepper::{DayInputs, Evening, RunPosition, Stepper};
pub use trace::{Role, TraceColumn};
pub use trade::{Reason, RoundTrip, Trade};
pub use turns::Turns;

use crate::base::error::Error;
use crate::formats::bet_log::BetLog;
use crate::formats::document::{File, Node};

/// How a game's day goes.
pub enum Dynamics<'a> {
    /// As a graph, which is compiled together with the strategy.
    Graph(Box<GameGraph>),
    /// In Rust, one run at a time: see [`scalar`].
    Scalar(&'a dyn scalar::MakeBatch),
}

/// A game with all its numbers settled.
pub trait Game: Any + Send + Sync {
    fn schema(&self) -> &Schema;

    /// Whether two runs of a strategy without luck of its own can differ.
    fn has_luck(&self) -> bool;

    /// Whether the rules prove that no bet gains on average, so that no strategy can.
    fn no_bet_gains(&self) -> bool {
        false
    }

    /// Whether it is played by staking money on bets.
    fn has_bets(&self) -> bool {
        false
    }

    /// What the rules say of the final worth of a strategy that keeps within `orders`.
    fn prospects(&self, _orders: &OrderRanges, _day_limit: u32) -> Prospects {
        Prospects::default()
    }

    /// Whether a corrected move is one that was dropped whole, and not just brought within limits.
    fn ignores_orders(&self) -> bool {
        false
    }

    /// Whether money is paid in or taken out, so that a change of worth is not all gain or loss.
    fn has_flows(&self) -> bool {
        false
    }

    /// The place among the schema's `columns` of that money, and of what a strategy withdraws.
    fn flow_column(&self) -> Option<usize> {
        self.schema().column(TraceColumn::FLOW).filter(|_| !self.schema().assets.is_empty())
    }

    /// Whether the rules take money out and put none in, or a strategy within `orders` may withdraw.
    fn withdraws(&self, _orders: Option<&OrderRanges>) -> bool {
        false
    }

    /// Whether money that is taken out goes before the day's move, and not after it.
    fn withdraws_early(&self) -> bool {
        false
    }

    /// Whether its worth can change at all. A game of points has only the start that every game has.
    fn has_money(&self) -> bool {
        true
    }

    fn clock(&self) -> Clock {
        Clock::default()
    }

    /// Another game whose rule files play in this one too.
    fn also_plays(&self) -> Option<&str> {
        None
    }

    /// How that game's strategies keep step here, if a day need not settle their bet.
    fn turns(&self) -> Option<&Turns> {
        None
    }

    /// Whether its own rules read `days_left`, so that another day limit makes another game.
    fn reads_days_left(&self) -> bool {
        false
    }

    /// The day limit, given the one that the scenario asks for.
    fn day_limit(&self, asked: Option<u32>) -> u32;

    /// The rows that it plays, if its luck is a record of the past.
    fn rows(&self) -> Option<Rows> {
        None
    }

    /// The same game on other `rows` of its record, or in another order, if it can be played so.
    fn with_rows(&self, _rows: Rows) -> Option<Arc<dyn Game>> {
        None
    }

    /// The date on which a `row` of its record begins, if the record has dates.
    fn date_of(&self, _row: u32) -> Option<String> {
        None
    }

    /// The log of bets that its rows are, if they are one.
    fn bet_log(&self) -> Option<&BetLog> {
        None
    }

    fn luck_check(&self) -> LuckCheck {
        LuckCheck::None
    }

    /// Why a rule that reads the game's `column` can get no test of timing, if it cannot.
    fn obstacle_to_timing(&self, _column: usize) -> Option<String> {
        None
    }

    /// Whether the `column` tells only if an asset can be traded.
    fn is_listing(&self, _column: usize) -> bool {
        false
    }

    /// Whether a strategy that keeps within `orders` may ask for more than the leverage allows.
    fn may_exceed_leverage(&self, _orders: &OrderRanges) -> bool {
        false
    }

    fn listings(&self) -> Listings {
        Listings::default()
    }

    /// Why its record cannot be played span by span, as a walk forward does, if it cannot.
    fn obstacle_to_spans(&self) -> Option<Error> {
        None
    }

    /// The most that the weights of its assets may add up to.
    fn leverage(&self) -> f64 {
        1.0
    }

    fn follows_history(&self) -> bool {
        self.rows().is_some_and(|rows| rows.order == Order::History)
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_>;

    /// The same for strategies that leave an action at its default unless it `is_ordered`. It may
    /// leave out the trades unless a run `is_traced`.
    fn dynamics_of_orders(
        &self,
        day_limit: u32,
        _is_ordered: &[bool],
        _is_traced: bool,
    ) -> Dynamics<'_> {
        self.dynamics(day_limit)
    }

    /// The same for whoever chooses the outcome of each draw, and does not draw a word of luck.
    fn dynamics_by_outcome(&self, day_limit: u32) -> Dynamics<'_> {
        self.dynamics(day_limit)
    }

    /// The table `rules` with every default written out. It names a file by [`File::name`] alone.
    fn resolved(&self) -> Node;

    /// The same for a folder of results, which leaves out the defaults that must stay open.
    fn saved(&self) -> Node {
        self.resolved()
    }

    /// The files that [`Self::resolved`] names.
    fn files(&self) -> Vec<File> {
        Vec::new()
    }

    /// What was read from each of them, in sentences without absolute paths.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// What the user should know about these rules, in sentences without absolute paths.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
