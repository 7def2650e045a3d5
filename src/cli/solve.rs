//! `wagerlab solve`: the best possible play.

use std::path::PathBuf;

use clap::Args;

use super::flags::{MachineFlags, OutputFlags, ScenarioFlags};
use crate::api::commands;
use crate::base::error::Result;

/// Work out the best possible play, which `-s optimal` then plays in any command
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab solve coin-flip
  wagerlab solve gamblers-ruin --days 5 --out best
  wagerlab solve pig
  wagerlab solve investment --set rules.start=200000")]
pub struct Solve {
    /// A TOML file, a built-in scenario (see `wagerlab list`) or a folder of results
    scenario: PathBuf,

    /// The day limit, or `none` [default: the game's]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    days: Option<String>,

    /// Change a key of the scenario, as in rules.target=2000; the value `none` removes it
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Solve {
    pub fn execute(self) -> Result<()> {
        let Self { scenario, days, set, output, machine } = self;
        let draft = ScenarioFlags { scenario, days, set, ..Default::default() }.draft()?;
        let machine = machine.start()?;
        let solved =
            machine.watch(|context| commands::solve(draft, &output.destination(), context))?;
        output.tell(solved)
    }
}
