//! Judging a ledger that another program wrote.
//!
//! A [`Referee`] plays each [`LedgerRow`] by the game's own rules. A [`Claim`] that the rules do not
//! bear out is a [`Breach`], and the luck that the rows imply is counted in [`Luck`].
//!
//! Every game with a graph has the same referee, the [`GraphReferee`]. The game adds only its
//! [`Counsel`], which reads a row's orders and words the verdict on the day's [`Case`].

mod contract;
mod counsel;
mod graph;
mod luck;
mod row;

pub use contract::{NeededColumns, Referee};
pub use counsel::{Case, Counsel, Rounding, RowOrders};
pub use graph::GraphReferee;
pub use luck::{Luck, LuckCount};
pub use row::{Breach, Claim, Decimal, LedgerRow, Leeway, OPENING, Right};
