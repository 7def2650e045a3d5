//! The figures of a `runs.csv` or a `trace.csv`, read as a stream. It plays nothing.
//!
//! A [`ResultTable`] gives the [`ResultCells`], whatever a spreadsheet made of them. `runs` and `trace` turn
//! rows into results for a [`Scoreboard`], and a trace also fills [`TraceStats`] and has its `balance`
//! checked. The [`Sidecar`] files tell what the rows cannot.

mod balance;
mod cells;
mod columns;
mod reading;
mod result_table;
mod runs;
mod scoreboard;
mod sidecar;
mod trace;
mod trace_stats;

use std::path::{Path, PathBuf};

pub use cells::ResultCells;
pub use reading::Analysis;
pub use result_table::ResultTable;
pub use trace_stats::{Group, Streak, Total, TraceStats, TracedDays};

use crate::base::error::{Error, Place, Result};
use crate::base::money::Currency;
use crate::formats::spreadsheet::SheetChoice;
use crate::study::meter::Meter;
use reading::FileContents;
use scoreboard::Scoreboard;
use sidecar::Sidecar;

/// The files to read.
pub struct Sources {
    /// The figures come from the first. A second is a trace.
    pub tables: Vec<PathBuf>,
    /// Where `summary.json` and `scenario.toml` may be.
    pub folder: PathBuf,
    /// Which sheet to read, if a table is a workbook.
    pub sheet: SheetChoice,
}

impl Sources {
    /// `path` is a table, or a folder in which `names` are looked for.
    pub fn find(path: &Path, names: [&str; 2]) -> Result<Self> {
        if !path.is_dir() {
            let folder = Path::new(".").join(path.parent().unwrap_or(path));
            return Ok(Self {
                tables: vec![path.to_owned()],
                folder,
                sheet: SheetChoice::default(),
            });
        }
        let tables: Vec<PathBuf> =
            names.iter().map(|name| path.join(name)).filter(|table| table.exists()).collect();
        if tables.is_empty() {
            let [runs, trace] = names;
            return Err(Error::input(format!("{} holds no {runs} and no {trace}", path.display()))
                .help("name a folder that `wagerlab run --out` has written, or such a file"));
        }
        Ok(Self { tables, folder: path.to_owned(), sheet: SheetChoice::default() })
    }

    /// The size of the tables together.
    pub fn bytes(&self) -> u64 {
        self.tables.iter().filter_map(|path| path.metadata().ok()).map(|found| found.len()).sum()
    }

    /// `summary_name` is the file in which a run leaves its figures.
    pub fn analyze(&self, summary_name: &str, meter: &Meter) -> Result<Analysis> {
        let mut sidecar = Sidecar::read(&self.folder, summary_name);
        let read_trace =
            |path: &PathBuf| read(path, &self.sheet, None, &[], sidecar.as_ref(), meter);
        let trace = self.tables.get(1).map(read_trace).transpose()?;
        let currency = trace.as_ref().map(|trace| trace.currency);
        let read_first = |sidecar: Option<&Sidecar>, order: &[String]| {
            let currency = sidecar.map(|study| study.context.currency).or(currency);
            read(&self.tables[0], &self.sheet, currency, order, sidecar, meter)
        };
        let labels = sidecar.as_ref().map_or(&[][..], |study| &study.labels);
        let mut first = read_first(sidecar.as_ref(), labels)?;
        if let Some(stranger) = sidecar.take_if(|sidecar| !first.fits(sidecar)) {
            first = read_first(None, &[])?;
            first.warnings.push(format!(
                "{} does not match the {} beside it, which is therefore not used.",
                first.name, stranger.name
            ));
        } else if first.scores.first().is_some_and(|baseline| baseline.tally.runs() == 0) {
            let played = Vec::from_iter(first.played().map(|score| score.label.clone()));
            first = read_first(sidecar.as_ref(), &played)?;
        }
        if first.played().next().is_none() {
            return Err(Error::input("there is no whole run in it")
                .at(&Place::named(self.tables[0].display().to_string()))
                .help("name a file with more rows; a trace needs --trace 1 or more"));
        }
        first.warnings.extend(first.omissions(sidecar.as_ref()));
        if let Some(trace) = trace {
            first.take_days_of(trace);
        }
        Ok(first.into_analysis(sidecar))
    }
}

/// Reads a table of either kind, and again if its later rows overturn what its first suggested.
fn read(
    path: &Path,
    sheet: &SheetChoice,
    mut currency: Option<Currency>,
    order: &[String],
    sidecar: Option<&Sidecar>,
    meter: &Meter,
) -> Result<FileContents> {
    let own = sidecar.map_or(&[][..], |study| &study.context.figures);
    let mut sorts = false;
    loop {
        let (mut table, mut board) =
            (ResultTable::open(path, sheet, currency, meter)?, Scoreboard::new(order, sorts));
        let reading = match table.is_trace() {
            true => {
                trace::read(&mut table, &mut board, sidecar.and_then(|study| study.game.clone()))
            }
            false => runs::read(&mut table, &mut board, own),
        };
        let lacks_cents = table.format.wants_cents() && currency != Some(Currency::Cents);
        match reading {
            Err(_) if path.is_file() && board.is_out_of_order && !sorts => sorts = true,
            Err(_) if path.is_file() && lacks_cents => currency = Some(Currency::Cents),
            reading => return reading,
        }
    }
}
