//! The rows of `trades.csv`: one for each fill of a traced run.

use super::line::{CsvLines, text_cell};
use crate::base::money::Amount;
use crate::sim::game::{Cells, Reason, View};

pub const HEADER: &str = "run,strategy,date,asset,units,price,fee,reason\n";

/// Adds the fills of the day that `lane` has just played. `label` is a cell already.
pub fn add(
    lines: &mut CsvLines,
    run: u64,
    label: &str,
    assets: &[String],
    view: &dyn View,
    lane: usize,
) {
    for trade in view.trades(lane) {
        lines.number(run);
        lines.raw(label);
        lines.text(&view.ledgers().map(|ledgers| ledgers.text(trade.date)).unwrap_or_default());
        lines.raw(&text_cell(&assets[trade.asset]));
        lines.decimal(trade.units);
        lines.decimal(trade.shown_price());
        lines.money(&Amount::truncated(trade.fee));
        lines.raw(Reason::name(trade.reason));
        lines.end();
    }
}
