//! From a strategy's order to the value of an action: rounded for its kind, and within its limits.

use super::ledger::{Ledger, TOLERANCE, in_cents, rounded_down};
use super::parts::FileAction;
use super::scope::Scope;
use crate::base::error::{Error, Result};
use crate::base::money;
use crate::formats::expr::Expr;
use crate::games::common::CEILING;
use crate::sim::formula::Number;
use crate::sim::game::{self, Amounts, Given, Kind, Role};
use crate::sim::kernel::{Id, Mask, Range};

/// The game's actions, with the bets first.
pub struct Orders {
    pub actions: Vec<game::Action>,
    /// The number of each that is a count, and its amount within its limits.
    pub counts: Vec<(usize, Id)>,
    /// Of those that are no bets.
    pub amounts: Vec<Amounts>,
}

impl Orders {
    /// Corrects the orders for the `own` actions, which come after those of the `bets`. They are all 0
    /// unless the strategy `is_asked`.
    pub fn take(
        bets: Vec<game::Action>,
        own: &[FileAction],
        is_asked: Mask,
        (rules, today): (&Scope, &mut Scope),
        ledger: &mut Ledger,
    ) -> Result<Self> {
        let (g, mut orders) =
            (today.g, Self { actions: bets, counts: Vec::new(), amounts: Vec::new() });
        for action in own {
            let number = orders.actions.len();
            let amount = action.play(
                g.select(is_asked, Given::Order(number).value(g), 0.0),
                today,
                ledger,
            )?;
            orders.counts.extend((action.kind == Kind::Count).then_some((number, amount)));
            orders.amounts.push(match action.kind {
                Kind::Number => Amounts::Any,
                _ => Amounts::Steps { played: amount, step: 1.0 },
            });
            orders.actions.push(action.declared(rules)?);
        }
        Ok(orders)
    }
}

impl FileAction {
    /// As in every game, money and counts cannot be negative, unless a `least` says how far.
    fn takes_negative(&self) -> bool {
        self.kind == Kind::Number || self.least.is_some()
    }

    /// As strategies know it.
    fn declared(&self, rules: &Scope) -> Result<game::Action> {
        let mut action = game::Action::new(&self.name.text, self.kind);
        if self.takes_negative() {
            action.allowed = Range::between(-f64::MAX, f64::MAX);
        }
        if let Some(default) = &self.default {
            action.default = money::to_f64(&rules.constant(default)?);
            if action.default < action.allowed.low {
                let error = Error::input("this action cannot be negative").at(&default.place);
                return Err(error.help("give 0 or more, or give the action a `least`"));
            }
        }
        Ok(action)
    }

    /// Corrects `order`, and gives the action's name that value, which it also returns.
    fn play(&self, order: Id, scope: &mut Scope, ledger: &mut Ledger) -> Result<Id> {
        let g = scope.g;
        let is_ordered = g.unequal(order, 0.0);
        let mut limit = |key, expr: &Option<Expr>| -> Result<Option<Number>> {
            let Some(expr) = expr else { return Ok(None) };
            let limit = scope.value_where(is_ordered, expr)?;
            ledger.require_number(key, expr, limit.nearest, is_ordered);
            Ok(Some(limit))
        };
        let (least, most) = (limit("least", &self.least)?, limit("most", &self.most)?);
        let (wish, least, most) = match self.kind {
            Kind::Money => (
                g.round_ties_even(g.multiply(order, 100.0)),
                least.map(|least| g.ceil(g.subtract(in_cents(g, least).nearest, TOLERANCE))),
                most.map(|most| rounded_down(g, in_cents(g, most))),
            ),
            Kind::Count => (
                if self.is_flag { g.flag(is_ordered) } else { g.floor(order) },
                least.map(|least| g.ceil(least.nearest)),
                most.map(|most| g.floor(most.nearest)),
            ),
            _ => (order, least.map(|least| least.nearest), most.map(|most| most.nearest)),
        };
        let (lowest, highest) = match self.kind {
            _ if self.is_flag => (0.0, 1.0),
            Kind::Number => (-f64::MAX, f64::MAX),
            _ => (if self.takes_negative() { -CEILING } else { 0.0 }, CEILING),
        };
        let least = least.map_or(g.constant(lowest), |least| g.max(least, lowest));
        let most = most.map_or(g.constant(highest), |most| g.min(most, highest));
        let is_open = self.open_name().map_or(g.mask(true), |name| scope.get(&name).truth(g));
        let is_possible = g.and(g.and(is_ordered, is_open), g.at_most(least, most));
        let amount = g.add(g.select(is_possible, g.min(g.max(wish, least), most), 0.0), 0.0);
        ledger.correct(g.and(is_ordered, g.unequal(amount, wish)));
        ledger.trace(&self.name.text, self.kind, Role::Position, ledger.over_turns(amount));
        let value = match self.kind {
            Kind::Money => Number::in_units(g, amount, 100),
            Kind::Count => Number::whole(g, amount),
            _ => Number::inexact(amount),
        };
        scope.set(&self.name.text, value);
        Ok(amount)
    }
}
