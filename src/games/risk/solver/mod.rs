//! The best possible play: the likeliest to reach the target, or else the richest on average.
//!
//! On a coarse grid cash is rounded down every day, so the policy does at least as well as its
//! value says. The grid is chosen by counting work, so the answer is the same on every machine.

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
use grid::Grid;
use induction::{Allowance, Pass};
use menu::{Bet, Cost};
use model::Model;
use policy::{Policy, Stage};

pub const SOLVER: Solver = Solver {
    about: "The solver's policy: the best chance of the target, or else the best mean.",
    takes_luck: true,
    solve: |rules, days, progress| {
        let rules: &dyn Any = &**rules;
        let risk = rules.downcast_ref().expect("a game's solver gets that game's rules");
        Ok(Box::new(BestPlay::find(risk, days, BUDGET, progress)?))
    },
};

/// The steps in a band of each coarse grid.
const FINENESS: [usize; 12] =
    [100, 400, 1000, 2000, 4000, 10_000, 20_000, 40_000, 100_000, 200_000, 400_000, 1_000_000];

#[derive(Clone, Copy)]
struct Budget {
    exact: Allowance,
    coarse: Allowance,
}

/// About a minute for the exact grid and a few seconds for a coarse one. Together, under 1 GB.
const BUDGET: Budget = Budget {
    exact: Allowance { work: 5e11, bytes: 8e8 },
    coarse: Allowance { work: 4e10, bytes: 1.5e8 },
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
                let pass = rayon::scope(|_| finest_affordable(&model, budget, progress))?;
                let is_perfect = pass.value >= model.final_value(model.top) * (1.0 - 1e-12);
                let exact = is_perfect || pass.is_complete && pass.policy.grid.is_exact();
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

/// Solves the exact grid if it surely fits. If not, coarse grids show how many days matter and how
/// many stakes can be ruled out, and so which finer grid will.
fn finest_affordable(model: &Model, budget: Budget, progress: Progress) -> Result<Pass> {
    let exact = Grid::new(model, usize::MAX);
    let allowance = |grid: &Grid| if grid.is_exact() { budget.exact } else { budget.coarse };
    let solve = |grid: &Grid| induction::solve(model, grid.clone(), allowance(grid), progress);
    let days = f64::from(model.days);
    if (Forecast { days, stages: days, share_tried: 1.0 }).fits(model, &exact, budget.exact) {
        return solve(&exact);
    }
    let mut grids: Vec<Grid> = FINENESS.iter().map(|&steps| Grid::new(model, steps)).collect();
    grids.push(exact);
    let mut best = solve(&grids[0])?;
    while best.is_complete && !best.policy.grid.is_exact() {
        let forecast = Forecast::after(model, &best);
        let finer = grids.iter().filter(|grid| grid.size() > best.policy.grid.size());
        let mut affordable = finer.filter(|grid| forecast.fits(model, grid, allowance(grid)));
        let Some(grid) = affordable.next_back() else { break };
        let pass = solve(grid)?;
        if !pass.is_complete && pass.value < best.value {
            break;
        }
        best = pass;
    }
    Ok(best)
}

struct Forecast {
    days: f64,
    stages: f64,
    /// The share of all lookups that the search really makes.
    share_tried: f64,
}

impl Forecast {
    fn after(model: &Model, pass: &Pass) -> Self {
        let days = f64::from(pass.days_solved);
        let share_tried = pass.lookups / (days * Cost::of(model, &pass.policy.grid).lookups);
        Self { days, stages: pass.policy.stages.len() as f64, share_tried: share_tried.min(1.0) }
    }

    /// It leaves a fifth of the work to spare, so that a pass is seldom cut short.
    fn fits(&self, model: &Model, grid: &Grid, allowance: Allowance) -> bool {
        let cost = Cost::of(model, grid);
        self.days * (cost.lookups * self.share_tried + cost.upkeep) <= 0.8 * allowance.work
            && cost.bytes + self.stages * Stage::bytes(grid) <= allowance.bytes
    }
}

impl Strategy for BestPlay {
    fn needs(&self) -> Needs {
        solver::needs()
    }

    fn player(&self, _seat: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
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
