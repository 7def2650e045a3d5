//! [`Kind`]: what sort of value a field, an action or a column of the trace holds.

/// What a field, or a cell of the trace, holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Held in the currency's smallest unit; strategies read and write dollars.
    Money,
    /// A whole number.
    Count,
    /// A plain decimal number.
    Number,
    /// Only in the trace.
    Text,
}
