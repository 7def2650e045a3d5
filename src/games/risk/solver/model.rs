//! The rules as the solver asks about them. Amounts are in cents.

use num_integer::Integer;
use num_traits::Signed;

use crate::base::money::{CEILING_CENTS, Fraction, Rate, to_f64, whole};
use crate::games::risk::{Level, Limits, Risk};
use crate::sim::game::{End, Objective};

/// A level at which something can be won.
#[derive(Clone)]
pub struct LevelOdds {
    pub level: usize,
    /// As the scenario writes them, not as the 32 bits of a day's luck round them.
    pub chances: Vec<f64>,
    pub rewards: Vec<Rate>,
    /// The mean gain of a stake of 1, before any rounding.
    pub edge: Fraction,
}

impl LevelOdds {
    fn new((level, rules): (usize, &Level)) -> Option<Self> {
        let rows = rules.pay_table();
        rows.iter().any(|(_, reward)| reward.is_positive()).then(|| Self {
            level,
            chances: rows.iter().map(|(chance, _)| to_f64(chance)).collect(),
            rewards: rows.iter().filter_map(|(_, reward)| Rate::new(reward)).collect(),
            edge: rules.edge(),
        })
    }

    fn wins(&self) -> impl Iterator<Item = Rate> {
        self.rewards.iter().copied().filter(|reward| reward.ratio > 0.0)
    }

    pub fn smallest_win(&self) -> Rate {
        self.wins().min_by(|a, b| a.ratio.total_cmp(&b.ratio)).expect("the level has a win")
    }
}

#[derive(Clone)]
pub struct ChipGame {
    pub limits: Limits,
    pub odds: Vec<LevelOdds>,
    pub days: u32,
    /// More cash than this is no better, or cannot be had.
    pub top: i64,
    /// Whether only the day limit keeps the cash below `top`.
    pub is_open: bool,
}

impl ChipGame {
    pub fn new(risk: &Risk, days: u32) -> Self {
        let limits = risk.limits;
        let odds = risk.levels.iter().enumerate().filter_map(LevelOdds::new).collect();
        let roof = [limits.cap, limits.target].into_iter().flatten().fold(CEILING_CENTS, i64::min);
        let mut model = Self { limits, odds, days, top: roof, is_open: false };
        let beyond_reach = model.reach(days) + 1;
        (model.top, model.is_open) = (beyond_reach.min(roof), beyond_reach < roof);
        model
    }

    pub fn objective(&self) -> Objective {
        if self.limits.target.is_some() { Objective::WinRate } else { Objective::MeanFinal }
    }

    /// What it is worth to stop with `cash`. More cash is never worth less.
    pub fn final_value(&self, cash: i64) -> f64 {
        match self.objective() {
            Objective::WinRate => f64::from(self.limits.end(cash) == Some(End::Target)),
            _ => cash as f64,
        }
    }

    pub fn largest_reward(&self) -> f64 {
        self.odds.iter().flat_map(LevelOdds::wins).map(|reward| reward.ratio).fold(0.0, f64::max)
    }

    /// No run has more cash than this after `days`.
    pub fn reach(&self, days: u32) -> i64 {
        let (start, reward, days) =
            (self.limits.start as f64, self.largest_reward(), f64::from(days));
        let compounded = start * libm::exp(libm::log1p(reward) * days);
        let added = start + days * reward * self.limits.most_stake() as f64;
        (compounded.min(added) * (1.0 + 1e-12)).min(CEILING_CENTS as f64) as i64
    }

    /// No run loses more than this in `days`.
    pub fn largest_loss(&self, days: u32) -> i64 {
        self.limits.most_stake().saturating_mul(days.into()).min(self.limits.start)
    }

    /// All cash below `top` that a run can have is a multiple of this.
    pub fn divisor(&self) -> i64 {
        let Limits { start, stake_step, .. } = self.limits;
        let gains = self.odds.iter().flat_map(|odds| &odds.rewards).map(|reward| {
            let gain = reward.fraction() * whole(stake_step);
            let is_whole = gain.is_integer();
            i64::try_from(gain.to_integer()).ok().filter(|_| is_whole).unwrap_or(1)
        });
        gains.fold(start.gcd(&stake_step), |divisor, gain| divisor.gcd(&gain))
    }
}
