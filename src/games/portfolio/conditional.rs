//! Limit orders and stop orders, which wait for a price within the next bar.
//!
//! Where a bar does not show in which order its prices came, the worse is assumed. All is written for
//! a purchase, and a sale is the same with the prices negated.

use super::account::Account;
use super::actions::Order;
use super::market::{DayMarket, Time, known};
use super::orders;
use super::stops::{Course, PriceRange};
use crate::sim::game::Reason;
use crate::sim::kernel::{Builder, Id, Mask};

/// What a bar does to one order.
struct Touch {
    happens: Mask,
    is_purchase: Mask,
    /// From its price on, what the bar is taken to do.
    rest: PriceRange,
}

/// What the orders have come to.
pub struct Filled {
    /// For each asset, whether the bar reached its order.
    pub happened: Vec<Mask>,
    /// What each position then meets of the bar.
    pub ranges: Vec<PriceRange>,
    pub corrected: Mask,
}

impl Filled {
    /// Where no order has a condition.
    pub fn none(account: &Account, market: &DayMarket) -> Self {
        let never = account.g.mask(false);
        let ranges = account.assets().map(|asset| PriceRange::of_next_bar(account, asset, market));
        Self {
            happened: vec![never; account.positions.len()],
            ranges: ranges.collect(),
            corrected: never,
        }
    }
}

/// Fills those of `orders` that have a limit or a trigger. `guarded` is the account with today's stops.
pub fn fill(
    account: &mut Account,
    guarded: &Account,
    orders: &[Order],
    market: &DayMarket,
) -> Filled {
    let g = account.g;
    let seen =
        Vec::from_iter(market.quotes.iter().map(|quotes| known(g, quotes.close.at(Time::Seen))));
    let (values, worth) = (account.exposures(&seen), account.worth(&seen));
    let (mut happened, mut ranges) = (Vec::new(), Vec::new());
    for (asset, order) in orders.iter().enumerate() {
        let units = g.add(g.subtract(order.buy, order.sell), g.divide(order.invest, seen[asset]));
        let more = g.select(
            g.equal(order.weight, order.weight),
            g.subtract(g.multiply(order.weight, worth), values[asset]),
            units,
        );
        let bar = PriceRange::of_next_bar(account, asset, market);
        let touch = Touch::of(
            g,
            order,
            g.less(0.0, more),
            bar,
            known(g, market.quotes[asset].close.at(Time::Next)),
        );
        let happens = g.and(
            order.is_conditional(g),
            g.and(touch.happens, g.not(touch.comes_late(guarded, asset, bar))),
        );
        let of =
            |part: fn(PriceRange) -> Id| known(g, g.select(happens, part(touch.rest), part(bar)));
        ranges.push(PriceRange {
            open: of(|it| it.open),
            high: of(|it| it.high),
            low: of(|it| it.low),
        });
        happened.push(happens);
    }
    let due = Vec::from_iter(
        orders.iter().zip(&happened).map(|(order, &happens)| order.only_if(g, happens)),
    );
    let prices = Vec::from_iter(ranges.iter().map(|range| range.open));
    let corrected = orders::fill(account, &due, (&prices, market.bar.at(Time::Next)), false);
    Filled { happened, ranges, corrected }
}

impl Touch {
    fn of(g: &Builder, order: &Order, is_purchase: Mask, bar: PriceRange, close: Id) -> Self {
        let signed = |price: Id| g.select(is_purchase, price, g.negate(price));
        let turned = |range: PriceRange| PriceRange {
            open: signed(range.open),
            high: g.select(is_purchase, range.high, g.negate(range.low)),
            low: g.select(is_purchase, range.low, g.negate(range.high)),
        };
        let (PriceRange { open, high, low }, close) = (turned(bar), signed(close));
        let level = |price: Id, none: f64| g.select(g.less(0.0, price), signed(price), none);
        let (limit, start) = (
            level(order.limit, f64::INFINITY),
            g.max(open, level(order.trigger, f64::NEG_INFINITY)),
        );
        // After a trigger within the bar, only the close is sure to have come.
        let lowest = g.min(start, g.select(g.equal(start, open), low, close));
        let price = g.min(start, limit);
        // The high may have come before a fall to the limit.
        let highest = g.select(g.less(price, start), g.max(price, close), high);
        Self {
            happens: g.and(g.at_most(start, g.max(high, open)), g.at_most(lowest, limit)),
            is_purchase,
            rest: turned(PriceRange { open: price, high: highest, low }),
        }
    }

    /// Whether the stops of `account` close its position before this, or may and that is worse.
    fn comes_late(&self, account: &Account, asset: usize, bar: PriceRange) -> Mask {
        let (g, lots, price) = (account.g, account.positions[asset].lots, self.rest.open);
        let (course, is_long) = (Course::of(account, asset, bar), g.less(0.0, lots));
        let is_worse = |one: Id, other: Id| {
            Mask(g.select(is_long, g.less(one, other).0, g.less(other, one).0))
        };
        let reduces = Mask(g.select(is_long, g.not(self.is_purchase).0, self.is_purchase.0));
        let stops_first = Mask(g.select(
            is_worse(price, bar.open),
            g.not(is_worse(course.exit.price, price)).0,
            reduces.0,
        ));
        let stops =
            g.and(course.exit.happens, g.equal(course.exit.reason, Reason::StopLoss.number()));
        let is_closed_first = g.or(course.leaves_at_open, g.and(stops, stops_first));
        g.and(g.and(g.unequal(lots, 0.0), g.unequal(price, bar.open)), is_closed_first)
    }
}
