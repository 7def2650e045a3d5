//! The instructions of a pass for 64-bit ARM, as the function
//! `fn(temporaries, own, inputs, narrow, scalars, lanes)` of the C convention.
//!
//! The pointers arrive in `x0` to `x4` and the lanes in `x5`. NEON cannot add both a lane and a
//! distance to an address, so the pointers themselves move on with each turn of the loop.

// `dynasm!` converts each register to the type that it already has.
#![allow(clippy::useless_conversion)]

use dynasmrt::aarch64::Aarch64Relocation;
use dynasmrt::{DynasmApi, DynasmLabelApi, VecAssembler};

use super::extent::{Address, Extent, Numbers, Pointer, Shape};
use super::pass::LanePass;
use super::registers::{self, Action, Operand, Register};
use crate::base::lanes::{Column, VectorPath};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::{Slot, Step, WholeOp};

/// Any error here is a fault of the generator.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const VECTOR_BYTES: usize = 16;
/// In floating point, a turn of the loop does two vectors, which halves the cost of moving the pointers.
const TURN_LANES: usize = 4;

/// The registers that hold values. `v8` to `v15` belong to the caller, and the last two are these.
const REGISTERS: usize = 22;
/// Holds an operand from memory, since only loads and stores take an address.
const LOADED: Register = 30;
/// Holds a mask between the instructions of one operation.
const MASK: Register = 31;
/// The general register that holds an address too far from its pointer for one instruction.
const FAR: u8 = 9;

macro_rules! emit {
    ($self:ident $($code:tt)*) => { dynasmrt::dynasm!($self.code ; .arch aarch64 $($code)*) };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Neon,
}

impl Extension {
    /// `None` if `path` has no machine code.
    pub fn of(path: VectorPath) -> Option<Self> {
        path.has_machine_code().then_some(Self::Neon)
    }
}

/// The bytes of the function that does `pass`, and the memory that it can touch.
pub fn assemble(pass: &LanePass, _: Extension) -> Result<(Vec<u8>, Extent)> {
    let plan = registers::allocate(pass.steps, &pass.read_later, REGISTERS);
    let mut assembly = Assembly::new(Numbers::Floating);
    assembly.actions(&plan.before)?;
    emit!(assembly; turn:);
    for lane in (0..TURN_LANES).step_by(assembly.lanes()) {
        assembly.lane = lane;
        assembly.actions(&plan.body)?;
    }
    assembly.finish()
}

/// The same for the `steps` of a day in whole numbers, which each vector does for several days.
/// Their number is in `x3`. `x10` counts them down, and `x11` keeps the first day's inputs.
pub fn assemble_whole(
    steps: &[Step],
    _live_column: usize,
    _: Extension,
) -> Result<(Vec<u8>, Extent)> {
    let plan = registers::allocate_for_days(steps, REGISTERS);
    let mut assembly = Assembly::new(Numbers::Whole);
    assembly.actions(&plan.before)?;
    emit!(assembly; turn:; mov x10, x3; mov x11, x2);
    assembly.actions(&plan.enter)?;
    emit!(assembly; morning:);
    assembly.actions(&plan.body)?;
    emit!(assembly
        ; add x2, x2, size_of::<Column<u32>>() as u32
        ; subs x10, x10, 1
        ; b.ne <morning
        ; mov x2, x11
    );
    assembly.actions(&plan.leave)?;
    assembly.finish()
}

struct Assembly {
    code: VecAssembler<Aarch64Relocation>,
    numbers: Numbers,
    extent: Extent,
    /// The first lane of the vector in hand, within the turn.
    lane: usize,
}

/// The processor's number for one of the allocator's registers.
fn vector(register: Register) -> Register {
    if register < 8 { register } else { register + 8 }
}

impl Assembly {
    fn new(numbers: Numbers) -> Self {
        Self { code: VecAssembler::new(0), numbers, extent: Extent::default(), lane: 0 }
    }

    /// Those of one vector.
    fn lanes(&self) -> usize {
        VECTOR_BYTES / Pointer::Own.lane_bytes(self.numbers)
    }

    /// Ends the loop that began at the label `turn`, and the function.
    fn finish(mut self) -> Result<(Vec<u8>, Extent)> {
        for pointer in Pointer::ALL {
            if self.extent.of(pointer) > 0 && pointer.moves_with_lane() {
                let (register, bytes) =
                    (pointer as u8, TURN_LANES * pointer.lane_bytes(self.numbers));
                emit!(self; add XSP(register), XSP(register), bytes as u32);
            }
        }
        // A branch with a condition reaches only a megabyte, which a long pass can exceed.
        emit!(self; subs x5, x5, TURN_LANES as u32; b.ls >done; b <turn; done:; ret);
        Ok((self.code.finalize()?, self.extent))
    }

    fn actions(&mut self, actions: &[Action]) -> Result<()> {
        actions.iter().try_for_each(|&action| self.action(action))
    }

    fn action(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Move(to, Operand::Register(from)) => self.copy(vector(to), vector(from)),
            Action::Move(to, Operand::Memory(slot)) => self.load(vector(to), slot)?,
            Action::Store(slot, from) => {
                let (base, offset) = self.reach(Address::of(slot, self.numbers), true)?;
                emit!(self; str Q(vector(from)), [XSP(base), offset]);
            }
            Action::Widen(to, input) => {
                let (to, (base, offset)) =
                    (vector(to), self.reach(Address::of_narrow(input), false)?);
                emit!(self
                    ; ldr D(to), [XSP(base), offset]
                    ; sxtl V(to).d2, V(to).s2
                    ; scvtf V(to).d2, V(to).d2
                );
            }
            Action::Apply(op, out, first, second, third) => {
                let second = self.in_register(second)?;
                self.apply(op, vector(out), [vector(first), second, vector(third)])?;
            }
            Action::Whole(op, out, first, second, third) => {
                let second = self.in_register(second)?;
                self.apply_whole(op, vector(out), [vector(first), second, vector(third)])?;
            }
        }
        Ok(())
    }

    fn in_register(&mut self, operand: Operand) -> Result<Register> {
        match operand {
            Operand::Register(register) => Ok(vector(register)),
            Operand::Memory(slot) => self.load(LOADED, slot).map(|()| LOADED),
        }
    }

    /// The register and the offset of the vector in hand at `address`. Every load and store gets
    /// them here, so the extent misses none.
    fn reach(&mut self, address: Address, is_store: bool) -> Result<(u8, u32)> {
        /// A load's offset has 12 bits, which count its own size. An addition has 12 bits of pages.
        const MOST_UNITS: usize = 0xfff;
        const PAGE: usize = 0x1000;
        let lanes = self.lanes();
        self.extent.add(address, Shape { numbers: self.numbers, lanes, vectors: 1 }, is_store)?;
        let Address { pointer, distance, lane_bytes, moves_with_lane } = address;
        let lane = if moves_with_lane { self.lane } else { 0 };
        let (mut base, mut offset) = (pointer as u8, distance + lane * lane_bytes);
        while offset > MOST_UNITS * lanes * lane_bytes {
            let pages = (offset / PAGE).min(MOST_UNITS);
            emit!(self; add XSP(FAR), XSP(base), pages as u32, lsl 12);
            (base, offset) = (FAR, offset - pages * PAGE);
        }
        Ok((base, offset as u32))
    }

    fn load(&mut self, to: Register, slot: Slot) -> Result<()> {
        let (base, offset) = self.reach(Address::of(slot, self.numbers), false)?;
        emit!(self; ldr Q(to), [XSP(base), offset]);
        Ok(())
    }

    fn copy(&mut self, to: Register, from: Register) {
        if to != from {
            emit!(self; orr V(to).b16, V(from).b16, V(from).b16);
        }
    }

    /// The operands are in the order of [`Action::Apply`], and `out` may be any of them.
    fn apply(&mut self, op: Op, out: Register, [a, b, c]: [Register; 3]) -> Result<()> {
        match op {
            Op::Floor => emit!(self; frintm V(out).d2, V(b).d2),
            Op::Ceil => emit!(self; frintp V(out).d2, V(b).d2),
            Op::Round => emit!(self; frintn V(out).d2, V(b).d2),
            Op::Sqrt => emit!(self; fsqrt V(out).d2, V(b).d2),
            Op::Add => emit!(self; fadd V(out).d2, V(a).d2, V(b).d2),
            Op::Subtract => emit!(self; fsub V(out).d2, V(a).d2, V(b).d2),
            Op::Multiply => emit!(self; fmul V(out).d2, V(a).d2, V(b).d2),
            Op::Divide => emit!(self; fdiv V(out).d2, V(a).d2, V(b).d2),
            Op::MulAdd => emit!(self; fmla V(out).d2, V(a).d2, V(b).d2),
            // NEON's own least and greatest treat NaN and -0 otherwise than these are defined to.
            Op::Min | Op::Max => {
                let (lower, higher) = if op == Op::Min { (a, b) } else { (b, a) };
                let mask = if out == a || out == b { MASK } else { out };
                emit!(self; fcmgt V(mask).d2, V(higher).d2, V(lower).d2);
                self.select(out, mask, a, b);
            }
            Op::Less => emit!(self; fcmgt V(out).d2, V(b).d2, V(a).d2),
            Op::AtMost => emit!(self; fcmge V(out).d2, V(b).d2, V(a).d2),
            Op::Equal => emit!(self; fcmeq V(out).d2, V(a).d2, V(b).d2),
            Op::Unequal => emit!(self
                ; fcmgt V(MASK).d2, V(a).d2, V(b).d2
                ; fcmgt V(out).d2, V(b).d2, V(a).d2
                ; orr V(out).b16, V(out).b16, V(MASK).b16
            ),
            Op::And => emit!(self; and V(out).b16, V(a).b16, V(b).b16),
            Op::AndNot => emit!(self; bic V(out).b16, V(b).b16, V(a).b16),
            Op::Or => emit!(self; orr V(out).b16, V(a).b16, V(b).b16),
            Op::Xor => emit!(self; eor V(out).b16, V(a).b16, V(b).b16),
            // The shift reads only the low byte of its count, so a count from 64 on is masked.
            Op::ShiftLeft => emit!(self
                ; ushr V(MASK).d2, V(b).d2, 6
                ; cmeq V(MASK).d2, V(MASK).d2, 0
                ; ushl V(out).d2, V(a).d2, V(b).d2
                ; and V(out).b16, V(out).b16, V(MASK).b16
            ),
            Op::Count => emit!(self; sub V(out).d2, V(a).d2, V(b).d2),
            Op::Select => self.select(out, c, b, a),
            op => return Err(format!("there is no instruction for {op:?}").into()),
        }
        Ok(())
    }

    fn apply_whole(&mut self, op: WholeOp, out: Register, [a, b, c]: [Register; 3]) -> Result<()> {
        match op {
            WholeOp::Add => emit!(self; add V(out).s4, V(a).s4, V(b).s4),
            WholeOp::Subtract => emit!(self; sub V(out).s4, V(a).s4, V(b).s4),
            WholeOp::Multiply => emit!(self; mul V(out).s4, V(a).s4, V(b).s4),
            WholeOp::ToFloat => emit!(self; scvtf V(out).s4, V(b).s4),
            WholeOp::FloorDivide => emit!(self
                ; fdiv V(MASK).s4, V(a).s4, V(b).s4
                ; fcvtms V(out).s4, V(MASK).s4
            ),
            WholeOp::Min => emit!(self; smin V(out).s4, V(a).s4, V(b).s4),
            WholeOp::Max => emit!(self; smax V(out).s4, V(a).s4, V(b).s4),
            WholeOp::Greater => emit!(self; cmgt V(out).s4, V(a).s4, V(b).s4),
            WholeOp::Equal => emit!(self; cmeq V(out).s4, V(a).s4, V(b).s4),
            WholeOp::And => emit!(self; and V(out).b16, V(a).b16, V(b).b16),
            WholeOp::AndNot => emit!(self; bic V(out).b16, V(b).b16, V(a).b16),
            WholeOp::Or => emit!(self; orr V(out).b16, V(a).b16, V(b).b16),
            WholeOp::Xor => emit!(self; eor V(out).b16, V(a).b16, V(b).b16),
            WholeOp::ShiftLeft => emit!(self
                ; ushr V(MASK).s4, V(b).s4, 5
                ; cmeq V(MASK).s4, V(MASK).s4, 0
                ; ushl V(out).s4, V(a).s4, V(b).s4
                ; and V(out).b16, V(out).b16, V(MASK).b16
            ),
            WholeOp::ShiftRight => emit!(self
                ; neg V(MASK).s4, V(b).s4
                ; ushl V(out).s4, V(a).s4, V(MASK).s4
            ),
            WholeOp::Select => self.select(out, c, b, a),
            op => return Err(format!("there is no instruction for {op:?}").into()),
        }
        Ok(())
    }

    /// NEON has a form for each of the three operands that the result may overwrite.
    fn select(&mut self, out: Register, mask: Register, then: Register, otherwise: Register) {
        if out == then {
            emit!(self; bif V(out).b16, V(otherwise).b16, V(mask).b16);
        } else if out == otherwise {
            emit!(self; bit V(out).b16, V(then).b16, V(mask).b16);
        } else {
            self.copy(out, mask);
            emit!(self; bsl V(out).b16, V(then).b16, V(otherwise).b16);
        }
    }
}
