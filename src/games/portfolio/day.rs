//! The day of `portfolio`, as a graph: orders, dividends, stops, interest, the flow, and then the
//! worth.

use std::sync::Arc;

use super::account::{AMOUNTS, Account, Turnover};
use super::fields::{FlowNames, Situation};
use super::market::{BarPair, DayMarket, Quotes, Time, known};
use super::record::JoinedAssets;
use super::terms::FillAt;
use super::{Portfolio, figures, flows, orders, stops, timing};
use crate::base::error::Result;
use crate::base::limits;
use crate::games::common::CEILING;
use crate::sim::game::{Draw, End, GameGraph, Kind, Role, TraceColumn};
use crate::sim::kernel::{Builder, Range};

/// The cash changes by the sales, less the purchases and the fees, plus the interest, the flow and
/// any dividends. The worth is the cash and the values.
pub fn columns(record: &JoinedAssets) -> Vec<TraceColumn> {
    let mut columns = vec![
        TraceColumn::money("purchases", Role::Cost),
        TraceColumn::money("sales", Role::Flow),
        TraceColumn::money("fees", Role::Cost),
        TraceColumn::money("interest", Role::Flow),
        TraceColumn::money(TraceColumn::FLOW, Role::Flow),
        TraceColumn::money("staked", Role::Stake),
    ];
    columns.extend(record.has_dividends().then(|| TraceColumn::money("dividends", Role::Flow)));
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

pub fn graph(game: &Portfolio, day_limit: u32) -> Result<GameGraph> {
    let (g, terms) = (&Builder::new(day_limit, warm_up(game, day_limit)), &game.terms);
    let (market, morning) = (&DayMarket::new(g, game), &Account::open(g, game));
    let prices = |series: fn(&Quotes) -> BarPair, time| {
        Vec::from_iter(market.quotes.iter().map(|quotes| known(g, series(quotes).at(time))))
    };
    let [seen, closes] = &[Time::Seen, Time::Next].map(|time| prices(|quotes| quotes.close, time));
    let worth = g.state(terms.start as f64, Range::whole(-CEILING, CEILING));
    let [last_flow, break_even] = [0.0, terms.start as f64].map(|first| g.state(first, AMOUNTS));
    let paid = Vec::from_iter(morning.assets().map(|_| g.state(0.0, AMOUNTS)));
    let last_dividends = &Vec::from_iter(paid.iter().map(|state| state.value));
    let meanings = &game.meanings[..];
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
    let opens = &prices(|quotes| quotes.open, Time::Next);
    // A dividend goes to whoever held the asset at the close before its bar.
    let (fill_prices, corrected, dividends) = match terms.fill {
        FillAt::Close => {
            let corrected = orders::fill(&mut account, seen, market.bar.at(Time::Seen));
            (seen, corrected, None)
        }
        FillAt::NextOpen => {
            let dividends = flows::dividends(&mut account, market);
            (opens, orders::fill(&mut account, opens, market.bar.at(Time::Next)), Some(dividends))
        }
    };
    let filled = account.clone();
    let dividends = dividends.unwrap_or_else(|| flows::dividends(&mut account, market));
    let had_position = account.has_position();
    stops::play(&mut account, &morning.positions, market);
    let interest = flows::interest(&mut account, market, closes);
    // An account that withdrawals have emptied may still hold less than a cent. That is no loss.
    let has_lost_all =
        g.at_most(account.worth(closes), g.select(g.less(0.0, worth.value), 0.0, -1.0));
    let mut is_ruined = g.and(g.or(had_position, morning.has_position()), has_lost_all);
    let (mut flow, mut faults) = (g.constant(0.0), Vec::new());
    if let Some(expression) = &terms.flow {
        let late = Situation {
            time: Time::Next,
            account: &account,
            closes,
            worth: account.worth(closes),
            allowances: account.allowances(closes),
            ..*early
        };
        let early = FlowNames { situation: early, meanings, morning: None };
        let names = FlowNames { situation: &late, meanings, morning: Some(&early) };
        let mut asked = flows::asked(g, game, expression, &names)?;
        asked.cents = g.select(is_ruined, 0.0, asked.cents);
        let flows::Payment { moved, fell_short } = flows::pay(&mut account, &asked, market, closes);
        (flow, faults, is_ruined) = (moved, vec![asked.fault], g.or(is_ruined, fell_short));
    }
    let evening = flows::within_ceiling(g, account.worth(closes));
    account.keep();
    g.set(worth, evening);
    g.set(last_flow, flow);
    paid.iter().zip(&dividends).for_each(|(&state, &next)| g.set(state, next));
    g.set(break_even, g.add(break_even.value, flow));

    let Turnover { purchases, sales, fees, staked } = account.turnover;
    let staked = g.assume(g.min(staked, CEILING), 0.0, CEILING);
    let mut trace =
        Vec::from([purchases, sales, fees, interest, flow, staked].map(|value| g.kept(0.0, value)));
    let total_dividend = morning.sum(last_dividends.iter().copied());
    trace.extend(game.record.has_dividends().then_some(total_dividend));
    for (asset, quotes) in market.quotes.iter().enumerate() {
        let lots = morning.positions[asset].lots;
        trace.extend([
            morning.units(asset, lots),
            quotes.last,
            morning.value_of(asset, lots, quotes.last),
        ]);
    }
    trace.push(market.span[1]);
    let day = figures::WorthChange {
        before: worth.value,
        after: g.subtract(evening, flow),
        had_position,
    };
    let mut figures = figures::values(morning, market, &day);
    if game.rows.tests_timing {
        let new_money = g.add(g.max(last_flow.value, 0.0), g.max(total_dividend, 0.0));
        let (has_money, evening) = (g.less(0.0, worth.value), &account);
        let day = timing::DayAccounts {
            morning,
            filled: &filled,
            evening,
            fill_prices,
            new_money,
            has_money,
        };
        figures.extend(timing::values(&day, market));
    }
    let record = game.record.clone();
    let drawn = market.quotes.iter().filter_map(|quotes| quotes.draw.clone());
    let draws = Draw::with_rows(drawn.collect(), &g.graph());
    Ok(GameGraph {
        draws,
        cash: morning.cash,
        worth: worth.value,
        fields: meanings.iter().map(|&meaning| early.value(meaning)).collect(),
        ends: vec![
            (End::Ruin, g.less(0.0, g.kept(0.0, g.flag(is_ruined)))),
            GameGraph::goal(g, worth.value, terms.target),
        ],
        staked,
        corrected,
        trace,
        trades: account.trades.iter().map(|trade| trade.map(|value| g.kept(0.0, value))).collect(),
        text: Arc::new(move |bar| record.calendar.date(bar as usize)),
        figures,
        break_even: terms.flow.as_ref().map(|_| break_even.value),
        faults,
        amounts: Vec::new(),
        turns: None,
        sayings: Vec::new(),
        graph: g.take(),
    })
}
