//! [`Turns`]: how a betting system of `risk` keeps step at a table where a day need not settle a bet.

/// The columns from which a system learns whether its last bet is settled. It has a turn on each
/// day on which nothing rides, and a turn whose order was dropped is taken again.
#[derive(Clone, Debug)]
pub struct Turns {
    /// A column that is above 0 while a stake rides, or a day with turns is under way.
    pub riding: usize,
    /// The column that is 1 if yesterday's `stake` found its bet closed, and else 0.
    pub dropped: usize,
    /// The column of the turn's number, from 1.
    pub number: usize,
    /// For each level, whether a stake on it can ride or be dropped.
    pub can_wait: Vec<bool>,
}
