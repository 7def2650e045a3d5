//! The bet for any cash and any number of days left, and its player.

use std::ops::Range;

use super::grid::CashGrid;
use super::menu::ChipBet;
use crate::base::error::Result;
use crate::base::lanes::Column;
use crate::sim::game::CASH;
use crate::sim::game::{Choice, Orders, Turn, View};
use crate::sim::strategy::{Decision, Player};

pub struct Policy {
    pub grid: CashGrid,
    pub bets: Vec<ChipBet>,
    /// By rising days left, from 1. The last holds for all earlier days of a run.
    pub stages: Vec<Stage>,
}

/// The bets with this many days left, and with more until the next stage.
pub struct Stage {
    pub days_left: u32,
    /// For each point of the grid, a place in [`Policy::bets`].
    pub bets: Box<[u32]>,
}

impl Stage {
    pub fn bytes(grid: &CashGrid) -> f64 {
        4.0 * grid.size() as f64 + 96.0
    }
}

impl Policy {
    /// The same `bet` whatever the day, as far as the cash goes.
    pub fn always(grid: CashGrid, bet: ChipBet) -> Self {
        let stage = Stage { days_left: 1, bets: vec![0; grid.size() + 1].into() };
        Self { grid, bets: vec![bet], stages: vec![stage] }
    }

    /// The one that holds with so many days left.
    pub fn stage(&self, days_left: u32) -> &Stage {
        &self.stages[self.stages.partition_point(|stage| stage.days_left <= days_left).max(1) - 1]
    }

    #[inline]
    pub fn bet(&self, stage: &Stage, cash: i64) -> ChipBet {
        let bet = self.bets[stage.bets[self.grid.point(cash)] as usize];
        ChipBet { stake: bet.stake.min(cash), ..bet }
    }

    pub fn player(&self, day_limit: u32) -> impl Player {
        let (stakes, choices) = Default::default();
        PolicyPlayer { policy: self, day_limit, stakes, choices }
    }
}

struct PolicyPlayer<'a> {
    policy: &'a Policy,
    day_limit: u32,
    stakes: [Column; 1],
    choices: Column,
}

impl Player for PolicyPlayer<'_> {
    fn reset(&mut self, _runs: Range<u64>) -> Result<()> {
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let stage = self.policy.stage((self.day_limit + 1).saturating_sub(turn.day));
        let cash = view.column(turn.tile, CASH);
        for lane in 0..turn.runs.len() {
            let bet = self.policy.bet(stage, cash[lane] as i64);
            (self.stakes[0][lane], self.choices[lane]) =
                (bet.stake as f64 / 100.0, bet.level as f64);
        }
        let choice = Choice::Each(&self.choices);
        Ok(Decision::Orders(Orders { columns: &self.stakes, actions: &[0], choice, quit: None }))
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}
}
