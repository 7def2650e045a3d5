//! [`Program`]: a day in operations on 32-bit whole numbers, and its [`Listing`] as steps.

use rustc_hash::FxHashMap;

use crate::sim::kernel::graph::position_or_push;
use crate::sim::kernel::step::{Slot, Step, WholeOp, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Constant(i32),
    /// As it stands in the morning.
    State(usize),
    /// Today's value of the graph's input of this number.
    Input(usize),
    /// The result of the program's operation of this number.
    Made(usize),
}

/// Inputs that the operation does not use repeat the first.
type Operation = (WholeOp, [Value; 3]);

#[derive(Default)]
pub struct Program {
    operations: Vec<Operation>,
    known: FxHashMap<Operation, Value>,
}

/// The steps of a day, and what their slots stand for. Own column `n` is state `n`.
#[derive(Default)]
pub struct Listing {
    pub steps: Vec<Step>,
    /// The value of each [`Slot::Scalar`].
    pub constants: Vec<i32>,
    /// The graph's input that each [`Slot::Input`] is.
    pub inputs: Vec<usize>,
}

impl Program {
    /// The result of `op`, which takes two inputs.
    pub fn apply(&mut self, op: WholeOp, a: Value, b: Value) -> Value {
        use Value::Constant;
        use WholeOp::*;
        match (op, a, b) {
            // Only an instruction's second operand can come straight from memory.
            (_, Constant(_), Value::State(_) | Value::Input(_) | Value::Made(_))
                if op.is_commutative() =>
            {
                self.apply(op, b, a)
            }
            (Add | Subtract | Or | Xor, _, Constant(0)) | (Multiply, _, Constant(1)) => a,
            (Multiply, _, Constant(2)) => self.apply(Add, a, a),
            (Multiply, _, Constant(3)) => {
                let double = self.apply(Add, a, a);
                self.apply(Add, double, a)
            }
            (Subtract, Constant(0), Value::Made(negation))
                if matches!(self.operations[negation], (Subtract, [Constant(0), ..])) =>
            {
                self.operations[negation].1[1]
            }
            (Subtract, Value::Made(sum), _) => match self.operations[sum] {
                (Add, [first, gain, _]) if first == b => gain,
                _ => self.made((op, [a, b, a])),
            },
            _ => self.made((op, [a, b, a])),
        }
    }

    /// `then` where `mask` holds, else `otherwise`.
    pub fn select(&mut self, mask: Value, then: Value, otherwise: Value) -> Value {
        match (then, otherwise) {
            (_, Value::Constant(0)) => self.apply(WholeOp::And, mask, then),
            (Value::Constant(0), _) => self.apply(WholeOp::AndNot, mask, otherwise),
            _ => self.made((WholeOp::Select, [mask, then, otherwise])),
        }
    }

    fn made(&mut self, operation: Operation) -> Value {
        *self.known.entry(operation).or_insert_with(|| {
            self.operations.push(operation);
            Value::Made(self.operations.len() - 1)
        })
    }

    /// Steps that give each state its value of `next`, all from the values of the morning.
    pub fn listing(&self, next: &[Value]) -> Listing {
        let count = self.operations.len();
        // The last operation that reads each value. What becomes a state is read after them all.
        let mut last_read = FxHashMap::from_iter(next.iter().map(|&value| (value, count)));
        for (at, (_, inputs)) in self.operations.iter().enumerate().rev() {
            if last_read.contains_key(&Value::Made(at)) {
                inputs.iter().for_each(|&input| _ = last_read.entry(input).or_insert(at));
            }
        }
        let (mut listing, mut results) = (Listing::default(), Vec::new());
        assert_eq!(listing.slot(Value::Constant(-1), &results), WholeOp::MINUS_ONE);
        for (at, &(op, inputs)) in self.operations.iter().enumerate() {
            let can_take_it = |&state: &usize| {
                next[state] == Value::Made(at)
                    && last_read.get(&Value::State(state)).is_none_or(|&read| read <= at)
            };
            let own = (0..next.len()).find(can_take_it).map(|state| Slot::Own(state as u32));
            results.push(own.unwrap_or(Slot::Temporary(at as u32)));
            if last_read.contains_key(&Value::Made(at)) {
                let inputs = inputs.map(|input| listing.slot(input, &results));
                listing.steps.push(Step {
                    work: Work::Whole(op),
                    inputs,
                    out: results[at],
                    pass: 0,
                });
            }
        }
        let mut late = Vec::new();
        for (state, &value) in next.iter().enumerate() {
            let (mut from, own) = (listing.slot(value, &results), Slot::Own(state as u32));
            if from == own {
                continue;
            }
            // An old value is set aside before its own column is overwritten.
            if matches!(value, Value::State(_)) {
                let aside = Slot::Temporary((count + state) as u32);
                listing.steps.push(Step::copy(std::mem::replace(&mut from, aside), aside, 0));
            }
            late.push(Step::copy(from, own, 0));
        }
        listing.steps.extend(late);
        listing
    }
}

impl Listing {
    fn slot(&mut self, value: Value, results: &[Slot]) -> Slot {
        match value {
            Value::Constant(constant) => {
                Slot::Scalar(position_or_push(&mut self.constants, &constant, |&known| {
                    known == constant
                }) as u32)
            }
            Value::State(state) => Slot::Own(state as u32),
            Value::Input(input) => {
                Slot::Input(
                    position_or_push(&mut self.inputs, &input, |&known| known == input) as u32
                )
            }
            Value::Made(at) => results[at],
        }
    }
}
