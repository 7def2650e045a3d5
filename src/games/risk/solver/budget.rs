//! Choosing the grid to solve, by counting its work against a [`Budget`].

use num_integer::Integer;

use super::grid::CashGrid;
use super::induction::{self, Allowance, GridPass};
use super::menu::Cost;
use super::model::ChipGame;
use super::policy::Stage;
use crate::base::error::{Error, Result};
use crate::sim::game::Objective;
use crate::sim::strategy::Progress;

/// Where all the cash that a run can lose is too much, a grid reaches this many stakes down.
const SHALLOW_STAKES: u32 = 250;

/// The steps in a band of each coarse grid.
pub const FINENESS: [usize; 12] =
    [100, 400, 1000, 2000, 4000, 10_000, 20_000, 40_000, 100_000, 200_000, 400_000, 1_000_000];

#[derive(Clone, Copy)]
pub struct Budget {
    pub exact: Allowance,
    pub coarse: Allowance,
}

/// About a minute for the exact grid and a few seconds for a coarse one. Together, under 1 GB.
pub const BUDGET: Budget = Budget {
    exact: Allowance { work: 5e11, bytes: 8e8 },
    coarse: Allowance { work: 4e10, bytes: 1.5e8 },
};

/// The best pass that the budget allows, or a refusal if its answer would be of no use.
pub fn best_affordable(model: &ChipGame, budget: Budget, progress: Progress) -> Result<GridPass> {
    let mut best = finest_affordable(model, budget, progress)?;
    // Steps that grow with the cash suit stakes that do. Under a limit they swallow the gains.
    let stake = model.limits.largest_stake(model.top - 1);
    let step = |pass: &GridPass| {
        let has_target = model.objective() == Objective::WinRate;
        pass.policy.grid.band_of(if has_target { model.top } else { model.limits.start }).unit
    };
    let widest = best.policy.grid.band_of(model.top).unit;
    let is_lacking = !best.is_complete || 100 * widest > stake;
    if !best.is_exact(model) && model.limits.max_stake.is_some() && stake > 0 && is_lacking {
        let allowances = [Some(budget.coarse), (4 * step(&best) > stake).then_some(budget.exact)];
        if let Some((grid, allowance)) = in_whole_stakes(model, stake, allowances) {
            let pass = induction::solve(model, grid, allowance, progress)?;
            if pass.value > best.value || step(&best) > stake {
                best = pass;
            }
        }
    }
    // A plan that was cut short says little of the game unless it wins now and then.
    let least = if model.objective() == Objective::WinRate { 0.01 } else { 0.0 };
    let has_no_plan = !best.is_complete && best.value <= least;
    if has_no_plan || !best.is_exact(model) && stake > 0 && step(&best) > stake {
        return Err(Error::input("this game is too large to solve in the time and memory allowed")
            .help("give fewer days, a nearer target or larger stakes, or use `wagerlab tune`"));
    }
    Ok(best)
}

/// The best even grid that the first allowance able to pay for one allows.
fn in_whole_stakes(
    model: &ChipGame,
    stake: i64,
    allowances: [Option<Allowance>; 2],
) -> Option<(CashGrid, Allowance)> {
    let gains = model
        .odds
        .iter()
        .flat_map(|odds| &odds.rewards)
        .map(|reward| reward.of(stake as f64) as i64);
    // On steps that divide this, the largest stake loses nothing to rounding.
    let common = gains.fold(stake, |common, gain| common.gcd(&gain));
    let whole = [100, 50, 20, 10, 5, 4, 2, 1].into_iter().filter(|parts| common % parts == 0);
    let rounding =
        [1000, 100, 20].map(|parts| stake / parts).into_iter().filter(|unit| *unit > common);
    let units = whole.map(|parts| common / parts).chain(rounding);
    let depths = [model.days, SHALLOW_STAKES.min(model.days)].map(|days| model.largest_loss(days));
    let grids = Vec::from_iter(units.flat_map(|unit| {
        depths.map(|depth| (depth != depths[0], CashGrid::even(model, unit, depth)))
    }));
    let fitting = |days: u32, allowance: Allowance| {
        let forecast = Forecast::at_most(days);
        let fits = grids.iter().filter(|(_, grid)| forecast.fits(model, grid, allowance));
        // Rounding costs the most, and a shallow grid more than wide steps do.
        let rank = |(is_shallow, grid): &&(bool, CashGrid)| {
            (grid.band_of(model.top).unit > common, *is_shallow)
        };
        fits.min_by_key(rank).map(|(_, grid)| (grid.clone(), allowance))
    };
    let surely =
        allowances.into_iter().flatten().find_map(|allowance| fitting(model.days, allowance));
    // A long game may settle well before its last day, if there is time to cross the grid.
    surely.or_else(|| {
        let grid = CashGrid::even(model, common, depths[1]);
        let crossing = u32::try_from((model.top - model.limits.start) / stake + 1).ok()?;
        let allowance = allowances[1]?;
        let forecast = Forecast::at_most(crossing.saturating_mul(2).min(model.days));
        forecast.fits(model, &grid, allowance).then_some((grid, allowance))
    })
}

/// Solves the exact grid if it surely fits. If not, coarse grids show how many days matter and how
/// many stakes can be ruled out, and so which finer grid will.
fn finest_affordable(model: &ChipGame, budget: Budget, progress: Progress) -> Result<GridPass> {
    let exact = CashGrid::new(model, usize::MAX);
    let allowance = |grid: &CashGrid| if grid.is_exact() { budget.exact } else { budget.coarse };
    let solve = |grid: &CashGrid| induction::solve(model, grid.clone(), allowance(grid), progress);
    if Forecast::at_most(model.days).fits(model, &exact, budget.exact) {
        return solve(&exact);
    }
    let mut grids: Vec<CashGrid> =
        FINENESS.iter().map(|&steps| CashGrid::new(model, steps)).collect();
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
    fn at_most(days: u32) -> Self {
        Self { days: days.into(), stages: days.into(), share_tried: 1.0 }
    }

    fn after(model: &ChipGame, pass: &GridPass) -> Self {
        let days = f64::from(pass.days_solved);
        let share_tried = pass.lookups / (days * Cost::of(model, &pass.policy.grid).lookups);
        Self { days, stages: pass.policy.stages.len() as f64, share_tried: share_tried.min(1.0) }
    }

    /// It leaves a fifth of the work to spare, so that a pass is seldom cut short.
    fn fits(&self, model: &ChipGame, grid: &CashGrid, allowance: Allowance) -> bool {
        let cost = Cost::of(model, grid);
        self.days * (cost.lookups * self.share_tried + cost.upkeep) <= 0.8 * allowance.work
            && cost.bytes + self.stages * Stage::bytes(grid) <= allowance.bytes
    }
}
