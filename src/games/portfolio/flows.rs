//! The money that comes and goes without an order: dividends, interest, deposits and withdrawals.

use std::sync::Arc;

use super::Portfolio;
use super::account::{Account, NUDGE};
use super::actions;
use super::market::DayMarket;
use crate::base::error::{Error, Result};
use crate::formats::document::Node;
use crate::formats::expr::Expr;
use crate::games::common::CEILING;
use crate::sim::formula::{Lowering, Names};
use crate::sim::game::{Fault, Game, Given, MOST, Order, Reason};
use crate::sim::kernel::{Builder, Id, Mask, Range};

/// Pays the next bar's dividend on each position, or charges it to a short one, and gives them.
pub fn dividends(account: &mut Account, market: &DayMarket) -> Vec<Id> {
    let g = account.g;
    let mut pay = |asset: usize| {
        let Some(per_unit) = market.quotes[asset].dividend else { return g.constant(0.0) };
        let paid = account.value_of(asset, account.positions[asset].lots, per_unit);
        account.cash = g.add(account.cash, paid);
        account.positions[asset].gain = g.add(account.positions[asset].gain, paid);
        paid
    };
    (0..market.quotes.len()).map(&mut pay).collect()
}

/// Pays or charges the next bar's interest, and gives it. Parts of a cent are carried forward, or a
/// small account would never earn any.
pub fn interest(account: &mut Account, market: &DayMarket, closes: &[Id]) -> Id {
    let (g, terms) = (account.g, account.terms);
    let borrows = terms.can_borrow() && !terms.borrow_rate.is_zero();
    if terms.cash_rate.value.is_zero() && !borrows {
        return g.constant(0.0);
    }
    let carried = g.state(0.0, Range::between(-1.0, 1.0));
    let mut due = g.add(
        carried.value,
        g.multiply(g.max(account.cash, 0.0), market.interest(&terms.cash_rate.value)),
    );
    if borrows {
        let parts = account.exposures(closes).into_iter();
        let debt =
            parts.fold(g.min(account.cash, 0.0), |debt, value| g.add(debt, g.min(value, 0.0)));
        due = g.add(due, g.multiply(debt, market.interest(&terms.borrow_rate)));
    }
    let paid = g.round_ties_even(within_ceiling(g, due));
    g.set(carried, g.subtract(within_ceiling(g, due), paid));
    account.cash = g.add(account.cash, paid);
    paid
}

/// NaN becomes the highest amount.
pub fn within_ceiling(g: &Builder, cents: Id) -> Id {
    g.max(g.min(cents, CEILING), -CEILING)
}

/// A deposit or a withdrawal that is asked for.
pub struct Asked {
    /// Whole cents, negative for a withdrawal.
    pub cents: Id,
    /// The part of a cent by which rounding has lowered that.
    pub rounding: Id,
}

impl Asked {
    /// `cents` are the `dollars` as they were rounded.
    fn new(g: &Builder, dollars: Id, cents: Id) -> Self {
        let rounding = g.max(g.min(g.subtract(g.multiply(dollars, 100.0), cents), 0.5), -0.5);
        Self { cents: within_ceiling(g, cents), rounding }
    }
}

/// A flow that counts from the beginning of its run would begin again with each span.
pub fn obstacle_to_spans((node, flow): &(Node, Expr)) -> Option<Error> {
    let name =
        ["start", "first", "day", "days_left"].into_iter().find(|name| flow.mentions(name))?;
    let problem = format!("reads `{name}`, which would begin anew in each span of --folds");
    Some(node.error(problem).help("leave out --folds, or write the flow with amounts and dates"))
}

/// Works out the expression `flow`, which reads `names`, and the fault of its being no number.
pub fn asked(
    g: &Builder,
    game: &Portfolio,
    (node, flow): &(Node, Expr),
    names: &dyn Names,
) -> Result<(Asked, Fault)> {
    let dollars = Lowering::new(g).expr(flow, names)?;
    let cents = dollars.to_units(g, 100);
    if g.graph().randoms > 0 {
        return Err(node.error("cannot call random()").help("only a strategy has luck of its own"));
    }
    let (place, record, rows) = (node.place.clone(), game.record.clone(), game.rows());
    let error = move |cents: f64, run, day| {
        let row = rows.filter(|rows| !rows.order.resamples()).map(|rows| {
            let later = if rows.order == Order::Rolling { run as usize } else { 0 };
            (rows.first + day) as usize + later
        });
        let date = row.map(|row| record.calendar.date(row)).filter(|date| !date.is_empty());
        let date = date.map_or(String::new(), |date| format!(", which is {date}"));
        let what = if cents.is_nan() { "not a number" } else { "infinite" };
        Error::failure(format!("`flow` is {what} on day {day} of run {run}{date}")).at(&place).help(
            "a window is NaN until it is full, and a column where its cell is empty or its file \
             has ended: end the dates before that with `to`, or give a value with if(…)",
        )
    };
    let when = g.not(g.at_most(g.abs(cents), f64::MAX));
    Ok((Asked::new(g, dollars.float, cents), Fault { when, value: cents, error: Arc::new(error) }))
}

/// Pays what the strategy withdraws, at the `prices` of that `bar`. `max` takes all that there is.
pub fn withdraw(account: &mut Account, (prices, bar): (&[Id], Id)) -> Payment {
    let (g, action) = (account.g, actions::withdraw(account.positions.len()));
    let asked = Given::Order(action).value(g);
    let dollars = g.subtract(0.0, g.min(asked, CEILING));
    let payment = pay(
        account,
        &Asked::new(g, dollars, g.round_ties_away(g.multiply(dollars, 100.0))),
        (prices, bar),
    );
    let moved = g.select(g.less(0.0, asked), payment.moved, 0.0);
    Payment { moved, fell_short: g.and(g.less(asked, MOST), payment.fell_short) }
}

/// What has come of a day's flow.
pub struct Payment {
    pub moved: Id,
    /// By more than rounding has taken so far: twelve withdrawals of a twelfth are no ruin.
    pub fell_short: Mask,
}

impl Payment {
    pub fn none(g: &Builder) -> Self {
        Self { moved: g.constant(0.0), fell_short: g.mask(false) }
    }
}

/// Makes the deposit or the withdrawal. What must be sold goes at the `closes` of that `bar`.
pub fn pay(account: &mut Account, flow: &Asked, (closes, bar): (&[Id], Id)) -> Payment {
    let (g, asked) = (account.g, flow.cents);
    if g.range(asked).low >= 0.0 {
        account.cash = g.add(account.cash, asked);
        return Payment { moved: asked, fell_short: g.mask(false) };
    }
    let wanted = g.max(g.negate(asked), 0.0);
    let lacking = g.max(g.subtract(wanted, g.max(account.cash, 0.0)), 0.0);
    let sell = |account: &mut Account, lots: &[Id]| {
        for asset in account.assets() {
            let occasion = account.occasion(closes[asset], bar, Reason::Withdrawal);
            account.fill(asset, g.subtract(0.0, lots[asset]), occasion);
        }
    };
    let (in_proportion, mut trial) = (in_proportion(account, lacking, closes), account.clone());
    sell(&mut trial, &in_proportion);
    let is_raised = g.at_most(lacking, g.subtract(trial.cash, account.cash));
    let is_wanted = g.less(0.0, wanted);
    let is_enough = g.and(is_raised, g.at_most(wanted, trial.worth(closes)));
    let lots = |asset: usize| {
        g.select(
            is_wanted,
            g.select(is_enough, in_proportion[asset], account.positions[asset].lots),
            0.0,
        )
    };
    let lots = Vec::from_iter(account.assets().map(lots));
    sell(account, &lots);
    let is_cut = g.and(is_wanted, g.and(g.not(is_enough), g.less(account.cash, wanted)));
    let moved = g.select(is_cut, g.negate(g.max(account.cash, 0.0)), asked);
    account.cash = g.add(account.cash, moved);
    // What the roundings have taken, less what has gone unpaid.
    let excess = g.state(0.0, Range::ANY);
    let next = g.add(g.add(excess.value, flow.rounding), g.subtract(asked, moved));
    g.set(excess, next);
    let fell_short = g.and(is_cut, g.or(g.less(next, -1e-3), g.less(account.cash, 0.0)));
    Payment { moved, fell_short }
}

/// The fewest lots of each long position that raise its share of `lacking`, after costs.
fn in_proportion(account: &Account, lacking: Id, closes: &[Id]) -> Vec<Id> {
    let (g, terms) = (account.g, account.terms);
    let longs =
        Vec::from_iter(account.exposures(closes).into_iter().map(|value| g.max(value, 0.0)));
    let all = longs.iter().fold(g.constant(0.0), |sum, &value| g.add(sum, value));
    let lots = |asset: usize| {
        let share = g.ceil(g.multiply(g.divide(lacking, NUDGE), g.divide(longs[asset], all)));
        let value = g.ceil(g.divide(g.add(share, terms.fee), (1.0 - terms.fee_rate) * NUDGE));
        let each =
            g.multiply(account.lot_value(asset, closes[asset]), (1.0 - terms.slippage) * NUDGE);
        let lots = g.min(g.ceil(g.divide(value, each)), account.positions[asset].lots);
        g.select(g.less(0.0, share), lots, 0.0)
    };
    account.assets().map(lots).collect()
}
