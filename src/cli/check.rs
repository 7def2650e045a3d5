//! `wagerlab check`: ledgers that other programs wrote, against the rules.

use std::path::PathBuf;

use clap::Args;

use super::flags::{OutputFlags, ScenarioFlags};
use super::{progress, streams};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::spreadsheet::SheetChoice;
use crate::output::check;
use crate::output::folder::{CHECK_CSV, TRACE_CSV};
use crate::sim::engine::Monitor;
use crate::study::check::{Checked, Checker, Finding, ledgers_at};
use crate::study::meter::Meter;

/// Check that ledgers which other programs wrote follow a game's rules
#[derive(Args)]
#[command(
    mut_arg("out", |arg| arg.help("Write check.csv, with a row for each file, to this folder")),
    after_help = "Examples:
  wagerlab check risk ada.csv ben.csv
  wagerlab check investment handed-in/ --set rules.start=200000 --out marks"
)]
pub struct Check {
    /// A TOML file, a built-in scenario (see `wagerlab list`) or a folder of results
    scenario: PathBuf,

    /// A ledger with the headings of trace.csv, or a folder of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The sheet to read of each workbook that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The file of spins or prices that the ledgers have played
    #[arg(long, value_name = "FILE")]
    data: Option<String>,

    /// The day limit [default: the scenario's, if it sets one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    days: Option<String>,

    /// Change a key of the scenario, as in rules.start=500; the value `none` removes it
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// In `risk` and `stock`, demand the rules' own rounding, to the cent
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    output: OutputFlags,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let Self { scenario, files, sheet, data, days, set, strict, output } = self;
        let sheet = SheetChoice::of_flag(sheet);
        let draft = ScenarioFlags { scenario, data, days, set, ..Default::default() }.draft()?;
        let scenario = draft.resolve_with(draft.load_rules()?, Vec::new())?;
        let checker = Checker::new(&scenario, strict)?;
        let files = files.iter().map(|path| ledgers_at(path, TRACE_CSV, CHECK_CSV));
        let files = files.collect::<Result<Vec<_>>>()?.concat();
        let monitor = Monitor::stopped_by(streams::catch_interrupts());
        let folder = output.destination().open(&[CHECK_CSV], &files)?;
        let sizes = files.iter().flat_map(|file| file.metadata()).map(|metadata| metadata.len());
        let meter = Meter::new(&monitor, "checking", sizes.sum());
        let check_all =
            || files.iter().map(|file| checker.check(file, &sheet, &meter)).collect::<Result<_>>();
        let checked: Vec<Checked> = progress::with_bar(&monitor, check_all)?;
        if let Some(mut folder) = folder {
            folder.write(CHECK_CSV, check::csv(&checked))?;
            folder.commit()?;
        }
        let printed = match output.json {
            true => {
                streams::print_bytes(check::json(&scenario.game.schema().game, &checked).as_bytes())
            }
            false => streams::print(&check::terminal(&checked)),
        };
        verdict(&checked).and(printed)
    }
}

/// An impossible row is a failure. Short of one, a file that cannot be read is bad input.
fn verdict(checked: &[Checked]) -> Result<()> {
    let findings = || checked.iter().map(|checked| &checked.finding);
    let impossible = findings().filter(|finding| matches!(finding, Finding::Impossible(_))).count();
    if impossible > 0 {
        let files = text::counted(checked.len() as u64, "file");
        return Err(Error::failure(format!("found an impossible row in {impossible} of {files}")));
    }
    findings().try_for_each(|finding| match finding {
        Finding::Unreadable(error) => Err(error.clone()),
        _ => Ok(()),
    })
}
