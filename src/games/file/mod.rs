//! Games that are written in TOML.
//!
//! A [`GameFile`] is the text, read as far as it can be without a scenario. With a scenario's
//! `rules` it is a [`FileGame`]. `day` compiles the two into a schema and a graph: `draws` with their
//! `decks`, `fields`, `actions`, `bets`, `turns` and `steps` each add their part of the day, reading
//! names from a `scope` and writing money to a `ledger`. A file of `data`, which may be a `log` of bets, can stand in for
//! draws, and a log's bets are `pending` until their event is over. A person plays by the
//! `script`, and the `counsel` helps the referee to judge a ledger.
//!
//! The `prospects` of a strategy come from the same graph, of whose values `expectation` finds the
//! means.

mod actions;
mod bets;
mod counsel;
mod data;
mod day;
mod decks;
mod draws;
mod expectation;
mod fields;
mod game;
mod ledger;
mod log;
mod names;
mod parts;
mod pending;
mod prospects;
mod reading;
mod riding;
mod rules;
mod scope;
mod script;
mod spelling;
mod steps;
mod syntax;
mod template;
mod turns;
mod words;

pub use game::FileGame;
pub use script::HOST;
pub use syntax::GameFile;
