//! The day of `portfolio`, as a graph: a withdrawal, orders, dividends, stops, interest, the flow, and
//! then the worth.

use std::sync::Arc;

use super::account::{AMOUNTS, Account, Turnover};
use super::actions::{Demand, Order};
use super::fields::{FlowNames, Situation};
use super::flows::Payment;
use super::market::{BarPair, DayMarket, Quotes, Time, known};
use super::record::JoinedAssets;
use super::terms::{FillAt, Terms};
use super::{Portfolio, conditional, figures, flows, listings, orders, stops, timing};
use crate::base::error::Result;
use crate::base::limits;
use crate::games::common::CEILING;
use crate::sim::game::{Draw, End, Fault, GameGraph, Kind, Role, TraceColumn, Trade};
use crate::sim::kernel::{Builder, Id, Mask, Range};

/// The cash changes by the sales, less the purchases and the fees, plus the interest, the flow and
/// any dividends. The worth is the cash and the values.
pub fn columns(record: &JoinedAssets, terms: &Terms) -> Vec<TraceColumn> {
    let mut columns = vec![
        TraceColumn::money("purchases", Role::Cost),
        TraceColumn::money("sales", Role::Flow),
        TraceColumn::money("fees", Role::Cost),
        TraceColumn::money("interest", Role::Flow),
        TraceColumn::money(TraceColumn::FLOW, Role::Flow),
        TraceColumn::money("staked", Role::Stake),
    ];
    columns.extend(record.has_dividends().then(|| TraceColumn::money("dividends", Role::Flow)));
    columns.extend(
        terms
            .rising_prices()
            .map(|_| TraceColumn::new(TraceColumn::PRICE_LEVEL, Kind::Number, Role::Position)),
    );
    for asset in &record.assets {
        let parts = [("units", Kind::Number), ("close", Kind::Number), ("value", Kind::Money)];
        let column =
            |(name, kind)| TraceColumn::new(&record.qualified(asset, name), kind, Role::Position);
        columns.extend(parts.map(column));
    }
    columns.push(TraceColumn::new("date", Kind::Text, Role::Position));
    TraceColumn::ledger(columns)
}

/// The bars before a run's first that fill its windows. Rolling runs start later and later, and
/// all get as many as the longest window can use. A flow reads a day's later bar, so it needs one more.
fn warm_up(game: &Portfolio, day_limit: u32) -> u32 {
    let later = game.rows.most_runs(day_limit).map_or(0, |runs| runs - 1);
    game.rows.first
        + u32::from(game.terms.flow.is_some())
        + later.min(limits::WINDOW_DAYS.into()) as u32
}

fn prices(g: &Builder, market: &DayMarket, series: fn(&Quotes) -> BarPair, time: Time) -> Vec<Id> {
    market.quotes.iter().map(|quotes| known(g, series(quotes).at(time))).collect()
}

/// A day up to its last fill before the close.
struct Trading<'a> {
    withdrawal: Payment,
    /// Whether that has taken every position and left no debt.
    has_cashed_out: Mask,
    /// Once the orders without a condition are filled, at the `fill_prices`.
    filled: Account<'a>,
    fill_prices: Vec<Id>,
    /// For each asset, whether an order with a condition was reached.
    reached: Vec<Mask>,
    had_position: Mask,
    dividends: Vec<Id>,
    corrected: Mask,
}

fn trade<'a>(account: &mut Account<'a>, market: &DayMarket, demand: Demand) -> Trading<'a> {
    let (g, morning) = (account.g, account.positions.clone());
    let (orders, is_unlisted) = listings::due_orders(account, market, demand);
    let if_plain = |order: &Order| match demand.conditions {
        true => order.only_if(g, g.not(order.is_conditional(g))),
        false => *order,
    };
    let plain = Vec::from_iter(orders.iter().map(if_plain));
    // A dividend goes to whoever held the asset at the close before its bar.
    let leave_the_close = |account: &mut Account| {
        listings::delist(account, market);
        flows::dividends(account, market)
    };
    let (time, series, dividends): (_, fn(&Quotes) -> BarPair, _) = match account.terms.fill {
        FillAt::Close => (Time::Seen, |quotes| quotes.close, None),
        FillAt::NextOpen => (Time::Next, |quotes| quotes.open, Some(leave_the_close(account))),
    };
    let (fill_prices, bar) = (prices(g, market, series, time), market.bar.at(time));
    let withdrawal = match demand.withdrawals && !account.game.flow_withdraws {
        true => flows::withdraw(account, (&fill_prices, bar)),
        false => Payment::none(g),
    };
    let is_clear = g.and(g.not(account.has_position()), g.at_most(0.0, account.cash));
    let has_cashed_out = g.and(g.less(withdrawal.moved, 0.0), is_clear);
    let is_cut = orders::fill(account, &plain, (&fill_prices, bar), true);
    let filled = account.clone();
    let dividends = dividends.unwrap_or_else(|| leave_the_close(account));

    let mut guarded = account.clone();
    let set_levels = |account: &mut Account| {
        if demand.stops {
            stops::set_levels(account, &morning);
        }
    };
    set_levels(&mut guarded);
    let conditional = match demand.conditions {
        true => conditional::fill(account, &guarded, &orders, market),
        false => conditional::Filled::none(account, market),
    };
    let had_position = g.or(guarded.has_position(), account.has_position());
    set_levels(account);
    if demand.stops || account.terms.can_borrow() {
        stops::play(account, &conditional.ranges, market);
    }
    stops::note_extremes(account, &conditional.ranges);
    let corrected = g.or(g.or(is_unlisted, is_cut), conditional.corrected);
    let has_cashed_out = g.and(has_cashed_out, g.not(had_position));
    Trading {
        withdrawal,
        has_cashed_out,
        filled,
        fill_prices,
        reached: conditional.happened,
        had_position,
        dividends,
        corrected,
    }
}

/// The scenario's own deposit or withdrawal, unless the run `is_ruined` by now.
struct Flow {
    payment: Payment,
    asked: Range,
    fault: Option<Fault>,
}

fn flow(account: &mut Account, early: &Situation, closes: &[Id], is_ruined: Mask) -> Result<Flow> {
    let (g, game) = (account.g, account.game);
    let Some(expression) = &game.terms.flow else {
        return Ok(Flow { payment: Payment::none(g), asked: Range::of(0.0), fault: None });
    };
    let (worth, allowances) = (account.worth(closes), account.allowances(closes));
    let late = Situation { time: Time::Next, account, closes, worth, allowances, ..*early };
    let morning = FlowNames { situation: early, meanings: &game.meanings, morning: None };
    let names = FlowNames { situation: &late, meanings: &game.meanings, morning: Some(&morning) };
    let (mut asked, fault) = flows::asked(g, game, expression, &names)?;
    asked.cents = g.select(is_ruined, 0.0, asked.cents);
    let payment = flows::pay(account, &asked, (closes, early.market.bar.at(Time::Next)));
    Ok(Flow { payment, asked: g.range(asked.cents), fault: Some(fault) })
}

/// The day, and the cents that its flow may ask for.
pub fn graph(game: &Portfolio, day_limit: u32, demand: Demand) -> Result<(GameGraph, Range)> {
    let (g, terms) = (&Builder::new(day_limit, warm_up(game, day_limit)), &game.terms);
    let (market, morning) = (&DayMarket::new(g, game), &Account::open(g, game));
    let [seen, closes] =
        &[Time::Seen, Time::Next].map(|time| prices(g, market, |quotes| quotes.close, time));
    let worth = g.state(terms.start as f64, Range::whole(-CEILING, CEILING));
    let last_flow = g.state(0.0, AMOUNTS);
    let paid = Vec::from_iter(morning.assets().map(|_| g.state(0.0, AMOUNTS)));
    let last_dividends = &Vec::from_iter(paid.iter().map(|state| state.value));
    let early = &Situation {
        time: Time::Seen,
        market,
        account: morning,
        closes: seen,
        worth: worth.value,
        allowances: morning.allowances(seen),
        last_flow: last_flow.value,
        last_dividends,
    };

    let mut account = morning.clone();
    let trading = trade(&mut account, market, demand);
    let interest = flows::interest(&mut account, market, closes);
    // An account that withdrawals have emptied may still hold less than a cent. That is no loss.
    let left = g.add(worth.value, trading.withdrawal.moved);
    let has_lost_all = g.at_most(account.worth(closes), g.select(g.less(0.0, left), 0.0, -1.0));
    let was_exposed =
        g.and(g.or(trading.had_position, morning.has_position()), g.not(trading.has_cashed_out));
    let is_ruined = g.or(g.and(was_exposed, has_lost_all), trading.withdrawal.fell_short);
    let Flow { payment, asked, fault } = flow(&mut account, early, closes, is_ruined)?;
    let is_ruined = g.kept(0.0, g.flag(g.or(is_ruined, payment.fell_short)));
    let evening = flows::within_ceiling(g, account.worth(closes));
    account.keep();
    g.set(worth, evening);
    g.set(last_flow, payment.moved);
    paid.iter().zip(&trading.dividends).for_each(|(&state, &next)| g.set(state, next));

    let day = figures::WorthChange {
        worth: [worth.value, evening],
        withdrawn: g.subtract(0.0, trading.withdrawal.moved),
        flow: payment.moved,
        had_position: trading.had_position,
        turnover: account.turnover,
        is_ruined: g.less(0.0, is_ruined),
    };
    let (mut figures, break_even) = figures::values(morning, market, &day);
    let total_dividend = morning.sum(last_dividends.iter().copied());
    if game.rows.tests_timing {
        let day = timing::DayAccounts {
            morning,
            filled: &trading.filled,
            evening: &account,
            fill_prices: &trading.fill_prices,
            closes,
            reached: &trading.reached,
            new_money: g.add(g.max(last_flow.value, 0.0), g.max(total_dividend, 0.0)),
            has_money: g.less(0.0, worth.value),
        };
        figures.extend(timing::values(&day, market));
    }
    let Turnover { purchases, sales, fees, staked } = account.turnover;
    let staked = g.assume(g.min(staked, CEILING), 0.0, CEILING);
    let moved = [purchases, sales, fees, interest, g.subtract(day.flow, day.withdrawn), staked];
    let mut trace = Vec::from(moved.map(|value| g.kept(0.0, value)));
    trace.extend(game.record.has_dividends().then_some(total_dividend));
    trace.extend(terms.rising_prices().map(|_| g.kept(1.0, market.price_level.at(Time::Next))));
    trace.extend(holdings(morning, market).into_iter().chain([market.span[1]]));
    let record = game.record.clone();
    let drawn = market.quotes.iter().filter_map(|quotes| quotes.draw.clone());
    let draws = Draw::with_rows(drawn.collect(), &g.graph());
    let graph = GameGraph {
        draws,
        cash: morning.cash,
        worth: worth.value,
        fields: game.meanings.iter().map(|&meaning| early.value(meaning)).collect(),
        ends: vec![(End::Ruin, day.is_ruined), GameGraph::goal(g, worth.value, terms.target)],
        staked,
        corrected: trading.corrected,
        trace,
        trades: account
            .trades
            .iter()
            .filter(|_| demand.trades)
            .map(|&trade| kept(g, trade))
            .collect(),
        text: Arc::new(move |bar| record.calendar.date(bar as usize)),
        figures,
        break_even: Some(break_even),
        faults: Vec::from_iter(fault),
        amounts: Vec::new(),
        turns: None,
        sayings: Vec::new(),
        graph: g.take(),
    };
    Ok((graph, asked))
}

/// Each asset's cells of the trace.
fn holdings(morning: &Account, market: &DayMarket) -> Vec<Id> {
    let (g, assets) = (morning.g, &morning.game.record.assets);
    Vec::from_iter(market.quotes.iter().enumerate().flat_map(|(asset, quotes)| {
        let (lots, is_listed) =
            (morning.positions[asset].lots, market.is_listed(&assets[asset], market.span[1]));
        [
            morning.units(asset, lots),
            g.select(is_listed, quotes.last, f64::NAN),
            morning.value_of(asset, lots, quotes.last),
        ]
    }))
}

/// A `trade` of today as tomorrow can read it. Where none is made, only its units have to be written.
fn kept(g: &Builder, trade: Trade<Id>) -> Trade<Id> {
    let is_made = g.unequal(trade.units, 0.0);
    let last_made = |value: Id| {
        let state = g.state(0.0, Range::ANY);
        g.set(state, g.select(is_made, value, state.value));
        state.value
    };
    Trade { units: g.kept(0.0, trade.units), ..trade.map(last_made) }
}
