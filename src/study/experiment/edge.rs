//! Gathering the [`Edge`] of a strategy, by playing its record once as it happened.

use super::RunContext;
use crate::base::error::Result;
use crate::sim::game::{Bets, View};
use crate::sim::stats::{Edge, Finding, Wager};
use crate::study::ledger_numbers::LedgerNumbers;
use crate::study::scenario::Scenario;

/// `None` without a bet.
pub(super) fn edge(
    history: &Scenario,
    bets: &Bets,
    context: RunContext,
) -> Result<Option<Finding>> {
    let (log, first_row) =
        (history.game.bet_log(), history.game.rows().map_or(0, |rows| rows.first));
    let (mut edge, mut ledger) = (Edge::default(), LedgerNumbers::default());
    let watch = |day: u32, view: &dyn View, lane: usize| {
        ledger.read(view, lane);
        let [staked, gained] =
            [0, 1].map(|side| bets.columns.iter().map(|bet| ledger.cells[bet[side]]).sum::<f64>());
        if day == 0 {
            return;
        }
        let row = first_row + day - 1;
        // A log knows the terms and the event of each bet. In other records, each row stands alone.
        let logged = log.map(|log| log.bets[row as usize]);
        let event = logged.map_or(row, |bet| bet.event);
        // The last row of an event brings all its gains, even to a strategy that sits it out.
        if staked <= 0.0 {
            return edge.settle(event, gained);
        }
        let payouts = logged.map_or(bets.payouts, |bet| [-1.0, bet.shown_odds() - 1.0]);
        let bet = Wager { staked, gained, extremes: payouts.map(|payout| payout * staked) };
        let is_unlimited = log.is_some_and(|log| log.has_unlimited_losses);
        edge.add(event, bet, is_unlimited);
    };
    context.monitor.expect(1);
    context.watch(history, watch)?;
    Ok((edge.bets() > 0).then_some(Finding::Edge(edge)))
}
