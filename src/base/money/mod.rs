//! Exact money. An [`Amount`] counts the smallest unit of a [`Currency`], which also writes it.
//! Numbers that people type are read as a [`Fraction`], and a [`Rate`] is one that multiplies cents.

mod amount;
mod currency;
mod fraction;
mod rate;

pub use amount::Amount;
pub use currency::{Currency, brief, things};
pub use fraction::{
    Fraction, compare, fraction_text, minus, over, parse_count, parse_number, percent_text, plus,
    ratio, times, to_f64, whole,
};
pub use rate::Rate;

/// Worth in cents at which a run in cents ends. Below it, sums of cents are exact in an `f64`.
pub const CEILING_CENTS: i64 = 1_000_000_000_000_000;
