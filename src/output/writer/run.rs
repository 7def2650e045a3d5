//! [`RunFiles`]: the folder of a run or of a merge.

use crate::base::error::Result;
use crate::base::text;
use crate::output::csv::row_files::RowFiles;
use crate::output::csv::row_filter;
use crate::output::folder::{
    DISTRIBUTION_CSV, ENTRANTS_CSV, OutputFolder, POLICY_CSV, REPORT_HTML, RESULT_FILES,
    RETURNS_CSV, SUMMARY_CSV, SUMMARY_JSON, TRACE_CSV, TRADES_CSV,
};
use crate::output::results::{ReplayCommand, document};
use crate::output::solution::{self, Solved};
use crate::output::{entrants, exact, page, returns, rules, shard, summary};
use crate::players::program::EXEC;
use crate::sim::engine::{Job, Monitor, Recorder};
use crate::sim::game::Order;
use crate::sim::stats::{Dates, Score};
use crate::study::command::{Charts, Results, RowSink, Shard, TraceFiles};
use crate::study::scenario::{SCENARIO_FILE, Scenario};

/// Names no flag and no path, so that the report has the same bytes wherever it is made.
const AGAIN: &str = "wagerlab run scenario.toml --out again";

pub struct RunFiles {
    // Declared first, so that its files are closed before a folder that is dropped removes them.
    rows: Option<RowFiles>,
    folder: OutputFolder,
}

impl RunFiles {
    pub fn new(folder: OutputFolder) -> Self {
        Self { rows: None, folder }
    }

    /// Where the rows are until the folder is complete.
    pub fn drafts(&self) -> TraceFiles {
        let [trace, trades] = [TRACE_CSV, TRADES_CSV].map(|name| Some(self.folder.draft(name)));
        TraceFiles { trace, trades }
    }

    /// Completes a folder that has the scenario and all the rows. A shard has no `charts`, and gets
    /// nothing more.
    pub fn complete(
        self,
        scenario: &Scenario,
        results: &Results,
        charts: Option<Charts>,
    ) -> Result<()> {
        let Some(charts) = &charts else { return self.folder.commit() };
        let (mut folder, Results { summary, failed, .. }) = (self.folder, results);
        let labels = Vec::from_iter(failed.iter().map(|(label, _)| label.clone()));
        row_filter::remove_rows(&mut folder, &labels)?;
        if scenario.is_tournament() || !failed.is_empty() {
            folder.write(ENTRANTS_CSV, entrants::csv(summary, scenario.rank_by, failed))?;
        }
        folder.write(SUMMARY_CSV, summary::csv(summary))?;
        folder.write(SUMMARY_JSON, summary::json(summary))?;
        if scenario.is_exact {
            folder.write(
                DISTRIBUTION_CSV,
                exact::distribution_csv(&results.scores, summary.context.currency),
            )?;
        }
        charts.returns.iter().try_for_each(|own| folder.write(RETURNS_CSV, returns::csv(own)))?;
        if let Some(best) = scenario.solution() {
            folder.write(POLICY_CSV, solution::csv(&best.table()))?;
        }
        folder.commit_with(REPORT_HTML, || results_page(scenario, results, charts))
    }
}

impl RowSink for RunFiles {
    /// What is known beforehand is written first, so that a clash of names costs no work.
    fn describe(&mut self, scenario: &Scenario) -> Result<()> {
        self.folder.copy_all(scenario.saved(RESULT_FILES))
    }

    fn start(&mut self, scenario: &Scenario, job: &Job) -> Result<&dyn Recorder> {
        let is_rolling = scenario.game.rows().is_some_and(|rows| rows.order == Order::Rolling);
        let dates = Dates::of(&scenario.game).filter(|_| is_rolling);
        Ok(self.rows.insert(RowFiles::create(&mut self.folder, job, scenario.traced_runs, dates)?))
    }

    fn finish(&mut self, scenario: &Scenario, runs: u64) -> Result<TraceFiles> {
        self.rows = None;
        if runs != scenario.runs {
            let files = Scenario { runs, ..scenario.clone() }.saved(RESULT_FILES);
            self.folder.write(SCENARIO_FILE, &files[0].1)?;
        }
        Ok(self.drafts())
    }

    fn keep_shard(
        &mut self,
        shard: Shard,
        scenario: &Scenario,
        scores: &[Score],
        monitor: &Monitor,
    ) -> Result<()> {
        shard::seal(&mut self.folder, shard, scenario, scores, monitor)
    }
}

/// The text of `report.html`.
pub fn results_page(scenario: &Scenario, results: &Results, charts: &Charts) -> String {
    let replay = |label: &str| {
        let mut specs = scenario.entries.iter().map(|entry| &entry.spec);
        let is_program = specs.any(|spec| spec.label == label && spec.name == EXEC);
        let consent = if is_program { " --allow-exec" } else { "" };
        format!("wagerlab replay {SCENARIO_FILE} --strategy={}{consent}", text::shell_word(label))
    };
    let can_replay = !scenario.entries.iter().any(|entry| entry.is_person());
    let (drawing, replay) =
        ((&results.scores[..], charts), can_replay.then_some(&replay as ReplayCommand));
    let mut document = document(&results.summary, scenario.rank_by, Some(drawing), replay);
    document
        .sections
        .extend(scenario.solution().and_then(|solution| Solved { scenario, solution }.section()));
    document.sections.extend(exact::offer(results, scenario));
    rules::add(&mut document, scenario, AGAIN);
    page::render(&document)
}
