//! An exact value as whole numbers above and below the line. `f64` holds these exactly up to 2^53,
//! and past that they are as good as any other floating-point number.

use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::money::Fraction;
use crate::sim::kernel::{Builder, Id};

/// A value with a larger denominator counts as inexact.
const MOST_DENOMINATOR: u64 = 1_000_000_000_000;
const EXACT: f64 = (1u64 << 53) as f64;

/// `numerator / (denominator * divisor)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub numerator: Id,
    pub denominator: u64,
    /// A factor of the denominator that is not known beforehand.
    pub divisor: Option<Id>,
}

impl Ratio {
    pub fn new(numerator: Id, denominator: u64) -> Self {
        Self { numerator, denominator, divisor: None }
    }

    pub fn of_fraction(g: &Builder, fraction: &Fraction) -> Option<Self> {
        let numerator = fraction.numer().to_f64().filter(|above| above.abs() < EXACT)?;
        let denominator = fraction.denom().to_u64().filter(|&below| below <= MOST_DENOMINATOR)?;
        Some(Self::new(g.constant(numerator), denominator))
    }

    /// The simple fraction that `value` is the nearest `f64` to, if there is one. A limit that is
    /// not set is infinite, and must not make the amounts that it bounds inexact.
    pub fn of_float(g: &Builder, value: f64) -> Option<Self> {
        let fits = |denominator: u64| {
            let numerator = (value * denominator as f64).round();
            let is_same = numerator / denominator as f64 == value;
            (is_same && (numerator.abs() < EXACT || value.is_infinite()))
                .then(|| Self::new(g.constant(numerator), denominator).reduced(g))
        };
        // The denominators of the continued fraction's convergents.
        let (mut rest, mut last, mut current) = (value.abs(), 0.0, 1.0);
        let convergents = std::iter::from_fn(|| {
            rest = rest.fract().recip();
            (last, current) = (current, rest.floor() * current + last);
            (current <= 1e6).then_some(current as u64)
        });
        [1, 100].into_iter().chain(convergents).find_map(fits)
    }

    /// The constant numerator, if it is one that can be reckoned with.
    fn constant(self, g: &Builder) -> Option<i64> {
        g.value(self.numerator)
            .filter(|value| value.abs() < EXACT && self.divisor.is_none())
            .map(|value| value as i64)
    }

    fn reduced(self, g: &Builder) -> Self {
        let Some(numerator) = self.constant(g).filter(|_| self.denominator > 1) else {
            return self;
        };
        let common = numerator.unsigned_abs().gcd(&self.denominator);
        Self::new(g.divide(self.numerator, common as f64), self.denominator / common)
    }

    /// Whether it is a whole number of cents.
    pub fn is_in_cents(self) -> bool {
        self.divisor.is_none() && 100u64.is_multiple_of(self.denominator)
    }

    /// The nearest `f64`. Its floor and its order among such numbers are the exact value's.
    pub fn nearest(self, g: &Builder) -> Id {
        match self.divisor {
            None => g.over(self.numerator, self.denominator),
            Some(divisor) => g.divide(self.numerator, g.multiply(divisor, self.denominator as f64)),
        }
    }

    /// The numerator that it has over `denominator`, a multiple of its own.
    pub fn over(self, g: &Builder, denominator: u64) -> Id {
        match denominator / self.denominator {
            1 => self.numerator,
            factor => g.multiply(self.numerator, factor as f64),
        }
    }

    pub fn common_denominator(first: u64, second: u64) -> Option<u64> {
        (first / first.gcd(&second)).checked_mul(second).filter(|&below| below <= MOST_DENOMINATOR)
    }

    /// The two numerators over one fixed denominator, and that denominator.
    pub fn aligned(self, g: &Builder, other: Self) -> Option<([Id; 2], u64)> {
        let common = Self::common_denominator(self.denominator, other.denominator)?;
        let are_fixed = self.divisor.is_none() && other.divisor.is_none();
        are_fixed.then(|| ([self.over(g, common), other.over(g, common)], common))
    }

    /// The sum or the difference, by `join`.
    pub fn joined(self, g: &Builder, other: Self, join: impl Fn(Id, Id) -> Id) -> Option<Self> {
        let ([mut a, mut b], denominator) =
            Self { divisor: None, ..self }.aligned(g, Self { divisor: None, ..other })?;
        match (self.divisor, other.divisor) {
            (Some(divisor), None) => b = g.multiply(b, divisor),
            (None, Some(divisor)) => a = g.multiply(a, divisor),
            (first, second) if first != second => return None,
            _ => {}
        }
        let divisor = self.divisor.or(other.divisor);
        Some(Self { numerator: join(a, b), denominator, divisor }.reduced(g))
    }

    pub fn times(self, g: &Builder, other: Self) -> Option<Self> {
        if self.divisor.is_some() && other.divisor.is_some() {
            return None;
        }
        // A constant above the line cancels with what is below it.
        let cancelled = |above: Self, below: u64| match above
            .constant(g)
            .map_or(1, |value| value.unsigned_abs().gcd(&below))
        {
            1 => (above.numerator, below),
            common => (g.divide(above.numerator, common as f64), below / common),
        };
        let (a, second) = cancelled(self, other.denominator);
        let (b, first) = cancelled(other, self.denominator);
        let denominator = first.checked_mul(second).filter(|&below| below <= MOST_DENOMINATOR)?;
        Some(Self {
            numerator: g.multiply(a, b),
            denominator,
            divisor: self.divisor.or(other.divisor),
        })
    }

    pub fn reciprocal(self, g: &Builder) -> Option<Self> {
        let above = self.denominator as f64;
        match (self.constant(g), g.value(self.numerator)) {
            (Some(below), _) if below != 0 && below.unsigned_abs() <= MOST_DENOMINATOR => {
                Some(Self::new(g.constant(above.copysign(below as f64)), below.unsigned_abs()))
            }
            (_, None) if self.divisor.is_none() => Some(Self {
                numerator: g.constant(above),
                denominator: 1,
                divisor: Some(self.numerator),
            }),
            _ => None,
        }
    }

    pub fn divided(self, g: &Builder, other: Self) -> Option<Self> {
        let reciprocal = other.reciprocal(g)?;
        let fixed = self.times(g, Self { divisor: None, ..reciprocal })?;
        match (fixed.divisor, reciprocal.divisor) {
            (Some(_), Some(_)) => None,
            (first, second) => Some(Self { divisor: first.or(second), ..fixed }),
        }
    }
}
