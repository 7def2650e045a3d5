//! Price files, as [`Bars`] with every digit or as a [`History`] in cents.
//!
//! The `columns` of prices are chosen in a `data::DataFile`. The `reader` walks it once and gives a
//! `PriceSeries` for each. `repair` then makes that what an investor would have met: it is put in
//! `order`, its `dividends` are settled, missing prices go, and its `jumps` are told from splits.
//! A file with several `symbols` is first cut into a table for each.

mod bars;
mod checks;
mod columns;
mod dated_columns;
mod dividends;
mod history;
mod jumps;
mod order;
mod plain_rows;
mod reader;
mod repair;
mod series;
mod shared;
mod source;
mod symbols;
#[cfg(test)]
mod tests;

pub use bars::{Bars, OtherColumn};
pub use dated_columns::DatedColumns;
pub use history::{History, YEAR_SECONDS};
pub use source::Source;
pub use symbols::Symbols;
