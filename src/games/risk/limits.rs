//! The limits of the table, and the rules that follow from them: what may be staked, what a result
//! does to the cash, and when a run is over.

use crate::base::error::Result;
use crate::base::lanes::{Cpu, max, min};
use crate::base::money::{Amount, CEILING_CENTS, Currency};
use crate::formats::document::Node;
use crate::sim::game::End;

/// In cents.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub start: i64,
    pub target: Option<i64>,
    pub stake_step: i64,
    pub min_stake: i64,
    pub max_stake: Option<i64>,
    pub cap: Option<i64>,
}

impl Limits {
    pub const KEYS: &[&str] = &["start", "target", "stake_step", "min_stake", "max_stake", "cap"];

    pub fn read(rules: &Node) -> Result<Self> {
        let cents = |key, least| rules.read(key, |node| node.cents(least));
        let at_least = |key, (name, least): (&str, i64)| {
            rules.read(key, |node| match node.cents(1)? {
                cents if cents >= least => Ok(cents),
                _ => Err(node
                    .error(format_args!("is below `{name}`"))
                    .help(format!("give at least {}", pretty(least)))),
            })
        };
        let start = cents("start", 0)?.unwrap_or(100_000);
        let stake_step = cents("stake_step", 1)?.unwrap_or(1);
        let min_stake = rules.read("min_stake", |node| match node.cents(1)? {
            cents if cents % stake_step == 0 => Ok(cents),
            _ => Err(node
                .error("is not a multiple of `stake_step`")
                .help(format!("give a multiple of {}", pretty(stake_step)))),
        })?;
        let min_stake = min_stake.unwrap_or(stake_step);
        let (max_stake, cap) =
            (at_least("max_stake", ("min_stake", min_stake))?, at_least("cap", ("start", start))?);
        Ok(Self { start, target: cents("target", 1)?, stake_step, min_stake, max_stake, cap })
    }

    pub fn resolved(&self) -> impl Iterator<Item = Node> {
        let values = [
            Some(self.start),
            self.target,
            Some(self.stake_step),
            Some(self.min_stake),
            self.max_stake,
            self.cap,
        ];
        Self::KEYS.iter().zip(values).filter_map(|(key, cents)| Some(Node::of_cents(key, cents?)))
    }

    pub fn for_lanes(&self) -> LaneLimits {
        let or_ceiling = |cents: Option<i64>| cents.unwrap_or(CEILING_CENTS) as f64;
        LaneLimits {
            stake_step: self.stake_step as f64,
            steps_per_cent: 1.0 / self.stake_step as f64,
            min_stake: self.min_stake as f64,
            max_stake: or_ceiling(self.max_stake),
            cap: or_ceiling(self.cap),
            goal: or_ceiling(self.target),
        }
    }

    /// How a run with `cash` ends, if it does.
    pub fn end(&self, cash: i64) -> Option<End> {
        match cash {
            _ if self.for_lanes().goes_on(cash as f64) => None,
            _ if cash < self.min_stake => Some(End::Ruin),
            _ if self.target.is_some() => Some(End::Target),
            _ => Some(End::Ceiling),
        }
    }
}

fn pretty(cents: i64) -> String {
    Currency::Cents.pretty(&Amount::new(cents))
}

/// The limits as one lane applies them.
#[derive(Clone, Copy)]
pub struct LaneLimits {
    stake_step: f64,
    steps_per_cent: f64,
    min_stake: f64,
    pub max_stake: f64,
    pub cap: f64,
    goal: f64,
}

impl LaneLimits {
    /// A wish in `dollars`, to the nearest cent.
    #[inline(always)]
    pub fn cents(cpu: Cpu, dollars: f64) -> f64 {
        cpu.round_small(dollars * 100.0)
    }

    /// The stake for a `wish` that was not exactly 0, before [`Self::in_chips`].
    #[inline(always)]
    pub fn allowed(self, wish: f64, cash: f64) -> f64 {
        min(max(wish, self.min_stake), min(self.max_stake, cash))
    }

    /// `stake`, rounded down to a multiple of the step. The half keeps it clear of `f64`'s error.
    #[inline(always)]
    pub fn in_chips(self, cpu: Cpu, stake: f64) -> f64 {
        cpu.floor((stake + 0.5) * self.steps_per_cent) * self.stake_step
    }

    #[inline(always)]
    pub fn capped(self, cash: f64) -> f64 {
        min(cash, self.cap)
    }

    #[inline(always)]
    pub fn goes_on(self, cash: f64) -> bool {
        (cash >= self.min_stake) & (cash < self.goal)
    }
}
