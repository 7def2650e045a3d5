//! [`Test`]: a condition in whole numbers, and the operations that make and use one.

use super::linear::Linear;
use super::program::{Program, Value};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::WholeOp;

/// A mask, which may stand for its opposite, since processors have only half of the comparisons.
#[derive(Clone, Copy)]
pub struct Test {
    pub value: Value,
    pub is_negated: bool,
}

impl Test {
    pub fn of(value: Value) -> Self {
        Self { value, is_negated: false }
    }

    pub fn always(holds: bool) -> Self {
        Self { value: Value::Constant(0), is_negated: holds }
    }

    pub fn negated_if(self, is_wanted: bool) -> Self {
        Self { is_negated: self.is_negated != is_wanted, ..self }
    }
}

impl Program {
    pub fn greater(&mut self, a: Value, b: Value) -> Test {
        Test::of(self.apply(WholeOp::Greater, a, b))
    }

    /// `op` is `Less`, `AtMost` or `Equal`.
    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Test {
        match op {
            Op::Less => self.greater(b, a),
            Op::AtMost => self.greater(a, b).negated_if(true),
            _ => Test::of(self.apply(WholeOp::Equal, a, b)),
        }
    }

    pub fn or(&mut self, a: Test, b: Test) -> Test {
        self.and(a.negated_if(true), b.negated_if(true)).negated_if(true)
    }

    /// All bits where `test` holds, and none elsewhere.
    pub fn mask(&mut self, test: Test) -> Value {
        self.apply(WholeOp::Xor, test.value, Value::Constant(-i32::from(test.is_negated)))
    }

    pub fn equals(&mut self, linear: Linear, constant: f64) -> Test {
        if linear.times == 0 || linear.is_choice {
            return self.threshold(linear, |number| number == constant);
        }
        let solution = (constant * linear.over as f64 - linear.plus as f64) / linear.times as f64;
        let solution = solution.round() as i32;
        match linear.at(solution) == constant {
            true => Test::of(self.apply(WholeOp::Equal, linear.value, Value::Constant(solution))),
            false => Test::always(false),
        }
    }

    /// The test whether `linear` is a number that `holds`, where that changes at most once.
    pub fn threshold(&mut self, linear: Linear, holds: impl Fn(f64) -> bool) -> Test {
        let holds = |value: i32| holds(linear.at(value));
        if linear.is_choice && holds(0) != holds(-1) {
            return Test::of(linear.value).negated_if(holds(0));
        } else if linear.is_choice {
            return Test::always(holds(0));
        }
        let (mut low, mut high, at_first) = (i32::MIN, i32::MAX, holds(i32::MIN));
        if holds(high) == at_first {
            return Test::always(at_first);
        }
        while low + 1 < high {
            let middle = low.midpoint(high);
            *(if holds(middle) == at_first { &mut low } else { &mut high }) = middle;
        }
        self.greater(linear.value, Value::Constant(low)).negated_if(at_first)
    }

    /// Each half of the `set` is shifted so that the number's bit becomes the sign.
    pub fn is_in(&mut self, number: Value, set: u64) -> Test {
        let mut signs = Value::Constant(0);
        for (first, half) in [(0, set as u32), (32, (set >> 32) as u32)] {
            if half != 0 {
                let count = self.apply(WholeOp::Subtract, number, Value::Constant(first));
                let bits = Value::Constant(half.reverse_bits() as i32);
                let shifted = self.apply(WholeOp::ShiftLeft, bits, count);
                signs = self.apply(WholeOp::Or, signs, shifted);
            }
        }
        self.greater(signs, Value::Constant(-1)).negated_if(true)
    }

    pub fn and(&mut self, a: Test, b: Test) -> Test {
        if let Some(both) = self.within_both(a, b) {
            return both;
        }
        let (op, first, second) = match (a.is_negated, b.is_negated) {
            (false, false) => (WholeOp::And, a, b),
            (true, false) => (WholeOp::AndNot, a, b),
            (false, true) => (WholeOp::AndNot, b, a),
            (true, true) => (WholeOp::Or, a, b),
        };
        Test::of(self.apply(op, first.value, second.value)).negated_if(op == WholeOp::Or)
    }

    /// `a` and `b`, if `b` and the last part of `a` put one value between two constants, as ruin and a
    /// target do. Once the value is moved so that the lowest is `i32::MIN`, one comparison tells.
    fn within_both(&mut self, a: Test, b: Test) -> Option<Test> {
        let (rest, last) = match self.operation(a.value).filter(|_| !a.is_negated)? {
            (WholeOp::And, [rest, last, _]) => (rest, Test::of(last)),
            (WholeOp::AndNot, [last, rest, _]) => (rest, Test::of(last).negated_if(true)),
            _ => return None,
        };
        let [holds, fails] = if b.is_negated { [last, b] } else { [b, last] };
        let (value, below) = self.threshold_of(holds.value).filter(|_| !holds.is_negated)?;
        let (same, highest) = self.threshold_of(fails.value).filter(|_| fails.is_negated)?;
        if value != same || below >= highest {
            return None;
        }
        let shift = i32::MIN.wrapping_sub(below + 1);
        let moved = self.apply(WholeOp::Add, value, Value::Constant(shift));
        let is_outside = self.greater(moved, Value::Constant(highest.wrapping_add(shift)));
        Some(self.and(Test::of(rest), is_outside.negated_if(true)))
    }

    /// The value and the constant, if `mask` tells whether a value is above a constant.
    pub fn threshold_of(&self, mask: Value) -> Option<(Value, i32)> {
        match self.operation(mask)? {
            (WholeOp::Greater, [value, Value::Constant(constant), _]) => Some((value, constant)),
            _ => None,
        }
    }

    pub fn choose(&mut self, test: Test, then: Value, otherwise: Value) -> Value {
        let (then, otherwise) = if test.is_negated { (otherwise, then) } else { (then, otherwise) };
        self.select(test.value, then, otherwise)
    }
}
