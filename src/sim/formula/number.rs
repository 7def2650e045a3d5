//! The arithmetic of expressions.
//!
//! A number is worked out twice: in plain floating point, as a program in any language would, and
//! exactly where it can be. Whatever a rounding error could tip (a comparison, a floor, a remainder,
//! a count of shares) goes by the exact value. What nobody reads is dropped from the graph.

use super::ratio::Ratio;
use crate::base::money::{self, Fraction};
use crate::formats::expr::Operator;
use crate::sim::kernel::{Builder, Id, Mask, Op, Reduce, Window};

#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// As floating point gives it, except that whole cents are always the nearest `f64`.
    pub float: Id,
    /// The nearest `f64` to the exact value, as far as that is known; else `float`.
    pub nearest: Id,
    /// Whether `nearest` is always that.
    pub(super) is_exact: bool,
    pub(super) ratio: Option<Ratio>,
}

impl Number {
    pub fn inexact(value: Id) -> Self {
        Self { float: value, nearest: value, is_exact: false, ratio: None }
    }

    pub fn whole(g: &Builder, value: Id) -> Self {
        Self::in_units(g, value, 1)
    }

    /// The whole number `units`, of which `per_one` make 1: cents, for example, with 100.
    pub fn in_units(g: &Builder, units: Id, per_one: u64) -> Self {
        Self::of_ratio(g, Ratio::new(units, per_one))
    }

    /// A `ratio` without a divisor, whose floating-point value is the nearest.
    fn of_ratio(g: &Builder, ratio: Ratio) -> Self {
        let nearest = ratio.nearest(g);
        Self { float: nearest, nearest, is_exact: true, ratio: Some(ratio) }
    }

    pub fn flag(g: &Builder, holds: Mask) -> Self {
        Self::whole(g, g.flag(holds))
    }

    pub fn of_fraction(g: &Builder, fraction: &Fraction) -> Self {
        match Ratio::of_fraction(g, fraction) {
            Some(ratio) => Self::in_units(g, ratio.numerator, ratio.denominator),
            None => Self::inexact(g.constant(money::to_f64(fraction))),
        }
    }

    /// A constant, which is exact if it is the nearest `f64` to a simple fraction.
    pub fn of_float(g: &Builder, value: f64) -> Self {
        Self::new(g, g.constant(value), Ratio::of_float(g, value))
    }

    pub(super) fn new(g: &Builder, float: Id, ratio: Option<Ratio>) -> Self {
        let Some(ratio) = ratio else { return Self::inexact(float) };
        let mut nearest = ratio.nearest(g);
        if ratio.divisor.is_some() {
            // An infinite divisor can make NaN of a sum that has a value.
            nearest = g.select(g.equal(nearest, nearest), nearest, float);
        }
        let is_plain = ratio.is_in_cents() && g.value(float).is_none();
        Self {
            float: if is_plain { nearest } else { float },
            nearest,
            is_exact: true,
            ratio: Some(ratio),
        }
    }

    /// What it is always a whole number over, if that is known.
    pub fn denominator(self) -> Option<u64> {
        self.ratio.filter(|ratio| ratio.divisor.is_none()).map(|ratio| ratio.denominator)
    }

    /// Its value, if that is finite and always the same.
    pub fn constant(self, g: &Builder) -> Option<Fraction> {
        let of = |id| Fraction::from_float(g.value(id)?);
        match self.ratio {
            Some(Ratio { numerator, denominator, divisor: None }) => {
                Some(of(numerator)? / money::whole(denominator))
            }
            _ => of(self.nearest),
        }
    }

    /// Whether it is any number but 0.
    pub fn truth(self, g: &Builder) -> Mask {
        g.unequal(self.nearest, 0.0)
    }

    /// The nearest whole number of units, of which `per_one` make 1. Ties go to the even one.
    pub fn to_units(self, g: &Builder, per_one: u64) -> Id {
        let scaled = self.binary(g, Operator::Multiply, Self::of_float(g, per_one as f64));
        scaled.rounded(g, Builder::round_ties_even).nearest
    }

    /// `round` is a way to a whole number, such as [`Builder::floor`].
    pub fn rounded(self, g: &Builder, round: impl Fn(&Builder, Id) -> Id) -> Self {
        let is_whole = self.denominator() == Some(1);
        Self::whole(g, if is_whole { self.nearest } else { round(g, self.nearest) })
    }

    /// An operation that keeps to the same denominator, such as a change of sign or a lag.
    pub fn map(self, g: &Builder, operation: impl Fn(Id) -> Id) -> Self {
        self.choose(g, self, |value, _| operation(value))
    }

    /// An operation that gives one of the two, such as the smaller.
    pub fn choose(self, g: &Builder, other: Self, choice: impl Fn(Id, Id) -> Id) -> Self {
        let float = choice(self.float, other.float);
        match self.aligned(g, other) {
            Some(([a, b], denominator)) => {
                Self::new(g, float, Some(Ratio::new(choice(a, b), denominator)))
            }
            None => {
                let is_exact = self.is_exact && other.is_exact;
                Self { float, nearest: choice(self.nearest, other.nearest), is_exact, ratio: None }
            }
        }
    }

    pub fn select(g: &Builder, condition: Mask, then: Self, otherwise: Self) -> Self {
        match g.value(condition.0) {
            Some(mask) => [otherwise, then][usize::from(mask.to_bits() != 0)],
            None => then.choose(g, otherwise, |a, b| g.select(condition, a, b)),
        }
    }

    fn aligned(self, g: &Builder, other: Self) -> Option<([Id; 2], u64)> {
        self.ratio?.aligned(g, other.ratio?)
    }

    /// Two values that are in the same order as the two numbers.
    fn comparable(self, g: &Builder, other: Self) -> [Id; 2] {
        match self.aligned(g, other) {
            Some((numerators, _)) => numerators,
            None if self.is_exact && other.is_exact => [self.nearest, other.nearest],
            None => [self.float, other.float],
        }
    }

    pub fn binary(self, g: &Builder, operator: Operator, other: Self) -> Self {
        let (a, b, ratios) = (self.float, other.float, self.ratio.zip(other.ratio));
        let compared = |op, is_swapped: bool| {
            let [a, b] = self.comparable(g, other);
            Self::flag(g, Mask(g.apply(op, &if is_swapped { [b, a] } else { [a, b] })))
        };
        let joined = |op| {
            let ratio = ratios.and_then(|(x, y)| x.joined(g, y, |x, y| g.apply(op, &[x, y])));
            let sum = Self::new(g, g.apply(op, &[a, b]), ratio);
            // What cancels exactly leaves no crumb to be taken for an order.
            match sum.float == sum.nearest {
                true => sum,
                false => Self { float: g.select(g.equal(sum.nearest, 0.0), 0.0, sum.float), ..sum },
            }
        };
        match operator {
            Operator::Add => joined(Op::Add),
            Operator::Subtract => joined(Op::Subtract),
            Operator::Multiply => {
                Self::new(g, g.multiply(a, b), ratios.and_then(|(x, y)| x.times(g, y)))
            }
            Operator::Divide => {
                Self::new(g, g.divide(a, b), ratios.and_then(|(x, y)| x.divided(g, y)))
            }
            Operator::Remainder => match self.aligned(g, other) {
                Some(([a, b], denominator)) => Self::in_units(g, g.remainder(a, b), denominator),
                None => Self::inexact(g.remainder(a, b)),
            },
            Operator::Less => compared(Op::Less, false),
            Operator::AtMost => compared(Op::AtMost, false),
            Operator::Greater => compared(Op::Less, true),
            Operator::AtLeast => compared(Op::AtMost, true),
            Operator::Equal => compared(Op::Equal, false),
            Operator::Unequal => compared(Op::Unequal, false),
            Operator::And => Self::flag(g, g.and(self.truth(g), other.truth(g))),
            Operator::Or => Self::flag(g, g.or(self.truth(g), other.truth(g))),
        }
    }

    /// Whether it equals any of `others`. Small whole numbers are all tried at once.
    pub fn is_one_of(self, g: &Builder, others: &[Self]) -> Mask {
        let is_whole = self.denominator() == Some(1);
        let is_small = |value: &f64| {
            is_whole && others.len() > 2 && value.fract() == 0.0 && (0.0..63.0).contains(value)
        };
        let (mut set, mut found) = (0, g.mask(false));
        for &other in others {
            match g.value(other.nearest).filter(is_small) {
                Some(small) => set |= 1 << small as u32,
                None => found = g.or(found, self.binary(g, Operator::Equal, other).truth(g)),
            }
        }
        if set == 0 { found } else { g.or(found, Mask(g.apply(Op::InSet(set), &[self.nearest]))) }
    }

    /// The sum of its last `days` values, over `divisor`.
    pub fn moving_sum(self, g: &Builder, days: u32, divisor: u32) -> Self {
        let sum = |value| g.window(Window::new(Reduce::Sum, days), value);
        let fixed = self.ratio.filter(|ratio| ratio.divisor.is_none());
        let share = Ratio::new(g.constant(1.0), divisor.into());
        let exact = fixed
            .and_then(|ratio| Ratio::new(sum(ratio.numerator), ratio.denominator).times(g, share));
        match exact {
            Some(exact) if fixed.is_some_and(Ratio::is_in_cents) => Self::of_ratio(g, exact),
            _ => Self::new(g, g.divide(sum(self.float), f64::from(divisor)), exact),
        }
    }
}
