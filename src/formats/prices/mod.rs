//! Price files, as [`Bars`] with every digit or as a [`History`] in cents.
//!
//! The `columns` of prices are chosen in a `data::DataFile`. The `reader` gives their `Series`,
//! which is put in `order` and then goes through the `checks` for what is likely a fault of the data.

mod bars;
mod checks;
mod columns;
mod history;
mod order;
mod reader;
mod series;
mod shared;
#[cfg(test)]
mod tests;

pub use bars::Bars;
pub use history::History;
