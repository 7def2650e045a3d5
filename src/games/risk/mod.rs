//! Run the Risk: each day, stake some of the cash at one of a few levels of risk.
//!
//! A [`Risk`] is the table's [`Limits`] and its [`Level`]s, and `day` makes its graph. A person plays
//! by the `script`, and the `counsel` helps the referee to judge a ledger. The `solver` finds the best
//! play.

mod counsel;
mod day;
mod game;
mod instructions;
mod labouchere;
mod level;
mod limits;
mod prospects;
mod report;
mod rules;
mod script;
mod solver;

pub use game::KIND;
pub use level::Level;
pub use limits::Limits;
pub use rules::Risk;
