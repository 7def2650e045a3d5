//! How to read a game's own columns of a trace, for one who has only the file.

/// Every other column of numbers is a flow of money, and a column of words sorts days into groups.
pub struct Ledger {
    /// The columns that tell how things stand, whose sum would mean nothing.
    pub positions: &'static [&'static str],
    /// The flows that count things.
    pub counts: &'static [&'static str],
    /// A day's stake is the sum of those of these products that are positive: a sign, any counts,
    /// and last an amount of money.
    pub stakes: &'static [(i64, &'static [&'static str])],
}
