//! What the parts of a day add up: its money, corrections, faults and columns of the trace.

use std::sync::Arc;

use crate::base::error::Error;
use crate::formats::expr::{Expr, Operator};
use crate::games::common::CEILING;
use crate::sim::formula::Number;
use crate::sim::game::{Fault, Kind, Role, Saying, TraceColumn};
use crate::sim::kernel::{Builder, Id, Mask, Range};

/// Within this of a whole cent, an amount counts as that cent.
pub const TOLERANCE: f64 = 1e-6;

/// Money is in cents.
pub struct Ledger<'a> {
    g: &'a Builder,
    pub cash: Id,
    /// The stakes that are not yet settled.
    pub riding: Id,
    pub staked: Id,
    pub corrected: Mask,
    pub faults: Vec<Fault>,
    pub columns: Vec<(TraceColumn, Id)>,
    pub wagers: Vec<Wager>,
    /// What the steps have added to the cash, before the ceiling.
    pub from_steps: Id,
    pub sayings: Vec<Saying>,
    /// Both always hold in a game without turns.
    pub is_first_turn: Mask,
    pub is_last_turn: Mask,
}

/// A bet of the day.
#[derive(Clone, Copy)]
pub struct Wager {
    pub stake: Id,
    /// What a dollar gains, if it is settled.
    pub pays: Id,
    /// Whether it can be placed today, and whether it rides on to tomorrow, as 1 or 0.
    pub is_open: Id,
    pub stays: Id,
}

impl<'a> Ledger<'a> {
    pub fn new(g: &'a Builder, cash: Id, riding: Id) -> Self {
        let (staked, corrected) = (g.constant(0.0), g.mask(false));
        Self {
            g,
            cash,
            riding,
            staked,
            corrected,
            faults: Vec::new(),
            columns: Vec::new(),
            wagers: Vec::new(),
            from_steps: staked,
            sayings: Vec::new(),
            is_first_turn: g.mask(true),
            is_last_turn: g.mask(true),
        }
    }

    /// Adds `cents` to the cash as far as the ceiling allows, and gives what was added.
    pub fn book(&mut self, cents: Id) -> Id {
        let before = self.cash;
        self.cash = within_ceiling(self.g, self.g.add(before, cents));
        self.g.subtract(self.cash, before)
    }

    /// Counts `cents` as staked as far as the ceiling allows, and gives what was counted.
    pub fn stake(&mut self, cents: Id) -> Id {
        let before = self.staked;
        self.staked = self.g.min(self.g.add(before, cents), CEILING);
        self.g.subtract(self.staked, before)
    }

    /// Counts the day as corrected wherever `when` holds.
    pub fn correct(&mut self, when: Mask) {
        self.corrected = self.g.or(self.corrected, when);
    }

    /// Adds a column for a value of the day.
    pub fn trace(&mut self, name: &str, kind: Kind, role: Role, value: Id) {
        self.columns.push((TraceColumn::new(name, kind, role), self.g.kept(0.0, value)));
    }

    /// The sum of `value` over the day's turns so far.
    pub fn over_turns(&self, value: Id) -> Id {
        let g = self.g;
        if self.is_first_turn == g.mask(true) {
            return value;
        }
        let earlier = g.state(0.0, Range::ANY);
        let sum = g.add(g.select(self.is_first_turn, 0.0, earlier.value), value);
        g.set(earlier, sum);
        sum
    }

    /// Stops the job if `value`, of the expression at `key`, counts and is NaN or infinite.
    pub fn require_finite(&mut self, key: &str, expr: &Expr, value: Id, counts: Mask) {
        let is_legal = self.g.less(self.g.abs(value), f64::INFINITY);
        self.require(key, expr, value, self.g.and(counts, self.g.not(is_legal)));
    }

    /// The same for a limit, which may be infinite.
    pub fn require_number(&mut self, key: &str, expr: &Expr, value: Id, counts: Mask) {
        let is_legal = self.g.equal(value, value);
        self.require(key, expr, value, self.g.and(counts, self.g.not(is_legal)));
    }

    /// Stops the job where `is_broken` holds, and says what is wrong with `value`.
    pub fn require(&mut self, key: &str, expr: &Expr, value: Id, is_broken: Mask) {
        let (key, place) = (key.to_owned(), expr.place.clone());
        let error = move |value: f64, run, day| {
            let (what, remedy) = match value {
                _ if value.is_nan() => (
                    "not a number".into(),
                    "0 / 0 is none, nor is a window until it is full: rule that out with if(…)",
                ),
                _ if value.is_infinite() => (
                    "infinite".into(),
                    "x / 0 is infinite, and so is a limit that is not set: bound it with min(…)",
                ),
                _ => (
                    format!("negative ({value})"),
                    "keep it from falling below zero with max(0, …)",
                ),
            };
            let problem = format!("`{key}` is {what} on day {day} of run {run}");
            Error::failure(problem).at(&place).help(remedy)
        };
        self.faults.push(Fault { when: is_broken, value, error: Arc::new(error) });
    }
}

/// NaN becomes the lowest amount.
pub fn within_ceiling(g: &Builder, cents: Id) -> Id {
    g.min(g.max(cents, -CEILING), CEILING)
}

/// To whole cents, within the [`TOLERANCE`].
pub fn rounded_down(g: &Builder, cents: Number) -> Id {
    g.floor(g.add(cents.nearest, TOLERANCE))
}

pub fn in_cents(g: &Builder, dollars: Number) -> Number {
    dollars.binary(g, Operator::Multiply, Number::of_float(g, 100.0))
}
