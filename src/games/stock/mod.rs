//! The stock game: each day, trade whole shares at today's price; then the price moves.
//!
//! A [`Stock`] has `fees` and a `market`, whose `moves` go into the graph that `day` makes. A person
//! plays by the `script`, and the `counsel` helps the referee to judge a ledger.

mod counsel;
mod day;
mod fees;
mod game;
mod market;
mod moves;
mod rules;
mod script;

pub use game::KIND;
pub use rules::Stock;
