//! Backward induction on one grid: from the values with some days left to those with one more.

use rayon::prelude::*;

use super::grid::{CashBand, CashGrid};
use super::menu::{self, ChipBet, Cost, Menu};
use super::model::ChipGame;
use super::policy::{Policy, Stage};
use super::search::{CashGroup, MARGIN, TIE, WIDTH};
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::strategy::Progress;

/// The points that a thread takes at once.
const SHARE: usize = 8 * WIDTH;

/// What one pass may use.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// In the time of a value looked up.
    pub work: f64,
    pub bytes: f64,
}

/// The end of a pass.
pub struct GridPass {
    pub policy: Policy,
    /// What the policy is worth at the start, at least.
    pub value: f64,
    pub days_solved: u32,
    /// False if the allowance ran out while more days still added value.
    pub is_complete: bool,
    pub lookups: f64,
}

impl GridPass {
    /// Whether no play does better: the table is whole and exact, or its value is the most that
    /// the game allows at all.
    pub fn is_exact(&self, model: &ChipGame) -> bool {
        self.is_complete && self.policy.grid.is_exact()
            || self.value >= model.final_value(model.top) * (1.0 - 1e-12)
    }
}

/// A band with its bets.
struct Section {
    band: CashBand,
    menus: Vec<Menu>,
    /// The point of the grid whose value each place of an outlook has.
    sources: Vec<u32>,
}

impl Section {
    fn new(model: &ChipGame, grid: &CashGrid, band: &CashBand, bets: &mut Vec<ChipBet>) -> Self {
        let last = menu::horizon(model, band) - 1;
        let steps = (0..MARGIN + last + WIDTH).map(|at| at.saturating_sub(MARGIN).min(last));
        Self {
            band: band.clone(),
            menus: model.odds.iter().map(|odds| Menu::new(model, odds, band, bets)).collect(),
            sources: steps.map(|step| grid.point(band.cash(step)) as u32).collect(),
        }
    }

    /// Turns the band's `values` and `bets` into those of a day earlier, and counts the lookups.
    fn improve(
        &self,
        outlook: &[f64],
        values: &mut [f64],
        bets: &mut [u32],
        path: VectorPath,
        goes_on: impl Fn() -> Result<()> + Sync,
    ) -> Result<usize> {
        let shares = values.par_chunks_mut(SHARE).zip(bets.par_chunks_mut(SHARE)).enumerate();
        let improve = |(share, (values, bets)): (usize, (&mut [f64], &mut [u32]))| {
            let blocks = values.chunks_mut(WIDTH).zip(bets.chunks_mut(WIDTH)).enumerate();
            let lookups = blocks.map(|(block, (values, bets))| {
                let place = share * SHARE + block * WIDTH;
                let step = self.band.steps.start + place;
                path.run(
                    #[inline(always)]
                    |cpu| {
                        CashGroup { cpu, outlook, step, place }.improve(&self.menus, values, bets)
                    },
                )
            });
            goes_on().map(|()| lookups.sum::<usize>())
        };
        // Shares differ much in their work, so a thread that is done may take any that is left.
        shares.with_max_len(1).map(improve).sum()
    }
}

/// Works back from the last day, until the first, or until the `allowance` is spent.
pub fn solve(
    model: &ChipGame,
    grid: CashGrid,
    allowance: Allowance,
    progress: Progress,
) -> Result<GridPass> {
    let (cost, mut all_bets) = (Cost::of(model, &grid), vec![ChipBet::NONE]);
    let sections: Vec<Section> =
        grid.bands.iter().map(|band| Section::new(model, &grid, band, &mut all_bets)).collect();
    let mut values: Vec<f64> =
        grid.amounts().chain([grid.top]).map(|cash| model.final_value(cash)).collect();
    let (mut bets, mut stages) = (vec![0; values.len()], Vec::<Stage>::new());
    let (mut tomorrow, mut outlook) = (Vec::new(), Vec::new());
    let (mut days, mut lookups) = (0, 0.0);
    let is_complete = loop {
        days += 1;
        tomorrow.clone_from(&values);
        let goes_on = || (progress.report)(f64::from(days - 1) / f64::from(model.days));
        for section in &sections {
            outlook.clear();
            outlook.extend(section.sources.iter().map(|&point| tomorrow[point as usize]));
            let points = section.band.points();
            let (values, bets) = (&mut values[points.clone()], &mut bets[points]);
            lookups += section.improve(&outlook, values, bets, progress.path, goes_on)? as f64;
        }
        keep_rising(&mut values, &mut bets, grid.size());
        if stages.last().is_none_or(|stage| *stage.bets != *bets) {
            stages.push(Stage { days_left: days, bets: bets[..].into() });
        }
        if days == model.days || values == tomorrow {
            break true;
        }
        let bytes = cost.bytes + (stages.len() + 1) as f64 * Stage::bytes(&grid);
        if bytes > allowance.bytes || lookups + cost.upkeep * f64::from(days) > allowance.work {
            break false;
        }
    };
    let value = values[grid.point(model.limits.start)];
    let policy = Policy { grid, bets: all_bets, stages };
    Ok(GridPass { policy, value, days_solved: days, is_complete, lookups })
}

/// Whoever has more cash can play as if they had less. That matters where a coarser band begins,
/// and it keeps rounding from denting the values, on whose rise the search depends.
fn keep_rising(values: &mut [f64], bets: &mut [u32], top: usize) {
    for point in 1..top {
        values[point - 1] = values[point - 1].min(values[top]);
        if values[point] < values[point - 1] {
            if values[point] * (1.0 + 4.0 * TIE) < values[point - 1] {
                bets[point] = bets[point - 1];
            }
            values[point] = values[point - 1];
        }
    }
    values[top - 1] = values[top - 1].min(values[top]);
}
