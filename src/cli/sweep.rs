//! `wagerlab sweep`: play a grid of parameters.

use clap::Args;

use super::flags::{MachineFlags, OutputFlags};
use super::precision::PrecisionFlag;
use super::vary::VaryFlags;
use crate::api::commands;
use crate::base::error::Result;

/// Play a grid of parameters, every point on the same luck
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab sweep coin-flip -s fraction --vary fraction=0.05..0.5:0.05
  wagerlab sweep roulette -s martingale --vary base=1,5,25 --vary rules.max_stake=100,500 --out grid")]
pub struct Sweep {
    #[command(flatten)]
    vary: VaryFlags,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Sweep {
    pub fn execute(self) -> Result<()> {
        let precision = self.precision.read(&self.vary.scenario)?;
        let machine = self.machine.start()?;
        let grid = self.vary.grid()?;
        let (output, precision) = (self.output, precision.zip(self.precision.precision.as_deref()));
        output.tell(machine.watch(|context| {
            commands::sweep(&grid, precision, output.json, &output.destination(), context)
        })?)
    }
}
