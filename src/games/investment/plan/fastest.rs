//! Ever wider searches, until the bound proves that no plan is faster.

use std::cell::Cell;

use super::moves::Plan;
use super::work::{STRETCH, WorkLeft};
use super::{bound, search};
use crate::base::error::{Error, Result};
use crate::games::investment::Investment;
use crate::sim::game::scalar::ScalarGame;
use crate::sim::game::{End, Game};

/// How many positions a search keeps from one day to the next, in the order tried.
const WIDTHS: [usize; 5] = [2, 16, 128, 1024, 8192];

/// The work allowed to all the searches together, and to the bound: a few seconds of each.
const SEARCH_WORK: u64 = 60_000_000;
pub const BOUND_WORK: u64 = 40_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fastest {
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
) -> Result<Fastest> {
    if game.has_luck() {
        return Err(Error::input("there is no solver for `investment` with luck")
            .help("use `wagerlab tune`, or switch off the events that have a `chance`"));
    }
    if let Some(end) = game.check(&game.start()) {
        let plan = Plan { days: 0, cash: game.goal.start.clone(), moves: Vec::new() };
        return Ok(Fastest { plan: (end == End::Target).then_some(plan), exact: true });
    }
    let done = Cell::new(0);
    let tell = || report(done.get() as f64 / (SEARCH_WORK + BOUND_WORK) as f64);
    let goes_on = || {
        done.set(done.get() + STRETCH);
        tell().is_ok()
    };
    let allow = |left| WorkLeft { left, goes_on: &goes_on };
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
            return Ok(Fastest { plan, exact: true });
        }
    }
    Ok(Fastest { plan, exact: false })
}
