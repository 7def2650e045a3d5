//! The limits of a workbook. A small file can stand for gigabytes, so it is measured before it is read.

use std::io::{self, BufReader, Read, Seek};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::base::error::{Error, Result};
use crate::base::{limits, text};

const REMEDY: &str =
    "save the sheet as CSV, or delete the sheets and stray cells that are not needed";

pub fn check_bytes(bytes: u64) -> Result<()> {
    if bytes <= limits::WORKBOOK_BYTES {
        return Ok(());
    }
    let limit = limits::WORKBOOK_BYTES >> 20;
    Err(Error::input(format!("the workbook unpacks to more than the limit of {limit} MB"))
        .help(REMEDY))
}

pub fn check_cells(cells: u64) -> Result<()> {
    if cells <= limits::WORKBOOK_CELLS { Ok(()) } else { Err(too_many_cells()) }
}

pub fn too_many_cells() -> Error {
    let limit = text::grouped(limits::WORKBOOK_CELLS);
    Error::input(format!("the workbook spans more than the limit of {limit} cells")).help(REMEDY)
}

/// Unpacks every part into nothing, since the sizes that an archive states need not be true. A
/// damaged part is left for the reader to report, if it needs that part.
pub fn check_archive(archive: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    let mut room = limits::WORKBOOK_BYTES + 1;
    for index in 0..archive.len() {
        let Ok(part) = archive.by_index(index) else { continue };
        check_bytes(part.size())?;
        let mut part = part.take(room);
        let _ = io::copy(&mut part, &mut io::sink());
        room = part.limit();
        check_bytes(limits::WORKBOOK_BYTES + 1 - room)?;
    }
    Ok(())
}

/// An `.ods` file writes a run of equal cells or rows once, with a count, and `calamine` makes every
/// copy as it opens the file. This measures the `content` as it would then be.
pub fn check_repeats(content: impl Read) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    let config = reader.config_mut();
    (config.expand_empty_elements, config.check_end_names) = (true, false);
    let (mut extent, mut buffer) = (OdsExtent::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag)) => extent.enter(&tag),
            Ok(Event::Text(text)) => extent.add_text(text.len() as u64),
            Ok(Event::GeneralRef(_)) => extent.add_text(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        check_cells(extent.cells())?;
        check_bytes(extent.text_bytes)?;
    }
}

/// How far the cells of an `.ods` file reach, so far.
#[derive(Default)]
struct OdsExtent {
    /// Of the sheets before this one.
    earlier_cells: u64,
    /// Up to the last row and column of this sheet that hold something.
    height: u64,
    width: u64,
    /// Up to the end of this run of rows, and of this run of cells.
    rows: u64,
    columns: u64,
    row_copies: u64,
    /// Of this cell, in all the copies of its row. An empty one has none.
    cell_copies: u64,
    text_bytes: u64,
}

impl OdsExtent {
    fn cells(&self) -> u64 {
        self.earlier_cells.saturating_add(self.height.saturating_mul(self.width))
    }

    fn add_text(&mut self, bytes: u64) {
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(self.cell_copies));
    }

    fn enter(&mut self, tag: &BytesStart) {
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
        let count = |name: &str| {
            let count = attribute(name).map(|count| count.value.parse().unwrap_or(u32::MAX));
            u64::from(count.unwrap_or(1).max(1))
        };
        match tag.name().as_ref() {
            "table:table" => {
                let (earlier_cells, text_bytes) = (self.cells(), self.text_bytes);
                *self = Self { earlier_cells, text_bytes, ..Self::default() };
            }
            "table:table-row" => {
                self.row_copies = count("table:number-rows-repeated");
                (self.rows, self.columns) = (self.rows + self.row_copies, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let copies = count("table:number-columns-repeated");
                (self.columns, self.cell_copies) = (self.columns + copies, 0);
                if tag.contains("value") || tag.contains("formula") {
                    (self.height, self.width) = (self.rows, self.width.max(self.columns));
                    self.cell_copies = copies * self.row_copies;
                    let texts = ["office:string-value", "table:formula"].into_iter();
                    texts
                        .filter_map(attribute)
                        .for_each(|text| self.add_text(text.value.len() as u64));
                }
            }
            // Spaces, or else at most one tab or line break.
            _ => self.add_text(count("text:c")),
        }
    }
}
