//! The terms of the account, as a scenario sets them.

use num_traits::{Signed, Zero};

use super::record::Record;
use crate::base::error::{Error, Result};
use crate::base::money::{self, Fraction, whole};
use crate::formats::document::{Node, Value};
use crate::formats::expr::{self, Expr, Form};

const MOST_LEVERAGE: u32 = 1000;

/// Where an order is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Close,
    NextOpen,
}

/// Money is in cents, and interest is for a year.
#[derive(Clone)]
pub struct Terms {
    pub start: i64,
    pub target: Option<i64>,
    pub fill: Fill,
    pub fee: f64,
    pub fee_rate: f64,
    pub slippage: f64,
    pub short: bool,
    pub leverage: f64,
    pub cash_rate: f64,
    pub borrow_rate: f64,
    pub flow: Option<(Node, Expr)>,
    /// The rates and the leverage with all their digits.
    exact: Vec<Node>,
}

impl Fill {
    fn name(self) -> &'static str {
        if self == Self::Close { "close" } else { "next_open" }
    }

    fn read(rules: &Node, record: &Record) -> Result<Self> {
        let lacking = record.assets.iter().find(|asset| !asset.has_open());
        let Some(node) = rules.get("fill") else {
            return Ok(if lacking.is_some() { Self::Close } else { Self::NextOpen });
        };
        let (name, all) = (node.text()?.trim(), [Self::NextOpen, Self::Close]);
        match (all.into_iter().find(|fill| fill.name().eq_ignore_ascii_case(name)), lacking) {
            (None, _) => Err(Error::unknown("fill", name, all.map(Self::name)).at(&node.place)),
            (Some(Self::NextOpen), Some(asset)) => Err(node
                .error(format_args!("needs opening prices, and `{}` has none", asset.name))
                .help("write `fill = \"close\"`, or use a file with a column headed Open")),
            (Some(fill), _) => Ok(fill),
        }
    }
}

impl Terms {
    pub const KEYS: &[&str] = &[
        "start",
        "target",
        "fill",
        "fee",
        "fee_rate",
        "slippage",
        "short",
        "leverage",
        "cash_rate",
        "borrow_rate",
        "flow",
    ];

    pub fn read(rules: &Node, record: &Record) -> Result<Self> {
        let cents = |key, least| rules.read(key, |node| node.cents(least));
        let number = |key, read: fn(&Node) -> Result<Fraction>, default: Fraction| {
            rules.read(key, read).map(|given| (key, given.unwrap_or(default)))
        };
        let cash_rate = number("cash_rate", interest, whole(0))?;
        let numbers = [
            number("fee_rate", cost, whole(0))?,
            number("slippage", cost, whole(0))?,
            number("leverage", leverage, whole(1))?,
            cash_rate.clone(),
            number("borrow_rate", interest, cash_rate.1.max(whole(0)))?,
        ];
        let [fee_rate, slippage, leverage, cash_rate, borrow_rate] =
            numbers.each_ref().map(|(_, number)| money::to_f64(number));
        let flow = rules.read("flow", |node| Ok((node.clone(), expr::parse(node)?)))?;
        Ok(Self {
            start: cents("start", 0)?.unwrap_or(1_000_000),
            target: cents("target", 1)?,
            fill: Fill::read(rules, record)?,
            fee: cents("fee", 0)?.unwrap_or(0) as f64,
            fee_rate,
            slippage,
            short: rules.read("short", Node::flag)?.unwrap_or(false),
            leverage,
            cash_rate,
            borrow_rate,
            flow: flow.filter(|(_, flow)| !matches!(&flow.form, Form::Number(it) if it.is_zero())),
            exact: numbers.iter().map(|(key, number)| Node::of_number(key, number)).collect(),
        })
    }

    pub fn has_costs(&self) -> bool {
        self.fee + self.fee_rate + self.slippage > 0.0
    }

    pub fn can_borrow(&self) -> bool {
        self.short || self.leverage > 1.0
    }

    pub fn resolved(&self) -> Vec<Node> {
        let mut keys = vec![Node::of_cents("start", self.start)];
        keys.extend(self.target.map(|target| Node::of_cents("target", target)));
        keys.push(Node::of_text("fill", self.fill.name()));
        keys.push(Node::new("short", Value::Flag(self.short)));
        keys.push(Node::of_cents("fee", self.fee as i64));
        keys.extend(self.exact.iter().cloned());
        keys.extend(self.flow.iter().map(|(node, _)| node.clone()));
        keys
    }
}

fn cost(node: &Node) -> Result<Fraction> {
    match node.share()? {
        all if all == whole(1) => Err(node
            .error("would take all of every order")
            .help("for 1 percent, write \"1%\" or 0.01")),
        share => Ok(share),
    }
}

fn leverage(node: &Node) -> Result<Fraction> {
    let most = crate::base::text::grouped(MOST_LEVERAGE);
    Some(node.number()?).filter(|it| it.is_positive() && *it <= whole(MOST_LEVERAGE)).ok_or_else(
        || {
            node.error("is out of range")
                .help(format!("give more than 0 and at most {most}; 1 borrows nothing"))
        },
    )
}

/// A rate of 100% or more is far likelier a percentage without its sign.
pub fn interest(node: &Node) -> Result<Fraction> {
    let rate = node.number()?;
    if rate > whole(-1) && (rate < whole(1) || node.text()?.contains('%') && rate <= whole(100)) {
        return Ok(rate);
    }
    Err(node.error("is out of range").help("give the rate for a year, such as \"2%\" or 0.02"))
}
