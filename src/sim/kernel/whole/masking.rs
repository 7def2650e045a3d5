//! The forms that a [`Program`] takes where an instruction can work under a mask, as in AVX-512.
//!
//! A comparison takes three times as long there as a sum. So a mask is applied as late as it can be,
//! and the arithmetic that it guards does not wait for it.

use super::program::{MaskedValue, Program, Value};
use crate::sim::kernel::step::WholeOp;

impl Program {
    /// The mask of the runs in which an `input` of 0 or 1 is 1 today.
    pub fn second_outcome(&mut self, input: usize) -> Value {
        match self.has_masks {
            true => self.apply(WholeOp::SharesBit, Value::Bits(input), Value::DayBit),
            false => self.apply(WholeOp::Subtract, Value::Constant(0), Value::Input(input)),
        }
    }

    /// `number` with its sign changed where `mask` is as `holds` says.
    pub fn negated_where(&mut self, number: Value, mask: Value, holds: bool) -> Value {
        const ZERO: Value = Value::Constant(0);
        if !self.has_masks {
            let flipped = self.apply(WholeOp::Xor, number, mask);
            let (from, taken) = if holds { (flipped, mask) } else { (mask, flipped) };
            return self.apply(WholeOp::Subtract, from, taken);
        }
        if let Some(&masked) = self.masked.get(&number) {
            let signed = self.negated_where(masked.value, mask, holds);
            return self.select(masked.mask, signed, ZERO);
        }
        if holds {
            return self.made((WholeOp::SubtractFromIf, [mask, ZERO, number]));
        }
        let negative = self.apply(WholeOp::Subtract, ZERO, number);
        self.select(mask, number, negative)
    }

    /// Turns round each comparison with a constant whose readers all do as well or better with its
    /// opposite. An instruction can keep the lanes of a mask, but not those outside it.
    pub fn turn_comparisons(&mut self, results: &[Value]) {
        if !self.has_masks {
            return;
        }
        let needed = self.needed(results);
        for &at in &needed {
            let mask = Value::Made(at);
            let Some((value, edge)) = self.threshold_of(mask) else { continue };
            let reads_it = |&&reader: &&usize| self.operations[reader].1.contains(&mask);
            let readers = Vec::from_iter(needed.iter().filter(reads_it).copied());
            let turned = |&reader: &usize| match self.operations[reader] {
                (WholeOp::AndNot, [_, kept, _]) if kept != mask => {
                    Some((WholeOp::And, [mask, kept, mask]))
                }
                (WholeOp::Select, [_, then, otherwise]) if ![then, otherwise].contains(&mask) => {
                    Some((WholeOp::Select, [mask, otherwise, then]))
                }
                _ => None,
            };
            let Some(turned) = readers.iter().map(turned).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let gains = turned.len() > 1 && turned.iter().any(|(op, _)| *op == WholeOp::And);
            if gains && edge < i32::MAX && !results.contains(&mask) {
                let above = Value::Constant(edge + 1);
                self.operations[at] = (WholeOp::Greater, [above, value, above]);
                readers
                    .into_iter()
                    .zip(turned)
                    .for_each(|(reader, new)| self.operations[reader] = new);
            }
        }
    }

    /// Makes one operation of each masked value and the sum that alone reads it.
    pub fn fuse_sums(&mut self, results: &[Value]) {
        if !self.has_masks {
            return;
        }
        let (needed, mut readers) = (self.needed(results), vec![0; self.operations.len()]);
        let reads = needed.iter().flat_map(|&at| {
            let (op, inputs) = &self.operations[at];
            &inputs[..op.arity()]
        });
        reads.chain(results).filter_map(Value::number).for_each(|at| readers[at] += 1);
        for at in needed {
            let (WholeOp::Add, [a, b, _]) = self.operations[at] else { continue };
            let fused = |(sum, added): (Value, Value)| {
                let MaskedValue { mask, value } = *self.masked.get(&added)?;
                (readers[added.number()?] == 1).then_some((WholeOp::AddIf, [mask, sum, value]))
            };
            if let Some(operation) = [(a, b), (b, a)].into_iter().find_map(fused) {
                self.operations[at] = operation;
            }
        }
    }
}
