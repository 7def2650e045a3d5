//! The limits of the table, and the rules that follow from them: what may be staked, and when a
//! run is over.

use super::Level;
use crate::base::error::Result;
use crate::base::money::{CEILING_CENTS, Rate};
use crate::formats::document::Node;
use crate::games::common::dollars;
use crate::sim::game::{End, Given};
use crate::sim::kernel::{Builder, Id, Mask, Op};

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
                    .help(format!("give at least {}", dollars(least)))),
            })
        };
        let start = cents("start", 0)?.unwrap_or(100_000);
        let stake_step = cents("stake_step", 1)?.unwrap_or(1);
        let min_stake = rules.read("min_stake", |node| match node.cents(1)? {
            cents if cents % stake_step == 0 => Ok(cents),
            _ => Err(node
                .error("is not a multiple of `stake_step`")
                .help(format!("give a multiple of {}", dollars(stake_step)))),
        })?;
        let min_stake = min_stake.unwrap_or(stake_step);
        let (max_stake, cap) =
            (at_least("max_stake", ("min_stake", min_stake))?, at_least("cap", ("start", start))?);
        Ok(Self { start, target: cents("target", 1)?, stake_step, min_stake, max_stake, cap })
    }

    /// Each of [`Self::KEYS`] with its amount.
    pub fn amounts(&self) -> impl Iterator<Item = (&'static str, Option<i64>)> + use<> {
        let values = [
            Some(self.start),
            self.target,
            Some(self.stake_step),
            Some(self.min_stake),
            self.max_stake,
            self.cap,
        ];
        Self::KEYS.iter().copied().zip(values)
    }

    pub fn resolved(&self) -> impl Iterator<Item = Node> {
        self.amounts().filter_map(|(key, cents)| Some(Node::of_cents(key, cents?)))
    }

    pub fn most_stake(&self) -> i64 {
        self.max_stake.unwrap_or(CEILING_CENTS)
    }

    /// The cents that an `order` in dollars asks for.
    pub fn wish(g: &Builder, order: Id) -> Id {
        g.round_ties_even(g.multiply(order, 100.0))
    }

    /// What becomes of a `wish`, out of `cash` cents that are at least `min_stake` if it `is_placed`.
    pub fn bet(&self, g: &Builder, is_placed: Mask, wish: Id, cash: Id) -> PlacedStake {
        let is_placed = g.and(Mask(Given::Acts.value(g)), is_placed);
        let allowed =
            g.min(g.max(wish, self.min_stake as f64), g.min(cash, self.most_stake() as f64));
        let chips = g.apply(Op::Scale(1, self.stake_step), &[allowed]);
        PlacedStake {
            is_placed,
            stake: g.select(is_placed, g.multiply(chips, self.stake_step as f64), 0.0),
            is_corrected: g.and(is_placed, g.unequal(allowed, wish)),
        }
    }

    /// In dollars, the least stake on `level` with which every win takes `cash` to the cap, if there
    /// is one. A larger stake only risks more. It is 0 at the cap, where no win is paid.
    pub fn stake_to_cap(&self, g: &Builder, level: &Level, cash: Id) -> Option<Id> {
        let room = g.subtract(self.cap? as f64, cash);
        let stake = match level.least_win().and_then(|reward| Rate::new(&-reward.recip())) {
            // What is negative rounds down to the amount rounded up.
            Some(minus_stake_per_cent) => {
                let minus_cents = g.max(g.scale(room, minus_stake_per_cent), -CEILING_CENTS as f64);
                let minus_chips = g.floor(g.divide(minus_cents, self.stake_step as f64));
                g.max(g.multiply(minus_chips, -self.stake_step as f64), self.min_stake as f64)
            }
            None => g.constant(f64::INFINITY),
        };
        Some(g.select(g.less(0.0, room), g.divide(stake, 100.0), 0.0))
    }

    /// The most that may be staked out of `cash`.
    pub fn largest_stake(&self, cash: i64) -> i64 {
        let most = self.most_stake().min(cash);
        if self.end(cash).is_some() { 0 } else { most - most % self.stake_step }
    }

    /// How a run with `cash` ends, if it does.
    pub fn end(&self, cash: i64) -> Option<End> {
        match self.target {
            _ if cash < self.min_stake => Some(End::Ruin),
            Some(target) => (cash >= target).then_some(End::Target),
            None => (cash >= CEILING_CENTS).then_some(End::Ceiling),
        }
    }
}

/// A stake as it is played.
pub struct PlacedStake {
    pub is_placed: Mask,
    /// In cents, and 0 if none is placed.
    pub stake: Id,
    pub is_corrected: Mask,
}
