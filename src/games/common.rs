//! The names and the amounts that several games share.

use crate::base::money::{Amount, CEILING_CENTS, Currency};

/// The ceiling in cents, as a graph takes it.
pub const CEILING: f64 = CEILING_CENTS as f64;

/// The fields that every game has, and the columns that every trace has.
pub const FIELDS: [&str; 7] = ["day", "days_left", "start", "target", "cash", "worth", "peak"];
pub const COLUMNS: [&str; 8] =
    ["run", "strategy", "day", "cash", "worth", "corrected", "end", "outcome"];

/// So many `cents`, as a sentence shows them.
pub fn dollars(cents: i64) -> String {
    Currency::Cents.pretty(&Amount::new(cents))
}
