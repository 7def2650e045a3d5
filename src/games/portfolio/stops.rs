//! Stop-losses and take-profits, which close a position within a bar.

use super::account::{Account, Occasion, Position};
use super::market::{Market, Time, known};
use super::orders::Order;
use crate::sim::game::Reason;

/// Takes the day's new levels, once its orders are filled, and then plays the next bar.
pub fn play(account: &mut Account, morning: &[Position], market: &Market) {
    let g = account.g;
    for (asset, quotes) in market.quotes.iter().enumerate() {
        let Position { lots, stop_loss, take_profit, .. } = account.positions[asset];
        let was_closed = g.and(g.unequal(morning[asset].lots, 0.0), g.equal(lots, 0.0));
        let level = |order: Order, standing| {
            let given = order.amount(g, asset);
            g.select(g.and(g.equal(given, given), g.not(was_closed)), g.max(given, 0.0), standing)
        };
        let (stop_loss, take_profit) =
            (level(Order::StopLoss, stop_loss), level(Order::TakeProfit, take_profit));
        account.positions[asset] = Position { stop_loss, take_profit, ..account.positions[asset] };

        let [mut open, high, low] =
            [quotes.open, quotes.high, quotes.low].map(|it| known(g, it.at(Time::Next)));
        if !account.game.record.assets[asset].has_open() {
            // The bar is taken to start as near to the last close as its range allows.
            open = g.max(low, g.min(high, known(g, quotes.close.at(Time::Seen))));
        }
        let is_short = g.less(lots, 0.0);
        let is_long = if account.terms.short { g.not(is_short) } else { g.mask(true) };
        let touched = |level, is_below| {
            let falls = g.and(is_below, g.at_most(low, level));
            let is_touched = g.or(falls, g.and(g.not(is_below), g.at_most(level, high)));
            (
                g.and(g.less(0.0, level), is_touched),
                g.select(is_below, g.min(open, level), g.max(open, level)),
            )
        };
        let ((stops, stop_price), (takes, take_price)) =
            (touched(stop_loss, is_long), touched(take_profit, g.not(is_long)));
        let (quote, bar) = (g.select(stops, stop_price, take_price), market.bar.at(Time::Next));
        let reason = g.select(stops, Reason::StopLoss.number(), Reason::TakeProfit.number());
        let occasion = Occasion { reason, ..account.occasion(quote, bar, Reason::StopLoss) };
        account.fill(asset, g.select(g.or(stops, takes), g.negate(lots), 0.0), occasion);
    }
}
