//! The loops of a piece of code for x86-64, as the function
//! `fn(temporaries, own, inputs, narrow, scalars, lanes)` of the System V convention.

mod addresses;
mod assembly;
#[cfg(test)]
mod tests;

use iced_x86::{Code, Instruction, Register};

use self::addresses::{LANE, LANE_COUNT, register_of};
pub use self::assembly::Extension;
use self::assembly::{Assembly, Result};
use super::extent::{Extent, Numbers, Pointer};
use super::pass::LanePass;
use super::registers;
use crate::base::lanes::Column;
use crate::sim::kernel::op::Op;
use crate::sim::kernel::step::{Step, WholeOp, Work};

/// The bytes of the function that does `pass`, and the memory that it can touch.
pub fn assemble(pass: &LanePass, extension: Extension) -> Result<(Vec<u8>, Extent)> {
    let overwrites_third = |work| overwrites_third(work, extension);
    let plan =
        registers::allocate(pass.steps, &pass.read_later, extension.registers(), &overwrites_third);
    let mut code = Assembly::new(extension, Numbers::Floating);
    code.actions(&plan.before)?;
    each_vector(code, |code| code.actions(&plan.body))
}

/// The same for the `steps` of a day in whole numbers, which each vector does for several days.
pub fn assemble_whole(steps: &[Step], extension: Extension) -> Result<(Vec<u8>, Extent)> {
    let overwrites_third = |work| overwrites_third(work, extension);
    let plan = registers::allocate_for_days(steps, extension.registers(), &overwrites_third);
    let [inputs, days] = [Pointer::Inputs, Pointer::Narrow].map(register_of);
    let (days_left, first_inputs) = (Register::R10, Register::R11);
    let copy = |to, from| Instruction::with2(Code::Mov_r64_rm64, to, from);
    let mut code = Assembly::new(extension, Numbers::Whole);
    code.actions(&plan.before)?;
    code.emit(copy(first_inputs, inputs))?;
    each_vector(code, |code| {
        code.emit(copy(inputs, first_inputs))?;
        code.emit(copy(days_left, days))?;
        code.actions(&plan.enter)?;
        let morning = code.length();
        code.actions(&plan.body)?;
        code.emit(Instruction::with2(
            Code::Add_rm64_imm32,
            inputs,
            size_of::<Column<u32>>() as i32,
        ))?;
        code.emit(Instruction::with2(Code::Sub_rm64_imm8, days_left, 1))?;
        code.emit(Instruction::with_branch(Code::Jne_rel32_64, morning))?;
        code.actions(&plan.leave)
    })
}

fn overwrites_third(work: Work, extension: Extension) -> bool {
    let is_select = matches!(work, Work::Apply(Op::Select) | Work::Whole(WholeOp::Select));
    work == Work::Apply(Op::MulAdd) || is_select && extension == Extension::Avx512
}

/// Ends `code` with a loop that does `body` to each vector of lanes.
fn each_vector(
    mut code: Assembly,
    body: impl FnOnce(&mut Assembly) -> Result<()>,
) -> Result<(Vec<u8>, Extent)> {
    code.emit(Instruction::with2(Code::Xor_r32_rm32, Register::EAX, Register::EAX))?;
    let start = code.length();
    body(&mut code)?;
    code.emit(Instruction::with2(Code::Add_rm64_imm8, LANE, code.lanes() as i32))?;
    code.emit(Instruction::with2(Code::Cmp_r64_rm64, LANE, LANE_COUNT))?;
    code.emit(Instruction::with_branch(Code::Jb_rel32_64, start))?;
    code.emit(Ok(Instruction::with(Code::VEX_Vzeroupper)))?;
    code.emit(Ok(Instruction::with(Code::Retnq)))?;
    Ok(code.finish())
}
