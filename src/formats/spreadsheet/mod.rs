//! Tables as spreadsheets save them: any common encoding, separator and spelling of numbers.

mod dialect;
mod encoding;
mod number;
mod rows;

pub use number::{DecimalMark, MarkSurvey, is_number};
pub use rows::{Row, Rows};

/// `rows`, which must be of one length, as plain CSV.
pub fn to_csv(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<[u8]>>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for cells in rows {
        writer.write_record(cells).expect("a row has every column");
    }
    writer.into_inner().expect("memory takes any text")
}
