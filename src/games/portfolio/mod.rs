//! The portfolio game: real prices with all their digits, in an account of whole cents.
//!
//! A [`Portfolio`] is a `record` of assets joined on a calendar, the rows of it that are played,
//! and the `terms` of the account. A `universe` is many assets from one table of the scenario. `day`
//! makes the graph: the `market` gives the bars; `listings`, `orders`, `conditional`, `stops` and `flows`
//! change the `account`; and `fields`, `figures` and `timing` read it. A person plays by the `script`.

mod account;
mod actions;
mod asset;
mod calendar;
mod columns;
mod conditional;
mod day;
mod fields;
mod figures;
mod flows;
mod game;
mod gaps;
mod income;
mod join;
mod listings;
mod market;
mod meaning;
mod numbering;
mod orders;
mod overview;
mod period;
mod rates;
mod record;
mod rules;
mod script;
mod signals;
mod stops;
mod terms;
mod timing;
mod universe;
mod words;

pub use game::KIND;
pub use rules::Portfolio;
