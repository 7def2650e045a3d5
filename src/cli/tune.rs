//! `wagerlab tune`: search for the best parameters, and re-test them; or for the value that
//! reaches a goal.

use clap::Args;

use super::flags::{MachineFlags, OutputFlags};
use super::vary::VaryFlags;
use crate::api::commands;
use crate::base::error::Result;
use crate::study::command::TuneOptions;

/// Search for the best parameters, and re-test them on fresh luck
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab tune coin-flip -s fraction --vary fraction=0..1 --set rules.cap=none --days 100
  wagerlab tune stock-history -s crossover --vary fast=2..20 --vary slow=20..100 --out tuned
  wagerlab tune gamblers-ruin -s flat --vary rules.start=1..39 --goal ruin_rate=50%")]
pub struct Tune {
    #[command(flatten)]
    vary: VaryFlags,
    /// win_rate, ruin_rate, mean_final, median_final, mean_days_to_win or a figure of the game's own [default: win_rate with a target, else median_final]
    #[arg(long, value_name = "FIGURE")]
    objective: Option<String>,
    /// Find the value of one key at which a figure reaches a level, as in ruin_rate=1%
    #[arg(long, value_name = "FIGURE=VALUE")]
    goal: Option<String>,
    /// On a record of the past, walk forward: play each of its last K spans with the winner of all before it
    #[arg(long, value_name = "K", allow_negative_numbers = true, conflicts_with = "goal")]
    folds: Option<String>,
    /// In `portfolio`, repeat the whole search on N shuffles, to see how often noise does as well
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "goal")]
    shuffles: Option<String>,
    #[arg(long, hide = true, allow_negative_numbers = true)]
    precision: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Tune {
    pub fn execute(self) -> Result<()> {
        if self.precision.is_some() {
            return Err(TuneOptions::no_precision());
        }
        let machine = self.machine.start()?;
        let mut grid = self.vary.grid()?;
        let Self { objective, goal, folds, shuffles, output, .. } = self;
        let (options, destination) =
            (TuneOptions { objective, goal, folds, shuffles }, output.destination());
        let found =
            machine.watch(|context| commands::tune(&mut grid, &options, &destination, context))?;
        output.tell(found)
    }
}
