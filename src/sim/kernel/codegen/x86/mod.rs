//! The instructions of a pass, as the function
//! `fn(temporaries, own, inputs, narrow, scalars, lanes)` of the System V convention.

mod addresses;
#[cfg(test)]
mod tests;

use std::error::Error;

use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};

use self::addresses::{LANE, LANE_COUNT};
use super::extent::{Address, Extent};
use super::pass::LanePass;
use super::registers::{self, Action, Operand};
use crate::base::lanes::VectorPath;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::Slot;

/// Any error here is a fault of the generator.
type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Avx2,
    Avx512,
}

impl Extension {
    /// `None` if `path` has no machine code. The code for AVX-512 has to be asked for by name.
    pub fn of(path: VectorPath) -> Option<Self> {
        path.avx2()
            .map(|_| if path.is_avx512() && path.is_named() { Self::Avx512 } else { Self::Avx2 })
    }

    pub fn lanes(self) -> usize {
        [4, 8][self as usize]
    }

    fn register(self, number: registers::Register) -> Register {
        [Register::YMM0, Register::ZMM0][self as usize] + u32::from(number)
    }

    fn choose(self, avx2: Code, avx512: Code) -> Code {
        [avx2, avx512][self as usize]
    }
}

/// The bytes of the function that does `pass`, and the memory that it can touch.
pub fn assemble(pass: &LanePass, extension: Extension) -> Result<(Vec<u8>, Extent)> {
    let is_avx512 = extension == Extension::Avx512;
    let overwrites_third = |op| op == Op::MulAdd || op == Op::Select && is_avx512;
    let plan =
        registers::allocate(pass.steps, &pass.read_later, 4 * extension.lanes(), &overwrites_third);
    let mut code =
        Assembly { encoder: Encoder::new(64), extension, length: 0, extent: Extent::default() };
    plan.before.iter().try_for_each(|&action| code.action(action))?;
    code.emit(Instruction::with2(Code::Xor_r32_rm32, Register::EAX, Register::EAX))?;
    let start = code.length;
    plan.body.iter().try_for_each(|&action| code.action(action))?;
    code.emit(Instruction::with2(Code::Add_rm64_imm8, LANE, extension.lanes() as i32))?;
    code.emit(Instruction::with2(Code::Cmp_r64_rm64, LANE, LANE_COUNT))?;
    code.emit(Instruction::with_branch(Code::Jb_rel32_64, start))?;
    code.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)))?;
    code.emit(Ok(Instruction::with(Code::Retnq)))?;
    Ok((code.encoder.take_buffer(), code.extent))
}

fn address(slot: Slot) -> MemoryOperand {
    addresses::operand(Address::of(slot))
}

struct Assembly {
    encoder: Encoder,
    extension: Extension,
    length: u64,
    extent: Extent,
}

/// An instruction in which the operand marked `@` is a register or in memory.
macro_rules! instruction {
    ($self:ident, $with:ident, $code:expr, $($before:expr),+ ; @$operand:expr $(, $after:expr)*) => {
        $self.emit(match $operand {
            Operand::Register(number) => {
                Instruction::$with($code, $($before),+, $self.extension.register(number) $(, $after)*)
            }
            Operand::Memory(slot) => Instruction::$with($code, $($before),+, address(slot) $(, $after)*),
        })
    };
}

impl Assembly {
    /// Every instruction goes through here, so the extent misses none.
    fn emit(&mut self, instruction: std::result::Result<Instruction, IcedError>) -> Result<()> {
        let instruction = instruction?;
        addresses::note(&mut self.extent, &instruction, self.extension.lanes())?;
        self.length += self.encoder.encode(&instruction, self.length)? as u64;
        Ok(())
    }

    fn action(&mut self, action: Action) -> Result<()> {
        use Code::*;
        let extension = self.extension;
        let vector = |number| extension.register(number);
        match action {
            Action::Move(to, from) if from == Operand::Register(to) => Ok(()),
            Action::Move(to, from) => {
                let code = extension.choose(VEX_Vmovapd_ymm_ymmm256, EVEX_Vmovapd_zmm_k1z_zmmm512);
                instruction!(self, with2, code, vector(to); @from)
            }
            Action::Store(slot, from) => {
                let code = extension.choose(VEX_Vmovapd_ymmm256_ymm, EVEX_Vmovapd_zmmm512_k1z_zmm);
                self.emit(Instruction::with2(code, address(slot), vector(from)))
            }
            Action::Widen(to, input) => {
                let code = extension
                    .choose(VEX_Vcvtdq2pd_ymm_xmmm128, EVEX_Vcvtdq2pd_zmm_k1z_ymmm256b32_er);
                let from = addresses::operand(Address::of_narrow(input));
                self.emit(Instruction::with2(code, vector(to), from))
            }
            Action::Apply(op, out, first, second, third) => {
                self.apply(op, vector(out), vector(first), second, vector(third))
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
                return instruction!(self, with3, code, out; @second, mode);
            }
            Op::Sqrt => {
                let code =
                    extension.choose(VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er);
                return instruction!(self, with2, code, out; @second);
            }
            Op::Less => return self.compare(0x11, out, first, second),
            Op::AtMost => return self.compare(0x12, out, first, second),
            Op::Equal => return self.compare(0x00, out, first, second),
            Op::Unequal => return self.compare(0x0c, out, first, second),
            Op::Select if extension == Extension::Avx2 => {
                let code = VEX_Vblendvpd_ymm_ymm_ymmm256_ymm;
                return instruction!(self, with4, code, out, first; @second, third);
            }
            Op::Select => {
                // The truth table of: the second where `out` has a bit, else the first.
                let code = EVEX_Vpternlogq_zmm_k1z_zmm_zmmm512b64_imm8;
                return instruction!(self, with4, code, out, first; @second, 0xac_u32);
            }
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
        instruction!(self, with3, extension.choose(avx2, avx512), out, first; @second)
    }

    fn compare(
        &mut self,
        predicate: u32,
        out: Register,
        first: Register,
        second: Operand,
    ) -> Result<()> {
        if self.extension == Extension::Avx2 {
            let code = Code::VEX_Vcmppd_ymm_ymm_ymmm256_imm8;
            return instruction!(self, with4, code, out, first; @second, predicate);
        }
        let code = Code::EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae;
        instruction!(self, with4, code, Register::K1, first; @second, predicate)?;
        self.emit(Instruction::with2(Code::EVEX_Vpmovm2q_zmm_kr, out, Register::K1))
    }
}
