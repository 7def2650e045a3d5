//! [`Program`]: a day in operations on 32-bit whole numbers, and its [`Listing`] as steps.

use rustc_hash::FxHashMap;

use crate::sim::kernel::graph::position_or_push;
use crate::sim::kernel::order;
use crate::sim::kernel::step::{Slot, Step, WholeOp, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Constant(i32),
    /// As it stands in the morning.
    State(usize),
    /// Today's value of the graph's input of this number.
    Input(usize),
    /// The values of an input of 0 or 1 on all the days that are played in a row, a bit for each.
    Bits(usize),
    /// Today's among those bits.
    DayBit,
    /// The result of the program's operation of this number.
    Made(usize),
}

impl Value {
    /// That of the operation that makes it, if one does.
    pub fn number(&self) -> Option<usize> {
        if let Self::Made(at) = *self { Some(at) } else { None }
    }
}

/// Inputs that the operation does not use repeat the first.
type Operation = (WholeOp, [Value; 3]);

/// `value` where `mask` holds, and else 0.
#[derive(Clone, Copy)]
pub struct MaskedValue {
    pub mask: Value,
    pub value: Value,
}

pub struct Program {
    pub(super) operations: Vec<Operation>,
    known: FxHashMap<Operation, Value>,
    /// Whether it is for a processor with mask registers.
    pub(super) has_masks: bool,
    /// The values that are another where a mask holds, and else 0.
    pub(super) masked: FxHashMap<Value, MaskedValue>,
}

/// The steps of a day, and what their slots stand for. Own column `n` is state `n`.
pub struct Listing {
    pub steps: Vec<Step>,
    /// The value of each [`Slot::Scalar`], from [`WholeOp::MINUS_ONE`] and [`WholeOp::ONE`] on.
    pub constants: Vec<i32>,
    /// The graph's input that each [`Slot::Input`] is. [`Value::DayBit`] comes after them.
    pub inputs: Vec<usize>,
    /// The input whose [`Value::Bits`] each of the first temporaries holds.
    pub bits: Vec<usize>,
}

impl Program {
    pub fn new(has_masks: bool) -> Self {
        // Room for a usual betting system, since a sweep makes one program for each point.
        const OPERATIONS: usize = 56;
        let known = FxHashMap::with_capacity_and_hasher(OPERATIONS, Default::default());
        let (operations, masked) = (Vec::with_capacity(OPERATIONS), FxHashMap::default());
        Self { operations, known, has_masks, masked }
    }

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
            (Add, ..) if a == b => self.doubled(a),
            (Multiply, _, Constant(2)) => self.apply(Add, a, a),
            (Multiply, _, Constant(3)) => {
                let double = self.apply(Add, a, a);
                self.apply(Add, double, a)
            }
            (Add | Subtract, ..) if self.negated(b).is_some() => {
                let opposite = if op == Add { Subtract } else { Add };
                self.apply(opposite, a, self.negated(b).unwrap_or(b))
            }
            (Add, ..) if self.negated(a).is_some() && !matches!(b, Constant(_)) => {
                self.apply(Add, b, a)
            }
            (Subtract, Value::Made(sum), _) => match self.operations[sum] {
                (Add, [first, gain, _]) if first == b => gain,
                _ => self.made((op, [a, b, a])),
            },
            _ => self.made((op, [a, b, a])),
        }
    }

    /// A choice between a constant and a number is made last, so that the sum need not wait for its mask.
    fn doubled(&mut self, value: Value) -> Value {
        use Value::Constant;
        match (value, self.operation(value)) {
            (Constant(constant), _) => Constant(constant.wrapping_mul(2)),
            (_, Some((WholeOp::Select, [mask, then, otherwise])))
                if matches!(
                    (then, otherwise),
                    (Constant(_), Value::State(_)) | (Value::State(_), Constant(_))
                ) =>
            {
                let [then, otherwise] = [then, otherwise].map(|side| self.doubled(side));
                self.select(mask, then, otherwise)
            }
            _ => self.made((WholeOp::Add, [value; 3])),
        }
    }

    /// The one that makes `value`, if any does.
    pub(super) fn operation(&self, value: Value) -> Option<Operation> {
        Some(self.operations[value.number()?])
    }

    /// What `value` is the negative of, as a flag is of its mask.
    fn negated(&self, value: Value) -> Option<Value> {
        match self.operation(value)? {
            (WholeOp::Subtract, [Value::Constant(0), negated, _]) => Some(negated),
            _ => None,
        }
    }

    /// `a` over `b`, rounded down. Their sizes add up to less than [`WholeOp::MOST_DIVIDED`].
    pub fn floor_divide(&mut self, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|whole| match whole {
            Value::Constant(whole) => Value::Constant((whole as f32).to_bits() as i32),
            _ => self.apply(WholeOp::ToFloat, whole, whole),
        });
        self.apply(WholeOp::FloorDivide, a, b)
    }

    /// The unsigned `word` times `count` over 2^32, rounded down. The count is from 0 to `i16::MAX`, so
    /// that its product with each half of the word fits.
    pub fn share(&mut self, word: Value, count: Value) -> Value {
        use WholeOp::{Add, And, Multiply, ShiftRight};
        const HALF: Value = Value::Constant(16);
        let halves =
            [self.apply(ShiftRight, word, HALF), self.apply(And, word, Value::Constant(0xffff))];
        let [high, low] = halves.map(|half| self.apply(Multiply, half, count));
        let carried = self.apply(ShiftRight, low, HALF);
        let sum = self.apply(Add, high, carried);
        self.apply(ShiftRight, sum, HALF)
    }

    /// `then` where `mask` holds, else `otherwise`.
    pub fn select(&mut self, mask: Value, then: Value, otherwise: Value) -> Value {
        let (then, otherwise) = (self.side(then, mask, true), self.side(otherwise, mask, false));
        let within = self.masked.get(&then).filter(|masked| masked.mask == mask);
        let then = within.map_or(then, |masked| masked.value);
        match (then, otherwise) {
            (_, Value::Constant(0)) => {
                let result = self.apply(WholeOp::And, mask, then);
                self.masked.insert(result, MaskedValue { mask, value: then });
                result
            }
            (Value::Constant(0), _) => self.apply(WholeOp::AndNot, mask, otherwise),
            _ => self.made((WholeOp::Select, [mask, then, otherwise])),
        }
    }

    /// What `value` comes to where `mask` is as `holds` says, if it is chosen by that mask.
    pub fn side(&self, value: Value, mask: Value, holds: bool) -> Value {
        match self.operation(value) {
            Some((WholeOp::Select, [own, then, _])) if own == mask && holds => then,
            Some((WholeOp::Select, [own, _, otherwise])) if own == mask => otherwise,
            _ => value,
        }
    }

    pub(super) fn made(&mut self, operation: Operation) -> Value {
        *self.known.entry(operation).or_insert_with(|| {
            self.operations.push(operation);
            Value::Made(self.operations.len() - 1)
        })
    }

    /// The numbers of the operations that `results` need, from the lowest.
    pub(super) fn needed(&self, results: &[Value]) -> Vec<usize> {
        let mut is_needed = vec![false; self.operations.len()];
        results.iter().filter_map(Value::number).for_each(|at| is_needed[at] = true);
        for (at, (_, inputs)) in self.operations.iter().enumerate().rev() {
            if is_needed[at] {
                inputs.iter().filter_map(Value::number).for_each(|input| is_needed[input] = true);
            }
        }
        (0..is_needed.len()).filter(|&at| is_needed[at]).collect()
    }

    /// The same, in the order in which to do them.
    fn order(&self, results: &[Value]) -> Vec<usize> {
        let needed = self.needed(results);
        if needed.len() <= order::LONG {
            return needed;
        }
        let place = |input: &Value| needed.binary_search(&input.number()?).ok();
        let step = |&at: &usize| {
            let (op, inputs) = self.operations[at];
            (Work::Whole(op), Vec::from_iter(inputs[..op.arity()].iter().filter_map(place)))
        };
        let (works, inputs): (Vec<_>, Vec<_>) = needed.iter().map(step).unzip();
        order::for_few_registers(&works, &inputs).into_iter().map(|place| needed[place]).collect()
    }

    /// Steps that give each state its value of `next`, all from the values of the morning. That of
    /// the number `live` holds while a run goes on.
    /// Its slots stand for what they do in an `earlier` listing.
    pub fn listing(&self, next: &[Value], live: usize, earlier: &Listing) -> Listing {
        let (mut order, count) = (self.order(next), self.operations.len());
        // Most steps read whether the run is live, so a new value that comes last needs no copy.
        let is_read = order.iter().any(|&at| self.operations[at].1.contains(&next[live]));
        order.sort_by_key(|&at| !is_read && Value::Made(at) == next[live]);
        // The last step that reads each state. What becomes a state is read after them all.
        let mut last_read = vec![0; next.len()];
        let reads = order.iter().map(|&at| &self.operations[at].1[..]).chain([next]);
        for (step, values) in reads.enumerate() {
            for value in values {
                if let &Value::State(state) = value {
                    last_read[state] = step;
                }
            }
        }
        let mut listing = Listing {
            steps: Vec::new(),
            constants: earlier.constants.clone(),
            inputs: earlier.inputs.clone(),
            bits: earlier.bits.clone(),
        };
        for &value in order.iter().flat_map(|&at| &self.operations[at].1).chain(next) {
            listing.take_in(value);
        }
        let first_temporary = listing.bits.len();
        let temporary = |number: usize| Slot::Temporary((first_temporary + number) as u32);
        let mut results = Vec::from_iter((0..count).map(temporary));
        for (step, &at) in order.iter().enumerate() {
            let can_take_it =
                |&state: &usize| next[state] == Value::Made(at) && last_read[state] <= step;
            if let Some(state) = (0..next.len()).find(can_take_it) {
                results[at] = Slot::Own(state as u32);
            }
            let (op, inputs) = self.operations[at];
            let inputs = inputs.map(|input| listing.slot(input, &results));
            listing.steps.push(Step { work: Work::Whole(op), inputs, out: results[at], pass: 0 });
        }
        let mut late = Vec::new();
        for (state, &value) in next.iter().enumerate() {
            let (mut from, own) = (listing.slot(value, &results), Slot::Own(state as u32));
            if from == own {
                continue;
            }
            // An old value is set aside before its own column is overwritten.
            if matches!(value, Value::State(_)) {
                let aside = temporary(count + state);
                listing.steps.push(Step::copy(std::mem::replace(&mut from, aside), aside, 0));
            }
            late.push(Step::copy(from, own, 0));
        }
        listing.steps.extend(late);
        listing
    }
}

impl Listing {
    pub fn empty() -> Self {
        Self { steps: Vec::new(), constants: vec![-1, 1], inputs: Vec::new(), bits: Vec::new() }
    }

    /// The place of `value` among the constants, the inputs or the bits, to which it is added if new.
    fn take_in(&mut self, value: Value) -> u32 {
        fn place<T: Clone + PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
            position_or_push(list, &item, |known| *known == item) as u32
        }
        match value {
            Value::Constant(constant) => place(&mut self.constants, constant),
            Value::Input(input) => place(&mut self.inputs, input),
            Value::Bits(input) => place(&mut self.bits, input),
            Value::DayBit | Value::State(_) | Value::Made(_) => 0,
        }
    }

    fn slot(&mut self, value: Value, results: &[Slot]) -> Slot {
        match value {
            Value::Constant(_) => Slot::Scalar(self.take_in(value)),
            Value::Input(_) => Slot::Input(self.take_in(value)),
            Value::Bits(_) => Slot::Temporary(self.take_in(value)),
            Value::DayBit => Slot::Input(self.inputs.len() as u32),
            Value::State(state) => Slot::Own(state as u32),
            Value::Made(at) => results[at],
        }
    }
}
