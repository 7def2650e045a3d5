//! The fastest way to the target, for rules without luck.
//!
//! A search finds plans, and a bound says before which day no plan can win. A plan that wins on
//! that day is the fastest there is. Both count their work, so the answer is the same everywhere.

mod bound;
mod layer;
mod search;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use super::{Action, Investment};
use crate::base::error::{Error, Result};
use crate::base::money::Amount;
use crate::sim::game::scalar::ScalarGame;
use crate::sim::game::{End, Game};

/// How many positions a search keeps from one day to the next, in the order tried.
const WIDTHS: [usize; 5] = [2, 16, 128, 1024, 8192];

/// The work allowed to all the searches together, and to the bound: a few seconds of each.
const SEARCH_WORK: u64 = 60_000_000;
const BOUND_WORK: u64 = 40_000_000;

/// The work between two reports.
const STRETCH: u64 = 1 << 16;

/// One action of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub day: u32,
    pub action: Action,
    /// An order of `count.to_f64()` means exactly this count.
    pub count: Amount,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The days played when the target is reached.
    pub days: u32,
    /// The cash by then.
    pub cash: Amount,
    /// By day, and within a day as in [`Action::ALL`], with each action at most once.
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The fastest plan found within the day limit.
    pub plan: Option<Plan>,
    /// Whether it is proved that no plan is faster; or, if there is none, that none exists.
    pub exact: bool,
}

/// Looks for the plan that reaches the target in the fewest days, up to `day_limit`.
/// `report` hears the share of the work that is done, and fails if the work is to stop.
pub fn fastest_plan(
    game: &Investment,
    day_limit: u32,
    report: &dyn Fn(f64) -> Result<()>,
) -> Result<Solution> {
    if game.has_luck() {
        return Err(Error::input("there is no solver for `investment` with luck")
            .help("use `wagerlab tune`, or switch off the events that have a `chance`"));
    }
    if let Some(end) = game.check(&game.start()) {
        let plan = Plan { days: 0, cash: game.goal.start.clone(), moves: Vec::new() };
        return Ok(Solution { plan: (end == End::Target).then_some(plan), exact: true });
    }
    let done = Cell::new(0);
    let tell = || report(done.get() as f64 / (SEARCH_WORK + BOUND_WORK) as f64);
    let goes_on = || {
        done.set(done.get() + STRETCH);
        tell().is_ok()
    };
    let allow = |left| Work { left, goes_on: &goes_on };
    let mut work = allow(SEARCH_WORK);
    let mut plan: Option<Plan> = None;
    let mut hopeless_days = None;
    // The most days in which a plan would be better than the best so far.
    let mut useful_days = day_limit;
    for width in WIDTHS {
        if let Some(faster) = search::search(game, width, useful_days, &mut work)? {
            useful_days = faster.days - 1;
            plan = Some(faster);
        }
        let bound = || bound::hopeless_days(game, useful_days, &mut allow(BOUND_WORK));
        let is_proved = *hopeless_days.get_or_insert_with(bound) >= useful_days;
        tell()?;
        if is_proved {
            return Ok(Solution { plan, exact: true });
        }
    }
    Ok(Solution { plan, exact: false })
}

/// The work that is left, in units of about one event on small numbers.
struct Work<'a> {
    left: u64,
    /// Asked after each stretch. If it says no, the work counts as spent.
    goes_on: &'a dyn Fn() -> bool,
}

impl Work<'_> {
    fn spend(&mut self, units: u64) {
        let left = self.left.saturating_sub(units);
        let goes_on = (left / STRETCH..self.left / STRETCH).all(|_| (self.goes_on)());
        self.left = if goes_on { left } else { 0 };
    }

    fn is_spent(&self) -> bool {
        self.left == 0
    }
}
