//! The investment game: a bank, real estate, gold, a loan, and events that are data.
//!
//! An [`Investment`] is the `terms` and the `event`s that it has `read`, over its `defaults`. Each
//! event and [`Action`] changes a run's `state`, in exact amounts and without a graph. A person plays
//! by the `script`, the [`InvestmentReferee`] judges a ledger, and the `solver` tells the `plan`.

mod action;
mod defaults;
mod event;
mod game;
mod kind;
mod plan;
mod read;
mod referee;
mod script;
mod solver;
mod state;
mod terms;
#[cfg(test)]
mod tests;

pub use action::Action;
pub use game::Investment;
pub use kind::KIND;
pub use referee::InvestmentReferee;
