//! [`CutNumbers`]: numbers such as `100,05` in a file whose commas also part its cells. Either half
//! would pass for a number, so nothing else notices.

use super::file::{DataFile, quoted};
use super::headings;
use super::layout::counts_rows;
use crate::base::error::{Error, Result};
use crate::formats::document::Folder;
use crate::formats::spreadsheet::{DecimalMark, Row, has_leading_zero, is_unit};

/// The doubt about the first such number, if a file seems to have any.
pub struct CutNumbers(Option<Error>);

impl CutNumbers {
    /// In a file of prices, either half of which may be taken for the price.
    pub fn in_prices(file: &DataFile) -> Self {
        Self::find(file, |column| {
            let heading = &file.layout.headings[column];
            is_unit(heading) && holds_cents(file, column)
                || headings::is_known(heading) && has_padded_digits(file, column)
        })
    }

    /// Just after one of the columns that are `read`.
    pub fn after(file: &DataFile, read: &[usize]) -> Self {
        Self::find(file, |column| {
            read.contains(&(column - 1))
                && !read.contains(&column)
                && is_unit(&file.layout.headings[column])
                && holds_cents(file, column)
        })
    }

    fn find(file: &DataFile, holds_decimals: impl Fn(usize) -> bool) -> Self {
        let is_value = |column: usize| !file.layout.date.contains(&column);
        let needs_point = |cell: &str| {
            cell.contains('.')
                && DecimalMark::Point.plain(cell).is_some()
                && DecimalMark::Comma.plain(cell).is_none()
        };
        let has_point = |row: &Row| {
            file.columns().any(|column| is_value(column) && needs_point(row.cell(column)))
        };
        if file.separator != ',' || file.sample.iter().any(has_point) {
            return Self(None);
        }
        let is_cut = |&column: &usize| {
            is_value(column - 1)
                && is_value(column)
                && !counts_rows(&file.sample, column - 1)
                && holds_decimals(column)
        };
        Self(file.columns().skip(1).filter(is_cut).find_map(|column| {
            let row = joined(file, column).next()?;
            let number = quoted(&format!("{},{}", row.cell(column - 1), row.cell(column)));
            let cause =
                format!("the comma in {number} may be a decimal mark, or may part two cells");
            Some(file.error(row.line, cause))
        }))
    }

    /// Stops with the doubt, unless the user has said that the `decimal` mark is a point, which this
    /// `setting` says. A `folder` of an earlier release gets a warning instead.
    pub fn refuse(
        &self,
        decimal: Option<DecimalMark>,
        setting: &str,
        folder: &Folder,
    ) -> Result<Option<String>> {
        let doubt = self.0.clone().filter(|_| decimal != Some(DecimalMark::Point));
        let remedy = || {
            format!(
                "if it is a decimal mark, save the file with `;` between its cells, or start a file \
                 of one column with the line `sep=;`\nif it parts two cells, add {setting}"
            )
        };
        doubt.map(|doubt| folder.refuse(doubt.help(remedy()))).transpose()
    }
}

/// The first rows that have a digit on both sides of the comma before `column`.
fn joined<'a>(file: &'a DataFile, column: usize) -> impl Iterator<Item = &'a Row> {
    file.sample.iter().filter(move |row| {
        row.bytes(column - 1).last().is_some_and(u8::is_ascii_digit)
            && row.bytes(column).first().is_some_and(u8::is_ascii_digit)
    })
}

fn has_padded_digits(file: &DataFile, column: usize) -> bool {
    joined(file, column).any(|row| has_leading_zero(row.cell(column)))
}

/// Whether a `column` with no name of its own looks like decimals. In a file without headings,
/// that it has only two digits proves too little.
fn holds_cents(file: &DataFile, column: usize) -> bool {
    let is_short = joined(file, column).all(|row| row.cell(column).len() <= 2);
    has_padded_digits(file, column) || is_short && file.layout.heading_line.is_some()
}
