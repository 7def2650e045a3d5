//! `wagerlab run`: play a scenario and tell the result.

use clap::Args;

use super::flags::{MachineFlags, OutputFlags, ScenarioFlags};
use super::person::Sitting;
use super::precision::{self, PrecisionFlag};
use super::{again, streams};
use crate::engine::{self, Job, Recorder};
use crate::error::Result;
use crate::output::folder::{OutputFolder, REPORT_HTML, RESULT_FILES, SUMMARY_CSV, SUMMARY_JSON};
use crate::output::rows::RowFiles;
use crate::output::{report, summary, terminal};
use crate::scenario::Scenario;
use crate::stats::{Score, Summary};

/// Names no flag and no path, so that the report has the same bytes wherever it is made.
const AGAIN: &str = "wagerlab run scenario.toml --out again";

/// Play strategies through many seeded runs, on the same luck, and rank them
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab run roulette
  wagerlab run risk -s martingale:base=10 -s flat --runs 1e5 --out results
  wagerlab run stock -s human
  wagerlab run coin-flip --set rules.levels.heads.chance=55%")]
pub struct Run {
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let draft = self.scenario.draft()?;
        let precision = self.precision.read(&self.scenario)?;
        let mut sitting = match precision {
            None => Sitting::open(&draft, &self.scenario, self.output.json)?,
            Some(_) => None,
        };
        let mut scenario = sitting.as_ref().map_or_else(|| draft.resolve(), Sitting::preview)?;
        let machine = self.machine.start()?;
        let mut folder = self.output.folder(RESULT_FILES)?;
        if let Some(sitting) = &mut sitting {
            scenario = sitting.play(&scenario, &machine, folder.as_mut())?;
        }
        let job = scenario.job(machine.path, &machine.monitor);
        let rows =
            folder.as_mut().map(|folder| start_files(folder, &scenario, &job)).transpose()?;
        let recorder = rows.as_ref().map(|rows| rows as &dyn Recorder);

        let job = Job { recorder, samples_paths: recorder.is_some(), ..job };
        let play = |job: &Job, _earlier: &[Score]| {
            job.monitor.expect((job.runs.end - job.runs.start) * job.entrants.len() as u64);
            engine::play(job)
        };
        let (scores, runs) = machine.watch("playing", || match precision {
            Some(precision) => precision.play(&job, scenario.has_luck(), play),
            None => Ok((play(&job, &[])?, scenario.runs)),
        })?;
        drop(rows);
        let summary = Summary::new(scenario.context(), &scores);
        if let Some(mut folder) = folder {
            precision::save_runs(&mut folder, &scenario, runs)?;
            folder.write(SUMMARY_CSV, summary::csv(&summary))?;
            folder.write(SUMMARY_JSON, summary::json(&summary))?;
            folder.write(REPORT_HTML, report::page(&summary, &scores, scenario.rank_by, AGAIN))?;
            folder.commit()?;
        }
        if self.output.json {
            streams::print_bytes(summary::json(&summary).as_bytes())?;
        } else if sitting.is_none() {
            let saved = self.output.out.as_deref();
            let replay = |label: &str| again::replay(&self.scenario, saved, &scenario, label);
            streams::print(&terminal::summary(&summary, scenario.rank_by, Some(&replay)))?;
        } else if runs > 1 {
            streams::print(&format!("\n{}", terminal::summary(&summary, scenario.rank_by, None)))?;
        }
        summary.warnings.iter().for_each(|warning| streams::warn(warning));
        precision::warn_if_missed(precision, &scenario, &scores);
        sitting.map_or(Ok(()), |sitting| sitting.close(&scenario, &machine, &self.output))
    }
}

/// Writes what is known before the runs, so that a clash of names costs no work.
fn start_files(folder: &mut OutputFolder, scenario: &Scenario, job: &Job) -> Result<RowFiles> {
    for (name, bytes) in scenario.saved(RESULT_FILES) {
        folder.copy(&name, &bytes)?;
    }
    RowFiles::create(folder, job, scenario.traced_runs)
}
