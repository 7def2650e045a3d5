//! The investment game: a bank, real estate, gold, a loan, and events that are data.

mod action;
mod defaults;
mod event;
mod game;
mod plan;
mod read;
mod referee;
mod script;
mod solver;
mod state;
mod terms;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use action::Action;
pub use defaults::fill_in;
pub use game::Investment;
pub use plan::{Move, fastest_plan};
pub use referee::InvestmentReferee;

use super::GameKind;
use crate::base::error::Result;
use crate::formats::document::Node;
use crate::sim::game::Game;

pub const KIND: GameKind = GameKind {
    name: "investment",
    about: "Grow a bank balance with real estate, gold and loans, through good days and bad.",
    usual: &["idle", "gold", "landlord", "hedge"],
    bots: &[],
    solver: Some(solver::SOLVER),
    fill_in,
    load,
    use_data: None,
    host: Some(&script::HOST),
};

/// The game that a scenario's table `rules` describes.
pub fn load(rules: &Node) -> Result<Arc<dyn Game>> {
    Ok(Arc::new(Investment::read(rules)?))
}
