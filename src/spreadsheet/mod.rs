//! Tables as spreadsheets save them: any common encoding, separator and spelling of numbers.

mod dialect;
mod number;
mod rows;

pub use number::{DecimalMark, MarkSurvey, is_number};
pub use rows::{Row, Rows};
