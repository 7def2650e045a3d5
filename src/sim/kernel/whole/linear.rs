//! [`Linear`]: a value as a function of a whole number, whose constants have yet to be applied.

use super::program::{Program, Value};
use crate::sim::kernel::graph::Id;
use crate::sim::kernel::step::WholeOp;

/// Why a value cannot be worked out in 32 bits.
#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    NotWhole,
    TooLarge(Id),
}

pub type Result<T> = std::result::Result<T, Obstacle>;

/// The nearest `f64` to `(times * value + plus) / over`, whose numerator is below 2^53 in size.
#[derive(Clone, Copy)]
pub struct Linear {
    pub value: Value,
    pub times: i64,
    pub plus: i64,
    pub over: i64,
    /// Whether `value` is a mask, so that this is one of two numbers.
    pub is_choice: bool,
}

impl Linear {
    pub fn of(value: Value) -> Self {
        Self { value, times: 1, plus: 0, over: 1, is_choice: false }
    }

    pub fn at(self, value: i32) -> f64 {
        (i128::from(self.times) * i128::from(value) + i128::from(self.plus)) as f64
            / self.over as f64
    }

    /// The value with which `shape` is this number, if that is plain to see.
    pub fn as_value_of(self, shape: Self) -> Option<Value> {
        if self.times != 0 {
            let is_alike =
                (self.times, self.plus, self.over) == (shape.times, shape.plus, shape.over);
            return is_alike.then_some(self.value);
        }
        let rest = self
            .plus
            .checked_mul(shape.over)
            .filter(|_| self.over == 1)?
            .checked_sub(shape.plus)?;
        let value = rest.checked_div(shape.times).filter(|value| value * shape.times == rest)?;
        let is_exact = (rest + shape.plus).unsigned_abs() < 1 << 50;
        i32::try_from(value).ok().filter(|_| is_exact).map(Value::Constant)
    }

    pub fn scaled(self, factor: i64) -> Result<Self> {
        let product = self.times.checked_mul(factor).zip(self.plus.checked_mul(factor));
        product.map(|(times, plus)| Self { times, plus, ..self }).ok_or(Obstacle::NotWhole)
    }

    pub fn moved(self, term: i64) -> Result<Self> {
        Ok(Self { plus: self.plus.checked_add(term).ok_or(Obstacle::NotWhole)?, ..self })
    }
}

impl Program {
    /// Its low 32 bits.
    pub fn numerator(&mut self, Linear { value, times, plus, is_choice, .. }: Linear) -> Value {
        let plus = Value::Constant(plus as i32);
        match times {
            0 => plus,
            -1 => self.apply(WholeOp::Subtract, plus, value),
            _ if is_choice && times != 1 => {
                let step =
                    self.apply(WholeOp::And, value, Value::Constant(times.wrapping_neg() as i32));
                self.apply(WholeOp::Add, step, plus)
            }
            _ => {
                let product = self.apply(WholeOp::Multiply, value, Value::Constant(times as i32));
                self.apply(WholeOp::Add, product, plus)
            }
        }
    }
}
