//! `wagerlab run`: play a scenario and tell the result.

use clap::Args;

use super::conclusion::{PrintAs, conclude};
use super::flags::{ExactFlag, MachineFlags, OutputFlags, ScenarioFlags};
use super::person::HumanSession;
use super::precision::PrecisionFlag;
use super::{replay_command, streams};
use crate::api::commands;
use crate::base::error::{Place, Result};
use crate::formats::document::Node;
use crate::output::folder::RESULT_FILES;
use crate::study::command::{RunOptions, Shard};
use crate::study::scenario::Draft;

/// Play strategies through many seeded runs, on the same luck, and rank them
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab run roulette
  wagerlab run risk -s martingale:base=10 -s flat --runs 1e5 --out results
  wagerlab run roulette -s martingale --exact --days none
  wagerlab run stock -s human
  wagerlab run risk -s class/ --allow-exec --out marks
  wagerlab run coin-flip --set rules.levels.heads.chance=55%")]
pub struct Run {
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    exact: ExactFlag,
    #[command(flatten)]
    precision: PrecisionFlag,
    /// In `portfolio`, test each strategy's timing on N shuffles of its history; 0 for no test [default: 999]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    shuffles: Option<String>,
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
        let mut draft = self.scenario.draft()?;
        self.exact.apply(&mut draft)?;
        if let Some(typed) = &self.shuffles {
            draft.set("shuffles", typed, &Place::named(format!("--shuffles {typed}")))?;
        }
        let precision = self.precision.read(&self.scenario)?;
        self.machine.start_threads()?;
        let mut session = match (precision, &self.shard) {
            (None, None) if !draft.is_exact()? => {
                HumanSession::open(&draft, &self.scenario, self.output.json)?
            }
            _ => None,
        };
        let mut scenario =
            session.as_ref().map_or_else(|| draft.resolve(), HumanSession::preview)?;
        let shard = self.shard(&draft, scenario.runs)?;
        let machine = self.machine.start()?;
        let mut folder = self.output.destination().open(RESULT_FILES, &scenario.sources())?;
        draft.folder_warnings().iter().for_each(|warning| streams::warn(warning));
        if let Some(session) = &mut session {
            scenario = session.play(&scenario, &machine, folder.as_mut())?;
        }
        let results = machine.watch(|context| {
            commands::run(&scenario, RunOptions { precision, shard }, folder, context)
        });
        let is_random = |seed: &Node| seed.text().is_ok_and(|seed| seed == "random");
        // Told only now, since the entries could read a file that this is sent to.
        if scenario.is_tournament() && draft.root.get("seed").is_some_and(is_random) {
            let seed = scenario.seed;
            streams::remark(&format!("Drew the seed {seed}. To play it again, add --seed {seed}"));
        }
        let saved = self.output.out.as_deref();
        let strategies =
            self.scenario.strategies.iter().map(|typed| draft.unambiguous(typed)).collect();
        let flags = ScenarioFlags { strategies, ..self.scenario.clone() };
        let replay = |label: &str| replay_command::replay(&flags, saved, &scenario, label);
        let form = match &session {
            _ if self.output.json => PrintAs::Json,
            None => PrintAs::Table(&replay),
            Some(_) => PrintAs::AfterPlay,
        };
        let concluded = results.and_then(|results| {
            conclude(&scenario, &results, form)?;
            let missed =
                precision.and_then(|precision| precision.warning(&scenario, &results.scores));
            missed.into_iter().for_each(streams::warn);
            Ok(())
        });
        let Some(session) = session else { return concluded };
        let saved = saved.filter(|_| concluded.is_ok());
        concluded.and(session.close(&scenario, &machine, saved))
    }

    fn shard(&self, draft: &Draft, runs: u64) -> Result<Option<Shard>> {
        let Some(typed) = &self.shard else { return Ok(None) };
        let place = Place::named(format!("--shard {typed}"));
        let shard = Shard::parse(typed).map_err(|error| error.at(&place))?;
        shard.check_seed(draft, runs).map(|()| Some(shard))
    }
}
