//! The columns of a trace. A game declares each once as a [`TraceColumn`]: its [`Kind`] tells the
//! writers how to spell a cell, and its [`Role`] tells a reader what the cell means.

use super::Kind;

/// What a column of the trace means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// How things stand, such as a holding, a price or a date. Its sum would mean nothing.
    Position,
    /// Text that sorts the days into groups, such as a level.
    Group,
    /// Money put at risk. Another column, a flow, says what became of it.
    Stake,
    /// Money added to the cash, or taken if it is negative.
    Flow,
    /// A flow that counts as staked where it is negative.
    Purchase,
    /// Money taken from the cash.
    Cost,
    /// A count bought, or sold if negative, at the price in the column of this name. What is bought
    /// counts as staked.
    Trade(String),
}

impl Role {
    /// Whether a cell can add to the money staked.
    pub fn can_stake(&self) -> bool {
        matches!(self, Self::Stake | Self::Purchase | Self::Trade(_))
    }

    /// The sign with which a cell, times any price, changes the cash.
    pub fn cash_sign(&self) -> i64 {
        match self {
            Self::Flow | Self::Purchase => 1,
            Self::Cost | Self::Trade(_) => -1,
            _ => 0,
        }
    }

    /// The sign that a cell has when it, times any price, is staked.
    pub fn stake_sign(&self) -> i64 {
        match self {
            Self::Stake | Self::Trade(_) => 1,
            Self::Purchase => -1,
            _ => 0,
        }
    }
}

/// A column of the trace.
#[derive(Clone, Debug)]
pub struct TraceColumn {
    /// Its heading.
    pub name: String,
    /// What its cells hold.
    pub kind: Kind,
    /// What they mean.
    pub role: Role,
}

impl TraceColumn {
    /// The name of the column of deposits and withdrawals, in a game that has them.
    pub(crate) const FLOW: &str = "flow";
    /// That of the prices in the shops over those of the first day, in a game with inflation.
    pub(crate) const PRICE_LEVEL: &str = "price_level";

    pub(crate) fn new(name: &str, kind: Kind, role: Role) -> Self {
        Self { name: name.to_owned(), kind, role }
    }

    pub(crate) fn money(name: &str, role: Role) -> Self {
        Self::new(name, Kind::Money, role)
    }

    /// The columns of a day's ledger: a game's `own` among those that every game has.
    pub(crate) fn ledger(own: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let balances = ["cash", "worth"].map(|name| Self::money(name, Role::Position));
        let corrected = Self::new("corrected", Kind::Count, Role::Position);
        balances.into_iter().chain(own).chain([corrected]).collect()
    }
}
