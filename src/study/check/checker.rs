//! [`Checker`]: finds the ledgers, and judges each by a scenario's rules.

use std::path::{Path, PathBuf};

use super::finding::{Checked, Finding};
use super::luck::LuckVerdict;
use super::reader::{Demands, LedgerReader, OwnEnds};
use crate::base::error::{Error, ErrorKind, Place, Result};
use crate::base::{limits, text};
use crate::formats::spreadsheet::{SheetChoice, is_table_name};
use crate::games::referee_of;
use crate::study::analysis::ResultTable;
use crate::study::meter::Meter;
use crate::study::scenario::{SCENARIO_FILE, Scenario};

pub struct Checker<'a> {
    scenario: &'a Scenario,
    demands: Demands,
}

impl<'a> Checker<'a> {
    /// One that `is_strict` demands that money is rounded just as the rules round it.
    pub fn new(scenario: &'a Scenario, is_strict: bool) -> Result<Self> {
        let game = &*scenario.game;
        // A game's usual day limit is for bots, and binds no other program unless the rules read it.
        let unasked = (!game.reads_days_left()).then_some(limits::DAYS);
        let day_limit = game.day_limit(scenario.days.or(unasked));
        referee_of(game, day_limit)?;
        let own_ends = scenario.endings.as_deref().map(OwnEnds::of).unwrap_or_default();
        Ok(Self {
            scenario,
            demands: Demands {
                day_limit,
                is_strict,
                own_ends,
                has_optional_orders: scenario.kind.file().is_some(),
            },
        })
    }

    /// Fails only if it is interrupted: a file that cannot be read is a finding.
    pub fn check(&self, path: &Path, sheet: &SheetChoice, meter: &Meter) -> Result<Checked> {
        let (file, finding) = (path.display().to_string(), Finding::Possible);
        let mut checked =
            Checked { file, rows: 0, runs: 0, finding, luck: None, met_rounding: false };
        match self.read(path, sheet, meter, &mut checked) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => checked.finding = Finding::Unreadable(error),
            Ok(()) => {}
        }
        Ok(checked)
    }

    fn read(
        &self,
        path: &Path,
        sheet: &SheetChoice,
        meter: &Meter,
        checked: &mut Checked,
    ) -> Result<()> {
        let schema = self.scenario.game.schema();
        let columns = Vec::from_iter(schema.columns.iter().map(|column| text::slug(&column.name)));
        let columns = columns.iter().map(String::as_str);
        let headings = Vec::from_iter(columns.chain(["run", "strategy", "day"]));
        let headless = Error::input("no row names the columns `day` and `cash`")
            .help("start the file with its headings, as trace.csv has them");
        let mut table =
            ResultTable::headed(path, sheet, Some(schema.currency), meter, &headings, headless)?;
        let referee = referee_of(&*self.scenario.game, self.demands.day_limit)?;
        let mut reader = LedgerReader::new(&table, schema, referee, self.demands)?;
        let (mut impossible, mut last_day) = (None, 0);
        let read = table.each(|cells| {
            impossible = reader.row(cells)?;
            last_day = reader.last_day().max(last_day);
            // Any error ends the reading.
            impossible.as_ref().map_or(Ok(()), |_| Err(Error::interrupted()))
        });
        (checked.rows, checked.runs, checked.met_rounding) =
            (reader.rows, reader.runs, reader.met_rounding);
        checked.luck = LuckVerdict::of(&reader.luck.counts);
        if let Some(impossible) = impossible {
            checked.finding = Finding::Impossible(impossible);
            return Ok(());
        }
        read?;
        let (problem, remedy) = match table.is_cut {
            true => ("the last row is cut short", "close the file before the program ends"),
            false if last_day == 0 => {
                ("no row tells of a day that was played", "print a row after each day")
            }
            false => return Ok(()),
        };
        Err(Error::input(problem).at(&Place::line(&table.path, table.lines)).help(remedy))
    }
}

/// The ledgers that `path` stands for: a file, the `trace` of a folder, or else a folder's tables.
pub fn ledgers_at(path: &Path, trace: &str, own_output: &str) -> Result<Vec<PathBuf>> {
    if !path.is_dir() || path.join(trace).exists() && path.join(SCENARIO_FILE).exists() {
        return Ok(vec![if path.is_dir() { path.join(trace) } else { path.to_owned() }]);
    }
    let entries = std::fs::read_dir(path).map_err(|cause| Error::cannot_read(path, &cause))?;
    let is_ledger = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Excel keeps `~$NAME` beside a workbook that is open.
        let is_hidden = name.starts_with('.') || name.starts_with("~$");
        is_table_name(file) && !is_hidden && name != own_output && file.is_file()
    };
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(is_ledger).collect();
    files.sort();
    if files.is_empty() {
        return Err(Error::input(format!("{} holds no .csv file and no workbook", path.display()))
            .help("name the ledgers themselves"));
    }
    Ok(files)
}
