//! What a strategy may order.

use super::gaps;
use super::record::JoinedAssets;
use super::terms::Terms;
use crate::base::error::Error;
use crate::sim::game::{Action, Given, Kind, OrderRanges};
use crate::sim::kernel::{Builder, Id, Mask, Range};

/// What can be done with one asset.
#[derive(Clone, Copy)]
pub enum AssetOrder {
    Weight,
    Buy,
    Sell,
    Invest,
    StopLoss,
    TakeProfit,
    Limit,
    Trigger,
}

impl AssetOrder {
    pub const ALL: [Self; 8] = [
        Self::Weight,
        Self::Buy,
        Self::Sell,
        Self::Invest,
        Self::StopLoss,
        Self::TakeProfit,
        Self::Limit,
        Self::Trigger,
    ];
    pub const NAMES: [&str; 8] =
        ["weight", "buy", "sell", "invest", "stop_loss", "take_profit", "limit", "trigger"];

    /// Its place among the game's actions.
    pub fn action(self, asset: usize) -> usize {
        asset * Self::NAMES.len() + self as usize
    }

    /// What the strategy gives for it today.
    pub fn amount(self, g: &Builder, asset: usize) -> Id {
        Given::Order(self.action(asset)).value(g)
    }
}

/// The game's actions: every order, for each asset in turn, and then `withdraw`. That is refused if
/// the flow `withdraws` already, or if the history lacks a bar.
pub fn actions(record: &JoinedAssets, terms: &Terms, withdraws: bool) -> Vec<Action> {
    let level = |name: &str| Action {
        allowed: Range::between(f64::MIN, f64::MAX).or_nan(),
        default: f64::NAN,
        ..Action::new(name, Kind::Number)
    };
    let action = |asset, order| {
        let name = record.qualified(asset, order);
        match order {
            "buy" | "sell" => Action::new(&name, Kind::Number),
            "invest" => Action::new(&name, Kind::Money),
            "weight" if !terms.is_short_chosen => Action {
                allowed: Range::between(0.0, f64::MAX).or_nan(),
                if_negative: Some(
                    "a negative weight is a short position: set rules.short=true to allow it, or \
                     rules.short=false to hold nothing in its place",
                ),
                ..level(&name)
            },
            "limit" | "trigger" => {
                Action { allowed: Range::between(0.0, f64::MAX).or_nan(), ..level(&name) }
            }
            _ => level(&name),
        }
    };
    let twice = || {
        Error::input("this strategy withdraws, and so does the scenario's `flow`").help(
            "play it in the scenario `spending`, or take the flow out with --set rules.flow=0",
        )
    };
    let refusal = withdraws.then(twice).or_else(|| gaps::missed_withdrawal(record));
    let mut withdraw = Action { takes_max: true, ..Action::new("withdraw", Kind::Money) };
    if refusal.is_some() {
        withdraw = Action { allowed: Range::of(0.0), refusal, ..withdraw };
    }
    let orders =
        record.assets.iter().flat_map(|asset| AssetOrder::NAMES.map(|order| action(asset, order)));
    orders.chain([withdraw]).collect()
}

/// The place of `withdraw` among the actions of a game of so many `assets`.
pub fn withdraw(assets: usize) -> usize {
    assets * AssetOrder::NAMES.len()
}

/// The parts of a day that some order may call for. Over hundreds of assets, the others would take
/// most of the time of making its graph.
#[derive(Clone, Copy)]
pub struct Demand {
    pub withdrawals: bool,
    /// Orders for units or for dollars, and not for a weight.
    pub units: bool,
    /// Limit orders and stop orders.
    pub conditions: bool,
    /// Stop-losses and take-profits.
    pub stops: bool,
    /// The list of the day's fills.
    pub trades: bool,
}

impl Demand {
    pub const ALL: Self =
        Self { withdrawals: true, units: true, conditions: true, stops: true, trades: true };

    /// Of strategies that give only the actions that are `ordered`.
    pub fn of(ordered: &[bool], assets: usize, is_traced: bool) -> Self {
        let any = |orders: &[AssetOrder]| {
            (0..assets).any(|asset| orders.iter().any(|order| ordered[order.action(asset)]))
        };
        Self {
            withdrawals: ordered[withdraw(assets)],
            units: any(&[AssetOrder::Buy, AssetOrder::Sell, AssetOrder::Invest]),
            conditions: any(&[AssetOrder::Limit, AssetOrder::Trigger]),
            stops: any(&[AssetOrder::StopLoss, AssetOrder::TakeProfit]),
            trades: is_traced,
        }
    }
}

/// What is to be traded of one asset. The weight, the limit and the trigger are NaN where there is none.
#[derive(Clone, Copy)]
pub struct Order {
    pub weight: Id,
    pub buy: Id,
    pub sell: Id,
    pub invest: Id,
    pub limit: Id,
    pub trigger: Id,
}

impl Order {
    const NONE: [f64; 6] = [f64::NAN, 0.0, 0.0, 0.0, f64::NAN, f64::NAN];

    /// The strategy's of today.
    pub fn given(g: &Builder, asset: usize, demand: Demand) -> Self {
        use AssetOrder::{Buy, Invest, Limit, Sell, Trigger, Weight};
        let amount = |part: AssetOrder| match part {
            Buy | Sell | Invest if !demand.units => g.constant(0.0),
            Limit | Trigger if !demand.conditions => g.constant(f64::NAN),
            _ => part.amount(g, asset),
        };
        Self::of([Weight, Buy, Sell, Invest, Limit, Trigger].map(amount))
    }

    pub fn none(g: &Builder) -> Self {
        Self::of(Self::NONE.map(|part| g.constant(part)))
    }

    /// One that is kept in new states, which start with none.
    pub fn kept(g: &Builder, next: impl FnOnce(Self) -> Self) -> Self {
        let states = Self::NONE.map(|part| g.state(part, Range::ANY));
        let kept = Self::of(states.map(|state| state.value));
        states.into_iter().zip(next(kept).parts()).for_each(|(state, next)| g.set(state, next));
        kept
    }

    fn of([weight, buy, sell, invest, limit, trigger]: [Id; 6]) -> Self {
        Self { weight, buy, sell, invest, limit, trigger }
    }

    fn parts(self) -> [Id; 6] {
        [self.weight, self.buy, self.sell, self.invest, self.limit, self.trigger]
    }

    /// This one where `holds`, and elsewhere the `other`.
    pub fn or_else(self, g: &Builder, holds: Mask, other: Self) -> Self {
        let (own, other) = (self.parts(), other.parts());
        Self::of(std::array::from_fn(|part| g.select(holds, own[part], other[part])))
    }

    pub fn only_if(self, g: &Builder, holds: Mask) -> Self {
        self.or_else(g, holds, Self::none(g))
    }

    pub fn is_given(self, g: &Builder) -> Mask {
        g.or(g.equal(self.weight, self.weight), self.has_units(g))
    }

    pub fn has_units(self, g: &Builder) -> Mask {
        [self.buy, self.sell, self.invest]
            .into_iter()
            .fold(g.mask(false), |any, part| g.or(any, g.less(0.0, part)))
    }

    /// Whether it waits for a price within the next bar.
    pub fn is_conditional(self, g: &Builder) -> Mask {
        g.or(g.less(0.0, self.limit), g.less(0.0, self.trigger))
    }
}

/// What adds up to the limit, but for the errors of floats, is within it.
pub const LEEWAY: f64 = 1.0 + 1e-9;

/// Whether the sizes of the weights within `ranges` may add up to more than the leverage.
pub fn may_exceed_leverage(ranges: &OrderRanges, assets: usize, terms: &Terms) -> bool {
    let size = |asset| {
        let Range { low, high, .. } = ranges.amounts[AssetOrder::Weight.action(asset)];
        high.max(if terms.short { -low } else { 0.0 }).max(0.0)
    };
    (0..assets).map(size).sum::<f64>() > terms.leverage * LEEWAY
}
