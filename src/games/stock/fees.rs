//! What an order costs beyond its shares.

use crate::base::error::Result;
use crate::base::money::{self, Amount, Currency, Rate, whole};
use crate::formats::document::Node;
use crate::sim::kernel::{Builder, Id};

#[derive(Clone, Copy)]
pub struct Fees {
    /// Cents for each order.
    pub flat: f64,
    /// The rate's negative, whose product rounds down to the fee rounded up.
    minus_rate: Rate,
    /// `1 / (1 + rate)`: how much of some money can go into shares.
    spendable: Rate,
}

impl Fees {
    pub fn read(rules: &Node) -> Result<Self> {
        let flat = rules.read("fee", |fee| fee.cents(0))?.unwrap_or(0) as f64;
        let no_rate = Node::of_number("fee_rate", &whole(0));
        let node = rules.get("fee_rate").unwrap_or(&no_rate);
        let rate = node.share()?;
        let (minus_rate, spendable) =
            Rate::new(&-&rate).zip(Rate::new(&(rate + whole(1)).recip())).ok_or_else(|| {
                node.error("has more than 18 digits").help("round it, or write it as a fraction")
            })?;
        Ok(Self { flat, minus_rate, spendable })
    }

    pub fn rate(&self) -> money::Fraction {
        -self.minus_rate.fraction()
    }

    pub fn resolved(&self) -> [Node; 2] {
        [Node::of_cents("fee", self.flat as i64), Node::of_number("fee_rate", &self.rate())]
    }

    /// The costs that a result on real prices assumes, as its heading states them.
    pub fn note(&self) -> String {
        let flat = Currency::Cents.pretty(&Amount::truncated(self.flat));
        format!("Costs: fee {flat} + {}", money::percent_text(&self.rate()))
    }

    /// The fee on an order worth `value` cents.
    pub fn on(&self, g: &Builder, value: Id) -> Id {
        g.select(g.less(0.0, value), g.subtract(self.flat, g.scale(value, self.minus_rate)), 0.0)
    }

    /// The value of the largest order that `cash` pays for.
    pub fn budget(&self, g: &Builder, cash: Id) -> Id {
        g.scale(g.max(g.subtract(cash, self.flat), 0.0), self.spendable)
    }
}
