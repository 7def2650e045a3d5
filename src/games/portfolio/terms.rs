//! The terms of the account, as a scenario sets them.

use num_traits::{Signed, Zero};

use super::asset::interest;
use super::rates::{self, Inflation, Setting, Yearly};
use super::record::JoinedAssets;
use crate::base::error::Result;
use crate::base::money::{self, Amount, Currency, Fraction, whole};
use crate::formats::document::{Folder, Node, Value};
use crate::formats::expr::{self, Expr, Form};
use crate::games::options::one_of;

const MOST_LEVERAGE: u32 = 1000;
/// What debt costs beyond the `cash_rate`, unless the scenario says.
const BORROWING_POINTS: u32 = 2;

/// Where an order is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FillAt {
    Close,
    NextOpen,
}

/// Money is in cents, and interest is for a year.
#[derive(Clone)]
pub struct Terms {
    pub start: i64,
    pub target: Option<i64>,
    pub fill: FillAt,
    pub fee: f64,
    pub fee_rate: f64,
    pub slippage: f64,
    pub short: bool,
    /// Whether the scenario sets `short`. Until it does, a negative weight is a mistake.
    pub is_short_chosen: bool,
    pub leverage: f64,
    /// The least worth, as a share of the positions' size, that brings no margin call.
    pub maintenance: f64,
    pub cash_rate: Setting<Yearly>,
    pub borrow_rate: Yearly,
    pub inflation: Option<Setting<Inflation>>,
    /// The asset that `beta` and `alpha` are measured against, if not all of them.
    pub benchmark: Option<usize>,
    pub flow: Option<(Node, Expr)>,
    /// The rates and the leverage with all their digits.
    exact: Vec<Node>,
    /// Those of [`Self::OPEN_DEFAULTS`] that the scenario does not set.
    unchosen: Vec<&'static str>,
}

impl FillAt {
    fn name(self) -> &'static str {
        if self == Self::Close { "close" } else { "next_open" }
    }

    fn read(rules: &Node, record: &JoinedAssets) -> Result<Self> {
        let lacking = record.assets.iter().find(|asset| !asset.has_open());
        let Some(node) = rules.get("fill") else {
            return Ok(if lacking.is_some() { Self::Close } else { Self::NextOpen });
        };
        let all = [Self::NextOpen, Self::Close].map(|fill| (fill.name(), fill));
        match (one_of(node, "fill", &all)?, lacking) {
            (Self::NextOpen, Some(asset)) => Err(node
                .error(format_args!("needs opening prices, and `{}` has none", asset.name))
                .help("write `fill = \"close\"`, or use a file with a column headed Open")),
            (fill, _) => Ok(fill),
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
        "maintenance",
        "cash_rate",
        "borrow_rate",
        "flow",
        "inflation",
        "benchmark",
    ];
    /// Keys whose defaults are not saved: they follow from other keys, or mean something else once
    /// they are written down.
    const OPEN_DEFAULTS: [&str; 3] = ["short", "maintenance", "borrow_rate"];

    pub fn read(rules: &Node, record: &JoinedAssets) -> Result<Self> {
        let cents = |key, least| rules.read(key, |node| node.cents(least));
        let mut exact = Vec::new();
        let mut number = |key, read: &dyn Fn(&Node) -> Result<Fraction>, default| {
            let number = rules.read(key, read)?.unwrap_or(default);
            exact.push(Node::of_number(key, &number));
            Ok(number)
        };
        let fee_rate = number("fee_rate", &cost, whole(0))?;
        let slippage = number("slippage", &cost, whole(0))?;
        let leverage = number("leverage", &leverage, whole(1))?;
        let usual = (whole(2) * &leverage).max(whole(4)).recip();
        let maintenance = number("maintenance", &|node| maintenance(node, &leverage), usual)?;
        let cash_rate = rates::cash_rate(rules, record)?;
        let margin = whole(BORROWING_POINTS) / whole(100);
        let usual = cash_rate.key.number().ok().map(|rate| (rate + &margin).max(whole(0)));
        let borrow_rate = rules.read("borrow_rate", interest)?.or(usual);
        exact.push(cash_rate.key.clone());
        exact.extend(borrow_rate.iter().map(|rate| Node::of_number("borrow_rate", rate)));
        let inflation = rules.read("inflation", |key| rates::inflation(key, record))?;
        exact.extend(inflation.iter().map(|inflation| inflation.key.clone()));
        let benchmark = rules.read("benchmark", |key| record.asset_named(key))?;
        exact.extend(benchmark.map(|asset| Node::of_text("benchmark", &record.assets[asset].name)));
        let flow = rules.read("flow", |node| Ok((node.clone(), expr::parse(node)?)))?;
        // Earlier releases knew no difference between a default and a choice.
        let is_earlier = matches!(rules.folder, Folder::Earlier(_));
        let short = rules.read("short", Node::flag)?.or(is_earlier.then_some(false));
        let is_chosen = |key: &str| rules.get(key).is_some() || key == "short" && short.is_some();
        Ok(Self {
            start: cents("start", 0)?.unwrap_or(1_000_000),
            target: cents("target", 1)?,
            fill: FillAt::read(rules, record)?,
            fee: cents("fee", 0)?.unwrap_or(0) as f64,
            fee_rate: money::to_f64(&fee_rate),
            slippage: money::to_f64(&slippage),
            short: short.unwrap_or(false),
            is_short_chosen: short.is_some(),
            leverage: money::to_f64(&leverage),
            maintenance: money::to_f64(&maintenance),
            borrow_rate: match borrow_rate {
                Some(rate) => Yearly::Fixed(money::to_f64(&rate)),
                None => cash_rate.value.raised(money::to_f64(&margin)),
            },
            cash_rate,
            inflation,
            benchmark,
            flow: flow.filter(
                |(_, flow)| !matches!(&flow.form, Form::Number(number) if number.is_zero()),
            ),
            exact,
            unchosen: Self::OPEN_DEFAULTS.into_iter().filter(|key| !is_chosen(key)).collect(),
        })
    }

    /// The costs that a result assumes, as its heading states them.
    pub fn costs(&self) -> String {
        let rate = |key: &str| {
            let node = self.exact.iter().find(|node| node.key == key);
            money::percent_text(&node.and_then(|node| node.number().ok()).unwrap_or_default())
        };
        let fee = Currency::Cents.pretty(&Amount::truncated(self.fee));
        let mut costs = format!(
            "Costs: fee {fee} + {}, slippage {}; cash earns {} a year",
            rate("fee_rate"),
            rate("slippage"),
            self.cash_rate.words
        );
        if self.can_borrow() {
            let is_fixed = matches!(self.borrow_rate, Yearly::Fixed(_));
            let cost = if is_fixed {
                rate("borrow_rate")
            } else {
                format!("{BORROWING_POINTS} points more")
            };
            costs += &format!(", and debt and shorts cost {cost}");
        }
        costs
    }

    /// Whether a saved scenario leaves out the entry of [`Self::resolved`] with this `key`.
    pub fn is_left_open(&self, key: &str) -> bool {
        self.unchosen.contains(&key)
    }

    /// What raises the prices in the shops, unless they stand still.
    pub fn rising_prices(&self) -> Option<&Setting<Inflation>> {
        self.inflation.as_ref().filter(|inflation| !matches!(inflation.value, Inflation::Rate(0.0)))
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
    let leverage = node.number()?;
    if leverage.is_positive() && leverage <= whole(MOST_LEVERAGE) {
        return Ok(leverage);
    }
    let most = crate::base::text::grouped(MOST_LEVERAGE);
    let remedy = format!("give more than 0 and at most {most}; 1 borrows nothing");
    Err(node.error("is out of range").help(remedy))
}

fn maintenance(node: &Node, leverage: &Fraction) -> Result<Fraction> {
    let share = node.share()?;
    if &share * leverage < whole(1) && share < whole(1) {
        return Ok(share);
    }
    let most = money::percent_text(&leverage.recip().min(whole(1)));
    Err(node
        .error("would bring a margin call as soon as the leverage is used")
        .help(format!("give less than {most}, which is 1 / leverage")))
}
