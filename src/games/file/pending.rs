//! The bets of a log whose event is not over. Money is in cents.
//!
//! Their gains are held back until the event's last row, so that no strategy knows how an event
//! ended while it can still bet on it. Their stakes stay in the cash, but cannot be staked again.

use super::data::Data;
use super::ledger::within_ceiling;
use crate::games::common::CEILING;
use crate::games::rows;
use crate::sim::game::Order;
use crate::sim::kernel::{Builder, Id, Mask, Range, State, Table};

pub struct Pending<'a> {
    g: &'a Builder,
    /// Whether tomorrow's row belongs to today's event.
    goes_on: Mask,
    /// One for each bet of the game.
    held: Vec<Unsettled>,
}

struct Unsettled {
    staked: State,
    gained: State,
}

impl<'a> Pending<'a> {
    /// For a game with so many `bets`. `None` if no two days in a row can meet one event.
    pub fn new(g: &'a Builder, data: &Data, bets: usize) -> Option<Self> {
        let (log, rows) = (data.log.as_ref()?, data.rows);
        let stays_in_order = match rows.order {
            Order::History | Order::Rolling => g.mask(true),
            Order::Shuffle | Order::Bootstrap { block: 1 } => return None,
            Order::Bootstrap { block } => g.unequal(g.remainder(g.day(), f64::from(block)), 0.0),
        };
        let last = rows.numbers().end - 1;
        let is_followed = |row: usize| row < last && log.bets[row].event == log.bets[row + 1].event;
        if !rows.numbers().any(is_followed) {
            return None;
        }
        let table = Table::new(Vec::from_iter((0..=last).map(|row| f64::from(is_followed(row)))));
        let is_followed =
            g.unequal(g.lookup(&table, g.min(rows::today(g, rows), last as f64)), 0.0);
        let has_tomorrow = g.less(g.day(), f64::from(g.day_limit()));
        let held = |_| Unsettled {
            staked: g.state(0.0, Range::whole(0.0, CEILING)),
            gained: g.state(0.0, Range::whole(-CEILING, CEILING)),
        };
        Some(Self {
            g,
            goes_on: g.and(g.and(is_followed, stays_in_order), has_tomorrow),
            held: (0..bets).map(held).collect(),
        })
    }

    /// What the earlier bets on today's event have left of the `cash`.
    pub fn unstaked(&self, cash: Id) -> Id {
        self.held.iter().fold(cash, |left, held| self.g.subtract(left, held.staked.value))
    }

    /// Takes in today's `stake` and `gain` on the bet of that number. Gives the gain that is known
    /// tonight, and whether it settles any stake.
    pub fn pass(&self, bet: usize, stake: Id, gain: Id) -> (Id, Mask) {
        let (g, held) = (self.g, &self.held[bet]);
        let staked = g.min(g.add(held.staked.value, stake), CEILING);
        let gained = within_ceiling(g, g.add(held.gained.value, gain));
        g.set(held.staked, g.select(self.goes_on, staked, 0.0));
        g.set(held.gained, g.select(self.goes_on, gained, 0.0));
        (g.select(self.goes_on, 0.0, gained), g.and(g.not(self.goes_on), g.less(0.0, staked)))
    }
}
