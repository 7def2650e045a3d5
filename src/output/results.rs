//! [`Results`]: the summary and scores of a scenario, which a run or a merge writes to its folder.

use std::path::PathBuf;

use super::csv::row_filter;
use super::folder::{
    ENTRANTS_CSV, OutputFolder, POLICY_CSV, REPORT_HTML, SUMMARY_CSV, SUMMARY_JSON, TRACE_CSV,
    TRADES_CSV,
};
use super::{entrants, report, solution, summary};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::sim::engine::Monitor;
use crate::sim::stats::{self, Context, Score, Summary};
use crate::study::experiment::{LuckTests, RunContext};
use crate::study::scenario::Scenario;

/// Names no flag and no path, so that the report has the same bytes wherever it is made.
const AGAIN: &str = "wagerlab run scenario.toml --out again";

pub struct Results {
    /// Its warnings tell of the strategies that failed.
    pub summary: Summary,
    /// Of the strategies that did not fail.
    pub scores: Vec<Score>,
    /// The labels of those that did, with the reasons.
    pub failed: Vec<(String, String)>,
}

impl Results {
    pub fn new(mut context: Context, scores: Vec<Score>) -> Self {
        let baseline = scores.iter().position(|score| score.forfeit.is_none());
        let (scores, forfeits) = stats::settle(scores);
        if let Some(failed) =
            baseline.filter(|&at| at > limits::FAILED_BASELINES && scores.len() > 1)
        {
            context.warnings.push(format!(
                "The first {failed} strategies failed, so the others are not compared run by run. \
                 Name one that works first, with -s."
            ));
        }
        let notices = forfeits.iter().map(|(label, forfeit)| {
            format!("{} failed and has no figures: {}", stats::quoted(label), forfeit.reason)
        });
        context.warnings.splice(..0, notices);
        let failed = forfeits.into_iter().map(|(label, forfeit)| (label, forfeit.reason)).collect();
        Self { summary: Summary::new(context, &scores), scores, failed }
    }

    /// Adds the tests of luck, on a record of the past. A program is tested only if it `may_start`.
    pub fn test_luck(
        &mut self,
        scenario: &Scenario,
        context: RunContext,
        may_start: bool,
    ) -> Result<()> {
        let stands = |&at: &usize| {
            let entrant = &scenario.entrants[at];
            self.scores.iter().any(|score| score.label == entrant.label)
                && (may_start || !entrant.strategy.needs().external)
        };
        let standing = Vec::from_iter((0..scenario.entrants.len()).filter(stands));
        LuckTests::play(scenario, &standing, context)?.add_to(&mut self.summary);
        Ok(())
    }

    /// Completes a folder that has the scenario and all the rows.
    pub fn write(
        &self,
        mut folder: OutputFolder,
        scenario: &Scenario,
        monitor: &Monitor,
    ) -> Result<()> {
        let Self { summary, failed, .. } = self;
        row_filter::remove_rows(
            &mut folder,
            &Vec::from_iter(failed.iter().map(|it| it.0.clone())),
        )?;
        if scenario.is_tournament() || !failed.is_empty() {
            folder.write(ENTRANTS_CSV, entrants::csv(summary, scenario.rank_by, failed))?;
        }
        folder.write(SUMMARY_CSV, summary::csv(summary))?;
        folder.write(SUMMARY_JSON, summary::json(summary))?;
        if let Some(best) = scenario.solution() {
            folder.write(POLICY_CSV, solution::csv(&best.table()))?;
        }
        let rows = [TRACE_CSV, TRADES_CSV].map(|it| Some(folder.draft(it)));
        folder.write(REPORT_HTML, self.page(scenario, rows, monitor)?)?;
        folder.commit()
    }

    /// The report. It draws the days of a program from `rows`: the trace and the trades.
    pub fn page(
        &self,
        scenario: &Scenario,
        rows: [Option<PathBuf>; 2],
        monitor: &Monitor,
    ) -> Result<String> {
        let played = report::Played::of(scenario, rows, monitor);
        let figures = (&self.summary, &self.scores[..]);
        let mut page = report::Page::of_played(&played, figures, scenario.rank_by, AGAIN)?;
        if let Some(best) = scenario.solution() {
            page.add_policy(best, scenario.game.schema());
        }
        page.add_rules(scenario, &[]);
        Ok(page.html())
    }

    /// The warnings that tell of the strategies that failed.
    pub fn failure_notices(&self) -> &[String] {
        &self.summary.warnings[..self.failed.len()]
    }

    /// An error if any strategy failed.
    pub fn check(&self) -> Result<()> {
        if self.failed.is_empty() {
            return Ok(());
        }
        let labels: Vec<&str> = self.failed.iter().map(|(label, _)| label.as_str()).collect();
        let error = Error::failure(format!("{} failed", stats::listed(&labels)));
        Err(error.help(match self.scores[..] {
            [] => "the warnings above say why",
            _ => "the warnings above say why; the results of the other strategies are whole",
        }))
    }
}
