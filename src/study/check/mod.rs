//! Checking ledgers that other programs wrote. A [`Checker`] has a `reader` take each file's rows
//! to the game's referee, and sums up in a [`Checked`], with a verdict on the `luck`.

mod luck;
mod reader;

use std::path::{Path, PathBuf};

pub use luck::{Fit, LuckVerdict};

use super::analysis::ResultTable;
use super::meter::Meter;
use super::scenario::Scenario;
use crate::base::error::{Error, ErrorKind, Place, Result};
use crate::base::limits;
use crate::formats::spreadsheet::{SheetChoice, is_table_name};
use crate::games::{self, referee::Referee};
use reader::Reader;

pub struct Checker<'a> {
    scenario: &'a Scenario,
    day_limit: u32,
    is_strict: bool,
}

/// What was found in one file.
pub struct Checked {
    pub file: String,
    /// Those that were read, an impossible one included.
    pub rows: u64,
    pub runs: u64,
    pub finding: Finding,
    pub luck: Option<LuckVerdict>,
    /// Whether any amount had lost its last digits, and was compared only as far as it goes.
    pub met_rounding: bool,
}

pub enum Finding {
    Possible,
    Impossible(Impossible),
    Unreadable(Error),
}

/// The first row of a file that the rules do not allow.
pub struct Impossible {
    pub line: u64,
    /// As the file has it, if it does.
    pub run: String,
    pub day: u32,
    pub column: String,
    pub found: String,
    pub right: Option<String>,
    pub rule: String,
}

impl<'a> Checker<'a> {
    /// One that `is_strict` demands that money is rounded just as the rules round it.
    pub fn new(scenario: &'a Scenario, is_strict: bool) -> Result<Self> {
        // A game's usual day limit is for bots, and binds no other program.
        let day_limit = scenario.game.day_limit(scenario.days.or(Some(limits::DAYS)));
        let checker = Self { scenario, day_limit, is_strict };
        checker.referee()?;
        Ok(checker)
    }

    fn referee(&self) -> Result<Box<dyn Referee + 'a>> {
        games::referee(&*self.scenario.game, self.day_limit).ok_or_else(|| {
            Error::input(format!(
                "ledgers of `{}` cannot be checked",
                self.scenario.game.schema().game
            ))
            .help("name a scenario of risk, stock or investment")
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
        let columns = schema.columns.iter().map(|column| column.name.as_str());
        let headings = Vec::from_iter(columns.chain(["run", "strategy", "day"]));
        let headless = Error::input("no row names the columns `day` and `cash`")
            .help("start the file with its headings, as trace.csv has them");
        let mut table =
            ResultTable::headed(path, sheet, Some(schema.currency), meter, &headings, headless)?;
        let mut reader =
            Reader::new(&table, schema, self.referee()?, self.day_limit, self.is_strict)?;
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
    if !path.is_dir()
        || path.join(trace).exists() && path.join(super::scenario::SCENARIO_FILE).exists()
    {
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
