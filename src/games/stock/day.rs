//! The day of `stock`, as a graph.

use std::sync::Arc;

use super::{Stock, moves};
use crate::games::common::CEILING;
use crate::sim::game::{Draw, End, GameGraph, Given};
use crate::sim::kernel::{Builder, Range};

pub fn graph(stock: &Stock, day_limit: u32) -> GameGraph {
    let g = &Builder::new(day_limit, 0);
    let (amounts, opening) = (Range::whole(0.0, CEILING), stock.market.opening.round_ties_even());
    let [cash, shares, price] =
        [stock.start as f64, 0.0, opening].map(|first| g.state(first, amounts));

    let [buy, sell] = [0, 1].map(|action| g.floor(Given::Order(action).value(g)));
    let order = g.subtract(buy, sell);
    let value = g.multiply(order, price.value);
    // An order past the ceiling cannot be filled, whatever its fee.
    let fee = stock.fees.on(g, g.min(g.abs(value), CEILING));
    let (cash_left, shares_left) =
        (g.subtract(g.subtract(cash.value, value), fee), g.add(shares.value, order));
    let is_filled = g.and(g.at_most(0.0, cash_left), g.at_most(0.0, shares_left));
    let if_filled = |then, otherwise| g.assume(g.select(is_filled, then, otherwise), 0.0, CEILING);
    g.set(cash, if_filled(cash_left, cash.value));
    g.set(shares, if_filled(shares_left, shares.value));

    let next_price = moves::next_price(g, &stock.market, price.value);
    let draw = stock.market.has_luck().then(|| Draw {
        column: stock.schema.column("price"),
        ..Draw::of_last_input(g, "price", moves::distribution(&stock.market.model))
    });
    let last_change = g.state(0.0, Range::whole(-CEILING, CEILING));
    g.set(last_change, g.subtract(next_price, price.value));
    g.set(price, next_price);

    let worth = g.min(g.add(cash.value, g.multiply(shares.value, price.value)), CEILING);
    let is_delisted = g.at_most(price.value, 0.0);
    let affordable = g.floor(g.divide(stock.fees.budget(g, cash.value), price.value));
    let (zero, dates) = (g.constant(0.0), stock.market.dates());
    let mut trace = vec![
        g.kept(0.0, g.select(is_filled, order, zero)),
        g.kept(opening, price.value),
        g.kept(0.0, if_filled(fee, zero)),
        shares.value,
        price.value,
    ];
    trace.extend(dates.as_ref().map(|_| Given::Days.value(g)));
    GameGraph {
        draws: draw.into_iter().collect(),
        cash: cash.value,
        worth,
        fields: vec![
            price.value,
            last_change.value,
            shares.value,
            g.select(is_delisted, zero, affordable),
        ],
        ends: vec![
            (End::Ruin, g.at_most(worth, stock.ruin_at as f64)),
            GameGraph::goal(g, worth, stock.target),
            (End::Delisted, is_delisted),
        ],
        staked: if_filled(g.max(value, 0.0), zero),
        corrected: g.not(is_filled),
        trace,
        text: Arc::new(move |day| {
            dates.as_ref().map(|date| date(day as usize)).unwrap_or_default()
        }),
        figures: Vec::new(),
        trades: Vec::new(),
        break_even: None,
        faults: Vec::new(),
        amounts: Vec::new(),
        turns: None,
        sayings: Vec::new(),
        graph: g.take(),
    }
}
