//! `wagerlab replay`: one run, told day by day.

use clap::Args;

use super::flags::{MachineFlags, ScenarioFlags};
use super::streams;
use crate::base::error::{Place, Result};
use crate::base::money::parse_count;
use crate::base::{limits, text};
use crate::players::replay::{HEADING, Narrator, describe_plainly};
use crate::sim::engine::{self, Job};

/// Tell one run day by day: any strategy's, or a game that you saved
#[derive(Args)]
#[command(
    mut_arg("strategies", |arg| arg.help(
        "A label of the scenario, or any strategy; repeat it for several [default: all of the scenario's]"
    )),
    mut_arg("runs", |arg| arg.hide(true)),
    mut_arg("trace", |arg| arg.hide(true)),
    mut_arg("rank_by", |arg| arg.hide(true)),
    after_help = "Examples:
  wagerlab replay roulette --run 17 -s martingale:base=5
  wagerlab replay my-game --run 0 -s human"
)]
pub struct Replay {
    /// The run to tell, counted from 0
    #[arg(long, value_name = "I", allow_negative_numbers = true, default_value = "0")]
    run: String,
    #[command(flatten)]
    scenario: ScenarioFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Replay {
    pub fn execute(self) -> Result<()> {
        let run = parse_count(&self.run, 0, limits::RUNS - 1)
            .map_err(|error| error.at(&Place::named(format!("--run {}", self.run))))?;
        let mut draft = self.scenario.draft()?;
        draft.follow_labels()?;
        let scenario = draft.resolve()?;
        let machine = self.machine.start()?;
        let job = Job { runs: run..run + 1, ..scenario.job(machine.path, &machine.monitor) };
        let (schema, words) =
            (scenario.game.schema(), scenario.kind.words().unwrap_or(describe_plainly));
        let warnings = [draft.namesake_warnings()?, scenario.game.warnings()].concat();
        warnings.iter().for_each(|warning| streams::warn(warning));
        for (index, entrant) in scenario.entrants.iter().enumerate() {
            let (gap, label) = (if index > 0 { "\n" } else { "" }, text::printable(&entrant.label));
            let heading = format!(
                "{gap}{HEADING}{}: run {run} of {label}, seed {}{HEADING:#}\n",
                scenario.kind.name(),
                scenario.seed
            );
            let narrator = Narrator { schema, words, heading, listener: &streams::print };
            let entrants = std::slice::from_ref(entrant);
            engine::play(&Job { entrants, recorder: Some(&narrator), ..job.clone() })?;
        }
        Ok(())
    }
}
