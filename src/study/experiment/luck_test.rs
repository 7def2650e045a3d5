//! Playing the [`LuckTest`] of each strategy: on its record as it happened, whatever the order of
//! the scenario, and for a test of timing on shuffles of it.

use rayon::prelude::*;

use super::RunContext;
use super::edge::edge;
use super::results::{Numbers, play_keeping, play_watched};
use crate::base::error::Result;
use crate::base::text;
use crate::sim::engine::Job;
use crate::sim::game::{LuckCheck, Order, Reading, Reason, Rows, RunResult, View};
use crate::sim::stats::{Finding, LuckTest, Summary, Timing, listed, quoted};
use crate::study::scenario::Scenario;

/// The numbers of shuffles that are played unasked: the first that fits in [`MOST_BARS`].
const USUAL_SHUFFLES: [u32; 3] = [999, 199, 99];
/// Of all shuffles, strategies and assets together. So many take a few seconds.
const MOST_BARS: u64 = 100_000_000;

#[derive(Default)]
pub struct LuckTests {
    pub tests: Vec<LuckTest>,
    pub warnings: Vec<String>,
}

impl LuckTests {
    /// Tests the strategies of `scenario` whose numbers are `chosen`, if its game has a test.
    pub fn play(scenario: &Scenario, chosen: &[usize], context: RunContext) -> Result<Self> {
        let mut all = Self::default();
        let Some(rows) = recorded_rows(scenario) else { return Ok(all) };
        let mut chosen = Vec::from(chosen);
        let is_history = scenario.game.follows_history();
        // A person's moves answer only the rows that they met.
        let is_person = |at: usize| scenario.entries[at].is_person();
        let found = match scenario.game.luck_check() {
            LuckCheck::Edge(bets) => {
                chosen.retain(|&at| is_history || !is_person(at));
                let test = |&at: &usize| edge(&scenario.on_rows(rows, at)?, &bets, context);
                chosen.par_iter().map(test).collect::<Vec<_>>()
            }
            LuckCheck::Timing { in_place } => {
                let is_rule_file = |at: usize| scenario.entrants[at].strategy.needs().has_graph;
                chosen.retain(|&at| {
                    !is_person(at) && (scenario.shuffles.is_some() || is_rule_file(at))
                });
                let usual = || {
                    if is_history { all.usual_shuffles(scenario, rows, chosen.len()) } else { 0 }
                };
                let shuffles = scenario.shuffles.unwrap_or_else(usual);
                chosen.retain(|_| shuffles > 0);
                let test = |&at: &usize| timing(scenario, (rows, shuffles), at, context);
                let found = chosen.par_iter().map(test).collect::<Vec<_>>();
                let tested = chosen.iter().zip(&found).filter(|(_, it)| matches!(it, Ok(Some(_))));
                all.warnings.extend(in_place_warning(scenario, tested.map(|it| *it.0), &in_place));
                found
            }
            LuckCheck::None | LuckCheck::Elsewhere(_) => return Ok(all),
        };
        context.monitor.check()?;
        for (&at, found) in chosen.iter().zip(found) {
            let strategy = scenario.entrants[at].label.clone();
            match found {
                Ok(finding) => {
                    all.tests.extend(finding.map(|finding| LuckTest { strategy, finding }))
                }
                Err(error) => all.warnings.push(format!(
                    "{} has no test of luck, since it failed in it: {}",
                    quoted(&strategy),
                    error.message()
                )),
            }
        }
        Ok(all)
    }

    pub fn add_to(self, summary: &mut Summary) {
        summary.luck_tests.extend(self.tests);
        summary.warnings.extend(self.warnings);
    }

    fn usual_shuffles(&mut self, scenario: &Scenario, rows: Rows, strategies: usize) -> u32 {
        let bars =
            u64::from(rows.count) * (strategies * scenario.game.schema().assets.len()) as u64;
        let fitting = USUAL_SHUFFLES.into_iter().find(|&it| u64::from(it) * bars <= MOST_BARS);
        if fitting.is_none() {
            self.warnings.push(format!(
                "Luck was not tested, since shuffles of {} would take long. Ask with --shuffles 199.",
                text::counted(bars, "bar")
            ));
        }
        fitting.unwrap_or(0)
    }
}

/// The rows that `scenario` plays, as they happened.
fn recorded_rows(scenario: &Scenario) -> Option<Rows> {
    let rows = scenario.game.rows()?;
    let played = rows.span(0..scenario.game.day_limit(scenario.days).min(rows.count));
    Some(if rows.order == Order::History { played } else { rows.in_order(Order::History) })
}

/// `None` for a strategy that times nothing.
fn timing(
    scenario: &Scenario,
    (rows, shuffles): (Rows, u32),
    strategy: usize,
    context: RunContext,
) -> Result<Option<Finding>> {
    let history = scenario.on_rows(rows, strategy)?;
    let mut habits = Habits::default();
    context.monitor.expect(1);
    let actual =
        play_watched(context.job(&history), &mut |day, view, lane| habits.watch(day, view, lane))?;
    if !habits.times() {
        return Ok(None);
    }
    let shuffled = scenario.on_rows(rows.in_order(Order::Shuffle), strategy)?;
    context.monitor.expect(shuffles.into());
    let job = Job { runs: shuffle_runs(shuffles), ..context.job(&shuffled) };
    let per_dollar = scenario.game.schema().currency.per_dollar() as f64;
    let dollars = |result: &RunResult| result.final_worth.to_f64() / per_dollar;
    let shuffled = play_keeping(job)?[0].1.iter().map(dollars).collect();
    let profit = profit(&history, context)?;
    Ok(Some(Finding::Timing(Timing { actual: dollars(&actual), shuffled, profit })))
}

/// The dollars that run 0 of `history` gains, deposits and withdrawals aside.
pub(super) fn profit(history: &Scenario, context: RunContext) -> Result<f64> {
    let schema = history.game.schema();
    let flow = schema.columns.iter().position(|it| it.name == "flow" && history.game.has_flows());
    let (mut paid_in, mut row) = (schema.start.to_f64(), Numbers::default());
    let result = play_watched(context.job(history), &mut |_, view, lane| {
        if let Some(flow) = flow {
            row.0.clear();
            view.ledger(lane, &mut row);
            paid_in += row.0[flow];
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
        for trade in trades.iter().filter(|it| it.reason != Reason::Withdrawal.number()) {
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

/// For those of `strategies` that read one of the fields `in_place`.
pub(super) fn in_place_warning(
    scenario: &Scenario,
    strategies: impl Iterator<Item = usize>,
    in_place: &[String],
) -> Option<String> {
    let (mut readers, mut read) = (Vec::new(), Vec::new());
    for entrant in strategies.map(|at| &scenario.entrants[at]) {
        let reads = entrant.strategy.needs().reads;
        let is_read = |name: &&String| {
            let field = scenario.game.schema().field(name);
            field.is_some_and(|it| matches!(it.reading, Reading::Column(at) if reads.contains(at)))
        };
        for name in in_place.iter().filter(is_read) {
            for (list, item) in [(&mut readers, &*entrant.label), (&mut read, name)] {
                list.extend((!list.contains(&item)).then_some(item));
            }
        }
    }
    (!read.is_empty()).then(|| {
        format!(
            "A shuffle moves the prices and leaves {} in place. The test of {} is void if such a \
             column was worked out from the prices, as an exported average is: work it out in the \
             rule instead.",
            listed(&read),
            listed(&readers)
        )
    })
}
