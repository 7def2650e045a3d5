//! Which values are in which vector registers: one pass over straight-line steps, which gives up
//! the value that is needed last. A value's own column is where it waits meanwhile.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::{Slot, Step, Work};

pub type Register = u8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Register(Register),
    Memory(Slot),
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Move(Register, Operand),
    Store(Slot, Register),
    Widen(Register, u32),
    /// The result, the first two operands, and the third. Where an operation has just one operand,
    /// that is the second.
    Apply(Op, Register, Register, Operand, Register),
}

/// What happens once, and what happens for each vector of lanes.
pub struct Plan {
    pub before: Vec<Action>,
    pub body: Vec<Action>,
}

/// `overwrites_third` tells the operations whose instruction puts its result in its third operand.
pub fn allocate(
    steps: &[Step],
    read_later: &FxHashSet<Slot>,
    registers: usize,
    overwrites_third: &dyn Fn(Op) -> bool,
) -> Plan {
    let next_reads = next_reads(steps, read_later);
    let pass = |pinned: &[Slot]| {
        let mut allocator = Allocator {
            held: vec![None; registers - pinned.len()],
            pinned,
            most_held: 0,
            body: Vec::new(),
        };
        for (step, next) in steps.iter().zip(&next_reads) {
            allocator.step(step, next, overwrites_third);
        }
        (allocator.body, allocator.most_held)
    };
    // Registers that the steps leave over hold the scalars that are read most.
    let mut reads: FxHashMap<u32, usize> = FxHashMap::default();
    for slot in steps.iter().flat_map(Step::reads) {
        if let Slot::Scalar(scalar) = slot {
            *reads.entry(*scalar).or_default() += 1;
        }
    }
    let mut scalars = Vec::from_iter(reads.keys().copied());
    scalars.sort_by_key(|scalar| (usize::MAX - reads[scalar], *scalar));
    let spare = registers - pass(&[]).1.max(4);
    let pinned: Vec<Slot> = scalars.into_iter().take(spare).map(Slot::Scalar).collect();
    let first = (registers - pinned.len()) as Register;
    let load = |(register, &slot)| Action::Move(register, Operand::Memory(slot));
    Plan { before: (first..).zip(&pinned).map(load).collect(), body: pass(&pinned).0 }
}

/// When a value is read again: a step's number, [`AFTERWARDS`], or never.
type NextRead = Option<usize>;
const AFTERWARDS: usize = usize::MAX;

/// For each step, the next read of each of its three inputs, and last of its result.
fn next_reads(steps: &[Step], read_later: &FxHashSet<Slot>) -> Vec<[NextRead; 4]> {
    let temporaries = read_later.iter().filter(|slot| matches!(slot, Slot::Temporary(_)));
    let mut next: FxHashMap<Slot, usize> = temporaries.map(|&slot| (slot, AFTERWARDS)).collect();
    let mut all = vec![[None; 4]; steps.len()];
    for (at, step) in steps.iter().enumerate().rev() {
        all[at][3] = next.remove(&step.out);
        for (index, slot) in step.reads().iter().enumerate() {
            all[at][index] = next.get(slot).copied();
        }
        next.extend(step.reads().iter().map(|&slot| (slot, at)));
    }
    all
}

#[derive(Clone, Copy)]
struct Held {
    slot: Slot,
    next_read: NextRead,
    /// Whether its column has it too.
    is_stored: bool,
}

struct Allocator<'a> {
    held: Vec<Option<Held>>,
    /// In the registers after those.
    pinned: &'a [Slot],
    most_held: usize,
    body: Vec<Action>,
}

impl Allocator<'_> {
    fn step(&mut self, step: &Step, next: &[NextRead; 4], overwrites_third: &dyn Fn(Op) -> bool) {
        // The inputs in the instruction's order. Only the second may be in memory.
        let order: &[usize] = match step.work {
            Work::Apply(Op::Select) => &[2, 1, 0],
            Work::Apply(
                Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor | Op::Equal | Op::Unequal,
            ) if self.find(step.inputs[0]).is_none() => &[1, 0],
            _ => &[0, 1, 2][..step.reads().len()],
        };
        let (mut busy, mut second) = (Vec::new(), Operand::Register(0));
        let mut registers = [0; 3];
        for (position, &index) in order.iter().enumerate() {
            let slot = step.inputs[index];
            let is_second = position == 1 || order.len() == 1;
            let is_read_again = next[index].is_some() && !matches!(slot, Slot::Scalar(_));
            if is_second && !is_read_again && self.find(slot).is_none() {
                second = Operand::Memory(slot);
                continue;
            }
            registers[position] = self.load(slot, &busy);
            busy.push(registers[position]);
            if is_second {
                second = Operand::Register(registers[position]);
            }
        }
        for (index, &slot) in step.reads().iter().enumerate() {
            // A scalar is cheap to load again, and may yet be pinned.
            self.set_next_read(slot, next[index].filter(|_| !matches!(slot, Slot::Scalar(_))));
        }
        let [first, _, mut third] = registers;
        let out = match step.work {
            Work::Apply(op) if overwrites_third(op) => {
                if self.held.get(usize::from(third)).is_none_or(Option::is_some) {
                    let copy = self.vacant(&busy, true);
                    self.body.push(Action::Move(copy, Operand::Register(third)));
                    third = copy;
                }
                third
            }
            _ => self.vacant(&busy, false),
        };
        self.body.push(match step.work {
            Work::Apply(Op::Copy) => Action::Move(out, second),
            Work::Apply(op) => Action::Apply(op, out, first, second, third),
            Work::Widen(input) => Action::Widen(out, input),
            work => unreachable!("{work:?} is not native"),
        });
        let is_stored = matches!(step.out, Slot::Own(_));
        if is_stored {
            self.body.push(Action::Store(step.out, out));
        }
        self.hold(out, Held { slot: step.out, next_read: None, is_stored });
        self.set_next_read(step.out, next[3]);
    }

    fn find(&self, slot: Slot) -> Option<Register> {
        let held = self.held.iter().map(|held| held.map(|held| held.slot));
        let mut all = held.chain(self.pinned.iter().copied().map(Some));
        all.position(|held| held == Some(slot)).map(|register| register as Register)
    }

    fn load(&mut self, slot: Slot, busy: &[Register]) -> Register {
        self.find(slot).unwrap_or_else(|| {
            let register = self.vacant(busy, true);
            self.body.push(Action::Move(register, Operand::Memory(slot)));
            self.hold(register, Held { slot, next_read: Some(0), is_stored: true });
            register
        })
    }

    fn hold(&mut self, register: Register, held: Held) {
        self.held[usize::from(register)] = Some(held);
        self.most_held = self.most_held.max(self.held.iter().flatten().count());
    }

    /// Frees the register of `slot` if these steps do not read it again.
    fn set_next_read(&mut self, slot: Slot, next_read: NextRead) {
        let Some(register) = self.find(slot) else { return };
        let Some(Some(held)) = self.held.get_mut(usize::from(register)) else { return };
        held.next_read = next_read;
        match next_read {
            None => self.held[usize::from(register)] = None,
            Some(AFTERWARDS) => self.spill(register),
            Some(_) => {}
        }
    }

    fn spill(&mut self, register: Register) {
        if let Some(held) = self.held[usize::from(register)].take().filter(|held| !held.is_stored) {
            self.body.push(Action::Store(held.slot, register));
        }
    }

    /// A register that holds nothing. One of `busy`, the operands of the step at hand, serves only
    /// if its value is dead and the step does not ask for one `apart` from them.
    fn vacant(&mut self, busy: &[Register], apart: bool) -> Register {
        let usable = |register: &Register| {
            !busy.contains(register) || !apart && self.held[usize::from(*register)].is_none()
        };
        let wait = |register: &Register| match self.held[usize::from(*register)] {
            None => AFTERWARDS,
            Some(held) => held.next_read.unwrap_or(0),
        };
        let candidates = (0..self.held.len() as Register).rev().filter(usable);
        let register = candidates.max_by_key(wait).expect("a step has at most three operands");
        self.spill(register);
        register
    }
}
