//! Tables of data as brokers, quote sites and spreadsheets save them.
//!
//! A [`DataFile`] finds its headings and its dates in its first rows, and finds a column by name.
//! [`decimal_mark`] and [`DateNotation`] each settle once how whole columns are written, helped by
//! the user's [`Options`]. Two readers build on these: [`Records`], which are columns in the order
//! of the file, and the `prices` beside this module, which are put in order of [`Moment`].

mod cut_numbers;
mod date;
mod date_notation;
mod date_number;
mod file;
pub mod headings;
mod layout;
mod moment;
mod numbers;
mod odds;
mod options;
mod part;
mod records;
mod warnings;

pub use cut_numbers::CutNumbers;
pub use date::{DateOrder, is_day, plain_day};
pub use date_notation::DateNotation;
pub use file::{DataFile, is_same_heading, quoted};
pub use layout::{Vocabulary, counts_rows, mostly};
pub use moment::Moment;
pub use numbers::{decimal_mark, has_digit, number, quantity};
pub use odds::{Odds, OddsForm};
pub use options::Options;
pub use part::Part;
pub use records::{Records, unguarded};
pub use warnings::NotedRows;
