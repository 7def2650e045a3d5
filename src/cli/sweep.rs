//! `wagerlab sweep`: play a grid of parameters.

use std::io::{Read, Seek, Write};

use clap::Args;
use tempfile::SpooledTempFile;

use super::flags::{MachineFlags, OutputFlags};
use super::precision::PrecisionFlag;
use super::streams;
use super::vary::{self, VaryFlags};
use crate::base::error::{Error, Result};
use crate::output::folder::{REPORT_HTML, SWEEP_CSV};
use crate::output::points::{self, Points};
use crate::output::sweep::{SweepReport, json_points};
use crate::study::experiment::{self, RunContext, Trial};

/// JSON beyond this waits on disk until the sweep has succeeded.
const HELD_BYTES: usize = 8 << 20;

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
        let context = RunContext { path: machine.path, monitor: &machine.monitor };
        let sweep =
            machine.watch("checking", || experiment::Sweep::new(&grid, precision, context))?;
        let points = Points::new(&grid);
        let mut files = vary::start_files(&self.output, &grid, (SWEEP_CSV, &points.header()))?;
        let (mut json, mut is_first) =
            (self.output.json.then(|| SpooledTempFile::new(HELD_BYTES)), true);
        let mut sink = |trials: &[Trial]| {
            if files.is_none() && json.is_none() {
                return Ok(());
            }
            let records = points.records(trials, |_, _| true);
            if let Some(json) = &mut json {
                let items = json_points(&records, std::mem::take(&mut is_first));
                json.write_all(items.as_bytes()).map_err(cannot_hold)?;
            }
            files.as_mut().map_or(Ok(()), |(_, file)| file.write(&points::csv(&records)))
        };
        let swept = machine.watch("sweeping", || sweep.play(&mut sink))?;

        let report = SweepReport { grid: &grid, swept: &swept };
        if let Some((mut folder, _)) = files {
            let flags = self.precision.replay_command(&self.vary.scenario, grid.base.runs);
            folder.write(REPORT_HTML, report.page(points::command("sweep", &grid, &flags)))?;
            folder.commit()?;
        }
        match json {
            Some(items) => print_json(report.json_frame(), items)?,
            None => streams::print(&report.terminal())?,
        }
        report.warnings().iter().for_each(|warning| streams::warn(warning));
        Ok(())
    }
}

fn print_json([before, after]: [String; 2], mut items: SpooledTempFile) -> Result<()> {
    items.rewind().map_err(cannot_hold)?;
    let (mut all, mut buffer) =
        (before.as_bytes().chain(items).chain(after.as_bytes()), vec![0; 1 << 16]);
    loop {
        match all.read(&mut buffer).map_err(cannot_hold)? {
            0 => return Ok(()),
            length => streams::print_bytes(&buffer[..length])?,
        }
    }
}

fn cannot_hold(cause: std::io::Error) -> Error {
    Error::cannot_write(&std::env::temp_dir(), &cause)
}
