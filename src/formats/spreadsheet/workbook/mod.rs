//! One sheet of an `.xlsx`, `.xls` or `.ods` file, as the CSV that holds the same table.
//!
//! `size` refuses a workbook that would unpack to too much. `calamine` reads it, a [`SheetChoice`]
//! picks the sheet, and a `SheetGrid` collects its cells as text.

mod grid;
mod size;

use std::fmt::Display;
use std::io::Cursor;

use calamine::{
    Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsx,
};

use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::formats::document::Node;
use grid::SheetGrid;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The sheet that the user has named, if any. A text file has only one, and needs no choice.
#[derive(Clone, Debug)]
pub struct SheetChoice {
    name: Option<String>,
    /// Where the name was written.
    place: Place,
    /// How to give a name, for the error that asks for one.
    remedy: &'static str,
}

impl Default for SheetChoice {
    fn default() -> Self {
        Self::of_flag(None)
    }
}

impl SheetChoice {
    /// From the flag `--sheet`.
    pub fn of_flag(name: Option<String>) -> Self {
        Self { name, place: Place::Nowhere, remedy: "add --sheet NAME" }
    }

    /// From the key `sheet` of the `table` that names a file.
    pub fn of_table(table: &Node) -> Result<Self> {
        Self::of_key(table.get("sheet"), "beside the key `file`, set `sheet`")
    }

    /// From a `key`, which the `remedy` tells how to give.
    pub fn of_key(key: Option<&Node>, remedy: &'static str) -> Result<Self> {
        let name = key.map(Node::text).transpose()?.map(str::to_owned);
        Ok(Self { name, place: key.map(|key| key.place.clone()).unwrap_or_default(), remedy })
    }

    /// The name, as it was given.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The one of `sheets` that has the name in any letter case, or that position.
    fn find<'a>(&self, sheets: &'a [String]) -> Option<Result<&'a String>> {
        let name = self.name()?.trim();
        let named = sheets.iter().find(|sheet| sheet.trim().to_lowercase() == name.to_lowercase());
        let placed = || sheets.get(name.parse::<usize>().ok()?.checked_sub(1)?);
        let unknown = || Error::unknown("sheet", name, sheets).at(&self.place);
        Some(named.or_else(placed).ok_or_else(unknown))
    }
}

/// Whether `bytes` start as a workbook does, whatever the file is called.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The chosen sheet in UTF-8, with commas. Each cell keeps the number of its row and its column.
pub fn to_csv(bytes: &[u8], choice: &SheetChoice) -> Result<Vec<u8>> {
    let mut workbook = open(bytes)?;
    let grid = match choice.find(&workbook.sheet_names()) {
        Some(name) => read_sheet(&mut workbook, name?)?,
        None => only_sheet(&mut workbook, choice.remedy)?,
    };
    Ok(grid.into_csv())
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>> {
    size::check_bytes(bytes.len() as u64)?;
    let source = Cursor::new(bytes);
    if bytes.starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = limits::WORKBOOK_CELLS as usize;
        return match Xls::new_with_options(source, options) {
            Err(XlsError::CellLimitExceeded { .. }) => Err(size::too_many_cells()),
            opened => opened.map(Sheets::Xls).map_err(unreadable),
        };
    }
    let mut archive = zip::ZipArchive::new(source.clone()).map_err(unreadable)?;
    size::check_archive(&mut archive)?;
    match archive.by_name("content.xml") {
        Ok(content) => {
            size::check_repeats(content)?;
            Ods::new(source).map(Sheets::Ods).map_err(unreadable)
        }
        Err(_) => Xlsx::new(source).map(Sheets::Xlsx).map_err(unreadable),
    }
}

/// The one visible sheet that holds data. Notes count only where there is nothing else.
fn only_sheet(workbook: &mut Workbook, remedy: &str) -> Result<SheetGrid> {
    let sheets = workbook.sheets_metadata().to_vec();
    let (mut best, mut names) = (SheetGrid::default(), Vec::new());
    for sheet in sheets {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let grid = read_sheet(workbook, &sheet.name)?;
        if grid.content() > best.content() {
            (best, names) = (grid, vec![sheet.name]);
        } else if grid.content() == best.content() && !names.is_empty() {
            names.push(sheet.name);
        }
    }
    if names.len() > 1 {
        let names = text::printable(&text::shorten(&names.join("`, `"), 1000));
        return Err(Error::input("the workbook has several sheets of data")
            .help(format!("{remedy} to choose one of `{names}`")));
    }
    Ok(best)
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<SheetGrid> {
    let mut grid = SheetGrid::default();
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range takes memory for every empty cell between two others.
        let mut cells = xlsx.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (row, column) = cell.get_position();
            grid.add(row, column, &Data::from(cell.get_value().clone()))?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            grid.add(top + row as u32, left + column as u32, value)?;
        }
    }
    Ok(grid)
}

fn unreadable(cause: impl Display) -> Error {
    let cause = text::printable(&text::shorten(&cause.to_string(), 200));
    Error::input(format!("this cannot be read as a workbook: {cause}"))
        .help("open it, and save it without a password as .xlsx or CSV; unpack an archive first")
}
