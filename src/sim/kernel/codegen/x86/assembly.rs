//! [`Assembly`]: the instructions of x86-64 for each action of a plan.

use std::error::Error;

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use rustc_hash::FxHashSet;

use super::masks::predicate;
use super::{abreast, addresses};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::codegen::extent::{Address, Extent, Numbers, Pointer, Shape};
use crate::sim::kernel::codegen::registers::{self, Action, Operand};
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::{Masked, Slot, WholeOp, Work};

/// Any error here is a fault of the generator.
pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Avx2,
    Avx512,
}

impl Extension {
    /// `None` if `path` has no machine code.
    pub fn of(path: VectorPath) -> Option<Self> {
        path.avx2().map(|_| if path.is_avx512() { Self::Avx512 } else { Self::Avx2 })
    }

    pub fn registers(self) -> usize {
        [16, 32][self as usize]
    }

    fn register(self, number: registers::Register) -> Register {
        [Register::YMM0, Register::ZMM0][self as usize] + u32::from(number)
    }

    fn choose(self, avx2: Code, avx512: Code) -> Code {
        [avx2, avx512][self as usize]
    }
}

pub struct Assembly {
    encoder: Encoder,
    pub extension: Extension,
    pub shape: Shape,
    /// The temporaries that live within one turn of the loop.
    pub spills: FxHashSet<Slot>,
    length: u64,
    extent: Extent,
}

/// An instruction in which the operand marked `@` is a register or in memory.
macro_rules! instruction {
    ($self:ident, $with:ident, $code:expr, $($before:expr),+ ; @$operand:expr $(, $after:expr)*) => {
        match $operand {
            Operand::Register(number) => {
                Instruction::$with($code, $($before),+, $self.extension.register(number) $(, $after)*)
            }
            Operand::Memory(slot) => Instruction::$with($code, $($before),+, $self.address(slot) $(, $after)*),
        }
    };
}

impl Assembly {
    /// A turn of its loop does so many `vectors`.
    pub fn new(extension: Extension, numbers: Numbers, vectors: usize) -> Self {
        let lanes = [32, 64][extension as usize] / Pointer::Own.lane_bytes(numbers);
        let shape = Shape { numbers, lanes, vectors };
        Self {
            encoder: Encoder::new(64),
            extension,
            shape,
            spills: FxHashSet::default(),
            length: 0,
            extent: Extent::default(),
        }
    }

    /// The bytes so far, and so the address of the next instruction.
    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn finish(mut self) -> (Vec<u8>, Extent) {
        (self.encoder.take_buffer(), self.extent)
    }

    /// Every instruction goes through here, so the extent misses none.
    pub fn emit(&mut self, instruction: std::result::Result<Instruction, IcedError>) -> Result<()> {
        let instruction = instruction?;
        addresses::note(&mut self.extent, &instruction, self.shape)?;
        self.length += self.encoder.encode(&instruction, self.length)? as u64;
        Ok(())
    }

    pub fn actions(&mut self, actions: &[Action]) -> Result<()> {
        actions.iter().try_for_each(|&action| self.action(action))
    }

    fn address(&self, slot: Slot) -> MemoryOperand {
        if let Slot::Temporary(number) = slot
            && self.spills.contains(&slot)
        {
            return addresses::operand(Address::of_spill(number));
        }
        let (column, vector) = abreast::column_and_vector(slot, self.shape.vectors);
        self.operand(Address::of(column, self.shape.numbers), vector)
    }

    /// That of the turn's `vector`, where `address` is that of its first.
    fn operand(&self, mut address: Address, vector: usize) -> MemoryOperand {
        address.distance += vector * self.shape.lanes * address.lane_bytes;
        addresses::operand(address)
    }

    fn masked(
        &mut self,
        work: Masked,
        out: Register,
        first: Register,
        second: Operand,
    ) -> Result<()> {
        use Code::*;
        let is_whole = self.shape.numbers == Numbers::Whole;
        let by_width = |floating, whole| if is_whole { whole } else { floating };
        let register = |mask: u8| Register::K0 + u32::from(mask);
        let copy = by_width(EVEX_Vmovdqa64_zmm_k1z_zmmm512, EVEX_Vmovdqa32_zmm_k1z_zmmm512);
        let arithmetic = match work {
            Masked::Add(_) => EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32,
            _ => {
                by_width(EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32)
            }
        };
        let (instruction, mask) = match work {
            Masked::Compare { predicate, under, into } => {
                let code = by_width(
                    EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae,
                    EVEX_Vpcmpd_kr_k1_zmm_zmmm512b32_imm8,
                );
                (
                    instruction!(self, with4, code, register(into), first; @second, u32::from(predicate)),
                    under,
                )
            }
            Masked::Logic(logic, into, a, b) => {
                let code =
                    [VEX_Kandw_kr_kr_kr, VEX_Kandnw_kr_kr_kr, VEX_Korw_kr_kr_kr][logic as usize];
                (Instruction::with3(code, register(into), register(a), register(b)), 0)
            }
            Masked::Test(into) => {
                let code = by_width(
                    EVEX_Vptestmq_kr_k1_zmm_zmmm512b64,
                    EVEX_Vptestmd_kr_k1_zmm_zmmm512b32,
                );
                (instruction!(self, with3, code, register(into), first; @second), 0)
            }
            Masked::Spread(mask) => {
                let code = by_width(EVEX_Vpmovm2q_zmm_kr, EVEX_Vpmovm2d_zmm_kr);
                (Instruction::with2(code, out, register(mask)), 0)
            }
            Masked::Keep(mask) => (instruction!(self, with2, copy, out; @second), mask),
            Masked::Choose(mask) => {
                let code = by_width(
                    EVEX_Vpblendmq_zmm_k1z_zmm_zmmm512b64,
                    EVEX_Vpblendmd_zmm_k1z_zmm_zmmm512b32,
                );
                (instruction!(self, with3, code, out, first; @second), mask)
            }
            // In these, the lanes outside the mask keep what `out` has held.
            Masked::Clear(mask) | Masked::Fill(mask) => {
                if !self.is(second, out) {
                    self.emit(instruction!(self, with2, copy, out; @second))?;
                }
                let code = by_width(
                    EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8,
                    EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8,
                );
                let truth_table: u32 = if work == Masked::Fill(mask) { 0xff } else { 0 };
                (Instruction::with4(code, out, out, out, truth_table), mask)
            }
            Masked::Subtract(mask) | Masked::Add(mask) if self.is(second, out) && out != first => {
                self.masked(Masked::Keep(mask), out, first, second)?;
                (Instruction::with3(arithmetic, out, first, out), 0)
            }
            Masked::Subtract(mask) | Masked::Add(mask) => {
                if out != first {
                    self.emit(Instruction::with2(copy, out, first))?;
                }
                (instruction!(self, with3, arithmetic, out, first; @second), mask)
            }
            Masked::SubtractFrom(mask) => {
                if !self.is(second, out) {
                    if out == first {
                        return Err("a result would overwrite what it is taken from".into());
                    }
                    self.emit(instruction!(self, with2, copy, out; @second))?;
                }
                (instruction!(self, with3, arithmetic, out, first; @second), mask)
            }
        };
        let mut instruction = instruction?;
        if mask != 0 {
            instruction.set_op_mask(register(mask));
            instruction.set_zeroing_masking(matches!(work, Masked::Keep(_)));
        }
        self.emit(Ok(instruction))
    }

    fn is(&self, operand: Operand, register: Register) -> bool {
        matches!(operand, Operand::Register(number) if self.extension.register(number) == register)
    }

    fn action(&mut self, action: Action) -> Result<()> {
        use Code::*;
        let extension = self.extension;
        let vector = |number| extension.register(number);
        match action {
            Action::Move(to, from) if from == Operand::Register(to) => Ok(()),
            Action::Move(to, from) => {
                let code = extension.choose(VEX_Vmovapd_ymm_ymmm256, EVEX_Vmovapd_zmm_k1z_zmmm512);
                self.emit(instruction!(self, with2, code, vector(to); @from))
            }
            Action::Store(slot, from) => {
                let code = extension.choose(VEX_Vmovapd_ymmm256_ymm, EVEX_Vmovapd_zmmm512_k1z_zmm);
                self.emit(Instruction::with2(code, self.address(slot), vector(from)))
            }
            Action::Widen(to, input) => {
                let (input, of_turn) = abreast::split(input, self.shape.vectors);
                let code = extension
                    .choose(VEX_Vcvtdq2pd_ymm_xmmm128, EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er);
                let from = self.operand(Address::of_narrow(input), of_turn);
                self.emit(Instruction::with2(code, vector(to), from))
            }
            Action::Apply(op, out, first, second, third) => {
                self.apply(op, vector(out), vector(first), second, vector(third))
            }
            Action::Whole(op, out, first, second, third) => {
                self.apply_whole(op, vector(out), vector(first), second, vector(third))
            }
            Action::Masked(work, out, first, second) => {
                self.masked(work, vector(out), vector(first), second)
            }
        }
    }

    fn apply(
        &mut self,
        op: Op,
        out: Register,
        first: Register,
        second: Operand,
        third: Register,
    ) -> Result<()> {
        use Code::*;
        let extension = self.extension;
        let (avx2, avx512) = match op {
            Op::Floor | Op::Ceil | Op::Round => {
                // The direction, with the bit that keeps it from raising an exception.
                let mode: u32 = 8 + u32::from(op == Op::Floor) + 2 * u32::from(op == Op::Ceil);
                let code = extension.choose(
                    VEX_Vroundpd_ymm_ymmm256_imm8,
                    EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae,
                );
                return self.emit(instruction!(self, with3, code, out; @second, mode));
            }
            Op::Sqrt => {
                let code =
                    extension.choose(VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er);
                return self.emit(instruction!(self, with2, code, out; @second));
            }
            Op::Less | Op::AtMost | Op::Equal | Op::Unequal => {
                let code = VEX_Vcmppd_ymm_ymm_ymmm256_imm8;
                let predicate = u32::from(predicate(Work::Apply(op)).unwrap_or_default());
                return self.emit(instruction!(self, with4, code, out, first; @second, predicate));
            }
            Op::Select if extension == Extension::Avx2 => {
                let code = VEX_Vblendvpd_ymm_ymm_ymmm256_ymm;
                return self.emit(instruction!(self, with4, code, out, first; @second, third));
            }
            Op::Select => return self.select(out, third, second, first),
            Op::Add => (VEX_Vaddpd_ymm_ymm_ymmm256, EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Subtract => (VEX_Vsubpd_ymm_ymm_ymmm256, EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Multiply => (VEX_Vmulpd_ymm_ymm_ymmm256, EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Divide => (VEX_Vdivpd_ymm_ymm_ymmm256, EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er),
            Op::Min => (VEX_Vminpd_ymm_ymm_ymmm256, EVEX_Vminpd_zmm_k1z_zmm_zmmm512b64_sae),
            Op::Max => (VEX_Vmaxpd_ymm_ymm_ymmm256, EVEX_Vmaxpd_zmm_k1z_zmm_zmmm512b64_sae),
            Op::And => (VEX_Vandpd_ymm_ymm_ymmm256, EVEX_Vandpd_zmm_k1z_zmm_zmmm512b64),
            Op::AndNot => (VEX_Vandnpd_ymm_ymm_ymmm256, EVEX_Vandnpd_zmm_k1z_zmm_zmmm512b64),
            Op::Or => (VEX_Vorpd_ymm_ymm_ymmm256, EVEX_Vorpd_zmm_k1z_zmm_zmmm512b64),
            Op::Xor => (VEX_Vxorpd_ymm_ymm_ymmm256, EVEX_Vxorpd_zmm_k1z_zmm_zmmm512b64),
            Op::ShiftLeft => (VEX_Vpsllvq_ymm_ymm_ymmm256, EVEX_Vpsllvq_zmm_k1z_zmm_zmmm512b64),
            Op::Count => (VEX_Vpsubq_ymm_ymm_ymmm256, EVEX_Vpsubq_zmm_k1z_zmm_zmmm512b64),
            Op::MulAdd => {
                (VEX_Vfmadd231pd_ymm_ymm_ymmm256, EVEX_Vfmadd231pd_zmm_k1z_zmm_zmmm512b64_er)
            }
            op => return Err(format!("there is no instruction for {op:?}").into()),
        };
        self.emit(instruction!(self, with3, extension.choose(avx2, avx512), out, first; @second))
    }

    fn apply_whole(
        &mut self,
        op: WholeOp,
        out: Register,
        first: Register,
        second: Operand,
        third: Register,
    ) -> Result<()> {
        use Code::*;
        let extension = self.extension;
        let (avx2, avx512) = match op {
            WholeOp::FloorDivide => return self.floor_divide(out, first, second),
            WholeOp::ToFloat => {
                let code = extension
                    .choose(VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er);
                return self.emit(instruction!(self, with2, code, out; @second));
            }
            WholeOp::Select if extension == Extension::Avx2 => {
                let code = VEX_Vblendvps_ymm_ymm_ymmm256_ymm;
                return self.emit(instruction!(self, with4, code, out, first; @second, third));
            }
            WholeOp::Select => return self.select(out, third, second, first),
            WholeOp::SharesBit | WholeOp::AddIf | WholeOp::SubtractFromIf => {
                return Err(format!("{op:?} needs a mask register").into());
            }
            // AVX-512 compares into a mask register.
            WholeOp::Greater => (VEX_Vpcmpgtd_ymm_ymm_ymmm256, INVALID),
            WholeOp::Equal => (VEX_Vpcmpeqd_ymm_ymm_ymmm256, INVALID),
            WholeOp::Add => (VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Subtract => (VEX_Vpsubd_ymm_ymm_ymmm256, EVEX_Vpsubd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Multiply => (VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Min => (VEX_Vpminsd_ymm_ymm_ymmm256, EVEX_Vpminsd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Max => (VEX_Vpmaxsd_ymm_ymm_ymmm256, EVEX_Vpmaxsd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::And => (VEX_Vpand_ymm_ymm_ymmm256, EVEX_Vpandd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::AndNot => (VEX_Vpandn_ymm_ymm_ymmm256, EVEX_Vpandnd_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Or => (VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32),
            WholeOp::Xor => (VEX_Vpxor_ymm_ymm_ymmm256, EVEX_Vpxord_zmm_k1z_zmm_zmmm512b32),
            WholeOp::ShiftRight => {
                (VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32)
            }
            WholeOp::ShiftLeft => {
                (VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32)
            }
        };
        self.emit(instruction!(self, with3, extension.choose(avx2, avx512), out, first; @second))
    }

    /// AVX-512's choice, bit by bit. It overwrites its first operand, and has a truth table for
    /// each of the three that this can be.
    fn select(
        &mut self,
        out: Register,
        mask: Register,
        then: Operand,
        otherwise: Register,
    ) -> Result<()> {
        let code = Code::EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
        if out == otherwise {
            return self.emit(instruction!(self, with4, code, out, mask; @then, 0xb8_u32));
        }
        if self.is(then, out) {
            return self.emit(Instruction::with4(code, out, mask, otherwise, 0xe2_u32));
        }
        if out != mask {
            self.emit(Instruction::with2(Code::EVEX_Vmovapd_zmm_k1z_zmmm512, out, mask))?;
        }
        self.emit(instruction!(self, with4, code, out, otherwise; @then, 0xac_u32))
    }

    fn floor_divide(&mut self, out: Register, dividend: Register, divisor: Operand) -> Result<()> {
        use Code::*;
        /// Downwards, and without raising an exception.
        const FLOOR: u32 = 9;
        let [divide, round, to_whole] = [
            (VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er),
            (VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae),
            (VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae),
        ]
        .map(|(avx2, avx512)| self.extension.choose(avx2, avx512));
        self.emit(instruction!(self, with3, divide, out, dividend; @divisor))?;
        self.emit(Instruction::with3(round, out, out, FLOOR))?;
        self.emit(Instruction::with2(to_whole, out, out))
    }
}
