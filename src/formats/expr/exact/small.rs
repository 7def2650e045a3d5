//! The quick way to a value. It gives up, with `None`, on whatever overflows, fails or is rare.

use std::cmp::Ordering;
use std::num::NonZeroI64;

use num_traits::ToPrimitive;

use super::Function;
use crate::base::money::Fraction;
use crate::formats::expr::Operator;

/// A fraction in machine integers. `below` is positive. It is not reduced, which would cost more
/// than the whole formula.
#[derive(Clone, Copy, Debug)]
pub struct Small {
    pub(super) above: i64,
    pub(super) below: NonZeroI64,
}

impl Small {
    #[inline(always)]
    pub const fn whole(above: i64) -> Self {
        Self { above, below: const { NonZeroI64::new(1).unwrap() } }
    }

    #[inline(always)]
    pub fn flag(holds: bool) -> Self {
        Self::whole(holds.into())
    }

    pub fn of(number: &Fraction) -> Option<Self> {
        Self::new(number.numer().to_i64()?, number.denom().to_i64()?)
    }

    pub fn as_whole(self) -> Option<i64> {
        (self.below.get() == 1).then_some(self.above)
    }

    pub fn to_fraction(self) -> Fraction {
        Fraction::new(self.above.into(), self.below.get().into())
    }

    #[inline(always)]
    pub(super) fn new(above: i64, below: i64) -> Option<Self> {
        let (above, below) =
            if below < 0 { (above.checked_neg()?, below.checked_neg()?) } else { (above, below) };
        Some(Self { above, below: NonZeroI64::new(below)? })
    }

    #[inline(always)]
    pub fn holds(self) -> bool {
        self.above != 0
    }

    #[inline(always)]
    pub fn floor(self) -> i64 {
        match self.below.get() {
            1 => self.above,
            below => self.above / below - i64::from(self.above % below < 0),
        }
    }

    #[inline(always)]
    fn ceil(self) -> i64 {
        let below = self.below.get();
        self.above / below + i64::from(self.above % below > 0)
    }

    #[inline(always)]
    pub fn compare(self, other: Self) -> Ordering {
        let cross = |a: Self, b: Self| i128::from(a.above) * i128::from(b.below.get());
        cross(self, other).cmp(&cross(other, self))
    }

    pub fn min(self, other: Self) -> Self {
        std::cmp::min_by(self, other, |a, b| a.compare(*b))
    }

    pub fn max(self, other: Self) -> Self {
        std::cmp::max_by(self, other, |a, b| a.compare(*b))
    }

    #[inline(always)]
    pub fn combine(self, operator: Operator, other: Self) -> Option<Self> {
        let (a, b, c, d) = (self.above, self.below.get(), other.above, other.below.get());
        let over_common = |apply: fn(i64, i64) -> Option<i64>| {
            Self::new(apply(a.checked_mul(d)?, c.checked_mul(b)?)?, b.checked_mul(d)?)
        };
        let holds = match operator {
            Operator::Add => return over_common(i64::checked_add),
            Operator::Subtract => return over_common(i64::checked_sub),
            Operator::Multiply => return Self::new(a.checked_mul(c)?, b.checked_mul(d)?),
            Operator::Divide => return Self::new(a.checked_mul(d)?, b.checked_mul(c)?),
            Operator::Remainder => return over_common(|a, b| (b > 0).then(|| a.rem_euclid(b))),
            Operator::Less => self.compare(other).is_lt(),
            Operator::AtMost => self.compare(other).is_le(),
            Operator::Greater => self.compare(other).is_gt(),
            Operator::AtLeast => self.compare(other).is_ge(),
            Operator::Equal => self.compare(other).is_eq(),
            Operator::Unequal => self.compare(other).is_ne(),
            Operator::And => self.holds() && other.holds(),
            Operator::Or => self.holds() || other.holds(),
        };
        Some(Self::flag(holds))
    }

    /// A function of one argument.
    #[inline(always)]
    pub(super) fn apply(self, function: Function) -> Option<Self> {
        Some(match function {
            Function::Negate => Self { above: self.above.checked_neg()?, ..self },
            Function::Abs => Self { above: self.above.checked_abs()?, ..self },
            Function::Not => Self::flag(!self.holds()),
            Function::Floor => Self::whole(self.floor()),
            Function::Ceil => Self::whole(self.ceil()),
            Function::Round => self.round()?,
            _ => return None,
        })
    }

    /// Halves go away from zero.
    fn round(self) -> Option<Self> {
        let half = Self::new(self.above.signum(), 2)?;
        let moved = self.combine(Operator::Add, half)?;
        Some(Self::whole(moved.above / moved.below.get()))
    }
}
