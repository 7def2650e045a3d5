//! `wagerlab solve`: the best possible play.

use std::path::PathBuf;

use clap::Args;

use super::flags::{MachineFlags, OutputFlags, ScenarioFlags};
use super::{progress, streams};
use crate::base::error::Result;
use crate::output::folder::{POLICY_CSV, REPORT_HTML, RESULT_FILES, SOLUTION_JSON};
use crate::output::report::Page;
use crate::output::solution::{self, Solved};

const AGAIN: &str = "wagerlab solve scenario.toml --out again";

/// Work out the best possible play, which `-s optimal` then plays in any command
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab solve coin-flip
  wagerlab solve gamblers-ruin --days 5 --out best
  wagerlab solve investment --set rules.start=200000")]
pub struct Solve {
    /// A TOML file, a built-in scenario (see `wagerlab list`) or a folder of results
    scenario: PathBuf,

    /// The day limit [default: the game's]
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
        let scenario = draft.resolve_for_solver()?;
        let machine = machine.start()?;
        let mut folder = output.folder(RESULT_FILES)?;
        if let Some(folder) = &mut folder {
            folder.copy_all(scenario.saved(RESULT_FILES))?;
        }
        let job = scenario.job(machine.path, &machine.monitor);
        progress::with_stages(|| machine.monitor.stage(), || job.prepare())?;
        let solved = Solved {
            about: scenario.about.as_deref(),
            schema: scenario.game.schema(),
            day_limit: scenario.entrants[0].day_limit,
            solution: scenario.solution().expect("`optimal` was entered and prepared"),
        };
        if let Some(mut folder) = folder {
            let table = solved.solution.table();
            if table.thinned {
                streams::warn("The policy is large, so policy.csv holds an even sample of it.");
            }
            folder.write(POLICY_CSV, solution::csv(&table))?;
            folder.write(SOLUTION_JSON, solved.json())?;
            let mut page = Page::of_solution(&solved, AGAIN);
            page.add_rules(&scenario, &[]);
            folder.write(REPORT_HTML, page.html())?;
            folder.commit()?;
        }
        match output.json {
            true => streams::print_bytes(solved.json().as_bytes()),
            false => streams::print(&solved.terminal()),
        }
    }
}
