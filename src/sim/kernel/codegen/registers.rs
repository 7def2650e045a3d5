//! Which values are in which vector registers: one pass over straight-line steps, which gives up
//! the value that is needed last. A value's own column is where it waits meanwhile.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sim::kernel::op::Op;
#[cfg(target_arch = "x86_64")]
use crate::sim::kernel::step::Masked;
use crate::sim::kernel::step::{Slot, Step, WholeOp, Work};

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
    Whole(WholeOp, Register, Register, Operand, Register),
    #[cfg(target_arch = "x86_64")]
    Masked(Masked, Register, Register, Operand),
}

/// What happens once, and what happens for each vector of lanes.
pub struct Plan {
    pub before: Vec<Action>,
    pub body: Vec<Action>,
    /// Where the body is repeated for several days: the loads before the first, of the states that
    /// stay in registers, and their stores after the last.
    pub enter: Vec<Action>,
    pub leave: Vec<Action>,
}

/// So many registers are never pinned: a step's three operands, and a copy of one.
const FEWEST_FREE: usize = 4;

/// For steps that are done once to each vector of lanes.
pub fn allocate(steps: &[Step], read_later: &FxHashSet<Slot>, registers: usize) -> Plan {
    let next_reads = next_reads(steps, read_later);
    let planned = |pinned: &[Slot]| plan(steps, &next_reads, registers, pinned);
    // Registers that the steps leave over hold the scalars that are read most.
    let mut pinned = most_used(steps, |slot| matches!(slot, Slot::Scalar(_)));
    pinned.truncate(registers - planned(&[]).1.max(FEWEST_FREE));
    planned(&pinned).0
}

/// For steps that are done to each vector for several days in a row. As many states and scalars
/// stay in registers as leave the least to do each day.
pub fn allocate_for_days(steps: &[Step], registers: usize) -> Plan {
    let next_reads = next_reads(steps, &FxHashSet::default());
    let candidates = worth_pinning(steps);
    let cost = |action: &Action| match action {
        Action::Store(..) => 4,
        Action::Move(_, Operand::Memory(_)) => 2,
        #[cfg(target_arch = "x86_64")]
        Action::Masked(.., Operand::Memory(_)) => 1,
        Action::Move(..)
        | Action::Whole(_, _, _, Operand::Memory(_), _)
        | Action::Apply(_, _, _, Operand::Memory(_), _) => 1,
        _ => 0,
    };
    let pinning = |count: usize| {
        let (plan, used) = plan(steps, &next_reads, registers, &candidates[..count]);
        (plan.body.iter().map(cost).sum::<usize>(), plan, used)
    };
    let most = candidates.len().min(registers - FEWEST_FREE);
    let (mut least_cost, mut best, used) = pinning(most);
    // A day with few values may not need even those that were left free, and pinning makes it need no more.
    let all_but_used = candidates.len().min(registers - used.max(1));
    if all_but_used > most {
        return pinning(all_but_used).1;
    }
    for (cost, plan, _) in (0..most).rev().map(pinning) {
        if cost > least_cost {
            break;
        }
        (least_cost, best) = (cost, plan);
    }
    best
}

/// The states and the scalars of `steps`, those that save most by staying in a register first.
fn worth_pinning(steps: &[Step]) -> Vec<Slot> {
    /// A scalar that is read this often saves more than a state that is only added to.
    const OFTEN: usize = 8;
    let mut slots = most_used(steps, |slot| matches!(slot, Slot::Own(_) | Slot::Scalar(_)));
    let mut reads: FxHashMap<Slot, usize> = FxHashMap::default();
    steps.iter().flat_map(Step::reads).for_each(|&slot| *reads.entry(slot).or_default() += 1);
    slots.sort_by_key(|slot| match (slot, reads.get(slot).copied().unwrap_or(0)) {
        (Slot::Own(_), 2..) => 0,
        (Slot::Scalar(_), OFTEN..) => 1,
        (Slot::Own(_), _) => 2,
        _ => 3,
    });
    slots
}

/// The slots that are `wanted`, those that the steps use most first.
fn most_used(steps: &[Step], wanted: impl Fn(Slot) -> bool) -> Vec<Slot> {
    let mut uses: FxHashMap<Slot, usize> = FxHashMap::default();
    let all = steps.iter().flat_map(|step| step.reads().iter().chain([&step.out]));
    all.filter(|slot| wanted(**slot)).for_each(|&slot| *uses.entry(slot).or_default() += 1);
    let mut slots = Vec::from_iter(uses.keys().copied());
    slots.sort_by_key(|slot| (usize::MAX - uses[slot], *slot));
    slots
}

/// The plan with the `pinned` slots in the last registers, and how many of the others it uses.
fn plan(
    steps: &[Step],
    next_reads: &[[NextRead; 4]],
    registers: usize,
    pinned: &[Slot],
) -> (Plan, usize) {
    let held = vec![None; registers - pinned.len()];
    let mut allocator = Allocator { held, pinned, used: 0, body: Vec::new() };
    for (step, next) in steps.iter().zip(next_reads) {
        allocator.step(step, next);
    }
    let Allocator { held, used, body, .. } = allocator;
    let mut plan = Plan { before: Vec::new(), body, enter: Vec::new(), leave: Vec::new() };
    for (register, &slot) in (held.len() as Register..).zip(pinned) {
        let load = Action::Move(register, Operand::Memory(slot));
        if let Slot::Scalar(_) = slot {
            plan.before.push(load);
        } else {
            plan.enter.push(load);
            plan.leave.push(Action::Store(slot, register));
        }
    }
    (plan, used)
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
    /// How many of the first registers have had a value.
    used: usize,
    body: Vec<Action>,
}

impl Allocator<'_> {
    fn step(&mut self, step: &Step, next: &[NextRead; 4]) {
        // The inputs in the instruction's order. Only the second may be in memory.
        let order: &[usize] = match step.work {
            Work::Apply(Op::Select) | Work::Whole(WholeOp::Select) => &[2, 1, 0],
            Work::Whole(op)
                if op.is_commutative()
                    && self.find(step.inputs[0]).is_none()
                    && self.find(step.inputs[1]).is_some() =>
            {
                &[1, 0]
            }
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
        let pinned =
            self.find(step.out).filter(|&register| usize::from(register) >= self.held.len());
        let out = match pinned {
            // Its instruction puts the result in its third operand.
            _ if step.work == Work::Apply(Op::MulAdd) => {
                if self.held.get(usize::from(third)).is_none_or(Option::is_some) {
                    let copy = self.vacant(&busy, true);
                    self.body.push(Action::Move(copy, Operand::Register(third)));
                    third = copy;
                }
                third
            }
            Some(register) => register,
            // The lanes outside its mask are then in place already.
            #[cfg(target_arch = "x86_64")]
            None if matches!(step.work, Work::Masked(Masked::Subtract(_) | Masked::Add(_)))
                && self.held.get(usize::from(first)).is_some_and(Option::is_none) =>
            {
                first
            }
            // The result starts as a copy of its second operand, while the first is still needed.
            #[cfg(target_arch = "x86_64")]
            None if matches!(step.work, Work::Masked(Masked::SubtractFrom(_))) => {
                self.vacant(&busy, true)
            }
            None => self.vacant(&busy, false),
        };
        self.body.push(match step.work {
            Work::Apply(Op::Copy) => Action::Move(out, second),
            Work::Apply(op) => Action::Apply(op, out, first, second, third),
            Work::Whole(op) => Action::Whole(op, out, first, second, third),
            Work::Widen(input) => Action::Widen(out, input),
            #[cfg(target_arch = "x86_64")]
            Work::Masked(work) => Action::Masked(work, out, first, second),
            work => unreachable!("{work:?} is not native"),
        });
        if let Some(pinned) = pinned {
            self.body
                .extend((pinned != out).then_some(Action::Move(pinned, Operand::Register(out))));
            return;
        }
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
        self.used = self.used.max(usize::from(register) + 1);
        register
    }
}
