//! A level of risk: its pay table, and what a strategy is told of it.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::base::error::{Error, Result};
use crate::base::money::{self, Fraction, Rate, minus, plus, times, whole};
use crate::base::{limits, luck, text};
use crate::formats::document::Node;
use crate::sim::kernel::{Builder, Id, Mask};

#[derive(Clone, Debug)]
pub struct Level {
    pub name: String,
    /// What a person may type for it.
    pub key: Option<String>,
    /// Tried in order. What is left of the chance loses the stake.
    pub outcomes: Vec<Payout>,
}

#[derive(Clone, Debug)]
pub struct Payout {
    pub chance: Fraction,
    pub reward: Rate,
    /// It comes up for a word below this, unless an earlier one does.
    pub threshold: u64,
    /// The chance of this one or an earlier one.
    share: Fraction,
}

impl Level {
    pub fn read_all(list: &Node) -> Result<Vec<Self>> {
        let (mut levels, mut taken) = (Vec::new(), std::collections::HashSet::new());
        for node in list.items()? {
            let level = Self::read(node)?;
            let mut words: Vec<String> =
                level.key.iter().chain([&level.name]).map(|word| word.to_lowercase()).collect();
            words.dedup();
            if let Some(word) = words.into_iter().find(|word| !taken.insert(word.clone())) {
                let error = Error::input(format!("two levels are called `{word}`")).at(&node.place);
                return Err(error.help("give each level a `name` and a `key` of its own"));
            }
            levels.push(level);
        }
        if levels.is_empty() {
            return Err(list
                .error("is empty")
                .help("give a level, or leave the key out for the usual three"));
        }
        Ok(levels)
    }

    fn read(level: &Node) -> Result<Self> {
        level.allow_keys(&["name", "key", "chance", "reward", "outcomes"])?;
        let word = |node: &Node| match node.text()?.trim() {
            "" => Err(node.error("is empty").help("give it some text")),
            word => Ok(word.to_owned()),
        };
        let rows = match (level.get("outcomes"), level.get("chance").or(level.get("reward"))) {
            (Some(_), Some(single)) => {
                return Err(single
                    .error("cannot stand beside `outcomes`")
                    .help("move it into the pay table"));
            }
            (Some(table), None) => {
                table.items()?.iter().try_for_each(|row| row.allow_keys(&["chance", "reward"]))?;
                table.items()?
            }
            (None, _) => std::slice::from_ref(level),
        };
        check_denominators(rows)?;
        let (mut outcomes, mut total) = (Vec::new(), Fraction::zero());
        for row in rows {
            let node = row.require("chance", "\"18/37\"")?;
            let chance = node.share()?;
            total += &chance;
            if total > whole(1) {
                return Err(node
                    .error("takes the level's chances past 100%")
                    .help("each outcome has its own chance, not a running total"));
            }
            outcomes.push(Payout {
                chance,
                reward: reward(row.require("reward", "1")?)?,
                threshold: luck::threshold(&total),
                share: total.clone(),
            });
        }
        Ok(Self {
            name: word(level.require("name", "\"red\"")?)?,
            key: level.read("key", word)?,
            outcomes,
        })
    }

    /// Whether its name or its key is this `word`, which is in small letters.
    pub fn is_called(&self, word: &str) -> bool {
        self.key.iter().chain([&self.name]).any(|own| own.to_lowercase() == word)
    }

    /// Its table in a scenario.
    pub fn resolved(&self) -> Node {
        let row = |payout: &Payout| {
            [
                Node::of_number("chance", &payout.chance),
                Node::of_number("reward", &payout.reward.fraction()),
            ]
        };
        let mut entries = vec![Node::of_text("name", &self.name)];
        entries.extend(self.key.as_deref().map(|key| Node::of_text("key", key)));
        match &self.outcomes[..] {
            [only] => entries.extend(row(only)),
            rows => entries.push(Node::of_list(
                "outcomes",
                rows.iter().map(|payout| Node::of_table("", row(payout))),
            )),
        }
        Node::of_table("", entries)
    }

    /// What `pays` makes of the reward that comes up today, or `loss` if none does. `is_within` tells
    /// whether the day's luck is within that first share of it.
    pub fn outcome(
        &self,
        g: &Builder,
        is_within: impl Fn(&Fraction) -> Mask,
        loss: Id,
        pays: impl Fn(Rate) -> Id,
    ) -> Id {
        self.outcomes.iter().rev().fold(loss, |later, payout| {
            g.select(is_within(&payout.share), pays(payout.reward), later)
        })
    }

    /// The reward that comes up for `word`, which is -1 for the loss of the stake.
    pub fn reward_of(&self, word: u64) -> Fraction {
        let passed = self.outcomes.partition_point(|payout| payout.threshold <= word);
        self.outcomes.get(passed).map_or(whole(-1), |payout| payout.reward.fraction())
    }

    /// The shares of the luck at which one of `levels` changes its reward, rising to 1. The day's one
    /// draw has an outcome up to each.
    pub fn edges(levels: &[Self]) -> Vec<Fraction> {
        let payouts = levels.iter().flat_map(|level| &level.outcomes);
        let mut edges =
            Vec::from_iter(payouts.map(|payout| payout.share.clone()).chain([whole(1)]));
        edges.sort();
        edges.dedup();
        edges
    }

    pub fn has_luck(&self) -> bool {
        self.outcomes.iter().any(|payout| (1..=u32::MAX.into()).contains(&payout.threshold))
    }

    /// Each chance above 0 with its reward, the loss of the stake included.
    pub fn pay_table(&self) -> Vec<(Fraction, Fraction)> {
        let row = |payout: &Payout| (payout.chance.clone(), payout.reward.fraction());
        let mut rows = Vec::from_iter(self.outcomes.iter().map(row));
        let paid = self.outcomes.last().map_or(whole(0), |last| last.share.clone());
        rows.push((minus(&whole(1), &paid), whole(-1)));
        rows.retain(|(chance, _)| chance.is_positive());
        rows
    }

    fn wins(&self) -> impl Iterator<Item = &Payout> {
        self.outcomes.iter().filter(|payout| payout.reward.ratio > 0.0 || self.outcomes.len() == 1)
    }

    /// The smallest reward that is a gain, if any is.
    pub fn least_win(&self) -> Option<Fraction> {
        self.pay_table().into_iter().map(|(_, reward)| reward).filter(Signed::is_positive).min()
    }

    /// The chance of a win.
    pub fn chance(&self) -> f64 {
        money::to_f64(&self.wins().map(|payout| &payout.chance).sum())
    }

    /// The mean reward of a win.
    pub fn reward(&self) -> f64 {
        let chance: Fraction = self.wins().map(|payout| &payout.chance).sum();
        if chance.is_zero() {
            return self.wins().next().map_or(0.0, |payout| payout.reward.ratio);
        }
        let gains = self.wins().map(|payout| &payout.chance * payout.reward.fraction());
        money::to_f64(&(gains.sum::<Fraction>() / chance))
    }

    /// The mean gain on a dollar staked.
    pub fn edge(&self) -> Fraction {
        let add = |sum, (chance, reward): &_| plus(&sum, &times(chance, reward));
        self.pay_table().iter().fold(whole(0), add)
    }

    /// Whether a stake gains on average.
    pub fn gains(&self) -> bool {
        self.edge().is_positive()
    }

    /// The share of the cash whose staking makes it grow fastest: 0 without an edge.
    pub fn kelly_fraction(&self) -> f64 {
        let (rows, edge) = (self.pay_table(), self.edge());
        match &rows[..] {
            _ if !edge.is_positive() => 0.0,
            [(_, win), (_, loss)] if *loss == whole(-1) => money::to_f64(&(edge / win)),
            _ => {
                let rows = rows.iter().map(|(chance, reward)| [chance, reward].map(money::to_f64));
                let rows = Vec::from_iter(rows);
                let grows_at = |share: f64| {
                    let slopes = rows
                        .iter()
                        .map(|[chance, reward]| chance * reward / (1.0 + share * reward));
                    slopes.sum::<f64>() > 0.0
                };
                let halve = |(low, high): (f64, f64), _| {
                    let middle = low.midpoint(high);
                    if grows_at(middle) { (middle, high) } else { (low, middle) }
                };
                (0..60).fold((0.0, 1.0), halve).0
            }
        }
    }
}

/// Exact sums of thousands of fractions with no factor in common would take hours.
fn check_denominators(rows: &[Node]) -> Result<()> {
    let mut common = BigInt::from(1);
    let most = BigInt::from(10).pow(limits::DENOMINATOR_DIGITS);
    for node in rows.iter().flat_map(|row| row.get("chance").into_iter().chain(row.get("reward"))) {
        let (_, below) = node.number()?.into_raw();
        common *= &below / below.gcd(&(&common % &below));
        if common >= most {
            let limit = text::grouped(limits::DENOMINATOR_DIGITS);
            let problem =
                format!("takes the level's common denominator past the limit of {limit} digits");
            return Err(node.error(problem).help("round the fractions to decimals"));
        }
    }
    Ok(())
}

fn reward(node: &Node) -> Result<Rate> {
    let reward = node.number()?;
    if reward < whole(-1) {
        return Err(node
            .error("would lose more than the stake")
            .help("give -1 or more; 1 doubles the stake and 0 returns it"));
    }
    Rate::new(&reward).ok_or_else(|| {
        node.error("has more than 18 digits").help("write it as a fraction, such as \"1/3\"")
    })
}
