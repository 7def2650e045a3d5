//! Stop-losses, take-profits and margin calls, which close a position within a bar.
//!
//! A bar does not show in which order its prices came. The open is first, and after it the worse is
//! assumed.

use super::account::{Account, Occasion, Position};
use super::actions::AssetOrder;
use super::market::{DayMarket, Time, known};
use crate::sim::game::Reason;
use crate::sim::kernel::{Id, Mask};

/// Whether, where and why a position is closed within the bar.
#[derive(Clone, Copy)]
pub struct Exit {
    pub happens: Mask,
    pub price: Id,
    pub reason: Id,
}

/// The prices of a bar, or of what is left of it.
#[derive(Clone, Copy)]
pub struct PriceRange {
    pub open: Id,
    pub high: Id,
    pub low: Id,
}

impl PriceRange {
    pub fn of_next_bar(account: &Account, asset: usize, market: &DayMarket) -> Self {
        let (g, quotes) = (account.g, &market.quotes[asset]);
        let [mut open, high, low] =
            [quotes.open, quotes.high, quotes.low].map(|series| known(g, series.at(Time::Next)));
        if !account.game.record.assets[asset].has_open() {
            // The bar is taken to start as near to the last close as its range allows.
            open = g.max(low, g.min(high, known(g, quotes.close.at(Time::Seen))));
        }
        Self { open, high, low }
    }
}

/// What the bar does to one position, margin calls aside.
pub struct Course {
    pub exit: Exit,
    /// Whether that exit is at the open, before anything else can happen.
    pub leaves_at_open: Mask,
    open: Id,
    /// The worst price at which the position is still held.
    worst: Id,
}

/// Takes the day's new levels, once its orders are filled.
pub fn set_levels(account: &mut Account, morning: &[Position]) {
    let g = account.g;
    for asset in account.assets() {
        let position = account.positions[asset];
        let was_closed = g.and(g.unequal(morning[asset].lots, 0.0), g.equal(position.lots, 0.0));
        let level = |order: AssetOrder, standing| {
            let given = order.amount(g, asset);
            g.select(g.and(g.equal(given, given), g.not(was_closed)), g.max(given, 0.0), standing)
        };
        account.positions[asset] = Position {
            stop_loss: level(AssetOrder::StopLoss, position.stop_loss),
            take_profit: level(AssetOrder::TakeProfit, position.take_profit),
            ..position
        };
    }
}

/// Plays each asset's one of `ranges`.
pub fn play(account: &mut Account, ranges: &[PriceRange], market: &DayMarket) {
    let g = account.g;
    let course = |asset: usize| {
        let mut course = Course::of(account, asset, ranges[asset]);
        let trades = g.not(market.quotes[asset].status.is_closed(Time::Next));
        [course.exit.happens, course.leaves_at_open] =
            [course.exit.happens, course.leaves_at_open].map(|mask| g.and(mask, trades));
        course
    };
    let courses = Vec::from_iter(account.assets().map(course));
    let exits = match account.terms.can_borrow() {
        true => with_margin_call(account, &courses),
        false => courses.iter().map(|course| course.exit).collect(),
    };
    for (asset, Exit { happens, price, reason }) in exits.into_iter().enumerate() {
        let plain = account.occasion(price, market.bar.at(Time::Next), Reason::StopLoss);
        let lots = g.select(happens, g.negate(account.positions[asset].lots), 0.0);
        account.fill(asset, lots, Occasion { reason, ..plain });
    }
}

/// Has each position meet the highest and the lowest price of its one of `ranges`.
pub fn note_extremes(account: &mut Account, ranges: &[PriceRange]) {
    for (position, range) in account.positions.iter_mut().zip(ranges) {
        position.highest = account.g.max(position.highest, range.high);
        position.lowest = account.g.min(position.lowest, range.low);
    }
}

impl Course {
    pub fn of(account: &Account, asset: usize, PriceRange { open, high, low }: PriceRange) -> Self {
        let (g, Position { lots, stop_loss, take_profit, .. }) =
            (account.g, account.positions[asset]);
        let is_long = if account.terms.short { g.not(g.less(lots, 0.0)) } else { g.mask(true) };
        // Whether prices from `least` to `most` reach a level that lies below, or else above.
        let reaches = |level, is_below, least, most| {
            let falls = g.and(is_below, g.at_most(least, level));
            let rises = g.and(g.not(is_below), g.at_most(level, most));
            g.and(g.less(0.0, level), g.or(falls, rises))
        };
        let stops_at_open = reaches(stop_loss, is_long, open, open);
        let takes_at_open = reaches(take_profit, g.not(is_long), open, open);
        let stops_later = g.and(reaches(stop_loss, is_long, low, high), g.not(takes_at_open));
        let takes_later = reaches(take_profit, g.not(is_long), low, high);
        let leaves_at_open = g.or(stops_at_open, takes_at_open);
        let stops = g.or(stops_at_open, stops_later);
        let exit = Exit {
            happens: g.or(leaves_at_open, g.or(stops, takes_later)),
            price: g.select(leaves_at_open, open, g.select(stops, stop_loss, take_profit)),
            reason: g.select(stops, Reason::StopLoss.number(), Reason::TakeProfit.number()),
        };
        let extreme = g.select(is_long, g.min(low, open), g.max(high, open));
        let worst = g.select(g.or(leaves_at_open, stops), exit.price, extreme);
        Self { exit, leaves_at_open, open, worst }
    }
}

/// The exits, once all prices have moved together from the open towards their worst. Where the worth
/// falls below the maintenance on the way, every position is closed at that point.
fn with_margin_call(account: &Account, courses: &[Course]) -> Vec<Exit> {
    let g = account.g;
    let worth_to_spare = |price: fn(&Course) -> Id| {
        let prices = Vec::from_iter(courses.iter().map(price));
        let parts = account.exposures(&prices).into_iter().zip(courses).map(|(value, course)| {
            let needed = g.multiply(account.size(value), account.terms.maintenance);
            g.subtract(value, g.select(course.leaves_at_open, 0.0, needed))
        });
        account.sum([account.cash].into_iter().chain(parts))
    };
    let (at_open, at_worst) =
        (worth_to_spare(|course| course.open), worth_to_spare(|course| course.worst));
    let is_called = g.less(at_worst, 0.0);
    let way = g.divide(at_open, g.subtract(at_open, at_worst));
    let way = g.assume(g.select(g.and(is_called, g.less(0.0, at_open)), way, 0.0), 0.0, 1.0);
    let exit = |&Course { exit, leaves_at_open, open, worst }: &Course| {
        let is_closed = g.and(is_called, g.not(leaves_at_open));
        let price = known(g, g.add(open, g.multiply(way, g.subtract(worst, open))));
        Exit {
            happens: g.or(is_closed, exit.happens),
            price: g.select(is_closed, price, exit.price),
            reason: g.select(is_closed, Reason::MarginCall.number(), exit.reason),
        }
    };
    courses.iter().map(exit).collect()
}
