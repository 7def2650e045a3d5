//! The comparisons of AVX-512 whose result can stay in a mask register. Turning it into a vector
//! takes another instruction, and the two together take eight cycles on a Zen 5.

use crate::sim::kernel::codegen::registers::{Action, Operand, Register};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::WholeOp;

/// The mask registers from 2 on. Number 0 cannot mask, and 1 is for the other comparisons.
const FREE: std::ops::Range<u8> = 2..8;

/// What an action has to do with a mask register, whose number comes first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Masking {
    /// It is a comparison, whose result goes there, or whose opposite does.
    Sets { mask: u8, is_negated: bool },
    /// It gives the operand where the mask holds, and 0 elsewhere.
    Keeps(u8, Operand),
    /// It is a choice by the mask.
    Chooses(u8),
}

impl Action {
    pub fn written(self) -> Option<Register> {
        match self {
            Self::Store(..) => None,
            Self::Move(out, _) | Self::Widen(out, _) => Some(out),
            Self::Apply(_, out, ..) | Self::Whole(_, out, ..) => Some(out),
        }
    }

    /// The registers that it reads, each as often as it is an operand.
    fn reads(self) -> impl Iterator<Item = Register> {
        let (count, first, second, third) = match self {
            Self::Move(_, from) => (1, 0, from, 0),
            Self::Store(_, from) => (1, 0, Operand::Register(from), 0),
            Self::Widen(..) => (0, 0, Operand::Register(0), 0),
            Self::Apply(op, _, first, second, third) => (op.arity(), first, second, third),
            Self::Whole(op, _, first, second, third) => (op.arity(), first, second, third),
        };
        let operands = [second, Operand::Register(first), Operand::Register(third)];
        operands.into_iter().take(count).filter_map(|operand| match operand {
            Operand::Register(register) => Some(register),
            Operand::Memory(_) => None,
        })
    }
}

/// One for each of `actions`. The vector registers that are `kept` are read after them.
pub fn maskings(actions: &[Action], kept: &[Register]) -> Vec<Option<Masking>> {
    let mut all = vec![None; actions.len()];
    // For each mask register, the action that reads it last so far.
    let mut busy_until = [0; FREE.end as usize];
    for (at, &action) in actions.iter().enumerate() {
        let free = FREE.into_iter().find(|&mask| busy_until[usize::from(mask)] <= at);
        let (Some(result), Some(mask)) = (comparison(action), free) else { continue };
        let Some(reader) = only_reader(&actions[at + 1..], result, kept) else { continue };
        let reader = at + 1 + reader;
        if let (None, Some((masking, is_negated))) =
            (all[reader], by_mask(actions[reader], result, mask))
        {
            (all[at], all[reader]) = (Some(Masking::Sets { mask, is_negated }), Some(masking));
            busy_until[usize::from(mask)] = reader;
        }
    }
    all
}

/// The register that `action` puts its result in, if it is a comparison.
pub fn comparison(action: Action) -> Option<Register> {
    match action {
        Action::Apply(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, out, ..)
        | Action::Whole(WholeOp::Greater | WholeOp::Equal, out, ..) => Some(out),
        _ => None,
    }
}

/// The place of the one action that reads the value in `register`, if it is read just once.
fn only_reader(actions: &[Action], register: Register, kept: &[Register]) -> Option<usize> {
    let overwritten = actions.iter().position(|action| action.written() == Some(register));
    if overwritten.is_none() && kept.contains(&register) {
        return None;
    }
    let alive = actions.iter().take(overwritten.map_or(usize::MAX, |at| at + 1)).enumerate();
    let mut readers = alive.flat_map(|(at, action)| {
        action.reads().filter(move |&read| read == register).map(move |_| at)
    });
    readers.next().filter(|_| readers.next().is_none())
}

/// How `action` does without the vector `tested`, and whether it needs the opposite `mask` for that.
fn by_mask(action: Action, tested: Register, mask: u8) -> Option<(Masking, bool)> {
    use Action::{Apply, Whole};
    match action {
        Apply(Op::And, _, first, second, _) | Whole(WholeOp::And, _, first, second, _) => {
            let other = if first == tested { second } else { Operand::Register(first) };
            Some((Masking::Keeps(mask, other), false))
        }
        Apply(Op::AndNot, _, first, second, _) | Whole(WholeOp::AndNot, _, first, second, _) => {
            (first == tested).then_some((Masking::Keeps(mask, second), true))
        }
        Apply(Op::Select, .., third) | Whole(WholeOp::Select, .., third) => {
            (third == tested).then_some((Masking::Chooses(mask), false))
        }
        _ => None,
    }
}
