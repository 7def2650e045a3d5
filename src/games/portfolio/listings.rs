//! What an asset's listing does to its orders: they wait on its holidays, and its delisting sells it.

use super::account::Account;
use super::actions::{Demand, Order};
use super::market::{DayMarket, Time, known};
use super::terms::FillAt;
use crate::sim::game::Reason;
use crate::sim::kernel::Mask;

/// The order of each asset that can be filled today, and whether one was for an asset that is not
/// listed. A new order replaces one that is waiting.
pub fn due_orders(account: &Account, market: &DayMarket, demand: Demand) -> (Vec<Order>, Mask) {
    let (g, mut corrected) = (account.g, account.g.mask(false));
    let due = |asset: usize| {
        let (given, status) = (Order::given(g, asset, demand), market.quotes[asset].status);
        let Some(listing) = &account.game.record.assets[asset].listing else { return given };
        let wants = g.or(given.has_units(g), g.unequal(given.weight, 0.0));
        corrected = g.or(corrected, g.and(wants, g.not(status.is_listed(Time::Seen))));
        // What `holds` of the bar on which `order` would be filled.
        let on_its_bar = |order: Order, holds: [Mask; 2]| {
            let is_later =
                g.or(g.mask(account.terms.fill == FillAt::NextOpen), order.is_conditional(g));
            Mask(g.select(is_later, holds[1].0, holds[0].0))
        };
        let (mut order, mut waits) = (given, g.mask(false));
        if listing.holidays.is_some() {
            Order::kept(g, |waiting| {
                order = given.or_else(g, given.is_given(g), waiting.only_if(g, market.is_unusual));
                waits =
                    on_its_bar(order, [Time::Seen, Time::Next].map(|time| status.is_closed(time)));
                order.only_if(g, waits)
            });
        }
        let is_listed = on_its_bar(order, [status.is_listed(Time::Seen), status.moves(g)]);
        order.only_if(g, g.and(is_listed, g.not(waits)))
    };
    (account.assets().map(due).collect(), corrected)
}

/// Closes each position whose last price is the one that was seen.
pub fn delist(account: &mut Account, market: &DayMarket) {
    let g = account.g;
    for (asset, quotes) in market
        .quotes
        .iter()
        .enumerate()
        .filter(|(_, quotes)| quotes.status.is_leaving != g.mask(false))
    {
        let (price, bar) = (known(g, quotes.close.at(Time::Seen)), market.bar.at(Time::Seen));
        let lots = g.select(quotes.status.is_leaving, g.negate(account.positions[asset].lots), 0.0);
        account.fill(asset, lots, account.occasion(price, bar, Reason::Delisted));
    }
}
