//! Exact sums that cost a machine addition while they are small.

use num_bigint::BigInt;
use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::interval::{self, Estimate};
use crate::base::money::{Amount, Fraction, minus, plus, ratio, times};

/// Stored as its total, since where the total spilled depends on the order of adding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Amount", into = "Amount")]
pub struct Sum {
    small: i128,
    spilled: BigInt,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, amount: &Amount) {
        match amount.to_i64() {
            Some(small) => self.add_small(small.into()),
            None => self.add_big_product(amount, &Amount::new(1)),
        }
    }

    #[inline]
    pub fn add_product(&mut self, a: &Amount, b: &Amount) {
        match a.to_i64().zip(b.to_i64()) {
            Some((a, b)) => self.add_small(i128::from(a) * i128::from(b)),
            None => self.add_big_product(a, b),
        }
    }

    #[inline]
    pub fn add_small(&mut self, value: i128) {
        match self.small.checked_add(value) {
            Some(sum) => self.small = sum,
            None => self.spill(value),
        }
    }

    /// Adds up to a tile of `values`, each at most 2^54 in size.
    #[inline(always)]
    pub fn add_all(&mut self, values: &[impl Copy + Into<i64>]) {
        self.add_small(values.iter().map(|&value| value.into()).sum::<i64>().into());
    }

    /// Adds the products of such values, pair by pair.
    #[inline(always)]
    pub fn add_products(&mut self, a: &[i64], b: &[i64]) {
        let pairs = a.iter().zip(b);
        let sizes =
            pairs.clone().fold(0, |sizes, (a, b)| sizes | a.unsigned_abs() | b.unsigned_abs());
        // A tile of products of 54 bits adds up within an `i64`, which vectorises.
        self.add_small(match sizes >> 27 {
            0 => {
                pairs.map(|(&a, &b)| i64::from(a as i32) * i64::from(b as i32)).sum::<i64>().into()
            }
            _ => pairs.map(|(&a, &b)| i128::from(a) * i128::from(b)).sum(),
        });
    }

    #[cold]
    fn spill(&mut self, value: i128) {
        self.spilled += std::mem::replace(&mut self.small, value);
    }

    #[cold]
    fn add_big_product(&mut self, a: &Amount, b: &Amount) {
        self.spilled += a.to_big() * b.to_big();
    }

    pub fn merge(&mut self, other: Self) {
        self.add_small(other.small);
        self.spilled += other.spilled;
    }

    pub fn total(&self) -> BigInt {
        &self.spilled + self.small
    }
}

impl From<Amount> for Sum {
    fn from(total: Amount) -> Self {
        Self { small: 0, spilled: total.to_big() }
    }
}

impl From<Sum> for Amount {
    fn from(sum: Sum) -> Self {
        sum.total().into()
    }
}

/// What a mean and its interval need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Moments {
    pub count: u64,
    pub sum: Sum,
    pub squares: Sum,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: &Amount) {
        self.count += 1;
        self.sum.add(value);
        self.squares.add_product(value, value);
    }

    /// As [`Sum::add_all`] does. They are so many in `count`, and any others of `values` are 0.
    #[inline(always)]
    pub fn add_all(&mut self, count: usize, values: &[i64]) {
        self.count += count as u64;
        self.sum.add_all(values);
        self.squares.add_products(values, values);
    }

    /// Adds `value` if `wanted`, with no branch for a coin flip to defeat.
    #[inline]
    pub fn add_if(&mut self, wanted: bool, value: u32) {
        let value = u64::from(value) * u64::from(wanted);
        self.count += u64::from(wanted);
        self.sum.add_small(value.into());
        self.squares.add_small((value * value).into());
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum.merge(other.sum);
        self.squares.merge(other.squares);
    }

    /// The sum of the squared distances from the mean, times the count to keep it whole.
    pub fn scatter(&self) -> BigInt {
        (self.squares.total() * self.count - self.sum.total().pow(2)).max(BigInt::zero())
    }

    /// The sample standard deviation.
    pub fn deviation(&self) -> Option<Fraction> {
        self.root_of_variance_over(1)
    }

    /// The mean, with Student's interval that misses with the chance `alpha`.
    pub fn mean(&self, alpha: f64) -> Option<Estimate> {
        let value = (self.count > 0).then(|| ratio(self.sum.total(), self.count))?;
        let interval = self.root_of_variance_over(self.count).map(|error| {
            let half_width =
                times(&error, &interval::exactly(interval::student(alpha, self.count - 1)));
            [minus(&value, &half_width), plus(&value, &half_width)]
        });
        Some(Estimate { value, interval })
    }

    fn root_of_variance_over(&self, divisor: u64) -> Option<Fraction> {
        const BINARY_PLACES: u32 = 64;
        (self.count > 1).then(|| {
            let below = BigInt::from(self.count) * (self.count - 1) * divisor;
            let root = ((self.scatter() << (2 * BINARY_PLACES)) / below).sqrt();
            ratio(root, 1u128 << BINARY_PLACES)
        })
    }
}
