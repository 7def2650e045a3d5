//! What a strategy may order, and how its orders are filled.

use super::account::{Account, NUDGE, Occasion};
use super::asset::Lot;
use super::record::Record;
use crate::sim::game::{Action, Given, Kind, Reason};
use crate::sim::kernel::{Builder, Id, Mask, Op, Range};

/// What can be done with one asset.
#[derive(Clone, Copy)]
pub enum Order {
    Weight,
    Buy,
    Sell,
    Invest,
    StopLoss,
    TakeProfit,
}

impl Order {
    pub const ALL: [Self; 6] =
        [Self::Weight, Self::Buy, Self::Sell, Self::Invest, Self::StopLoss, Self::TakeProfit];
    pub const NAMES: [&str; 6] = ["weight", "buy", "sell", "invest", "stop_loss", "take_profit"];

    /// Its place among the game's actions.
    pub fn action(self, asset: usize) -> usize {
        asset * Self::NAMES.len() + self as usize
    }

    pub fn amount(self, g: &Builder, asset: usize) -> Id {
        Given::Order(self.action(asset)).value(g)
    }
}

pub fn actions(record: &Record) -> Vec<Action> {
    let any = Range::between(f64::MIN, f64::MAX).or_nan();
    let action = |asset, order| {
        let name = record.qualified(asset, order);
        match order {
            "buy" | "sell" => Action::new(&name, Kind::Number),
            "invest" => Action::new(&name, Kind::Money),
            _ => Action { allowed: any, default: f64::NAN, ..Action::new(&name, Kind::Number) },
        }
    };
    record.assets.iter().flat_map(|asset| Order::NAMES.map(|order| action(asset, order))).collect()
}

/// An asset's orders, in lots.
struct Wish {
    occasion: Occasion,
    /// The position that was asked for, leaving out the costs of a weight.
    lots: Id,
    /// What is left of the present position on the way there.
    kept: Id,
    has_weight: Mask,
    /// The cents that the weight stands for, without its sign.
    budget: Id,
    has_units: Mask,
    is_beyond_limits: Mask,
}

/// Fills the day's orders at `prices`, and says whether one had to be changed.
pub fn fill(account: &mut Account, prices: &[Id], bar: Id) -> Mask {
    let (g, terms) = (account.g, account.terms);
    let worth = account.exposures(prices).into_iter().fold(account.cash, |sum, it| g.add(sum, it));
    let worth = g.max(worth, 0.0);
    let wish = |asset| {
        Wish::new(account, asset, worth, account.occasion(prices[asset], bar, Reason::Order))
    };
    let wishes = Vec::from_iter(account.assets().map(wish));
    // Costs alone may cut weights that add up to the limit, and that is no fault of the strategy's.
    let mut asks_too_much = g.mask(false);
    if wishes.len() > 1 {
        let value = |asset: usize| {
            g.multiply(g.abs(wishes[asset].lots), account.lot_value(asset, prices[asset]))
        };
        let asked = account.assets().map(value).fold(g.constant(0.0), |sum, it| g.add(sum, it));
        asks_too_much = g.less(g.multiply(worth, terms.leverage * (1.0 + 1e-9)), asked);
    }
    let held = Vec::from_iter(account.positions.iter().map(|position| position.lots));
    // A lone long position either shrinks or grows, so one fill does for both.
    let is_one_fill = wishes.len() == 1 && !terms.short;
    for (asset, wish) in wishes.iter().enumerate().filter(|_| !is_one_fill) {
        account.fill(asset, g.subtract(wish.kept, held[asset]), wish.occasion);
    }
    let mut corrected = g.mask(false);
    for (asset, wish) in wishes.iter().enumerate() {
        let mut occasion = wish.occasion;
        if terms.short {
            // An order that turns a position round pays for one order.
            occasion.flat_fee = g.select(g.equal(wish.kept, held[asset]), occasion.flat_fee, 0.0);
        }
        let asked = wish.increase(account, asset, occasion);
        let added = g.min(asked, account.most_lots(asset, prices, occasion));
        let change = match terms.short {
            true => g.apply(Op::CopySign, &[added, wish.lots]),
            false if is_one_fill => g.add(g.subtract(wish.kept, held[asset]), added),
            false => added,
        };
        account.fill(asset, change, occasion);
        let is_cut = g.unequal(account.positions[asset].lots, wish.lots);
        let faults = [
            wish.is_beyond_limits,
            g.and(wish.has_units, g.or(wish.has_weight, is_cut)),
            g.and(asks_too_much, g.less(added, asked)),
        ];
        corrected = faults.into_iter().fold(corrected, |any, fault| g.or(any, fault));
    }
    corrected
}

impl Wish {
    fn new(account: &Account, asset: usize, worth: Id, occasion: Occasion) -> Self {
        let (g, terms, held) = (account.g, account.terms, account.positions[asset].lots);
        let [asked, buy, sell, invest] =
            [Order::Weight, Order::Buy, Order::Sell, Order::Invest].map(|it| it.amount(g, asset));
        let least = if terms.short { -terms.leverage } else { 0.0 };
        let weight = g.max(least, g.min(terms.leverage, asked));
        let has_weight = g.equal(asked, asked);
        let mut by_weight = g.floor(g.multiply(
            worth,
            g.multiply(account.size(weight), account.lots_a_cent(asset, occasion.quote)),
        ));
        if terms.short {
            by_weight = g.apply(Op::CopySign, &[by_weight, weight]);
        }
        let cents = g.floor(g.multiply(g.min(invest, 1e50), 100.0 * NUDGE));
        let invested =
            g.select(g.less(0.0, invest), account.lots_within(asset, cents, 1.0, occasion), 0.0);
        let [buy, sell] = [buy, sell].map(|units| whole_lots(g, units, account.lot(asset)));
        let units = g.subtract(g.add(buy, invested), sell);
        let lots = g.select(has_weight, by_weight, g.add(held, units));
        Self {
            occasion,
            lots,
            kept: g.max(g.min(lots, g.max(held, 0.0)), g.min(held, 0.0)),
            has_weight,
            budget: g.multiply(worth, g.multiply(account.size(weight), NUDGE)),
            has_units: g.unequal(units, 0.0),
            is_beyond_limits: g.unequal(weight, asked),
        }
    }

    /// The lots to add to what is kept, without their sign.
    fn increase(&self, account: &Account, asset: usize, occasion: Occasion) -> Id {
        let (g, kept) = (account.g, account.size(self.kept));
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

fn whole_lots(g: &Builder, units: Id, lot: Lot) -> Id {
    let per_unit = if lot.size() == 1.0 { 1.0 } else { NUDGE / lot.size() };
    g.floor(g.multiply(g.min(units, 1e60), per_unit))
}
