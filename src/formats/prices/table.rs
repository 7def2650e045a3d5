//! A price file whose layout is known, to be walked row by row.

use super::headings;
use super::layout::FileLayout;
use crate::base::error::{Error, Place, Result};
use crate::formats::document::{File, Node};
use crate::formats::spreadsheet::{Row, Rows};

const SAMPLE_ROWS: usize = 300;

pub struct PriceTable<'a> {
    pub name: String,
    pub layout: FileLayout,
    pub separator: char,
    /// The first rows below the headings.
    pub sample: Vec<Row>,
    bytes: &'a [u8],
}

impl<'a> PriceTable<'a> {
    pub fn open(file: &'a File, column: Option<&Node>) -> Result<Self> {
        let (name, bytes) = (file.path.display().to_string(), &file.bytes[..]);
        let mut rows = Rows::open(&name, bytes, &headings::is_known)?;
        let mut sample = rows.take(SAMPLE_ROWS)?;
        let layout = FileLayout::find(&name, &sample, column)?;
        sample.retain(|row| row.line >= layout.first_line);
        Ok(Self { name, layout, separator: rows.separator().into(), sample, bytes })
    }

    /// Shows `visit` each row below the headings, for as long as it answers true.
    pub fn walk(&self, mut visit: impl FnMut(&Row) -> Result<bool>) -> Result<()> {
        let mut rows = Rows::open(&self.name, self.bytes, &headings::is_known)?;
        let mut row = Row::default();
        while rows.read(&mut row)? && (row.line < self.layout.first_line || visit(&row)?) {}
        Ok(())
    }

    pub fn error(&self, line: u64, cause: impl Into<String>) -> Error {
        Error::input(cause).at(&Place::line(&self.name, line))
    }
}

/// A cell as a message shows it.
pub fn quoted(cell: &str) -> String {
    format!("`{}`", crate::base::text::printable(&crate::base::text::shorten(cell, 40)))
}
