//! Tables as spreadsheets save them: as text in any common encoding, separator and spelling of
//! numbers, or as a workbook.
//!
//! A [`Table`] finds how a file is written, and gives its [`Rows`]. The sheet of a `workbook` that a
//! [`SheetChoice`] names is first turned into CSV, so every reader meets the same [`Row`] either way.

mod blocks;
mod cell;
mod dialect;
mod number;
mod row;
mod rows;
mod table;
mod workbook;

use std::path::Path;

pub use cell::is_unit;
pub use number::{DecimalMark, MarkSurvey, has_leading_zero, is_number};
pub use row::Row;
pub use rows::{LinesAhead, Rows};
pub use table::Table;
pub use workbook::SheetChoice;

const TABLE_ENDINGS: [&str; 5] = ["csv", "xlsx", "xlsm", "xls", "ods"];

/// Whether `path` ends as the name of a CSV file or a workbook does.
pub fn is_table_name(path: impl AsRef<Path>) -> bool {
    let ending = path.as_ref().extension().unwrap_or_default();
    TABLE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// `rows`, which must be of one length, as plain CSV.
pub fn to_csv(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for cells in rows {
        writer.write_record(cells).expect("a row has every column");
    }
    writer.into_inner().expect("memory takes any text")
}
