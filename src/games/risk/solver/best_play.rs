//! [`BestPlay`]: the policy that was found, by a formula or by a pass over the days.

use num_traits::Signed;

use super::budget;
use super::budget::{Budget, FINENESS};
use super::grid::CashGrid;
use super::induction::GridPass;
use super::menu::ChipBet;
use super::model::ChipGame;
use super::policy::Policy;
use crate::base::error::Result;
use crate::base::money::{CEILING_CENTS, to_f64};
use crate::games::risk::Risk;
use crate::sim::game::Objective;
use crate::sim::strategy::Progress;

pub struct BestPlay {
    pub model: ChipGame,
    pub level_names: Vec<String>,
    pub pass: GridPass,
    pub exact: bool,
}

impl BestPlay {
    /// Solves `days` of the game, as finely as the `budget` allows.
    pub fn find(risk: &Risk, days: u32, budget: Budget, progress: Progress) -> Result<Self> {
        let model = ChipGame::new(risk, days);
        let (pass, exact) = match closed_form(&model) {
            Some((bet, value)) => {
                let policy = Policy::always(CashGrid::new(&model, FINENESS[0]), bet);
                (
                    GridPass { policy, value, days_solved: days, is_complete: true, lookups: 0.0 },
                    true,
                )
            }
            None => {
                // From inside the pool, so that a day costs no hand-over between threads.
                let pass = rayon::scope(|_| budget::best_affordable(&model, budget, progress))?;
                let exact = pass.is_exact(&model);
                (pass, exact)
            }
        };
        let level_names = risk.levels.iter().map(|level| level.name.clone()).collect();
        Ok(Self { model, level_names, pass, exact })
    }
}

/// The one bet that is always best and its value, in the games that need no table.
fn closed_form(model: &ChipGame) -> Option<(ChipBet, f64)> {
    let limits = &model.limits;
    let kept = model.final_value(limits.start);
    if limits.end(limits.start).is_some() || kept >= model.final_value(model.top) {
        return Some((ChipBet::NONE, kept));
    }
    if model.objective() == Objective::WinRate {
        return None;
    }
    let best = model.odds.iter().max_by_key(|odds| &odds.edge);
    let Some(best) = best.filter(|odds| odds.edge.is_positive()) else {
        return Some((ChipBet::NONE, kept));
    };
    // If nothing limits or rounds a stake of all the cash, each day multiplies the mean alike.
    let is_linear = model.is_open
        && limits.max_stake.is_none()
        && limits.start % limits.stake_step == 0
        && best.rewards.iter().all(|reward| reward.is_whole());
    let growth = libm::pow(1.0 + to_f64(&best.edge), model.days.into());
    is_linear.then_some((ChipBet { level: best.level, stake: CEILING_CENTS }, kept * growth))
}
