//! `wagerlab merge`: shards into one result.

use std::path::PathBuf;

use clap::Args;

use super::conclusion::{PrintAs, conclude};
use super::{progress, replay_command, streams};
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::output::folder::{OutputFolder, RESULT_FILES};
use crate::output::shard::ShardSet;
use crate::output::writer::RunFiles;
use crate::sim::engine::Monitor;
use crate::study::command::Results;
use crate::study::experiment::RunContext;
use crate::study::meter::Meter;

/// Join the folders that `run --shard` wrote into the result of the whole run
#[derive(Args)]
#[command(after_help = "Example:
  wagerlab run roulette --shard 1/2 --out part-1
  wagerlab run roulette --shard 2/2 --out part-2
  wagerlab merge part-1 part-2 --out results")]
pub struct Merge {
    /// The folder of every shard, in any order, or a folder that holds them
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,

    /// Write the result files and a report to this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Replace the results that the folder holds
    #[arg(long)]
    force: bool,

    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn execute(self) -> Result<()> {
        let monitor = Monitor::stopped_by(streams::catch_interrupts());
        let shards = ShardSet::gather(&self.shards, &self.out)?;
        let meter = Meter::new(&monitor, "checking", shards.row_bytes());
        let (context, scores) = progress::with_bar(&monitor, || shards.check(&meter))?;
        let scenario = shards.scenario()?;
        let mut folder =
            OutputFolder::open(&self.out, self.force, RESULT_FILES, &shards.sources())?;
        let meter = Meter::new(&monitor, "merging", shards.row_bytes());
        progress::with_bar(&monitor, || shards.copy(&mut folder, &meter))?;
        let monitor = Monitor::stopped_by(streams::catch_interrupts());
        let job = scenario.job(VectorPath::fastest(), &monitor);
        progress::with_bar(&monitor, || job.prepare())?;
        let mut results = Results::new(context, scores);
        let context = RunContext { path: job.path, monitor: &monitor };
        progress::with_bar(&monitor, || results.test_luck(&scenario, context, false))?;
        let files = RunFiles::new(folder);
        results.review(&scenario, &files.drafts(), &monitor)?;
        let charts = results.charts(&scenario, &files.drafts(), &monitor)?;
        files.complete(&scenario, &results, Some(charts))?;
        let replay = |label: &str| replay_command::replay_saved(&self.out, &scenario, label);
        let form = if self.json { PrintAs::Json } else { PrintAs::Table(&replay) };
        conclude(&scenario, &results, form)
    }
}
