//! What `investment` registers.

use std::sync::Arc;

use super::defaults::fill_in;
use super::game::Investment;
use super::{script, solver};
use crate::base::error::Result;
use crate::formats::document::Node;
use crate::games::kind::GameKind;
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
fn load(rules: &Node) -> Result<Arc<dyn Game>> {
    Ok(Arc::new(Investment::read(rules)?))
}
