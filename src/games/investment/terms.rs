//! The numbers of the game: the three amounts, their ranges, and the prices.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency, brief};
use crate::formats::document::Node;

const DEFAULT_START: Amount = Amount::new(10_000_000);
const DEFAULT_MAINTAINING: Amount = Amount::new(1_000_000);
const DEFAULT_TARGET: Amount = Amount::new(1_000_000_000);

/// No balance, holding or price may be past 10 to this power.
pub const MOST_DIGITS: u32 = 1000;

#[inline(always)]
pub fn is_too_large(amount: &Amount) -> bool {
    #[cold]
    fn has_too_many_digits(amount: &Amount) -> bool {
        static MOST: std::sync::LazyLock<Amount> =
            std::sync::LazyLock::new(|| num_bigint::BigInt::from(10).pow(MOST_DIGITS).into());
        amount.abs() > *MOST
    }
    amount.to_i64().is_none() && has_too_many_digits(amount)
}

/// A whole amount of either sign.
pub fn amount(node: &Node) -> Result<Amount> {
    let amount = node.money(Currency::Units)?;
    if is_too_large(&amount) {
        return Err(node.error(format!("is past the limit of 10^{MOST_DIGITS}")).help("lower it"));
    }
    Ok(amount)
}

fn at_least(table: &Node, key: &str, least: i64) -> Result<Amount> {
    let node = table.require(key, "100_000")?;
    let amount = amount(node)?;
    if amount < Amount::new(least) {
        return Err(node.error("is too little").help(format!("give {least} or more")));
    }
    Ok(amount)
}

/// What the three amounts may be.
pub struct Ranges {
    pub start: RangeInclusive<Amount>,
    least_maintaining: Amount,
    most_target: Amount,
}

impl Ranges {
    /// Reads them from rules that have been filled in.
    pub fn read(rules: &Node) -> Result<Self> {
        let table = rules.require("ranges", "{}")?;
        let keys = ["least_start", "most_start", "least_maintaining", "most_target"];
        table.allow_keys(&keys)?;
        let [least, most, maintaining, target] = keys.map(|key| at_least(table, key, 0));
        Ok(Self { start: least?..=most?, least_maintaining: maintaining?, most_target: target? })
    }

    pub fn maintaining(&self, start: &Amount) -> RangeInclusive<Amount> {
        self.least_maintaining.clone()..=start.clone()
    }

    pub fn target(&self, start: &Amount) -> RangeInclusive<Amount> {
        start.clone()..=self.most_target.clone()
    }
}

/// The three amounts.
pub struct Balances {
    pub start: Amount,
    pub maintaining: Amount,
    pub target: Amount,
}

impl Balances {
    pub fn read(rules: &Node) -> Result<Self> {
        let ranges = Ranges::read(rules)?;
        let start = within(rules, "start", DEFAULT_START, &ranges.start)?;
        let usual = match start > DEFAULT_MAINTAINING {
            true => DEFAULT_MAINTAINING,
            false => ranges.least_maintaining.clone(),
        };
        Ok(Self {
            maintaining: within(rules, "maintaining", usual, &ranges.maintaining(&start))?,
            target: within(rules, "target", DEFAULT_TARGET, &ranges.target(&start))?,
            start,
        })
    }

    pub fn by_key(&self) -> [(&'static str, &Amount); 3] {
        [("start", &self.start), ("maintaining", &self.maintaining), ("target", &self.target)]
    }
}

fn within(
    rules: &Node,
    key: &str,
    usual: Amount,
    range: &RangeInclusive<Amount>,
) -> Result<Amount> {
    let amount = rules.read(key, amount)?.unwrap_or(usual);
    if range.contains(&amount) {
        return Ok(amount);
    }
    let problem = if amount < *range.start() { "is too little" } else { "is too much" };
    let error = match rules.get(key) {
        Some(node) => node.error(problem),
        None => Error::input(format!("the default `{key}` of {} {problem}", brief(&amount)))
            .at(&rules.place),
    };
    let (least, most) = (brief(range.start()), brief(range.end()));
    Err(error.help(match range.is_empty() {
        true => format!("nothing is from {least} to {most}; change [rules.ranges]"),
        false => format!("set `{key}` to an amount from {least} to {most}"),
    }))
}

pub struct Prices {
    pub real_estate: Amount,
    pub real_estate_sale: Amount,
    pub gold: Amount,
    pub gold_sale: Amount,
    pub loan_deposit: Amount,
    pub loan_payment: Amount,
    /// How many payments a loan takes.
    pub loan_payments: Amount,
    /// What a failed loan gives back, and so what a running one is worth.
    pub loan_refund: Amount,
}

impl Prices {
    pub fn read(rules: &Node) -> Result<Self> {
        let table = rules.require("prices", "{}")?;
        let mut keys = Vec::new();
        let mut price = |key, least| {
            keys.push(key);
            at_least(table, key, least)
        };
        let prices = Self {
            real_estate: price("real_estate", 0)?,
            real_estate_sale: price("real_estate_sale", 0)?,
            gold: price("gold", 1)?,
            gold_sale: price("gold_sale", 0)?,
            loan_deposit: price("loan_deposit", 0)?,
            loan_payment: price("loan_payment", 0)?,
            loan_payments: price("loan_payments", 1)?,
            loan_refund: price("loan_refund", 0)?,
        };
        table.allow_keys(&keys).map(|()| prices)
    }
}
