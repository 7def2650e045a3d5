//! A whole number of any size that stays off the heap while it is small.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Money in a game's smallest unit, or a count of holdings.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Amount(Size);

/// `Big` never holds what fits `Small`, so equal amounts have equal forms.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Size {
    Small(i64),
    Big(Box<BigInt>),
}

impl Amount {
    pub const ZERO: Self = Self::new(0);

    #[inline]
    pub const fn new(value: i64) -> Self {
        Self(Size::Small(value))
    }

    /// A finite `value`, rounded toward zero.
    #[inline]
    pub fn truncated(value: f64) -> Self {
        if value.abs() < 9e18 {
            Self::new(value as i64)
        } else {
            BigInt::from_f64(value).unwrap_or_default().into()
        }
    }

    /// `None` if it does not fit.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Size::Small(value) => Some(value),
            Size::Big(_) => None,
        }
    }

    pub fn to_big(&self) -> BigInt {
        match &self.0 {
            Size::Small(value) => (*value).into(),
            Size::Big(value) => (**value).clone(),
        }
    }

    /// The nearest finite `f64`.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Size::Small(value) => *value as f64,
            Size::Big(value) => value.to_f64().unwrap_or_default().clamp(f64::MIN, f64::MAX),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Size::Small(value) => *value < 0,
            Size::Big(value) => value.is_negative(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self::ZERO
    }
}

impl From<BigInt> for Amount {
    fn from(value: BigInt) -> Self {
        value.to_i64().map_or_else(|| Self(Size::Big(Box::new(value))), Self::new)
    }
}

macro_rules! arithmetic {
    ($operator:ident, $method:ident, $checked:ident) => {
        impl $operator for &Amount {
            type Output = Amount;

            #[inline]
            fn $method(self, other: Self) -> Amount {
                #[cold]
                fn big(a: &Amount, b: &Amount) -> Amount {
                    a.to_big().$method(b.to_big()).into()
                }
                let small = self.to_i64().zip(other.to_i64()).and_then(|(a, b)| a.$checked(b));
                small.map_or_else(|| big(self, other), Amount::new)
            }
        }
    };
}

arithmetic!(Add, add, checked_add);
arithmetic!(Sub, sub, checked_sub);
arithmetic!(Mul, mul, checked_mul);

impl AddAssign<&Self> for Amount {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        *self = &*self + other;
    }
}

impl SubAssign<&Self> for Amount {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        *self = &*self - other;
    }
}

impl Neg for &Amount {
    type Output = Amount;

    #[inline]
    fn neg(self) -> Amount {
        &Amount::ZERO - self
    }
}

impl Ord for Amount {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Size::Small(a), Size::Small(b)) => a.cmp(b),
            (Size::Big(a), Size::Big(b)) => a.cmp(b),
            (Size::Big(a), Size::Small(_)) => a.sign().cmp(&num_bigint::Sign::NoSign),
            (Size::Small(_), Size::Big(b)) => num_bigint::Sign::NoSign.cmp(&b.sign()),
        }
    }
}

impl PartialOrd for Amount {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Size::Small(value) => value.fmt(f),
            Size::Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As a string of digits, which no JSON reader rounds.
impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(deserializer)?;
        digits.parse::<BigInt>().map(Self::from).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn near_an_edge() -> impl Strategy<Value = BigInt> {
        (-3i64..4, 0u32..130, -2i64..3).prop_map(|(a, shift, b)| (BigInt::from(a) << shift) + b)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn agrees_with_big_integers(a in near_an_edge(), b in near_an_edge()) {
            let (x, y) = (Amount::from(a.clone()), Amount::from(b.clone()));
            prop_assert_eq!(&x + &y, Amount::from(&a + &b));
            prop_assert_eq!(&x - &y, Amount::from(&a - &b));
            prop_assert_eq!(&x * &y, Amount::from(&a * &b));
            prop_assert_eq!(x.cmp(&y), a.cmp(&b));
        }
    }
}
