//! What `risk` is to the rest of Wagerlab.

use std::sync::Arc;

use super::level::Level;
use super::rules::{NAME, Risk, fill_in};
use super::{day, labouchere, prospects, script, solver};
use crate::formats::document::Node;
use crate::games::kind::GameKind;
use crate::sim::game::{Dynamics, Game, OrderRanges, Prospects, Schema};

pub const KIND: GameKind = GameKind {
    name: NAME,
    about: "Stake some of the cash each day: a coin, a roulette wheel, a slot machine.",
    usual: &["flat", "fraction", "martingale", "paroli", "bold"],
    bots: &[labouchere::BOT],
    solver: Some(solver::SOLVER),
    fill_in,
    load: |rules| Ok(Arc::new(Risk::read(rules)?)),
    use_data: None,
    host: Some(&script::HOST),
};

const DEFAULT_DAYS: u32 = 100;

impl Game for Risk {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.levels.iter().any(Level::has_luck)
    }

    fn no_bet_gains(&self) -> bool {
        !self.levels.iter().any(Level::gains)
    }

    fn has_bets(&self) -> bool {
        true
    }

    fn prospects(&self, orders: &OrderRanges, day_limit: u32) -> Prospects {
        prospects::of(self, orders, day_limit)
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or(DEFAULT_DAYS)
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(day::graph(self, day_limit).into())
    }

    fn resolved(&self) -> Node {
        let levels = Node::of_list("levels", self.levels.iter().map(Level::resolved));
        Node::of_table("rules", self.limits.resolved().chain([levels]))
    }

    fn warnings(&self) -> Vec<String> {
        let is_barred =
            self.limits.cap.zip(self.limits.target).is_some_and(|(cap, target)| cap < target);
        Vec::from_iter(is_barred.then(|| "No run can win, since `cap` is below `target`.".into()))
    }
}
