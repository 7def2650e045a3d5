//! An account in the course of a day, and the one way in which a fill changes it.
//!
//! Money is in cents and a position in lots, both whole. A price is in dollars, as its file has it.

use std::borrow::Cow;
use std::rc::Rc;

use super::Portfolio;
use super::asset::Lot;
use super::market::known;
use super::terms::Terms;
use crate::sim::game::{Reason, RoundTrip, Trade};
use crate::sim::kernel::{Builder, Id, Op, Range, State};

/// Outweighs the errors of a few operations on decimal prices. So what is exactly half a cent goes
/// away from zero, and a lot that exactly fits is bought, whichever way those errors fall.
pub const NUDGE: f64 = 1.0 + 8.0 * f64::EPSILON;
/// Far more than any amount can be, and yet safe to multiply.
const VAST: f64 = 1e80;
pub const AMOUNTS: Range = Range::whole(-VAST, VAST);
pub const COUNTS: Range = Range::whole(0.0, VAST);
/// Below this many cents a lot cannot be bought.
const LEAST_LOT_VALUE: f64 = 1e-30;

#[derive(Clone, Copy)]
pub struct Position {
    pub lots: Id,
    /// The average price of what is held, or NaN.
    pub entry_price: Id,
    /// What has been received less what has been paid since it was opened.
    pub gain: Id,
    /// 0 if there is none.
    pub stop_loss: Id,
    pub take_profit: Id,
    /// The bar on which it was opened, and the highest and the lowest price since then.
    pub opened: Id,
    pub highest: Id,
    pub lowest: Id,
}

/// The round trips that have been closed.
#[derive(Clone, Copy)]
pub struct RoundTrips {
    pub count: Id,
    pub wins: Id,
    pub won: Id,
    pub lost: Id,
}

/// Today's fills, added up.
#[derive(Clone, Copy)]
pub struct Turnover {
    pub purchases: Id,
    pub sales: Id,
    pub fees: Id,
    /// The value of those that opened a position or added to one.
    pub staked: Id,
}

/// Where and why a fill is made.
#[derive(Clone, Copy)]
pub struct Occasion {
    /// The price before slippage.
    pub quote: Id,
    pub bar: Id,
    pub reason: Id,
    /// The part of the fee that is for each order.
    pub flat_fee: Id,
    /// The price beyond which no slippage goes. It may be NaN.
    pub limit: Option<Id>,
}

#[derive(Clone)]
pub struct Account<'a> {
    pub g: &'a Builder,
    pub game: &'a Portfolio,
    pub terms: &'a Terms,
    pub cash: Id,
    pub positions: Vec<Position>,
    pub trips: RoundTrips,
    pub turnover: Turnover,
    pub trades: Vec<Trade<Id>>,
    /// One for each of [`Self::lasting`].
    states: Rc<[State]>,
}

impl<'a> Account<'a> {
    /// The account as it stands in the morning.
    pub fn open(g: &'a Builder, game: &'a Portfolio) -> Self {
        let (terms, mut states) = (&game.terms, Vec::new());
        let mut state = |initial, bounds| {
            states.push(g.state(initial, bounds));
            states[states.len() - 1].value
        };
        let cash = state(terms.start as f64, AMOUNTS);
        let [count, wins, won, lost] = [(); 4].map(|()| state(0.0, COUNTS));
        let position = |_| Position {
            lots: state(0.0, if terms.short { AMOUNTS } else { COUNTS }),
            entry_price: state(f64::NAN, Range::ANY),
            gain: state(0.0, AMOUNTS),
            stop_loss: state(0.0, Range::between(0.0, f64::MAX)),
            take_profit: state(0.0, Range::between(0.0, f64::MAX)),
            opened: state(0.0, Range::ANY),
            highest: state(0.0, Range::ANY),
            lowest: state(0.0, Range::ANY),
        };
        let (positions, zero) =
            (game.record.assets.iter().map(position).collect(), g.constant(0.0));
        let turnover = Turnover { purchases: zero, sales: zero, fees: zero, staked: zero };
        let trips = RoundTrips { count, wins, won, lost };
        Self {
            g,
            game,
            terms,
            cash,
            positions,
            trips,
            turnover,
            trades: Vec::new(),
            states: states.into(),
        }
    }

    /// All that lasts from day to day, in the order in which [`Self::open`] makes it.
    fn lasting(&self) -> impl Iterator<Item = Id> {
        let RoundTrips { count, wins, won, lost } = self.trips;
        let parts = |held: &Position| {
            [
                held.lots,
                held.entry_price,
                held.gain,
                held.stop_loss,
                held.take_profit,
                held.opened,
                held.highest,
                held.lowest,
            ]
        };
        [self.cash, count, wins, won, lost].into_iter().chain(self.positions.iter().flat_map(parts))
    }

    /// Makes this what the next morning finds.
    pub fn keep(&self) {
        self.states.iter().zip(self.lasting()).for_each(|(&state, next)| self.g.set(state, next));
    }

    pub fn assets(&self) -> std::ops::Range<usize> {
        0..self.positions.len()
    }

    pub fn lot(&self, asset: usize) -> Lot {
        self.game.record.assets[asset].lot
    }

    /// The units in so many `lots`.
    pub fn units(&self, asset: usize, lots: Id) -> Id {
        let Lot { units, per } = self.lot(asset);
        self.g.divide(self.g.multiply(lots, units as f64), per as f64)
    }

    /// The cents that one lot is worth at `price`.
    pub fn lot_value(&self, asset: usize, price: Id) -> Id {
        self.g.multiply(price, 100.0 * self.lot(asset).size())
    }

    /// The lots that one cent is worth at `price`, or a hair more.
    pub fn lots_a_cent(&self, asset: usize, price: Id) -> Id {
        let (g, value) = (self.g, self.lot_value(asset, price));
        g.select(
            g.less(LEAST_LOT_VALUE, value),
            g.divide(NUDGE, g.max(value, LEAST_LOT_VALUE)),
            0.0,
        )
    }

    /// What `lots` are worth at `price`, to the nearest cent.
    pub fn value_of(&self, asset: usize, lots: Id, price: Id) -> Id {
        let g = self.g;
        g.round_ties_even(g.multiply(lots, g.multiply(self.lot_value(asset, price), NUDGE)))
    }

    /// What each position is worth at `prices`, unrounded.
    pub fn exposures(&self, prices: &[Id]) -> Vec<Id> {
        let value = |asset: usize| {
            self.g.multiply(self.positions[asset].lots, self.lot_value(asset, prices[asset]))
        };
        self.assets().map(value).collect()
    }

    pub fn worth(&self, prices: &[Id]) -> Id {
        let value = |asset: usize| self.value_of(asset, self.positions[asset].lots, prices[asset]);
        self.assets().map(value).fold(self.cash, |sum, value| self.g.add(sum, value))
    }

    pub fn has_position(&self) -> crate::sim::kernel::Mask {
        let (g, positions) = (self.g, self.positions.iter());
        positions.fold(g.mask(false), |any, position| g.or(any, g.unequal(position.lots, 0.0)))
    }

    /// `size`, which only a short position can make negative, without its sign.
    pub fn size(&self, size: Id) -> Id {
        if self.terms.short { self.g.abs(size) } else { size }
    }

    /// That of a fill at `quote`, with the whole of the flat fee.
    pub fn occasion(&self, quote: Id, bar: Id, reason: Reason) -> Occasion {
        let [reason, flat_fee] =
            [reason.number(), self.terms.fee].map(|value| self.g.constant(value));
        Occasion { quote, bar, reason, flat_fee, limit: None }
    }

    /// Buys `lots`, or sells them if negative. They must not take the position past 0.
    pub fn fill(&mut self, asset: usize, lots: Id, occasion: Occasion) {
        let (g, terms, before) = (self.g, self.terms, self.positions[asset]);
        // Every change depends on this, so that a fill that no rule can cause leaves no trace in the kernel.
        let is_made = g.unequal(lots, 0.0);
        let mut price = occasion.quote;
        if terms.slippage > 0.0 {
            let slip = g.apply(Op::CopySign, &[g.constant(terms.slippage), lots]);
            let slipped = g.multiply(price, g.add(1.0, slip));
            let distance = |to: Id| g.abs(g.subtract(to, occasion.quote));
            let within =
                |limit| g.select(g.less(distance(limit), distance(slipped)), limit, slipped);
            price = occasion.limit.map_or(slipped, |limit| known(g, within(limit)));
        }
        let value = g.select(is_made, self.value_of(asset, lots, price), 0.0);
        let (size, after_value) = (g.abs(value), g.subtract(self.cash, value));
        let mut fee = occasion.flat_fee;
        if terms.fee_rate > 0.0 {
            fee = g.add(fee, g.ceil(g.multiply(size, terms.fee_rate / NUDGE)));
        }
        if terms.fee > 0.0 && !terms.can_borrow() {
            fee = g.min(fee, g.max(after_value, 0.0));
        }
        let fee = g.select(is_made, fee, 0.0);
        self.cash = g.subtract(after_value, fee);

        let held = g.add(before.lots, lots);
        let grows = match terms.short {
            true => g.and(is_made, g.less(g.abs(before.lots), g.abs(held))),
            false => g.less(0.0, lots),
        };
        let closes = g.and(is_made, g.equal(held, 0.0));
        let paid = g.add(g.multiply(before.entry_price, before.lots), g.multiply(price, lots));
        let average = g.select(g.equal(before.lots, 0.0), price, g.divide(paid, held));
        let gain = g.subtract(g.subtract(before.gain, value), fee);
        let while_open = |value| g.select(closes, 0.0, value);
        let is_new = g.and(is_made, g.equal(before.lots, 0.0));
        let reached =
            |so_far: Id, further: Id| g.select(is_new, price, g.select(is_made, further, so_far));
        let (highest, lowest) = (
            reached(before.highest, g.max(before.highest, price)),
            reached(before.lowest, g.min(before.lowest, price)),
        );
        self.positions[asset] = Position {
            opened: g.select(is_new, occasion.bar, before.opened),
            highest,
            lowest,
            lots: held,
            entry_price: g.select(closes, f64::NAN, g.select(grows, average, before.entry_price)),
            gain: while_open(gain),
            stop_loss: while_open(before.stop_loss),
            take_profit: while_open(before.take_profit),
        };
        let (RoundTrips { count, wins, won, lost }, result) =
            (self.trips, g.select(closes, gain, 0.0));
        self.trips = RoundTrips {
            count: g.add(count, g.flag(closes)),
            wins: g.add(wins, g.flag(g.less(0.0, result))),
            won: g.add(won, g.max(result, 0.0)),
            lost: g.subtract(lost, g.min(result, 0.0)),
        };
        let Turnover { purchases, sales, fees, staked } = self.turnover;
        self.turnover = Turnover {
            purchases: g.add(purchases, g.max(value, 0.0)),
            sales: g.subtract(sales, g.min(value, 0.0)),
            fees: g.add(fees, fee),
            staked: g.add(staked, g.select(grows, size, 0.0)),
        };
        let (units, Occasion { bar: date, reason, .. }) = (self.units(asset, lots), occasion);
        let prices = [before.entry_price, highest, lowest];
        let trip =
            RoundTrip { opened: before.opened, prices, profit: g.select(closes, gain, f64::NAN) };
        // Such a fill can only add to a position.
        let trip = Some(trip).filter(|_| terms.short || g.range(lots).low < 0.0);
        self.trades.push(Trade { asset, date, units, price, fee, reason, trip });
    }

    /// The most lots whose value at `quote`, with their costs taken `times` over, fits in `budget`.
    pub fn lots_within(&self, asset: usize, budget: Id, times: f64, occasion: Occasion) -> Id {
        let (g, &Terms { fee_rate, slippage, .. }) = (self.g, self.terms);
        let mut budget = g.max(g.subtract(budget, g.multiply(occasion.flat_fee, times)), 0.0);
        let with_fee = 1.0 + times * fee_rate;
        if fee_rate > 0.0 {
            // Whole cents, so that the fee still fits once it is rounded up.
            budget = g.floor(g.multiply(budget, NUDGE / with_fee));
        }
        let with_slippage = 1.0 + times * slippage * (1.0 + fee_rate) / with_fee;
        g.floor(
            g.multiply(budget, g.divide(self.lots_a_cent(asset, occasion.quote), with_slippage)),
        )
    }

    /// What a position at `price` adds to the room for more, beside the cash: the leverage that it
    /// brings, less its own size. It is 0 in an account that only buys with its own money.
    pub fn allowance(&self, asset: usize, price: Id) -> Id {
        let (g, leverage) = (self.g, self.terms.leverage);
        if leverage == 1.0 && !self.terms.short {
            return g.constant(0.0);
        }
        let value = g.multiply(self.positions[asset].lots, self.lot_value(asset, price));
        g.subtract(g.multiply(value, leverage), self.size(value))
    }

    /// The [`Self::allowance`] of all positions together.
    pub fn allowances(&self, prices: &[Id]) -> Id {
        self.sum(self.assets().map(|asset| self.allowance(asset, prices[asset])))
    }

    /// The cents by which the positions may grow, given their `allowances`.
    pub fn room(&self, allowances: Id) -> Id {
        self.g.add(self.g.multiply(self.cash, self.terms.leverage), allowances)
    }

    /// The most lots that fit in `room`. Their costs lower the worth, so they count by the leverage.
    pub fn most_lots(&self, asset: usize, room: Id, occasion: Occasion) -> Id {
        self.lots_within(asset, room, self.terms.leverage, occasion)
    }

    /// The units that could be bought at `price`, which include any that are owed.
    pub fn affordable(&self, asset: usize, price: Id, mut allowances: Id) -> Id {
        let (g, mut account) = (self.g, Cow::Borrowed(self));
        let mut occasion = self.occasion(price, g.constant(0.0), Reason::Order);
        let owed = g.max(g.negate(self.positions[asset].lots), 0.0);
        if self.terms.short {
            account.to_mut().fill(asset, owed, occasion);
            occasion.flat_fee = g.select(g.less(0.0, owed), 0.0, occasion.flat_fee);
            let freed = g.subtract(account.allowance(asset, price), self.allowance(asset, price));
            allowances = g.add(allowances, freed);
        }
        let more = account.most_lots(asset, account.room(allowances), occasion);
        self.units(asset, g.add(owed, more))
    }

    pub fn sum(&self, terms: impl IntoIterator<Item = Id>) -> Id {
        terms.into_iter().reduce(|sum, term| self.g.add(sum, term)).unwrap_or(self.g.constant(0.0))
    }
}
