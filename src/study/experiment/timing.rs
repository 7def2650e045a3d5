//! Playing the test of [`Timing`] of one strategy: on its record as it happened, and on shuffles of it.

use super::RunContext;
use crate::base::error::Result;
use crate::sim::engine::{Job, play_keeping};
use crate::sim::game::{Order, Reason, Rows, View};
use crate::sim::stats::{Timing, TimingScore};
use crate::study::ledger_numbers::LedgerNumbers;
use crate::study::scenario::Scenario;

pub(super) enum Tested {
    Timing(Timing),
    TimesNothing,
    /// The test would be void, for this reason.
    Void(String),
}

/// Tests the strategy of that number on `rows`, and on so many `shuffles` of them.
pub(super) fn test(
    scenario: &Scenario,
    rows: Rows,
    shuffles: u32,
    strategy: usize,
    context: RunContext,
) -> Result<Tested> {
    let rows = Rows { tests_timing: true, ..rows };
    let history = scenario.on_rows(rows, strategy)?;
    let mut habits = Habits::default();
    context.monitor.expect(1);
    let result = context.watch(&history, |day, view, lane| habits.watch(day, view, lane))?;
    let actual = TimingScore::of(&result);
    if !habits.times() || !actual.times() || only_follows_listings(&history)? {
        return Ok(Tested::TimesNothing);
    }
    if let Some(reason) = obstacle(&history)? {
        return Ok(Tested::Void(reason));
    }
    let shuffled = scenario.on_rows(rows.in_order(Order::Shuffle), strategy)?;
    context.monitor.expect(shuffles.into());
    let job = Job { runs: shuffle_runs(shuffles), ..context.job(&shuffled) };
    let shuffled = play_keeping(job)?[0].1.iter().map(TimingScore::of).collect();
    Ok(Tested::Timing(Timing { actual, shuffled, profit: profit(&history, context)? }))
}

/// Whether the first strategy of `scenario` reads which assets are listed, and nothing else. Its weights
/// then change with the listings, which are no choice of its own.
fn only_follows_listings(scenario: &Scenario) -> Result<bool> {
    let graph = scenario.entrants[0].strategy.graph()?;
    let read = Vec::from_iter(graph.iter().flat_map(|graph| graph.columns()));
    Ok(!read.is_empty() && read.into_iter().all(|column| scenario.game.is_listing(column)))
}

/// Why the first strategy of `scenario` cannot be tested on its rows, if it cannot. A program may
/// read any column.
pub(super) fn obstacle(scenario: &Scenario) -> Result<Option<String>> {
    let (game, strategy) = (&scenario.game, &scenario.entrants[0].strategy);
    let read = match strategy.graph()? {
        Some(graph) => Vec::from_iter(graph.columns()),
        None => {
            let reads = strategy.needs().reads;
            (0..game.schema().fields.len()).filter(|&column| reads.contains(column)).collect()
        }
    };
    Ok(read.into_iter().find_map(|column| game.obstacle_to_timing(column)))
}

/// The dollars that run 0 of `history` gains, deposits and withdrawals aside.
pub(super) fn profit(history: &Scenario, context: RunContext) -> Result<f64> {
    let schema = history.game.schema();
    let flow = history.game.flow_column();
    let (mut paid_in, mut row) = (schema.start.to_f64(), LedgerNumbers::default());
    let result = context.watch(history, |_, view, lane| {
        if let Some(flow) = flow {
            row.read(view, lane);
            paid_in += row.cells[flow];
        }
    })?;
    Ok((result.final_worth.to_f64() - paid_in) / schema.currency.per_dollar() as f64)
}

/// Run 0 is left to the history, so that a random strategy meets new luck in each shuffle.
pub(super) fn shuffle_runs(shuffles: u32) -> std::ops::Range<u64> {
    1..u64::from(shuffles) + 1
}

/// What the fills of a run show of its strategy.
#[derive(Default)]
struct Habits {
    /// Each asset that it has traded, and whether it began by buying.
    sides: Vec<(usize, bool)>,
    has_reversed: bool,
    /// Whether it had money and no position after the last day, and so after two days in a row.
    was_out: bool,
    has_waited: bool,
}

impl Habits {
    fn watch(&mut self, day: u32, view: &dyn View, lane: usize) {
        let trades = if day > 0 { view.trades(lane) } else { Vec::new() };
        let forced = [Reason::Withdrawal, Reason::MarginCall, Reason::Delisted].map(Reason::number);
        for trade in trades.iter().filter(|trade| !forced.contains(&trade.reason)) {
            let side = (trade.asset, trade.units > 0.0);
            self.has_reversed |= self.sides.contains(&(side.0, !side.1));
            if !self.sides.contains(&side) {
                self.sides.push(side);
            }
        }
        let is_out = self.sides.is_empty() && view.worth(lane).to_f64() > 0.0;
        self.has_waited |= is_out && self.was_out;
        self.was_out = is_out;
    }

    /// False if it never trades, or goes in as soon as it has money and never comes out.
    fn times(&self) -> bool {
        self.has_reversed || self.has_waited && !self.sides.is_empty()
    }
}
