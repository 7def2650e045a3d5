//! The best play as a strategy, and as the answer of `solve`.

use super::best_play::BestPlay;
use super::budget::BUDGET;
use super::readable;
use crate::base::error::Result;
use crate::games::risk::Risk;
use crate::games::solver::{self, Solver};
use crate::players::person::downcast;
use crate::sim::game::{Objective, Optimum};
use crate::sim::strategy::{Needs, Picture, Player, PlayerConfig, PolicyTable, Solution, Strategy};

pub const SOLVER: Solver = Solver {
    about: "The solver's policy: the best chance of the target, or else the best mean.",
    takes_luck: true,
    needs_day_limit: true,
    solve: Some(|rules, days, progress| {
        Ok(Box::new(BestPlay::find(&downcast::<Risk>(rules), days, BUDGET, progress)?))
    }),
};

impl Strategy for BestPlay {
    fn needs(&self) -> Needs {
        solver::needs()
    }

    fn player(&self, _config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(self.pass.policy.player(self.model.days)))
    }
}

impl Solution for BestPlay {
    fn optimum(&self) -> Optimum {
        let objective = self.model.objective();
        let unit = if objective == Objective::MeanFinal { 100.0 } else { 1.0 };
        Optimum { objective, value: Some(self.pass.value / unit), exact: self.exact }
    }

    fn sentences(&self) -> Vec<String> {
        readable::sentences(self)
    }

    fn table(&self) -> PolicyTable {
        readable::table(self)
    }

    fn picture(&self) -> Option<Picture> {
        readable::picture(self)
    }
}
