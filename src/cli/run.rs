//! `wagerlab run`: play a scenario and tell the result.

use clap::Args;

use super::conclusion::{Form, conclude};
use super::flags::{MachineFlags, OutputFlags, ScenarioFlags};
use super::person::HumanSession;
use super::precision::{self, PrecisionFlag};
use super::{replay_command, solve};
use crate::base::error::{Place, Result};
use crate::output::folder::RESULT_FILES;
use crate::output::results::{Results, start_files};
use crate::output::shard::{self, Shard};
use crate::sim::engine::{self, Job, Recorder};
use crate::sim::stats::Score;
use crate::study::scenario::Draft;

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
    /// Play only the Ith of N ranges of the runs, for `wagerlab merge` to join
    #[arg(long, value_name = "I/N", conflicts_with = "precision", allow_hyphen_values = true)]
    shard: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let draft = self.scenario.draft()?;
        let precision = self.precision.read(&self.scenario)?;
        let mut session = match (precision, &self.shard) {
            (None, None) => HumanSession::open(&draft, &self.scenario, self.output.json)?,
            _ => None,
        };
        let mut scenario =
            session.as_ref().map_or_else(|| draft.resolve(), HumanSession::preview)?;
        let shard = self.shard(&draft, scenario.runs)?;
        let machine = self.machine.start()?;
        let mut folder = self.output.folder(RESULT_FILES)?;
        if let Some(session) = &mut session {
            scenario = session.play(&scenario, &machine, folder.as_mut())?;
        }
        let runs = shard.map_or(0..scenario.runs, |shard| shard.of(scenario.runs));
        let job = Job { runs, ..scenario.job(machine.path, &machine.monitor) };
        let rows =
            folder.as_mut().map(|folder| start_files(folder, &scenario, &job)).transpose()?;
        let recorder = rows.as_ref().map(|rows| rows as &dyn Recorder);

        solve::prepare(&scenario, machine.path, &machine.monitor)?;
        let job = Job { recorder, samples_paths: recorder.is_some(), ..job };
        let play = |job: &Job, earlier: &[Score]| {
            job.monitor.expect((job.runs.end - job.runs.start) * job.entrants.len() as u64);
            engine::play_on(job, earlier)
        };
        let (scores, runs) = machine.watch("playing", || match precision {
            Some(precision) => precision.play(&job, scenario.has_luck(), play),
            None => Ok((play(&job, &[])?, scenario.runs)),
        })?;
        drop(rows);
        if let Some(folder) = &mut folder {
            precision::save_runs(folder, &scenario, runs)?;
        }
        let mut context = scenario.context();
        if let Some(shard) = shard {
            context.warnings.push(shard.warning(scenario.runs));
            if let Some(folder) = folder.take() {
                shard::seal(folder, shard, &scenario, &scores, &machine.monitor)?;
            } else {
                context.warnings.push("Without --out, this shard is not saved.".into());
            }
        }
        let saved = self.output.out.as_deref();
        let replay = |label: &str| replay_command::replay(&self.scenario, saved, &scenario, label);
        let form = match &session {
            _ if self.output.json => Form::Json,
            None => Form::Table(&replay),
            Some(_) => Form::AfterPlay,
        };
        let results = Results::new(context, scores);
        let concluded = conclude(&scenario, &results, folder, form);
        if let Some(session) = session {
            let saved = saved.filter(|_| concluded.is_ok());
            return concluded.and(session.close(&scenario, &machine, saved));
        }
        concluded?;
        precision::warn_if_missed(precision, &scenario, &results.scores);
        Ok(())
    }

    fn shard(&self, draft: &Draft, runs: u64) -> Result<Option<Shard>> {
        let Some(typed) = &self.shard else { return Ok(None) };
        let place = Place::named(format!("--shard {typed}"));
        let shard = Shard::parse(typed).map_err(|error| error.at(&place))?;
        shard.check_seed(draft, runs).map(|()| Some(shard))
    }
}
