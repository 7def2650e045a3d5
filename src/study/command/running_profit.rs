//! [`RunningProfit`]: a strategy's way through a log of bets, beside what luck alone would give.

use super::first_run::{TraceFiles, first_run};
use super::leaders::Leader;
use crate::base::error::Result;
use crate::sim::game::LuckCheck;

/// Money is in dollars, and each list has an item for each day from 0.
pub struct RunningProfit {
    pub label: String,
    /// Chooses the colour.
    pub series: usize,
    pub profits: Vec<f64>,
    /// The standard deviation of the profit so far, had the same stakes been made at fair odds.
    pub deviations: Vec<f64>,
}

impl RunningProfit {
    /// One for each of `leaders`, if their game follows a log.
    pub(super) fn of(leaders: &[Leader], files: &TraceFiles) -> Result<Vec<Self>> {
        let each = leaders.iter().filter_map(|leader| Self::play(leader, files).transpose());
        each.collect()
    }

    fn play(leader: &Leader, files: &TraceFiles) -> Result<Option<Self>> {
        let game = leader.job.game;
        let (Some(log), Some(rows), true) = (game.bet_log(), game.rows(), game.follows_history())
        else {
            return Ok(None);
        };
        let LuckCheck::Edge(bets) = game.luck_check() else { return Ok(None) };
        let (schema, rows) = (game.schema(), &log.bets[rows.numbers()]);
        let dollars = |units: f64| units / schema.currency.per_dollar() as f64;
        let (mut profits, mut deviations) = (Vec::new(), Vec::new());
        // The bets of one event may all share their luck, so their deviations add up.
        let (mut variance, mut of_event) = (0.0, 0.0);
        first_run(&leader.job, files, |day| {
            if let Some(row) = profits.len().checked_sub(1) {
                let staked: f64 = bets.columns.iter().map(|bet| day.ledger.cells[bet[0]]).sum();
                // A trade has no odds, so its own size stands for them.
                let size = rows[row]
                    .odds
                    .map_or(rows[row].gain.abs(), |odds| (odds - 1.0).max(0.0).sqrt());
                of_event += dollars(staked) * size;
                if rows.get(row + 1).is_none_or(|next| next.event != rows[row].event) {
                    variance += of_event * of_event;
                    of_event = 0.0;
                }
            }
            profits.push(dollars((&day.worth - &schema.start).to_f64()));
            deviations.push(variance.sqrt());
        })?;
        let (label, series) = (leader.label_of_first_run(), leader.place);
        Ok((profits.len() > 1).then_some(Self { label, series, profits, deviations }))
    }
}
