//! Playing the [`LuckTest`] of each strategy: on its record as it happened, whatever the order of
//! the scenario, and for a test of timing on shuffles of it.

use rayon::prelude::*;

use super::RunContext;
use super::edge::edge;
use super::timing::{self, Tested};
use crate::base::error::Result;
use crate::base::text;
use crate::sim::game::{LuckCheck, Order, Rows};
use crate::sim::stats::{Finding, LuckTest, Summary, quoted};
use crate::study::scenario::Scenario;

/// The numbers of shuffles that are played unasked: the first that fits in [`MOST_BARS`].
const USUAL_SHUFFLES: [u32; 3] = [999, 199, 99];
/// Of all shuffles, strategies and assets together. So many take a few seconds.
const MOST_BARS: u64 = 100_000_000;

#[derive(Default)]
pub struct LuckTests {
    pub tests: Vec<LuckTest>,
    pub warnings: Vec<String>,
    /// Whether a strategy that times the market could not be tested.
    pub is_any_void: bool,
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
            LuckCheck::Timing => {
                let is_rule_file = |at: usize| scenario.entrants[at].strategy.needs().has_graph;
                chosen.retain(|&at| {
                    !is_person(at) && (scenario.shuffles.is_some() || is_rule_file(at))
                });
                let usual = || {
                    if is_history { all.usual_shuffles(scenario, rows, chosen.len()) } else { 0 }
                };
                let shuffles = scenario.shuffles.unwrap_or_else(usual);
                chosen.retain(|_| shuffles > 0);
                let test = |&at: &usize| timing::test(scenario, rows, shuffles, at, context);
                let tested = chosen.par_iter().map(test).collect::<Vec<_>>();
                let finding = |(&at, tested): (&usize, Result<Tested>)| match tested? {
                    Tested::Timing(timing) => Ok(Some(Finding::Timing(timing))),
                    Tested::TimesNothing => Ok(None),
                    Tested::Void(reason) => {
                        let strategy = quoted(&scenario.entrants[at].label);
                        all.warnings
                            .push(format!("The timing of {strategy} gets no verdict: {reason}."));
                        all.is_any_void = true;
                        Ok(None)
                    }
                };
                chosen.iter().zip(tested).map(finding).collect()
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
        let fitting =
            USUAL_SHUFFLES.into_iter().find(|&shuffles| u64::from(shuffles) * bars <= MOST_BARS);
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
