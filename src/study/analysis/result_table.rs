//! A table of results, with its columns found by name.

use std::path::Path;

use super::cells::{CellStyle, ResultCells};
use crate::base::error::{Error, Place, Result};
use crate::base::money::Currency;
use crate::base::text;
use crate::formats::spreadsheet::{Row, Rows, SheetChoice, Table};
use crate::sim::engine::Monitor;
use crate::sim::game::Outcome;
use crate::study::meter::Meter;

/// The rows in which the header is looked for, and from which the spelling of numbers is judged.
const HEAD_ROWS: usize = 1000;

pub struct ResultTable<'a> {
    /// For messages.
    pub path: String,
    /// The names of the columns, as Wagerlab spells them.
    pub columns: Vec<String>,
    /// The first rows below the header.
    pub head: Vec<Row>,
    pub format: CellStyle,
    /// The line of the last row that was read.
    pub lines: u64,
    /// Whether the last row broke off, and was left out.
    pub is_cut: bool,
    header: Row,
    rows: Rows<'a>,
    monitor: &'a Monitor,
}

impl<'a> ResultTable<'a> {
    /// Without a `currency`, the first rows suggest one.
    pub fn open(
        path: &Path,
        sheet: &SheetChoice,
        currency: Option<Currency>,
        meter: &'a Meter,
    ) -> Result<Self> {
        let headless = Error::input("this is not a trace.csv or a runs.csv: no row names the columns `run` and `strategy`")
            .help("name one of those files, with its header, or the folder that `wagerlab run --out` wrote");
        Self::headed(path, sheet, currency, meter, &["run", "strategy", "outcome", "end"], headless)
    }

    /// The header is the first row with two of `headings`. Without one, the error is `headless`.
    pub fn headed(
        path: &Path,
        sheet: &SheetChoice,
        currency: Option<Currency>,
        meter: &'a Meter,
        headings: &[&str],
        headless: Error,
    ) -> Result<Self> {
        let file = meter.open(path)?;
        let path = path.display().to_string();
        let is_heading = |cell: &str| headings.contains(&&*text::slug(cell));
        let mut rows = Table::stream(&path, file, sheet, &is_heading)?;
        let mut head = rows.take(HEAD_ROWS)?;
        let is_header = |row: &Row| row.cells().filter(|cell| is_heading(cell)).count() >= 2;
        let header = head.iter().position(is_header).and_then(|at| head.drain(..=at).next_back());
        let header = header.ok_or_else(|| headless.at(&Place::named(&path)))?;
        if head.first().is_some_and(Row::is_units) {
            head.remove(0);
        }
        let columns: Vec<String> = header.cells().map(text::slug).collect();
        let format = CellStyle::of(&head, &columns, rows.separator(), currency);
        let (lines, monitor) = (header.line, meter.monitor);
        Ok(Self { path, columns, head, format, lines, is_cut: false, header, rows, monitor })
    }

    pub fn file_name(&self) -> String {
        Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn is_trace(&self) -> bool {
        self.columns.iter().any(|name| name == "day" || name == "worth")
    }

    /// The [`Self::column`] of each of `names`.
    pub fn find<const N: usize>(&self, names: [&str; N]) -> Result<[usize; N]> {
        let mut found = [0; N];
        for (slot, name) in found.iter_mut().zip(names) {
            *slot = self.column(name)?;
        }
        Ok(found)
    }

    /// Where the column `name` is. It must be there just once.
    pub fn column(&self, name: &str) -> Result<usize> {
        let mut found = (0..self.columns.len()).filter(|&column| self.columns[column] == name);
        let (problem, remedy) = match (found.next(), found.next()) {
            (Some(column), None) => return Ok(column),
            (None, _) => {
                ("is missing", "keep every column that `wagerlab run` wrote, under its name")
            }
            _ => ("is there twice", "remove or rename one of them"),
        };
        let place = Place::line(&self.path, self.header.line);
        Err(Error::input(format!("the column `{name}` {problem}")).at(&place).help(remedy))
    }

    /// Gives each row to `take`, which must change nothing if it refuses a cell.
    pub fn each(&mut self, mut take: impl FnMut(&ResultCells) -> Result<()>) -> Result<()> {
        let (mut head, mut row) = (std::mem::take(&mut self.head).into_iter(), Row::default());
        let mut next = |rows: &mut Rows, row: &mut Row| match head.next() {
            Some(early) => {
                *row = early;
                Ok(true)
            }
            None => rows.read(row),
        };
        while next(&mut self.rows, &mut row)? {
            self.monitor.check()?;
            self.lines = row.line;
            let cells = ResultCells { row: &row, columns: &self.columns, format: &self.format };
            let Err(error) = cells.check_width().and_then(|()| take(&cells)) else { continue };
            // Files that were joined repeat their header.
            if row.cells().eq(self.header.cells()) {
                continue;
            }
            self.is_cut = self.is_broken_off(&row) && !next(&mut self.rows, &mut Row::default())?;
            if !self.is_cut {
                return Err(error.at(&Place::line(&self.path, row.line)));
            }
        }
        Ok(())
    }

    fn is_broken_off(&self, row: &Row) -> bool {
        let last = row.cell(row.width().saturating_sub(1));
        let is_begun =
            |outcome: &Outcome| outcome.name().starts_with(last) && outcome.name() != last;
        let starts_well = row.cell(0).bytes().all(|byte| byte.is_ascii_digit());
        starts_well && (row.width() < self.columns.len() || Outcome::ALL.iter().any(is_begun))
    }

    pub fn warnings(&self) -> Vec<String> {
        let name = self.file_name();
        let cut = self.is_cut.then(|| {
            format!("{name} is cut short in line {}, which is left out.", text::grouped(self.lines))
        });
        let rounded = self.format.has_met_rounding().then(|| {
            format!("{name} has amounts such as 1.23E+30, whose last digits a spreadsheet has dropped. The figures are no more exact than they are.")
        });
        cut.into_iter().chain(rounded).collect()
    }
}
