//! The investment game: a bank, real estate, gold, a loan, and events that are data.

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
