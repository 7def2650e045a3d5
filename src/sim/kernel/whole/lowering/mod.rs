//! From a graph in floating point to a [`Program`] that gives the same numbers, but for -0.
//!
//! Constants are not applied at once. A value is carried as a [`Linear`] function of a whole number
//! until something needs the number itself, so a trip from cents to dollars and back costs nothing.

mod division;

use super::bounds::Meaning;
use super::conditions::Test;
use super::linear::{Linear, Obstacle, Result};
use super::program::{Program, Value};
use crate::base::lanes::{Cpu, VectorPath};
use crate::sim::kernel::graph::{Graph, Id, Term};
use crate::sim::kernel::op::{Op, TRUE};
use crate::sim::kernel::range::Range;
use crate::sim::kernel::step::WholeOp;

/// A word of luck is kept less this, so that it is a signed number.
pub const CENTRE: i64 = 1 << 31;

#[derive(Clone, Copy)]
enum Lowered {
    Constant(f64),
    Number(Linear),
    Mask(Test),
    Count(Value),
}

pub struct Lowering<'a> {
    graph: &'a Graph,
    pub program: Program,
    /// One for each value of the graph. An obstacle counts only if the value is read.
    lowered: Vec<Result<Lowered>>,
}

impl<'a> Lowering<'a> {
    /// The graph's states have these `meanings`, and the program's state after them is the `day`.
    pub fn new(graph: &'a Graph, meanings: &[Meaning], path: VectorPath) -> Self {
        let program = Program::new(path.is_avx512());
        let mut lowering = Self { graph, program, lowered: Vec::new() };
        let number = |value| Ok(Lowered::Number(Linear::of(value)));
        for id in graph.ids() {
            let lowered = match graph.term(id) {
                Term::Constant(bits) => Ok(Lowered::Constant(f64::from_bits(bits))),
                Term::Day => number(Value::State(meanings.len())),
                // One of two outcomes is a mask but for its sign.
                Term::Input(input) if (graph.range(id).low, graph.range(id).high) == (0.0, 1.0) => {
                    let mask = lowering.program.second_outcome(input);
                    Ok(Lowered::Number(Linear { times: -1, is_choice: true, ..Linear::of(mask) }))
                }
                Term::Input(input) if graph.range(id).high > i32::MAX.into() => {
                    Linear::of(Value::Input(input)).moved(CENTRE).map(Lowered::Number)
                }
                Term::Input(input) => number(Value::Input(input)),
                Term::State(state) => match meanings[state] {
                    Meaning::Number => number(Value::State(state)),
                    Meaning::Mask => Ok(Lowered::Mask(Test::of(Value::State(state)))),
                    Meaning::Count => Ok(Lowered::Count(Value::State(state))),
                },
                Term::Assume(value, _) => lowering.get(value),
                Term::Apply(op, inputs) => lowering.apply(id, op, inputs),
                _ => Err(Obstacle::NotWhole),
            };
            lowering.lowered.push(lowered);
        }
        lowering
    }

    /// The bits of `id` in a state with that `meaning`.
    pub fn stored(&mut self, id: Id, meaning: Meaning) -> Result<Value> {
        match (meaning, self.get(id)?) {
            (Meaning::Number, _) => self.number(id),
            (Meaning::Mask, _) => self.test(id).map(|test| self.program.mask(test)),
            (Meaning::Count, Lowered::Count(count)) => Ok(count),
            (Meaning::Count, _) => Err(Obstacle::NotWhole),
        }
    }

    pub fn test(&self, id: Id) -> Result<Test> {
        match self.get(id)? {
            Lowered::Mask(test) => Ok(test),
            Lowered::Constant(bits) if [0, TRUE.to_bits()].contains(&bits.to_bits()) => {
                Ok(Test::always(bits.to_bits() != 0))
            }
            _ => Err(Obstacle::NotWhole),
        }
    }

    fn get(&self, id: Id) -> Result<Lowered> {
        self.lowered[id.index()]
    }

    fn apply(&mut self, id: Id, op: Op, [a, b, c]: [Id; 3]) -> Result<Lowered> {
        use Op::*;
        Ok(match op {
            Less | AtMost | Equal | Unequal => Lowered::Mask(self.compare(op, a, b)?),
            InSet(set) => {
                let number = self.number(a)?;
                Lowered::Mask(self.program.is_in(number, set))
            }
            Not => Lowered::Mask(self.test(a)?.negated_if(true)),
            And | AndNot => Lowered::Mask(
                self.program.and(self.test(a)?.negated_if(op == AndNot), self.test(b)?),
            ),
            Or => Lowered::Mask(self.program.or(self.test(a)?, self.test(b)?)),
            Select if self.test(b).and(self.test(c)).is_ok() => {
                let [then, otherwise] =
                    [self.test(b)?, self.test(c)?].map(|test| self.program.mask(test));
                Lowered::Mask(Test::of(self.program.choose(self.test(a)?, then, otherwise)))
            }
            Count => {
                let (count, mask) =
                    (self.stored(a, Meaning::Count)?, self.stored(b, Meaning::Mask)?);
                Lowered::Count(self.program.apply(WholeOp::Subtract, count, mask))
            }
            _ => Lowered::Number(self.arithmetic(id, op, [a, b, c])?),
        })
    }

    fn arithmetic(&mut self, id: Id, op: Op, [a, b, c]: [Id; 3]) -> Result<Linear> {
        use Op::*;
        const SHIFT: i64 = 1 << 52;
        let linear = match (op, self.whole_constant(a), self.whole_constant(b)) {
            (Copy, ..) => return self.linear(a),
            (Floor | Ceil | Round, ..) => return self.rounded(id, op, a),
            (Over(divisor), ..) => return self.quotient(a, divisor.value()),
            (Divide, _, Some(divisor)) => return self.quotient(a, divisor as f64),
            (Multiply, _, None) if self.graph.value(b).is_some() => {
                let factor = self.graph.value(b).unwrap_or(f64::NAN);
                // Only a power of two has an exact reciprocal.
                let is_exact = factor.to_bits() << 12 == 0;
                return self.quotient(a, if is_exact { 1.0 / factor } else { f64::NAN });
            }
            (Scale(above, below), ..) => return self.scaled_down(a, above, below),
            // The bits of a count, put into the last places of 2^52.
            (Xor, _, Some(SHIFT)) => {
                return Linear::of(self.stored(a, Meaning::Count)?).moved(SHIFT);
            }
            (Subtract, _, Some(SHIFT)) if self.whole(a)?.plus == SHIFT => {
                return self.whole(a)?.moved(-SHIFT);
            }
            (Select, ..) => return self.chosen(id, self.test(a)?, b, c),
            (Negate, ..) => self.whole(a)?.scaled(-1)?,
            (Add, _, Some(term)) => self.whole(a)?.moved(term)?,
            (Add, Some(term), _) => self.whole(b)?.moved(term)?,
            (Subtract, _, Some(term)) => self.whole(a)?.moved(-term)?,
            (Subtract, Some(term), _) => self.whole(b)?.scaled(-1)?.moved(term)?,
            (Multiply, _, Some(factor)) => self.whole(a)?.scaled(factor)?,
            _ => {
                let value = self.worked_out(op, [a, b, c])?;
                return self.require(id, 1, 31).map(|()| Linear::of(value));
            }
        };
        self.require(id, 1, 53).map(|()| linear)
    }

    /// The low 32 bits of the result.
    fn worked_out(&mut self, op: Op, [a, b, c]: [Id; 3]) -> Result<Value> {
        let (op, a, b) = match op {
            Op::Add => (WholeOp::Add, self.wrapped(a)?, self.wrapped(b)?),
            Op::Subtract => (WholeOp::Subtract, self.wrapped(a)?, self.wrapped(b)?),
            Op::Multiply => return self.product(a, b),
            Op::MulAdd => (WholeOp::Add, self.number(c)?, self.product(a, b)?),
            Op::Min => (WholeOp::Min, self.clamped(a)?, self.clamped(b)?),
            Op::Max => (WholeOp::Max, self.clamped(a)?, self.clamped(b)?),
            Op::Abs => {
                let number = self.number(a)?;
                (
                    WholeOp::Max,
                    number,
                    self.program.apply(WholeOp::Subtract, Value::Constant(0), number),
                )
            }
            _ => return Err(Obstacle::NotWhole),
        };
        Ok(self.program.apply(op, a, b))
    }

    /// The value `id`, which is `then` where `test` holds. What the two have in common is put off.
    fn chosen(&mut self, id: Id, test: Test, then: Id, otherwise: Id) -> Result<Linear> {
        let (then, otherwise) = if test.is_negated { (otherwise, then) } else { (then, otherwise) };
        let (a, b) = (self.linear(then)?, self.linear(otherwise)?);
        if (a.times, a.over, b.times, b.over) == (0, 1, 0, 1) {
            return Ok(Linear { value: test.value, times: b.plus - a.plus, is_choice: true, ..b });
        }
        let shape = if a.times == 0 { b } else { a };
        let is_costly = shape.times.abs() > 2 || shape.over > 1 || shape.is_choice;
        if let (true, Some(first), Some(second)) =
            (is_costly, a.as_value_of(shape), b.as_value_of(shape))
        {
            let is_mask = |linear: Linear, value| {
                linear.is_choice || matches!(value, Value::Constant(0 | -1))
            };
            let is_choice = is_mask(a, first) && is_mask(b, second);
            return Ok(Linear {
                value: self.program.select(test.value, first, second),
                is_choice,
                ..shape
            });
        }
        let (then, otherwise) = (self.wrapped(then)?, self.wrapped(otherwise)?);
        let value = self.program.select(test.value, then, otherwise);
        self.require(id, 1, 31).map(|()| Linear::of(value))
    }

    fn product(&mut self, a: Id, b: Id) -> Result<Value> {
        let number = self.wrapped(a)?;
        // A bet at even money, which needs no multiplication.
        if let Linear { value: mask, times, plus: plus @ (1 | -1), is_choice: true, .. } =
            self.whole(b)?
            && times == 2 * plus
        {
            return Ok(self.program.negated_where(number, mask, plus > 0));
        }
        let factor = self.wrapped(b)?;
        Ok(self.program.apply(WholeOp::Multiply, number, factor))
    }

    fn compare(&mut self, op: Op, a: Id, b: Id) -> Result<Test> {
        if op == Op::Unequal
            && ![a, b].iter().any(|&id| self.graph.value(id).is_some_and(f64::is_nan))
        {
            return Ok(self.compare(Op::Equal, a, b)?.negated_if(true));
        }
        let holds = |a, b| op.apply(Cpu::PORTABLE, [a, b, a]).to_bits() != 0;
        let is_quotient = |id| matches!(self.graph.term(id), Term::Apply(Op::Divide, [_, by, _]) if self.graph.value(by).is_none());
        match (self.graph.value(a), self.graph.value(b), op) {
            (_, Some(constant), _) if is_quotient(a) => {
                let [a, b] = self.cross_multiplied(a, constant)?;
                Ok(self.program.compare(op, a, b))
            }
            (Some(constant), ..) if is_quotient(b) => {
                let [b, a] = self.cross_multiplied(b, constant)?;
                Ok(self.program.compare(op, a, b))
            }
            (_, Some(constant), Op::Equal) => Ok(self.program.equals(self.linear(a)?, constant)),
            (Some(constant), _, Op::Equal) => Ok(self.program.equals(self.linear(b)?, constant)),
            (_, Some(constant), _) => {
                Ok(self.program.threshold(self.linear(a)?, |a| holds(a, constant)))
            }
            (Some(constant), ..) => {
                Ok(self.program.threshold(self.linear(b)?, |b| holds(constant, b)))
            }
            _ => {
                let (first, second) = (self.linear(a)?, self.linear(b)?);
                if first.over != second.over {
                    return Err(Obstacle::NotWhole);
                }
                self.require(a, first.over, 31).and(self.require(b, first.over, 31))?;
                let (a, b) = (self.program.numerator(first), self.program.numerator(second));
                Ok(self.program.compare(op, a, b))
            }
        }
    }

    fn whole_constant(&self, id: Id) -> Option<i64> {
        let constant = self.graph.value(id).filter(|&constant| Range::of(constant).fits(53));
        constant.map(|constant| constant as i64)
    }

    fn linear(&self, id: Id) -> Result<Linear> {
        match (self.get(id)?, self.whole_constant(id)) {
            (Lowered::Number(linear), _) => Ok(linear),
            (_, Some(plus)) => Ok(Linear { times: 0, plus, ..Linear::of(Value::Constant(0)) }),
            _ => Err(Obstacle::NotWhole),
        }
    }

    fn whole(&self, id: Id) -> Result<Linear> {
        Some(self.linear(id)?).filter(|linear| linear.over == 1).ok_or(Obstacle::NotWhole)
    }

    /// The low 32 bits of a whole number, which are all that a sum or a product needs.
    fn wrapped(&mut self, id: Id) -> Result<Value> {
        Ok(self.program.numerator(self.whole(id)?))
    }

    fn number(&mut self, id: Id) -> Result<Value> {
        let value = self.wrapped(id)?;
        self.require(id, 1, 31).map(|()| value)
    }

    /// The same, but a constant that is too large becomes one that no number passes.
    fn clamped(&mut self, id: Id) -> Result<Value> {
        match self.graph.value(id).filter(|&constant| Range::of(constant).is_whole) {
            Some(constant) => Ok(Value::Constant(constant as i32)),
            None => self.number(id),
        }
    }

    /// Fails unless `id` times `factor` is always below `2^bits - 1` in size.
    fn require(&self, id: Id, factor: i64, bits: u32) -> Result<()> {
        let size = self.graph.range(id).magnitude() * factor as f64;
        if size + 1.0 < (1u64 << bits) as f64 { Ok(()) } else { Err(Obstacle::TooLarge(id)) }
    }
}
