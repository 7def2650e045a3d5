//! The rows of `trades.csv` and `round_trips.csv`: one for each fill of a traced run, and one for each
//! position that it closed.

use super::line::{CsvLines, text_cell};
use crate::base::money::Amount;
use crate::output::folder::{ROUND_TRIPS_CSV, TRADES_CSV};
use crate::sim::game::{Cells, Reason, RoundTrip, Trade, View};

/// Each with its header.
pub const FILES: [(&str, &str); 2] = [
    (TRADES_CSV, "run,strategy,date,asset,units,price,fee,reason\n"),
    (
        ROUND_TRIPS_CSV,
        "run,strategy,asset,side,opened,closed,entry_price,exit_price,profit,mfe,mae,reason\n",
    ),
];

/// Adds to the lines of each file what `lane` has just played. `label` is a cell already.
pub fn add(
    [fills, trips]: &mut [CsvLines; FILES.len()],
    run: u64,
    label: &str,
    assets: &[String],
    view: &dyn View,
    lane: usize,
) {
    let date = |date: f64| view.ledgers().map(|ledgers| ledgers.text(date)).unwrap_or_default();
    for trade in view.trades(lane) {
        let (asset, reason) = (text_cell(&assets[trade.asset]), Reason::name(trade.reason));
        fills.number(run);
        fills.raw(label);
        fills.text(&date(trade.date));
        fills.raw(&asset);
        fills.decimal(trade.units);
        fills.decimal(trade.shown_price());
        fills.money(&Amount::truncated(trade.fee));
        fills.raw(reason);
        fills.end();

        let Some(RoundTrip { opened, prices: [entry, highest, lowest], profit }) =
            trade.trip.filter(|trip| !trip.profit.is_nan())
        else {
            continue;
        };
        let (side, moves) = match trade.units < 0.0 {
            true => ("long", [highest - entry, lowest - entry]),
            false => ("short", [entry - lowest, entry - highest]),
        };
        trips.number(run);
        [label, &asset, side].into_iter().for_each(|cell| trips.raw(cell));
        [opened, trade.date].into_iter().for_each(|bar| trips.text(&date(bar)));
        [entry, trade.price].into_iter().for_each(|price| trips.decimal(Trade::shown(price)));
        trips.money(&Amount::truncated(profit));
        moves.into_iter().for_each(|size| trips.decimal((size / entry * 1e6).round() / 1e6));
        trips.raw(reason);
        trips.end();
    }
}
