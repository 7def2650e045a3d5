//! The portfolio game: real prices with all their digits, in an account of whole cents.
//!
//! A [`Portfolio`] is a `record` of assets joined on a calendar, the rows of it that are played,
//! and the `terms` of the account. `day` makes the graph: the `market` gives the bars, `orders`,
//! `stops` and `flows` change the `account`, and `fields`, `figures` and `timing` read it. A person
//! plays by the `script`.

mod account;
mod asset;
mod calendar;
mod columns;
mod day;
mod fields;
mod figures;
mod flows;
mod game;
mod gaps;
mod join;
mod market;
mod meaning;
mod orders;
mod period;
mod record;
mod rules;
mod script;
mod signals;
mod stops;
mod terms;
mod timing;
mod words;

pub use game::KIND;
pub use rules::Portfolio;
