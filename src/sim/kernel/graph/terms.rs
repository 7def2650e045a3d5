//! The arithmetic that games and strategies are written in. An `f64` stands for a constant.

use super::{Builder, Id, Mask};
use crate::base::lanes::Divisor;
use crate::base::money::Rate;
use crate::sim::kernel::op::{Op, TRUE};

pub trait Operand: Copy {
    fn id(self, builder: &Builder) -> Id;
}

impl Operand for Id {
    fn id(self, _: &Builder) -> Id {
        self
    }
}

impl Operand for f64 {
    fn id(self, builder: &Builder) -> Id {
        builder.constant(self)
    }
}

macro_rules! operations {
    ($($name:ident($($input:ident),+) = $op:ident;)+) => {
        $(pub fn $name(&self, $($input: impl Operand),+) -> Id {
            self.apply(Op::$op, &[$($input.id(self)),+])
        })+
    };
}

macro_rules! comparisons {
    ($($name:ident = $op:ident;)+) => {
        $(pub fn $name(&self, a: impl Operand, b: impl Operand) -> Mask {
            Mask(self.apply(Op::$op, &[a.id(self), b.id(self)]))
        })+
    };
}

impl Builder {
    operations! {
        negate(a) = Negate;
        abs(a) = Abs;
        floor(a) = Floor;
        ceil(a) = Ceil;
        round_ties_even(a) = Round;
        add(a, b) = Add;
        subtract(a, b) = Subtract;
        multiply(a, b) = Multiply;
        divide(a, b) = Divide;
        min(a, b) = Min;
        max(a, b) = Max;
    }

    comparisons! {
        less = Less;
        at_most = AtMost;
        equal = Equal;
        unequal = Unequal;
    }

    pub fn mask(&self, holds: bool) -> Mask {
        Mask(self.constant(if holds { TRUE } else { 0.0 }))
    }

    pub fn not(&self, a: Mask) -> Mask {
        Mask(self.apply(Op::Not, &[a.0]))
    }

    pub fn and(&self, a: Mask, b: Mask) -> Mask {
        Mask(self.apply(Op::And, &[a.0, b.0]))
    }

    pub fn or(&self, a: Mask, b: Mask) -> Mask {
        Mask(self.apply(Op::Or, &[a.0, b.0]))
    }

    pub fn select(&self, condition: Mask, then: impl Operand, otherwise: impl Operand) -> Id {
        self.apply(Op::Select, &[condition.0, then.id(self), otherwise.id(self)])
    }

    /// 1 or 0.
    pub fn flag(&self, condition: Mask) -> Id {
        self.select(condition, 1.0, 0.0)
    }

    /// The smaller, or NaN if either is.
    pub fn lowest(&self, a: Id, b: Id) -> Id {
        self.select(self.equal(a, a), self.min(a, b), a)
    }

    /// The larger, or NaN if either is.
    pub fn highest(&self, a: Id, b: Id) -> Id {
        self.select(self.equal(a, a), self.max(a, b), a)
    }

    /// The nearest whole number, with halves away from zero, as in a spreadsheet.
    pub fn round_ties_away(&self, a: Id) -> Id {
        let size = self.floor(self.add(self.abs(a), 0.5f64.next_down()));
        self.apply(Op::CopySign, &[size, a])
    }

    /// With the sign of the divisor.
    pub fn remainder(&self, a: impl Operand, b: impl Operand) -> Id {
        self.subtract(a, self.multiply(self.floor(self.divide(a, b)), b))
    }

    /// The number `whole`, divided by a constant.
    pub fn over(&self, whole: Id, divisor: u64) -> Id {
        match divisor {
            1 => whole,
            2..=1_000_000 => self.apply(Op::Over(Divisor::new(divisor as u32)), &[whole]),
            _ => self.divide(whole, divisor as f64),
        }
    }

    /// The number `whole` times `rate`, rounded down exactly.
    pub fn scale(&self, whole: Id, rate: Rate) -> Id {
        self.apply(Op::Scale(rate.numerator, rate.denominator), &[whole])
    }
}
