//! What an order costs beyond its shares.

use crate::base::error::Result;
use crate::base::lanes::{Cpu, max, pick};
use crate::base::money::{QuickRates, Rate, whole};
use crate::formats::document::Node;

#[derive(Clone, Copy)]
pub struct Fees {
    /// Cents for each order.
    pub flat: f64,
    /// The rate's negative, whose product rounds down to the fee rounded up.
    minus_rate: Rate,
    /// `1 / (1 + rate)`: how much of some money can go into shares.
    reach: Rate,
    pub quick: QuickRates,
}

impl Fees {
    pub fn read(rules: &Node) -> Result<Self> {
        let flat = rules.read("fee", |fee| fee.cents(0))?.unwrap_or(0) as f64;
        let no_rate = Node::of_number("fee_rate", &whole(0));
        let node = rules.get("fee_rate").unwrap_or(&no_rate);
        let rate = node.share()?;
        let (minus_rate, reach) =
            Rate::new(&-&rate).zip(Rate::new(&(rate + whole(1)).recip())).ok_or_else(|| {
                node.error("has more than 18 digits").help("round it, or write it as a fraction")
            })?;
        Ok(Self { flat, minus_rate, reach, quick: QuickRates::new([minus_rate, reach]) })
    }

    pub fn rate(&self) -> crate::base::money::Fraction {
        -self.minus_rate.fraction()
    }

    pub fn resolved(&self) -> [Node; 2] {
        [Node::of_cents("fee", self.flat as i64), Node::of_number("fee_rate", &self.rate())]
    }

    pub fn are_none(&self) -> bool {
        self.flat == 0.0 && self.minus_rate.ratio == 0.0
    }

    /// The fee on an order worth `value` cents. `times` rounds a product with a rate down.
    #[inline(always)]
    pub fn on(&self, value: f64, times: impl Fn(f64, Rate) -> f64) -> f64 {
        pick(value > 0.0, self.flat - times(value, self.minus_rate), 0.0)
    }

    /// The value of the largest order that `cash` pays for.
    #[inline(always)]
    pub fn budget(&self, cash: f64, times: impl Fn(f64, Rate) -> f64) -> f64 {
        times(max(cash - self.flat, 0.0), self.reach)
    }
}

/// How a lane works out fees. Each way gets a loop of its own.
pub trait Charging: Copy {
    fn fee(self, value: f64) -> f64;
    fn budget(self, cash: f64) -> f64;
}

#[derive(Clone, Copy)]
pub struct Free;

/// For amounts up to [`QuickRates::exact_up_to`].
#[derive(Clone, Copy)]
pub struct Quickly(pub Fees, pub Cpu);

#[derive(Clone, Copy)]
pub struct InIntegers(pub Fees);

impl Charging for Free {
    #[inline(always)]
    fn fee(self, _: f64) -> f64 {
        0.0
    }

    #[inline(always)]
    fn budget(self, cash: f64) -> f64 {
        cash
    }
}

impl Charging for Quickly {
    #[inline(always)]
    fn fee(self, value: f64) -> f64 {
        self.0.on(
            value,
            #[inline(always)]
            |cents, rate| self.0.quick.of(self.1, cents, rate.ratio),
        )
    }

    #[inline(always)]
    fn budget(self, cash: f64) -> f64 {
        self.0.budget(
            cash,
            #[inline(always)]
            |cents, rate| self.0.quick.of(self.1, cents, rate.ratio),
        )
    }
}

impl Charging for InIntegers {
    fn fee(self, value: f64) -> f64 {
        self.0.on(value, |cents, rate| rate.of(cents))
    }

    fn budget(self, cash: f64) -> f64 {
        self.0.budget(cash, |cents, rate| rate.of(cents))
    }
}
