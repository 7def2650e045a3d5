//! The best possible play: the likeliest to reach the target, or else the richest on average.
//!
//! On a coarse grid cash is rounded down every day, so the policy does at least as well as its
//! value says. The grid is chosen by counting work, so the answer is the same on every machine.

mod budget;
mod grid;
mod induction;
mod menu;
mod model;
mod policy;
mod readable;
mod search;
#[cfg(test)]
mod tests;

use std::any::Any;

use num_traits::Signed;

use super::Risk;
use crate::base::error::Result;
use crate::base::money::{CEILING_CENTS, to_f64};
use crate::games::solver::{self, Solver};
use crate::sim::game::{Objective, Optimum};
use crate::sim::strategy::{
    Needs, Picture, Player, PlayerConfig, PolicyTable, Progress, Solution, Strategy,
};
use budget::{BUDGET, Budget, FINENESS};
use grid::Grid;
use induction::Pass;
use menu::Bet;
use model::Model;
use policy::Policy;

pub const SOLVER: Solver = Solver {
    about: "The solver's policy: the best chance of the target, or else the best mean.",
    takes_luck: true,
    solve: |rules, days, progress| {
        let rules: &dyn Any = &**rules;
        let risk = rules.downcast_ref().expect("a game's solver gets that game's rules");
        Ok(Box::new(BestPlay::find(risk, days, BUDGET, progress)?))
    },
};

struct BestPlay {
    model: Model,
    level_names: Vec<String>,
    pass: Pass,
    exact: bool,
}

impl BestPlay {
    fn find(risk: &Risk, days: u32, budget: Budget, progress: Progress) -> Result<Self> {
        let model = Model::new(risk, days);
        let (pass, exact) = match closed_form(&model) {
            Some((bet, value)) => {
                let policy = Policy::always(Grid::new(&model, FINENESS[0]), bet);
                (Pass { policy, value, days_solved: days, is_complete: true, lookups: 0.0 }, true)
            }
            None => {
                // From inside the pool, so that a day costs no hand-over between threads.
                let pass = rayon::scope(|_| budget::best_affordable(&model, budget, progress))?;
                let exact =
                    pass.is_perfect(&model) || pass.is_complete && pass.policy.grid.is_exact();
                (pass, exact)
            }
        };
        let level_names = risk.levels.iter().map(|level| level.name.clone()).collect();
        Ok(Self { model, level_names, pass, exact })
    }
}

/// The one bet that is always best and its value, in the games that need no table.
fn closed_form(model: &Model) -> Option<(Bet, f64)> {
    let limits = &model.limits;
    let kept = model.final_value(limits.start);
    if limits.end(limits.start).is_some() || kept >= model.final_value(model.top) {
        return Some((Bet::NONE, kept));
    }
    if model.objective() == Objective::WinRate {
        return None;
    }
    let best = model.odds.iter().max_by_key(|odds| &odds.edge);
    let Some(best) = best.filter(|odds| odds.edge.is_positive()) else {
        return Some((Bet::NONE, kept));
    };
    // If nothing limits or rounds a stake of all the cash, each day multiplies the mean alike.
    let is_linear = model.is_open
        && limits.max_stake.is_none()
        && limits.start % limits.stake_step == 0
        && best.rewards.iter().all(|reward| reward.is_whole());
    let growth = libm::pow(1.0 + to_f64(&best.edge), model.days.into());
    is_linear.then_some((Bet { level: best.level, stake: CEILING_CENTS }, kept * growth))
}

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
