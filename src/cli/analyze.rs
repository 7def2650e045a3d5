//! `wagerlab analyze`: the figures of files that a run has left.

use std::path::PathBuf;

use clap::Args;

use super::flags::OutputFlags;
use super::{progress, streams};
use crate::api::commands;
use crate::base::error::Result;
use crate::formats::spreadsheet::SheetChoice;
use crate::sim::engine::Monitor;

/// Work out the figures, streaks and totals of a trace.csv, a runs.csv or their folder
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab analyze results
  wagerlab analyze results/trace.csv --out traced")]
pub struct Analyze {
    /// A trace.csv or a runs.csv, also as a spreadsheet has saved it again, or their folder
    path: PathBuf,
    /// The sheet to read, if the file is a workbook with several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The figure to rank by, such as ruin_rate or mean_final
    #[arg(long, value_name = "FIGURE")]
    rank_by: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyze {
    pub fn execute(self) -> Result<()> {
        let Self { path, sheet, rank_by, output } = self;
        let sheet = SheetChoice::of_flag(sheet);
        let monitor = Monitor::stopped_by(streams::catch_interrupts());
        output.tell(progress::with_bar(&monitor, || {
            commands::analyze(&path, &sheet, rank_by.as_deref(), &output.destination(), &monitor)
        })?)
    }
}
