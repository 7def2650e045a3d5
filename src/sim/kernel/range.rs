//! What is known of a value before any run is played.

use super::op::Op;
use crate::base::lanes::{Cpu, max, min};

const INFINITY: f64 = f64::INFINITY;

/// The numbers that a value may be. Rounding never reverses an order, so the ends of a result are
/// results of the ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// Whether it is a whole number wherever it is finite.
    pub is_whole: bool,
    pub has_nan: bool,
    /// Whether it may be -0, which a division tells from 0.
    pub has_negative_zero: bool,
}

impl Range {
    pub const ANY: Self = Self { has_nan: true, ..Self::between(-INFINITY, INFINITY) };

    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, is_whole: false, has_nan: false, has_negative_zero: low <= 0.0 }
    }

    /// The whole numbers from `low` to `high`, without -0.
    pub const fn whole(low: f64, high: f64) -> Self {
        Self { is_whole: true, has_negative_zero: false, ..Self::between(low, high) }
    }

    pub fn of(value: f64) -> Self {
        if value.is_nan() {
            return Self::ANY;
        }
        Self {
            is_whole: value.floor() == value,
            has_negative_zero: value == 0.0 && value.is_sign_negative(),
            ..Self::between(value, value)
        }
    }

    /// The union of the ranges of `values`.
    pub fn of_all(values: &[f64]) -> Self {
        let (mut low, mut high, mut has_nan, mut has_negative_zero) =
            (INFINITY, -INFINITY, false, false);
        for &value in values {
            (low, high) = (min(value, low), max(value, high));
            has_nan |= value.is_nan();
            has_negative_zero |= value.to_bits() == (-0f64).to_bits();
        }
        let is_whole = values.iter().all(|&value| value.floor() == value);
        match has_nan || values.is_empty() {
            true => Self::ANY,
            false => Self { low, high, is_whole, has_nan, has_negative_zero },
        }
    }

    /// The one number in it, if there is just one.
    pub fn constant(self) -> Option<f64> {
        let is_one = self.low == self.high && !self.has_nan && !self.has_negative_zero;
        is_one.then_some(self.low + 0.0)
    }

    /// The largest size of a number in it.
    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Whether every value is a whole number below `2^bits` in size.
    pub fn fits(self, bits: u32) -> bool {
        self.is_whole && !self.has_nan && self.magnitude() < (1u64 << bits) as f64
    }

    /// Whether every value is 0 or -0.
    pub fn is_zero(self) -> bool {
        self.magnitude() == 0.0 && !self.has_nan
    }

    pub fn or_nan(self) -> Self {
        Self { has_nan: true, ..self }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            is_whole: self.is_whole && other.is_whole,
            has_nan: self.has_nan || other.has_nan,
            has_negative_zero: self.has_negative_zero || other.has_negative_zero,
        }
    }

    /// What lies in both. If nothing does, no run that counts has this value, and `other` will do.
    pub fn within(self, other: Self) -> Self {
        let both = Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            is_whole: self.is_whole || other.is_whole,
            has_nan: self.has_nan && other.has_nan,
            has_negative_zero: self.has_negative_zero && other.has_negative_zero,
        };
        if both.low > both.high { other } else { both.tidied() }
    }

    /// A range that holds both, and is large enough that repeating this soon changes nothing.
    pub fn widened(self, other: Self) -> Self {
        let both = self.union(other);
        let low = if other.low >= 0.0 { 0.0 } else { -INFINITY };
        Self {
            low: if other.low < self.low { low } else { self.low },
            high: if other.high > self.high { INFINITY } else { self.high },
            ..both
        }
    }

    fn has_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn has_infinity(self) -> bool {
        self.magnitude() == INFINITY
    }

    fn has_sign_bit(self) -> bool {
        self.low < 0.0 || self.has_negative_zero
    }

    fn tidied(self) -> Self {
        let (low, high) = (self.low.ceil(), self.high.floor());
        let narrowed = if self.is_whole && low <= high { Self { low, high, ..self } } else { self };
        Self { has_negative_zero: self.has_negative_zero && narrowed.has_zero(), ..narrowed }
    }

    fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, has_negative_zero: self.has_zero(), ..self }
    }

    /// The range of `op` on values in the ranges `a`, `b` and `c`. A mask may be anything.
    pub fn of_result(op: Op, [a, b, c]: [Self; 3]) -> Self {
        let at = |x: f64, y: f64| op.apply(Cpu::PORTABLE, [x, y, 0.0]);
        let corners = || {
            let ends = [at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)];
            let low = ends.into_iter().fold(INFINITY, f64::min);
            let high = ends.into_iter().fold(-INFINITY, f64::max);
            match ends.iter().any(|end| end.is_nan()) {
                // Such as 0 times infinity, whose neighbours may be anything of the right sign.
                true if op != Op::Subtract && a.low >= 0.0 && b.low >= 0.0 && op != Op::Divide => {
                    Self { low: 0.0, ..Self::ANY }
                }
                true => Self::ANY,
                false => Self::between(low, high),
            }
        };
        let both = a.union(b);
        let like_both = |ends: Self| Self {
            is_whole: both.is_whole,
            has_nan: ends.has_nan || both.has_nan,
            ..ends
        };
        let rising = Self { low: at(a.low, 0.0), high: at(a.high, 0.0), ..a };
        let result = match op {
            Op::Copy => a,
            Op::Negate => a.negated(),
            Op::Abs => {
                let low = if a.has_zero() { 0.0 } else { a.low.abs().min(a.high.abs()) };
                Self { low, high: a.magnitude(), has_negative_zero: false, ..a }
            }
            Op::Floor => Self { is_whole: true, ..rising },
            Op::Ceil | Op::Round => {
                Self { is_whole: true, has_negative_zero: a.has_sign_bit(), ..rising }
            }
            Op::Sqrt if a.low >= 0.0 => Self { is_whole: false, ..rising },
            Op::Over(_) => Self { is_whole: false, ..rising },
            Op::Scale(..) => {
                let ends = Self::of(rising.low).union(Self::of(rising.high));
                if a.has_nan { ends.union(Self::of(0.0)) } else { ends }
            }
            Op::Exp => Self { has_nan: a.has_nan, ..Self::between(0.0, INFINITY) },
            Op::Pow if !a.has_sign_bit() => {
                Self { has_nan: both.has_nan, ..Self::between(0.0, INFINITY) }
            }
            Op::Add => Self {
                has_negative_zero: a.has_negative_zero && b.has_negative_zero,
                ..like_both(corners())
            },
            Op::Subtract => Self {
                has_negative_zero: a.has_negative_zero && b.has_zero(),
                ..like_both(corners())
            },
            Op::Multiply => {
                let ends = like_both(corners());
                let is_undefined =
                    a.has_zero() && b.has_infinity() || b.has_zero() && a.has_infinity();
                let has_negative_zero = both.has_sign_bit();
                Self { has_nan: ends.has_nan || is_undefined, has_negative_zero, ..ends }
            }
            Op::Divide if !b.has_zero() => Self {
                is_whole: false,
                has_negative_zero: both.has_sign_bit(),
                ..like_both(corners())
            },
            Op::Divide if !both.has_sign_bit() => {
                Self { low: 0.0, has_negative_zero: false, ..Self::ANY }
            }
            Op::Min | Op::Max => {
                let ends = Self { low: at(a.low, b.low), high: at(a.high, b.high), ..both };
                Self { has_nan: b.has_nan, ..if a.has_nan { ends.union(b) } else { ends } }
            }
            Op::CopySign => {
                let size = Self::of_result(Op::Abs, [a; 3]);
                if b.has_sign_bit() || b.has_nan { size.union(size.negated()) } else { size }
            }
            Op::MulAdd => {
                Self::of_result(Op::Add, [Self::of_result(Op::Multiply, [a, b, c]), c, c])
            }
            Op::Select => b.union(c),
            Op::Word => Self::whole(0.0, u32::MAX.into()),
            _ => Self::ANY,
        };
        result.tidied()
    }

    /// The result of the comparison `op` of any values of `a` and `b`, if it is always the same.
    pub fn compare(op: Op, a: Self, b: Self) -> Option<bool> {
        let are_apart = a.high < b.low || b.high < a.low;
        let are_same = a.low == b.high && a.high == b.low;
        let (always, never) = match op {
            Op::Less => (a.high < b.low, a.low >= b.high),
            Op::AtMost => (a.high <= b.low, a.low > b.high),
            Op::Equal => (are_same, are_apart),
            Op::Unequal => (are_apart, are_same),
            _ => return None,
        };
        (never || always && !a.has_nan && !b.has_nan).then_some(!never)
    }
}
