//! How orders are filled.

use super::account::{Account, NUDGE, Occasion};
use super::actions::{LEEWAY, Order};
use super::asset::Lot;
use crate::sim::game::Reason;
use crate::sim::kernel::{Builder, Id, Mask, Op};

/// An asset's orders, in lots.
struct Wish {
    occasion: Occasion,
    /// The position that was asked for, leaving out the costs of a weight.
    lots: Id,
    /// The same, even if the change is too petty to make.
    asked: Id,
    /// What is left of the present position on the way there.
    kept: Id,
    has_weight: Mask,
    /// The cents that the weight stands for, without its sign.
    budget: Id,
    has_units: Mask,
    is_beyond_limits: Mask,
}

/// Fills an order for each asset at its one of `prices`, and says whether one had to be changed. Where
/// they are not filled `at_once`, no purchase can count on the money from a sale.
pub fn fill(
    account: &mut Account,
    orders: &[Order],
    (prices, bar): (&[Id], Id),
    at_once: bool,
) -> Mask {
    let (g, terms) = (account.g, account.terms);
    let worth =
        g.max(account.sum([account.cash].into_iter().chain(account.exposures(prices))), 0.0);
    let weights = weights_within_limit(account, orders);
    let wish = |asset: usize| {
        let limit = (!at_once).then_some(orders[asset].limit);
        let occasion = Occasion { limit, ..account.occasion(prices[asset], bar, Reason::Order) };
        Wish::new(account, asset, (orders[asset], weights[asset]), worth, occasion)
    };
    let mut wishes = Vec::from_iter(account.assets().map(wish));
    let held = Vec::from_iter(account.positions.iter().map(|position| position.lots));
    // Without an order nothing is filled. Saying so lets all this drop out of a day that has none.
    let (are_given, cash) =
        (Vec::from_iter(orders.iter().map(|order| order.is_given(g))), account.cash);
    // A lone long position either shrinks or grows, so one fill does for both.
    let is_one_fill = wishes.len() == 1 && !terms.short;
    for (asset, wish) in wishes.iter_mut().enumerate().filter(|_| !is_one_fill) {
        account.fill(
            asset,
            g.select(are_given[asset], g.subtract(wish.kept, held[asset]), 0.0),
            wish.occasion,
        );
        if terms.short {
            // An order that turns a position round pays for one order.
            let has_paid = g.unequal(wish.kept, held[asset]);
            wish.occasion.flat_fee = g.select(has_paid, 0.0, wish.occasion.flat_fee);
        }
    }
    let is_held_back = !at_once && wishes.len() > 1 && !terms.short;
    let after_sales = account.cash;
    account.cash = if is_held_back { cash } else { after_sales };
    let (increases, mut corrected) = increases(account, &wishes, worth, prices);

    // The allowances of the assets from each one on, and of those that have been filled.
    let mut to_come = vec![g.constant(0.0); wishes.len() + 1];
    for asset in account.assets().rev() {
        to_come[asset] = g.add(account.allowance(asset, prices[asset]), to_come[asset + 1]);
    }
    let mut filled = g.constant(0.0);
    for (asset, wish) in wishes.iter().enumerate() {
        let room = account.room(g.add(filled, to_come[asset]));
        let added = g.min(increases[asset], account.most_lots(asset, room, wish.occasion));
        let change = match terms.short {
            true => g.apply(Op::CopySign, &[added, wish.lots]),
            false if is_one_fill => g.add(g.subtract(wish.kept, held[asset]), added),
            false => added,
        };
        account.fill(asset, g.select(are_given[asset], change, 0.0), wish.occasion);
        filled = g.add(filled, account.allowance(asset, prices[asset]));
        let is_cut = g.less(added, increases[asset]);
        let is_changed = g.and(wish.has_units, g.or(wish.has_weight, is_cut));
        corrected = g.or(corrected, g.or(wish.is_beyond_limits, is_changed));
    }
    let is_any_given =
        are_given.into_iter().fold(g.mask(false), |any, is_given| g.or(any, is_given));
    if is_held_back {
        account.cash =
            g.select(is_any_given, g.add(account.cash, g.subtract(after_sales, cash)), cash);
    }
    g.and(is_any_given, corrected)
}

/// Each asset's weight, or NaN. Weights that add up to more than the leverage are cut in proportion.
fn weights_within_limit(account: &Account, orders: &[Order]) -> Vec<Id> {
    let (g, leverage) = (account.g, account.terms.leverage);
    let between = |asset: usize, most: f64| {
        let least = if account.terms.short { -most } else { 0.0 };
        g.max(least, g.min(most, orders[asset].weight))
    };
    if account.positions.len() == 1 {
        return vec![between(0, leverage)];
    }
    let weights = Vec::from_iter(account.assets().map(|asset| between(asset, 1e100)));
    let size = |&weight: &Id| g.select(g.equal(weight, weight), account.size(weight), 0.0);
    let times_over = g.divide(account.sum(weights.iter().map(size)), leverage);
    let divisor = g.select(g.less(LEEWAY, times_over), times_over, 1.0);
    weights.into_iter().map(|weight| g.divide(weight, divisor)).collect()
}

/// The lots that each wish adds to what it keeps, and whether they were cut. Where together they ask
/// for more than the leverage allows, each gets its share of the room.
fn increases(account: &Account, wishes: &[Wish], worth: Id, prices: &[Id]) -> (Vec<Id>, Mask) {
    let g = account.g;
    let asked =
        Vec::from_iter(account.assets().map(|asset| wishes[asset].increase(account, asset)));
    if wishes.len() == 1 {
        return (asked, g.mask(false));
    }
    let value = |asset: usize, lots| g.multiply(lots, account.lot_value(asset, prices[asset]));
    // Costs alone may cut weights that add up to the limit, and that is no fault of the strategy's.
    let wished =
        account.sum(account.assets().map(|asset| value(asset, g.abs(wishes[asset].asked))));
    let all = account.sum(account.assets().map(|asset| value(asset, asked[asset])));
    let limit = g.multiply(worth, account.terms.leverage * LEEWAY);
    let is_too_much = g.and(g.less(limit, wished), g.less(0.0, all));
    let room_per_cent = g.divide(account.room(account.allowances(prices)), g.max(all, 1e-30));
    let within_share = |asset: usize| {
        let share = g.multiply(value(asset, asked[asset]), room_per_cent);
        let fitting = account.most_lots(asset, share, wishes[asset].occasion);
        g.select(is_too_much, g.min(fitting, asked[asset]), asked[asset])
    };
    (account.assets().map(within_share).collect(), is_too_much)
}

impl Wish {
    fn new(
        account: &Account,
        asset: usize,
        (order, weight): (Order, Id),
        worth: Id,
        occasion: Occasion,
    ) -> Self {
        let (g, terms, held) = (account.g, account.terms, account.positions[asset].lots);
        let Order { weight: asked, buy, sell, invest, .. } = order;
        let has_weight = g.equal(asked, asked);
        let mut by_weight = g.floor(g.multiply(
            worth,
            g.multiply(account.size(weight), account.lots_a_cent(asset, occasion.quote)),
        ));
        if terms.short {
            by_weight = g.apply(Op::CopySign, &[by_weight, weight]);
        }
        let is_petty = is_petty(account, asset, weight, by_weight, occasion.quote);
        let cents = g.floor(g.multiply(g.min(invest, 1e50), 100.0 * NUDGE));
        let invested =
            g.select(g.less(0.0, invest), account.lots_within(asset, cents, 1.0, occasion), 0.0);
        let [buy, sell] = [buy, sell].map(|units| whole_lots(g, units, account.lot(asset)));
        let units = g.subtract(g.add(buy, invested), sell);
        let by_units = g.add(held, units);
        let lots = g.select(has_weight, g.select(is_petty, held, by_weight), by_units);
        let sells_too_much = if terms.short { g.mask(false) } else { g.less(lots, 0.0) };
        Self {
            occasion,
            lots,
            asked: g.select(has_weight, by_weight, by_units),
            kept: g.max(g.min(lots, g.max(held, 0.0)), g.min(held, 0.0)),
            has_weight,
            budget: g.multiply(worth, g.multiply(account.size(weight), NUDGE)),
            has_units: g.unequal(units, 0.0),
            is_beyond_limits: g.or(g.unequal(weight, asked), sells_too_much),
        }
    }

    /// The lots to add to what is kept, without their sign.
    fn increase(&self, account: &Account, asset: usize) -> Id {
        let (g, kept, occasion) = (account.g, account.size(self.kept), self.occasion);
        let without_costs = g.max(g.subtract(account.size(self.lots), kept), 0.0);
        if !account.terms.has_costs() {
            return without_costs;
        }
        let budget =
            g.subtract(self.budget, g.multiply(kept, account.lot_value(asset, occasion.quote)));
        let with_costs = g.min(account.lots_within(asset, budget, 1.0, occasion), without_costs);
        g.select(self.has_weight, with_costs, without_costs)
    }
}

/// Whether going to `lots`, as `weight` asks, would only trim an open position by less than a cent,
/// or by no more than fees account for: its own, or its share of one fee for every asset.
fn is_petty(account: &Account, asset: usize, weight: Id, lots: Id, price: Id) -> Mask {
    let (g, held) = (account.g, account.positions[asset].lots);
    let change = g.multiply(g.abs(g.subtract(lots, held)), account.lot_value(asset, price));
    let mut least = g.constant(1.0);
    if account.terms.has_costs() {
        let fees = g.max(g.multiply(account.size(weight), account.positions.len() as f64), 1.0);
        // Rounding adds up to a cent to each.
        least = g.multiply(fees, account.terms.fee + 1.0);
    }
    g.and(g.less(0.0, g.multiply(lots, held)), g.less(g.multiply(change, NUDGE), least))
}

fn whole_lots(g: &Builder, units: Id, lot: Lot) -> Id {
    let per_unit = if lot.size() == 1.0 { 1.0 } else { NUDGE / lot.size() };
    g.floor(g.multiply(g.min(units, 1e60), per_unit))
}
