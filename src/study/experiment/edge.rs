//! Gathering the [`Edge`] of a strategy, by playing its record once as it happened.

use super::RunContext;
use super::results::{Numbers, play_watched};
use crate::base::error::Result;
use crate::sim::game::{Bets, View};
use crate::sim::stats::{Edge, Finding};
use crate::study::scenario::Scenario;

/// `None` without a bet.
pub(super) fn edge(
    history: &Scenario,
    bets: &Bets,
    context: RunContext,
) -> Result<Option<Finding>> {
    let (mut edge, mut row) = (Edge::new(bets.payouts), Numbers::default());
    let mut watch = |day: u32, view: &dyn View, lane: usize| {
        row.0.clear();
        view.ledger(lane, &mut row);
        let [staked, gained] =
            [0, 1].map(|side| bets.columns.iter().map(|it| row.0[it[side]]).sum::<f64>());
        if day > 0 && staked > 0.0 {
            edge.add(gained / staked);
        }
    };
    context.monitor.expect(1);
    play_watched(context.job(history), &mut watch)?;
    Ok((edge.bets() > 0).then_some(Finding::Edge(edge)))
}
